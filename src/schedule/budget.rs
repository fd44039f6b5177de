//! Defines the register limits, and how orders are ranked under them.

use sched_desc::tables::{File, Mode, Tables};

use super::options::{Goal, Options};
use super::orders::Cost;
use crate::analysis::{FILES, GENERAL, Levels, TUPLES, counts_tuples, highest, is_within};
use crate::model::Problem;

/// The largest limit in bytes. It keeps a limit, with the values that are added to it, within an `i32`.
const LARGEST_LIMIT: u32 = 1 << 30;

/// The bytes of each file that a kernel may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Allowance {
    /// A peak above this spills.
    pub capacity: Levels,
    /// A peak up to this costs nothing. If the goal is the lowest peak, this starts at 0 for each
    /// minimised file.
    pub wanted: Levels,
    /// The cycles that each register past the capacity costs in a soft file, where that is its only cost.
    /// A file is *soft* if it spills cheaply and the caller has set no limit for it.
    pub spill_cycles: [Option<u16>; FILES],
    /// Whether the kernel would get a mode with more registers rather than spill.
    pub may_grow: bool,
}

impl Allowance {
    /// Makes the allowance from the caller's limits, or else from the mode's, or else from the registers
    /// that the machine can allocate.
    pub fn new(tables: &Tables, options: &Options, mode: Option<&Mode>) -> Self {
        let (mut capacity, mut wanted) = (Levels::default(), Levels::default());
        let mut spill_cycles = [None; FILES];
        for (at, file) in tables.allocatable_files().enumerate() {
            spill_cycles[at] = file.spill_cycles.filter(|_| options.registers[at].is_none());
            let spare = if at == GENERAL { tables.spare_registers } else { 0 };
            let of_mode =
                mode.and_then(|mode| mode.registers[at]).map(|it| it.saturating_sub(spare));
            let stated = options.registers[at].or(of_mode);
            capacity[at] = match stated.or((at == GENERAL).then_some(file.allocatable)) {
                Some(registers) => registers.saturating_mul(file.bytes).min(LARGEST_LIMIT),
                None => file.allocatable_bytes(),
            } as i32;
            let wants_lowest = file.is_minimised() && options.effective_goal() == Goal::Pressure;
            wanted[at] = if wants_lowest { 0 } else { capacity[at] };
        }
        if counts_tuples(tables) {
            (capacity[TUPLES], wanted[TUPLES]) = (LARGEST_LIMIT as i32, LARGEST_LIMIT as i32);
        }
        Self { capacity, wanted, spill_cycles, may_grow: false }
    }

    /// Returns this allowance with other limits, for a kernel that would sooner keep its order than spill.
    pub fn held_to(&self, capacity: Levels) -> Self {
        Self { capacity, wanted: capacity, may_grow: true, ..*self }
    }

    /// Raises the allowance to cover a block's `peak`. A kernel takes as many registers as its fullest
    /// block, so the other blocks may use as many.
    pub fn raise_to(&mut self, tables: &Tables, peak: Levels) {
        for (at, file) in
            tables.allocatable_files().enumerate().filter(|(_, file)| file.is_minimised())
        {
            self.wanted[at] =
                self.wanted[at].max((peak[at] as u32).next_multiple_of(file.bytes) as i32);
        }
        self.capacity = highest(self.capacity, self.wanted);
    }

    /// Returns a key by which to compare allowances, where lower is better. It holds the bytes that spill
    /// past the `first` allowance, and then the bytes that each file takes.
    pub fn rank(&self, first: &Self) -> (i32, Levels) {
        ((0..FILES).map(|at| self.capacity[at] - first.capacity[at]).sum(), self.wanted)
    }
}

/// An allowance as it applies to one block.
pub struct Budget {
    pub capacity: Levels,
    /// The peak that costs nothing, as in the allowance, except that a soft file may fill up to its
    /// ceiling.
    pub wanted: Levels,
    pub spill_cycles: [Option<u16>; FILES],
    /// The larger of the capacity and the input's own peak. The caller is promised that no result exceeds
    /// it.
    pub ceiling: Levels,
    pub may_grow: bool,
}

/// The score of an order. Lower is better, and earlier fields decide first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub breaks_promise: bool,
    pub registers: RegisterScore,
    /// The order's cycles, plus the cycles of spilling soft files.
    pub cycles: i64,
    /// The number of lines, including fillers.
    length: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct RegisterScore {
    /// The bytes by which the minimised files exceed their capacity.
    spilled: i32,
    /// The bytes that each file is charged, from `Budget::charged`.
    charged: Levels,
}

impl Budget {
    pub fn new(problem: &Problem<'_>, allowance: Allowance, mut input_peak: Levels) -> Self {
        input_peak[GENERAL] = problem.whole_registers(GENERAL, input_peak[GENERAL]);
        let Allowance { capacity, wanted, spill_cycles, may_grow } = allowance;
        let ceiling = highest(capacity, input_peak);
        let wanted =
            std::array::from_fn(
                |at| if spill_cycles[at].is_some() { ceiling[at] } else { wanted[at] },
            );
        Self { capacity, wanted, spill_cycles, ceiling, may_grow }
    }

    #[inline]
    pub fn score(&self, problem: &Problem<'_>, cost: &Cost) -> Score {
        let mut registers = RegisterScore { spilled: 0, charged: self.wanted };
        if !is_within(cost.peak, self.wanted) {
            registers.charged = self.charged(problem, cost.peak);
            let minimised =
                problem.tables.allocatable_files().enumerate().filter(|(_, it)| it.is_minimised());
            registers.spilled =
                minimised.map(|(at, _)| (registers.charged[at] - self.capacity[at]).max(0)).sum();
        }
        let cycles = i64::from(cost.cycles)
            + cycles_of_spills(problem.tables, cost.peak, self.capacity, &self.spill_cycles);
        Score {
            breaks_promise: !is_within(cost.peak, self.ceiling),
            registers,
            cycles,
            length: cost.length,
        }
    }

    /// Returns the bytes that each file is charged for this peak: the wanted level if the peak is within
    /// it, or else the peak rounded up to whole registers.
    pub fn charged(&self, problem: &Problem<'_>, peak: Levels) -> Levels {
        let mut charged = self.wanted;
        for file in (0..FILES).filter(|&file| peak[file] > self.wanted[file]) {
            charged[file] = problem.whole_registers(file, peak[file]);
        }
        charged
    }

    /// Returns the highest peak that an order may have without scoring worse on registers than an order
    /// with this `peak`.
    pub fn room(&self, problem: &Problem<'_>, peak: Levels) -> Levels {
        let (charged, most) = (self.charged(problem, peak), highest(self.ceiling, peak));
        std::array::from_fn(|file| charged[file].min(most[file]))
    }
}

/// Returns the cycles that spilling the soft files costs at this peak.
#[inline]
pub fn cycles_of_spills(
    tables: &Tables,
    peak: Levels,
    capacity: Levels,
    spill_cycles: &[Option<u16>; FILES],
) -> i64 {
    if is_within(peak, capacity) {
        return 0;
    }
    let of_file = |(at, file): (usize, &File)| {
        let spilled = ((peak[at] - capacity[at]).max(0) as u32).div_ceil(file.bytes);
        i64::from(spilled) * i64::from(spill_cycles[at].unwrap_or(0))
    };
    tables.allocatable_files().enumerate().map(of_file).sum()
}
