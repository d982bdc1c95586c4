//! Every function against GLM 1.0.3's own output, compiled with `g++`.

mod case;
mod inputs;
mod integers;
mod packing;
mod scalars;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use case::{Case, Input};
use fastrand::Rng;

use crate::names::GUIDE;
use support::{bits, skip};

struct Table {
    /// The function of oracle.cpp.
    name: &'static str,
    cases: fn(&Input) -> Vec<Case>,
    draw: fn(&mut Rng) -> Input,
    count: usize,
}

const TABLES: [Table; 9] = [
    Table { name: "shapes<float>", cases: shapes::floats, draw: inputs::shape, count: 1400 },
    Table { name: "shapes<double>", cases: shapes::doubles, draw: inputs::shape, count: 1400 },
    Table { name: "scalars<float>", cases: scalars::floats, draw: inputs::edge, count: 2000 },
    Table { name: "scalars<double>", cases: scalars::doubles, draw: inputs::edge, count: 2000 },
    Table { name: "packing", cases: packing::cases, draw: inputs::edge, count: 2000 },
    Table { name: "integers<int32>", cases: integers::of_i32, draw: inputs::edge, count: 500 },
    Table { name: "integers<uint32>", cases: integers::of_u32, draw: inputs::edge, count: 500 },
    Table { name: "integers<int64>", cases: integers::of_i64, draw: inputs::edge, count: 500 },
    Table { name: "integers<uint64>", cases: integers::of_u64, draw: inputs::edge, count: 500 },
];

impl Table {
    fn inputs(&self) -> impl Iterator<Item = Input> {
        let mut random = Rng::with_seed(1);
        (0..self.count).map(move |_| (self.draw)(&mut random))
    }

    fn sample(&self) -> Vec<Case> {
        (self.cases)(&self.inputs().next().unwrap())
    }
}

pub fn compared_functions() -> BTreeSet<&'static str> {
    TABLES.iter().flat_map(Table::sample).map(|case| case.function()).collect()
}

/// Returns a line for each case of each input of each table, or skips the test.
fn ask_glm() -> Option<String> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("glm");
    fs::create_dir_all(&folder).unwrap();
    let compile = |arguments: &[&str]| {
        let headers = std::env::var_os("ALINEA_GLM")
            .map(|path| ["-I".into(), std::path::absolute(path).unwrap()]);
        let mut compiler = Command::new("g++");
        compiler.args([
            "-std=c++17",
            "-ffp-contract=off",
            "-fwrapv",
            "-DNDEBUG",
            "-Wfatal-errors",
            "-I.",
        ]);
        compiler.args(headers.into_iter().flatten()).args(arguments).current_dir(&folder).output()
    };
    let probe = "#include <glm/detail/setup.hpp>\nstatic_assert(GLM_VERSION_COMPLETE == GLM_MAKE_API_VERSION(0, 1, 0, 3));";
    fs::write(folder.join("probe.cpp"), probe).unwrap();
    if !compile(&["-fsyntax-only", "probe.cpp"]).is_ok_and(|output| output.status.success()) {
        skip("g++ or GLM 1.0.3 is missing; see .ci/glm-headers.sh");
        return None;
    }

    let (mut calls, mut lines) = (String::new(), String::new());
    for table in &TABLES {
        let cases: String =
            table.sample().iter().map(|case| format!("CASE({})\n", case.cpp)).collect();
        fs::write(folder.join(format!("{}.inc", table.name.split('<').next().unwrap())), cases)
            .unwrap();
        writeln!(calls, "TABLE({})", table.name).unwrap();
        for Input { words, numbers } in table.inputs() {
            let words = words.into_iter().chain(numbers.map(f64::to_bits));
            writeln!(
                lines,
                "{} {}",
                table.name,
                words.map(|word| word.to_string()).collect::<Vec<_>>().join(" ")
            )
            .unwrap();
        }
    }
    fs::write(folder.join("tables.inc"), calls).unwrap();
    fs::write(folder.join("inputs.txt"), lines).unwrap();
    fs::write(folder.join("oracle.cpp"), include_str!("oracle.cpp")).unwrap();

    let compiler = compile(&["-o", "oracle", "oracle.cpp"]).unwrap();
    assert!(compiler.status.success(), "{}", String::from_utf8_lossy(&compiler.stderr));
    let inputs = File::open(folder.join("inputs.txt")).unwrap();
    let oracle = Command::new(folder.join("oracle")).stdin(inputs).output().unwrap();
    assert!(oracle.status.success(), "{}", String::from_utf8_lossy(&oracle.stderr));
    Some(String::from_utf8(oracle.stdout).unwrap())
}

#[test]
fn results_are_glms_except_where_the_guide_says() {
    let Some(answers) = ask_glm() else { return };
    let mut answers = answers.lines();
    let mut problems = BTreeMap::new();
    // Whether each difference was really seen, and how often each case had to agree.
    let (mut seen, mut held) = (BTreeMap::new(), BTreeMap::new());
    for table in &TABLES {
        let epsilon =
            if table.name.contains("double") { f64::EPSILON } else { f32::EPSILON.into() };
        for input in table.inputs() {
            for case in (table.cases)(&input) {
                let answer = answers.next().unwrap().split_whitespace();
                let expected: Vec<f64> = answer.map(|word| word.parse().unwrap()).collect();
                let agrees = case.agrees_with(&expected, epsilon);
                *held.entry(case.cpp).or_insert(0) += usize::from(case.difference.is_none());
                match case.difference {
                    Some(difference) => *seen.entry(difference).or_insert(false) |= !agrees,
                    None if agrees => {}
                    None => drop(problems.entry((case.cpp, table.name)).or_insert_with(|| {
                        format!("{:?}, but {expected:?} in GLM, for {input:?}", case.ours)
                    })),
                }
            }
        }
    }
    assert_eq!(answers.count(), 0);
    for ((cpp, table), problem) in &problems {
        println!("{cpp} in {table}: {problem}");
    }
    assert!(problems.is_empty());
    held.retain(|_, count| *count < 100);
    assert!(held.is_empty(), "hardly compared: {held:?}");
    let rows = GUIDE.split("## ").find(|section| section.starts_with("Different results")).unwrap();
    seen.retain(|difference, seen| !*seen || !rows.contains(difference));
    assert!(seen.is_empty(), "never seen (false), or not in the guide (true): {seen:#?}");
}

#[test]
fn the_bits_of_a_nan_reach_no_number() {
    let raw_casts = ["float_bits_to_int", "float_bits_to_uint", "unpack_double2x32"];
    let mut random = Rng::with_seed(2);
    for table in &TABLES[..5] {
        for input in table.inputs().take(150) {
            let places = [random.usize(..4), random.usize(..24)];
            let [plain, other] = [f64::NAN, f64::from_bits(0xfffd_1234_5678_9abc)].map(|nan| {
                let mut input = input;
                places.iter().for_each(|place| input.numbers[*place] = nan);
                (table.cases)(&input)
            });
            for (plain, other) in
                plain.iter().zip(other).filter(|(case, _)| !raw_casts.contains(&case.function()))
            {
                let [a, b] = [&plain.ours, &other.ours].map(|ours| ours.iter().map(|x| bits(*x)));
                assert!(a.eq(b), "{}: NaN at {places:?} of {input:?}", plain.rust);
            }
        }
    }
}
