//! GLM and Eigen, whose operations are in `benches/cpp`.

use crate::job::{Arguments, Job, Mode};
use crate::support::cpp::{CppJob, FIXED_SIZE};

struct Foreign(CppJob, Mode);

impl Job for Foreign {
    fn run(&mut self) {
        self.0.run();
    }

    fn results(&mut self) -> Vec<Vec<f32>> {
        self.run();
        let numbers = self.0.numbers();
        let count = match self.1 {
            Mode::Throughput => self.1.length(),
            Mode::Chain => 1,
        };
        numbers.chunks(numbers.len() / count).map(<[f32]>::to_vec).collect()
    }
}

pub fn jobs(
    operation: &str,
    mode: Mode,
    inputs: &[Arguments],
) -> Vec<(&'static str, Box<dyn Job>)> {
    let name = format!("{}/{operation}", mode.name());
    let (a, b): (Vec<_>, Vec<_>) = inputs.iter().cloned().unzip();
    let numbers = [a.concat(), b.concat()];
    let prepare = |library| {
        // SAFETY: an operation of this name takes the same arguments in C++.
        let job = unsafe { CppJob::new(library, &name, inputs.len(), &numbers) }?;
        Some((library, Box::new(Foreign(job, mode)) as Box<dyn Job>))
    };
    FIXED_SIZE.into_iter().filter_map(prepare).collect()
}
