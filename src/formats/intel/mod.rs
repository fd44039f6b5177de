//! Intel GPU assembly, as the compiler dumps it or `iga64 -d` prints it.

mod annotations;
mod chains;
mod footprint;
mod hazards;
mod message;
mod operand;
mod pattern;
mod reader;
mod statement;

pub use reader::INTEL;
