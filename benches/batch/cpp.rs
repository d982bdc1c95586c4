//! The jobs in GLM and Eigen, which are in `benches/cpp`.

use alinea::Mat3;
use bytemuck::{Pod, cast_slice};

use crate::data::{self, DT, Entry, JOINTS, Work};
use crate::support::cpp::{CppJob, FIXED_SIZE, WHOLE_MATRIX};

fn numbers(elements: &[impl Pod]) -> Vec<f32> {
    cast_slice(elements).to_vec()
}

pub fn entries(work: Work, len: usize) -> Vec<Entry> {
    let (points, m) = (numbers(&data::points(len)), data::transforms(1)[0]);
    // The elements come first, then what they all share, then the rest.
    let inputs = match work {
        Work::TransformPoint => vec![points, numbers(&[m])],
        Work::Normalize | Work::NormalizeFast => vec![points, vec![]],
        Work::Rotate => vec![points, data::rotation().to_array().to_vec()],
        Work::Mat3TimesVec3 => vec![points, numbers(&[Mat3::from_mat4(m)])],
        Work::Inverse | Work::InverseFast => vec![numbers(&data::transforms(len)), vec![]],
        Work::ParticleStep => vec![points, vec![DT], numbers(&data::velocities(len))],
        Work::Skinning => vec![
            points,
            numbers(&data::transforms(JOINTS)),
            data::joints(len, JOINTS)
                .iter()
                .flat_map(|joints| joints.to_array().map(f32::from))
                .collect(),
            numbers(&data::weights(len)),
        ],
    };
    // Like the other peers, they meet a guarded job and its twin with the same unguarded code.
    let name = work.name().trim_end_matches("_fast");
    let entry = |library| {
        // SAFETY: these are the inputs that the job of this name reads.
        let job = unsafe { CppJob::new(library, name, len, &inputs) }?;
        let first = |job: &CppJob| job.numbers()[..inputs[0].len() / len].to_vec();
        Some(Entry::new(library, job, CppJob::run, first))
    };
    FIXED_SIZE.into_iter().chain(WHOLE_MATRIX).filter_map(entry).collect()
}
