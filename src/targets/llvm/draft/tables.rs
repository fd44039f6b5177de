//! Asks the installed LLVM for its tables, by compiling a small program against it.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

#[derive(Deserialize)]
pub struct LlvmTables {
    pub version: String,
    pub triple: String,
    pub issue_width: u32,
    pub is_out_of_order: bool,
    pub load_latency: u32,
    /// The stack pointer's position in `registers`, or 0 if LLVM names none.
    pub stack_pointer: usize,
    /// The name and the number of each kind of unit.
    pub resources: Vec<(String, u32)>,
    pub opcodes: Vec<Opcode>,
    pub registers: Vec<Register>,
    pub classes: Vec<Class>,
}

#[derive(Deserialize)]
pub struct Opcode {
    pub name: String,
    pub kind: Kind,
    /// The registers that it touches without an operand for them.
    pub implicit: Vec<usize>,
    pub timing: Option<Timing>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Plain,
    Load,
    Store,
    Update,
    Branch,
    Jump,
    Call,
    /// It has effects that its operands do not show.
    Fixed,
    /// It is one of the opcodes that all targets share.
    Generic,
}

#[derive(Deserialize)]
pub struct Timing {
    pub latency: u32,
    /// The number by which an [`Advance`] names this kind of result.
    pub write: u32,
    pub slots: u32,
    /// Each resource that it holds, with the cycles.
    pub holds: Vec<(usize, u32)>,
    pub advances: Vec<Advance>,
    /// The number of registers that it reads.
    pub sources: u32,
    /// Whether the timing depends on the operands.
    pub varies: bool,
}

/// A source that may read one kind of result some cycles early. A `write` of 0 stands for every kind.
#[derive(Deserialize)]
pub struct Advance {
    pub source: u32,
    pub write: u32,
    pub cycles: i32,
}

#[derive(Deserialize)]
pub struct Register {
    pub name: String,
    /// Two registers overlap if they have a unit in common.
    pub units: Vec<u32>,
    pub is_reserved: bool,
    pub is_saved: bool,
    pub is_constant: bool,
}

#[derive(Deserialize)]
pub struct Class {
    pub name: String,
    pub bits: u32,
    pub members: Vec<usize>,
    /// Whether it holds a type that this CPU has.
    pub is_used: bool,
    pub holds_pointers: bool,
}

impl LlvmTables {
    pub fn read(config: &Path, cpu: &str, triple: Option<&str>) -> Result<Self, String> {
        let setting = |option: &str| output(Command::new(config).arg(option));
        let folder = tempfile::tempdir()
            .map_err(|error| format!("cannot make a temporary folder: {error}"))?;
        let (source, program) = (folder.path().join("tables.cpp"), folder.path().join("tables"));
        std::fs::write(&source, include_str!("tables.cpp"))
            .map_err(|error| format!("{}: {error}", source.display()))?;
        if !Path::new(setting("--includedir")?.trim()).join("llvm/CodeGen").is_dir() {
            return Err(format!(
                "`{}` leads to no headers of LLVM; on Debian they are in llvm-19-dev",
                config.display()
            ));
        }
        let mut compiler =
            Command::new(std::env::var_os("CXX").as_deref().unwrap_or(OsStr::new("c++")));
        compiler
            .arg(&source)
            .arg("-o")
            .arg(&program)
            .arg(format!("-Wl,-rpath,{}", setting("--libdir")?.trim()));
        // The layout of some of LLVM's classes depends on this macro, and its flags leave it out.
        compiler.args((setting("--assertion-mode")?.trim() != "ON").then_some("-DNDEBUG"));
        for option in ["--cxxflags", "--ldflags", "--libs", "--system-libs"] {
            compiler.args(setting(option)?.split_whitespace());
        }
        output(&mut compiler)?;
        let text = output(Command::new(program).arg(cpu).args(triple))?;
        serde_json::from_str(&text).map_err(|error| format!("cannot read LLVM's tables: {error}"))
    }
}

/// Runs a program, and returns what it prints. If it fails, the error is what it complained of.
fn output(command: &mut Command) -> Result<String, String> {
    let name = command.get_program().display().to_string();
    let done = command.output().map_err(|error| format!("cannot run `{name}`: {error}"))?;
    match (done.status.success(), String::from_utf8_lossy(&done.stderr).trim()) {
        (true, _) => Ok(String::from_utf8_lossy(&done.stdout).into_owned()),
        (false, "") => Err(format!("`{name}` ended with {}", done.status)),
        (false, complaint) => Err(complaint.to_owned()),
    }
}
