//! Bit masks, against a `Vec<bool>`.

use alinea::batch::{Batch, BitMask, Blocked, Error};
use alinea::fuse;
use fastrand::Rng;

use crate::{LENGTHS, on_every_instruction_set};

#[test]
fn operators_counts_and_iteration_match_plain_bools() {
    let mut random = Rng::with_seed(9);
    for len in LENGTHS.into_iter().chain([128, 200]) {
        let bools: Vec<(bool, bool)> = (0..len).map(|_| (random.bool(), random.bool())).collect();
        let mask = |rule: fn(bool, bool) -> bool| {
            bools.iter().map(|&(a, b)| rule(a, b)).collect::<BitMask>()
        };
        let (a, b) = (mask(|a, _| a), mask(|_, b| b));
        assert_eq!(&a & &b, mask(|a, b| a & b));
        assert_eq!(a.clone() | &b, mask(|a, b| a | b));
        assert_eq!(a.clone() ^ b.clone(), mask(|a, b| a ^ b));
        assert_eq!(!&a, mask(|a, _| !a));
        assert_eq!((!&a).count_ones(), bools.iter().filter(|pair| !pair.0).count());
        assert!(a.iter_ones().eq((0..len).filter(|&i| bools[i].0)));
        assert!(a.iter().eq(bools.iter().map(|pair| pair.0)));
        assert_eq!(
            (a.get(len), BitMask::ones(len).all(), BitMask::zeros(len).any()),
            (None, true, false)
        );
        assert_eq!(BitMask::from_words(vec![u64::MAX; 9], len), BitMask::ones(len));
    }
}

#[test]
#[should_panic(expected = "cannot combine masks of 3 and 4 bits")]
fn masks_of_two_lengths_do_not_combine() {
    let _ = BitMask::zeros(3) & BitMask::zeros(4);
}

#[test]
fn a_body_reads_and_writes_masks_and_leaves_spare_bits_clear() {
    let mut random = Rng::with_seed(10);
    on_every_instruction_set(|| {
        for len in LENGTHS {
            let chosen: BitMask = (0..len).map(|_| random.bool()).collect();
            let (mut flipped, mut x) = (chosen.clone(), vec![1.0_f64; len]);
            fuse!(|mut flipped, mut x, chosen| {
                flipped = !flipped;
                x = chosen.select(x, 0.0);
            })
            .unwrap();
            assert_eq!(flipped.words(), (!&chosen).words());
            assert!(x.into_iter().eq(chosen.iter().map(f64::from)));
        }
    });
}

#[test]
fn a_mask_filters_a_batch() {
    let mut numbers: Batch<u32, Blocked> = (0..100).collect();
    let mut thirds = BitMask::zeros(100);
    fuse!(|mut thirds, numbers| thirds = (numbers % 3).cmpeq(0)).unwrap();
    assert!(numbers.filter(&thirds).unwrap().iter().eq((0..100).step_by(3)));

    let refused = Error::UnequalLengths { names: ["batch", "mask"], lengths: [100, 99] };
    assert_eq!(numbers.retain(&BitMask::zeros(99)), Err(refused));
    numbers.retain(&thirds).unwrap();
    assert!(numbers.iter().eq((0..100).step_by(3)));
}
