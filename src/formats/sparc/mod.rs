//! SPARC assembly, as the GNU assembler takes it.

mod lexer;
mod operands;
mod pins;
mod reader;

pub use reader::SPARC;
