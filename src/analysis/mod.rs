//! What holds across blocks: control flow, loops, liveness and interference.

mod boundary;
mod flow;
mod interference;
mod loops;
mod program;
mod queries;
mod registers;
mod values;

pub use boundary::{Boundary, StatedBoundary};
pub use flow::{BlockId, Flow};
pub use interference::{ValueCopy, copy_at, interferences};
pub use loops::loop_depths;
pub use program::Program;
pub use queries::Liveness;
pub use registers::RegisterLiveness;
pub use values::ValueLiveness;
