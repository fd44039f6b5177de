//! Finds `machine/*.toml`, checks them, and writes the list of modules and the registry.

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use sched_desc::Source;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=machine");
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(errors) => {
            eprintln!("{errors}");
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Result<(), Box<dyn Error>> {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir("machine")? {
        let entry = entry?;
        // Editors leave hidden lock and backup files beside the real ones.
        let hidden = entry.file_name().to_string_lossy().starts_with('.');
        if !hidden && entry.path().extension().is_some_and(|extension| extension == "toml") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    let sources = paths.iter().map(|path| Source::read(path)).collect::<Result<Vec<_>, _>>()?;
    let machines = sched_desc::compile_all(&sources)?;

    let (mut library, mut modules, mut registry) = (String::new(), String::new(), String::new());
    for Source { label, text, .. } in &sources {
        write!(library, ", {label:?} {text:?}")?;
    }
    for (Source { label, text, .. }, machine) in sources.iter().zip(&machines) {
        writeln!(modules, "sched_macros::machine!(crate, {label:?} {library});")?;
        let module = sched_desc::module_name(&machine.name);
        writeln!(registry, "built_in!(r#{module}, {label:?}, {text:?}),")?;
    }
    let template = std::fs::read_to_string("src/machine/macro.rs.in")?;
    println!("cargo::rerun-if-changed=src/machine/macro.rs.in");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    std::fs::write(out.join("modules.rs"), modules)?;
    std::fs::write(out.join("registry.rs"), format!("[{registry}]"))?;
    std::fs::write(out.join("macro.rs"), template.replace("BUILT_IN_SOURCES", &library))?;
    Ok(())
}
