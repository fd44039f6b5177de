//! Defines the options by which a caller controls scheduling.

use std::ops::Range;

use sched_desc::tables::Tables;

use super::exact::{Pruning, Prunings};
use crate::analysis::{FILES, GENERAL, USUAL_TRIPS};
use crate::error::Error;
use crate::ir::{Exit, Occupancy};
use crate::place::Place;

/// The figure to minimise before allocation. After allocation, the goal is always the fewest cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Goal {
    /// The fewest cycles, within the register limit.
    Latency,
    /// The lowest peak of live registers, with the general registers first.
    Pressure,
    /// The fewest cycles, for a kernel that another scheduler has already ordered. The kernel keeps the
    /// register mode of that order, and a block changes only for a clear gain.
    Refine,
}

/// What a finished kernel should be fast at, on a machine that runs many threads. Whichever is chosen, a
/// change is kept only if it loses at neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Objective {
    /// The throughput of an execution unit that is full of threads.
    #[default]
    FullUnit,
    /// The time of one thread, for launches that are too small to fill the GPU.
    OneThread,
}

/// What a kernel's loads are assumed to do at the caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Loads {
    Hit,
    Miss,
}

/// How long to look for a better order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Effort {
    /// One pass, for just-in-time use.
    Fast,
    /// A few passes, until an order meets the lower bound.
    #[default]
    Default,
    /// Branch and bound, for a fixed number of steps.
    Optimal,
}

/// A rule for choosing the next instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Strategy {
    /// The longest path to the end of the block first.
    CriticalPath,
    /// Beignet's rule: loads and what feeds them first.
    ReadDistance,
    /// The instruction that became ready last goes first, with no regard to latencies.
    Lifo,
    /// Bottom-up, the operand that needs the most registers first.
    SethiUllman,
    /// The critical path first, within groups that are cut at the valleys of the register pressure.
    LatencyGroups,
    /// Each short-lived result next to its use.
    Accumulator,
}

/// How to schedule. The defaults suit a compiler.
///
/// ```
/// use gensched::{Goal, Options};
///
/// let options = Options::new().goal(Goal::Latency).registers(104);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) goal: Option<Goal>,
    pub(crate) effort: Effort,
    pub(crate) prunings: Prunings,
    /// The caller's limit for each allocatable file, in registers.
    pub(crate) registers: [Option<u32>; FILES],
    /// The highest file that was given a limit. It is kept for `validate`, as only the machine can tell
    /// whether that file is allocatable.
    pub(crate) last_limited_file: u8,
    pub(crate) strategy: Option<Strategy>,
    /// The blocks of a kernel that may change.
    pub(crate) blocks: Option<Range<usize>>,
    /// Whether the kernels of a listing get new registers.
    pub(crate) renames: bool,
    /// Whether renaming may also move the values that cross blocks, and remove copies.
    pub(crate) reallocates: bool,
    /// Whether renaming may also give the kernel a mode with fewer registers, which the caller then records.
    pub(crate) shrinks: bool,
    /// Whether the caller reads its output back and verifies it, so that the values need not be compared twice.
    pub(crate) is_read_back: bool,
    /// Whether copies may take other forms.
    pub(crate) reforms: bool,
    /// Whether the caller passes a refined kernel's advice on to its register allocator.
    pub(crate) advises: bool,
    pub(crate) objective: Option<Objective>,
    /// If this is set, a version need only gain at the objective with such loads, and may lose at all else.
    pub(crate) loads: Option<Loads>,
    /// The trips of each loop whose code does not show them.
    pub(crate) usual_trips: Option<u32>,
    /// The trips that the user states, each after the first block of its loop.
    pub(crate) stated_trips: Vec<(usize, u32)>,
    /// The modes that the kernel itself allows.
    pub(crate) occupancy: Occupancy,
}

impl Options {
    /// Makes the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the goal. The default is latency, or pressure with a strategy that is made for pressure.
    #[must_use]
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// Limits the general registers that may be live at once. The default is all that the machine can
    /// allocate.
    ///
    /// The peak never exceeds the larger of this limit and the input's own peak.
    #[must_use]
    pub fn registers(mut self, registers: u32) -> Self {
        self.registers[GENERAL] = Some(registers);
        self
    }

    /// Works as [`Self::registers`], for the file that holds `register`.
    ///
    /// ```
    /// let options = gensched::Options::new().registers_in_file_of(gensched::machines::gen9::f(0), 1);
    /// ```
    #[must_use]
    pub fn registers_in_file_of(mut self, register: Place, registers: u32) -> Self {
        self.last_limited_file = self.last_limited_file.max(register.file);
        self.registers
            .iter_mut()
            .skip(register.file.into())
            .take(1)
            .for_each(|it| *it = Some(registers));
        self
    }

    /// Sets how long to look for a better order. A chosen [`Strategy`] makes the same passes at any
    /// effort.
    #[must_use]
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Tries this one rule, in place of taking the best of several.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Sets what a finished kernel should be fast at, on a machine that runs many threads. It applies to
    /// the calls that write waits or rename, at every effort but [`Effort::Fast`]. Before allocation it only
    /// has [the paces](crate::KernelSchedule::paces) timed.
    #[must_use]
    pub fn objective(self, objective: Objective) -> Self {
        Self { objective: Some(objective), ..self }
    }

    /// Returns how often the loop that starts with `block` runs each time that it is entered.
    pub(crate) fn trips(&self, exits: &[Exit], block: usize) -> u32 {
        let stated = self.stated_trips.iter().rfind(|it| it.0 == block).map(|it| it.1);
        stated
            .or(exits.get(block).and_then(|it| it.trips))
            .or(self.usual_trips)
            .unwrap_or(USUAL_TRIPS)
    }

    pub(super) fn validate(&self, tables: &Tables) -> Result<(), Error> {
        let file = tables.files.get(usize::from(self.last_limited_file));
        match usize::from(self.last_limited_file) == GENERAL
            || file.is_some_and(|it| it.allocatable > 0)
        {
            true => Ok(()),
            false => Err(Error::general(format!(
                "a limit names a file that {} does not allocate",
                tables.name
            ))),
        }
    }

    pub(crate) fn effective_goal(&self) -> Goal {
        let is_for_pressure = matches!(self.strategy, Some(Strategy::Lifo | Strategy::SethiUllman));
        let goal = self.goal.map(|it| if it == Goal::Refine { Goal::Latency } else { it });
        goal.unwrap_or(if is_for_pressure { Goal::Pressure } else { Goal::Latency })
    }
}

/// Turns off one rule of the exact search.
pub fn without(options: Options, rule: Pruning) -> Options {
    Options { prunings: options.prunings.without(rule), ..options }
}

/// Turns renaming on, as `--rename` does.
pub fn renaming(options: Options) -> Options {
    let objective = options.objective.or(Some(Objective::default()));
    Options { renames: true, reallocates: true, reforms: true, objective, ..options }
}
