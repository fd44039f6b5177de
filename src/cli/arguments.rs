//! Defines the command's arguments. The doc comments on the subcommands and options are the help text.

use std::ops::Range;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};

use super::messages::{Failure, description_failure};
use crate::report::GraphFormat;
use crate::schedule::Loads;
use crate::targets::FORMATS;
use crate::text::{Format, ListedKernel, Listing};
use crate::{Effort, Error, Goal, Machine, Objective, Options, Strategy};

const EXAMPLES: &str = "\
Examples:
  gensched tune -- ./application ARGS                 time its kernels on your GPU, and keep the winners
  gensched run -- ./application ARGS                  the unchanged application, with them
  gensched schedule program.bin --rename -o fast.bin  an Intel program binary, with new registers
  gensched schedule kernel.asm --rename -o fast.asm   Intel assembly, for the platform in its header
  gensched schedule *.sched --registers 104 -o out/   kernel text, within 104 registers
  gensched schedule -m sparc-v9 x.s -o y.s            SPARC assembly
  gensched schedule k.mir -o new.mir                  MIR from `llc -stop-before=machine-scheduler`
  gensched schedule k.asm --effort optimal --stats s.json
  gensched verify kernel.asm fast.asm
  gensched report kernel.asm --rename -o report.html
  gensched graph kernel.asm --blocks 2 | dot -Tsvg > graph.svg
  gensched machine check my-gpu.toml

Exit status: 0 done, 1 bad input, an illegal order or a refusal under --strict, 2 bad usage.
`run` and `tune` end as their application does.";

/// An instruction scheduler generated from machine descriptions. All cycle counts come from a model.
#[derive(Parser)]
#[command(name = "gensched", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Reorder the instructions of each block
    #[command(after_help = EXAMPLES)]
    Schedule(ScheduleArguments),
    /// Run an OpenCL or Level Zero application with its kernels scheduled
    #[cfg(has_layer)]
    Run(super::application::RunArguments),
    /// Run an application, time our versions of its kernels against the driver's, and keep the winners
    #[cfg(has_layer)]
    Tune(super::application::TuneArguments),
    /// List or clear the programs and winners that `run` and `tune` have stored
    #[cfg(has_layer)]
    Cache(super::application::CacheArguments),
    /// Confirm that AFTER is a legal reordering or renaming of BEFORE, or that one file has all its waits
    Verify {
        /// The original file, or the only file to check
        before: PathBuf,
        /// The scheduled file
        after: Option<PathBuf>,
        #[command(flatten)]
        reading: Reading,
    },
    /// Show where a kernel's cycles go, as text or, with `-o FILE.html`, as a web page
    Report {
        #[command(flatten)]
        files: OneInput,
        /// Show every block and every stall, not only the costliest
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        tuning: Tuning,
    },
    /// Write each block's dependence graph, or each kernel's control flow
    Graph {
        #[command(flatten)]
        files: OneInput,
        #[arg(long, default_value = "dot")]
        format: GraphFormat,
        /// Write the control flow, with loop depths and live physical registers
        #[arg(long, conflicts_with = "blocks")]
        flow: bool,
        #[command(flatten)]
        choice: BlockChoice,
    },
    /// Remove each copy whose source and destination can share a register
    Coalesce(OneInput),
    /// List, show and check machine descriptions
    #[command(subcommand)]
    Machine(MachineCommand),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum MachineCommand {
    /// List the built-in machines
    List,
    /// Print a machine with all that it inherits, and where each value came from
    Show {
        #[arg(value_name = "NAME|FILE.toml")]
        machine: PathBuf,
    },
    /// Report everything that is wrong with a description
    Check { file: PathBuf },
    /// Print a first description of a CPU, from the tables of the installed LLVM
    ///
    /// This needs a C++ compiler and LLVM's headers, which Debian has in llvm-19-dev.
    Draft {
        /// The CPU, by its name for `llc -mcpu`
        #[arg(long = "llvm", value_name = "CPU")]
        cpu: String,
        /// LLVM's target triple [default: that of a target which has the CPU, of 64 bits if there is one]
        #[arg(long)]
        triple: Option<String>,
        /// The llvm-config of the LLVM to ask
        #[arg(long, value_name = "PROGRAM", default_value = "llvm-config-19")]
        llvm_config: PathBuf,
    },
    /// Rewrite a description in the newest format, keeping its comments
    Upgrade {
        file: PathBuf,
        /// Where to write; `-` is standard output [default: in place of FILE]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Print the JSON Schema of descriptions
    Schema,
}

#[derive(Args)]
pub struct OneInput {
    /// A .sched, .asm, .s or .mir file, or a program binary; `-` is standard input
    pub input: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

#[derive(Args)]
pub struct ScheduleArguments {
    /// Files to schedule; `-` is standard input
    #[arg(default_value = "-", value_name = "INPUT")]
    pub inputs: Vec<PathBuf>,
    /// Where to write: a file, or a folder in which each result keeps its input's name [default:
    /// standard output]
    #[arg(short, long, value_name = "PATH")]
    pub output: Option<PathBuf>,
    /// Write statistics as JSON: the totals, and an entry for each kernel
    #[arg(long, value_name = "FILE.json")]
    pub stats: Option<PathBuf>,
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
    /// The name of a built-in machine, or a description file [default: the machine that the input names]
    #[arg(short, long, value_name = "NAME|FILE.toml")]
    machine: Option<PathBuf>,
    /// The input's syntax [default: by its extension]
    #[arg(long, value_parser = format_by_name())]
    pub syntax: Option<&'static Format>,
}

fn format_by_name() -> impl TypedValueParser<Value = &'static Format> {
    let value =
        |it: &Format| PossibleValue::new(it.names[0]).aliases(&it.names[1..]).help(it.about);
    PossibleValuesParser::new(FORMATS.map(value)).try_map(|name| {
        FORMATS.into_iter().find(|it| it.names.contains(&name.as_str())).ok_or("no such syntax")
    })
}

impl Reading {
    /// Loads the machine that `--machine` names, if any. Also returns the paths of the description
    /// files that were read.
    pub fn machine(&self) -> Result<(Option<Machine>, Vec<PathBuf>), Failure> {
        let Some(given) = &self.machine else { return Ok((None, Vec::new())) };
        let name = given.to_string_lossy();
        match Machine::built_in(&name) {
            Some(machine) => Ok((Some(machine), Vec::new())),
            None if names_a_file(given) => {
                let (machine, paths) = Machine::compile(sched_desc::Source::read(given))
                    .map_err(description_failure)?;
                Ok((Some(machine), paths))
            }
            None => Err(description_failure(Machine::unknown(&name))),
        }
    }
}

pub fn names_a_file(machine: &Path) -> bool {
    machine.extension().is_some_and(|extension| extension == "toml") || machine.exists()
}

#[derive(Args, Default)]
pub struct Tuning {
    /// After register allocation, also change registers, remove copies and choose forms, where that is faster
    #[arg(long)]
    pub rename: bool,
    /// Fail if a kernel is left unchanged for any reason other than having nothing to gain
    #[arg(long)]
    pub strict: bool,
    /// How many threads work on the files and kernels [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// What to minimise before register allocation [default: latency]
    #[arg(long)]
    goal: Option<Goal>,
    /// How many general registers may be live at once. FILE limits another register file, named by its
    /// class or prefix. May be repeated [default: what the machine can allocate]
    #[arg(long, value_name = "[FILE=]N", value_delimiter = ',', value_parser = register_limit)]
    registers: Vec<RegisterLimit>,
    /// How long to look for a better order
    #[arg(long, default_value = "default")]
    effort: Effort,
    /// Use only this rule to order the instructions, instead of taking the best of several
    #[arg(long, value_name = "NAME")]
    strategy: Option<Strategy>,
    /// What to be fast at, after allocation on a GPU [default: full-unit, with --rename]
    #[arg(long)]
    objective: Option<Objective>,
    /// How often loops run: each whose code does not show it, or the one at this label; may be repeated [default: 8]
    #[arg(long, value_name = "[LABEL=]N", value_delimiter = ',', value_parser = trip_count)]
    trips: Vec<(Option<String>, u32)>,
    #[arg(skip)]
    loads: Option<Loads>,
    #[command(flatten)]
    pub choice: BlockChoice,
}

fn trip_count(text: &str) -> Result<(Option<String>, u32), String> {
    let (label, count) =
        text.rsplit_once('=').map_or((None, text), |(label, count)| (Some(label.into()), count));
    count
        .parse()
        .ok()
        .filter(|&it| it > 0)
        .map(|it| (label, it))
        .ok_or_else(|| "expected a number of trips, of at least 1".into())
}

impl Tuning {
    pub fn of(rename: bool, effort: Effort, objective: Objective, loads: Option<Loads>) -> Self {
        Self { rename, effort, objective: Some(objective), loads, ..Self::default() }
    }

    pub fn threads(&self) -> Result<rayon::ThreadPool, Failure> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, usize::from));
        let pool = threads.use_current_thread().build();
        pool.map_err(|error| Failure(format!("error: cannot start threads: {error}")))
    }

    /// Returns a warning for each option that has no effect on this file.
    pub fn warnings(&self, label: &Path, listings: &[&Listing<'_>]) -> Vec<String> {
        let renames = self.rename;
        let is_for_registers = |it: &Strategy| {
            !matches!(it, Strategy::CriticalPath | Strategy::ReadDistance | Strategy::Lifo)
        };
        let idle = [
            (!self.registers.is_empty() && !renames, "--registers has no effect"),
            (self.goal.is_some_and(|it| it != Goal::Latency), "--goal has no effect"),
            (
                self.strategy.as_ref().is_some_and(is_for_registers),
                "this --strategy does not apply, and critical-path runs in its place",
            ),
        ];
        let kernels =
            || listings.iter().flat_map(|it| &it.kernels).filter(|it| !it.blocks.is_empty());
        let idle = idle.into_iter().filter(|it| it.0 && kernels().any(|it| it.values.is_empty()));
        let is_label =
            |name: &&String| kernels().any(|it| it.blocks.iter().any(|block| block.name == *name));
        let unknown = self.trips.iter().filter_map(|it| it.0.as_ref()).filter(|it| !is_label(it));
        let unknown = unknown.map(|name| {
            format!("--trips names {}, which starts no block", crate::error::quoted(name))
        });
        let warnings = idle
            .map(|(_, what)| format!("on a kernel without virtual registers, {what}"))
            .chain(unknown);
        let not_renamed =
            kernels().filter(|_| renames).filter_map(|kernel| match kernel.machine.tables() {
                _ if !kernel.values.is_empty() => {
                    Some("on a kernel with virtual registers, --rename has no effect".into())
                }
                tables if tables.renaming.files == 0 => Some(format!(
                    "--rename has no effect, as {} lists no file under [renaming]",
                    tables.name
                )),
                _ => None,
            });
        warnings.chain(not_renamed).chain(self.choice.warning(label, listings)).collect()
    }

    /// Returns the scheduler's options for one kernel. `first_block` is the number of the kernel's
    /// first block, counted through its file.
    pub fn options(&self, listed: &ListedKernel<'_>, first_block: usize) -> Result<Options, Error> {
        let machine = &listed.machine;
        let Self { goal, effort, strategy, .. } = *self;
        let within_kernel = |number: usize| number.saturating_sub(first_block);
        let blocks =
            self.choice.blocks.as_ref().map(|it| within_kernel(it.start)..within_kernel(it.end));
        let objective = self.objective.or(self.rename.then(Objective::default));
        let mut options = Options { goal, effort, strategy, blocks, objective, ..Options::new() };
        (options.reallocates, options.reforms, options.loads) = (true, true, self.loads);
        for (label, trips) in &self.trips {
            let block = label
                .as_ref()
                .and_then(|label| listed.blocks.iter().position(|it| it.name == label));
            options.stated_trips.extend(block.map(|block| (block, *trips)));
            options.usual_trips = if label.is_none() { Some(*trips) } else { options.usual_trips };
        }
        for RegisterLimit { file, registers } in &self.registers {
            let files = || machine.tables().allocatable_files();
            let found = files().position(|it| {
                file.as_ref().is_none_or(|name| it.class == *name || it.name == *name)
            });
            let unknown = || {
                let known: Vec<&str> = files().map(|it| it.class.as_ref()).collect();
                let (name, known) = (file.as_deref().unwrap_or_default(), known.join(", "));
                Error::general(format!(
                    "--registers: {} allocates no file `{name}`, only: {known}",
                    machine.name()
                ))
            };
            options.registers[found.ok_or_else(unknown)?] = Some(*registers);
        }
        Ok(options)
    }
}

#[derive(Clone)]
struct RegisterLimit {
    file: Option<String>,
    registers: u32,
}

fn register_limit(text: &str) -> Result<RegisterLimit, &'static str> {
    let (file, count) =
        text.split_once('=').map_or((None, text), |(file, count)| (Some(file.into()), count));
    match count.parse() {
        Ok(registers @ 1..=65536) => Ok(RegisterLimit { file, registers }),
        _ => Err("expected a number from 1 to 65536, as in 104 or scalar=80"),
    }
}

#[derive(Args, Default)]
pub struct BlockChoice {
    /// Work only on these blocks, which are counted from 0 through each file, as `report` shows them
    #[arg(long, value_name = "FIRST[-LAST]", value_parser = block_range)]
    blocks: Option<Range<usize>>,
}

impl BlockChoice {
    pub fn warning(&self, label: &Path, listings: &[&Listing<'_>]) -> Option<String> {
        let count: usize = listings.iter().map(|listing| listing.block_count()).sum();
        let first = self.blocks.as_ref()?.start;
        (first >= count).then(|| {
            format!(
                "{}: --blocks names no block: the file has {count}, counted from 0",
                label.display()
            )
        })
    }

    pub fn is_all(&self) -> bool {
        self.blocks.is_none()
    }

    pub fn includes(&self, number: usize) -> bool {
        self.blocks.as_ref().is_none_or(|blocks| blocks.contains(&number))
    }
}

fn block_range(text: &str) -> Result<Range<usize>, &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse::<usize>(), last.parse::<usize>()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..last.saturating_add(1)),
        _ => Err("expected a block's number, or the first and the last, as in 3-7"),
    }
}
