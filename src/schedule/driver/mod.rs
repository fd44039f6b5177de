//! All policy. `kernel` sets the register limits, and `block` runs the passes within them.
//! `waits` then finishes the code for a scoreboard.

mod block;
mod budget;
mod kernel;
mod orders;
mod waits;

pub use block::{Driver, Request};
pub use budget::Allowance;
pub use kernel::schedule_kernel;
pub use waits::add_waits;
