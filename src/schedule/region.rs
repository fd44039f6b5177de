//! Looks for a faster order of one region of a block, with new registers:
//!
//! 1. The region's temporaries become values, and are scheduled within the registers that are free.
//! 2. The temporaries are packed into those registers. This may fail, as runs of adjacent registers and
//!    alignment leave gaps.
//! 3. If packing fails or costs cycles, both steps are repeated with a lower limit. Where not even the
//!    input's own peak can be packed, the webs that found no place keep their registers.
//! 4. If that fails too, the region is cut. Each part has a peak of its own, and fewer webs to fit.

use sched_desc::tables::Tables;

use super::block::{BlockScheduler, Request};
use super::budget::Allowance;
use super::options::{Goal, Options};
use super::result::Schedule;
use crate::analysis::{Boundary, GENERAL, Levels, LiveBytes, highest};
use crate::effects::{Effects, LoweredBlock, new_matches};
use crate::error::Error;
use crate::ir::{Changes, Move, Moves, Step};
use crate::passes::rename::{Lifted, Movable, Packer, Region, Webs, regions};

/// A lifted order is not packed unless it saves one part in this many of the cycles.
const WORTHWHILE: u64 = 200;
/// A result within one part in this many of the lifted order's cycles ends the search.
const CLOSE_ENOUGH: u64 = 100;
/// How many orders are tried before the region is cut.
const USUAL_ROUNDS: usize = 4;
/// The first lower limit leaves one part in this many of the registers to spare. Each further step down
/// is twice as large.
const FIRST_STEP: i32 = 32;
/// The length at which a block is cut into regions. One web without a place spoils a packing, so a longer
/// region can rarely be packed.
const LONGEST_REGION: usize = 1024;
/// A region that cannot be packed is cut into `PARTS` parts, unless they would be shorter than
/// `SHORTEST_PART`.
const PARTS: usize = 4;
const SHORTEST_PART: usize = 32;

/// New registers for some code, and an order in which its instructions are legal with those registers.
pub struct Proposal {
    pub order: Vec<u32>,
    pub moves: Moves,
}

impl Proposal {
    /// Merges in `part`, which is a proposal for the instructions from `first` on.
    fn take_in(&mut self, part: Self, first: usize) {
        self.order[first..]
            .iter_mut()
            .zip(part.order)
            .for_each(|(own, index)| *own = first as u32 + index);
        let shifted = |it: Move| Move { instruction: first as u32 + it.instruction, ..it };
        self.moves.0.extend(part.moves.0.into_iter().map(shifted));
    }
}

/// Finds a proposal for one block after another.
pub struct Proposer<'a> {
    scheduler: &'a mut BlockScheduler,
    tables: &'a Tables,
    movable: &'a Movable,
    options: Options,
    rounds: usize,
    webs: Webs,
    lifted: Lifted,
    packer: Packer,
    moved: Effects,
}

/// The fastest version of a region so far. At first that is the region with its own registers, which has
/// no proposal.
struct Best {
    cycles: u64,
    proposal: Option<Proposal>,
}

impl<'a> Proposer<'a> {
    pub fn new(
        scheduler: &'a mut BlockScheduler,
        tables: &'a Tables,
        movable: &'a Movable,
        options: &Options,
    ) -> Self {
        let (rounds, effort) = options.effort.plan().renaming;
        let options = Options::new().goal(Goal::Latency).effort(effort);
        let ((webs, lifted, moved), packer) = (Default::default(), Packer::new(scheduler.costs));
        Self { scheduler, tables, movable, options, rounds, webs, lifted, packer, moved }
    }

    /// Returns a proposal for a block, if new registers make some region faster. `needs` holds the bytes
    /// that are live at the end of the block, and is stepped back to its start.
    pub fn propose(
        &mut self,
        block: &LoweredBlock<'_>,
        needs: &mut LiveBytes,
    ) -> Result<Option<Proposal>, Error> {
        self.in_regions(block, LONGEST_REGION, needs)
    }

    /// Returns an order of a block that leaves `spared` of the general registers unused, once its
    /// temporaries have new registers. Returns `None` if no such order is found.
    pub fn sparing_order(
        &mut self,
        block: &LoweredBlock<'_>,
        needs: &mut LiveBytes,
        spared: u32,
    ) -> Result<Option<Vec<u32>>, Error> {
        let mut order = Vec::from_iter(0..block.instructions.len() as u32);
        for Region { indices: range, .. } in
            regions(self.tables, block, LONGEST_REGION).into_iter().rev()
        {
            let region = &block.part(range.clone());
            self.webs.find(self.tables, region, self.movable, needs);
            self.lifted.lift(self.tables, region, &self.webs);
            let mut limits = self.free_bytes();
            limits[GENERAL] -= (spared * self.tables.files[GENERAL].bytes) as i32;
            let lifted =
                (limits[GENERAL] >= 0).then(|| self.schedule_lifted(Some(limits))).transpose()?;
            let Some(lifted) = lifted.filter(|it| it.peak_after.levels[GENERAL] <= limits[GENERAL])
            else {
                return Ok(None);
            };
            let found = indices(region, &lifted).into_iter().map(|it| range.start as u32 + it);
            order.splice(range.clone(), found);
        }
        Ok(Some(order))
    }

    fn in_regions(
        &mut self,
        code: &LoweredBlock<'_>,
        longest: usize,
        needs: &mut LiveBytes,
    ) -> Result<Option<Proposal>, Error> {
        let order = (0..code.instructions.len() as u32).collect();
        let mut whole = Proposal { order, moves: Moves::default() };
        for region in regions(self.tables, code, longest).into_iter().rev() {
            if region.is_wall || (region.indices.len() < SHORTEST_PART && self.is_full(needs)) {
                for index in region.indices.rev() {
                    needs.step_back(self.tables, code, index, |_, _, _| {});
                }
            } else if let Some(part) =
                self.search(&code.part(region.indices.clone()), longest, needs)?
            {
                whole.take_in(part, region.indices.start);
            }
        }
        whole.moves.0.sort_unstable();
        Ok((!whole.moves.0.is_empty()).then_some(whole))
    }

    fn search(
        &mut self,
        region: &LoweredBlock<'_>,
        longest: usize,
        needs: &mut LiveBytes,
    ) -> Result<Option<Proposal>, Error> {
        self.webs.find(self.tables, region, self.movable, needs);
        if !self.webs.has_temporaries() {
            return Ok(None);
        }
        let plain = schedule_allocated(self.scheduler, self.tables, region, None, &self.options)?;
        let mut best = Best { cycles: plain.cycles_after, proposal: None };
        let part = region.instructions.len().min(longest).div_ceil(PARTS);
        if !self.lower_limits(region, &mut best)? && part >= SHORTEST_PART {
            needs.clone_from(&self.webs.live_out);
            if let Some(Proposal { order, moves }) = self.in_regions(region, part, needs)? {
                self.offer(region, &order, moves, &mut best)?;
            }
        }
        Ok(best.proposal)
    }

    /// Carries out step 3. Returns whether the usual rounds have found a packing, or have shown that no
    /// packing would pay. Otherwise the region is worth cutting.
    fn lower_limits(&mut self, region: &LoweredBlock<'_>, best: &mut Best) -> Result<bool, Error> {
        let (mut limits, register) = (self.free_bytes(), self.tables.files[GENERAL].bytes as i32);
        self.lifted.lift(self.tables, region, &self.webs);
        let (mut step, mut is_settled) = (0, true);
        let mut floor = self.schedule_lifted(None)?.peak_before.levels;
        for round in 0..self.rounds {
            // The limit stays at or above the input's peak. Below it, the scheduler would search for a
            // long time and find only slow orders.
            let lifted = self.schedule_lifted(Some(highest(limits, floor)))?;
            let cycles = lifted.cycles_after;
            if lifted.lower_bound >= best.cycles || cycles + cycles / WORTHWHILE > best.cycles {
                break;
            }
            let is_packed = self.try_order(region, &lifted, best)?;
            if round < USUAL_ROUNDS {
                is_settled = is_packed || best.proposal.is_some();
            }
            let (peak, is_lowest) =
                (lifted.peak_after.levels[GENERAL], limits[GENERAL] <= floor[GENERAL]);
            if is_packed && (is_lowest || best.cycles <= cycles + cycles / CLOSE_ENOUGH) {
                break;
            } else if is_lowest {
                self.webs.fix(&self.packer.failures);
                self.lifted.lift(self.tables, region, &self.webs);
                floor = self.schedule_lifted(None)?.peak_before.levels;
            } else {
                step = (2 * step).max(peak / FIRST_STEP).max(register);
                limits[GENERAL] = peak - step;
            }
        }
        Ok(is_settled)
    }

    /// Says whether every general register is live, as it is before an indirect read.
    fn is_full(&self, needs: &LiveBytes) -> bool {
        needs.registers(self.tables, GENERAL as u8).count() as u32
            == self.tables.files[GENERAL].count
    }

    fn free_bytes(&self) -> Levels {
        let mut levels = Levels::default();
        for (at, file) in self.tables.allocatable_files().enumerate() {
            levels[at] = (self.webs.usable[at].count() * file.bytes) as i32;
        }
        levels
    }

    /// Carries out step 1. Without limits, the input's order is only measured.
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
                may_grow: false,
            }),
        };
        let mut schedule = Schedule::default();
        self.scheduler.schedule(&request, &mut schedule)?;
        Ok(schedule)
    }

    /// Carries out step 2. Returns whether the order could be packed.
    fn try_order(
        &mut self,
        region: &LoweredBlock<'_>,
        lifted: &Schedule,
        best: &mut Best,
    ) -> Result<bool, Error> {
        let (Self { tables, webs, packer, .. }, order) = (&mut *self, indices(region, lifted));
        if !packer.pack_region(tables, region, webs, &order) {
            return Ok(false);
        }
        let moves = packer.moves(tables, region, webs);
        self.offer(region, &order, moves, best).map(|()| true)
    }

    /// Schedules the region again with the registers of `moves`, starting from `order`, which must be
    /// legal with them. The result becomes the best if it is faster and breaks no rule.
    fn offer(
        &mut self,
        region: &LoweredBlock<'_>,
        order: &[u32],
        moves: Moves,
        best: &mut Best,
    ) -> Result<(), Error> {
        self.moved.clear(order.len());
        self.moved.push_changed(self.tables, region, &Changes::of_moves(moves.clone()));
        let schedule = schedule_allocated(
            self.scheduler,
            self.tables,
            &self.moved.block(0),
            Some(order),
            &self.options,
        )?;
        let breaks_rule = || {
            let versions = [&[*region][..], &[self.moved.block(0)]];
            !new_matches(self.tables, versions, &[schedule.order()]).is_empty()
        };
        if schedule.cycles_after < best.cycles && !breaks_rule() {
            let order = indices(region, &schedule);
            *best =
                Best { cycles: schedule.cycles_after, proposal: Some(Proposal { order, moves }) };
        }
        Ok(())
    }
}

fn schedule_allocated(
    scheduler: &mut BlockScheduler,
    tables: &Tables,
    block: &LoweredBlock<'_>,
    input: Option<&[u32]>,
    options: &Options,
) -> Result<Schedule, Error> {
    let (boundary, allowance) = (Boundary::default(), Some(Allowance::new(tables, options, None)));
    let mut schedule = Schedule::default();
    scheduler.schedule(
        &Request { tables, block: *block, input, boundary, options, allowance },
        &mut schedule,
    )?;
    Ok(schedule)
}

/// Returns the schedule's order with every instruction of the region once. A spare filler goes back after
/// the instruction that it followed, as it may end a group.
fn indices(region: &LoweredBlock<'_>, schedule: &Schedule) -> Vec<u32> {
    let fillers_from = |first: usize| {
        (first..region.instructions.len())
            .take_while(|&it| region.instructions[it].role.is_dropped())
    };
    let steps = schedule.order().iter().filter_map(|step| match *step {
        Step::Instruction(index) => Some(std::iter::once(index).chain(fillers_from(index + 1))),
        Step::Filler => None,
    });
    fillers_from(0).chain(steps.flatten()).map(|index| index as u32).collect()
}
