//! Looks for a faster order of one stretch of a block, with new registers:
//!
//! 1. Its temporaries become values, and are scheduled within the registers that are free.
//! 2. They are packed into those. Runs and alignment leave gaps, so that may fail.
//! 3. If it does, or the packing costs cycles, both are done again with a lower limit. Where not
//!    even the input's own peak can be packed, the webs that found no place keep their registers.

use sched_desc::tables::Tables;

use super::block::{Driver, Request};
use super::budget::Allowance;
use crate::analysis::{Boundary, Needs};
use crate::effects::{Effects, LoweredBlock, Role};
use crate::error::Error;
use crate::ir::{Move, Moves, Step};
use crate::model::{GENERAL, Levels, highest};
use crate::passes::rename::{Fit, Homes, Lifted, Packer, Webs};
use crate::schedule::options::{Effort, Goal, Options};
use crate::schedule::result::Schedule;

/// The first that packs is taken. Each learns from the failures of those before it.
const FITS: [Fit; 8] = [
    Fit::Spaced(&[24, 12, 4, 0]),
    Fit::Spaced(&[4, 0]),
    Fit::Spaced(&[0]),
    Fit::Tight,
    Fit::Spaced(&[0]),
    Fit::Tight,
    Fit::Home,
    Fit::Tight,
];
/// A result within one part in this many of the lifted order's cycles ends the search.
const CLOSE_ENOUGH: u64 = 100;
/// The first lower limit leaves one part in this many of the registers to spare. Each step doubles.
const FIRST_STEP: i32 = 32;

/// An order in which the instructions are legal with their new registers.
pub struct Proposal {
    pub order: Vec<u32>,
    pub moves: Moves,
}

impl Proposal {
    /// `part` is for the instructions from `first` on.
    pub fn take_in(&mut self, part: Self, first: usize) {
        self.order[first..]
            .iter_mut()
            .zip(part.order)
            .for_each(|(own, index)| *own = first as u32 + index);
        let shifted = |it: Move| Move { instruction: first as u32 + it.instruction, ..it };
        self.moves.0.extend(part.moves.0.into_iter().map(shifted));
    }
}

pub struct Proposer<'a> {
    driver: &'a mut Driver,
    tables: &'a Tables,
    homes: &'a Homes,
    options: Options,
    rounds: usize,
    webs: Webs,
    lifted: Lifted,
    packer: Packer,
    moved: Effects,
}

/// The fastest so far. At first that is the stretch with its own registers.
struct Best {
    cycles: u64,
    proposal: Option<Proposal>,
}

impl<'a> Proposer<'a> {
    pub fn new(
        driver: &'a mut Driver,
        tables: &'a Tables,
        homes: &'a Homes,
        options: &Options,
    ) -> Self {
        let (rounds, effort) = match options.effort {
            Effort::Fast => (3, Effort::Fast),
            Effort::Default => (10, Effort::Default),
            // The search for a proof is left for the final registers.
            Effort::Optimal => (24, Effort::Default),
        };
        let options = Options::new().goal(Goal::Latency).effort(effort);
        let (webs, lifted, packer, moved) = Default::default();
        Self { driver, tables, homes, options, rounds, webs, lifted, packer, moved }
    }

    /// Takes `needs` from the end of the stretch to its start.
    pub fn propose(
        &mut self,
        stretch: &LoweredBlock<'_>,
        needs: &mut Needs,
    ) -> Result<Option<Proposal>, Error> {
        self.webs.find(self.tables, stretch, self.homes, needs);
        if !self.webs.has_temporaries() {
            return Ok(None);
        }
        let plain = schedule_allocated(self.driver, self.tables, stretch, None, &self.options)?;
        let mut best = Best { cycles: plain.cycles_after, proposal: None };
        let (mut limits, register) = (self.free_bytes(), self.tables.files[GENERAL].bytes as i32);
        self.lifted.lift(self.tables, stretch, &self.webs);
        let mut step = 0;
        let mut floor = self.schedule_lifted(None)?.peak_before.levels;
        for _ in 0..self.rounds {
            // Below the input's peak the scheduler would look long for orders that are slow.
            let lifted = self.schedule_lifted(Some(highest(limits, floor)))?;
            if lifted.lower_bound >= best.cycles {
                break;
            }
            let is_packed = self.try_order(stretch, &lifted, &mut best)?;
            let (peak, is_lowest) =
                (lifted.peak_after.levels[GENERAL], limits[GENERAL] <= floor[GENERAL]);
            if is_packed
                && (is_lowest
                    || best.cycles <= lifted.cycles_after + lifted.cycles_after / CLOSE_ENOUGH)
            {
                break;
            } else if is_lowest {
                self.webs.fix(&self.packer.failures);
                self.lifted.lift(self.tables, stretch, &self.webs);
                floor = self.schedule_lifted(None)?.peak_before.levels;
            } else {
                step = (2 * step).max(peak / FIRST_STEP).max(register);
                limits[GENERAL] = peak - step;
            }
        }
        Ok(best.proposal)
    }

    fn free_bytes(&self) -> Levels {
        let mut levels = Levels::default();
        for (at, file) in self.tables.allocatable_files().enumerate() {
            levels[at] = (self.webs.usable[at].count() * file.bytes) as i32;
        }
        levels
    }

    /// Step 1. Without limits, the input's order is only measured.
    fn schedule_lifted(&mut self, limits: Option<Levels>) -> Result<Schedule, Error> {
        let request = Request {
            tables: self.tables,
            block: self.lifted.block(),
            input: None,
            boundary: self.lifted.boundary(),
            options: &self.options,
            allowance: limits.map(|it| Allowance {
                capacity: it,
                wanted: it,
                spill_cycles: Default::default(),
            }),
        };
        let mut schedule = Schedule::default();
        self.driver.schedule(&request, &mut schedule)?;
        Ok(schedule)
    }

    /// Step 2. Returns whether the order could be packed.
    fn try_order(
        &mut self,
        stretch: &LoweredBlock<'_>,
        lifted: &Schedule,
        best: &mut Best,
    ) -> Result<bool, Error> {
        let (Self { tables, webs, packer, .. }, order) = (&mut *self, indices(stretch, lifted));
        packer.prepare(tables, stretch, webs, &order);
        if !FITS.iter().any(|&fit| packer.pack(tables, webs, fit)) {
            return Ok(false);
        }
        let moves = packer.moves(tables, stretch, webs);
        self.moved.clear(order.len());
        self.moved.push_moved(stretch, &moves);
        let schedule = schedule_allocated(
            self.driver,
            self.tables,
            &self.moved.block(0),
            Some(&order),
            &self.options,
        )?;
        if schedule.cycles_after < best.cycles {
            let order = indices(stretch, &schedule);
            *best =
                Best { cycles: schedule.cycles_after, proposal: Some(Proposal { order, moves }) };
        }
        Ok(true)
    }
}

fn schedule_allocated(
    driver: &mut Driver,
    tables: &Tables,
    block: &LoweredBlock<'_>,
    input: Option<&[u32]>,
    options: &Options,
) -> Result<Schedule, Error> {
    let (boundary, allowance) = (Boundary::default(), Some(Allowance::new(tables, options, None)));
    let mut schedule = Schedule::default();
    driver.schedule(
        &Request { tables, block: *block, input, boundary, options, allowance },
        &mut schedule,
    )?;
    Ok(schedule)
}

/// Every instruction once. A spare filler follows what it followed, as it may end a group.
fn indices(stretch: &LoweredBlock<'_>, schedule: &Schedule) -> Vec<u32> {
    let fillers_from = |first: usize| {
        (first..stretch.instructions.len())
            .take_while(|&it| stretch.instructions[it].role == Role::SpareFiller)
    };
    let steps = schedule.order().iter().filter_map(|step| match *step {
        Step::Instruction(index) => Some(std::iter::once(index).chain(fillers_from(index + 1))),
        Step::Filler => None,
    });
    fillers_from(0).chain(steps.flatten()).map(|index| index as u32).collect()
}
