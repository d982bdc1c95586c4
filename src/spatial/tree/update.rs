//! Building and refitting a tree on any device.

use super::storage::{Storage, fits};
use crate::batch::error::equal_lengths;
use crate::batch::float_mode::in_default_mode;
use crate::batch::{Aos, Numeric, Storage as Arrangement};
use crate::device::{DeviceView, Error};
use crate::number::Float;
use crate::{Layout, UVec3, Vector};

/// For shapes that are the elements themselves.
pub const NO_TRIANGLES: Option<DeviceView<'static, UVec3, Aos>> = None;

impl<T: Float, const K: usize, const V: usize> Storage<T, K, V> {
    /// On a GPU it waits, to check the input.
    pub fn built<E: Numeric<Scalar = T>, L: Layout<u32, 3>>(
        elements: DeviceView<'_, E, impl Arrangement>,
        triangles: Option<DeviceView<'_, Vector<u32, 3, L>, impl Arrangement>>,
    ) -> Result<Self, Error> {
        let mut tree = Self::new(elements.device())?;
        tree.rebuild(elements, triangles)?;
        tree.nodes.check_if_able().map(|()| tree)
    }

    pub fn rebuild<E: Numeric<Scalar = T>, L: Layout<u32, 3>>(
        &mut self,
        elements: DeviceView<'_, E, impl Arrangement>,
        triangles: Option<DeviceView<'_, Vector<u32, 3, L>, impl Arrangement>>,
    ) -> Result<(), Error> {
        let len = fits(triangles.map_or(elements.len(), |triangles| triangles.len()))?;
        if let Some(triangles) = triangles {
            elements.device().check_same_device(triangles.device())?;
        }
        self.copy(elements)?;
        if elements.device().is_cpu() {
            let elements_of = |shape| match triangles {
                Some(triangles) => {
                    triangles.into_host().get(shape).expect("it has one").to_layout()
                }
                None => UVec3::splat(shape as u32),
            };
            in_default_mode(|| self.build_on_cpu(len, &elements_of))?;
        } else {
            self.build_on_gpu(len, triangles)?;
        }
        (self.len, self.element_len) = (len, elements.len());
        self.fit()
    }

    /// `names` are those of the new elements and of the old, for an error.
    pub fn refit<E: Numeric<Scalar = T>>(
        &mut self,
        elements: DeviceView<'_, E, impl Arrangement>,
        names: [&'static str; 2],
    ) -> Result<(), Error> {
        equal_lengths(names, [elements.len(), self.element_len])?;
        self.copy(elements)?;
        self.fit()
    }

    fn copy<E: Numeric<Scalar = T>>(
        &mut self,
        elements: DeviceView<'_, E, impl Arrangement>,
    ) -> Result<(), Error> {
        self.nodes.device().check_same_device(elements.device())?;
        match elements.device().is_cpu() {
            true => self.copy_on_cpu(elements.into_host()),
            false => self.copy_on_gpu(elements),
        }
    }

    fn fit(&mut self) -> Result<(), Error> {
        if !self.nodes.device().is_cpu() {
            return self.fit_on_gpu();
        }
        in_default_mode(|| self.fit_on_cpu());
        Ok(())
    }
}
