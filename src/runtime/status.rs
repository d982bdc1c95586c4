//! Which parts of a batch a failed kernel may have spoiled.

use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::vec::Vec;

use super::driver::lock;
use super::journal::{Dependencies, Journal, Outcome};
use crate::batch::element::Anatomy;
use crate::batch::span::Span;
use crate::batch::strides::Arranged;
use crate::batch::{BLOCK, Element, Storage, Strides};
use crate::fuse::error::Error;

/// Beyond this many regions with unsettled outcomes, one that covers them all takes their place.
const MOST_UNSETTLED: usize = 64;

/// Some fields of some elements. Fields are counted in the bytes of their components.
#[derive(Clone, PartialEq)]
struct Region {
    elements: Range<usize>,
    fields: Range<usize>,
}

fn common(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

fn covering(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

impl Region {
    fn is_empty(&self) -> bool {
        self.elements.is_empty() || self.fields.is_empty()
    }

    fn combined(&self, other: &Self, by: fn(&Range<usize>, &Range<usize>) -> Range<usize>) -> Self {
        Self {
            elements: by(&self.elements, &other.elements),
            fields: by(&self.fields, &other.fields),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        !self.combined(other, common).is_empty()
    }

    /// Lists what is left without a region that overlaps this one.
    fn without(&self, other: &Self) -> impl Iterator<Item = Self> + use<> {
        let (Self { elements, fields }, hole) = (self, self.combined(other, common));
        let pieces = [
            (elements.start..hole.elements.start, fields.clone()),
            (hole.elements.end..elements.end, fields.clone()),
            (hole.elements.clone(), fields.start..hole.fields.start),
            (hole.elements, hole.fields.end..fields.end),
        ];
        let pieces = pieces.into_iter().map(|(elements, fields)| Self { elements, fields });
        pieces.filter(|piece| !piece.is_empty())
    }
}

/// The outcomes that the contents of one batch depend on.
pub struct Status {
    address: usize,
    strides: Strides,
    locate: fn(Strides, usize) -> (usize, usize),
    regions: Mutex<Vec<(Region, Arc<Outcome>)>>,
    /// Spares most calls the lock. A borrow already orders a read after the writes to its region.
    has_regions: AtomicBool,
}

/// Returns the element and the field that lie `offset` bytes into a batch.
fn locate<E: Element, S: Storage>(strides: Strides, offset: usize) -> (usize, usize) {
    let (first, offset) = match S::ARRANGED {
        _ if offset == 0 => return (0, 0),
        Arranged::Soa => (0, offset),
        Arranged::Blocked => (offset / strides.block * BLOCK, offset % strides.block),
        _ => return (offset / size_of::<E>(), 0),
    };
    let mut found = (0, 0);
    E::for_each_component(|component| {
        if let Some(within) = offset.checked_sub(component.at.before / E::SCALAR * strides.row) {
            found = (first + within / component.size, component.at.before);
        }
    });
    found
}

impl Status {
    /// Starts with nothing spoiled.
    pub fn new<E: Element, S: Storage>(batch: Span<E, S>) -> Self {
        let (address, strides) = (batch.base().addr(), batch.strides());
        Self {
            address,
            strides,
            locate: locate::<E, S>,
            regions: Mutex::default(),
            has_regions: false.into(),
        }
    }

    /// Borrows the status of a range or a field of the batch.
    pub fn part<E: Element, S: Storage>(&self, view: Span<E, S>) -> Part<'_> {
        let (element, field) = (self.locate)(self.strides, view.base().addr() - self.address);
        let first = element + view.positions().0;
        let (elements, fields) = (first..first + view.len(), field..field + E::CENSUS.bytes);
        Part { status: self, region: Region { elements, fields } }
    }
}

/// The status of a view.
#[derive(Clone)]
pub struct Part<'a> {
    status: &'a Status,
    region: Region,
}

impl Part<'_> {
    pub fn add_to(&self, dependencies: &mut Dependencies) {
        if !self.status.has_regions.load(Relaxed) {
            return;
        }
        let regions = lock(&self.status.regions);
        let own = regions.iter().filter(|(region, _)| region.overlaps(&self.region));
        own.for_each(|(_, outcome)| dependencies.add(outcome));
    }

    pub fn dependencies(&self) -> Dependencies {
        let mut dependencies = Dependencies::default();
        self.add_to(&mut dependencies);
        dependencies
    }

    /// Records that the view now holds data that depends on `outcome` alone, or on nothing.
    pub fn set(&self, outcome: Option<&Arc<Outcome>>, journal: &Journal) -> Result<(), Error> {
        if outcome.is_none() && !self.status.has_regions.load(Relaxed) {
            return Ok(());
        }
        let mut regions = lock(&self.status.regions);
        // A loop of steps writes the same view again and again.
        if let ([(region, old)], Some(outcome)) = (&mut regions[..], outcome)
            && *region == self.region
        {
            old.clone_from(outcome);
            return Ok(());
        }
        for at in (0..regions.len()).rev() {
            if regions[at].1.has_succeeded() {
                regions.swap_remove(at);
            } else if regions[at].0.overlaps(&self.region) {
                let (old, outcome) = regions.swap_remove(at);
                regions.extend(old.without(&self.region).map(|piece| (piece, outcome.clone())));
            }
        }
        regions.extend(outcome.map(|outcome| (self.region.clone(), outcome.clone())));
        self.status.has_regions.store(!regions.is_empty(), Relaxed);

        let unsettled = || regions.iter().filter(|(_, outcome)| !outcome.is_settled());
        if unsettled().count() > MOST_UNSETTLED {
            // Another thread may settle some at any time, so they are picked once.
            let (merged, kept): (Vec<_>, _) =
                regions.iter().cloned().partition(|(_, outcome)| !outcome.is_settled());
            let outcome =
                journal.join(Dependencies::of(merged.iter().map(|(_, outcome)| outcome)))?;
            let all = merged.into_iter().map(|(region, _)| region);
            *regions = kept;
            regions.extend(all.reduce(|a, b| a.combined(&b, covering)).zip(outcome));
        }
        Ok(())
    }
}
