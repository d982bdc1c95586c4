//! A costly body is shared among threads, however few its elements.

use std::collections::HashSet;
use std::sync::Mutex;
use std::thread::{self, ThreadId};
use std::time::Duration;

use alinea::device::Device;
use alinea::fuse;

use crate::{Outcome, points};

static SEEN: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());

fn costly<T>(value: T) -> T {
    SEEN.lock().unwrap().push(thread::current().id());
    thread::sleep(Duration::from_micros(50));
    value
}

fn threads_seen() -> usize {
    SEEN.lock().unwrap().drain(..).collect::<HashSet<_>>().len()
}

#[test]
fn a_short_costly_call_uses_threads_and_keeps_its_bits() -> Outcome {
    if thread::available_parallelism().unwrap().get() == 1 {
        support::say_skipped("there is one core");
        return Ok(());
    }
    let mut plain: Vec<f32> = points(4099).iter().map(|p| p.x).collect();
    let mut x = Device::cpu().upload(&plain)?;
    fuse!(|mut x| x = costly(x) + 0.1)?;
    assert!(threads_seen() > 1);
    fuse!(par |mut plain| plain = costly(plain) + 0.1)?;
    assert!(threads_seen() > 1);
    assert_eq!(x.to_vec()?, plain);
    assert_eq!(fuse!(sum | x | costly(x))?, fuse!(sum | plain | plain)?);
    assert!(threads_seen() > 1);
    Ok(())
}
