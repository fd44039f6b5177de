//! Passes over a whole kernel.

mod coalesce;
pub mod rename;
mod seams;
mod waits;

pub use coalesce::{Coalescing, coalesce};
pub use seams::{drop_last_fillers, drop_needless_fillers};
pub use waits::{Plan, write_waits};
