//! rustc confirms that each method which is listed as the library's own is one, and is found where the list says.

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

fn receivers() -> Vec<(&'static str, &'static str)> {
    [
        receivers!(vectors of Lanes<f32>, Lanes<f64>, Lanes<i16>, Lanes<usize>, LaneMask),
        receivers!(matrices 2 2 3 3 4 4 6 6 2 3 3 2 4 3),
        receivers!(sized Affine Aabb Capsule Cubic Obb Ray Segment Sphere),
        receivers!(fixed Quaternion DualQuaternion Frustum Plane Triangle Isometry2 Isometry3 Rotation2 ScaleRotationTranslation),
    ].concat()
}

fn errors(name: &str, source: &str) -> String {
    let library = format!("--extern=alinea={}", alinea_with(USUAL));
    let file = format!("{SCRATCH}/{name}.rs");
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
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn a_type_has_every_method_that_is_listed_for_it() {
    // The lowering calls `powi` by another name.
    let listed =
        METHODS.iter().flat_map(|row| row.3.split_whitespace()).filter(|&name| name != "powi");
    let mut names: Vec<_> = listed.map(String::from).chain(swizzles()).collect();
    names.sort();
    names.dedup();
    let (mut source, mut claims) = (String::from(IMPORTS), 0);
    for (number, (written, named)) in receivers().into_iter().enumerate() {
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
    assert!(is_own_method(type_name::<Matrix<Lanes<f32>, 4, 3>>(), "to_cols_array"));
    source += "fn control() { let _ = <Lanes<f32>>::normalize; }";

    // Other errors say only that a generic method's parameters are unknown.
    let errors = errors("own_methods", &source);
    let missing: Vec<_> = errors.lines().filter(|line| line.contains("[E0599]")).collect();
    assert!(matches!(missing[..], [control] if control.contains("`normalize`")), "{missing:#?}");
}

/// The test that the macros write. Its decoy wins only on a step that comes before every true method. A method that
/// it knows nothing of would borrow `call` mutably.
const STEPS: &str = "
    use alinea::__private::formula::{Name, On, Witness, hiding::{Call, traits::*}, method_name};
    macro_rules! steps { ($name:ident: $($R:ty),+) => { const _: () = {
        struct Decoy;
        impl Decoy { fn $name(self) -> Decoy { self } }
        trait Decoys: Sized { fn $name(self) -> Decoy { Decoy } }
        impl<T> Decoys for T {}
        fn test(on: On<Portable>) {$(
            let call = Call::new(on, Witness::<*const $R>::NEW, Witness::<method_name!($name)>::NEW.stand_in(), Decoy);
            let ((a, b, c), (d, e, _), _) = call.__steps();
            let [Decoy, Decoy, Decoy, Decoy, Decoy] = [a.$name(), b.$name(), c.$name(), d.$name(), e.$name()];
            call.close();
        )+}
    };}}";

#[test]
fn no_method_is_found_earlier_than_it_is_listed() {
    let mut source = format!("#![allow(warnings)] {IMPORTS} {STEPS}");
    let mut test = |name: &str, ty: &str| {
        writeln!(source, "steps!({name}: {ty}, &{ty}, &mut {ty}, &&{ty});").unwrap();
    };
    let others = receivers![[Lanes<f32>; 3], Maybe<Lanes<f32>, Portable>];
    let receivers = [receivers(), others].concat();
    for &(family, _, _, names) in METHODS {
        let is_in_family = |named: &str| match named.split_once('<') {
            _ if named.starts_with('[') => family == "Array",
            parts => parts.is_some_and(|(path, _)| path.ends_with(&format!("::{family}"))),
        };
        // References to integers have these too, so no step comes before them.
        let is_first = |name: &str| family == "Lanes" && ["min", "max"].contains(&name);
        for name in names.split_whitespace().filter(|name| !is_first(name)) {
            let mut having = receivers
                .iter()
                .filter(|(_, named)| is_in_family(named) && is_own_method(named, name));
            // The first and the last differ in their number or their size.
            having
                .next()
                .into_iter()
                .chain(having.next_back())
                .for_each(|(written, _)| test(name, written));
        }
    }
    test("zyx", "Vector<Lanes<f32>, 3>");
    test("with_yx", "Vector<Lanes<f32>, 3>");
    source += "trait Early: Sized { fn polar(self) {} } impl Early for Mat3 {} steps!(polar: Matrix<Lanes<f32>, 3, 3>);";
    let errors = errors("steps", &source);
    let errors: Vec<_> = errors.lines().filter(|line| line.contains(": error")).collect();
    assert!(matches!(errors[..], [control] if control.contains("`polar`")), "{errors:#?}");
}
