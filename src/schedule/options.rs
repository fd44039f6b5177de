//! What the caller asks for.

use std::ops::Range;

use sched_desc::tables::Tables;

use super::Pruning;

/// What to minimise before allocation. After it, only cycles are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Goal {
    /// Cycles, within the register limit.
    Latency,
    /// The peak of live general registers.
    Pressure,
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
    /// Whatever became free last, with no regard to time.
    Lifo,
    /// Bottom-up, the operand that needs the most registers first.
    SethiUllman,
    /// The critical path, within groups cut from the pressure trace.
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
    /// A bit for each [`Pruning`] rule that is off.
    pub(crate) disabled: u8,
    pub(crate) registers: Option<u32>,
    pub(crate) strategy: Option<Strategy>,
    /// The blocks of a kernel that may change.
    pub(crate) blocks: Option<Range<usize>>,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// By default latency, or pressure with a strategy that is made for it.
    #[must_use]
    pub fn goal(self, goal: Goal) -> Self {
        Self { goal: Some(goal), ..self }
    }

    /// The general registers that may be live at once. By default, what the machine can allocate.
    ///
    /// The peak never exceeds the larger of this and the input's own peak.
    #[must_use]
    pub fn registers(self, registers: u32) -> Self {
        Self { registers: Some(registers), ..self }
    }

    /// How long to look. A chosen [`Strategy`] makes the same passes at any effort.
    #[must_use]
    pub fn effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Tries this one rule, in place of taking the best of several.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy: Some(strategy), ..self }
    }

    /// Registers up to this cost nothing. For the lowest peak, none is free.
    pub(crate) fn limit_in_bytes(&self, tables: &Tables, registers: u32) -> i32 {
        match self.effective_goal() {
            Goal::Latency => registers.saturating_mul(tables.files[0].bytes).min(1 << 30) as i32,
            Goal::Pressure => 0,
        }
    }

    pub(crate) fn uses(&self, rule: Pruning) -> bool {
        self.disabled & 1 << rule as u8 == 0
    }

    pub(crate) fn effective_goal(&self) -> Goal {
        let is_for_pressure = matches!(self.strategy, Some(Strategy::Lifo | Strategy::SethiUllman));
        self.goal.unwrap_or(if is_for_pressure { Goal::Pressure } else { Goal::Latency })
    }
}

/// Turns off one rule of the exact search.
pub fn without(options: Options, rule: Pruning) -> Options {
    Options { disabled: options.disabled | 1 << rule as u8, ..options }
}
