//! The cases of `cases/hard-inputs.json`.

use alinea::DMat3;
use serde_json::Value;

use super::operations::{NO_ANSWER, Numbers, SLOTS};
use crate::shared;

pub struct Case {
    pub id: String,
    pub operation: String,
    pub arguments: [f32; SLOTS],
    pub expected: Option<Vec<f64>>,
    compare: String,
    tolerance: f64,
}

fn numbers(list: &Value) -> Option<Vec<f64>> {
    let number = |x: &Value| x.as_f64().unwrap_or_else(|| x.as_str().unwrap().parse().unwrap());
    Some(list.as_array()?.iter().map(number).collect())
}

/// Returns the cases, or `None` after skipping the test.
pub fn load() -> Option<Vec<Case>> {
    let text = std::fs::read_to_string(shared("cases/hard-inputs.json")?).unwrap();
    let cases: Vec<Value> = serde_json::from_str(&text).unwrap();
    assert!(!cases.is_empty());
    let read = |case: &Value| {
        let text = |key: &str| case[key].as_str().unwrap().to_owned();
        let given = numbers(&case["args"]).unwrap();
        Case {
            id: text("id"),
            operation: text("op"),
            arguments: std::array::from_fn(|i| given.get(i).map_or(0.0, |&x| x as f32)),
            expected: numbers(&case["expect"]),
            compare: text("compare"),
            tolerance: case["tolerance"].as_f64().unwrap(),
        }
    };
    Some(cases.iter().map(read).collect())
}

impl Case {
    pub fn passes(&self, mut results: Numbers<f64>) -> bool {
        let answered = results[NO_ANSWER] == 0.0;
        let Some(expected) = &self.expected else { return !answered };
        if self.operation.starts_with("pack_") {
            results[0] += results[1] * 65536.0;
        }
        let largest = expected.iter().fold(0.0, |largest: f64, x| largest.max(x.abs()));
        let within = |sign: f64, tolerance: f64| {
            expected.iter().zip(results.to_array()).all(|(&expected, result)| {
                (result * sign - expected).abs() <= tolerance
                    || result.is_nan() && expected.is_nan()
            })
        };
        let close = match self.compare.as_str() {
            "abs" => within(1.0, self.tolerance),
            "rel" => within(1.0, self.tolerance * largest),
            "quat" => within(1.0, self.tolerance) || within(-1.0, self.tolerance),
            "exact" => within(1.0, 0.0),
            other => panic!("{} compares by `{other}`", self.id),
        };
        let rotation = DMat3::from_cols_slice(&results.as_array()[3..]);
        let orthonormal = (rotation.transpose() * rotation).abs_diff_eq(DMat3::IDENTITY, 1e-6);
        answered && close && (orthonormal || self.operation != "look_at_rh_applied")
    }

    /// Whether the expected value holds only after rounding to `f32`.
    pub fn is_about_f32(&self) -> bool {
        matches!(self.operation.as_str(), "fract" | "modulo" | "decompose_round_trip")
    }
}
