//! What the scheduler is told about code, and what follows from the machine's tables.

mod block;
pub(crate) mod effects;
mod instruction;
mod kernel;
mod place;

pub use block::{Block, Instructions};
pub use instruction::{Instruction, Operand};
pub use kernel::{Blocks, Kernel};
pub(crate) use place::{CELL_BYTES, low_bits};
pub use place::{Place, register};
