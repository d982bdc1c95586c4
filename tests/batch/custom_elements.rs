//! A user's own `Element`, of a shape that no built-in one has, stays within its bytes.

use alinea::batch::{Batch, Blocked, Element, ViewMut};
use alinea::number::{Backend, Lanes, Primitive};
use alinea::{Matrix, fuse};
use bytemuck::{Pod, Zeroable};

/// Two columns of two numbers, three apart, and whatever of `SLOTS` that leaves.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
struct Gapped<P, const SLOTS: usize>([P; SLOTS]);

impl<P: Primitive, const SLOTS: usize> Element for Gapped<P, SLOTS> {
    type Scalar = P;
    type In<B: Backend> = Matrix<Lanes<P, B>, 2, 2>;

    const COLUMNS: usize = 2;
    const ROWS: usize = 2;
    const COLUMN_STRIDE: usize = 3 * size_of::<P>();
}

fn check<P: Primitive, const SLOTS: usize>() {
    const LEN: usize = 37;
    let element = |numbers: [usize; 4], padding| {
        let mut slots = [P::from_i64(padding); SLOTS];
        for (slot, number) in [0, 1, 3, 4].into_iter().zip(numbers) {
            slots[slot] = P::from_i64(number as i64);
        }
        Gapped(slots)
    };
    let (size, stride) = (size_of::<Gapped<P, SLOTS>>(), size_of::<Gapped<P, SLOTS>>() + 1);
    // Allocated to the byte, so that a memory checker sees any access beyond the last element.
    let mut bytes = vec![0xAA; LEN * stride];
    let mut view = ViewMut::from_bytes(&mut bytes, 1, stride, LEN).unwrap();
    (0..LEN).for_each(|i| view.set(i, element([i, 1, 2, i + 3], 99)));
    fuse!(|mut view| view = view.transpose()).unwrap();

    let blocks: Batch<_, Blocked> = view.to_batch();
    assert!(blocks.iter().eq((0..LEN).map(|i| element([i, 2, 1, i + 3], 0))));
    assert!(bytes.iter().step_by(size + 1).all(|&byte| byte == 0xAA));
}

#[test]
fn elements_with_gaps_and_a_tail_are_moved_whole() {
    support::instruction_sets::on_every_instruction_set(|| {
        check::<f32, 7>();
        check::<u8, 8>();
    });
}
