//! Defines the results that the caller gets back.

use std::borrow::Cow;

use crate::analysis::{Levels, Pressure, weighted};
use crate::effects::Effects;
use crate::ir::{Changes, Edit, Line, Move, Step};
use crate::model::Pace;

/// An order for one block, with its modelled cost.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schedule {
    pub(crate) order: Vec<Step>,
    pub(crate) cycles_before: u64,
    pub(crate) cycles_after: u64,
    pub(crate) lower_bound: u64,
    pub(crate) optimal: bool,
    pub(crate) peak_before: Pressure,
    pub(crate) peak_after: Pressure,
    pub(crate) peak_bound: Pressure,
    pub(crate) accumulator_pairs: Option<(u32, u32)>,
    /// Whether the register limits may have cost cycles.
    pub(crate) was_limited: bool,
}

impl Schedule {
    /// Returns the new order of the block. Every instruction appears once, except for fillers that the
    /// old order needed. Those are left out, and [`Step::Filler`] stands where the new order needs one.
    pub fn order(&self) -> &[Step] {
        &self.order
    }

    /// Returns the modelled cycles of the input order.
    pub fn cycles_before(&self) -> u64 {
        self.cycles_before
    }

    /// Returns the modelled cycles of the new order.
    pub fn cycles_after(&self) -> u64 {
        self.cycles_after
    }

    /// Returns a number of cycles that no legal order beats. At
    /// [`Effort::Optimal`](crate::Effort::Optimal) before allocation, the bound holds only among the
    /// orders within the register limit.
    pub fn lower_bound(&self) -> u64 {
        self.lower_bound
    }

    /// Says whether it is proved that no order is better for the goal, under the model.
    pub fn is_optimal(&self) -> bool {
        self.optimal
    }

    /// Returns the highest pressure of the input order.
    pub fn peak_before(&self) -> Pressure {
        self.peak_before
    }

    /// Returns the highest pressure of the new order.
    pub fn peak_after(&self) -> Pressure {
        self.peak_after
    }

    /// Returns, for each file, a peak that no order beats while the other files keep to their limits.
    pub fn peak_bound(&self) -> Pressure {
        self.peak_bound
    }

    /// Returns how many results stood directly before their only use in the input, and how many do now.
    /// Only [`Strategy::Accumulator`](crate::Strategy::Accumulator) counts these.
    pub fn accumulator_pairs(&self) -> Option<(u32, u32)> {
        self.accumulator_pairs
    }

    /// Returns this order with the lower bound that was found for `other`, an order of the same block.
    pub(super) fn with_bound_of(&self, other: &Self) -> Self {
        Self { lower_bound: other.lower_bound, ..self.clone() }
    }

    pub(super) fn is_changed(&self) -> bool {
        self.order.iter().enumerate().any(|(at, step)| *step != Step::Instruction(at))
    }

    /// Resets the figures to those of a block that keeps its order, and of which nothing is proved.
    pub(super) fn start(&mut self, cycles: i32, peak: Pressure) {
        let (order, cycles) = (std::mem::take(&mut self.order), cycles as u64);
        *self = Self {
            order,
            cycles_before: cycles,
            cycles_after: cycles,
            peak_before: peak,
            peak_after: peak,
            ..Self::default()
        };
    }
}

/// An order for each block of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelSchedule {
    pub(crate) blocks: Vec<Schedule>,
    pub(crate) registers: u32,
    /// The limit of every file, in bytes.
    pub(crate) limits: Levels,
    /// Whether a mode was chosen other than the smallest.
    pub(crate) needs_larger_mode: bool,
    pub(crate) paces: Option<Box<[Pace; 2]>>,
    /// Values, each with the byte of the general file at which it should start, for the kernel to stay in its mode.
    pub(crate) advice: Vec<(u32, u32)>,
}

impl KernelSchedule {
    /// Says whether the result is faster than the input with the blocks weighted, and no slower without
    /// weights.
    pub(crate) fn is_faster(&self, weights: &[u64]) -> bool {
        let cycles = |of: fn(&Schedule) -> u64| self.blocks.iter().map(of);
        let [before, after] = [Schedule::cycles_before, Schedule::cycles_after].map(cycles);
        weighted(after.clone(), weights) < weighted(before.clone(), weights)
            && after.sum::<u64>() <= before.sum()
    }

    pub(super) fn weighted_cycles(&self, weights: &[u64]) -> u128 {
        weighted(self.blocks.iter().map(Schedule::cycles_after), weights)
    }

    /// Returns the schedule of each block, in the order of the kernel's blocks.
    pub fn blocks(&self) -> &[Schedule] {
        &self.blocks
    }

    /// Returns the limit on general registers that the kernel was scheduled for. That is the caller's
    /// limit, or else that of the chosen mode.
    pub fn registers(&self) -> u32 {
        self.registers
    }

    /// Returns the pace of the input and of the result, on a machine that runs many threads. They are timed
    /// only if the options state an [objective](crate::Options::objective).
    pub fn paces(&self) -> Option<[Pace; 2]> {
        self.paces.as_deref().copied()
    }

    /// Returns the highest pressure of the input.
    pub fn peak_before(&self) -> Pressure {
        self.peak(Schedule::peak_before)
    }

    /// Returns the highest pressure of the result.
    pub fn peak_after(&self) -> Pressure {
        self.peak(Schedule::peak_after)
    }

    pub(crate) fn peak(&self, of: fn(&Schedule) -> Pressure) -> Pressure {
        self.blocks.iter().map(of).reduce(Pressure::max).unwrap_or_default()
    }

    pub(super) fn was_limited(&self) -> bool {
        self.blocks.iter().any(|block| block.was_limited)
    }
}

/// A scheduled kernel, before it is turned into edits.
#[derive(Clone)]
pub struct Scheduled {
    pub schedule: KernelSchedule,
    /// The lines of each block, with their waits. The list is empty if gensched does not write the waits.
    pub lines: Vec<Vec<Line>>,
    /// The other changes to each block. There are no entries unless the kernel was renamed.
    pub changes: Vec<Changes>,
    /// The general registers of the kernel's new mode, if it has one.
    pub smaller_mode: Option<u32>,
    /// Whether the input stays as it is, because it came with its waits and nothing faster was found.
    pub is_unchanged: bool,
}

impl Scheduled {
    /// Makes the result for a kernel that has neither waits nor new registers.
    pub fn plain(schedule: KernelSchedule) -> Self {
        Self {
            schedule,
            lines: Vec::new(),
            changes: Vec::new(),
            smaller_mode: None,
            is_unchanged: false,
        }
    }

    /// Returns the cycles of all blocks, each counted once.
    pub fn total_cycles(&self) -> u64 {
        self.schedule.blocks.iter().map(Schedule::cycles_after).sum()
    }

    /// Returns the lines of each block, whether they have waits or not.
    pub fn all_lines(&self) -> Cow<'_, [Vec<Line>]> {
        match self.lines.is_empty() {
            true => self.schedule.blocks.iter().map(|it| Line::all_plain(&it.order)).collect(),
            false => Cow::Borrowed(&self.lines),
        }
    }

    /// Lists the edits that turn the input into this result. `input` is the kernel as it came in.
    pub fn edits(&self, input: &Effects) -> Vec<Edit> {
        let length = self.schedule.blocks.iter().map(|it| it.order.len() + 1).sum();
        let mut edits = Vec::with_capacity(length);
        for (at, block) in input.blocks().enumerate().filter(|_| !self.is_unchanged) {
            let append = |Line { step, wait }| match step {
                Some(Step::Instruction(index)) => Edit::Append(block.id_of(index), wait),
                Some(Step::Filler) => Edit::AppendFiller(wait),
                None => Edit::AppendWait(wait),
            };
            edits.push(Edit::Rewrite(at));
            match self.lines.get(at) {
                Some(lines) => edits.extend(lines.iter().copied().map(append)),
                None => edits.extend(
                    self.schedule.blocks[at].order.iter().map(|&it| append(Line::plain(it))),
                ),
            }
            let Some(Changes { moves, forms, removed }) = self.changes.get(at) else { continue };
            edits.extend(
                forms.iter().map(|&(index, form)| Edit::Reform(block.id_of(index as usize), form)),
            );
            edits.extend(removed.iter().map(|&index| Edit::Remove(block.id_of(index as usize))));
            for &Move { instruction, operand, file, bytes } in &moves.0 {
                edits.push(Edit::Rename {
                    instruction: block.id_of(instruction as usize),
                    operand,
                    file,
                    bytes,
                });
            }
        }
        edits.extend(self.smaller_mode.map(Edit::Shrink));
        edits
    }
}
