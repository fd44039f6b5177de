//! List scheduling: one core, and a pass for each priority rule on it.

mod accumulator;
mod calendar;
mod core;
mod critical_path;
mod guard;
mod guarded;
mod latency_groups;
mod lifo;
mod queues;
mod radix;
mod rank_set;
mod read_distance;
mod sethi_ullman;

pub use accumulator::Accumulator;
pub use core::Proposal;
pub use critical_path::CriticalPath;
pub use guarded::{Guarded, Hoisting, LONGEST_JUMP};
pub use latency_groups::LatencyGroups;
pub use lifo::Lifo;
pub use read_distance::ReadDistance;
pub use sethi_ullman::{SethiUllman, Variant};
