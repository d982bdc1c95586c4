//! Writes that an `add`, `set`, `min` or `max` operand does not take.

use alinea::{Vec3, formula, fuse};

#[formula]
fn scales(i: usize, out: &mut [f32]) { out[i] *= 2.0 } //~ ERROR: /take only.*`x\[i\] \+= v`/

#[formula]
fn compares_backwards(i: usize, out: &mut [f32]) { out[i] = 2f32.min(out[i]) } //~ ERROR: /take only.*a later call/

#[formula]
fn compares_another(i: usize, out: &mut [f32]) { out[i] = out[i + 1].min(2.0) } //~ ERROR: /take only.*a later call/

#[formula]
fn moves_on(mut i: usize, out: &mut [f32]) { out[i] = out[i].min({ i += 1; 0.0 }) } //~ ERROR: might change its own index

#[formula]
fn sets_a_part(i: usize, out: &mut [Vec3]) { out[i].x = 1.0 } //~ ERROR: replace these elements whole

#[formula]
fn marks(i: usize, out: &mut [f32]) { out[i] = 1.0 }

fn main() {
    let mut x = [1.0f32];
    let _ = fuse!(|i = 0..1_usize, set x| x[i] += 1.0); //~ ERROR: /`set x` takes only.*list it as `add x`/
    let _ = fuse!(|i = 0..1_usize, min x| x[i] = x[i].max(1.0)); //~ ERROR: /`min x` takes only.*list it as `max x`/
    let _ = fuse!(|i = 0..1_usize, add x| marks(i, x)); //~ ERROR: /does not allow.*needs `.*Set`/
    let _ = fuse!(sum |max x| 1.0); //~ ERROR: a call of its own
    let _ = fuse!(later argmin |x| x); //~ ERROR: `later` goes just before
}
