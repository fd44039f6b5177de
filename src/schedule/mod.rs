//! From a lowered block to an order. `driver` decides what is tried; the other folders hold passes.
//!
//! A pass takes an order or the graph, returns an order, and owns its working memory.

mod driver;
mod exact;
mod finish;
mod list;
mod options;
mod pressure;
mod random;
mod result;
mod scheduler;

pub use exact::Pruning;
pub use options::{Effort, Goal, Options, Strategy, renaming, without};
pub use result::{KernelSchedule, KernelWaits, Renamed, Schedule};
pub use scheduler::Scheduler;
