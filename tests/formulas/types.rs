//! Enums, and structs that are never stored.

use alinea::spatial::Grid;
use alinea::{Vec2, Vec3, Vec4, formula, fuse, vec2, vec4};

use crate::{Input, inputs, on_every_device};

#[formula]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shape {
    #[default]
    Nothing,
    Circle(f32),
    Box {
        half: Vec2,
        rounding: Option<f32>,
    },
    Ring(f32, f32),
}

#[formula]
#[derive(Clone, Copy)]
enum Axis {
    X = 3,
    Y,
    Z = -7,
}

#[formula]
impl Shape {
    fn of(v: Vec4, k: u32) -> Self {
        match k % 5 {
            0 => Self::Nothing,
            1 => Self::Circle(v.x),
            2 => Self::Box { half: vec2(v.y, v.z), rounding: (v.w > 0.0).then_some(v.w) },
            3 => Self::Circle(1.0),
            _ => Shape::Ring(v.x, v.y),
        }
    }

    fn size(&self) -> f32 {
        match *self {
            Self::Nothing => 0.0,
            Self::Circle(radius) | Self::Ring(_, radius) if radius > 0.5 => radius * 10.0,
            Self::Circle(radius) | Self::Ring(radius, ..) => radius,
            Self::Box { half, rounding: Some(rounding) } => half.x + rounding,
            Self::Box { half, .. } => half.y,
        }
    }

    fn grow(&mut self, by: f32) {
        match self {
            Self::Circle(radius) => *radius += by,
            Self::Box { half, .. } => *half *= by,
            Self::Nothing => *self = Self::Ring(by, 2.0),
            Self::Ring(..) => {}
        }
    }
}

#[formula]
fn enums_with_data(Input { v, k, n }: Input, rows: &[Vec4]) -> Vec4 {
    let (mut shape, other) = (Shape::of(v, k), Shape::of(rows[0], n as u32));
    let equal = [
        shape == other,
        shape == Shape::Circle(1.0),
        shape != Shape::default(),
        matches!(shape, Shape::Box { .. }),
    ];
    let bits = equal.iter().fold(0, |bits, &is_set| bits * 2 + is_set as u32);
    for _ in 0..k % 3 {
        shape.grow(v.z);
    }
    let Shape::Ring(inner, _) = shape else { return vec4(shape.size(), bits as f32, 0.0, 0.0) };
    vec4(
        shape.size(),
        bits as f32,
        inner,
        if let Shape::Circle(radius) = other { radius } else { -1.0 },
    )
}

const AXES: [Axis; 3] = [Axis::Z, Axis::X, Axis::Y];

#[formula]
fn enums_without_data(Input { v, k, .. }: Input, _: &[Vec4]) -> Vec4 {
    let (mut axis, mut total) = (AXES[k as usize % 3], 0.0);
    while total < v.x + 2.0 {
        (axis, total) = match axis {
            Axis::X | Axis::Z => (Axis::Y, total + 0.5),
            Axis::Y => (if v.y > 0.0 { Axis::Z } else { Axis::X }, total + 0.25),
        };
    }
    vec4(total, axis as i32 as f32, axis as u8 as f32, 0.0)
}

#[formula]
struct Hit {
    t: f32,
    row: Option<usize>,
    shape: Shape,
}

#[formula]
struct Scene<'a> {
    rows: &'a [Vec4],
    scale: f32,
}

#[formula]
struct Walker<'a> {
    scene: &'a Scene<'a>,
    steps: u32,
}

#[formula]
impl<'a> Scene<'a> {
    fn new(rows: &'a [Vec4], scale: f32) -> Self {
        Self { rows, scale }
    }

    fn walker(&'a self) -> Walker<'a> {
        Walker { scene: self, steps: 0 }
    }

    fn cast(&self, v: Vec4) -> Hit {
        let miss = Hit { t: self.rows[0].w.abs() + 3.0, row: None, shape: Shape::Nothing };
        self.rows.iter().enumerate().fold(miss, |best, (i, row)| {
            let t = row.distance(v) * self.scale;
            if t < best.t {
                Hit { t, row: Some(i), shape: Shape::of(*row, i as u32) }
            } else {
                best
            }
        })
    }
}

#[formula]
impl Walker<'_> {
    fn step(&mut self) -> Vec4 {
        self.steps += 1;
        self.scene.rows[self.steps as usize]
    }
}

#[formula]
fn walk(walker: &mut Walker, steps: u32) {
    for _ in 0..steps {
        walker.step();
    }
}

#[formula]
fn structs_that_hold_tables(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    let part = &rows[2..3 + k as usize % 20];
    let (whole, near) = (Scene::new(rows, v.x.abs() + 1.0), Scene { rows: part, scale: 2.0 });
    let (hit, mut walker) = (near.cast(v), whole.walker());
    if k < 20 {
        walk(&mut walker, k);
    }
    let Scene { rows: held, .. } = near;
    let row = hit.row.and_then(|i| held.get(i)).map_or(Vec4::ZERO, |row| *row);
    walker.step() + row + vec4(hit.t, hit.shape.size(), whole.cast(v).t, 0.0)
}

#[formula]
enum Source<'a> {
    Rows(&'a [Vec4]),
    Everywhere(Vec4),
}

#[formula]
fn sample(source: &Source, i: usize) -> Vec4 {
    match source {
        Source::Rows(rows) => rows[i],
        Source::Everywhere(value) => *value,
    }
}

#[formula]
fn an_enum_that_holds_a_table(Input { v, k, .. }: Input, rows: &[Vec4]) -> Vec4 {
    sample(&Source::Rows(rows), k as usize % 23) + sample(&Source::Everywhere(v), 99)
}

agree!(enums_with_data enums_without_data structs_that_hold_tables an_enum_that_holds_a_table);

#[formula]
struct Crowd<'a> {
    grid: &'a Grid<f32, 3>,
    weights: &'a [f32],
}

#[formula]
fn crowding(grid: &Grid<f32, 3>, weights: &[f32], at: Vec3) -> f32 {
    let crowd = Crowd { grid, weights };
    let heavy = crowd.grid.near(at).any(|(j, _)| crowd.weights[j as usize] > 1.5);
    let first_three =
        crowd.grid.near(at).take(3).map(|(j, _)| crowd.weights[j as usize]).sum::<f32>();
    let others = crowd.grid.near(at).filter(|&(_, point)| point != at);
    let nearest = others.map(|(_, point)| point.distance(at)).min_by(f32::total_cmp);
    first_three + nearest.unwrap_or(9.0) + if heavy { 100.0 } else { 0.0 }
}

#[test]
fn a_struct_holds_a_grid_and_chains_run_over_its_neighbours() {
    let (points, weights): (Vec<_>, Vec<_>) =
        inputs(150).iter().map(|input| (input.v.truncate(), input.v.w)).unzip();
    let plain = Grid::new(&points[..], 0.9).unwrap();
    let expected: Vec<_> = points.iter().map(|&at| crowding(&plain, &weights, at)).collect();
    on_every_device(|device| {
        let (points, weights, mut out) =
            (device.upload(&points)?, device.upload(&weights)?, device.upload(&weights)?);
        let grid = Grid::new(&points, 0.9)?;
        fuse!(|mut out, points, table grid, table weights| out = crowding(grid, weights, points))?;
        assert_eq!(out.to_vec()?, expected);
        fuse!(|mut out, points, table grid, table weights| {
            let crowd = Crowd { grid, weights };
            let shape = if points.x > 0.0 { Shape::Circle(crowd.weights[0]) } else { Shape::Nothing };
            out = match shape {
                Shape::Circle(radius) => radius,
                _ => crowding(crowd.grid, crowd.weights, points),
            };
        })?;
        let first = weights.to_vec()?[0];
        let all = points.to_vec()?.into_iter().zip(&expected);
        assert_eq!(
            out.to_vec()?,
            all.map(|(at, &far)| if at.x > 0.0 { first } else { far }).collect::<Vec<_>>()
        );
        Ok(())
    });
}
