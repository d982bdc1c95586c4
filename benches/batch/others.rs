//! A polynomial, masks, a sum, conversions, and what padding does.

use alinea::batch::{Aos, Batch, BitMask, Blocked, Padding, Soa, Storage};
use alinea::*;

use crate::data::{self, Entry};
use crate::gathers::{FACES, RAYS, face_normals, rays, stray_joints};
use crate::support::{Bench, Table, figure};
use crate::{fused, peers, race};

/// Whether criterion would measure `job`: asked before gigabytes are filled for it.
pub fn selected(job: &str) -> bool {
    let mut filters =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).peekable();
    let measuring = std::env::args().any(|argument| argument == "--bench");
    measuring && (filters.peek().is_none() || filters.any(|filter| job.contains(&filter)))
}

fn unchecked<S: 'static>(name: &'static str, state: S, run: impl Fn(&mut S) + 'static) -> Entry {
    Entry::new(name, state, run, |_| Vec::new())
}

pub fn copy(bytes: usize) -> Entry {
    unchecked("copy", (vec![1_u8; bytes], vec![2_u8; bytes]), |(to, from)| to.copy_from_slice(from))
}

/// AVX-512 holds so short a table in registers.
fn few_joints(len: usize) -> Vec<Entry> {
    let named = |entries: Vec<Entry>, old: &str, name| {
        let entry = entries.into_iter().find(|entry| entry.name == old);
        Entry { name, ..entry.expect("such a contestant") }
    };
    vec![
        named(fused::skinning(len, 24), "Soa", "ours"),
        named(peers::skinnings(len, 24), "glam aligned", "other"),
    ]
}

fn polynomial(len: usize) -> Vec<Entry> {
    // -1 is a root of `3x^3 + 4x^2 + x`, and 0 a fixed point, so no round meets a subnormal.
    let (start, first) = (|| vec![-1.0_f32; len], |x: &Vec<f32>| vec![x[0]]);
    vec![
        Entry::new(
            "ours",
            start(),
            |x| fuse!(|mut x| x = x + 3.0 * x * x * x + 4.0 * x * x).unwrap(),
            first,
        ),
        Entry::new(
            "other",
            start(),
            |x| x.iter_mut().for_each(|x| *x = *x + 3.0 * *x * *x * *x + 4.0 * *x * *x),
            first,
        ),
    ]
}

fn mask_and(len: usize) -> Vec<Entry> {
    let mut random = fastrand::Rng::with_seed(6);
    let masks = [(); 2].map(|()| (0..len).map(|_| random.bool()).collect::<BitMask>());
    let count = |[a, _]: &[BitMask; 2]| vec![a.count_ones() as f32];
    let bit_by_bit = |[a, b]: &mut [BitMask; 2]| {
        (0..a.len()).for_each(|i| a.set(i, (a.get(i) == Some(true)) & (b.get(i) == Some(true))));
    };
    vec![
        Entry::new("ours", masks.clone(), |[a, b]| *a &= &*b, count),
        Entry::new("other", masks, bit_by_bit, count),
    ]
}

fn centroid(len: usize) -> Vec<Entry> {
    let points = data::points(len);
    let plain: Vec<glam::Vec3A> = points.iter().map(|p| p.to_array().into()).collect();
    vec![
        Entry::new(
            "ours",
            (Batch::<_, Soa>::from_slice(&points), 0.0),
            |(p, x)| *x = fuse!(sum | p | p).unwrap().x,
            |s| vec![s.1],
        ),
        Entry::new(
            "other",
            (plain, 0.0),
            |(p, x)| *x = std::hint::black_box(p.iter().sum::<glam::Vec3A>()).x,
            |s| vec![s.1],
        ),
    ]
}

fn conversion<S: Storage>(len: usize) -> Vec<Entry> {
    let state = (Batch::<Vec3, S>::zeros(len), Batch::<_, Aos>::from_slice(&data::points(len)));
    let ours = unchecked("ours", state, |(to, from)| to.view_mut().copy_from(from.view()).unwrap());
    vec![ours, Entry { name: "other", ..copy(12 * len) }]
}

pub fn table(bench: &mut Bench) -> Table {
    type Job = (&'static str, &'static str, usize, fn(usize) -> Vec<Entry>);
    let jobs: [Job; _] = [
        ("skinning in `Soa` with only 24 joints", "a glam loop", 512, few_joints),
        (
            "skinning with an index out of range in every other vertex",
            "a glam loop",
            512,
            stray_joints,
        ),
        ("face normals from a `&[Vec3]`", "a glam loop", FACES, face_normals::<false>),
        ("face normals from a table in `Soa`", "a glam loop", FACES, face_normals::<true>),
        ("camera rays, 8,000 triangles in a BVH", "the same formula in a loop", RAYS, rays::<true>),
        ("random rays through that BVH", "the same formula in a loop", RAYS, rays::<false>),
        ("x + 3x^3 + 4x^2 in place, 10^7", "a plain loop", 10_000_000, polynomial),
        ("AND of two masks of 10^6", "one bit at a time", 1_000_000, mask_and),
        ("sum of 2,048 Vec3", "glam's `Vec3A`", 2048, centroid),
        ("Aos to Soa, 10^6 Vec3", "copying the bytes", 1_000_000, conversion::<Soa>),
        ("Aos to Blocked, 10^6 Vec3", "copying the bytes", 1_000_000, conversion::<Blocked>),
    ];
    let mut table = Table::new(["work", "against", "our ns", "times as fast"]);
    for (name, other, len, entries) in jobs {
        if let job = format!("other/{name}")
            && selected(&job)
        {
            let times = race(bench, &job, len, entries(len));
            table.row(
                name,
                [
                    other.to_owned(),
                    figure(times.of("ours")),
                    figure(times.ratio(&["other"], &["ours"])),
                ],
            );
        }
    }
    table
}

/// Times `v = m * v` on `N` by `N` matrices, whose columns are that many streams through memory.
fn product<const N: usize>(name: &'static str, len: usize, padding: Padding) -> Entry {
    let mut m = Batch::<Matrix<f32, N, N>, Soa>::with_padding(len, padding).unwrap();
    let mut v = Batch::<Vector<f32, N>, Soa>::with_padding(len, padding).unwrap();
    m.resize(len, Matrix::IDENTITY);
    v.resize(len, Vector::ONE);
    unchecked(name, (m, v), |(m, v)| fuse!(|mut v, m| v = m * v).unwrap())
}

pub fn padding(bench: &mut Bench) -> Table {
    let mut table =
        Table::new(["`v = m * v` in `Soa`", "default padding, ns", "none, ns", "times as slow"]);
    type Product = fn(&'static str, usize, Padding) -> Entry;
    for (shape, product) in
        [("2x2", product::<2> as Product), ("4x4", product::<4>), ("6x6", product::<6>)]
    {
        for power in [10, 20] {
            let (name, len) = (format!("{shape}, 2^{power} elements"), 1 << power);
            if let job = format!("padding/{name}")
                && selected(&job)
            {
                let entries = vec![
                    product("padded", len, Padding::default()),
                    product("bare", len, Padding::NONE),
                ];
                let times = race(bench, &job, len, entries);
                table.row(
                    &name,
                    [times.of("padded"), times.of("bare"), times.ratio(&["bare"], &["padded"])]
                        .map(figure),
                );
            }
        }
    }
    table
}
