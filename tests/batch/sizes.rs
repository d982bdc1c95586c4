//! A size that cannot be had gives an error or a panic that says so: no abort, and no wrapping.

use std::borrow::Borrow;
use std::cell::Cell;
use std::iter::repeat_n;
use std::panic::{UnwindSafe, catch_unwind};

use alinea::batch::{
    Aos, Batch, BitMask, Blocked, EncodedView, Encoding, Padding, Soa, Storage, View,
};
use alinea::{DMat3, Vec3};
use fastrand::Rng;

use support::catalog::arguments::size;

#[track_caller]
fn assert_refused<R>(request: impl FnOnce() -> R + UnwindSafe) {
    let message = catch_unwind(request).err().expect("a panic").downcast::<String>().unwrap();
    assert!(message.starts_with("cannot "), "{message}");
}

#[test]
fn copies_of_more_than_any_memory_holds_panic_with_the_reason() {
    for len in [usize::MAX, usize::MAX / 12 + 1, 1 << 62, 1 << 58] {
        let view = View::<Vec3, _>::from_bytes(&[0; 12], 0, 0, len).unwrap();
        let encoded = EncodedView::<Vec3>::new(&[0; 3], 0, 0, len, Encoding::U8).unwrap();
        assert_refused(|| view.to_vec());
        assert_refused(|| view.to_batch::<Blocked>());
        assert_refused(|| view.iter().collect::<Batch<_>>());
        assert_refused(|| encoded.to_batch::<Aos>());
    }
}

#[test]
fn masks_of_more_than_any_memory_holds_panic_with_the_reason() {
    for len in [usize::MAX, 1 << 62] {
        assert_refused(|| BitMask::ones(len));
        assert_refused(|| BitMask::from_words(vec![1], len));
        assert_refused(|| repeat_n(true, len).collect::<BitMask>());
    }
}

/// Raw accesses in `fuse!` rely on a mask having a word for each 64 bits.
#[test]
fn a_mask_keeps_its_words_beside_an_operand_that_changes_between_borrows() {
    struct Fickle([BitMask; 2], Cell<usize>);
    impl Borrow<BitMask> for Fickle {
        fn borrow(&self) -> &BitMask {
            &self.0[self.1.replace(1)]
        }
    }
    let fickle = || Fickle([BitMask::ones(200), BitMask::zeros(0)], Cell::new(0));
    assert_eq!(&BitMask::zeros(200) | fickle(), BitMask::ones(200));
    assert_eq!(BitMask::zeros(200) | fickle(), BitMask::ones(200));
}

fn check_any_padding<S: Storage>(random: &mut Rng) {
    let between_columns = random.bool().then(|| size(random, 300));
    let padding = Padding { between_columns, between_blocks: size(random, 300) };
    let len = size(random, 40);
    // The allocator zeroes lazily, so a large batch costs only the pages that are touched.
    let Ok(mut batch) = Batch::<DMat3, S>::zeros_with_padding(len, padding) else {
        return assert!(len.max(padding.between_blocks).max(between_columns.unwrap_or(0)) > 4096);
    };
    let Some(last) = len.checked_sub(1) else { return assert_eq!(batch.as_bytes(), [0_u8; 0]) };
    batch.set(last, DMat3::IDENTITY);
    let corner = &batch.as_bytes()[batch.strides().offset(last, 2, 2)..][..8];
    assert_eq!((corner, batch.get(last)), (&1_f64.to_ne_bytes()[..], Some(DMat3::IDENTITY)));
    assert!(batch.try_reserve(usize::MAX >> random.u32(..8)).is_err());
    assert_eq!((batch.len(), batch.capacity()), (len, len));
}

#[test]
fn any_length_and_padding_is_refused_or_holds_its_last_element() {
    let mut random = Rng::with_seed(5);
    for _ in 0..500 {
        check_any_padding::<Aos>(&mut random);
        check_any_padding::<Soa>(&mut random);
        check_any_padding::<Blocked>(&mut random);
    }
}
