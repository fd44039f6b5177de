//! Provides the two entry points, which schedule a kernel and a block on its own.

use sched_desc::tables::Tables;

use super::allocated::Allocated;
use super::block::{BlockScheduler, Request};
use super::budget::Allowance;
use super::kernel::schedule_kernel;
use super::options::Options;
use super::pacing::Pacer;
use super::result::{KernelSchedule, Schedule, Scheduled};
use crate::analysis::{
    Boundary, Control, Flow, Frame, StatedBoundary, ValueLiveness, loop_depths, weights,
};
use crate::effects::Effects;
use crate::error::Error;
use crate::hooks::{Target, WaitScheme};
use crate::ir::{BlockViews, Edit, Instructions};
use crate::place::Place;

/// The work to do on a kernel, and the facts about it that its blocks do not show.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub options: &'a Options,
    pub frame: Frame<'a>,
    /// The scheme by which waits are to be written, if they are.
    pub waits: Option<&'a dyn WaitScheme>,
}

/// The result of a job.
pub struct Outcome {
    /// The modelled figures of each block, with its order.
    pub schedule: KernelSchedule,
    /// The edits that turn the input into the result. There are none if the input stays as it is.
    pub edits: Vec<Edit>,
}

/// Holds the memory that serves one kernel after another, for one machine.
pub struct Engine {
    effects: Effects,
    liveness: ValueLiveness,
    stated: StatedBoundary,
    blocks: BlockScheduler,
    schedule: Schedule,
}

impl Engine {
    pub fn new(tables: &Tables, target: &Target) -> Self {
        let (effects, liveness, stated, schedule) = Default::default();
        Self { effects, liveness, stated, blocks: BlockScheduler::new(tables, target), schedule }
    }

    /// Gives the kernel of the latest call, as it came in.
    pub fn input(&self) -> &Effects {
        &self.effects
    }

    /// Orders every block of a kernel. If the job asks for them, it also finds new registers and
    /// writes the waits, for both of which the kernel must be allocated.
    #[inline(never)]
    pub fn run(
        &mut self,
        tables: &Tables,
        kernel: &impl BlockViews,
        job: &Job<'_>,
    ) -> Result<Outcome, Error> {
        job.options.validate(tables)?;
        self.effects.lower_kernel(tables, kernel)?;
        let scheduled = if job.options.renames || job.waits.is_some() {
            self.finish_allocated(tables, Flow::of(kernel)?, job)?
        } else {
            let Self { effects, liveness, blocks, .. } = self;
            if effects.has_values() {
                liveness.solve(tables, kernel, effects)?;
            }
            let liveness = effects.has_values().then_some(&*liveness);
            let mut schedule =
                schedule_kernel(blocks, tables, effects, liveness, job.options, None)?;
            if let Some(liveness) = liveness.filter(|_| job.options.objective.is_some()) {
                let pooled =
                    tables.allocatable_files().zip(schedule.limits).filter(|it| it.0.shares_pool);
                let pooled: u32 = pooled.map(|(file, limit)| limit as u32 / file.bytes).sum();
                let (flow, registers) = (&liveness.flow, schedule.registers + pooled);
                let weights = &weights(flow, effects, |block| job.options.trips(&[], block));
                let pacer = Pacer {
                    tables,
                    costs: blocks.costs,
                    flow,
                    exits: &[],
                    waits: None,
                    weights,
                    registers,
                };
                schedule.paces = pacer.time_orders(effects, &schedule)?.map(Box::new);
            }
            Scheduled::plain(schedule)
        };
        Ok(Outcome { edits: scheduled.edits(&self.effects), schedule: scheduled.schedule })
    }

    fn finish_allocated(
        &mut self,
        tables: &Tables,
        flow: Flow,
        job: &Job<'_>,
    ) -> Result<Scheduled, Error> {
        let (Self { effects, blocks, .. }, &Job { options, frame, waits }) = (self, job);
        if effects.has_values() {
            let what = if options.renames { "registers are renamed" } else { "waits are written" };
            return Err(Error::general(format!("{what} after register allocation")));
        }
        effects.counts_banks = options.renames;
        if waits.is_some() {
            effects.state_pipes(tables);
        }
        let (effects, exits) = (&*effects, frame.exits);
        let weights = &weights(&flow, effects, |block| options.trips(exits, block));
        let control = &Control::new(tables, flow, effects, &frame);
        let (flow, registers) = (&control.flow, control.registers);
        let pacer = Pacer { tables, costs: blocks.costs, flow, exits, waits, weights, registers };
        Allocated { pacer, effects, control, loop_depths: &loop_depths(flow), options }
            .finish(blocks)
    }

    /// Orders one block. `live` has the values that are live where it starts and where it ends, if
    /// the caller knows them.
    pub fn run_block(
        &mut self,
        tables: &Tables,
        block: &impl Instructions,
        live: Option<(&[Place], &[Place])>,
        options: &Options,
    ) -> Result<&Schedule, Error> {
        options.validate(tables)?;
        let block = self.effects.lower_block(tables, block)?;
        let boundary = match live {
            Some((live_in, live_out)) => self.stated.read(tables, &block, live_in, live_out)?,
            None => Boundary { assumes_inputs: true, ..Boundary::default() },
        };
        let allowance = Some(Allowance::new(tables, options, None));
        let request = Request { tables, block, input: None, boundary, options, allowance };
        self.blocks.sets_memory_aside = true;
        self.blocks.schedule(&request, &mut self.schedule)?;
        Ok(&self.schedule)
    }
}
