//! How the time of a first call grows with its body, and what a later call costs.

use alinea::batch::{Batch, Element};
use alinea::cuda::{DeviceBatch, Error, Gpu};
use alinea::{DMat4, DVec4, Mat3, Mat4, Vec3, formula, fuse, vec3};
use anyhow::Result;

use super::{FirstCall, Listings};
use crate::device::{self, Device};
use crate::report::Table;

/// So few that a call's time is the host's.
const ELEMENTS: usize = 32;
/// A chain whose first call takes more seconds than this is not made any longer.
const PATIENCE: f64 = 5.0;

#[formula]
fn swirl(v: Vec3) -> Vec3 {
    vec3(v.y.sin(), v.z, v.x).normalize()
}

type Call<'a> = &'a mut dyn FnMut() -> Result<(), Error>;

fn filled<E: Element>(gpu: &Gpu, len: usize, value: E) -> Result<DeviceBatch<E>, Error> {
    gpu.upload(&Batch::from_slice(&vec![value; len]))
}

/// Gives `visit` each body over `len` elements, with its name and the length of its chain.
fn for_each_body(
    gpu: &Gpu,
    len: usize,
    mut visit: impl FnMut(&str, u32, Call<'_>) -> Result<()>,
) -> Result<()> {
    let (mut x, mut v) = (filled(gpu, len, 0.5_f32)?, filled(gpu, len, Vec3::ONE)?);
    let (m3, mut m4) = (filled(gpu, len, Mat3::IDENTITY)?, filled(gpu, len, Mat4::IDENTITY)?);
    let (mut d4, mut b) = (filled(gpu, len, DMat4::IDENTITY)?, filled(gpu, len, DVec4::ONE)?);
    let (mut left, mut right) = (filled(gpu, len, Mat3::ZERO)?, filled(gpu, len, Mat3::ZERO)?);

    visit("`1 - x`", 1, &mut || fuse!(|mut x| x = 1.0 - x))?;
    visit("`sin`", 1, &mut || fuse!(|mut x| x = x.sin()))?;
    visit("`Mat3` svd", 1, &mut || {
        fuse!(|mut left, mut v, mut right, m3| (left, v, right) = m3.svd())
    })?;
    visit("`Mat4` inverse", 1, &mut || fuse!(|mut m4| m4 = m4.inverse()))?;
    visit("`DMat4` solve", 1, &mut || fuse!(|mut b, d4| b = d4.solve(b)))?;

    // A GPU gets a copy of the body for each number of a range between literals, of up to 32.
    // The CPU's code keeps one copy, which spares this program's build.
    let name = "`DMat4` inverse";
    visit(name, 1, &mut || fuse!(|mut d4| d4 = d4.inverse()))?;
    visit(name, 4, &mut || {
        fuse!(|mut d4| for _ in 0..4 {
            d4 = d4.inverse();
        })
    })?;
    visit(name, 16, &mut || {
        fuse!(|mut d4| for _ in 0..16 {
            d4 = d4.inverse();
        })
    })?;
    let name = "`sin`, `normalize`";
    visit(name, 1, &mut || fuse!(|mut v| v = swirl(v)))?;
    visit(name, 16, &mut || {
        fuse!(|mut v| for _ in 0..16 {
            v = swirl(v);
        })
    })?;
    visit(name, 64, &mut || {
        fuse!(|mut v| for _ in 0..8 {
            for _ in 0..8 {
                v = swirl(v);
            }
        })
    })
}

pub fn ptx(gpu: &Gpu) -> Result<Listings> {
    let mut listings = Vec::new();
    for_each_body(gpu, 0, |name, chained, call| {
        let ptx = FirstCall::of(gpu, call)?.kernel.ptx().to_owned();
        listings.push((format!("first call {name} x{chained}"), ptx));
        Ok(())
    })?;
    Ok(listings)
}

pub fn measure(device: &Device) -> Result<String> {
    let mut table = Table::new([
        "body",
        "chained",
        "PTX lines",
        "registers",
        "local bytes",
        "first call s",
        "later call microseconds",
    ]);
    let (gpu, mut latest, mut notes) = (&device.gpu, 0.0, String::new());
    for_each_body(gpu, ELEMENTS, |name, chained, call| {
        if chained > 1 && latest > PATIENCE {
            notes +=
                &format!("\nLeft out: {name} {chained} times, as fewer took over {PATIENCE} s.\n");
            return Ok(());
        }
        let first = FirstCall::of(gpu, &mut *call)?;
        latest = first.seconds;
        let later = format!("{:.1}", device::host_microseconds(gpu, |_| call())?);
        let [registers, local, seconds] = first.cells();
        let lines = first.kernel.ptx().lines().count().to_string();
        table.push([name.into(), chained.to_string(), lines, registers, local, seconds, later]);
        Ok(())
    })?;
    Ok(format!("First calls. {}\n\n{table}{notes}", device.describe(ELEMENTS as u32)?))
}
