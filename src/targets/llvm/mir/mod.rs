//! Reads LLVM's machine IR (MIR), for any target.
//!
//! MIR lists every operand of an instruction, even the implicit ones, so a description need only say
//! what the names of the opcodes, registers and classes mean. An instruction with an unknown opcode or
//! register becomes a barrier. `flags` keeps `undef` and `killed` correct when instructions move.
//!
//! This folder may import `text` and all that lies below it, but no other target.

mod flags;
mod history;
mod instruction;
mod lexer;
mod memory;
mod module;
mod reader;
mod source_lines;

pub use reader::MIR;
