//! Finds `machine/*.toml`, checks them, and writes the list of modules and the registry. It also compiles the
//! layer, which the command carries within itself.

use std::env;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use sched_desc::Source;

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=machine");
    match generate().and_then(|()| compile_layer()) {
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
    let out = PathBuf::from(env::var("OUT_DIR")?);
    std::fs::write(out.join("modules.rs"), modules)?;
    std::fs::write(out.join("registry.rs"), format!("[{registry}]"))?;
    std::fs::write(out.join("macro.rs"), template.replace("BUILT_IN_SOURCES", &library))?;
    Ok(())
}

/// Cargo cannot yet hand one crate's shared library to another, so this calls the compiler itself.
fn compile_layer() -> Result<(), Box<dyn Error>> {
    println!("cargo::rustc-check-cfg=cfg(has_layer)");
    let target = env::var("TARGET")?;
    if env::var_os("CARGO_FEATURE_CLI").is_none() || target != "x86_64-unknown-linux-gnu" {
        return Ok(());
    }
    println!("cargo::rerun-if-changed=layer");
    println!("cargo::rustc-cfg=has_layer");
    let mut rustc = Command::new(env::var("RUSTC")?);
    rustc.args(["layer/lib.rs", "--edition=2024", "--crate-type=cdylib", "--target", &target]);
    rustc.args(["--crate-name=gensched_layer", "--out-dir", &env::var("OUT_DIR")?]);
    // A loader may close the library, whose handlers must still be there when the process exits.
    rustc.args(["-Cstrip=symbols", "-Clink-arg=-Wl,-z,nodelete"]);
    // It has its own unwinder. Preloading the system's would hide a newer one that the application brings.
    rustc.arg("-lstatic:+whole-archive,-bundle=gcc_eh");
    rustc.args((env::var("PROFILE")? == "release").then_some("-O"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    match rustc.status()?.success() {
        true => Ok(()),
        false => Err("the layer does not compile".into()),
    }
}
