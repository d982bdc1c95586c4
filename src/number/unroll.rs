//! Loops that are unrolled by hand.

/// Runs `$body` for each `$i` below the constant `$count`.
///
/// The first iterations are written out, because lanes stay in registers only under constant indices,
/// and the compiler will not unroll a loop this heavy.
macro_rules! unrolled {
    (for $i:ident in 0..$count:expr => $body:block) => {
        $crate::number::unrolled!($i $count, [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] 16 $body)
    };
    (few $i:ident in 0..$count:expr => $body:block) => {
        $crate::number::unrolled!($i $count, [0 1 2 3] 4 $body)
    };
    ($i:ident $count:expr, [$($n:literal)+] $rest:literal $body:block) => {{
        $(if const { $n < $count } {
            let $i: usize = $n;
            $body
        })+
        if const { $rest < $count } {
            let mut $i: usize = $rest;
            while $i < $count {
                $body
                $i += 1;
            }
        }
    }};
}
pub(crate) use unrolled;
