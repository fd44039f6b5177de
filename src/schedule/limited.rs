//! The search before allocation: first an order that fits, then the fewest cycles within it.

use super::Pruning;
use super::bound::unavoidable_peak;
use super::candidates::Cost;
use super::list::{DOWN, UP};
use super::options::{Effort, Options};
use super::problem::Problem;
use super::search::Search;
use super::strategy::guarded::{Guarded, LONGEST_JUMP};
use super::strategy::lifo::Lifo;
use super::strategy::sethi_ullman::{SethiUllman, Variant};
use crate::analysis::pressure::{Levels, highest, is_within};
use crate::scratch::refill;

/// Orders to lower the peak from, the most promising first.
const STARTS: [Start; 6] = [
    Start::SethiUllman(Variant::Clusters),
    Start::Reference,
    Start::LifoDown,
    Start::LifoUp,
    Start::SethiUllman(Variant::Plain),
    Start::SethiUllman(Variant::Subtrees),
];
/// Longer blocks get only the first few.
const LARGE_BLOCK: usize = 10_000;
/// The local search ends after this many moves, or this many sweeps without a gain.
const POLISH_MOVES: usize = 400_000;
const IDLE_SWEEPS: usize = 60;
const SQUEEZE_EVERY: usize = 8;
/// The plain critical path rarely overfills a block as short as this.
const SHORT_ENOUGH_TO_RETRY: usize = 64;
/// Deadlines allow half as much again as the issue cycles, for the stalls that will remain.
const USUAL_SIXTEENTHS: i32 = 24;

/// How hard to try for a lower peak.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    OnePass,
    Quick,
    Thorough,
}

enum Start {
    Reference,
    LifoUp,
    LifoDown,
    SethiUllman(Variant),
}

impl Search {
    pub(super) fn before_allocation(&mut self, problem: &Problem<'_>, options: &Options) -> bool {
        self.reference.clone_from(&self.candidates.best);
        self.reference_peak = self.candidates.cost.peak;
        self.peak_bound = problem.model.entry_levels[0];
        if let Some(strategy) = options.strategy {
            self.named(problem, options, strategy, self.candidates.limits[0]);
            return false;
        }
        // With one pass to spend on a long block, it must be the one that minds the registers.
        let skips_plain_pass =
            options.effort == Effort::Fast && problem.graph.len() > SHORT_ENOUGH_TO_RETRY;
        let is_for_proof = !options.uses(Pruning::Heuristics);
        self.was_limited = skips_plain_pass || is_for_proof || !self.for_latency(problem, options);
        self.was_limited
    }

    /// The general registers that the reference order needs, in bytes, if that is over the limit.
    pub fn excess(&self, problem: &Problem<'_>) -> Option<i32> {
        let needed = problem.whole_registers(self.reference_peak[0]);
        (needed > self.candidates.limits[0].max(problem.whole_registers(self.peak_bound)))
            .then_some(needed)
    }

    pub(super) fn lifo<const IS_UP: bool>(&mut self, problem: &Problem<'_>) {
        let mut rule = Lifo::<IS_UP>::new(&mut self.queues.available);
        self.core.run::<IS_UP>(problem.graph, &mut rule, &mut self.candidates.trial);
    }

    pub(super) fn sethi_ullman(&mut self, problem: &Problem<'_>, variant: Variant) {
        let mut rule = SethiUllman::new(*problem, &mut self.sethi_ullman, variant);
        self.core.run::<UP>(problem.graph, &mut rule, &mut self.candidates.trial);
    }

    /// Changes the trial order as little as it takes to stay within `limits`, and returns its peak.
    pub(super) fn restrain(&mut self, problem: &Problem<'_>, limits: Levels) -> Levels {
        let peak = self.candidates.settle(problem);
        if is_within(peak, limits) {
            return peak;
        }
        self.guarded.by_urgency.clone_from(&self.candidates.trial);
        self.guarded.guard.follow(problem, &self.reference, limits);
        let mut rule = Guarded::new(*problem, &mut self.guarded, false, LONGEST_JUMP);
        self.core.run::<DOWN>(problem.graph, &mut rule, &mut self.candidates.trial);
        self.candidates.settle(problem)
    }

    /// Makes the trial order the reference if its peak is no higher.
    pub(super) fn offer_reference(&mut self, peak: Levels) {
        if is_within(peak, self.candidates.limits_with(self.reference_peak[0])) {
            self.reference.clone_from(&self.candidates.trial);
            self.reference_peak = peak;
        }
    }

    fn squeeze(&mut self, problem: &Problem<'_>, mut peak: Levels, patience: u32) -> Levels {
        let ceiling = highest(peak, self.candidates.limits_with(0));
        self.squeezer.run::<UP>(problem, &mut self.candidates.trial, ceiling, patience);
        peak = self.candidates.settle(problem);
        self.offer_reference(peak);
        let ceiling = highest(peak, self.candidates.limits_with(0));
        self.squeezer.run::<DOWN>(problem, &mut self.candidates.trial, ceiling, patience);
        peak = self.candidates.settle(problem);
        self.offer_reference(peak);
        peak
    }

    /// Stops as soon as the reference order is within the limit.
    pub fn lower_peak(&mut self, problem: &Problem<'_>, depth: Depth) {
        if self.excess(problem).is_none() {
            return;
        }
        self.peak_bound = unavoidable_peak(problem, &mut self.candidates.meter);
        let size = problem.graph.len();
        let (starts, patiences) = match depth {
            Depth::OnePass => (&STARTS[..1], &[][..]),
            Depth::Thorough if size <= LARGE_BLOCK => (&STARTS[..], &[0, 2, 4][..]),
            _ => (&STARTS[..2], &[0][..]),
        };
        self.squeezer.prepare(problem);
        self.sethi_ullman.number(problem);
        for start in starts {
            if self.excess(problem).is_none() {
                return;
            }
            match start {
                Start::Reference => self.candidates.trial.clone_from(&self.reference),
                Start::LifoUp => self.lifo::<UP>(problem),
                Start::LifoDown => self.lifo::<DOWN>(problem),
                Start::SethiUllman(variant) => self.sethi_ullman(problem, *variant),
            }
            let mut peak = self.restrain(problem, self.candidates.limits_with(i32::MAX));
            self.offer_reference(peak);
            for &patience in patiences {
                if self.excess(problem).is_none() {
                    return;
                }
                peak = self.squeeze(problem, peak, patience);
            }
        }
        if depth == Depth::Thorough {
            self.candidates.trial.clone_from(&self.reference);
            self.polish(problem, (POLISH_MOVES / size).min(4 * IDLE_SWEEPS), IDLE_SWEEPS);
        }
    }

    pub(super) fn polish(&mut self, problem: &Problem<'_>, most_sweeps: usize, most_idle: usize) {
        let (mut peak, mut idle) = (self.candidates.settle(problem), 0);
        for sweep in 0..most_sweeps {
            if self.excess(problem).is_none() || idle == most_idle {
                break;
            }
            let ceiling = self.candidates.limits_with(peak[0]);
            self.polisher.sweep(problem, &mut self.candidates.trial, ceiling, &mut self.random);
            peak = self.candidates.settle(problem);
            self.offer_reference(peak);
            if sweep % SQUEEZE_EVERY == SQUEEZE_EVERY - 1 {
                peak = self.squeeze(problem, peak, 1 << (sweep / SQUEEZE_EVERY % 3));
            }
            idle = if peak[0] < ceiling[0] { 0 } else { idle + 1 };
        }
    }

    pub fn hide_latency(&mut self, problem: &Problem<'_>, options: &Options) {
        if self.reference != self.candidates.best {
            self.candidates.trial.clone_from(&self.reference);
            self.candidates.consider(problem, None);
        }
        let general =
            problem.whole_registers(self.reference_peak[0]).max(self.candidates.limits[0]);
        let limits = self.candidates.limits_with(general);
        if options.uses(Pruning::Heuristics) {
            self.hoist(problem, limits, USUAL_SIXTEENTHS, LONGEST_JUMP);
        }
    }

    /// Lets urgent nodes jump the reference order, as far as `limits` allow.
    pub(super) fn hoist(
        &mut self,
        problem: &Problem<'_>,
        limits: Levels,
        sixteenths: i32,
        reach: usize,
    ) -> Cost {
        self.rank_by_deadline(problem, sixteenths);
        self.guarded.guard.follow(problem, &self.reference, limits);
        let mut rule = Guarded::new(*problem, &mut self.guarded, true, reach);
        self.core.run::<DOWN>(problem.graph, &mut rule, &mut self.candidates.trial);
        let cycles = rule.cycles();
        self.candidates.consider(problem, cycles)
    }

    /// The latest that each node could issue if the reference order were to run without a stall,
    /// with each issue taking `sixteenths` of its time.
    fn rank_by_deadline(&mut self, problem: &Problem<'_>, sixteenths: i32) {
        let graph = problem.graph;
        refill(&mut self.priorities, graph.len(), 0);
        let mut work = 0;
        for &node in self.reference.iter().rev() {
            work += i64::from(graph.node(node).issue);
            let own =
                (work * i64::from(sixteenths) / 16).min(1 << 30) as i32 + graph.node(node).drain;
            let onward =
                graph.successors(node).map(|edge| self.priorities[edge.node as usize] + edge.delay);
            self.priorities[node as usize] = onward.fold(own, i32::max);
        }
        self.keys.clear();
        let key = |(position, &node): (u64, &u32)| {
            u64::from(!(self.priorities[node as usize] as u32)) << 32 | position
        };
        self.keys.extend((0..).zip(&self.reference).map(key));
        self.keys.sort_unstable();
        self.guarded.by_urgency.clear();
        self.guarded
            .by_urgency
            .extend(self.keys.iter().map(|&key| self.reference[key as u32 as usize]));
    }
}
