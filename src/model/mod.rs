//! The cost model, which gives an order's cycles and register pressure, and lower bounds on both.
//!
//! One thread issues in order. `clock` keeps its time, and `simulator` runs a whole order on that clock,
//! together with the machine's scheme of waits if it has one. `pressure` counts the live bytes after any
//! set of nodes, so a search can do and undo nodes in any legal order, as `walker` does. A `Problem`
//! joins a block's graph and its pressure model for the passes. The model chooses no order itself.
//!
//! This folder may import the top-level modules from `scratch` to `graph`.

pub mod bounds;
mod clock;
mod first_fit;
mod lives;
mod pace;
mod parts;
mod pressure;
mod problem;
mod simulator;
mod unit;
mod wait_clock;
mod walker;

pub use clock::Clock;
pub use first_fit::{FirstFit, Packing, Turns};
pub use lives::{clauses, in_order};
pub use pace::{Pace, threads_with};
pub use pressure::{Meter, PressureModel, TouchId, Users};
pub use problem::Problem;
pub use simulator::{Cause, Issued, Simulator};
pub use unit::{Code, Work};
pub use wait_clock::{Interlocked, NextLine, OwnedClock, WaitClock};
pub use walker::Walker;
