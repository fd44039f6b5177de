//! LLVM's machine IR, for any target. It lists every operand, so a description need only say what
//! its names mean.

mod history;
mod instruction;
mod lexer;
mod memory;
mod module;
mod names;
mod reader;

pub use reader::MIR;
