//! Structs with `#[derive(Element)]`, in every storage, against the plain loop.
#![forbid(unsafe_code)]

use alinea::batch::{Aos, Batch, Blocked, InLanes, Padding, Soa, Storage, View, ViewMut, fields};
use alinea::number::{Portable, repeat_while};
use alinea::{Element, U8Vec4, Vec3, fuse};

use support::instruction_sets::on_every_instruction_set;
use support::structs::*;

/// Reads, writes, broadcasts and gathers whole elements, from a range that starts no block.
fn moves<E: Sample, S: Storage>() {
    let (start, other, one) = (E::many(1), E::many(2), E::many(3)[0]);
    let mut expected = start.clone();
    for (i, element) in expected[5..].iter_mut().enumerate().filter(|(i, _)| i % 3 > 0) {
        *element = other.get(2 * i).copied().unwrap_or(one);
    }
    let rows = Batch::<E, S>::from_slice(&other);
    on_every_instruction_set(|| {
        let mut batch = Batch::<E, S>::from_slice(&start);
        let mut part = batch.slice_mut(5..).unwrap();
        fuse!(|mut part, table rows, one, index i| {
            part = (i % 3).cmpeq(0).select(part, rows.gather(i * 2, one));
        })
        .unwrap();
        assert!(batch.iter().eq(expected.iter().copied()));
    });
}

fn holds<E: Sample, S: Storage>() {
    let all = E::many(4);
    let padding = Padding { between_columns: Some(16), between_blocks: 48 };
    let mut batch = Batch::<E, S>::with_padding(0, padding).unwrap();
    all.iter().for_each(|&element| batch.push(element));
    assert_eq!(batch.clone().to_vec(), all);
    let stepped = batch.slice(3..).unwrap().step_by(2).unwrap().slice(9..).unwrap();
    assert!(stepped.iter().eq(all[21..].iter().copied().step_by(2)));
    assert!(stepped.iter().eq(stepped.to_vec()));
}

macro_rules! in_every_storage {
    ($($name:ident: $E:ty),+) => {$(
        #[test]
        fn $name() {
            holds::<$E, Aos>();
            holds::<$E, Soa>();
            holds::<$E, Blocked>();
            moves::<$E, Aos>();
            moves::<$E, Soa>();
            moves::<$E, Blocked>();
        }
    )+};
}
in_every_storage! {
    words_of_two_kinds: Particle,
    words_and_bytes: Instance,
    narrow_fields: Narrow,
    nested_arrays_and_gaps: Nested<2>
}

#[test]
fn each_field_is_computed_in_its_own_type() {
    let (mut gapped, narrow) = (Gapped::many(5), Narrow::many(6));
    let expected: Vec<_> = (gapped.iter().zip(&narrow))
        .map(|(g, n)| Gapped { time: g.time * f64::from(n.0), level: n.2 >> 3, id: g.id | 1, ..*g })
        .collect();
    fuse!(|mut g = gapped, n = narrow| {
        g.time *= n.0.cast::<f64>();
        g.level = n.2 >> 3;
        g.id |= 1;
    })
    .unwrap();
    assert_eq!(gapped, expected);
    let total: i32 = narrow.iter().map(|n| i32::from(n.0)).sum();
    assert_eq!(fuse!(sum | narrow | narrow.0.cast::<i32>()), Ok(total));
}

/// On Intel, so many go through a scratch.
fn overwrites<E: Sample, S: Storage>() {
    let (rows, len) = (E::many(11), (33 << 20) / size_of::<E>());
    let mut batch = Batch::<E, S>::zeros(len);
    fuse!(|mut batch, table rows, zero = rows[0], index i| batch = rows.gather(i % LEN as u32, zero)).unwrap();
    assert!((0..len).step_by(37).chain([len - 1]).all(|i| batch.get(i) == Some(rows[i % LEN])));
}

#[test]
fn structs_beyond_the_cache_are_overwritten() {
    overwrites::<Particle, Soa>();
    overwrites::<Instance, Blocked>();
}

#[test]
fn a_struct_is_the_state_of_a_loop() {
    let mut pairs: Batch<_> = (0..40).map(|i| Pair(f64::from(i), 0_u32)).collect();
    fuse!(|mut pairs| {
        pairs = repeat_while(99, pairs, |p| p.0.cmpge(1.0), |p| PairInLanes(p.0 / 2.0, p.1 + 1));
    })
    .unwrap();
    assert!(pairs.iter().zip(0_u32..).all(|(pair, i)| pair.1 == 32 - i.leading_zeros()));
}

#[test]
fn the_twin_has_real_arrays() {
    let mut twin: NestedInLanes<Portable, 2> = Nested::<2>::many(7)[0].in_every_lane();
    twin.grid = [NestedInLanes::<Portable, 2>::ZERO.grid[0]; 2];
    assert_eq!(format!("{:?}", twin.grid[1][2]), format!("{:?}", [0; 16]));
}

#[test]
fn aos_has_the_bytes_of_the_struct() {
    let particles = Particle::many(8);
    let mut batch = Batch::<_, Aos>::from_slice(&particles);
    assert_eq!(batch.as_bytes(), bytemuck::cast_slice::<_, u8>(&particles));
    assert_eq!(batch.as_mut_slice(), particles);
}

#[test]
fn gaps_are_never_copied_into_bytes() {
    let dirty = View::<Pair<f64, u32>, _>::from_bytes(&[0x3F; 16 * 20], 0, 16, 20).unwrap();
    let mut batch: Batch<_, Aos> = dirty.to_batch();
    batch.push(dirty.get(0).unwrap());
    assert_eq!(batch.as_bytes().iter().filter(|&&byte| byte == 0).count(), 4 * 21);
    assert_eq!(batch.as_slice()[20], Pair(f64::from_bits(0x3F3F_3F3F_3F3F_3F3F), 0x3F3F_3F3F));

    let mut bytes = [0xAA; 16 * 20];
    let mut view = ViewMut::from_bytes(&mut bytes, 0, 16, 20).unwrap();
    view.copy_from(dirty).unwrap();
    assert_eq!(bytes.iter().filter(|&&byte| byte == 0xAA).count(), 4 * 20);
}

#[test]
fn columns_take_no_more_room_than_their_fields() {
    let blocked = Batch::<Instance, Blocked>::zeros(1600);
    assert_eq!(blocked.as_bytes().len(), 1600 * size_of::<Instance>());
    let columns = Batch::<Instance, Soa>::zeros(100_000);
    assert!(columns.as_bytes().len() < 100_256 * size_of::<Instance>());
}

fn views_fields<S: Storage>() {
    let mut expected = Nested::<2>::many(9);
    let mut batch = Batch::<_, S>::from_slice(&expected);
    let (mut tag, inner) = fields!(mut batch.slice_mut(7..).unwrap(), Nested<2> { tag, inner });
    let (mut time, level) = fields!(mut inner, Gapped { time, level });
    fuse!(|mut tag, mut time, level| (tag, time.y) = (level.cast::<u8>(), -time.x)).unwrap();
    for nested in &mut expected[7..] {
        (nested.tag, nested.inner.time.y) = (nested.inner.level as u8, -nested.inner.time.x);
    }
    assert_eq!(batch.to_vec(), expected);

    let bounds = fields!(batch.view().step_by(3).unwrap(), Nested<2> { bound });
    let radii = fields!(bounds, alinea::geometry::Sphere { radius });
    assert!(radii.iter().eq(expected.iter().step_by(3).map(|nested| nested.bound.radius)));
}

#[test]
fn a_field_is_a_view() {
    views_fields::<Aos>();
    views_fields::<Soa>();
    views_fields::<Blocked>();
    let batch = Batch::<_, Soa>::from_slice(&Instance::many(10));
    let colours: View<'_, U8Vec4, Soa> = fields!(batch, Instance { colour });
    assert_eq!(colours.get(50), Some(batch.get(50).unwrap().colour));
}

#[test]
fn a_struct_may_be_local_and_have_private_types() {
    #[derive(Clone, Copy, Element)]
    #[element(crate = alinea)]
    struct Metres(f32);
    #[derive(Clone, Copy, Element)]
    pub struct Walker {
        r#where: Vec3,
        walked: Metres,
    }
    let mut walkers = [Walker { r#where: Vec3::X, walked: Metres(1.0) }; 3];
    fuse!(|mut w = walkers| w.walked.0 += w.r#where.x).unwrap();
    assert_eq!(walkers[2].walked.0, 2.0);
}
