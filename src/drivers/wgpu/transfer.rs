//! Copies between a buffer and the host, from and to any byte.

use core::ops::Range;
use std::boxed::Box;
use std::sync::{Arc, OnceLock};
use std::vec::Vec;

use super::api::{Handle, Source, Usage};
use super::progress::Progress;
use super::queue::{Dispatch, Pipeline, Queue};
use crate::batch::view::zeroed_vec;
use crate::fuse::error::Error;
use crate::runtime::{Awaited, Buffer};

/// wgpu copies whole words. This replaces some bytes of one.
const PATCH: &str = "
@group(0) @binding(0) var<uniform> change: vec4<u32>;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(1)
fn main() {
    words[change.x] = (words[change.x] & ~change.y) | change.z;
}";

/// A large upload is submitted at once, so that wgpu frees its copy.
const MOST_STAGED: usize = 1 << 20;

/// Bytes that are on their way to the host.
pub struct Download {
    progress: Arc<Progress>,
    submission: u64,
    readback: Handle,
    /// Where they lie in that.
    bytes: Range<usize>,
}

impl Download {
    pub fn start(
        queue: &Queue,
        buffer: &dyn Buffer,
        offset: usize,
        len: usize,
    ) -> Result<Self, Error> {
        let (source, skipped) = (queue.storage(buffer)?, offset % 4);
        if !source.is_source {
            return Err(Error::Buffer("a download needs the usage `COPY_SRC`"));
        }
        let whole = (skipped + len).next_multiple_of(4);
        let readback = queue.buffer(whole, Usage::Readback)?;
        let submission = queue.record(|recorder| {
            recorder.submit(Some(((source.handle, offset - skipped), &readback, whole)))
        })?;
        Ok(Self {
            progress: queue.progress.clone(),
            submission,
            readback,
            bytes: skipped..skipped + len,
        })
    }

    pub fn wait(self, target: &mut [u8]) -> Result<(), Error> {
        self.progress.wait(self.submission)?;
        self.progress
            .read(&self.readback, &mut |all| target.copy_from_slice(&all[self.bytes.clone()]))
    }

    pub fn arrival(self) -> Awaited<Vec<u8>> {
        Box::pin(async {
            self.progress.clone().finished(self.submission).await?;
            let mut bytes = zeroed_vec(self.bytes.len())?;
            self.wait(&mut bytes).map(|()| bytes)
        })
    }
}

#[derive(Default)]
pub struct Uploader(OnceLock<Result<Pipeline, Error>>);

impl Uploader {
    pub fn write(
        &self,
        queue: &Queue,
        buffer: &dyn Buffer,
        offset: usize,
        source: &[u8],
    ) -> Result<(), Error> {
        let target = queue.storage(buffer)?;
        if !target.is_destination {
            return Err(Error::Buffer("an upload needs the usage `COPY_DST`"));
        }
        let (head, rest) = source.split_at(source.len().min(offset.wrapping_neg() % 4));
        let (words, tail) = rest.split_at(rest.len() / 4 * 4);
        queue.record(|recorder| {
            // The write goes ahead of whatever is submitted after it.
            recorder.flush()?;
            if !words.is_empty() {
                queue
                    .progress
                    .checked(|api| api.write(&target.handle, offset + head.len(), words))?;
            }
            for (at, bytes) in [(offset, head), (offset + source.len() - tail.len(), tail)] {
                if !bytes.is_empty() {
                    let [mut mask, mut new] = [[0; 4]; 2];
                    mask[at % 4..][..bytes.len()].fill(u8::MAX);
                    new[at % 4..][..bytes.len()].copy_from_slice(bytes);
                    let arguments =
                        &[(at / 4) as u32, u32::from_le_bytes(mask), u32::from_le_bytes(new), 0];
                    let (pipeline, buffers) = (self.patch(queue)?, core::slice::from_ref(&target));
                    recorder.dispatch(Dispatch {
                        pipeline,
                        buffers,
                        arguments,
                        workgroups: [1, 1],
                        elements: 1,
                        reporter: None,
                    })?;
                }
            }
            if words.len() >= MOST_STAGED { recorder.submit(None).map(drop) } else { Ok(()) }
        })
    }

    fn patch(&self, queue: &Queue) -> Result<&Pipeline, Error> {
        let source =
            Source { text: PATCH, entry: "main", argument_bytes: 16, are_written: &[true] };
        self.0.get_or_init(|| queue.pipeline(source)).as_ref().map_err(|&error| error)
    }
}
