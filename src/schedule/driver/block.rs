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
//! A named strategy takes the place of 2 to 6. Every order is offered to [`Best`], which starts with
//! the input, so the result is never worse than that. Each effort begins with all that the one below
//! it does, so it is never worse than that either.

use sched_desc::tables::{File, Tables};

use super::budget::{Allowance, Budget};
use super::orders::{Best, Cost, Reference, Trial};
use crate::analysis::Boundary;
use crate::effects::LoweredBlock;
use crate::error::Error;
use crate::graph::{Builder, DOWN, Graph, Node, UP};
use crate::model::bounds::{Bounds, unavoidable_peak};
use crate::model::{
    FILES, GENERAL, Levels, Meter, Pressure, PressureModel, Problem, Users, highest, is_within,
    with_level,
};
use crate::schedule::exact::{
    self, CycleSearch, CycleTask, Fit, PeakSearch, Pruning, Shake, Tighten,
};
use crate::schedule::finish::{Clauses, Gather, write_steps};
use crate::schedule::list::{
    Accumulator, CriticalPath, Guarded, Hoisting, LONGEST_JUMP, LatencyGroups, Lifo, ReadDistance,
    SethiUllman, Variant,
};
use crate::schedule::options::{Effort, Goal, Options, Strategy};
use crate::schedule::pressure::{Polish, Squeeze};
use crate::schedule::random::Random;
use crate::schedule::result::Schedule;
use crate::scratch::{LARGEST_RESERVATION, Reserve, reserves};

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
    /// The sizes that memory is set aside for: without values, and with them.
    reserved: [usize; 2],
}

#[derive(Default)]
struct Memory {
    trial: Trial,
    best: Best,
    reference: Reference,
    bounds: Bounds,
    timed: TimedPasses,
    limited: LimitedPasses,
    exact: ExactPasses,
}
reserves!(Memory: trial, best, bounds, timed);

#[derive(Default)]
struct TimedPasses {
    critical_path: CriticalPath,
    read_distance: ReadDistance,
    lifo: Lifo,
    clauses: Clauses,
}
reserves!(TimedPasses: critical_path, read_distance, lifo, clauses);

/// Those that mind registers, and what they share.
#[derive(Default)]
struct LimitedPasses {
    sethi_ullman: SethiUllman,
    squeeze: Squeeze,
    polish: Polish,
    guarded: Guarded,
    latency_groups: LatencyGroups,
    accumulator: Accumulator,
    users: Users,
    meter: Meter,
    /// The reference from before split messages were parted.
    unparted: Reference,
}
reserves!(LimitedPasses: sethi_ullman, squeeze, polish, guarded, latency_groups, accumulator, users, meter, unparted);

#[derive(Default)]
struct ExactPasses {
    tighten: Tighten,
    shake: Shake,
    peak: PeakSearch,
    cycles: CycleSearch,
}

impl Driver {
    pub fn new(tables: &Tables) -> Self {
        let (pressure, gather, memory) = Default::default();
        Self { builder: Builder::new(tables), pressure, gather, memory, reserved: [0; 2] }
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
        if size > self.reserved[usize::from(has_values)] {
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

/// The search on one block, and what it has learned.
struct Search<'a> {
    problem: Problem<'a>,
    block: &'a LoweredBlock<'a>,
    options: &'a Options,
    budget: Budget,
    memory: &'a mut Memory,
    random: Random,
    /// No order has fewer cycles, among those as good in pressure as the best.
    cycle_bound: i32,
    /// No order has a lower peak in a file, among those within the other files' limits.
    peak_bound: Levels,
    /// Whether the register limits may have cost cycles.
    was_limited: bool,
    /// The latest start that got no squeeze, with its file and whether messages were tied. It would
    /// give the same order again.
    bare_start: Option<(Start, usize, bool)>,
    accumulator_pairs: Option<(u32, u32)>,
}

// The outline.
impl<'a> Search<'a> {
    fn new(
        problem: Problem<'a>,
        block: &'a LoweredBlock<'a>,
        options: &'a Options,
        budget: Budget,
        memory: &'a mut Memory,
    ) -> Self {
        let cycle_bound = memory.bounds.quick(problem.tables, problem.graph);
        let (peak_bound, random) = (problem.pressure.entry_levels, Random::default());
        let (was_limited, accumulator_pairs) = (false, None);
        Self {
            problem,
            block,
            options,
            budget,
            memory,
            random,
            cycle_bound,
            peak_bound,
            was_limited,
            bare_start: None,
            accumulator_pairs,
        }
    }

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
        for longest in CLAUSE_LENGTHS {
            let Memory { trial, best, timed, .. } = self.memory;
            let Some(order) = timed.clauses.run(&self.problem, &best.order, longest) else {
                continue;
            };
            trial.set(&self.problem, order);
            self.offer();
        }
    }

    /// Steps 3 and 4.
    fn mind_registers(&mut self, effort: Effort) {
        let has_changed = self.fit_registers(effort);
        let limits = self.budget.room(&self.problem, self.memory.reference.peak);
        if has_changed || effort == Effort::Fast {
            self.hide_latency(limits);
        }
        if effort == Effort::Default {
            self.hoist_less_far(limits);
        }
    }

    /// Offers the trial order as the result, and returns its cost.
    fn offer(&mut self) -> Cost {
        let (problem, Memory { trial, best, .. }) = (&self.problem, &mut *self.memory);
        best.offer(problem, trial, |new, old| {
            self.budget.score(problem, new) < self.budget.score(problem, old)
        })
    }

    fn best(&self) -> Cost {
        self.memory.best.cost
    }

    fn uses_heuristics(&self) -> bool {
        self.options.prunings.has(Pruning::Heuristics)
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

/// The plain critical path rarely overfills a block as short as this, so even `fast` tries it. It
/// also gets the bound that needs a sort.
const SHORT_BLOCK: usize = 64;
/// In a longer block, a better bound and packing again gain too little for their time.
const LONG_BLOCK: usize = 512;
/// An order within one part in this many of the bound is not worth two more passes.
const CLOSE_ENOUGH: i32 = 32;

// Step 2: the longest path first.
impl Search<'_> {
    /// Returns whether the order fits the registers all the same.
    fn ignore_registers(&mut self) -> bool {
        let (problem, graph, wanted) = (self.problem, self.problem.graph, self.budget.wanted);
        let fits = |cost: Cost| !problem.has_values() || is_within(cost.peak, wanted);
        if self.best().cycles == self.cycle_bound && fits(self.best()) {
            return true;
        }
        let Memory { trial, timed, bounds, .. } = self.memory;
        trial.set(&problem, timed.critical_path.run(&problem, &bounds.tails));
        let cost = self.offer();
        if self.options.effort == Effort::Fast || graph.len() > LONG_BLOCK {
            return fits(cost);
        }
        let Memory { trial, timed, bounds, best, .. } = self.memory;
        if cost.cycles > self.cycle_bound {
            let is_short = graph.len() <= SHORT_BLOCK;
            let bound =
                if is_short { bounds.tight(graph) } else { bounds.along(graph, &trial.order) };
            self.cycle_bound = self.cycle_bound.max(bound);
        }
        let is_far = best.cost.cycles - self.cycle_bound > self.cycle_bound / CLOSE_ENOUGH;
        if fits(cost) && is_far && self.options.strategy.is_none() {
            trial.set(&problem, timed.critical_path.pack(&problem, &trial.order));
            self.offer();
        }
        fits(cost)
    }
}

/// One file's peak is to come down to `level`, while the others stay within `others`.
#[derive(Clone, Copy)]
struct Aim {
    file: usize,
    level: i32,
    others: Levels,
}

/// How hard to try for a lower peak.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Depth {
    OnePass,
    /// Enough to fit a limit, in most blocks.
    Quick,
    /// Most of what there is to gain, in a few times the time.
    Broad,
    Thorough,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Reference,
    LifoUp,
    LifoDown,
    SethiUllman(Variant),
}

impl Depth {
    /// Orders to lower the peak from, the most promising first, each with the patience of each
    /// squeeze that it gets.
    fn starts(self) -> &'static [(Start, &'static [u32])] {
        const CLUSTERS: Start = Start::SethiUllman(Variant::Clusters);
        const ALL: &[u32] = &[0, 2, 4];
        match self {
            Self::OnePass => &[(CLUSTERS, &[])],
            Self::Quick => &[(CLUSTERS, &[]), (Start::Reference, &[0])],
            Self::Broad => &[
                (CLUSTERS, &[0, 2]),
                (Start::Reference, &[0]),
                (Start::LifoDown, &[0, 2]),
                (Start::LifoUp, &[0]),
            ],
            Self::Thorough => &[
                (CLUSTERS, ALL),
                (Start::Reference, ALL),
                (Start::LifoDown, ALL),
                (Start::LifoUp, ALL),
                (Start::SethiUllman(Variant::Plain), ALL),
                (Start::SethiUllman(Variant::Subtrees), ALL),
            ],
        }
    }
}

/// Even the thorough search gives a longer block only the broad one's starts, to bound its time.
const HUGE_BLOCK: usize = 10_000;
/// The thorough search costs little on a block up to this size, so it always gets it.
const CHEAP_BLOCK: usize = 30;
/// A peak within one part in this many of the limit is a near miss, which is left to the allocator.
const NEAR_MISS: i32 = 4;
/// Below one part in this many of a file, saving registers is not worth parting a message.
const PLENTIFUL_SHARE: i32 = 16;
/// Nor is it in a block as short as this.
const TOO_SHORT_TO_PART: usize = 10;
/// Polishing ends at the first of: this many moves, sweeps, or sweeps in a row without a gain.
const POLISH_MOVES: usize = 400_000;
const POLISH_SWEEPS: usize = 240;
const IDLE_SWEEPS: usize = 60;
/// The broad search polishes for one sweep and so many moves more, up to so many sweeps.
const BRIEF_POLISH_MOVES: usize = 1000;
const BRIEF_POLISH_SWEEPS: usize = 16;
/// Polishing leaves short runs to pull forward, so a squeeze follows every so many sweeps.
const SQUEEZE_EVERY: usize = 8;
/// The patience of those squeezes, in turn.
const POLISH_PATIENCES: [u32; 3] = [1, 2, 4];

// Step 3: a reference order that fits.
impl Search<'_> {
    /// The general file comes first, and each file then holds what it has won. Before that, the
    /// other files are kept from spilling, which matters more than any lowest peak. Returns whether
    /// there was anything to do.
    fn fit_registers(&mut self, effort: Effort) -> bool {
        let Budget { capacity, wanted, ceiling, .. } = self.budget;
        let (mut others, mut was_over) = (ceiling, false);
        let spills = (GENERAL + 1..FILES)
            .filter(|&file| wanted[file] < capacity[file])
            .map(|file| (file, capacity[file]));
        for (file, level) in spills.chain(wanted.into_iter().enumerate()) {
            let aim = Aim { file, level, others };
            if self.excess(aim).is_some() {
                was_over = true;
                self.fit_file(aim, effort);
            }
            others[file] =
                self.budget.room(&self.problem, self.memory.reference.peak)[file].max(level);
        }
        was_over
    }

    fn fit_file(&mut self, aim: Aim, effort: Effort) {
        let wants_lowest = self.options.effective_goal() == Goal::Pressure;
        let available = self.problem.tables.files[aim.file].allocatable_bytes() as i32;
        let near_miss = (aim.level + aim.level / NEAR_MISS).min(available);
        let is_far_off =
            |search: &Self| search.excess(aim).is_some_and(|needed| needed > near_miss);
        // Such a kernel is then given more registers, so a long search would be for nothing.
        let would_spill = |search: &Self| is_far_off(search) && !search.budget.may_grow;
        if effort == Effort::Fast {
            if wants_lowest || is_far_off(self) {
                self.lower_peak(aim, Depth::OnePass);
            }
        } else if self.uses_heuristics() {
            if !wants_lowest && effort == Effort::Default {
                self.lower_peak_or_part(aim, Depth::Quick);
            }
            let is_cheap = self.problem.graph.len() <= CHEAP_BLOCK;
            if effort == Effort::Optimal || is_cheap || (!wants_lowest && would_spill(self)) {
                self.lower_peak_or_part(aim, Depth::Thorough);
            } else if wants_lowest {
                self.lower_peak_or_part(aim, Depth::Broad);
            }
            if wants_lowest && effort == Effort::Optimal {
                // It starts from its own result now, and polishes by other random moves.
                self.lower_peak_or_part(aim, Depth::Thorough);
            }
        }
        if effort == Effort::Optimal {
            self.prove_peak(aim);
        }
    }

    /// The whole registers that the reference needs, in bytes, if that is more than the aim and
    /// might be lowered.
    fn excess(&self, aim: Aim) -> Option<i32> {
        let (file, peak) = (aim.file, self.memory.reference.peak[aim.file]);
        let is_over =
            peak > aim.level && peak > self.problem.whole_registers(file, self.peak_bound[file]);
        is_over.then(|| self.problem.whole_registers(file, peak))
    }

    /// Split messages come apart only if that lowers a peak which is still too high.
    fn lower_peak_or_part(&mut self, aim: Aim, depth: Depth) {
        // The broad search has time for only one of the two ways.
        let saves_time = depth == Depth::Broad && self.may_part(aim);
        self.lower_peak(aim, if saves_time { Depth::Quick } else { depth });
        let tied = self.problem;
        let Some(needed) = self.excess(aim).filter(|_| saves_time || self.may_part(aim)) else {
            return;
        };
        self.memory.limited.unparted.set(&self.memory.reference.order, self.memory.reference.peak);
        self.problem = tied.with_messages_parted();
        self.lower_peak(aim, depth);
        if tied.whole_registers(aim.file, self.memory.reference.peak[aim.file]) == needed {
            self.problem = tied;
            std::mem::swap(&mut self.memory.reference, &mut self.memory.limited.unparted);
        }
    }

    fn may_part(&self, aim: Aim) -> bool {
        let problem = &self.problem;
        let plentiful = problem.tables.files[aim.file].allocatable_bytes() as i32 / PLENTIFUL_SHARE;
        problem.ties_messages()
            && problem.graph.len() > TOO_SHORT_TO_PART
            && self.excess(aim).is_some_and(|needed| needed > plentiful)
    }

    /// Stops as soon as the reference meets the aim.
    fn lower_peak(&mut self, aim: Aim, depth: Depth) {
        if self.excess(aim).is_none() {
            return;
        }
        let (problem, size) = (self.problem, self.problem.graph.len());
        self.peak_bound = highest(
            self.peak_bound,
            unavoidable_peak(&problem.with_messages_parted(), &mut self.memory.limited.meter),
        );
        problem.pressure.find_users(&mut self.memory.limited.users);
        let polishes_long = depth == Depth::Thorough;
        let depth =
            if depth == Depth::Thorough && size > HUGE_BLOCK { Depth::Broad } else { depth };
        for &(start, patiences) in depth.starts() {
            if self.excess(aim).is_none() {
                return;
            }
            let bare_start = Some((start, aim.file, problem.ties_messages()));
            if patiences.is_empty()
                && std::mem::replace(&mut self.bare_start, bare_start) == bare_start
            {
                continue;
            }
            let Memory { trial, reference, timed, limited, .. } = self.memory;
            trial.set(
                &problem,
                match start {
                    Start::Reference => &reference.order[..],
                    Start::LifoUp => timed.lifo.run::<UP>(&problem),
                    Start::LifoDown => timed.lifo.run::<DOWN>(&problem),
                    Start::SethiUllman(variant) => {
                        limited.sethi_ullman.run(&problem, &limited.users, aim.file, variant)
                    }
                },
            );
            self.restrain(with_level(aim.others, aim.file, i32::MAX));
            self.memory.reference.offer(&self.memory.trial, aim.file, aim.others);
            for &patience in patiences {
                if self.excess(aim).is_some() {
                    self.squeeze(aim, patience);
                }
            }
        }
        if polishes_long {
            self.polish(aim, (POLISH_MOVES / size).min(POLISH_SWEEPS));
        } else if depth == Depth::Broad {
            self.polish(aim, (1 + BRIEF_POLISH_MOVES / size).min(BRIEF_POLISH_SWEEPS));
        }
    }

    /// Changes the trial order as little as it takes to stay within `limits`.
    fn restrain(&mut self, limits: Levels) {
        let (problem, Memory { trial, reference, limited, .. }) =
            (&self.problem, &mut *self.memory);
        if !is_within(trial.peak, limits) {
            trial.set(
                problem,
                limited.guarded.restrain(problem, &trial.order, &reference.order, limits),
            );
        }
    }

    /// Squeezes the trial order from its end, and then from its start.
    fn squeeze(&mut self, aim: Aim, patience: u32) {
        let (problem, Memory { trial, reference, limited, .. }) =
            (&self.problem, &mut *self.memory);
        let LimitedPasses { squeeze, users, .. } = limited;
        for is_up in [UP, DOWN] {
            let ceiling = highest(trial.peak, with_level(aim.others, aim.file, 0));
            trial.set(
                problem,
                match is_up {
                    UP => squeeze.run::<UP>(problem, &trial.order, users, ceiling, patience),
                    DOWN => squeeze.run::<DOWN>(problem, &trial.order, users, ceiling, patience),
                },
            );
            reference.offer(trial, aim.file, aim.others);
        }
    }

    fn polish(&mut self, aim: Aim, sweeps: usize) {
        let (problem, mut idle) = (self.problem, 0);
        self.memory.trial.set(&problem, &self.memory.reference.order[..]);
        for sweep in 0..sweeps {
            if self.excess(aim).is_none() || idle == IDLE_SWEEPS {
                break;
            }
            let Memory { trial, reference, limited, .. } = self.memory;
            let before = trial.peak[aim.file];
            let ceiling = with_level(aim.others, aim.file, before);
            trial.set(
                &problem,
                limited.polish.run(&problem, &trial.order, aim.file, ceiling, &mut self.random),
            );
            reference.offer(trial, aim.file, aim.others);
            if (sweep + 1) % SQUEEZE_EVERY == 0 {
                self.squeeze(aim, POLISH_PATIENCES[sweep / SQUEEZE_EVERY % POLISH_PATIENCES.len()]);
            }
            idle = if self.memory.trial.peak[aim.file] < before { 0 } else { idle + 1 };
        }
    }

    /// Asks the exact search for one register fewer, until there is no such order. A bound must also
    /// hold with split messages parted, as another run may part them.
    fn prove_peak(&mut self, aim: Aim) {
        let (mut problem, mut steps) = (self.problem, PROVING_STEPS);
        let register = problem.tables.files[aim.file].bytes as i32;
        while let Some(needed) = self.excess(aim).filter(|_| self.can_be_searched()) {
            let is_allowed =
                problem.ties_messages() == self.problem.ties_messages() || self.may_part(aim);
            let Memory { trial, reference, exact, .. } = self.memory;
            let limits = with_level(aim.others, aim.file, aim.level.max(needed - register));
            match exact.peak.run(&problem, self.block, limits, self.options.prunings, &mut steps) {
                Fit::Found(order) if is_allowed => {
                    self.problem = problem;
                    trial.set(&problem, order);
                    reference.offer(trial, aim.file, aim.others);
                }
                Fit::Impossible if problem.ties_messages() => {
                    problem = problem.with_messages_parted()
                }
                Fit::Impossible => self.peak_bound[aim.file] = limits[aim.file] + 1,
                Fit::Found(_) | Fit::OutOfSteps => return,
            }
        }
    }
}

/// Deadlines allow half as much again as the issue cycles, for the stalls that will remain.
const USUAL_HOISTING: Hoisting = Hoisting { sixteenths: 24, reach: LONGEST_JUMP };

/// Where registers are short, loads that rise far crowd out the nearer ones.
const MODEST_HOISTINGS: [Hoisting; 3] = [
    Hoisting { sixteenths: 8, reach: LONGEST_JUMP },
    Hoisting { sixteenths: 24, reach: 32 },
    Hoisting { sixteenths: 48, reach: 16 },
];
/// They are tried on an order that is over one part in this many from the bound.
const FAR_FROM_BOUND: i32 = 8;
/// Together they pass over at most so many nodes. In a longer block they rarely win.
const MODEST_NODES: usize = 3072;

// Step 4: the fewest cycles within the reference's registers.
impl Search<'_> {
    fn hide_latency(&mut self, limits: Levels) {
        if self.memory.reference.order != self.memory.best.order {
            self.memory.trial.set(&self.problem, &self.memory.reference.order[..]);
            self.offer();
        }
        if self.uses_heuristics() {
            self.hoist(limits, USUAL_HOISTING);
        }
    }

    fn hoist_less_far(&mut self, limits: Levels) {
        for hoisting in MODEST_HOISTINGS.into_iter().take(MODEST_NODES / self.problem.graph.len()) {
            if self.uses_heuristics()
                && self.best().cycles - self.cycle_bound > self.cycle_bound / FAR_FROM_BOUND
            {
                self.hoist(limits, hoisting);
            }
        }
    }

    /// Steps 3 and 4 again, for a file that spills cheaply. The score decides if that paid.
    fn relieve_soft_files(&mut self) {
        for file in 0..FILES {
            let (Cost { peak, .. }, level) = (self.best(), self.budget.capacity[file]);
            if self.budget.spill_cycles[file].is_none() || peak[file] <= level {
                continue;
            }
            let aim = Aim { file, level, others: self.budget.room(&self.problem, peak) };
            let is_cheap = self.problem.graph.len() <= CHEAP_BLOCK;
            self.memory.reference.set(&self.memory.best.order, peak);
            self.lower_peak(aim, if is_cheap { Depth::Thorough } else { Depth::Quick });
            let lowered = self.memory.reference.peak[file];
            if lowered < peak[file] {
                self.hide_latency(with_level(aim.others, file, level.max(lowered)));
            }
        }
    }

    fn hoist(&mut self, limits: Levels, hoisting: Hoisting) -> Cost {
        let (problem, Memory { trial, reference, limited, .. }) =
            (&self.problem, &mut *self.memory);
        trial.set(problem, limited.guarded.hoist(problem, &reference.order, limits, hoisting));
        self.offer()
    }
}

/// The steps for each proof, and for trying more orders: together about a tenth of a second.
const PROVING_STEPS: i64 = 6_000_000;
const IMPROVING_STEPS: usize = 1_500_000;
/// A round passes over the block three times: to rank it, and to pack it both ways.
const STEPS_PER_NODE: usize = 3;
/// A short block has few orders worth trying.
const ROUNDS_PER_NODE: usize = 20;
/// Each step of the exact search looks at every node, so it cannot get through a longer block.
const LONGEST_SEARCH: usize = 2000;

// Step 5: the optimal effort.
impl Search<'_> {
    fn can_be_searched(&self) -> bool {
        self.problem.graph.len() <= LONGEST_SEARCH && exact::can_be_searched(&self.problem)
    }

    fn has_gap(&self) -> bool {
        self.best().cycles > self.cycle_bound
    }

    /// Raises the bound and lowers the best order's cycles, until they meet or the steps run out.
    fn prove_cycles(&mut self) {
        let (problem, prunings) = (self.problem, self.options.prunings);
        let limits = self.budget.room(&problem, self.best().peak);
        if self.has_gap() && !problem.graph.narrowed {
            self.cycle_bound = self.cycle_bound.max(self.memory.bounds.tight(problem.graph));
        }
        if self.has_gap() && !problem.graph.narrowed && prunings.has(Pruning::Tightening) {
            let Memory { exact, bounds, .. } = self.memory;
            self.cycle_bound =
                self.cycle_bound.max(exact.tighten.run(problem.graph, bounds, PROVING_STEPS));
        }
        if self.uses_heuristics() {
            self.try_more_orders(limits);
        }
        // Another run may part split messages, so only a search that does too gives a bound.
        if self.has_gap() && self.can_be_searched() {
            self.cycle_bound = self.search_cycles(problem.with_messages_parted(), limits);
        }
        if self.has_gap() && self.can_be_searched() && problem.ties_messages() {
            self.search_cycles(problem, limits);
        }
    }

    /// Returns the bound that holds for `problem`.
    fn search_cycles(&mut self, problem: Problem<'_>, limits: Levels) -> i32 {
        let Memory { trial, best, reference, bounds, exact, .. } = self.memory;
        reference.set(&best.order, best.cost.peak);
        let (bound, prunings) = (self.cycle_bound, self.options.prunings);
        let task =
            CycleTask { order: &reference.order, bound, limits, prunings, steps: PROVING_STEPS };
        let score = |cost: &Cost| self.budget.score(&problem, cost);
        exact.cycles.run(&problem, bounds, task, |order| {
            if problem.ties_messages() == self.problem.ties_messages() {
                trial.set(&problem, order);
                best.offer(&problem, trial, |new, old| score(new) < score(old));
            }
        })
    }

    /// A walk over good orders: the reference is shaken and packed again, or hoisted in another
    /// way, and the outcome takes its place unless it is worse.
    fn try_more_orders(&mut self, limits: Levels) {
        let (problem, size) = (self.problem, self.problem.graph.len());
        let Cost { mut cycles, peak, .. } = self.best();
        self.memory.reference.set(&self.memory.best.order, peak);
        for round in 0..(IMPROVING_STEPS / (STEPS_PER_NODE * size + 1)).min(ROUNDS_PER_NODE * size)
        {
            if self.best().cycles == self.cycle_bound {
                return;
            }
            let cost = if self.was_limited && round % 2 == 0 {
                let hoisting = Hoisting::random(&mut self.random);
                self.hoist(limits, hoisting)
            } else {
                let Memory { trial, reference, timed, exact, .. } = self.memory;
                let ranking = exact.shake.run(&reference.order, &mut self.random);
                trial.set(&problem, timed.critical_path.pack(&problem, ranking));
                self.offer()
            };
            if cost.cycles <= cycles && (!problem.has_values() || is_within(cost.peak, limits)) {
                self.memory.reference.set(&self.memory.trial.order, cost.peak);
                cycles = cost.cycles;
            }
        }
    }
}

/// What `latency-groups` tries as thresholds, in hundredths of the limit. Its estimate of pressure
/// is high, so they start above the limit.
const GROUP_THRESHOLDS: [i64; 6] = [138, 123, 108, 100, 92, 70];

// In place of steps 2 to 5: one strategy by name, held to the promises.
impl Search<'_> {
    fn named_strategy(&mut self, strategy: Strategy) {
        let problem = self.problem;
        if !problem.has_values() && !matches!(strategy, Strategy::ReadDistance | Strategy::Lifo) {
            // The others are about registers, and after allocation come to the critical path.
            self.ignore_registers();
            return;
        }
        self.was_limited = !is_within(self.best().peak, self.budget.wanted);
        let general = self.budget.wanted[GENERAL].max(self.best().peak[GENERAL]);
        let ceiling = with_level(self.budget.ceiling, GENERAL, general);
        let Memory { trial, best, reference, bounds, timed, limited, .. } = self.memory;
        match strategy {
            Strategy::CriticalPath => {
                trial.set(&problem, timed.critical_path.run(&problem, &bounds.tails))
            }
            Strategy::ReadDistance => trial.set(&problem, timed.read_distance.run(&problem)),
            Strategy::Lifo => trial.set(&problem, timed.lifo.run::<DOWN>(&problem)),
            Strategy::LatencyGroups => {
                for hundredths in GROUP_THRESHOLDS {
                    let threshold = (i64::from(general) * hundredths / 100) as i32;
                    trial.set(
                        &problem,
                        limited.latency_groups.run(
                            &problem,
                            &reference.order,
                            &bounds.tails,
                            threshold,
                        ),
                    );
                    if trial.peak[GENERAL] <= general {
                        break;
                    }
                }
            }
            Strategy::SethiUllman => {
                problem.pressure.find_users(&mut limited.users);
                for variant in [Variant::Subtrees, Variant::Clusters, Variant::Plain] {
                    let Memory { trial, limited, .. } = self.memory;
                    trial.set(
                        &problem,
                        limited.sethi_ullman.run(&problem, &limited.users, GENERAL, variant),
                    );
                    self.offer_named(ceiling);
                }
                return;
            }
            Strategy::Accumulator => {
                // It may cost cycles, so it must not cost registers too.
                let own = problem.whole_registers(GENERAL, best.cost.peak[GENERAL]);
                return self.pair_up(with_level(ceiling, GENERAL, own));
            }
        }
        self.offer_named(ceiling);
    }

    fn offer_named(&mut self, ceiling: Levels) {
        let is_for_peak =
            self.problem.has_values() && self.options.effective_goal() == Goal::Pressure;
        self.restrain(if is_for_peak { with_level(ceiling, GENERAL, i32::MAX) } else { ceiling });
        self.offer();
    }

    /// The accumulator strategy wins by its pairs, whatever they cost in cycles.
    fn pair_up(&mut self, ceiling: Levels) {
        let problem = self.problem;
        self.memory.trial.set(&problem, self.memory.limited.accumulator.run(&problem));
        self.restrain(ceiling);
        let Memory { trial, best, reference, limited, .. } = self.memory;
        let [before, after] = [&reference.order, &trial.order]
            .map(|order| limited.accumulator.pairs_in(&problem, order));
        let wins = after > before && is_within(trial.peak, ceiling);
        best.offer(&problem, trial, |_, _| wins);
        self.accumulator_pairs = Some((before, if wins { after } else { before }));
    }
}
