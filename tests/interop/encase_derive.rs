//! encase's derive takes alinea's types as fields.

use alinea::*;
use encase::{ShaderType, UniformBuffer};

use crate::encase_013::tests::assert_words;

#[test]
fn a_derived_struct_is_padded_by_encase() {
    #[derive(ShaderType, Default, PartialEq, Debug)]
    struct Particle {
        position: AlignedVec3,
        mass: f32,
        drag: f32,
        orientation: Quat,
    }
    let position = aligned_vec3(1.0, 2.0, 3.0);
    let particle =
        Particle { position, mass: 4.0, drag: 5.0, orientation: quat(6.0, 7.0, 8.0, 9.0) };
    assert_words(particle, &[1, 2, 3, 4, 5, 0, 0, 0, 6, 7, 8, 9]);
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
