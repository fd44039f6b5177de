//! Liveness, register pressure and interference of virtual registers.

mod flow;
mod interference;
mod liveness;
pub(crate) mod pressure;
mod solver;

pub(crate) use flow::Lists;
pub(crate) use interference::coalesce;
pub use liveness::Liveness;
pub use pressure::Pressure;
pub(crate) use solver::Solver;
