//! Schedules one block: builds its graph, measures the input, runs the effort's steps, and hands over
//! the best order with its figures.

use sched_desc::tables::{File, Tables};

use super::budget::{Allowance, Budget};
use super::efforts::run_steps;
use super::finish::{Gather, write_steps};
use super::options::{Goal, Options};
use super::orders::{Best, Cost};
use super::result::Schedule;
use super::steps::{Passes, Progress, Task};
use crate::analysis::{Boundary, Pressure, is_within};
use crate::effects::LoweredBlock;
use crate::error::Error;
use crate::graph::{Builder, Costs, Graph, NodeId};
use crate::hooks::{BestOrder, OwnedPass, Target};
use crate::model::{PressureModel, Problem};
use crate::scratch::{LARGEST_RESERVATION, Reserve};

/// A result has room for one filler for every this many nodes, so that most blocks of one size fit the
/// same memory.
const TYPICAL_NODES_PER_FILLER: usize = 8;

/// One block to schedule, with its limits and options.
pub struct Request<'a> {
    pub tables: &'a Tables,
    pub block: LoweredBlock<'a>,
    /// A legal order of the block's instructions to start from, if their own order is not the one to use.
    pub input: Option<&'a [u32]>,
    pub boundary: Boundary<'a>,
    pub options: &'a Options,
    /// The registers that the block may use. With `None`, the block keeps its order and is only measured.
    pub allowance: Option<Allowance>,
}

/// Schedules one block after another, and holds the memory that they all use.
pub struct BlockScheduler {
    pub costs: Costs,
    builder: Builder,
    pressure: PressureModel,
    gather: Gather,
    progress: Progress,
    passes: Passes,
    last_pass: Option<OwnedPass>,
    /// Whether every pass reserves its memory in advance, so that later blocks allocate nothing. That
    /// costs a page fault for each list, which does not pay for a kernel, whose result is allocated
    /// anyway.
    pub sets_memory_aside: bool,
    /// The block sizes that memory is reserved for: first for blocks without values, then for blocks with
    /// values.
    reserved: [usize; 2],
}

impl BlockScheduler {
    pub fn new(tables: &Tables, target: &Target) -> Self {
        let best = Best::new(target.later_waits.map(|make| make()));
        Self {
            costs: target.costs,
            builder: Builder::new(tables, target.costs),
            pressure: PressureModel::default(),
            gather: Gather::default(),
            progress: Progress { best, ..Progress::default() },
            passes: Passes::default(),
            last_pass: target.last_pass.map(|make| make()),
            sets_memory_aside: false,
            reserved: [0; 2],
        }
    }

    /// Gives the graph of the block that was scheduled last.
    pub fn graph(&self) -> &Graph {
        self.builder.graph()
    }

    pub fn schedule(
        &mut self,
        request: &Request<'_>,
        schedule: &mut Schedule,
    ) -> Result<(), Error> {
        let Request { tables, block, input, boundary, options, allowance } = request;
        match input {
            Some(order) => self.builder.build_in_order(tables, block, order)?,
            None => self.builder.build(tables, block)?,
        };
        if self.sets_memory_aside {
            self.set_memory_aside(block);
        }
        let Self { builder, pressure, gather, progress, passes, last_pass, .. } = self;
        let graph = builder.graph();
        schedule.order.clear();
        schedule.order.reserve(block.instructions.len() + graph.len() / TYPICAL_NODES_PER_FILLER);

        pressure.build(tables, graph, block, boundary);
        let mut problem = Problem::new(tables, graph, pressure);
        let input = progress.best.start(&problem, &mut progress.trial);
        schedule.start(input.cycles, Pressure::new(tables, input.peak));
        let has_parted_messages = !graph.parted.is_empty();
        if has_parted_messages || allowance.is_none() {
            write_steps(
                tables,
                block,
                graph,
                progress.best.sequence(&problem),
                &mut schedule.order,
            );
        }
        let Some(allowance) = *allowance else {
            if options.goal == Some(Goal::Refine) {
                schedule.lower_bound =
                    progress.bounds.quick(tables, graph).min(input.cycles) as u64;
            }
            return Ok(());
        };
        if has_parted_messages {
            // A group is a run of nodes, so the graph is built again with the parts side by side.
            let graph = builder.build_in_order(tables, block, gather.run(&problem))?;
            pressure.build(tables, graph, block, boundary);
            problem = Problem::new(tables, graph, pressure);
            progress.best.start(&problem, &mut progress.trial);
        }

        let task =
            &Task { problem, block, options, budget: Budget::new(&problem, allowance, input.peak) };
        progress.begin(task);
        run_steps(task, progress, passes);
        if let Some(pass) = last_pass.as_mut().filter(|_| options.strategy.is_none()) {
            pass.run(&progress.problem(task), &mut Offers { task, progress });
        }

        let Progress { best, facts, .. } = &*progress;
        schedule.was_limited = facts.was_limited;
        schedule.peak_bound = Pressure::new(tables, facts.peak_bound);
        // If messages were gathered, the search had the gathered order to beat and not the input, so the
        // input may still be better.
        if !has_parted_messages || keeps_promises(task, progress, &input) {
            write_steps(tables, block, problem.graph, best.sequence(&problem), &mut schedule.order);
            schedule.cycles_after = best.cost.cycles as u64;
            schedule.peak_after = Pressure::new(tables, best.cost.peak);
            schedule.optimal = is_optimal(task, progress);
            schedule.accumulator_pairs = facts.accumulator_pairs;
        }
        schedule.lower_bound =
            schedule.cycles_after.min(facts.cycle_bound.min(best.cost.cycles) as u64);
        Ok(())
    }

    fn set_memory_aside(&mut self, block: &LoweredBlock<'_>) {
        let graph = self.builder.graph();
        let has_values = !graph.values.all.is_empty();
        let size = 2 * graph.len() + graph.values.cells() as usize + block.effect_count();
        let (size, reserved) =
            (size.min(LARGEST_RESERVATION), &mut self.reserved[usize::from(has_values)]);
        if size <= *reserved {
            return;
        }
        *reserved = size;
        self.progress.make_room(size);
        self.passes.make_room(size);
        self.last_pass.iter_mut().for_each(|it| it.make_room(size));
        if has_values {
            self.pressure.make_room(size);
            self.gather.make_room(size);
            self.progress.reference.make_room(size);
            self.passes.pressure.make_room(size);
        }
    }
}

/// The view of the search that a target's own pass gets.
struct Offers<'a, 'b> {
    task: &'a Task<'b>,
    progress: &'a mut Progress,
}

impl BestOrder for Offers<'_, '_> {
    fn order(&self) -> &[NodeId] {
        &self.progress.best.order
    }

    fn offer(&mut self, order: &[NodeId]) -> bool {
        self.progress.offer(self.task, order);
        self.progress.best.order == self.progress.trial.order
    }
}

/// Says whether the bounds prove that no order is better for the goal.
fn is_optimal(task: &Task<'_>, progress: &Progress) -> bool {
    let (problem, peak, is_for_peak) =
        (&task.problem, progress.best.cost.peak, task.wants_lowest_peak());
    let is_settled = |(at, file): (usize, &File)| {
        let is_enough =
            !(is_for_peak && file.is_minimised()) && peak[at] <= task.budget.capacity[at];
        is_enough || peak[at] <= problem.whole_registers(at, progress.facts.peak_bound[at])
    };
    (is_for_peak || progress.gap() == 0)
        && problem.tables.allocatable_files().enumerate().all(is_settled)
}

/// Says whether the best order keeps the promises made to the caller, compared with the caller's own
/// order. It must be within the ceiling and no worse in registers. It may be slower only for the sake of
/// registers or accumulator pairs.
fn keeps_promises(task: &Task<'_>, progress: &Progress, input: &Cost) -> bool {
    let [best, before] =
        [&progress.best.cost, input].map(|it| task.budget.score(&task.problem, it));
    let may_be_slower = task.options.effective_goal() == Goal::Pressure
        || progress.facts.accumulator_pairs.is_some()
        || !is_within(input.peak, task.budget.wanted);
    !best.breaks_promise
        && best.registers <= before.registers
        && (may_be_slower || best.cycles <= before.cycles)
}
