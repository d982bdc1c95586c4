//! Conjugate gradients for Poisson's equation on a square, with `later` sums and with sums that wait.

use alinea::batch::Aos;
use alinea::device::{Device, Error};
use alinea::{formula, fuse};

use crate::time;

const SIDE: usize = 512;
const ITERATIONS: usize = 20;

/// The values beyond the edge are zero.
#[formula]
fn laplacian(i: u32, u: &[f32]) -> f32 {
    let (i, x, y) = (i as usize, i as usize % SIDE, i as usize / SIDE);
    let across = if x > 0 { u[i - 1] } else { 0.0 } + if x < SIDE - 1 { u[i + 1] } else { 0.0 };
    let along =
        if y > 0 { u[i - SIDE] } else { 0.0 } + if y < SIDE - 1 { u[i + SIDE] } else { 0.0 };
    4.0 * u[i] - across - along
}

pub fn conjugate_gradients(device: &Device, sources: &[f32]) -> Result<(), Error> {
    let b = device.upload(&sources[..SIDE * SIDE])?;
    let (mut x, mut r, mut p, mut q) =
        (device.zeros::<f32, Aos>(b.len())?, b.clone(), b.clone(), b.clone());
    macro_rules! solve {
        ($($later:ident)?) => {{
            let mut old = fuse!($($later)? sum |mut x, mut r, mut p, b| {
                (x, r, p) = (0.0, b, b);
                b * b
            })?;
            for _ in 0..ITERATIONS {
                let pq = fuse!($($later)? sum |mut q, p, table u = p, index i| {
                    q = laplacian(i, u);
                    p * q
                })?;
                let new = fuse!($($later)? sum |mut x, mut r, p, q, old, pq| {
                    x += p * (old / pq);
                    r -= q * (old / pq);
                    r * r
                })?;
                fuse!(|mut p, r, old, new| p = r + p * (new / old))?;
                old = new;
            }
            old
        }};
    }
    let mut residuals = [0.0; 2];
    time("gradients", device, || solve!(later).wait().map(|last| residuals[0] = last))?;
    time("gradients_waiting", device, || {
        residuals[1] = solve!();
        Ok(())
    })?;
    assert!(residuals[0] == residuals[1]);
    Ok(())
}
