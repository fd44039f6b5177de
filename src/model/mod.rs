//! What an order costs: its cycles, its register pressure, and the least that either can be.

pub mod bounds;
mod clock;
pub mod counters;
pub mod cycles;
mod levels;
mod pressure;
mod problem;
pub mod waited;
mod walker;

pub use clock::Clock;
pub use levels::{FILES, GENERAL, Levels, Pressure, highest, is_within, raised, sum, with_level};
pub use pressure::{Meter, PressureModel, TouchId, Users};
pub use problem::Problem;
pub use walker::Walker;
