//! The layout rules on any type that Rust allows: empty, deep, or nearly as large as memory.

use alinea::layout::{
    Description, Field, GpuLayout, Kind, MAX_SIZE, Rules, Sequence, declarations,
};
use alinea::{Affine3, AlignTo, AlignedMat3, AlignedVec3, DVec2, Matrix, U8Vec3, Vec3, Vector};
use fastrand::Rng;

use support::catalog::arguments::size;

const LEAVES: [&Description; 11] = [
    u8::LAYOUT,
    f32::LAYOUT,
    Vec3::LAYOUT,
    DVec2::LAYOUT,
    U8Vec3::LAYOUT,
    Affine3::LAYOUT,
    AlignedVec3::LAYOUT,
    AlignedMat3::LAYOUT,
    <AlignTo<Vec3, 128>>::LAYOUT,
    <Vector<f32, 0>>::LAYOUT,
    <Matrix<f32, { 1 << 20 }, { 1 << 20 }>>::LAYOUT,
];

/// Describes a `repr(C)` type, or returns `None` where rustc would refuse it as too large.
fn any_type(random: &mut Rng, depth: usize) -> Option<&'static Description> {
    let description = match random.u8(..5) {
        _ if depth == 0 => return Some(LEAVES[random.usize(..LEAVES.len())]),
        0 | 1 => {
            let (element, len) = (any_type(random, depth - 1)?, size(random, 4));
            let kind = Kind::Repeat { sequence: Sequence::Array, element, len };
            Description { size: element.size.checked_mul(len)?, align: element.align, kind }
        }
        _ => {
            let (mut end, mut align) =
                (0_usize, if random.u8(..8) == 0 { 1 << random.u8(..30) } else { 1 });
            let (count, mut fields) = (random.usize(..4), Vec::new());
            for (index, name) in ["a", "b", "c"].into_iter().take(count).enumerate() {
                let description = any_type(random, if index == 0 { depth - 1 } else { depth / 4 })?;
                let offset = end.checked_next_multiple_of(description.align)?;
                (end, align) =
                    (offset.checked_add(description.size)?, align.max(description.align));
                fields.push(Field {
                    name,
                    offset,
                    description,
                    padding: random.u8(..6) == 0,
                    normalized: false,
                });
            }
            let kind =
                Kind::Struct { name: format!("S{}", random.u32(..)).leak(), fields: fields.leak() };
            Description { size: end.checked_next_multiple_of(align)?, align, kind }
        }
    };
    (description.size < 1 << 61).then(|| &*Box::leak(Box::new(description)))
}

#[test]
fn any_type_gets_a_short_answer_that_agrees_with_the_offsets() {
    let (mut random, mut accepted) = (Rng::with_seed(6), 0);
    for round in 0..3000 {
        let Some(layout) = any_type(&mut random, [1, 2, 3, 5, 20][round % 5]) else { continue };
        assert!(layout.to_string().len() < 100_000);
        for rules in Rules::ALL {
            let (stride, offsets) =
                (rules.stride(layout), rules.offsets(layout).collect::<Vec<_>>());
            assert!(offsets.is_sorted(), "{rules:?} of {layout}");
            match layout.check(rules) {
                Err(mismatch) => assert!(mismatch.to_string().len() < 2000),
                Ok(()) => {
                    let mut fields = layout.fields().iter().zip(offsets);
                    assert!(fields.all(|(field, offset)| field.padding || field.offset == offset));
                    assert!(stride == layout.size && stride <= MAX_SIZE, "{rules:?} of {layout}");
                    let source = declarations(rules, &[layout]).unwrap();
                    assert!(source.len() < 100_000, "{rules:?} of {layout}");
                    accepted += 1;
                }
            }
        }
    }
    assert!(accepted > 500);
}
