//! The command line's grammar.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::{Failure, description_failure};
use crate::syntax::Syntax;
use crate::{Effort, Goal, Machine, Options, Strategy};

/// An instruction scheduler generated from machine descriptions. All cycles are modelled.
#[derive(Parser)]
#[command(name = "gensched", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Reorder the instructions of each block
    Schedule(ScheduleArguments),
    /// Confirm that AFTER is a legal reordering of BEFORE
    Verify {
        /// The original
        before: PathBuf,
        /// The reordered file
        after: PathBuf,
        #[command(flatten)]
        reading: Reading,
    },
    /// Remove the copies whose two sides can share a register
    Coalesce {
        /// Kernel text with virtual registers; `-` is standard input
        input: PathBuf,
        /// [default: standard output]
        #[arg(short, long, value_name = "PATH")]
        output: Option<PathBuf>,
        #[command(flatten)]
        reading: Reading,
    },
}

#[derive(Args)]
pub struct ScheduleArguments {
    /// Files to schedule; `-` is standard input
    #[arg(default_value = "-", value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// A file, or a folder in which each result keeps its input's name [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write totals, and a row for each kernel
    #[arg(long, value_name = "FILE.json")]
    pub stats: Option<PathBuf>,
    /// Threads to spread files and kernels over [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Print no summary and no progress bar
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub reading: Reading,
    #[command(flatten)]
    pub tuning: Tuning,
}

#[derive(Args)]
pub struct Reading {
    /// A built-in machine or a description [default: the one that the input names]
    #[arg(short, long, value_name = "NAME|FILE.toml")]
    machine: Option<PathBuf>,
    /// The input's syntax [default: by its extension]
    #[arg(long)]
    pub syntax: Option<Syntax>,
}

impl Reading {
    pub(super) fn machine(&self) -> Result<Option<Machine>, Failure> {
        let Some(given) = &self.machine else { return Ok(None) };
        let name = given.to_string_lossy();
        match Machine::built_in(&name) {
            Some(machine) => Ok(Some(machine)),
            None if names_a_file(given) => {
                Machine::load(given).map(Some).map_err(description_failure)
            }
            None => Err(description_failure(Machine::unknown(&name))),
        }
    }
}

pub fn names_a_file(machine: &std::path::Path) -> bool {
    machine.extension().is_some_and(|extension| extension == "toml") || machine.exists()
}

#[derive(Args)]
pub struct Tuning {
    /// What to minimise before allocation [default: latency]
    #[arg(long)]
    goal: Option<Goal>,
    /// General registers that may be live at once [default: what the machine can allocate]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65536))]
    registers: Option<u32>,
    /// How long to look for a better order
    #[arg(long, default_value = "default")]
    effort: Effort,
    /// Try this one rule, in place of taking the best of several
    #[arg(long, value_name = "NAME")]
    strategy: Option<Strategy>,
}

impl Tuning {
    pub fn options(&self) -> Options {
        Options {
            goal: self.goal,
            registers: self.registers,
            strategy: self.strategy,
            effort: self.effort,
            ..Options::new()
        }
    }
}
