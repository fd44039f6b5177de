//! All policy. `kernel` sets the register limits, and `block` runs the passes within them.

mod block;
mod budget;
mod kernel;
mod orders;

pub use block::{Driver, Request};
pub use budget::Allowance;
pub use kernel::schedule_kernel;
