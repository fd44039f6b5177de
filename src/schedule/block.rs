//! Takes one block from its instructions to its [`Schedule`].

use sched_desc::tables::Tables;

use super::limited::Depth;
use super::problem::Problem;
use super::search::Search;
use super::split_messages::Gatherer;
use super::{Effort, Goal, Options, Pruning, Schedule};
use crate::analysis::Pressure;
use crate::analysis::pressure::{Boundary, Model};
use crate::graph::{Builder, Node};
use crate::scratch::{LARGEST_RESERVATION, Reserve};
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
    /// The size that memory was set aside for, after allocation and before.
    room: [usize; 2],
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
            room: [0; 2],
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
        self.make_room(schedule);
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
            let (search, problem) = self.problem(tables);
            search.hide_latency(&problem, options);
        }
        let (search, problem) = self.problem(tables);
        let is_for_cycles = !problem.has_values() || options.effective_goal() == Goal::Latency;
        if options.effort == Effort::Optimal && options.strategy.is_none() && is_for_cycles {
            search.prove_cycles(&problem, options);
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

    fn problem<'a>(&'a mut self, tables: &'a Tables) -> (&'a mut Search, Problem<'a>) {
        (&mut self.search, Problem { tables, graph: &self.builder.graph, model: &self.model })
    }

    /// Lowers the peak as far as the limit asks.
    fn fit(&mut self, tables: &Tables, options: &Options) {
        let wants_lowest = options.effective_goal() == Goal::Pressure;
        if options.effort == Effort::Fast {
            let (search, problem) = self.problem(tables);
            // A near miss is left to the allocator.
            if search
                .excess(&problem)
                .is_some_and(|needed| wants_lowest || needed > near_miss(search, tables))
            {
                search.lower_peak(&problem, Depth::OnePass);
            }
            return;
        } else if options.uses(Pruning::Heuristics) {
            if !wants_lowest {
                self.lower_peak(tables, Depth::Quick);
            }
            let (search, problem) = self.problem(tables);
            let spares_nothing = wants_lowest || options.effort == Effort::Optimal;
            let is_cheap = problem.graph.len() <= 3 * SHORT_BLOCK;
            let is_worth_it =
                |needed| spares_nothing || is_cheap || needed > near_miss(search, tables);
            if search.excess(&problem).is_some_and(is_worth_it) {
                self.lower_peak(tables, Depth::Thorough);
            }
        }
        if options.effort == Effort::Optimal {
            let (search, problem) = self.problem(tables);
            search.prove_peak(&problem, options);
        }
    }

    /// Split messages come apart only if that lowers a peak which is still too high.
    fn lower_peak(&mut self, tables: &Tables, depth: Depth) {
        let (search, problem) = self.problem(tables);
        search.lower_peak(&problem, depth);
        let plentiful = tables.files[0].allocatable_bytes() as i32 / PLENTIFUL_SHARE;
        let is_joined = problem
            .graph
            .nodes
            .iter()
            .any(|node| node.is(Node::SPLIT_PART) && node.is(Node::JOINED));
        let may_part = is_joined && problem.graph.len() > SHORT_BLOCK;
        let Some(needed) = search.excess(&problem).filter(|&needed| may_part && needed > plentiful)
        else {
            return;
        };
        self.together.clone_from(&self.search.reference);
        let peak = self.search.reference_peak;
        self.builder.graph.join_split_parts(false);
        let (search, problem) = self.problem(tables);
        search.lower_peak(&problem, depth);
        if problem.whole_registers(search.reference_peak[0]) == needed {
            self.builder.graph.join_split_parts(true);
            self.search.reference.clone_from(&self.together);
            self.search.reference_peak = peak;
        }
    }

    fn make_room(&mut self, schedule: &mut Schedule) {
        let graph = &self.builder.graph;
        let has_values = !graph.values.is_empty();
        let size = (2 * graph.len() + graph.value_accesses.len() + 8).min(LARGEST_RESERVATION);
        if size > self.room[usize::from(has_values)] {
            self.room[usize::from(has_values)] = size;
            self.search.make_room(size, has_values);
            self.dummies.make_room(size);
            if has_values {
                [&mut self.model as &mut dyn Reserve, &mut self.gatherer, &mut self.together]
                    .into_iter()
                    .for_each(|it| it.make_room(size));
            }
        }
        let fillers = if graph.filler.drain > 0 { graph.len() / 8 } else { 0 };
        schedule.order.clear();
        schedule.order.reserve(graph.len() + fillers);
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

/// The quick search will do for a peak up to this, which the machine has registers for.
fn near_miss(search: &Search, tables: &Tables) -> i32 {
    let limit = search.candidates.limits[0];
    (limit + limit / 4).min(tables.files[0].allocatable_bytes() as i32)
}
