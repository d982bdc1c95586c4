//! rustc confirms that each method which a GPU takes for the library's own is one.

use std::any::type_name;
use std::fmt::Write;
use std::process::Command;

use alinea::__private::formula::{METHODS, Maybe, is_own_method};
use alinea::geometry::*;
use alinea::number::{LaneMask, Lanes, Portable};
use alinea::transform::*;
use alinea::{Affine, DualQuaternion, Matrix, Quaternion, Vector};

use crate::{SCRATCH, USUAL, alinea_with};

const IMPORTS: &str = "
    use alinea::__private::formula::{Maybe, lanes::*};
    use alinea::number::{LaneMask, Lanes, Portable};
    use alinea::{*, geometry::*, transform::*};";

/// Lists types as they are written, and as `type_name` gives them.
macro_rules! receivers {
    (vectors of $($T:ty),+) => { receivers![$($T, Vector<$T, 2>, Vector<$T, 3>, Vector<$T, 4>, Vector<$T, 7>),+] };
    (sized $($Type:ident)+) => { receivers![$($Type<Lanes<f32>, 2>, $Type<Lanes<f64>, 3>, $Type<Lanes<f32>, 4>),+] };
    (fixed $($Type:ident)+) => { receivers![$($Type<Lanes<f32>>),+] };
    (matrices $($columns:literal $rows:literal)+) => { receivers![$(Matrix<Lanes<f32>, $columns, $rows>),+] };
    ($($Type:ty),+) => { vec![$((stringify!($Type), type_name::<$Type>())),+] };
}

/// Returns every word of one to four of the letters `xyzw`, alone and after `with_`.
fn swizzles() -> impl Iterator<Item = String> {
    let word = |len: u32, number: usize| {
        (0..len).map(|at| ['x', 'y', 'z', 'w'][number >> (2 * at) & 3]).collect()
    };
    let words =
        (1..=4).flat_map(move |len| (0..1 << (2 * len)).map(move |number| word(len, number)));
    words.flat_map(|word: String| [format!("with_{word}"), word])
}

#[test]
fn a_type_has_every_method_that_is_listed_for_it() {
    let receivers = [
        receivers!(vectors of Lanes<f32>, Lanes<f64>, Lanes<i16>, Lanes<usize>, LaneMask),
        receivers!(matrices 2 2 3 3 4 4 6 6 2 3 3 2 4 3),
        receivers!(sized Affine Aabb Capsule Cubic Obb Ray Segment Sphere),
        receivers!(fixed Quaternion DualQuaternion Frustum Plane Triangle Isometry2 Isometry3 Rotation2 ScaleRotationTranslation),
    ];
    // The lowering calls `powi` by another name.
    let listed =
        METHODS.iter().flat_map(|row| row.3.split_whitespace()).filter(|&name| name != "powi");
    let mut names: Vec<_> = listed.map(String::from).chain(swizzles()).collect();
    names.sort();
    names.dedup();
    let (mut source, mut claims) = (String::from(IMPORTS), 0);
    for (number, (written, named)) in receivers.concat().into_iter().enumerate() {
        writeln!(source, "fn receiver{number}() {{").unwrap();
        for name in names.iter().filter(|name| is_own_method(named, name)) {
            writeln!(source, "let _ = <{written}>::{name};").unwrap();
            claims += 1;
        }
        source += "}\n";
    }
    assert!(
        claims > 5000 && is_own_method(type_name::<&Maybe<Lanes<f32>, Portable>>(), "unwrap_or")
    );
    source += "fn control() { let _ = <Lanes<f32>>::normalize; }";

    let library = format!("--extern=alinea={}", alinea_with(USUAL));
    let file = format!("{SCRATCH}/own_methods.rs");
    std::fs::write(&file, source).unwrap();
    let output = Command::new("rustc")
        .args([
            "--edition=2024",
            "--crate-type=lib",
            "--emit=metadata",
            "--error-format=short",
            "--out-dir",
            SCRATCH,
        ])
        .args([library, format!("-Ldependency={SCRATCH}/debug/deps"), file])
        .output()
        .unwrap();
    // Other errors say only that a generic method's parameters are unknown.
    let errors = String::from_utf8_lossy(&output.stderr);
    let missing: Vec<_> = errors.lines().filter(|line| line.contains("[E0599]")).collect();
    assert!(matches!(missing[..], [control] if control.contains("`normalize`")), "{missing:#?}");
}
