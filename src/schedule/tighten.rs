//! Lowers the limits of a kernel's blocks until the allocator is expected to stay within a mode.
//!
//! An order that fits by its peak may not fit once its values are packed. Two remedies are tried in each
//! round: fewer registers in all, and fewer in the values of several registers, which leave the gaps.

use std::cell::{LazyCell, OnceCell};

use sched_desc::tables::Tables;

use super::kernel::Kernel;
use super::result::Schedule;
use crate::analysis::{GENERAL, Levels, TUPLES, ValueLiveness, counts_tuples};
use crate::effects::Effects;
use crate::error::Error;
use crate::ir::Step;
use crate::model::{FirstFit, Packing, Turns};

const ROUNDS: u32 = 4;
/// A remedy that leaves one register too many is as bad as one that costs one part in this many of the cycles.
const REGISTER_WORTH: u64 = 10;
/// A guess at how much longer lives seem to the allocator, with the places that earlier passes have left empty.
const USUAL_STRETCH: u32 = 3;
/// A guess at the most that gaps can add, as a multiple of the peak.
const WORST_PACKING: u32 = 2;

/// An order for each block, with the limits that it was found within.
#[derive(Clone)]
pub struct Packed {
    pub blocks: Vec<Schedule>,
    limits: Vec<Levels>,
    /// The general registers that each block is expected to take, and those that the allocator is advised of.
    pub packing: Packing,
}

/// Predicts the allocator's registers, on a machine whose allocator counts parts.
pub struct Packer<'a> {
    tables: &'a Tables,
    effects: &'a Effects,
    liveness: &'a ValueLiveness,
    allocator: OnceCell<FirstFit<'a>>,
    /// Whether the allocator will be told which registers to use.
    advises: bool,
}

fn fits_easily(blocks: &[Schedule], room: u32) -> bool {
    blocks.iter().all(|it| it.peak_after.registers() * WORST_PACKING <= room)
}

fn orders(blocks: &[Schedule]) -> Vec<&[Step]> {
    blocks.iter().map(Schedule::order).collect()
}

impl<'a> Packer<'a> {
    pub fn new(kernel: &Kernel<'a>) -> Option<Self> {
        let (tables, effects) = (kernel.tables, kernel.effects);
        let liveness = kernel.liveness.filter(|_| tables.counts_parts)?;
        // In a callee the allocator first takes the registers that need no saving, which the packing ignores.
        let saves = kernel.options.occupancy.is_callee && !tables.callee_saved.is_empty();
        let advises = kernel.options.advises && !saves;
        Some(Self { tables, effects, liveness, allocator: OnceCell::new(), advises })
    }

    fn allocator(&self) -> &FirstFit<'a> {
        self.allocator.get_or_init(|| FirstFit::new(self.tables, self.effects, self.liveness))
    }

    /// Says whether the allocator may do with `room` general registers for orders which it gets with their old
    /// places. A wrong "no" would cost threads, so only half of the predicted gaps are believed.
    pub fn may_fit(&self, blocks: &[Schedule]) -> impl Fn(u32) -> bool {
        let peak = blocks.iter().map(|it| it.peak_after.registers()).max().unwrap_or(0);
        let guess = |turns, clause| {
            LazyCell::new(move || {
                let lives = self.allocator().values.lives(&orders(blocks), clause);
                self.allocator().pack(&lives, turns, true).most_taken()
            })
        };
        let clause = self.tables.replayed_clause;
        let guesses = [
            guess(Turns::Greedy { stretch: 1 }, 0),
            guess(Turns::Greedy { stretch: USUAL_STRETCH }, clause),
            guess(Turns::LargestFirst, 0),
        ];
        move |room| {
            let is_within = |taken: u32| (peak + taken) / 2 <= room;
            peak <= room
                && (is_within(peak * WORST_PACKING) || guesses.iter().any(|it| is_within(**it)))
        }
    }

    /// Returns the general registers that each block is expected to take in its order.
    pub fn pack(&self, blocks: &[Schedule], room: u32) -> Packing {
        if fits_easily(blocks, room) {
            Packing { starts: Vec::new(), taken: vec![room; blocks.len()] }
        } else if self.advises {
            self.advise(blocks, room)
        } else {
            Packing { starts: Vec::new(), taken: self.taken_at_worst(blocks) }
        }
    }

    /// Returns the allocator's own packing if that fits in `room` registers, and else the tighter of two.
    fn advise(&self, blocks: &[Schedule], room: u32) -> Packing {
        let allocator = self.allocator();
        let lives = allocator.values.lives(&orders(blocks), self.tables.replayed_clause);
        let greedy = allocator.pack(&lives, Turns::Greedy { stretch: 1 }, true);
        if greedy.most_taken() <= room {
            return greedy;
        }
        std::cmp::min_by_key(
            greedy,
            allocator.pack(&lives, Turns::LargestFirst, true),
            Packing::most_taken,
        )
    }

    /// Predicts what the allocator takes by itself. Whether it keeps a clause's sources, and whether it follows
    /// copies, can only be guessed. Where the guesses differ, none is trusted, and half of their spread is added.
    fn taken_at_worst(&self, blocks: &[Schedule]) -> Vec<u32> {
        let (allocator, orders, turns) =
            (self.allocator(), orders(blocks), Turns::Greedy { stretch: 1 });
        let lives = allocator.values.lives(&orders, self.tables.replayed_clause);
        let mut all = vec![allocator.pack(&lives, turns, true).taken];
        if self.tables.replayed_clause > 0 {
            all.push(allocator.pack(&allocator.values.lives(&orders, 0), turns, true).taken);
        }
        if allocator.has_copies() {
            all.push(allocator.pack(&lives, turns, false).taken);
        }
        let worst = |at: usize| {
            let (least, most) = all
                .iter()
                .fold((u32::MAX, 0), |(least, most), it| (it[at].min(least), it[at].max(most)));
            most + (most - least).div_ceil(2)
        };
        (0..blocks.len()).map(worst).collect()
    }

    /// Returns the first version of `blocks` that fits in `room` registers, or else the last that was tried.
    /// They were found within `limits`, and `schedule` orders one block within other limits.
    pub fn tighten(
        &self,
        (blocks, limits): (Vec<Schedule>, Levels),
        room: u32,
        mut schedule: impl FnMut(usize, Levels) -> Result<Schedule, Error>,
    ) -> Result<Packed, Error> {
        let packing = self.pack(&blocks, room);
        let mut packed = Packed { limits: vec![limits; blocks.len()], blocks, packing };
        let excess = |it: &Packed| it.packing.most_taken().saturating_sub(room);
        for round in 1..=ROUNDS {
            let is_overfull =
                |&at: &usize| packed.packing.taken[at] > room && packed.blocks[at].is_changed();
            let overfull: Vec<usize> = (0..packed.blocks.len()).filter(is_overfull).collect();
            if overfull.is_empty() {
                break;
            }
            let (cut, mut remedies) = (
                excess(&packed).max(round) as i32 * self.tables.files[GENERAL].bytes as i32,
                Vec::new(),
            );
            for level in [GENERAL].into_iter().chain(counts_tuples(self.tables).then_some(TUPLES)) {
                let peak = |at: usize| packed.blocks[at].peak_after.levels[level];
                let limit = (overfull.iter().map(|&at| peak(at)).max().unwrap_or(0) - cut).max(0);
                let mut lower = packed.clone();
                for &at in overfull.iter().filter(|&&at| peak(at) > limit) {
                    lower.limits[at][level] = limit;
                    lower.blocks[at] = schedule(at, lower.limits[at])?;
                }
                remedies.push(Packed { packing: self.pack(&lower.blocks, room), ..lower });
            }
            let cost = |it: &Packed| {
                let cycles: u64 = it.blocks.iter().map(Schedule::cycles_after).sum();
                cycles * (REGISTER_WORTH + u64::from(excess(it)))
            };
            packed = remedies.into_iter().min_by_key(cost).unwrap_or(packed);
        }
        Ok(packed)
    }
}
