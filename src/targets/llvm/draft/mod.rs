//! Writes a first description of a CPU from the installed LLVM's own tables.
//!
//! Whatever the tables do not say is marked `UNKNOWN` in a comment. The draft then takes the choice that keeps
//! code correct, so it works without an edit.

mod opcodes;
mod registers;
mod spelling;
mod tables;

use std::path::Path;

use tables::LlvmTables;

/// Returns the text of a description. `config` is the `llvm-config` of the LLVM to ask.
pub fn draft(config: &Path, cpu: &str, triple: Option<&str>) -> Result<String, String> {
    let tables = &LlvmTables::read(config, cpu, triple)?;
    let (LlvmTables { version, triple, .. }, files) = (tables, registers::Files::new(tables)?);
    let caveat = match tables.is_out_of_order {
        true => {
            "# UNKNOWN: this CPU runs out of order, and gensched models one that runs in order.\n"
        }
        false => "",
    };
    Ok(format!(
        "# A draft for {cpu} on {triple}. Each comment that starts with UNKNOWN marks\n\
         # something that LLVM's tables do not say.\n{caveat}\
         format = 3\nname = {cpu:?}\nplatforms = [{cpu:?}]\nsources = [\"The tables of LLVM {version}\"]\n\n\
         syntax = \"mir\"\n\n\
         # UNKNOWN: which address spaces are apart. All are taken to be one.\n\
         [memory]\nmemory = {{ bytes = 128 }}\n\n{}\n{}\n{}",
        files.registers(),
        opcodes::describe(tables),
        files.classes(),
    ))
}
