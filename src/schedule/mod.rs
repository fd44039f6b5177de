//! From a block to an order: build the graph, try strategies, keep the best.

mod bound;
mod candidates;
mod clock;
mod list;
mod measure;
mod options;
mod pad;
mod result;
mod strategy;

use sched_desc::tables::Tables;

use crate::graph::{Builder, Graph};
use crate::{AnyOpcode, Error, Instructions, Machine, MachineOpcode};
use bound::Bounds;
use candidates::Candidates;
use list::{Core, DOWN, UP};
pub use options::{Options, Strategy};
pub use result::{Schedule, Step};
use strategy::critical_path::{CriticalPath, Queues};
use strategy::read_distance::{self, ReadDistance};

/// Schedules blocks for one machine. Keep it between calls: it reuses its memory.
pub struct Scheduler<O = AnyOpcode> {
    machine: Machine<O>,
    builder: Builder,
    search: Search,
    schedule: Schedule,
}

impl<O: MachineOpcode> Scheduler<O> {
    /// A scheduler for `machine`.
    pub fn new(machine: &Machine<O>) -> Self {
        let builder = Builder::new(machine.tables());
        Self {
            machine: machine.clone(),
            builder,
            search: Search::default(),
            schedule: Schedule::default(),
        }
    }

    /// Orders one block.
    #[inline(never)]
    pub fn schedule<B: Instructions<Opcode = O>>(
        &mut self,
        block: &B,
        options: &Options,
    ) -> Result<&Schedule, Error> {
        let tables = self.machine.tables();
        self.builder.build(tables, block)?;
        self.search.run(tables, &self.builder.graph, options, &mut self.schedule);
        Ok(&self.schedule)
    }
}

#[derive(Default)]
struct Search {
    core: Core,
    bounds: Bounds,
    candidates: Candidates,
    queues: Queues,
    priorities: Vec<i32>,
    read_distance: read_distance::Scratch,
}

impl Search {
    fn run(&mut self, tables: &Tables, graph: &Graph, options: &Options, schedule: &mut Schedule) {
        let Self { core, bounds, candidates, queues, priorities, .. } = self;
        let before = candidates.begin(tables, graph);
        let mut bound = bounds.quick(tables, graph);
        if options.strategy == Some(Strategy::ReadDistance) {
            let mut rule = ReadDistance::new(tables, graph, &mut self.read_distance);
            core.run::<DOWN>(graph, &mut rule, &mut candidates.trial);
            candidates.consider(tables, graph);
        } else if before > bound {
            let mut rule = CriticalPath::<DOWN>::new(tables, graph, &bounds.tails, queues);
            core.run::<DOWN>(graph, &mut rule, &mut candidates.trial);
            candidates.consider_timed(tables, graph, rule.clock.end);
        }
        if candidates.best_cycles > bound {
            let is_small = graph.len() <= 64;
            bound = bound.max(if is_small {
                bounds.tight(graph)
            } else {
                bounds.along(graph, &candidates.trial)
            });
        }
        if (candidates.best_cycles - bound) > bound / 32 && options.strategy.is_none() {
            // Pack the order against the end of the block, then against its start again.
            priorities.resize(graph.len(), 0);
            (0..)
                .zip(&candidates.trial)
                .for_each(|(at, &node): (i32, _)| priorities[node as usize] = at);
            let mut rule = CriticalPath::<UP>::new(tables, graph, priorities, queues);
            core.run::<UP>(graph, &mut rule, &mut candidates.trial);
            priorities.resize(graph.len(), 0);
            (0..)
                .zip(&candidates.trial)
                .for_each(|(at, &node): (i32, _)| priorities[node as usize] = -at);
            let mut rule = CriticalPath::<DOWN>::new(tables, graph, priorities, queues);
            core.run::<DOWN>(graph, &mut rule, &mut candidates.trial);
            candidates.consider_timed(tables, graph, rule.clock.end);
        }
        schedule.set_order(graph, &graph.dummies, &candidates.best);
        schedule.cycles_before = before as u64;
        schedule.cycles_after = candidates.best_cycles as u64;
        schedule.lower_bound = bound as u64;
        schedule.optimal = candidates.best_cycles == bound;
    }
}
