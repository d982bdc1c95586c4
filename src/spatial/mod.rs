//! Finding neighbours, the nearest points, and where a ray meets a mesh, on the host or on any device.
//!
//! | for | use | manual |
//! | --- | --- | --- |
//! | all points within one radius | [`Grid`] | `docs/simulation.md` |
//! | rays, closest points and distances to triangles | [`Mesh`] | `docs/queries.md` |
//! | the nearest points, at any distance | [`PointTree`] | `docs/queries.md` |
//! | the boxes that a box or a ray meets | [`Bvh`] | `docs/queries.md` |

mod answers;
mod bvh;
mod cells;
mod grid;
mod inside;
mod lanes;
mod mesh;
mod neighbours;
mod periodic;
mod point_tree;
mod queries_in_lanes;
mod tree;

pub use answers::{Closest, Hit};
pub use bvh::{Bvh, DeviceBvh};
pub use grid::{DeviceGrid, Grid};
pub use mesh::{DeviceMesh, Mesh};
pub use point_tree::{DevicePointTree, PointTree};
