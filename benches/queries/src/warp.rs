//! Warp, which runs in `with_warp.py`. That gets meshes and queries through a pipe, and times itself.

use std::cell::RefCell;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use alinea::Vec3;
use alinea::geometry::Ray;

use crate::race::{Entry, Library, Runner};
use crate::rows::Work;
use crate::scenes::Scene;

pub struct Warp {
    script: RefCell<Child>,
    on_gpu: bool,
}

impl Warp {
    pub fn open(on_gpu: bool) -> Result<Self, String> {
        let (Some(python), Some(script)) =
            (std::env::var_os("WARP_PYTHON"), std::env::var_os("WARP_SCRIPT"))
        else {
            return Err("run compare.py in a Python that has warp-lang".into());
        };
        let mut command = Command::new(python);
        command.arg(script).arg(if on_gpu { "cuda:0" } else { "cpu" });
        let script = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let warp = Self { script: script.map_err(|error| error.to_string())?.into(), on_gpu };
        let version = warp.try_ask("version", &[]).map_err(|_| "its script did not start")?;
        println!("Warp is version {}.", String::from_utf8_lossy(&version));
        Ok(warp)
    }

    /// Sends a line that ends in the length of `data`, and then `data`. A reply starts with its length.
    fn try_ask(&self, line: &str, data: &[u8]) -> std::io::Result<Vec<u8>> {
        let Child { stdin: Some(input), stdout: Some(output), .. } = &mut *self.script.borrow_mut()
        else {
            unreachable!("both are pipes");
        };
        writeln!(input, "{line} {}", data.len())?;
        input.write_all(data)?;
        let mut len = [0; 8];
        output.read_exact(&mut len)?;
        let mut reply = vec![0; u64::from_le_bytes(len) as usize];
        output.read_exact(&mut reply)?;
        Ok(reply)
    }

    fn ask(&self, line: &str, data: &[u8]) -> Vec<u8> {
        self.try_ask(line, data).expect("Warp's script ended")
    }

    fn send_rays(&self, rays: &[Ray]) {
        let pairs: Vec<[Vec3; 2]> = rays.iter().map(|ray| [ray.origin, ray.direction]).collect();
        self.ask("store queries", bytemuck::cast_slice(&pairs));
    }
}

impl Drop for Warp {
    fn drop(&mut self) {
        // This closes the script's input, which ends it.
        let _ = self.script.get_mut().wait();
    }
}

struct Job<'a>(&'a Warp, String);

impl Runner for Job<'_> {
    fn run(&mut self) -> Duration {
        let seconds = self.0.ask(&format!("run {}", self.1), &[]);
        Duration::from_secs_f64(bytemuck::pod_read_unaligned(&seconds))
    }

    fn answers(&self) -> Vec<f32> {
        bytemuck::pod_collect_to_vec(&self.0.ask(&format!("answers {}", self.1), &[]))
    }
}

impl Library for Warp {
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>> {
        // Its manual advises small leaves for rays, and larger ones for points.
        let (kind, leaf_sizes): (&str, &[&str]) = match work {
            Work::Build => ("build", &["default"]),
            Work::Refit => ("refit", &["default"]),
            Work::Cast { .. } => ("cast", &["default", "1", "2"]),
            Work::AnyHit(_) => ("any_hit", &["default", "1", "2"]),
            Work::Closest(_) => ("closest", &["default", "1", "8"]),
            _ => return Vec::new(),
        };
        self.ask("store vertices", bytemuck::cast_slice(&scene.vertices));
        self.ask("store triangles", bytemuck::cast_slice(&scene.triangles));
        match work {
            Work::Cast { rays, .. } | Work::AnyHit(rays) => self.send_rays(rays),
            Work::Closest(points) => drop(self.ask("store queries", bytemuck::cast_slice(points))),
            _ => {}
        }
        let trees = [("Warp", "default"), ("Warp SAH", "sah"), ("Warp cuBQL", "cubql")];
        let mut entries = Vec::new();
        for (column, tree) in &trees[..if self.on_gpu { 3 } else { 1 }] {
            // On a CPU the default size is the best.
            for size in &leaf_sizes[..if self.on_gpu { leaf_sizes.len() } else { 1 }] {
                let job = format!("{kind} {tree} {size}");
                match &*self.ask(&format!("prepare {job}"), &[]) {
                    [] => entries.push(
                        Entry::new(column, Job(self, job)).variant(format!("(leaf size: {size})")),
                    ),
                    why => eprintln!("Skipped {column}: {}", String::from_utf8_lossy(why)),
                }
            }
        }
        entries
    }
}
