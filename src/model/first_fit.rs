//! Packs a kernel's general values into registers, to learn how many they take with the gaps between them.
//!
//! The peak pressure is only a lower bound, because a value of several registers needs them side by side. Here
//! one value after another takes the lowest registers that are free wherever its own are live. A value that is
//! copied from or to a physical register goes first, and a [`Turns`] orders the others.

use std::cmp::Reverse;
use std::ops::Range;

use sched_desc::tables::{Span, Tables, Trait};

use super::lives::{Life, Lives, Values};
use crate::analysis::{BlockId, GENERAL, ValueLiveness};
use crate::effects::Effects;
use crate::index::Id;
use crate::place::low_bits;

/// LLVM allocates a value of this many registers with the long-lived ones.
const LARGE_VALUE: u32 = 16;

/// The order in which values get their registers.
#[derive(Clone, Copy)]
pub enum Turns {
    /// The order of LLVM's greedy allocator: the long-lived values, and then the others as they come in the
    /// code. In both groups larger values go first. Each life counts `stretch` times its length, because the
    /// allocator also counts the places from which earlier passes have moved or removed instructions.
    Greedy { stretch: u32 },
    /// Larger values go first, and values of one size as they come in the code.
    LargestFirst,
}

/// Registers for all general values.
#[derive(Clone, Default)]
pub struct Packing {
    /// The number of each value, with the byte of the file at which it starts.
    pub starts: Vec<(u32, u32)>,
    /// For each block, the number of registers up to the highest in use there.
    pub taken: Vec<u32>,
}

impl Packing {
    pub fn most_taken(&self) -> u32 {
        self.taken.iter().copied().max().unwrap_or(0)
    }
}

pub struct FirstFit<'a> {
    tables: &'a Tables,
    liveness: &'a ValueLiveness,
    pub values: Values<'a>,
    /// The register for each value that is copied from or to a physical one, as an argument is.
    wishes: Vec<Option<u32>>,
    /// The pairs of values of which one is copied to the same bytes of the other, both ways round, sorted.
    copies: Vec<(usize, usize)>,
}

impl<'a> FirstFit<'a> {
    pub fn new(tables: &'a Tables, effects: &'a Effects, liveness: &'a ValueLiveness) -> Self {
        let values = Values::new(tables, effects, liveness);
        let (mut wishes, mut copies) = (vec![None; values.all.len()], Vec::new());
        let (code, size) = (effects.whole(), tables.files[GENERAL].bytes);
        for (_, copy) in code.code().filter(|it| it.1.opcode(tables).is(Trait::Copy)) {
            let mut places = code
                .effects_of(copy)
                .iter()
                .map(|it| it.place)
                .filter(|it| usize::from(it.file) == GENERAL);
            let Some((from, to)) = places.next().zip(places.next()) else { continue };
            let (value, other) = if from.is_virtual { (from, to) } else { (to, from) };
            if other.is_virtual
                && (value.start, value.value_bytes) == (other.start, other.value_bytes)
            {
                let [value, other] = [value, other].map(|it| values.indices[&it.value]);
                copies.extend([(value, other), (other, value)]);
            } else if value.is_virtual && !other.is_virtual && other.start >= value.start {
                wishes[values.indices[&value.value]]
                    .get_or_insert((other.start - value.start) / size);
            }
        }
        copies.sort_unstable();
        Self { tables, liveness, values, wishes, copies }
    }

    pub fn has_copies(&self) -> bool {
        !self.copies.is_empty()
    }

    /// Gives every value its registers. With `follows_copies`, a value takes the registers of one that it is
    /// copied from or to, if they are free.
    pub fn pack(&self, lives: &Lives, turns: Turns, follows_copies: bool) -> Packing {
        let mut file = File::new(self.tables, lives);
        let (mut bases, mut taken) =
            (vec![None; self.values.all.len()], vec![0; lives.block_starts.len() - 1]);
        for value in self.in_turns(lives, turns) {
            let (own, size) = (lives.of(value), self.values.all[value].size());
            let copies = &self.copies[self.copies.partition_point(|it| it.0 < value)..];
            let partners = copies.iter().take_while(|it| it.0 == value && follows_copies);
            let mut wishes =
                self.wishes[value].into_iter().chain(partners.filter_map(|it| bases[it.1]));
            let step = if size > 1 { self.tables.register_alignment } else { 1 };
            let base = wishes
                .find(|&it| file.is_free(it, own))
                .unwrap_or_else(|| file.lowest_free(own, step));
            bases[value] = Some(base);
            for Life { part, moments } in own {
                file.take(base + part, moments);
                let block = lives.block_starts.partition_point(|&it| it <= moments.start) - 1;
                taken[block] = (base + part + 1).max(taken[block]);
            }
        }
        let numbers = self.values.all.iter().map(|it| it.number);
        let bytes = self.tables.files[GENERAL].bytes;
        let starts = numbers.zip(bases).filter_map(|it| Some((it.0, it.1? * bytes))).collect();
        Packing { starts, taken }
    }

    /// Lists the values that have a life, in the order in which they get their registers.
    fn in_turns(&self, lives: &Lives, turns: Turns) -> Vec<usize> {
        let branches: Vec<u32> = (1..lives.block_starts.len() - 1)
            .filter(|&at| !self.only_runs_on(at))
            .map(|at| lives.block_starts[at])
            .collect();
        let mut values: Vec<usize> =
            (0..self.values.all.len()).filter(|&it| !lives.of(it).is_empty()).collect();
        values.sort_by_cached_key(|&value| {
            let (own, size) = (lives.of(value), self.values.all[value].size());
            let (first, mut last, mut length) = (own[0].moments.start, 0, 0);
            for Life { moments, .. } in own {
                length += moments.end.saturating_sub(moments.start.max(last));
                last = last.max(moments.end);
            }
            let is_long = |stretch: u32| {
                let next_branch = branches.get(branches.partition_point(|&it| it <= first));
                next_branch.is_some_and(|&it| it < last)
                    || length * stretch > 2 * self.tables.files[GENERAL].allocatable
                    || size >= LARGE_VALUE
            };
            let urgency = match turns {
                Turns::Greedy { stretch } if is_long(stretch) => (true, size, length),
                Turns::Greedy { .. } | Turns::LargestFirst => (false, size, 0),
            };
            (self.wishes[value].is_none(), Reverse(urgency), first)
        });
        values
    }

    /// Says whether a block and the one before it are joined by an edge that is the only one of both.
    fn only_runs_on(&self, at: usize) -> bool {
        let (flow, [previous, own]) = (&self.liveness.flow, [at - 1, at].map(BlockId::at));
        flow.successors.get(previous) == [own] && flow.predecessors.get(own) == [previous]
    }
}

/// The moments at which each register is in use. Each run of 64 moments has a row, with a word for each register.
/// A register past the end of a row is free.
struct File {
    rows: Vec<Vec<u64>>,
}

/// Lists the rows that these moments touch, each with the mask of those moments.
fn masks(&Range { start, end }: &Range<u32>) -> impl Iterator<Item = (usize, u64)> + use<> {
    (start / u64::BITS..end.div_ceil(u64::BITS)).map(move |row| {
        let (low, high) = (start.max(row * u64::BITS), end.min((row + 1) * u64::BITS));
        (row as usize, low_bits(high - low) << (low % u64::BITS))
    })
}

impl File {
    /// Makes a file in which each call uses the registers that a callee need not keep. A register beyond the
    /// machine's stands for a spill, which outlasts a call.
    fn new(tables: &Tables, lives: &Lives) -> Self {
        let (general, moments) = (&tables.files[GENERAL], lives.block_starts.last().unwrap_or(&0));
        let mut this = Self { rows: vec![Vec::new(); moments.div_ceil(u64::BITS) as usize] };
        let is_kept = |register: u32| {
            let holds = |it: &Span| {
                usize::from(it.file) == GENERAL
                    && (it.start..it.end).contains(&(register * general.bytes))
            };
            tables.callee_saved.is_empty() || tables.callee_saved.iter().any(holds)
        };
        for register in (0..general.count).filter(|&it| !lives.calls.is_empty() && !is_kept(it)) {
            lives.calls.iter().for_each(|&call| this.take(register, &(call..call + 1)));
        }
        this
    }

    fn is_free(&self, base: u32, lives: &[Life]) -> bool {
        lives.iter().all(|Life { part, moments }| {
            let register = (base + part) as usize;
            masks(moments)
                .all(|(row, mask)| self.rows[row].get(register).is_none_or(|it| it & mask == 0))
        })
    }

    /// Returns the lowest multiple of `step` at which these lives fit.
    fn lowest_free(&self, lives: &[Life], step: u32) -> u32 {
        // Most registers are ruled out by one row of the first life, which is quick to scan.
        let Life { part, moments } = &lives[0];
        let (row, mask) = masks(moments).next().unwrap_or_default();
        let mut base = 0;
        loop {
            let rest = self.rows[row].get((base + part) as usize..).unwrap_or_default();
            base += rest.iter().take_while(|&it| it & mask != 0).count() as u32;
            if base.is_multiple_of(step) && self.is_free(base, lives) {
                return base;
            }
            base = (base + 1).next_multiple_of(step);
        }
    }

    fn take(&mut self, register: u32, moments: &Range<u32>) {
        for (row, mask) in masks(moments) {
            let row = &mut self.rows[row];
            row.resize(row.len().max(register as usize + 1), 0);
            row[register as usize] |= mask;
        }
    }
}
