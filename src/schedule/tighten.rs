//! Lowers the limits of a kernel's blocks until the allocator is expected to stay within a mode.
//!
//! An order that fits by its peak may not fit once its values are packed. Two remedies are tried in each
//! round: fewer registers in all, and fewer in the values of several registers, which leave the gaps.

use std::cell::OnceCell;

use sched_desc::tables::Tables;

use super::kernel::Kernel;
use super::result::Schedule;
use crate::analysis::{GENERAL, Levels, TUPLES, ValueLiveness, counts_tuples};
use crate::effects::Effects;
use crate::error::Error;
use crate::ir::Step;
use crate::model::{FirstFit, Guess};

const ROUNDS: u32 = 4;
/// A remedy that leaves one register too many is as bad as one that costs one part in this many of the cycles.
const REGISTER_WORTH: u64 = 10;
/// Earlier passes leave about two old places for each instruction.
const USUAL_STRETCH: u32 = 3;
/// The allocator is taken to need at most this many times the peak.
const WORST_PACKING: u32 = 2;

/// An order for each block, with the limits that it was found within.
#[derive(Clone)]
pub struct Packed {
    pub blocks: Vec<Schedule>,
    limits: Vec<Levels>,
    /// The general registers that each block is expected to take.
    pub taken: Vec<u32>,
}

/// Predicts the allocator's registers, on a machine whose allocator counts parts.
pub struct Packer<'a> {
    tables: &'a Tables,
    effects: &'a Effects,
    liveness: &'a ValueLiveness,
    allocator: OnceCell<FirstFit<'a>>,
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
        Some(Self { tables, effects, liveness, allocator: OnceCell::new() })
    }

    fn allocator(&self) -> &FirstFit<'a> {
        self.allocator.get_or_init(|| FirstFit::new(self.tables, self.effects, self.liveness))
    }

    /// Returns the fewest general registers that the allocator may take for orders which it gets with their old
    /// places. Too high a figure would cost threads, so only half of the predicted gaps are believed.
    pub fn taken_at_best(&self, blocks: &[Schedule], room: u32) -> u32 {
        let peak = blocks.iter().map(|it| it.peak_after.registers()).max().unwrap_or(0);
        if fits_easily(blocks, room) {
            return peak;
        }
        let taken = [1, USUAL_STRETCH].map(|stretch| {
            let guess = Guess { stretch, keeps_clause_sources: stretch > 1, follows_copies: true };
            self.allocator().registers_taken(&orders(blocks), guess).into_iter().max().unwrap_or(0)
        });
        peak.max((peak + taken[0].min(taken[1])) / 2)
    }

    /// Returns the most general registers that each block may take in its new order. Where the guesses differ,
    /// none of them is trusted, and half of their spread is added.
    pub fn taken_at_worst(&self, blocks: &[Schedule], room: u32) -> Vec<u32> {
        if fits_easily(blocks, room) {
            return vec![room; blocks.len()];
        }
        let (allocator, orders) = (self.allocator(), orders(blocks));
        let all: Vec<_> = allocator
            .guesses()
            .into_iter()
            .map(|it| allocator.registers_taken(&orders, it))
            .collect();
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
        let taken = self.taken_at_worst(&blocks, room);
        let mut packed = Packed { limits: vec![limits; blocks.len()], blocks, taken };
        let excess =
            |it: &Packed| it.taken.iter().max().map_or(0, |most| most.saturating_sub(room));
        for round in 1..=ROUNDS {
            let is_overfull =
                |&at: &usize| packed.taken[at] > room && packed.blocks[at].is_changed();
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
                remedies.push(Packed { taken: self.taken_at_worst(&lower.blocks, room), ..lower });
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
