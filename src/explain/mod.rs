//! Why an order takes the cycles that it does, for callers and for the report.

mod dependence;
mod queries;
mod replay;

pub use dependence::Dependence;
pub use queries::{dependences, timeline, timeline_renamed, timeline_with_waits};
pub use replay::{Issue, Replayer, Stall};
