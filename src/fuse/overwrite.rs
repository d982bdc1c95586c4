//! Learning from the compiler that a body replaces an operand unread, so that memory need not
//! fetch it.
//!
//! A future stores each variable that some path after an `await` may read. So `fuse!` writes the
//! body once more, in a future that never runs: the operand gets its value, the future waits, the
//! body follows, and the operand is read. If that future has no room for the value, every path
//! replaces it. A compiler that stored more than it must would cost only speed.

use core::hint::black_box;
use core::marker::PhantomData;

/// Stands for the values of a body's operands, in code that never runs.
pub struct Unknown<V>(PhantomData<V>);

impl<V> Unknown<V> {
    /// The compiler cannot see through this call, so it can neither predict nor delay it.
    pub fn values(&self) -> V {
        black_box::<fn() -> V>(|| unreachable!("this future is only measured"))()
    }
}

/// Tests whether the future that `make` would give holds nothing but its state.
#[inline(always)]
pub fn holds_nothing<V, F: Future>(_make: impl FnOnce(Unknown<V>) -> F) -> bool {
    size_of::<F>() <= 1
}

#[cfg(test)]
mod tests {
    use core::hint::black_box;

    use crate::__private::Call;
    use crate::__private::prelude::*;
    use crate::{__fuse, Vec3};

    /// Gives a bit for each of the three operands that `$body` overwrites.
    macro_rules! overwritten {
        (|$a:ident, $b:ident, $c:ident| $body:expr) => {{
            let ([mut a, mut b], c) = ([[Vec3::ZERO]; 2], [Vec3::ZERO]);
            let call = Call::new((a.fuse_write(), (b.fuse_write(), (c.fuse_read(), ()))), &[]);
            let signature = call.signature();
            __fuse!(@overwritten signature [] [$a [mut] $b [mut] $c []] (_all_lanes $body))
        }};
    }

    #[test]
    fn an_operand_is_overwritten_if_every_path_replaces_it_unread() {
        assert_eq!(overwritten!(|a, b, c| a = c.normalize()), 0b01);
        assert_eq!(overwritten!(|a, b, c| (a, b) = (c, a)), 0b10);
        let in_turn = overwritten!(|a, b, c| {
            if black_box(true) {
                a = c
            } else {
                a = -c
            }
            b = a * 2.0;
            b.x = a.y;
        });
        assert_eq!(in_turn, 0b11);
    }

    #[test]
    fn a_read_a_part_or_a_skipped_assignment_keeps_the_old_value() {
        assert_eq!(overwritten!(|a, b, c| a += c), 0);
        assert_eq!(overwritten!(|a, b, c| a.x = c.y), 0);
        assert_eq!(overwritten!(|a, b, c| (0..black_box(0)).for_each(|_| a = c)), 0);
        let skipped = overwritten!(|a, b, c| 'skip: {
            if black_box(true) {
                break 'skip;
            }
            a = c;
        });
        assert_eq!(skipped, 0);
    }
}
