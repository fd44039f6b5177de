//! Takes one block from its instructions to its [`Schedule`].

use sched_desc::tables::Tables;

use super::problem::Problem;
use super::search::Search;
use super::split_messages::Gatherer;
use super::{Goal, Options, Schedule};
use crate::analysis::Pressure;
use crate::analysis::pressure::{Boundary, Model};
use crate::graph::{Builder, Node};
use crate::{Error, Instructions};

/// Below one part in this many of the registers, saving some is not worth parting a message.
const PLENTIFUL_SHARE: i32 = 16;
/// Nor is it in a block as short as this.
const SHORT_BLOCK: usize = 10;

pub struct Engine {
    pub builder: Builder,
    pub search: Search,
    model: Model,
    gatherer: Gatherer,
    dummies: Vec<(u32, u32)>,
    /// The lowest-pressure order that keeps split messages together.
    together: Vec<u32>,
}

impl Engine {
    pub fn new(tables: &Tables) -> Self {
        let builder = Builder::new(tables);
        Self {
            builder,
            search: Search::default(),
            model: Model::default(),
            gatherer: Gatherer::default(),
            dummies: Vec::new(),
            together: Vec::new(),
        }
    }

    /// The block's graph must have been built. With no `limit`, the block keeps its order.
    pub fn schedule<B: Instructions>(
        &mut self,
        tables: &Tables,
        block: &B,
        boundary: &Boundary<'_>,
        (options, limit): (&Options, Option<i32>),
        schedule: &mut Schedule,
    ) -> Result<(), Error> {
        self.weigh(boundary)?;
        self.dummies.clone_from(&self.builder.graph.dummies);
        let problem = Problem { tables, graph: &self.builder.graph, model: &self.model };
        let input = self.search.candidates.begin(&problem);
        schedule.cycles_before = input.cycles as u64;
        schedule.peak_before = Pressure::new(tables, input.peak);
        let has_parted = !problem.graph.parted.is_empty();
        if has_parted || limit.is_none() {
            // The input stands unless something is found that keeps the promises.
            schedule.set_order(
                problem.graph,
                &self.dummies,
                self.search.candidates.sequence(&problem),
            );
            (schedule.cycles_after, schedule.peak_after) =
                (schedule.cycles_before, schedule.peak_before);
            (schedule.lower_bound, schedule.optimal, schedule.accumulator_pairs) = (0, false, None);
        }
        let Some(limit) = limit else { return Ok(()) };
        if has_parted {
            self.gatherer.gather(problem.graph);
            self.builder.build_in_order(tables, block, Some(&self.gatherer.instructions))?;
            self.weigh(boundary)?;
        }
        let problem = Problem { tables, graph: &self.builder.graph, model: &self.model };
        if has_parted {
            self.search.candidates.begin(&problem);
        }
        if self.search.run(&problem, options, &input, limit) {
            self.fit(tables, options);
        }
        let problem = Problem { tables, graph: &self.builder.graph, model: &self.model };

        let Search { candidates, bound, .. } = &self.search;
        schedule.lower_bound = (*bound).min(candidates.cost.cycles) as u64;
        if has_parted && !self.search.keeps_promises(&problem, options, &input, limit) {
            schedule.lower_bound = schedule.lower_bound.min(schedule.cycles_after);
            return Ok(());
        }
        schedule.set_order(problem.graph, &self.dummies, candidates.sequence(&problem));
        schedule.cycles_after = candidates.cost.cycles as u64;
        schedule.peak_after = Pressure::new(tables, candidates.cost.peak);
        schedule.optimal = self.search.is_optimal(&problem, options);
        schedule.accumulator_pairs = self.search.accumulator_pairs;
        Ok(())
    }

    /// Lowers the peak as far as the limit asks, and then the cycles. Split messages come apart
    /// only if that lowers a peak which is still too high.
    fn fit(&mut self, tables: &Tables, options: &Options) {
        let Self { builder: Builder { graph, .. }, search, model, together, .. } = self;
        let mut is_thorough = options.effective_goal() == Goal::Pressure;
        search.lower_peak(&Problem { tables, graph, model }, is_thorough);
        // The quick search will do for a near miss that the machine has registers for.
        let limit = search.candidates.limits[0];
        let near_miss = (limit + limit / 4).min(tables.files[0].allocatable_bytes() as i32);
        let is_far_off = |search: &Search, problem: &Problem<'_>| {
            search
                .excess(problem)
                .is_some_and(|needed| needed > near_miss || problem.graph.len() <= 3 * SHORT_BLOCK)
        };
        let plentiful = tables.files[0].allocatable_bytes() as i32 / PLENTIFUL_SHARE;
        let may_part = graph.has(Node::SPLIT_PART) && graph.len() > SHORT_BLOCK;
        loop {
            let excess = search.excess(&Problem { tables, graph, model });
            let is_parted =
                graph.nodes.iter().any(|node| node.is(Node::SPLIT_PART) && !node.is(Node::JOINED));
            if let Some(needed) =
                excess.filter(|&needed| may_part && !is_parted && needed > plentiful)
            {
                together.clone_from(&search.reference);
                let peak = search.reference_peak;
                graph.join_split_parts(false);
                search.lower_peak(&Problem { tables, graph, model }, is_thorough);
                if (Problem { tables, graph, model }).whole_registers(search.reference_peak[0])
                    == needed
                {
                    graph.join_split_parts(true);
                    search.reference.clone_from(together);
                    search.reference_peak = peak;
                }
            }
            if is_thorough || !is_far_off(search, &Problem { tables, graph, model }) {
                break;
            }
            is_thorough = true;
            search.lower_peak(&Problem { tables, graph, model }, is_thorough);
        }
        search.hide_latency(&Problem { tables, graph, model });
    }

    fn weigh(&mut self, boundary: &Boundary<'_>) -> Result<(), Error> {
        self.model.entry_levels = boundary.through;
        if self.builder.graph.values.is_empty() {
            Ok(())
        } else {
            self.model.build(&self.builder, boundary)
        }
    }
}
