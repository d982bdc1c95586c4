//! alinea's verdicts and offsets on random structs, against NVRTC, naga and glslang.
//!
//! Each compiler is given source that is written here, without alinea, and its verdict is whether
//! every scalar and the array stride lie where rustc put them. Then it is given alinea's own
//! declaration of each struct that passed.

#[path = "../../support/mod.rs"]
mod support;

mod glsl;
mod glslang;
mod laid_out;
mod model;
mod names;
mod nvrtc;
mod rustc;
mod wgsl;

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

fn naga_agrees(rules: Rules, space: &str) {
    let verdict = |index: usize| {
        let source = wgsl::declare(&MODEL, index);
        let problem = STRUCTS[index].layout.check(rules).map_err(|mismatch| mismatch.problem());
        let in_storage = wgsl::lay_out(&source, index, "storage");
        let lacks_scalar = matches!(problem, Err(Problem::Scalar(_)));
        assert_eq!(in_storage.is_err(), lacks_scalar, "{in_storage:?} for\n{source}");
        if let Ok(judged) = &in_storage {
            assert_same_offsets(rules, index, judged);
        }
        wgsl::lay_out(&source, index, space).is_ok_and(|judged| judged.agrees_with(&RUST[index]))
    };
    assert_same_verdicts(rules, &(0..PLAIN).map(verdict).collect::<Vec<_>>());

    for index in accepted(rules) {
        let source = declare(rules, &[index]);
        let judged = wgsl::lay_out(&source, index, space);
        assert!(
            judged.as_ref().is_ok_and(|it| it.agrees_with(&RUST[index])),
            "{judged:?}\n{source}"
        );
    }
}

#[test]
fn naga_agrees_on_storage() {
    naga_agrees(Rules::Wgsl, "storage");
}

#[test]
fn naga_agrees_on_uniforms() {
    naga_agrees(Rules::WgslUniform, "uniform");
}

fn glslang_agrees(rules: Rules, qualifier: &str) {
    if !glslang::is_present() {
        return support::skip("glslangValidator is not installed");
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
