//! Writes a test for each seed in `ALINEA_SEEDS`, such as `100..300`.

mod grammar;
mod writer;

use std::{env, fs};

use writer::Writer;

fn main() {
    println!("cargo::rerun-if-env-changed=ALINEA_SEEDS");
    let seeds = env::var("ALINEA_SEEDS").unwrap_or_else(|_| "0..24".into());
    let ends = seeds.split_once("..").and_then(|(a, b)| a.parse().ok().zip(b.parse::<u64>().ok()));
    let (start, end) = ends.expect("ALINEA_SEEDS is a range, such as 100..300");
    let cases: String = (start..end).map(case).collect();
    fs::write(env::var("OUT_DIR").unwrap() + "/cases.rs", cases).unwrap();
}

/// The same code stands twice: with no attribute, and as formulas. At odd seeds `work` is also a body.
fn case(seed: u64) -> String {
    let is_body = seed % 2 == 1;
    let (items, body) = Writer::new(seed).program(!is_body);
    let kind = ["add", "set", "add", "min", "add", "max"][(seed / 2 % 6) as usize];
    let [items, body] = [items, body].map(|code| writing_nodes_by(kind, code));
    let items = format!(
        "{items}
        FORMULA pub fn work(k: u32, table: &[u32], sums: &mut [u32], nodes: &mut [Vec3]) -> u32 {body}"
    );
    let (plain, lowered) =
        (items.replace("FORMULA", ""), items.replace("FORMULA", "#[alinea::formula]"));
    let call = if is_body { &body } else { "work(k, table, sums, nodes)" };
    format!(
        "mod seed_{seed} {{
            mod plain {{ use crate::prelude::*; {plain} }}
            use crate::prelude::*;
            {lowered}
            #[test]
            fn agrees() {{
                crate::compare(plain::work, work, |out, k, table, sums, nodes| {{
                    alinea::fuse!(|mut out, k, table table, add sums, {kind} nodes| out = {call})
                }});
            }}
        }}\n"
    )
}

/// Turns the grammar's two additions to `nodes` into what an operand of this kind takes.
fn writing_nodes_by(kind: &str, code: String) -> String {
    let (simple, ordered) = ("nodes[node] += term", "nodes[(bump(&mut t) % 5) as usize] +=");
    match kind {
        "add" => code,
        "set" => [simple, ordered]
            .iter()
            .fold(code, |code, write| code.replace(write, &write.replace("+=", "="))),
        _ => code
            .replace(simple, &format!("nodes[node] = nodes[node].{kind}(term)"))
            .replace(ordered, "let _ ="),
    }
}
