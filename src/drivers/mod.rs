//! The kinds of GPU. Each implements [`Driver`](crate::runtime::Driver), and nothing else knows which it is.

pub(crate) mod cuda;
pub(crate) mod interpreter;
