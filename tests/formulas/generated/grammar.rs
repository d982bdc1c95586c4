//! The pieces of a random formula. `writer.rs` explains each `$`.
//!
//! The types are `U` (`u32`), `I` (`i32`), `B` (`bool`), `F` (`f32`), `V` (`Vec3`), `O` (`Option<u32>`),
//! `P` (`(u32, f32)`), `A` (`[u32; 4]`), `L` (`[u32; 9]`), `M` (`Mat3`), `R`, a struct called `Ray`, and `E`,
//! an enum called `Plane`. An `S` is an iterator of `u32`s, which no variable holds.
//! Floats keep to the operations whose bits Rust fixes. Integers wrap, and `$risk` makes a panic rare.

pub const TYPES: [(char, &str); 12] = [
    ('U', "u32"),
    ('I', "i32"),
    ('B', "bool"),
    ('F', "f32"),
    ('V', "Vec3"),
    ('O', "Option<u32>"),
    ('P', "(u32, f32)"),
    ('A', "[u32; 4]"),
    ('L', "[u32; 9]"),
    ('M', "Mat3"),
    ('R', "Ray"),
    ('E', "Plane"),
];

/// A whole, how to name a part of it, and that part's type.
pub const PARTS: [(char, &str, char); 9] = [
    ('R', ".x", 'U'),
    ('R', ".is_lit", 'B'),
    ('R', ".v", 'V'),
    ('R', ".v.y", 'F'),
    ('V', ".z", 'F'),
    ('P', ".0", 'U'),
    ('P', ".1", 'F'),
    ('A', "[2]", 'U'),
    ('M', ".y_axis", 'V'),
];

// Each of these is also a name of ours, of the lowering's, or of `std`'s.
pub const VARIABLES: &str =
    "on __on value __value result __result item held step cursor i j x mask start __f";
pub const FUNCTIONS: &str = "vec3 min max swap line sin clamp lowered take uvec2 position";
pub const METHODS: &str = "extend clamp min len iter map select row sum abs exp swap contains count powi \
                           into_iter col_mut near take fold branch dot finish rem_euclid is_some log";
pub const FLOAT_METHODS: &str = "clamp min exp powi log";

/// What every program has. The operators can fail, and the second changes only some lanes.
pub const FIXED_ITEMS: &str = "
    #[derive(Clone, Copy, Default, PartialEq, alinea::Element)]
    pub struct Ray { x: u32, v: Vec3, is_lit: bool }
    FORMULA #[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
    enum Plane { #[default] Dot, Line(u32), Box { size: f32, inner: Option<u32> } }
    FORMULA struct Scene<'a> { table: &'a [u32], shape: Plane }
    FORMULA impl Scene<'_> {
        fn row(&self, k: u32) -> u32 {
            if let Plane::Line(n) = self.shape { self.table[((n ^ k) % 61 / 60 * 11 + k % 11) as usize] } else { self.table[1] }
        }
    }
    FORMULA fn held_row(table: &[u32], shape: Plane, k: u32) -> u32 { Scene { table, shape }.row(k) }
    FORMULA impl std::ops::Add for Ray {
        type Output = Self;
        fn add(self, other: Self) -> Self { Self { x: self.x + 99 / (other.x % 61 + !other.is_lit as u32), ..other } }
    }
    FORMULA impl std::ops::MulAssign<u32> for Ray {
        fn mul_assign(&mut self, by: u32) { if by % 3 > 0 { self.x *= TABLE[(by % 11 + (by % 64 == 7) as u32 * 11) as usize] } }
    }
    FORMULA fn twice<I: alinea::number::Int>(n: I, does: bool) -> I { if does { n + n } else { n } }
";

/// Expressions with no expression within them.
pub fn leaves(ty: char) -> &'static [&'static str] {
    match ty {
        'U' => &["k", "k", "$digit", "(k * 7 % 5)", "(k * 2654435761 >> 9)", "LIMIT", "PRIMES[2]"],
        'I' => &["(k as i32 - 20)", "(-3_i32)", "(k as i32 % 3)"],
        'B' => &["(k % 2 == 0)", "(k % 7 < 3)", "(k > 20)", "true", "false", "(LIMIT > 3)"],
        'F' => &["(k as f32 * 0.37)", "1.5_f32", "(-0.25_f32)"],
        'V' => &["Vec3::Y", "Vec3::new(k as f32, 0.5, -2.0)", "Vec3::splat(0.25)"],
        'O' => &["k.checked_sub(15)", "Some(k)", "(k % 3 == 0).then_some(7_u32)"],
        'P' => &["(k, 0.5_f32)"],
        'A' => &["[k, 1, k * 3, 9]", "[0_u32; 4]", "PRIMES"],
        'L' => &["[k; 9]", "[0_u32; 9]"],
        'M' => &["Mat3::IDENTITY", "Mat3::from_diagonal(Vec3::splat(k as f32))"],
        'S' => &[
            "(0..k % 7)",
            "table.iter().copied()",
            "PRIMES.into_iter()",
            "table.windows(3).map(|three| three[0] ^ three[2])",
            "table.chunks(1 + k as usize % 5).map(|some| some[some.len() - 1])",
        ],
        'E' => &[
            "Plane::Dot",
            "Plane::Line(k)",
            "(Plane::Box { size: 0.5, inner: k.checked_sub(9) })",
            "Plane::default()",
        ],
        _ => &["(Ray { x: k, v: Vec3::X, is_lit: k > 30 })", "Ray::default()"],
    }
}

pub fn expressions(ty: char) -> &'static [&'static str] {
    match ty {
        'U' => WHOLE_NUMBERS,
        'I' => &[
            "($U as i32)",
            "($I).wrapping_sub($I)",
            "($I / ($I | 1))",
            "($I).rem_euclid(($U % $risk) as i32)",
            "($F as i32)",
            "IVec2::new($I, $I).div_euclid(IVec2::new(3, ($U % $risk) as i32)).y",
        ],
        'B' => &[
            "($U < $U)",
            "($E <= $E)",
            "($P > $P)",
            "($U % 3 == $U % 2)",
            "($F >= $F)",
            "($B && $B)",
            "($B || $B)",
            "($B && $B || !$B)",
            "(({ $O }) == ({ $O }))",
            "(3..$U % 30).contains(&($U % 30))",
            "matches!(({ $U }) % 8, 1 | 3..=5)",
            "matches!(({ $O }), Some($new:U) $in if $B)",
            "($O).is_some_and(|$new:U| $in $closure:B $B)",
            "($O).is_none_or(|$new:U| $in $closure:B { $do $B })",
            "(({ $E }) == ({ $E }))",
            "(({ $R }) != ({ $R }))",
            "matches!(({ $E }), Plane::Dot | Plane::Box { inner: Some(3..), .. })",
            "$items.any(|$new:U| $in $closure:B { $do $B })",
            "$items.all(|$new:U| $in $closure:B $B)",
            "table.contains(&($U % 9))",
        ],
        'F' => &[
            "($F + $F)",
            "($F * 0.5 - $F)",
            "(($U % 100) as f32)",
            "($F).abs().floor()",
            "($V).dot($V)",
            "$read:V[($U % 3) as usize]",
        ],
        'V' => &[
            "($V * 0.5 + $V)",
            "Vec3::new($F, $F, 1.0)",
            "alinea::vec3($F, 2.0, $F)",
            "($V * $F)",
            "($M).col(($U % 3) as usize)",
            "$read:M.row(($U % 3) as usize)",
            "($V).map(|$new:F| $in $closure:F { $do $F })",
            "Vec3::from_fn(|at| $closure:F at as f32 + $F)",
        ],
        'O' => &[
            "Some($U)",
            "($U).checked_sub($U)",
            "($B).then(|| $closure:U $U)",
            "($O).map(|$new:U| $in $closure:U { $do $U })",
            "($O).and_then(|$new:U| $in $closure:O $O)",
            "($O).filter(|&$new:U| $in $closure:B $B)",
            "($O).or_else(|| $closure:O { $do $O })",
            "($O).or($O)",
            "($O).xor($O)",
            "$lent:O.take()",
            "$receiver:O.replace($U)",
            "$optional($U, &mut $lent:U)",
            "table.get($U as usize % 15).copied()",
            "table[..$U as usize % 3].last().map(|&$new:U| $in $closure:U $U)",
            "$items.find(|&$new:U| $in $closure:B { $do $B })",
            "$items.find_map(|$new:U| $in $closure:O $O)",
            "$items.position(|$new:U| $in $closure:B $B).map(|at| at as u32)",
            "$items.reduce(|$new:U, $new:U| $in $closure:U $U)",
            "$items.min_by(|a, b| (a % 4).cmp(&(b % 4)))",
            "$items.max_by_key(|&$new:U| $in $closure:U $U % 3)",
            "$items.nth($U as usize % 4)",
            "$items.last()",
            "$items.min()",
        ],
        'P' => &["($U, $F)"],
        'A' => &[
            "[$U, $U, 3, $U]",
            "($A).map(|$new:U| $in $closure:U $U)",
            "std::array::from_fn::<_, 4, _>(|at| $closure:U at as u32 ^ $U)",
        ],
        'L' => &["[$U; 9]"],
        'M' => &[
            "Mat3::from_cols($V, $V, Vec3::Z)",
            "($M).transpose()",
            "({ let mut m = $M; <Mat3 as Namesake>::transpose(&mut m) })",
        ],
        'E' => &["Plane::Line($U)", "(Plane::Box { inner: $O, size: $F })"],
        'S' => &[
            "($S).filter(|&$new:U| $in $closure:B $B)",
            "($S).map(|$new:U| $in $closure:U $U)",
            "($S).filter_map(|$new:U| $in $closure:O $O)",
            "($S).take_while(|&$new:U| $in $closure:B $B)",
            "($S).skip_while(|&$new:U| $in $closure:B $B)",
            "($S).map_while(|$new:U| $in $closure:O $O)",
            "($S).take(k as usize % 5)",
            "($S).skip((k as usize * 5 >> 2) % 3)",
            "($S).step_by((k as usize * 5 >> 2) % 3 + 1)",
            "($S).enumerate().map(|(at, n)| n + at as u32)",
            "($S).zip(PRIMES).map(|(n, prime)| n * prime)",
            "($S).chain(0..k % 3)",
            "($S).flat_map(|n| n % 3..2)",
            "($S).scan(k, |sum, n| { *sum += n; (*sum % 11 > 0).then_some(*sum) })",
        ],
        _ => &[
            "($R + $R)",
            "(Ray { x: $U, v: $V, is_lit: $B })",
            "(Ray { x: $U, ..$R })",
            "(Ray { v: $V, ..Default::default() })",
        ],
    }
}

const WHOLE_NUMBERS: &[&str] = &[
    "($U + $U)",
    "({ let mut draws = alinea::random::Rng::new(7, $U as u64); if $B { draws.next_u32(); } draws.range(0..=k) })",
    "($U ^ $U >> 3)",
    "($U).wrapping_mul(31).wrapping_add($U)",
    "($U).min($U)",
    "std::cmp::max($U, $U)",
    "($I as u32)",
    "($B as u32)",
    "($F as u32)",
    "($U / ($U % $risk))",
    "($U % ($U % 5 + 1))",
    "($U % $risk).ilog2()",
    "($U).clamp(($U % $risk == 0) as u32 * 90, 80)",
    "table[($U % 11 + ($U % $risk == 0) as u32 * 11) as usize]",
    "({ let at = $U as usize % 20; if at < table.len() { table[at] } else { $U } })",
    "PRIMES[($U % 4) as usize]",
    "$read:A[($U % 4) as usize]",
    "$read:L[($U % 9) as usize]",
    "({ let Some(low): Option<u8> = ($B).then_some(15) else { $exit }; !low as u32 })",
    "($O).unwrap_or($U)",
    "($O).unwrap_or_else(|| $closure:U { $do $U })",
    "$read:O.map_or($U, |$new:U| $in $closure:U $U)",
    "($O).or(Some($U % $risk).filter(|&n| n > 0)).expect(\"there is none\")",
    "($O)$try",
    "$receiver:R.$mutator($U)",
    "$receiver:R.$mutator($U)",
    "Ray::$mutator(&mut $lent:R, $U)",
    "$read:R.$reader($U)",
    "({ $R }).$mutator($U)",
    "$helper($U, &mut $lent:R, table)",
    "$routine($U)",
    "$routine($U)",
    "($O).map_or(1, &mut $routine)",
    "std::mem::replace(&mut $lent:U, $U)",
    "std::mem::take(&mut $lent:R).x",
    "bump(&mut $lent:U)",
    "$read:A.iter().map(|&$new:U| $in $closure:U $U).sum::<u32>()",
    "table.iter().fold($U, |$new:U, &$new:U| $in $closure:U { $do $U })",
    "((0..$U % 6).filter(|&$new:U| $in $closure:B $B).count() as u32)",
    "$items.fold($U, |$new:U, $new:U| $in $closure:U { $do $U })",
    "(table.partition_point(|&$new:U| $in $closure:B $B) as u32)",
    "*table.get($U as usize % 13).unwrap_or(&6)",
    "$applier($U, |$new:U| $in $closure:U { $do $U })",
    "(twice($U, $U % 3 > 0) + twice($I, true) as u32)",
    "held_row(table, $E, $U)",
    "($B).branch(|| $frozen $U, || $U)",
    "repeat_while(5, $U % 9, |n| n.cmpgt(2), |$new:U| $frozen $in $name / 2 + $U % 2)",
];

/// Expressions of any type `T`.
pub const ANY: &[&str] = &[
    "(if $B { $T } else { $T })",
    "(if $B { $do $T } else { $do $T })",
    "({ $do $T })",
    "(if $B { $exit } else { $T })",
    "(if let Some($new:U) = ({ $O }) $in { $T } $else else { $T })",
    "(match ({ $U }) % 6 { 0 | 1 => $T, $new:U @ 2..=4 $in if $B => $T, $else _ => $T })",
    "(match $A { [0..=5, _rest @ .., $new:U] $in => $T, $else [.., 9] => $T, _ => $T })",
    "(match ($B, $O, $I) { (true, Some(0..=9), _) => $T, (_, None, ..=0) | (false, ..) => $T, _ => $T })",
    "(match $R { Ray { x: 0..=20, v: $new:V, .. } $in => $T, $else Ray { .. } => $T })",
    "(match ({ $E }) { Plane::Line($new:U) | Plane::Box { inner: Some($name), .. } $in if $B => $T, $else Plane::Box { size: $new:F, .. } $in => $T, $else _ => $T })",
    "({ let mut left = $U % 4; 'valued: loop { if left == 0 { break 'valued $simple } left -= 1; } })",
];

pub const STATEMENTS: &[&str] = &[
    "let $mut:? = $T;",
    "let $mut:?: $type = $T;",
    "let $new:? = $T;",
    "let ($mut:U, $new:F) = ($U, $F);",
    "let Ray { x: $mut:U, v: $new:V, .. } = $R;",
    "let Some($mut:U) = $O else { $exit };",
    "$place:? = $T;",
    "$place:? = $T;",
    "$place:U += $U;",
    "$place:U ^= $U;",
    "$place:U /= $U % $risk;",
    "$place:F += $F;",
    "$receiver:V += $V;",
    "($place:U, .., $place:F) = ($U, 1, $B, $F);",
    "[$place:U, _, ..] = $A;",
    "Ray { x: $place:U, v: $place:V, .. } = $R;",
    "$receiver:R *= $U;",
    "let Plane::Line($mut:U) = $E else { $exit };",
    "$receiver:A[($U % 4) as usize] += $U;",
    "$receiver:L[($U % 9) as usize] = $U;",
    "$receiver:M[($U % 3) as usize] -= $V;",
    "$sums[($U % 8) as usize] += $U;",
    "{ let (node, term) = (($U % 5) as usize, Vec3::X * ($U % 64) as f32 - 20.0); $nodes[node] += term; }",
    // Two operands seldom change the same variable by chance, and only then does their order show.
    "{ let mut t = $U; $receiver:A[(bump(&mut t) % 4) as usize] += bump(&mut t); }",
    "{ let mut t = $U; $receiver:L[(bump(&mut t) % 9) as usize] = t ^ bump(&mut t) * t; }",
    "{ let mut t = $U; $receiver:M[(bump(&mut t) % 3) as usize] -= Vec3::splat((bump(&mut t) % 9) as f32); }",
    "{ let mut t = $U; $nodes[(bump(&mut t) % 5) as usize] += Vec3::Y * (bump(&mut t) % 64) as f32; }",
    "{ let mut t = $U; $sums[(bump(&mut t) % 8) as usize] += (t < bump(&mut t)) as u32 + t.min(bump(&mut t)); }",
    "$lent:A.swap(($U % 4) as usize, 1);",
    "$lent:L.swap(($U % 9) as usize, ($U % 9) as usize);",
    "$lent:A.reverse();",
    "$lent:A[1..].rotate_left(1);",
    "$lent:A.fill($U);",
    "$lent:V.as_mut_array().reverse();",
    "$receiver:M.set_row(($U % 3) as usize, $V);",
    "$receiver:M.col_mut(1).x = 2.0;",
    "std::mem::swap(&mut $lent:?, &mut $lent:T);",
    "$receiver:R.$procedure($U);",
    "$receiver:R.$mutator($U);",
    "$routine($U);",
    "assert!($U % $risk != 0, \"k is {k}, with {:>4} and {}\", { $U }, $B);",
    "assert_ne!(({ $U }) % $risk, 0);",
    "if $B { $do }",
    "if $B { $do }",
    "if $B { $do } else if $B { $do } else { $do }",
    "if $B { $do $exit; }",
    "if let Some($new:U) = ({ $O }) $in && $B { $do }",
    "if let Some($ref:U) = &mut $lent:O $in { $do }",
    "match $lent:R { Ray { x: 0..=9, v: ref mut $ref:V, .. } $in => { $do } $else _ => {} }",
    "match &mut $lent:E { Plane::Line($ref:U) $in => { $do } $else Plane::Box { inner: $ref:O, .. } $in => { $do } $else Plane::Dot => {} }",
    "if let Some(&$new:U) = table.get($U as usize % 14) $in { $do }",
    "$loop for $new:U in $items $in { $do }",
    "{ let $ref:? = &mut $lent:T; $in $do }",
    "{ let Ray { x: $ref:U, v: $ref:V, .. } = &mut $lent:R; $in $do }",
    "{ let [$ref:F, _, $ref:F] = $lent:V.as_mut_array(); $in $do }",
    "{ let late; if $B { late = $U; } else { $do late = 2; } $place:U += late; }",
    "{ let mut $new_routine = $captures |$new:U: u32| $in $closure:U { $do $U }; $captured $do $do }",
    "{ let mut $new_routine = $captures move |$new:U: u32| $in $closure:U { $do $U }; $captured $do }",
    "{ let mut $new_routine = $captures |$new:U: u32| $in $closure:U { $do $U }; $captured $do $do }",
    "$block { $in $do if $B { $exit } $do }",
    "$loop for $new:U in 0..$U % 5 $in { $do }",
    "$loop for $new:U in 0..3_u32 $in { $do }",
    "$loop for $new:U in 0..LIMIT $in { $do }",
    "$loop for $new:I in (-2..=$I % 7).rev().step_by($U as usize % 3 + 1) $in { $do }",
    "$loop for _ in (0..($U % 9) as u64 * 3_000_000_000).step_by(5_000_000_000).skip(1) $in { $do }",
    "$loop for &$new:U in &table[..$U as usize % 5] $in { $do }",
    "$loop for (at, &$new:U) in table.iter().enumerate().skip($U as usize % 13).take(3) $in { $place:U += table[at]; $do }",
    "$loop for ($new:U, $new:U) in $read:A.iter().copied().zip(1_u32..).take($U as usize % 6) $in { $do }",
    "$loop for $ref:U in &mut $lent:A $in { $do }",
    "$loop for (at, $ref:U) in $lent:A.iter_mut().enumerate().rev() $in { *$name ^= PRIMES[at]; $do }",
    "$loop for $new:U in (0..$U % 7).filter(|n| n % 2 == 0) $in { $do }",
    "$lent:A.iter_mut().for_each(|$ref:U| $in $closure:- { $do });",
    "for at in 0..4 { if at + 1 < $U as usize % 5 { $place:U += $read:A[at + 1] / (3 - at) as u32; } }",
    "{ let mut left = $U % 5; $loop while left > 0 && $B $in { left -= 1; $do } }",
    "{ let mut left = $U % 5; $loop while { left += 1; left < 6 } $in { $do } }",
    "{ let mut left = $U % 4; $loop while let Some($new:U) = left.checked_sub(1) $in { left -= 1; $do } }",
    "{ let mut left = $U % 4; $loop loop $in { if left == 0 { break } left -= 1; $do } }",
];
