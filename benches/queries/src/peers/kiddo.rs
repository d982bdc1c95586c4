//! kiddo's immutable tree. On one thread, its batches are no faster than a loop.

use std::num::NonZero;

use alinea::Vec3;
use kiddo::{ImmutableKdTree, SquaredEuclidean};

use crate::race::{Entry, Library};
use crate::rows::{SEVERAL, Work};
use crate::scenes::Scene;

type Metric = SquaredEuclidean<f32>;

pub struct Kiddo;

impl Library for Kiddo {
    fn entries<'a>(&'a self, scene: &'a Scene, work: &'a Work) -> Vec<Entry<'a>> {
        let arrays = bytemuck::cast_slice::<Vec3, [f32; 3]>;
        let build =
            move || ImmutableKdTree::<f32, 3>::new_from_slice(arrays(&scene.vertices)).unwrap();
        let distance = |p: Vec3, index: &u32| p.distance(scene.vertices[*index as usize]);
        vec![match work {
            Work::BuildPoints => Entry::of("kiddo", build),
            Work::Nearest(points) => {
                let tree = build();
                let nearest =
                    move |p: Vec3| tree.query(&p.to_array()).nearest_one::<Metric>().execute().item;
                Entry::each("kiddo", points, nearest, distance)
            }
            Work::SeveralNearest(points) => {
                let (tree, count) = (build(), NonZero::new(SEVERAL).unwrap());
                let last = move |p: Vec3| {
                    tree.query(&p.to_array()).nearest_n::<Metric>(count).execute()[SEVERAL - 1].item
                };
                Entry::each("kiddo", points, last, distance)
            }
            _ => return Vec::new(),
        }]
    }
}
