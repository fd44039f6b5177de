//! What the scheduler is told about code.

mod block;
mod exit;
mod instruction;
mod kernel;
mod lanes;
mod occupancy;
mod place;
mod renaming;
mod step;
mod wait;

pub use block::{Block, Instructions};
pub use exit::Exit;
pub use instruction::{Instruction, Operand};
pub use kernel::{Blocks, Kernel};
pub use lanes::{Lane, Masking, TABLE_BYTES};
pub use occupancy::Occupancy;
pub use place::{CELL_BYTES, CELL_SHIFT, Place, low_bits, register};
pub use renaming::{Move, Moves};
pub use step::Step;
pub use wait::{Demand, Given, Marks, Pipe, Pipes, Site, Wait, WaitedStep};
