//! encase writes WGSL's bytes from either layout, and reads them back.

use core::fmt::Debug;

use alinea::*;
use encase::internal::{CreateFrom, ReadFrom, WriteInto};
use encase::{ShaderType, StorageBuffer, UniformBuffer};

use crate::counting;

#[track_caller]
fn assert_words<V>(value: V, words: &[u8])
where
    V: ShaderType + WriteInto + CreateFrom + ReadFrom + Default + PartialEq + Debug,
{
    let mut buffer = StorageBuffer::new(Vec::<u8>::new());
    buffer.write(&value).unwrap();
    let expected: Vec<u8> = words.iter().flat_map(|&word| f32::from(word).to_le_bytes()).collect();
    assert_eq!(buffer.as_ref(), &expected);
    assert_eq!(buffer.create::<V>().unwrap(), value);
    let mut read = V::default();
    buffer.read(&mut read).unwrap();
    assert_eq!(read, value);
}

#[test]
fn both_layouts_give_wgsls_bytes() {
    let padded = [1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 0];
    assert_words(Mat3::from_cols_array(&counting()), &padded[..12]);
    assert_words(AlignedMat3::from_cols_array(&counting()), &padded[..12]);
    assert_words(Affine3::from_cols_array(&counting()), &padded);
    assert_words([vec3(1.0, 2.0, 3.0), vec3(4.0, 5.0, 6.0)], &padded[..8]);
    assert_words([aligned_vec3(1.0, 2.0, 3.0), aligned_vec3(4.0, 5.0, 6.0)], &padded[..8]);
    assert_words(AlignedAffine2::from_cols_array(&counting()), &[1, 2, 3, 4, 5, 6]);
    assert_words([vec2(1.0, 2.0), vec2(3.0, 4.0)].map(AlignTo::<_, 16>::new), &[1, 2, 3, 4]);
}

#[test]
fn a_derived_struct_is_padded_by_encase() {
    #[derive(ShaderType, Default, PartialEq, Debug)]
    struct Body {
        position: AlignedVec3,
        mass: f32,
        drag: f32,
        orientation: Quat,
    }
    let position = aligned_vec3(1.0, 2.0, 3.0);
    let body = Body { position, mass: 4.0, drag: 5.0, orientation: quat(6.0, 7.0, 8.0, 9.0) };
    assert_words(body, &[1, 2, 3, 4, 5, 0, 0, 0, 6, 7, 8, 9]);
}

#[test]
fn a_mat2_is_legal_in_a_uniform() {
    #[derive(ShaderType)]
    struct Warp {
        cell: IVec2,
        matrix: Mat2,
    }
    let mut buffer = UniformBuffer::new(Vec::<u8>::new());
    buffer.write(&Warp { cell: IVec2::ZERO, matrix: Mat2::IDENTITY }).unwrap();
    assert_eq!(buffer.as_ref().len(), 24);
}
