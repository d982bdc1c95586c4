// encase writes WGSL's bytes from either layout, and reads them back.

use core::fmt::Debug;

use alinea::*;
use super::version::internal::{CreateFrom, ReadFrom, WriteInto};
use super::version::{ShaderType, StorageBuffer};

use crate::counting;

#[track_caller]
pub fn assert_words<V>(value: V, words: &[u8])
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

