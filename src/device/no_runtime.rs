//! What stands for the runtime in a build with no GPU: types that have no values.

use core::convert::Infallible;
use std::string::String;

use super::Error;
use crate::batch::Strides;
use crate::batch::span::Span;
use crate::batch::view::Place;
use crate::fuse::columns::Reducible;

#[derive(Debug)]
pub enum Runtime {}

impl Runtime {
    pub fn name(&self) -> Result<String, Error> {
        match *self {}
    }

    pub fn synchronize(&self) -> Result<(), Error> {
        match *self {}
    }

    pub fn is_same_gpu(&self, _: &Self) -> bool {
        match *self {}
    }
}

pub enum GpuValue {}

impl GpuValue {
    pub fn wait<R: Reducible>(&self) -> Result<R::Plain, Error> {
        match *self {}
    }
}

pub enum GpuMemory {}

impl GpuMemory {
    pub fn zeros<E, S>(runtime: &Runtime, _: usize, _: usize, _: Strides) -> Result<(Self, Span<E, S>), Error> {
        match *runtime {}
    }

    pub fn place_mut<'a>(&'a mut self, _: &'a Runtime) -> OnGpu<'a> {
        match *self {}
    }

    pub fn place<'a>(&'a self, _: &'a Runtime) -> OnGpu<'a> {
        match *self {}
    }
}

#[derive(Clone, Copy)]
pub struct OnGpu<'a>(Infallible, core::marker::PhantomData<&'a Runtime>);

impl Place for OnGpu<'_> {
    type Error = Error;
}

impl OnGpu<'_> {
    pub fn read(self, _: usize, _: &mut [u8]) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn write(self, _: usize, _: &[u8]) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn check<E, S>(self, _: Span<E, S>) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn wait_and_check<E, S>(self, _: Span<E, S>) -> Result<(), Error> {
        match self.0 {}
    }

    pub fn mark_unspoiled<E, S>(self, _: Span<E, S>) -> Result<(), Error> {
        match self.0 {}
    }
}
