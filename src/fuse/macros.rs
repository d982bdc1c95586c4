//! The `fuse!` macro: it parses, has the body lowered, and forwards to [`Call`](super::call::Call).

/// Runs one expression over every element of its operands: in one pass, with no allocation, on the
/// best instruction set that the CPU has, or as one kernel if the batches are on a GPU.
///
/// ```
/// use alinea::batch::Batch;
/// use alinea::{Mat4, Vec3, fuse, vec3};
///
/// let points = vec![Vec3::X, Vec3::Y, Vec3::Z];
/// let mut moved: Batch<Vec3> = Batch::zeros(3);
/// let m = Mat4::from_translation(Vec3::ONE);
/// fuse!(|mut moved, m, points| moved = m.transform_point3(points) * 2.0)?;
/// assert_eq!(fuse!(sum |moved| moved)?, Vec3::splat(8.0));
///
/// // Element `i` takes `poses[i]`, and there is no third pose.
/// let poses = [m, m * m];
/// fuse!(|mut moved, index i, table poses| {
///     if (i as usize) < poses.len() {
///         moved = poses[i as usize].transform_point3(moved);
///     }
/// })?;
/// assert_eq!(moved.to_vec(), [vec3(5.0, 3.0, 3.0), vec3(4.0, 6.0, 4.0), vec3(2.0, 2.0, 4.0)]);
/// # Ok::<(), alinea::batch::Error>(())
/// ```
///
/// # Operands
///
/// Each name is a variable in scope, or is given a value as in `mut p = self.positions`.
///
/// | between the bars | takes | in the body |
/// | --- | --- | --- |
/// | `x` | a batch, view, slice, array, `Vec` or `BitMask` | one element |
/// | `x` | a range of integers, as in `i = 0..n` | one of them |
/// | `x` | a [`Later`](crate::device::Later) | its value |
/// | `x` | any other [`Element`](crate::Element), such as a number or a `bool` | that value |
/// | `mut x` | a batch, mutable view, slice, `Vec` or `BitMask` | one element, stored afterwards |
/// | `table x` | a batch, view, slice or `Vec` of any length | a [`Table`](crate::batch::Table) |
/// | `table x` | [`Groups`](crate::batch::Groups), or a grid or a tree from [`spatial`](crate::spatial) | a reference to it |
/// | `add x` | a batch, mutable view, slice or `Vec` of any length | a `&mut [E]` that takes only `x[i] += v` and `-=` |
/// | `set x` | the same | one that takes only `x[i] = v` |
/// | `min x`, `max x` | the same, of numbers or vectors | one that takes only `x[i] = x[i].min(v)`, or `max` |
/// | `index i` | nothing | the element's index, a `u32` |
///
/// # Modes
///
/// | before the bars | gives |
/// | --- | --- |
/// | nothing | `Result<(), _>` |
/// | `sum`, `min`, `max` | that of the body's value over all elements, component by component; it may be a derived struct or a tuple |
/// | `later sum`, `later min`, `later max` | the same as a [`Later`](crate::device::Later), with no wait for a GPU |
/// | `argmin`, `argmax` | the first index with the least or greatest number, and that number; `None` if there is none |
/// | `par`, `par sum` and so on | the same bits from rayon's threads (feature `rayon`) |
///
/// With no elements, `sum` is 0, `min` is infinity and `max` is negative infinity (for integers,
/// `MAX` and `MIN`). `min` and `max` ignore NaN. An integer `sum` is an error if the true total does
/// not fit its type. If the lengths differ, nothing is written, and the error names the operands.
///
/// An `add`, `set`, `min` or `max` operand ends as the plain loop would leave it, on every device. A reduction
/// takes none of them. `argmin` and `argmax` run the body twice, and so take no `mut` operand either.
///
/// # The body
///
/// It is ordinary Rust, with `if`, loops, constants and calls of any [`formula`](crate::formula). Its
/// vectors are packed, whatever the operand's layout.
///
/// - Where plain code would panic, as for an index out of range, the call gives an error.
/// - It cannot capture variables, which a GPU kernel would freeze: list them between the bars.
/// - Write helpers as formulas, which may be generic over `T: Float`. It can also call code that is generic over `T: Real`
///   and uses [masks](crate::number::Mask), but that runs 50 times slower unless it is `#[inline(always)]`.
#[macro_export]
macro_rules! fuse {
    (par $($rest:tt)+) => { $crate::__fuse!(@mode Parallel $($rest)+) };
    ($($rest:tt)+) => { $crate::__fuse!(@mode Sequential $($rest)+) };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __fuse {
    (@mode $threads:ident | $($rest:tt)+) => { $crate::__fuse!(@next [$threads] [] $($rest)+) };
    (@mode $threads:ident sum | $($rest:tt)+) => { $crate::__fuse!(@next [$threads Sum reduce] [] $($rest)+) };
    (@mode $threads:ident later sum | $($rest:tt)+) => { $crate::__fuse!(@next [$threads Sum reduce_later] [] $($rest)+) };
    (@mode $threads:ident min | $($rest:tt)+) => { $crate::__fuse!(@next [$threads Min reduce] [] $($rest)+) };
    (@mode $threads:ident later min | $($rest:tt)+) => { $crate::__fuse!(@next [$threads Min reduce_later] [] $($rest)+) };
    (@mode $threads:ident max | $($rest:tt)+) => { $crate::__fuse!(@next [$threads Max reduce] [] $($rest)+) };
    (@mode $threads:ident later max | $($rest:tt)+) => { $crate::__fuse!(@next [$threads Max reduce_later] [] $($rest)+) };
    (@mode $threads:ident argmin | $($rest:tt)+) => { $crate::__fuse!(@next [$threads [Min]] [] $($rest)+) };
    (@mode $threads:ident argmax | $($rest:tt)+) => { $crate::__fuse!(@next [$threads [Max]] [] $($rest)+) };
    (@mode $($rest:tt)*) => {
        ::core::compile_error!("write `fuse!(|operands| body)`, with `par`, and `sum`, `min`, `max`, `argmin` or `argmax`, before the bars if need be; `later` goes just before `sum`, `min` or `max`")
    };

    // Each operand becomes `(name [mut] access (expression))`.
    (@next $mode:tt [$($done:tt)+] | $body:expr $(,)?) => { $crate::__fuse!(@run $mode [$($done)+] $body) };
    (@next $mode:tt $done:tt , $($rest:tt)+) => { $crate::__fuse!(@next $mode $done $($rest)+) };
    (@next $mode:tt [$($done:tt)*] index $name:ident $($rest:tt)+) => {
        $crate::__fuse!(@next $mode [$($done)* ($name [] fuse_read ($crate::__private::Index))] $($rest)+)
    };
    (@next $mode:tt $done:tt add $name:ident $($rest:tt)+) => { $crate::__fuse!(@scatter $mode $done ($name [] fuse_add) $($rest)+) };
    (@next $mode:tt $done:tt set $name:ident $($rest:tt)+) => { $crate::__fuse!(@scatter $mode $done ($name [] fuse_set) $($rest)+) };
    (@next $mode:tt $done:tt min $name:ident $($rest:tt)+) => { $crate::__fuse!(@scatter $mode $done ($name [] fuse_min) $($rest)+) };
    (@next $mode:tt $done:tt max $name:ident $($rest:tt)+) => { $crate::__fuse!(@scatter $mode $done ($name [] fuse_max) $($rest)+) };
    (@next [$threads:ident [$reduction:ident]] $done:tt mut $($rest:tt)+) => {
        ::core::compile_error!("`argmin` and `argmax` cannot have a `mut` operand: write it in a call of its own")
    };
    (@next $mode:tt $done:tt mut $name:ident $($rest:tt)+) => {
        $crate::__fuse!(@source $mode $done ($name [mut] fuse_write) $($rest)+)
    };
    (@next $mode:tt $done:tt table $name:ident $($rest:tt)+) => {
        $crate::__fuse!(@source $mode $done ($name [] fuse_table) $($rest)+)
    };
    (@next $mode:tt $done:tt $name:ident $($rest:tt)+) => {
        $crate::__fuse!(@source $mode $done ($name [] fuse_read) $($rest)+)
    };
    (@next $($rest:tt)*) => {
        ::core::compile_error!("an operand of `fuse!` is `name`, or that after `mut`, `table`, `add`, `set`, `min` or `max`, each with an optional `= value`, or `index name`; name a field as in `mut p = self.positions`")
    };

    (@scatter [$threads:ident] $($rest:tt)+) => { $crate::__fuse!(@source [$threads] $($rest)+) };
    (@scatter $($rest:tt)+) => {
        ::core::compile_error!("a reduction cannot have an `add` operand, or a `set`, `min` or `max` one: write it in a call of its own")
    };

    // An `expr` fragment would swallow the closing bar, so a value is collected token by token.
    (@source $mode:tt $done:tt $operand:tt = $first:tt $($rest:tt)+) => {
        $crate::__fuse!(@value $mode $done $operand [$first] $($rest)+)
    };
    (@source $mode:tt [$($done:tt)*] ($name:ident $mutable:tt $access:ident) $(,)? | $($rest:tt)+) => {
        $crate::__fuse!(@next $mode [$($done)* ($name $mutable $access ($crate::__fuse!(@operand $access $name)))] | $($rest)+)
    };
    (@source $mode:tt [$($done:tt)*] ($name:ident $mutable:tt $access:ident) , $($rest:tt)+) => {
        $crate::__fuse!(@next $mode [$($done)* ($name $mutable $access ($crate::__fuse!(@operand $access $name)))] $($rest)+)
    };
    (@source $($rest:tt)*) => { $crate::__fuse!(@next) };
    (@value $mode:tt [$($done:tt)*] ($name:ident $mutable:tt $access:ident) [$($value:tt)+] , $($rest:tt)+) => {
        $crate::__fuse!(@next $mode [$($done)* ($name $mutable $access ($crate::__fuse!(@operand $access ($($value)+))))] $($rest)+)
    };
    (@value $mode:tt $done:tt $operand:tt $value:tt | $($rest:tt)+) => {
        $crate::__fuse!(@value $mode $done $operand $value , | $($rest)+)
    };
    (@value $mode:tt $done:tt $operand:tt [$($value:tt)+] . $member:tt $($rest:tt)+) => {
        $crate::__fuse!(@value $mode $done $operand [$($value)+ . $member] $($rest)+)
    };
    (@value $mode:tt $done:tt $operand:tt [$($value:tt)+] $next:tt $($rest:tt)+) => {
        $crate::__fuse!(@value $mode $done $operand [$($value)+ $next] $($rest)+)
    };

    (@operand fuse_table $table:tt) => {
        $crate::__private::MayCopy::with_scratch($table.fuse_table(), &<$crate::__private::ScratchBuffer as ::core::default::Default>::default())
    };
    (@operand fuse_read $source:tt) => { $source.fuse_read().fuse_settle() };
    (@operand fuse_set $source:tt) => { $source.fuse_add().by::<$crate::__private::Set>() };
    (@operand fuse_min $source:tt) => { $source.fuse_add().by::<$crate::__private::Min>() };
    (@operand fuse_max $source:tt) => { $source.fuse_add().by::<$crate::__private::Max>() };
    (@operand $access:ident $source:tt) => { $source.$access() };

    (@pairs) => { () };
    (@pairs [$($last:tt)+]) => { ($($last)+, ()) };
    (@pairs [$($first:tt)+] [$($second:tt)+] $($rest:tt)*) => { ($($first)+, ($($second)+, $crate::__fuse!(@pairs $($rest)*))) };

    (@run [$threads:ident [$reduction:ident]] [$(($name:ident [] $access:ident $operand:tt))+] $body:expr) => {{
        #[allow(unused_imports)]
        use $crate::__private::prelude::*;
        match ($($operand,)+) {
            ($($name,)+) => $crate::__fuse!(@run [$threads $reduction reduce] [$(($name [] $access ($crate::__private::again(&$name))))+] $body)
                .and_then(|__best| {
                    let first = $crate::__fuse!(
                        @run [$threads Min reduce]
                        [$(($name [] $access ($name)))+ (__best [] fuse_read (__best.fuse_read().fuse_settle())) (__index [] fuse_read ($crate::__private::Index))]
                        $crate::__private::index_if_equal::<_, _>($body, __best, __index)
                    );
                    first.map(|index| $crate::__private::located(index, __best))
                }),
        }
    }};
    (@run $mode:tt [$(($name:ident $mutable:tt $access:ident $operand:tt))+] $body:expr) => {
        $crate::__fuse!(@call $mode [$(($name $mutable $operand))+] (all_lanes $crate::__lower!(lower_body $crate all_lanes $mode [$($name $access)+] $body)))
    };
    (@call [$threads:ident $($reduction:ident $method:ident)?] [$(($name:ident [$($mutable:tt)?] ($operand:expr)))+] $body:tt) => {{
        #[allow(unused_imports)]
        use $crate::__private::prelude::*;
        // Unlike `let`, `match` keeps the operands' temporaries alive.
        match $crate::__private::Call::new($crate::__fuse!(@pairs $([$operand])+), &[$(::core::stringify!($name)),+]) {
            call => {
                let first = $crate::__private::Call::signature(&call);
                let second = $crate::__private::Signature::rest(&first);
                let third = $crate::__private::Signature::rest(&second);
                #[allow(unused_assignments, unused_mut, unused_parens, unused_braces, unused_imports, unreachable_code, non_snake_case, non_shorthand_field_patterns, clippy::all, clippy::pedantic)]
                let bodies = (
                    $crate::__fuse!(@body first [$($reduction)?] [$($name [$($mutable)?])+] $body),
                    (
                        $crate::__fuse!(@body second [$($reduction)?] [$($name [$($mutable)?])+] $body),
                        $crate::__private::last_bodies!(third [$($reduction)?] [$($name [$($mutable)?])+] $body),
                    ),
                );
                let _list_captured_variables_between_the_bars: fn(_, _) -> _ = bodies.0.0;
                $crate::__fuse!(@finish [$threads $($reduction $method)?] call bodies)
            }
        }
    }};

    (@result [] $body:expr) => { $crate::__private::no_value($body) };
    (@result [$reduction:ident] $body:expr) => { $body };
    (@body $signature:ident $reduction:tt [$($name:ident [$($mutable:tt)?])+] ($all_lanes:ident $body:expr)) => {
        $crate::__private::Signature::body(&$signature, #[inline(always)] |$all_lanes, $crate::__fuse!(@pairs $([$($mutable)? $name])+)| {
            let result = $crate::__fuse!(@result $reduction $body);
            ($crate::__fuse!(@pairs $([$name])+), result)
        })
    };
    (@finish [$threads:ident] $call:ident $bodies:ident) => {
        $crate::__private::Call::for_each::<$crate::__private::$threads>($call, $bodies)
    };
    (@finish [$threads:ident $reduction:ident $method:ident] $call:ident $bodies:ident) => {
        $crate::__private::Call::$method::<$crate::__private::$threads, $crate::__private::$reduction, _>($call, $bodies)
    };
}

cfg_select! {
    feature = "__gpu" => {
        /// Writes the third copy of a body, and a fourth, which a device may need for a GPU.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __last_bodies {
            ($third:ident $($body:tt)+) => {{
                let fourth = $crate::__private::Signature::rest(&$third);
                ($crate::__fuse!(@body $third $($body)+), $crate::__fuse!(@body fourth $($body)+))
            }};
        }
        pub use __last_bodies as last_bodies;
    }
    _ => {
        /// Writes the third copy of a body.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __last_bodies {
            ($($body:tt)+) => { $crate::__fuse!(@body $($body)+) };
        }
        pub use __last_bodies as last_bodies;
    }
}
