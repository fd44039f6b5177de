//! All policy. `kernel` sets the register limits, and `block` runs the passes within them.
//! `waits` then finishes the code for a scoreboard. With renaming, `rename` runs both of them on
//! the input and on its own proposal, which `stretch` makes a part of a block at a time.

mod block;
mod budget;
mod kernel;
mod orders;
mod rename;
mod steps;
mod stretch;
mod waits;

pub use block::{Driver, Request};
pub use budget::Allowance;
pub use kernel::schedule_kernel;
pub use rename::{Renaming, schedule_renamed};
pub use waits::add_waits;
