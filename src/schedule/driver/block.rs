//! What happens to a block, from top to bottom:
//!
//! 1. Its graph is built, with split messages gathered, and the input order is measured.
//! 2. The longest path goes first, with no regard to registers. After allocation that is all, and
//!    also before it if the order fits.
//! 3. Otherwise a *reference* order is found that fits, one register file at a time.
//! 4. Urgent instructions jump that order as far as the registers allow.
//! 5. At the optimal effort, more orders are tried, and branch and bound looks for a proof.
//! 6. On a machine with clauses, accesses are gathered into those where that is faster.
//!
//! A named strategy takes the place of 2 to 6, and `steps/` has the detail of each. Every order is
//! offered to [`Best`], which starts with the input, so the result is never worse than that. Each
//! effort begins with all that the one below it does, so it is never worse than that either.

use sched_desc::tables::{File, Tables};

use super::budget::{Allowance, Budget};
use super::orders::{Best, Cost};
use super::steps::{LONG_BLOCK, Memory, SHORT_BLOCK, Search};
use crate::analysis::Boundary;
use crate::effects::LoweredBlock;
use crate::error::Error;
use crate::graph::{Builder, Graph, Node};
use crate::model::{Pressure, PressureModel, Problem, is_within};
use crate::schedule::finish::{Gather, write_steps};
use crate::schedule::options::{Effort, Goal, Options};
use crate::schedule::result::Schedule;
use crate::scratch::{LARGEST_RESERVATION, Reserve};

pub struct Request<'a> {
    pub tables: &'a Tables,
    pub block: LoweredBlock<'a>,
    /// The order in which its instructions are legal, if that is not their own.
    pub input: Option<&'a [u32]>,
    pub boundary: Boundary<'a>,
    pub options: &'a Options,
    /// With none, the block keeps its order and is only measured.
    pub allowance: Option<Allowance>,
}

/// The memory that serves one block after another.
pub struct Driver {
    builder: Builder,
    pressure: PressureModel,
    gather: Gather,
    memory: Memory,
    /// Whether every pass gets room in advance, so that later blocks allocate nothing. That costs
    /// a page fault a list, which a kernel, whose result is allocated anyway, never wins back.
    pub sets_memory_aside: bool,
    /// The sizes that memory is set aside for: without values, and with them.
    reserved: [usize; 2],
}

impl Driver {
    pub fn new(tables: &Tables) -> Self {
        let (pressure, gather, memory) = Default::default();
        Self {
            builder: Builder::new(tables),
            pressure,
            gather,
            memory,
            sets_memory_aside: false,
            reserved: [0; 2],
        }
    }

    /// That of the block that was scheduled last.
    pub fn graph(&self) -> &Graph {
        self.builder.graph()
    }

    pub fn schedule(
        &mut self,
        request: &Request<'_>,
        schedule: &mut Schedule,
    ) -> Result<(), Error> {
        let Request { tables, block, input, boundary, options, allowance } = request;
        let graph = match input {
            Some(order) => self.builder.build_in_order(tables, block, order)?,
            None => self.builder.build(tables, block)?,
        };
        let has_values = !graph.values.all.is_empty();
        let size = (2 * graph.len() + graph.values.cells() as usize + block.effect_count())
            .min(LARGEST_RESERVATION);
        if self.sets_memory_aside && size > self.reserved[usize::from(has_values)] {
            self.reserved[usize::from(has_values)] = size;
            self.memory.make_room(size);
            let Memory { reference, limited, .. } = &mut self.memory;
            let for_values: [&mut dyn Reserve; 4] =
                [&mut self.pressure, &mut self.gather, reference, limited];
            for_values.into_iter().filter(|_| has_values).for_each(|it| it.make_room(size));
        }
        schedule.order.clear();
        schedule.order.reserve(block.instructions.len() + graph.len() / TYPICAL_NODES_PER_FILLER);

        self.pressure.build(graph, block, boundary);
        let mut problem = Problem::new(tables, graph, &self.pressure);
        let input = self.memory.best.start(&problem, &mut self.memory.trial);
        schedule.start(input.cycles, Pressure::new(tables, input.peak));
        let has_parted_messages = !graph.parted.is_empty();
        if has_parted_messages || allowance.is_none() {
            write_steps(
                tables,
                block,
                graph,
                self.memory.best.sequence(&problem),
                &mut schedule.order,
            );
        }
        let Some(allowance) = *allowance else { return Ok(()) };
        if has_parted_messages {
            // A group is a run of nodes, so the graph is built again with the parts side by side.
            let gathered = self.gather.run(&problem);
            let graph = self.builder.build_in_order(tables, block, gathered)?;
            self.pressure.build(graph, block, boundary);
            problem = Problem::new(tables, graph, &self.pressure);
            self.memory.best.start(&problem, &mut self.memory.trial);
        }

        let budget = Budget::new(&problem, allowance, input.peak);
        let mut search = Search::new(problem, block, options, budget, &mut self.memory);
        search.run();

        let Best { cost, .. } = search.memory.best;
        schedule.was_limited = search.was_limited;
        schedule.peak_bound = Pressure::new(tables, search.peak_bound);
        // The gathered order took the input's place as the one to beat, so the input may be better.
        if !has_parted_messages || search.keeps_promises(&input) {
            write_steps(
                tables,
                block,
                problem.graph,
                search.memory.best.sequence(&problem),
                &mut schedule.order,
            );
            (schedule.cycles_after, schedule.peak_after) =
                (cost.cycles as u64, Pressure::new(tables, cost.peak));
            (schedule.optimal, schedule.accumulator_pairs) =
                (search.is_optimal(), search.accumulator_pairs);
        }
        schedule.lower_bound =
            schedule.cycles_after.min(search.cycle_bound.min(cost.cycles) as u64);
        Ok(())
    }
}

/// Room set aside in the result, so that most blocks of a size fit the same memory.
const TYPICAL_NODES_PER_FILLER: usize = 8;

/// The longest first, as it saves the most. Where it takes too many registers, a shorter may not.
const CLAUSE_LENGTHS: [usize; 3] = [32, 8, 3];

impl Search<'_> {
    /// Steps 2 to 6.
    fn run(&mut self) {
        let (problem, Memory { trial, best, reference, .. }) = (&self.problem, &mut *self.memory);
        if problem.graph.has(Node::MARKER | Node::OPEN_SLOT) {
            // The input again, with its markers placed and its slots filled. That wins a tie.
            trial.set(problem, &best.order[..]);
            best.offer(problem, trial, |new, old| {
                self.budget.score(problem, new) <= self.budget.score(problem, old)
            });
        }
        if problem.has_values() {
            reference.set(&best.order, best.cost.peak);
        }
        if let Some(strategy) = self.options.strategy {
            return self.named_strategy(strategy);
        }
        let (effort, has_values) = (self.options.effort, self.problem.has_values());
        // With one pass to spend on a long block, it must be the one that minds the registers.
        let is_long = has_values && self.problem.graph.len() > SHORT_BLOCK;
        if is_long {
            self.mind_registers(Effort::Fast);
        }
        // Where that pass ran short of registers, the plain one would not fit.
        let is_short_of_registers = self.problem.graph.len() > LONG_BLOCK
            && self.uses_heuristics()
            && self.memory.limited.guarded.was_limited();
        let is_done = is_long && (effort == Effort::Fast || is_short_of_registers);
        let fits = !is_done && self.uses_heuristics() && self.ignore_registers();
        self.was_limited = has_values && !fits;
        if self.was_limited && !is_long {
            self.mind_registers(Effort::Fast);
        }
        let further = [Effort::Default, Effort::Optimal].into_iter();
        for round in further.filter(|&it| has_values && it as u8 <= effort as u8) {
            if self.was_limited {
                self.mind_registers(round);
            }
            self.relieve_soft_files();
        }
        if effort == Effort::Optimal
            && (!has_values || self.options.effective_goal() == Goal::Latency)
        {
            self.prove_cycles();
        }
        if self.problem.tables.has_counters {
            self.form_clauses();
        }
    }

    /// Step 6.
    fn form_clauses(&mut self) {
        // A limit that no clause of the latest try passed would give the same order again.
        let mut reached = usize::MAX;
        for longest in CLAUSE_LENGTHS {
            if longest >= reached {
                continue;
            }
            let Memory { trial, best, timed, .. } = self.memory;
            let mut has_won = false;
            if let Some(order) = timed.clauses.run(&self.problem, &best.order, longest) {
                trial.set(&self.problem, order);
                self.offer();
                has_won = self.memory.best.order == self.memory.trial.order;
            }
            reached = if has_won { usize::MAX } else { self.memory.timed.clauses.longest() };
        }
    }

    /// Steps 3 and 4.
    fn mind_registers(&mut self, effort: Effort) {
        let before = self.memory.reference.peak;
        let was_over = self.fit_registers(effort);
        let limits = self.budget.room(&self.problem, self.memory.reference.peak);
        // Another reference with the same peak rarely hides more, so only `optimal` tries it.
        let is_worth_hoisting = match effort {
            Effort::Fast => true,
            Effort::Default => self.memory.reference.peak != before,
            Effort::Optimal => was_over,
        };
        if is_worth_hoisting {
            self.hide_latency(limits);
        }
        if effort == Effort::Default {
            self.hoist_less_far(limits);
        }
    }

    fn is_optimal(&self) -> bool {
        let (problem, Cost { peak, cycles, .. }) = (&self.problem, self.best());
        let is_for_peak = problem.has_values() && self.options.effective_goal() == Goal::Pressure;
        let is_settled = |(at, file): (usize, &File)| {
            let is_enough =
                !(is_for_peak && file.is_minimised()) && peak[at] <= self.budget.capacity[at];
            is_enough || peak[at] <= problem.whole_registers(at, self.peak_bound[at])
        };
        (is_for_peak || cycles == self.cycle_bound)
            && problem.tables.allocatable_files().enumerate().all(is_settled)
    }

    /// Whether the best order is within what was promised for the caller's order.
    fn keeps_promises(&self, input: &Cost) -> bool {
        let [best, before] =
            [&self.best(), input].map(|cost| self.budget.score(&self.problem, cost));
        let may_be_slower = self.options.effective_goal() == Goal::Pressure
            || self.accumulator_pairs.is_some()
            || !is_within(input.peak, self.budget.wanted);
        !best.breaks_promise
            && best.registers <= before.registers
            && (may_be_slower || best.cycles <= before.cycles)
    }
}
