//! An SoA array in CubeCL's memory.

use std::marker::PhantomData;
use std::ops::Range;

use alinea::batch::Element;
use anyhow::Result;
use cubecl::cuda::CudaRuntime;
use cubecl::prelude::*;
use cubecl::server::Handle;

use crate::kernels;

pub type Client = ComputeClient<CudaRuntime>;

pub struct Columns<E> {
    handle: Handle,
    /// The numbers in each column.
    pub stride: usize,
    element: PhantomData<E>,
}

impl<E: Element<Scalar: Float>> Columns<E> {
    const COMPONENTS: usize = E::COLUMNS * E::ROWS;

    /// Returns at least `len` elements that repeat `period`. Each column starts on 128 bytes, as in `Soa`.
    pub fn repeated(client: &Client, len: u32, period: &[E]) -> Self {
        const THREADS: u32 = 256;

        let stride = (len as usize).next_multiple_of(128 / size_of::<E::Scalar>());
        let all =
            Self { handle: client.empty(stride * size_of::<E>()), stride, element: PhantomData };
        let source = client.create_from_slice(bytemuck::cast_slice(period));
        kernels::repeat::launch::<E::Scalar, CudaRuntime>(
            client,
            CubeCount::new_1d((stride as u32).div_ceil(THREADS)),
            CubeDim::new_1d(THREADS),
            // SAFETY: the handle holds this many numbers.
            unsafe { ArrayArg::from_raw_parts(source, period.len() * Self::COMPONENTS) },
            all.argument(),
            Self::COMPONENTS,
        );
        all
    }

    pub fn argument(&self) -> ArrayArg<CudaRuntime> {
        // SAFETY: the handle holds this many numbers.
        unsafe { ArrayArg::from_raw_parts(self.handle.clone(), self.stride * Self::COMPONENTS) }
    }

    pub fn read(&self, client: &Client, range: Range<usize>) -> Result<Vec<E>> {
        let mut elements: Vec<E> = bytemuck::zeroed_vec(range.len());
        let scalars: &mut [E::Scalar] = bytemuck::cast_slice_mut(&mut elements);
        for component in 0..Self::COMPONENTS {
            let offset =
                |index| ((component * self.stride + index) * size_of::<E::Scalar>()) as u64;
            let rest = self.handle.size() - offset(range.end);
            let part = self.handle.clone().offset_start(offset(range.start)).offset_end(rest);
            let bytes = client.read_one(part)?;
            let column = bytes.chunks(size_of::<E::Scalar>()).map(bytemuck::pod_read_unaligned);
            for (element, scalar) in scalars.chunks_mut(Self::COMPONENTS).zip(column) {
                element[component] = scalar;
            }
        }
        Ok(elements)
    }
}
