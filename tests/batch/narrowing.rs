//! Views over foreign bytes, narrowed by extreme numbers and held against a model in `u128`.

use std::ops::Bound;

use alinea::batch::{Batch, Blocked, EncodedView, Encoding, Padding, Soa, Storage, View, ViewMut};
use alinea::{U8Vec3, UVec3, fuse};
use fastrand::Rng;

use support::catalog::arguments::size;

/// The positions `first + i * step` for `i` below `len`.
#[derive(Clone, Copy, Debug)]
struct Model {
    first: u128,
    step: u128,
    len: u128,
}

#[derive(Clone, Copy, Debug)]
enum Narrowing {
    Slice(Bound<usize>, Bound<usize>),
    Step(usize),
    Before(usize),
    Rest(usize),
}

impl Narrowing {
    fn new(random: &mut Rng, len: usize) -> Self {
        let (low, high) = (size(random, len / 3), len.wrapping_sub(size(random, len / 3)));
        let mut bound =
            |at| [Bound::Included(at), Bound::Excluded(at), Bound::Unbounded][random.usize(..3)];
        let slice = Self::Slice(bound(low), bound(high));
        [slice, Self::Step(size(random, 4)), Self::Before(high), Self::Rest(low)][random.usize(..4)]
    }
}

/// Applies a [`Narrowing`] to either kind of view. What follows a step has another type.
macro_rules! narrowed {
    ($view:expr, $narrowing:expr) => {
        match $narrowing {
            Narrowing::Slice(start, end) => $view.slice((start, end)),
            Narrowing::Step(step) => $view.step_by(step),
            Narrowing::Before(middle) => $view.split_at(middle).map(|parts| parts.0),
            Narrowing::Rest(middle) => $view.split_at(middle).map(|parts| parts.1),
        }
    };
}

impl Model {
    fn new(first: usize, step: usize, len: usize) -> Self {
        Self { first: first as u128, step: step as u128, len: len as u128 }
    }

    fn position(self, index: usize) -> usize {
        (self.first + index as u128 * self.step) as usize
    }

    fn fits(self, size: usize, available: usize) -> bool {
        let reach = self.len.checked_sub(1).map_or(0, |last| last * self.step + size as u128);
        self.first + reach <= available as u128
    }

    fn narrowed(self, narrowing: Narrowing) -> Option<Self> {
        let at = |bound, included: u128, unbounded| match bound {
            Bound::Included(at) => at as u128 + included,
            Bound::Excluded(at) => at as u128 + 1 - included,
            Bound::Unbounded => unbounded,
        };
        let (start, end) = match narrowing {
            Narrowing::Step(0) => return None,
            Narrowing::Step(step) => {
                let (len, step) = (self.len.div_ceil(step as u128), step as u128);
                return Some(Self {
                    len,
                    step: if len > 1 { self.step * step } else { 0 },
                    ..self
                });
            }
            Narrowing::Slice(start, end) => (at(start, 0, 0), at(end, 1, self.len)),
            Narrowing::Before(middle) => (0, middle as u128),
            Narrowing::Rest(middle) => (middle as u128, self.len),
        };
        let narrowed = || Self { first: self.first + start * self.step, len: end - start, ..self };
        (start <= end && end <= self.len).then(narrowed)
    }
}

/// Returns bytes, and a run of elements that may or may not lie in them.
fn bytes_and_run(random: &mut Rng) -> (Vec<u8>, usize, usize, usize) {
    let bytes = (0..random.usize(..400)).map(|_| random.u8(..)).collect();
    let stride = if random.u8(..4) == 0 { 0 } else { size(random, 7) };
    (bytes, size(random, 9), stride, size(random, 60))
}

#[test]
fn narrowed_views_of_bytes_read_what_the_model_names() {
    let mut random = Rng::with_seed(1);
    let mut endless = 0;
    for _ in 0..3000 {
        let (bytes, offset, stride, len) = bytes_and_run(&mut random);
        let mut model = Model::new(offset, stride, len);
        let view = View::<U8Vec3, _>::from_bytes(&bytes, offset, stride, len);
        assert_eq!(view.is_ok(), model.fits(3, bytes.len()), "{model:?}");
        let Ok(mut view) = view else { continue };
        for _ in 0..4 {
            let narrowing = Narrowing::new(&mut random, view.len());
            let (actual, expected) = (narrowed!(view, narrowing).ok(), model.narrowed(narrowing));
            assert_eq!(actual.is_some(), expected.is_some(), "{narrowing:?} of {model:?}");
            (view, model) = (actual.unwrap_or(view), expected.unwrap_or(model));
            assert_eq!(view.len() as u128, model.len);

            let element = |index| U8Vec3::from_slice(&bytes[model.position(index)..]);
            let expected = |index| (index < view.len()).then(|| element(index));
            let index = size(&mut random, view.len());
            assert_eq!(
                (view.get(index), view.iter().nth(index)),
                (expected(index), expected(index))
            );
            assert_eq!(view.iter().next_back(), expected(view.len().wrapping_sub(1)));
            assert!(format!("{view:?}").len() < 2000);
            if view.len() < 200 {
                assert!(view.to_vec().into_iter().eq((0..view.len()).map(element)));
            }
            endless += usize::from(view.len() > 1 << 60);
        }
    }
    assert!(endless > 50);
}

#[test]
fn narrowed_views_of_bytes_write_only_what_the_model_names() {
    let mut random = Rng::with_seed(2);
    for _ in 0..3000 {
        let (mut bytes, offset, stride, len) = bytes_and_run(&mut random);
        let (mut model, mut expected) = (Model::new(offset, stride, len), bytes.clone());
        let narrowings = [0; 3].map(|_| {
            let narrowing = Narrowing::new(&mut random, model.len as usize);
            (narrowing, model.narrowed(narrowing).map(|next| model = next).is_some())
        });
        let Ok(mut view) = ViewMut::<U8Vec3, _>::from_bytes(&mut bytes, offset, stride, len) else {
            continue;
        };
        for (narrowing, valid) in narrowings {
            assert_eq!(narrowed!(view.view_mut(), narrowing).is_ok(), valid);
            if valid {
                view = narrowed!(view, narrowing).unwrap();
            }
        }
        fuse!(|mut view| view = !view).unwrap();
        for index in 0..model.len as usize {
            expected[model.position(index)..][..3].iter_mut().for_each(|byte| *byte = !*byte);
        }
        assert_eq!(bytes, expected);
    }
}

fn narrowed_batches_write_only_what_the_model_names<
    S: Storage<Stepped = alinea::batch::Scattered>,
>() {
    let mut random = Rng::with_seed(3);
    for _ in 0..500 {
        let (len, start) = (random.usize(20..120), random.usize(..20));
        let padding = Padding {
            between_columns: Some(random.usize(..200)),
            between_blocks: random.usize(..40),
        };
        let mut batch = Batch::<UVec3, S>::zeros_with_padding(len, padding).unwrap();
        let mut view = batch.slice_mut(start..).unwrap().step_by(1).unwrap();
        let mut model = Model::new(start, 1, len - start);
        for _ in 0..3 {
            let narrowing = Narrowing::new(&mut random, view.len());
            if let Some(next) = model.narrowed(narrowing) {
                (view, model) = (narrowed!(view, narrowing).unwrap(), next);
            }
        }
        view.copy_from(View::from(&vec![UVec3::MAX; model.len as usize][..])).unwrap();
        let written = (0..len).filter(|&index| batch.get(index) == Some(UVec3::MAX));
        assert!(written.eq((0..model.len as usize).map(|index| model.position(index))));
        let touched = batch.as_bytes().iter().filter(|&&byte| byte != 0).count();
        assert_eq!(touched as u128, 12 * model.len);
    }
}

#[test]
fn narrowed_columns_and_blocks_write_only_what_the_model_names() {
    narrowed_batches_write_only_what_the_model_names::<Soa>();
    narrowed_batches_write_only_what_the_model_names::<Blocked>();
}

#[test]
fn encoded_views_are_refused_or_read_what_the_model_names() {
    let mut random = Rng::with_seed(4);
    for _ in 0..3000 {
        let (bytes, offset, stride, len) = bytes_and_run(&mut random);
        let model = Model::new(offset, stride, len);
        let view = EncodedView::<UVec3>::new(&bytes, offset, stride, len, Encoding::U16);
        assert_eq!(view.is_ok(), model.fits(6, bytes.len()), "{model:?}");
        let Ok(view) = view else { continue };
        let element = |index| {
            let (stored, _) = bytes[model.position(index)..].as_chunks();
            UVec3::from_fn(|row| u16::from_ne_bytes(stored[row]).into())
        };
        let index = size(&mut random, len);
        assert_eq!(view.get(index), (index < len).then(|| element(index)));
        assert_eq!(view.iter().next_back(), len.checked_sub(1).map(element));
        if len < 200 {
            let total = (0..len).map(element).fold(UVec3::ZERO, |total, next| total + next);
            assert_eq!(fuse!(sum | view | view), Ok(total));
        }
    }
}
