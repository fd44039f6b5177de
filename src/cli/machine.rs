//! Runs `gensched machine`, which lists, shows, checks, drafts and upgrades machine descriptions.

use std::path::Path;

use sched_desc::{Compiled, Setting, Source};

use super::arguments::{MachineCommand, names_a_file};
use super::messages::{Failure, description_failure, tell};
use super::output;
use crate::Machine;
use crate::machine::library;
use crate::targets::llvm::draft::draft;

pub fn run(command: &MachineCommand) -> Result<(), Failure> {
    output::print(&match command {
        MachineCommand::List => {
            let width = Machine::all_built_in().map(|it| it.name().len()).max().unwrap_or(0);
            Machine::all_built_in().map(|machine| summary(machine.tables(), width)).collect()
        }
        MachineCommand::Show { machine } => show(&compile(machine)?.settings),
        MachineCommand::Check { file } => {
            format!("ok: {}", summary(&compile_file(file)?.tables, 10))
        }
        MachineCommand::Draft { cpu, triple, llvm_config } => {
            draft(llvm_config, cpu, triple.as_deref())
                .map_err(|cause| Failure(format!("error: {cause}")))?
        }
        MachineCommand::Upgrade { file, output } => return upgrade(file, output.as_deref()),
        MachineCommand::Schema => format!("{:#}\n", sched_desc::json_schema().as_value()),
    })
}

fn upgrade(file: &Path, output: Option<&Path>) -> Result<(), Failure> {
    let source = Source::read(file).map_err(description_failure)?;
    let text = sched_desc::upgraded_text(&source, &library()).map_err(description_failure)?;
    if text == source.text && output.is_none() {
        tell(&format!("{} is in the newest format already", file.display()));
        return Ok(());
    }
    output::write(Some(output.unwrap_or(file)), text)
}

fn summary(tables: &sched_desc::tables::Tables, width: usize) -> String {
    let opcodes = tables.opcodes.iter().filter(|opcode| opcode.supported).count();
    let (count, bytes) = (tables.files[0].count, tables.files[0].bytes);
    let line = format!(
        "{:<width$} {opcodes:>3} opcodes, {count:>3} registers of {bytes:>2} bytes  {}",
        tables.name,
        tables.platforms.join(" ")
    );
    format!("{}\n", line.trim_end())
}

fn compile_file(path: &Path) -> Result<Compiled, Failure> {
    Source::read(path)
        .and_then(|source| sched_desc::compile(&source, &library()))
        .map_err(description_failure)
}

fn compile(given: &Path) -> Result<Compiled, Failure> {
    let (name, library) = (given.to_string_lossy(), library());
    match Machine::all_built_in().position(|machine| machine.name() == name) {
        Some(at) => sched_desc::compile(&library[at], &library).map_err(description_failure),
        None if names_a_file(given) => compile_file(given),
        None => Err(description_failure(Machine::unknown(&name))),
    }
}

/// Formats the settings as valid TOML that extends no other file. A comment beside each key gives its origin.
fn show(settings: &[Setting]) -> String {
    let (mut out, mut section) = (String::new(), None);
    for Setting { path, value, origin } in settings {
        let (table, key) = path.split_at(usize::from(path.len() > 1));
        if table.first() != section {
            section = table.first();
            out += &format!("\n[{}]\n", table.join("."));
        }
        let comment = if path == &["extends"] { "# " } else { "" };
        out += &format!(
            "{:<64} # {}\n",
            format!("{comment}{} = {value}", key.join(".")),
            origin.escape_debug()
        );
    }
    out
}
