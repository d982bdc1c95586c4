//! A loop of steps that has settled asks the allocator for nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use alinea::batch::{Batch, BitMask, Error, Groups, Order};
use alinea::spatial::Grid;
use alinea::{Vec3, fuse};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
    static ZEROED_LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
}

/// Refuses this thread any zeroed memory of more than `bytes`, which a simulated GPU's is.
#[cfg(feature = "cuda")]
pub fn with_zeroed_limit<R>(bytes: usize, work: impl FnOnce() -> R) -> R {
    let before = ZEROED_LIMIT.replace(bytes);
    let result = work();
    ZEROED_LIMIT.set(before);
    result
}

struct Counting;

// SAFETY: it forwards to the system's.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        if layout.size() > ZEROED_LIMIT.get() {
            return std::ptr::null_mut();
        }
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static COUNTING: Counting = Counting;

#[test]
fn a_settled_step_allocates_nothing() {
    support::instruction_sets::on_every_instruction_set(|| steps().unwrap());
}

fn steps() -> Result<(), Error> {
    // So few points run on this thread, whatever the features.
    let mut p: Batch<Vec3> = (0..16).map(|i| Vec3::splat(i as f32)).collect();
    let (mut spare, mut mask, mut counts) = (Batch::<Vec3>::new(), BitMask::ones(16), [0_u32; 16]);
    let (mut grid, mut groups) = (Grid::new(&p, 2.0)?, Groups::new(&counts, 4)?);
    let mut allocations = [0; 3];
    for allocated in &mut allocations {
        let before = ALLOCATIONS.get();
        grid.rebuild(&p)?;
        p.take_into(grid.order(), &mut spare)?;
        grid.renumber()?;
        counts.fill(0);
        fuse!(|spare, mut mask, table grid, add counts| {
            for (index, _) in grid.near(spare) {
                counts[index as usize] += 1;
            }
            mask = spare.x >= 0.0;
        })?;
        groups.rebuild(&counts, 4)?;
        spare.filter_into(&mask, &mut p)?;
        *allocated = ALLOCATIONS.get() - before;
    }
    assert!(allocations[0] > 0 && allocations[1..] == [0, 0], "{allocations:?}");
    assert_eq!(groups.group(2).len(), 2);
    Ok(())
}

#[test]
fn settled_sorts_and_periodic_grids_allocate_nothing() -> Result<(), Error> {
    let mut keys = vec![0.0_f64; 3000];
    let p: Vec<Vec3> = (0..16).map(|i| Vec3::splat(i as f32)).collect();
    let (mut order, mut groups) = (Order::descending(&keys)?, Groups::by_key(&keys)?);
    let mut grid = Grid::periodic(&p, 2.0, Vec3::splat(9.0))?;
    let before = ALLOCATIONS.get();
    for step in [1, 7, 500, 2000] {
        keys.iter_mut().zip(0..).for_each(|(key, i)| *key = f64::from(i % step) / 3.0);
        order.rebuild(&keys)?;
        groups.rebuild(&keys)?;
        grid.rebuild_with_period(&p, Vec3::splat(step as f32 + 4.0))?;
        assert_eq!((order.as_slice()[0], groups.len()), (step - 1, step as usize));
    }
    assert_eq!(ALLOCATIONS.get(), before);
    Ok(())
}

#[test]
fn refits_and_queries_allocate_nothing() -> Result<(), Error> {
    use alinea::geometry::{Aabb, Ray};
    use alinea::spatial::{Bvh, Mesh, PointTree};

    let mut p: Vec<Vec3> =
        (0..99).map(|i| alinea::vec3(i as f32, (i % 3) as f32, (i % 5) as f32)).collect();
    let boxes: Vec<_> = p.iter().map(|&p| Aabb::new(p, p + 2.0)).collect();
    let corners: Vec<_> = (0..97).map(|i| alinea::uvec3(0, 1, 2) + i).collect();
    let (mut mesh, mut tree, mut bvh) =
        (Mesh::new(&p, &corners)?, PointTree::new(&p)?, Bvh::new(&boxes)?);
    let before = ALLOCATIONS.get();
    mesh.refit(&p).and(tree.refit(&p)).and(bvh.refit(&boxes))?;
    fuse!(|mut p, own = boxes, table mesh, table tree, table bvh| {
        p.x += mesh.cast(Ray::new(p + 0.1, Vec3::X), 9.0).map_or(0.0, |hit| hit.t) + mesh.signed_distance(p);
        p.y += tree.k_nearest::<2>(p, 9.0)[1].map_or(0.0, |(_, q)| q.y) + bvh.overlapping(own).count() as f32;
    })?;
    assert_eq!(ALLOCATIONS.get(), before);
    Ok(())
}

#[cfg(feature = "cuda")]
#[test]
fn a_body_of_formulas_and_our_own_functions_is_recorded_once() -> crate::Outcome {
    use alinea::geometry::{Ray, Sphere};
    use alinea::{Mat3, UVec3, formula};

    #[formula]
    fn next(x: UVec3, m: Mat3, spheres: &[Sphere]) -> UVec3 {
        let ray = Ray::new(m.inverse().col(1).zyx(), m.svd().1.normalize());
        let hits = spheres.iter().filter(|&&sphere| ray.try_intersect_sphere(sphere).is_some());
        x.max(alinea::uvec3(1, hits.count() as u32, std::cmp::min(x.x.pow(2), 0))) + UVec3::splat(1)
    }
    let gpu = alinea::device::Device::simulated();
    let (mut x, m) = (gpu.upload(&[UVec3::ZERO; 0])?, Mat3::IDENTITY);
    let spheres = gpu.upload(&[Sphere::new(Vec3::X, 1.0)])?;
    let mut allocations = [0; 2];
    for allocated in &mut allocations {
        let before = ALLOCATIONS.get();
        fuse!(|mut x, m, table spheres| x = next(x, m, spheres))?;
        *allocated = ALLOCATIONS.get() - before;
    }
    // A recording allocates for each of its regions.
    assert!(allocations[0] > 100 && allocations[1] < 10, "{allocations:?}");
    Ok(())
}
