//! Reads and rewrites Intel's program binaries, which are ELF files called zebins, and archives of them.
//!
//! Each kernel's code goes through Intel's assembler to text and back (`text`), so it is scheduled as
//! any assembly is. The file around the code is patched in place (`patch`), so that everything that
//! does not refer to the code keeps its bytes. `compare` verifies a new file against the old. It
//! decodes both with the same assembler, so it does not prove that the assembler is right.
//!
//! This folder may import the format of `assembly` and the top-level modules from `scratch` to
//! `text`, but no other target.

mod assembler;
mod compare;
mod container;
mod debug;
mod device;
mod elf;
mod info;
mod mark;
mod patch;
mod text;

pub use assembler::{Assembler, PROGRAM as ASSEMBLER};
pub use container::{Container, Member, is_binary};
pub use elf::PATCH_TOKENS;
pub use text::{Decoded, Encoded, NewText, title};
