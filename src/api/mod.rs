//! The library's public calls: the scheduler, the checks of its results, timelines and liveness.
//!
//! Each call is a thin wrapper. It looks up the machine's target, runs the engine, a checker or an
//! analysis on the caller's code, and returns the result in public types.
//!
//! This module may import the layers up to `targets`.

mod checks;
mod liveness;
#[allow(missing_docs, reason = "reached only through `__private`")]
pub mod llvm;
mod results;
mod scheduler;
mod timelines;

pub use checks::{check_renamed, check_waits};
pub use liveness::Liveness;
pub use results::{KernelWaits, Renamed};
pub use scheduler::Scheduler;
pub use timelines::{
    dependences, issue_cycles_along, timeline, timeline_renamed, timeline_with_waits,
};
