//! A test for a browser: a call that would wait is refused, and its awaited form gives the result or the error.

use std::fmt::Debug;

use alinea::device::{Device, DeviceBatch, Error, Subnormals};
use alinea::{batch::Aos, fuse};

fn say(line: &str) {
    web_sys::console::log_1(&line.into());
}

fn main() {
    std::panic::set_hook(Box::new(|panic| say(&format!("error: {panic}"))));
    wasm_bindgen_futures::spawn_local(async {
        say(&run().await.map_or_else(|error| format!("error: {error}"), |()| "passed".into()));
    });
}

#[track_caller]
fn assert_refused(outcome: Result<impl Debug, Error>, other_form: &str) {
    let error = outcome.expect_err("a browser cannot wait");
    assert!(matches!(error, Error::WouldWait { .. }), "{error:?}");
    assert!(error.to_string().contains(other_form), "`{error}` does not name `{other_form}`");
}

/// Reads beyond the table's end.
fn look_up(table: &DeviceBatch<f32, Aos>, found: &mut DeviceBatch<f32, Aos>) -> Result<(), Error> {
    fuse!(|mut found, table table, index i| found = table[2 * i as usize])
}

async fn run() -> Result<(), Error> {
    assert_refused(Device::wgpu(Subnormals::Keep), "wgpu_async");
    let device = Device::wgpu_async(Subnormals::Keep).await?;
    let (gpu, queue) = device.wgpu_device::<wgpu::Device>()?;
    assert_refused(Device::from_wgpu(gpu, queue, Subnormals::Keep), "from_wgpu_async");

    let numbers = [1.0_f32, 4.0, 2.0];
    let (mut x, mut is_large) = (device.upload(&numbers)?, device.zero_mask(3)?);
    fuse!(|mut is_large, x| is_large = x > 1.5)?;
    assert_refused(x.to_vec(), "to_vec_async");
    assert_refused(x.download(), "download_async");
    assert_refused(device.synchronize(), "synchronize_async");
    assert_refused(x.filter(&is_large), "filter_later");
    // A refused call changes nothing.
    assert_refused(fuse!(max |mut x| { x += 1.0; x }), "later");
    assert_eq!(x.to_vec_async().await?, numbers);

    let most = fuse!(later max |x| x)?;
    assert_refused(most.wait(), "wait_async");
    assert_eq!(most.wait_async().await?, 4.0);

    let mut large = device.zeros::<f32, Aos>(0)?;
    assert_eq!(x.filter_later(&is_large, &mut large)?.wait_async().await?, 2);
    assert_eq!(large.download_async().await?.to_vec()[..2], [4.0, 2.0]);

    // A future borrows nothing, and gives the numbers of the moment that it was made.
    let before = x.to_vec_async();
    fuse!(|mut x, most| x /= most)?;
    assert_eq!(x.to_vec_async().await?, [0.25, 1.0, 0.5]);
    assert_eq!(before.await?, numbers);
    device.synchronize_async().await?;

    let cpu = Device::cpu();
    let expected =
        look_up(&cpu.upload(&numbers)?, &mut cpu.upload(&numbers)?).expect_err("4 is out of range");
    let mut found = device.upload(&numbers)?;
    look_up(&x, &mut found)?;
    let error = found.to_vec_async().await.expect_err("the batch is spoiled");
    assert_eq!(error.to_string(), expected.to_string());
    found.fill(7.0)?;
    assert_eq!(found.to_vec_async().await?, [7.0; 3]);
    Ok(())
}
