//! alinea's verdicts and offsets on random structs, against NVRTC, naga and glslang.
//!
//! Each compiler is given source that is written here, without alinea, and its verdict is whether
//! every scalar and the array stride lie where rustc put them. Then it is given alinea's own
//! declaration of each struct that passed.

mod back_ends;
mod glsl;
mod glslang;
mod laid_out;
mod model;
mod names;
mod nvrtc;
mod rustc;
mod wgsl;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use alinea::layout::{Description, Problem, Rules, declarations};

use laid_out::LaidOut;
use model::{Base, PLAIN, Struct};
use rustc::STRUCTS;

static MODEL: LazyLock<Vec<Struct>> = LazyLock::new(model::structs);
static RUST: LazyLock<Vec<LaidOut>> = LazyLock::new(|| rustc::lay_out(&MODEL));

fn assert_same_offsets(rules: Rules, index: usize, judged: &LaidOut) {
    let layout = STRUCTS[index].layout;
    let ours = (rules.offsets(layout).collect(), rules.stride(layout));
    assert_eq!(ours, (judged.members.clone(), judged.stride), "{rules:?}\n{layout}");
}

/// Asserts that alinea gives each verdict, and that both verdicts are common.
fn assert_same_verdicts(rules: Rules, verdicts: &[bool]) {
    for (of, &holds) in STRUCTS.iter().zip(verdicts) {
        let ours = of.layout.check(rules);
        assert_eq!(ours.is_ok(), holds, "{rules:?} gives {ours:?} for\n{}", of.layout);
    }
    let passed = verdicts.iter().filter(|&&holds| holds).count();
    println!("{rules:?}: {passed} of {} hold", verdicts.len());
    assert!(verdicts.len() >= 500 && passed >= 100 && verdicts.len() - passed >= 100, "{passed}");
}

/// Returns the structs that alinea accepts, among them some with marked padding.
fn accepted(rules: Rules) -> Vec<usize> {
    let holds = |&index: &usize| STRUCTS[index].layout.check(rules).is_ok();
    let indices: Vec<usize> = (0..STRUCTS.len()).filter(holds).collect();
    let is_marked = |&&index: &&usize| MODEL[index].fields.iter().any(|f| f.is_marked_padding);
    assert!(indices.iter().filter(is_marked).count() >= 5);
    indices
}

fn declare(rules: Rules, indices: &[usize]) -> String {
    let types: Vec<&Description> = indices.iter().map(|&index| STRUCTS[index].layout).collect();
    declarations(rules, &types).unwrap()
}

#[test]
fn every_mismatch_names_its_struct_and_a_change() {
    for (index, of) in STRUCTS.iter().enumerate() {
        for mismatch in Rules::ALL.into_iter().filter_map(|rules| of.layout.check(rules).err()) {
            let message = mismatch.to_string();
            assert!(message.starts_with(&format!("`S{index}")), "{message}");
            let verbs = ["; use ", "; add ", "; remove "];
            assert!(verbs.iter().any(|verb| message.contains(verb)), "{message}");
        }
    }
}

#[test]
fn nvrtc_agrees() {
    if !nvrtc::is_present() {
        return support::skip("NVRTC is not on the library path");
    }
    let (judged, alignments) = nvrtc::lay_out(&MODEL[..PLAIN]);
    let mut verdicts: Vec<bool> = Vec::new();
    for (index, judged) in judged.iter().enumerate() {
        assert_same_offsets(Rules::Cuda, index, judged);
        // Every struct on the way needs a twin of equal alignment.
        let inner_hold = MODEL[index].fields.iter().all(|field| match field.base {
            Base::Struct(inner) => verdicts[inner],
            Base::Leaf(_) => true,
        });
        let is_twin = judged.agrees_with(&RUST[index]) && alignments[index] == STRUCTS[index].align;
        verdicts.push(inner_hold && is_twin);
    }
    assert_same_verdicts(Rules::Cuda, &verdicts);

    let indices = accepted(Rules::Cuda);
    let mut source = declare(Rules::Cuda, &indices);
    for index in indices {
        let fields = MODEL[index].fields.iter().zip(&RUST[index].members);
        for (field, offset) in fields.filter(|(field, _)| !field.is_marked_padding) {
            let name = &field.name;
            source +=
                &format!("static_assert(__INTADDR__(&((S{index}*)0)->{name}) == {offset});\n");
        }
        source += &format!("static_assert(sizeof(S{index}) == {});\n", RUST[index].stride);
    }
    nvrtc::compile(&source);
}

/// Tests for glslang, and skips the test without it.
fn has_glslang() -> bool {
    let is_present = glslang::is_present();
    if !is_present {
        support::skip("glslangValidator is not installed");
    }
    is_present
}

/// Returns a shader for each struct whose scalars lie in an address space where Rust has them.
fn right_by_wgsl(rules: Rules, space: &str) -> BTreeMap<usize, String> {
    let agrees = |shader: &str, index: usize| {
        wgsl::lay_out(shader).is_ok_and(|judged| judged.agrees_with(&RUST[index]))
    };
    let mut shaders = BTreeMap::new();
    for (index, of) in STRUCTS[..PLAIN].iter().enumerate() {
        let source = wgsl::declare(&MODEL, index);
        let problem = of.layout.check(rules).map_err(|mismatch| mismatch.problem());
        let in_storage = wgsl::lay_out(&wgsl::shader(&source, index, "storage"));
        let lacks_scalar = matches!(problem, Err(Problem::Scalar(_)));
        assert_eq!(in_storage.is_err(), lacks_scalar, "{in_storage:?} for\n{source}");
        if let Ok(judged) = &in_storage {
            assert_same_offsets(rules, index, judged);
        }
        let shader = wgsl::shader(&source, index, space);
        shaders.extend(agrees(&shader, index).then_some((index, shader)));
    }
    for index in accepted(rules) {
        let shader = wgsl::shader(&declare(rules, &[index]), index, space);
        assert!(agrees(&shader, index), "{shader}");
        shaders.entry(index).or_insert(shader);
    }
    shaders
}

/// Returns how many structs are right by WGSL, yet misread on OpenGL and on Direct3D.
fn naga_agrees(rules: Rules, space: &str, qualifier: &str) -> [usize; 2] {
    let shaders = right_by_wgsl(rules, space);
    let on_opengl = back_ends::opengl(&shaders, qualifier);
    let (mut verdicts, mut misread) = (vec![false; STRUCTS.len()], [0; 2]);
    for (&index, shader) in &shaders {
        let (of, is_wrong) =
            (&STRUCTS[index], |judged: &LaidOut| !judged.agrees_with(&RUST[index]));
        let opengl = on_opengl.get(&index).is_some_and(is_wrong);
        let direct3d = space == "uniform" && is_wrong(&back_ends::direct3d_uniform(shader, index));
        misread = [misread[0] + usize::from(opengl), misread[1] + usize::from(direct3d)];

        let (holds, ours) = (!opengl && !direct3d, of.layout.check(rules));
        assert!(holds || ours.is_err(), "{shader}");
        let as_written = (of.check_wgsl)(shader, &format!("S{index}"));
        assert_eq!(as_written.is_ok(), holds, "{as_written:?} for\n{shader}");
        // The rules refuse a matrix of two rows even beside an `f16`, which keeps it from OpenGL.
        let is_moot = !on_opengl.contains_key(&index)
            && ours.is_err_and(|mismatch| mismatch.to_string().contains("OpenGL"));
        verdicts[index] = holds && !is_moot;
    }
    assert_same_verdicts(rules, &verdicts[..PLAIN]);
    println!("{rules:?}: OpenGL and Direct3D misread {misread:?} that WGSL itself allows");
    misread
}

#[test]
fn naga_agrees_on_storage() {
    if has_glslang() {
        assert_eq!(naga_agrees(Rules::Wgsl, "storage", "std430"), [0, 0]);
    }
}

#[test]
fn naga_agrees_on_uniforms() {
    if has_glslang() {
        assert!(naga_agrees(Rules::WgslUniform, "uniform", "std140").iter().all(|&n| n >= 5));
    }
}

fn glslang_agrees(rules: Rules, qualifier: &str) {
    if !has_glslang() {
        return;
    }
    let plain: Vec<usize> = (0..PLAIN).collect();
    let judged = glsl::lay_out(&glsl::declare(&MODEL[..PLAIN]), &plain, qualifier);
    let verdict = |(index, judged): (usize, &LaidOut)| {
        assert_same_offsets(rules, index, judged);
        judged.agrees_with(&RUST[index])
    };
    assert_same_verdicts(rules, &judged.iter().enumerate().map(verdict).collect::<Vec<_>>());

    let indices = accepted(rules);
    let judged = glsl::lay_out(&declare(rules, &indices), &indices, qualifier);
    assert_eq!(judged.len(), indices.len());
    for (index, judged) in indices.into_iter().zip(judged) {
        assert!(judged.agrees_with(&RUST[index]), "{judged:?}\n{}", declare(rules, &[index]));
    }
}

#[test]
fn glslang_agrees_on_std140() {
    glslang_agrees(Rules::Std140, "std140");
}

#[test]
fn glslang_agrees_on_std430() {
    glslang_agrees(Rules::Std430, "std430");
}

#[test]
fn glslang_agrees_on_scalar() {
    glslang_agrees(Rules::Scalar, "scalar");
}
