//! Ranges, steps, fields and foreign bytes.

use alinea::batch::{Batch, Blocked, EncodedView, Encoding, Error, Soa, View, ViewMut, fields};
use alinea::*;
use fastrand::Rng;

use crate::{LENGTHS, assert_same, on_every_instruction_set};

#[test]
fn ranges_and_steps_compose() {
    let mut random = Rng::with_seed(13);
    let batch: Batch<IVec2, Blocked> = (0..200).map(|i| ivec2(i, -i)).collect();
    for _ in 0..200 {
        let (mut view, mut model) = (batch.view().step_by(1).unwrap(), batch.to_vec());
        for _ in 0..3 {
            let (start, step) = (random.usize(..=model.len().min(40)), random.usize(1..5));
            view = view.slice(start..).unwrap().step_by(step).unwrap();
            model = model[start..].iter().step_by(step).copied().collect();
            assert_eq!(view.to_vec(), model);
        }
    }
    assert_eq!(batch.slice(5..9).unwrap().strides(), batch.strides());
    assert_eq!(batch.view().step_by(usize::MAX).unwrap().slice(1..).unwrap().len(), 0);
}

#[test]
fn bad_ranges_and_steps_are_errors() {
    let mut batch = Batch::<f32, Soa>::zeros(4);
    let (three, two) = (3, 2);
    assert_eq!(batch.slice(..5).unwrap_err(), Error::Range { start: 0, end: 5, len: 4 });
    assert_eq!(batch.slice_mut(three..two).unwrap_err(), Error::Range { start: 3, end: 2, len: 4 });
    assert_eq!(batch.slice(..=usize::MAX).unwrap_err(), Error::Overflow);
    assert_eq!(batch.view().step_by(0).unwrap_err(), Error::ZeroStep);
    assert!(batch.view_mut().split_at(5).is_err());
}

#[test]
fn two_parts_of_one_batch_are_written_together() {
    on_every_instruction_set(|| {
        let mut batch: Batch<i32, Blocked> = (0..74).collect();
        let (mut low, mut high) = batch.view_mut().split_at(37).unwrap();
        fuse!(|mut low, mut high| (low, high) = (high, low)).unwrap();
        assert!(batch.iter().eq((37..74).chain(0..37)));
    });
}

#[test]
fn fields_of_structs_are_read_and_written_in_place() {
    struct Body {
        name: String,
        position: Vec3,
        tag: u8,
        spin: AlignedQuat,
    }
    on_every_instruction_set(|| {
        for len in LENGTHS {
            let spin = AlignedQuat::from_xyzw(0.0, 0.0, 1.0, 0.0);
            let body =
                |i| Body { name: format!("{i}"), position: Vec3::X * i as f32, tag: 7, spin };
            let mut bodies: Vec<Body> = (0..len).map(body).collect();
            let (mut position, mut spin) = fields!(mut bodies, Body { position, spin });
            fuse!(|mut position, mut spin| (position, spin) = (spin * position, spin * spin))
                .unwrap();
            for (i, body) in bodies.iter().enumerate() {
                assert_eq!(
                    (body.position.x, body.spin.w, &body.name),
                    (-(i as f32), -1.0, &format!("{i}"))
                );
            }
            assert_eq!(
                fuse!(sum | tag = fields!(bodies, Body { tag }) | tag.cast::<usize>()),
                Ok(7 * len)
            );
        }
    });
}

#[test]
fn any_view_of_bytes_is_either_refused_or_touches_only_its_own() {
    let mut random = Rng::with_seed(14);
    on_every_instruction_set(|| {
        for _ in 0..400 {
            let before: Vec<u8> = (0..random.usize(..600)).map(|_| random.u8(..)).collect();
            let mut pick = |below| {
                if random.u8(..12) == 0 {
                    usize::MAX >> random.u8(..5)
                } else {
                    random.usize(..below)
                }
            };
            let (offset, stride, len) = (pick(40), pick(36), pick(30));
            let reach = if len == 0 { 0 } else { (len as u128 - 1) * stride as u128 + 16 };
            let fits = offset as u128 + reach <= before.len() as u128;
            assert_eq!(View::<UVec4, _>::from_bytes(&before, offset, stride, len).is_ok(), fits);

            let (mut bytes, mut expected) = (before.clone(), before);
            let view = ViewMut::<UVec4, _>::from_bytes(&mut bytes, offset, stride, len);
            assert_eq!(view.is_ok(), fits && (len < 2 || stride >= 16));
            if let Ok(mut view) = view {
                fuse!(|mut view| view = !view).unwrap();
                for index in 0..len {
                    expected[offset + index * stride..][..16]
                        .iter_mut()
                        .for_each(|byte| *byte = !*byte);
                }
            }
            assert_eq!(bytes, expected);
        }
    });
}

#[test]
fn errors_about_bytes_give_the_numbers() {
    let message = View::<Vec3, _>::from_bytes(&[0; 30], 1, 20, 2).unwrap_err().to_string();
    assert_eq!(message, "the view needs 33 bytes, but there are only 30");
    let overlap = ViewMut::<Vec3, _>::from_bytes(&mut [0; 30], 0, 8, 2).unwrap_err();
    assert_eq!(overlap, Error::Overlap { stride: 8, size: 12 });
    let encoded =
        |len, encoding| EncodedView::<UVec2>::new(&[0; 8], 1, 4, len, encoding).unwrap_err();
    assert_eq!(encoded(2, Encoding::U16), Error::OutOfBounds { needed: 9, available: 8 });
    assert_eq!(encoded(usize::MAX, Encoding::U8), Error::Overflow);
    assert_eq!(encoded(1, Encoding::Unorm8), Error::NormalizedAsInteger);
}

#[test]
fn encodings_give_the_values_of_the_gltf_rule() {
    let bytes = [0xAA, 0x00, 0x80, 0xFF, 0x7F, 0xFF, 0xFF, 0xC0, 0x3F];
    let first =
        |encoding| EncodedView::<Vec2>::new(&bytes, 1, 0, 1, encoding).unwrap().get(0).unwrap();
    assert_eq!(first(Encoding::Snorm16), vec2(-1.0, 1.0));
    assert_eq!(first(Encoding::Unorm16), vec2(32768.0 / 65535.0, 32767.0 / 65535.0));
    assert_eq!(first(Encoding::Snorm8), vec2(0.0, -1.0));
    assert_eq!(first(Encoding::Unorm8), vec2(0.0, 128.0 / 255.0));
    assert_eq!(first(Encoding::I16), vec2(-32768.0, 32767.0));
    assert_eq!(first(Encoding::U8), vec2(0.0, 128.0));
    assert_eq!(first(Encoding::F32).y.to_bits(), 0x3FC0_FFFF);
}

#[test]
fn encoded_lanes_match_single_elements() {
    check_encoded::<f32>();
    check_encoded::<Vec3>();
    check_encoded::<alinea::Mat3>();
}

fn check_encoded<E: alinea::batch::Numeric<Scalar = f32>>() {
    use Encoding::*;
    let mut random = Rng::with_seed(15);
    on_every_instruction_set(|| {
        for encoding in [F32, I8, U8, I16, U16, I32, U32, Snorm8, Unorm8, Snorm16, Unorm16] {
            for len in LENGTHS {
                let (size, gap) = (E::COLUMNS * E::ROWS * encoding.size(), random.usize(..9));
                // The last element ends the buffer, so a read past it would be caught.
                let end = 3 + (len * (size + gap)).saturating_sub(gap);
                let bytes: Vec<u8> = (0..end).map(|_| random.u8(..)).collect();
                let view = EncodedView::<E>::new(&bytes, 3, size + gap, len, encoding).unwrap();
                let mut out = vec![E::zeroed(); len];
                fuse!(|mut out, view| out = view).unwrap();
                assert_same(&out, &view.iter().collect::<Vec<_>>());
            }
        }
    });
}
