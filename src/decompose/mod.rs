//! Taking matrices and transforms apart, and solving linear systems.

mod eigen;
mod jacobi;
mod qr;
mod solve;
mod svd;
mod transform;
