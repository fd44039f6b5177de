//! Finishes and measures each proposed order, and keeps the best.

use super::markers::Markers;
use super::measure;
use super::pad::Padder;
use super::problem::Problem;
use super::slots::Slots;
use crate::analysis::pressure::{Levels, Meter, is_within};
use crate::graph::Node;

/// What an order costs.
#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub peak: Levels,
    pub cycles: i32,
    pub length: usize,
}

#[derive(Default)]
pub struct Candidates {
    /// The order being proposed.
    pub trial: Vec<u32>,
    /// The best so far, and the same with its fillers if it needs any.
    pub best: Vec<u32>,
    best_padded: Vec<u32>,
    pub cost: Cost,
    /// General registers count against an order past this. Other files must stay within it.
    pub limits: Levels,
    pub meter: Meter,
    starts: Vec<i32>,
    markers: Markers,
    slots: Slots,
    padder: Padder,
    padded: Vec<u32>,
}
crate::scratch::reserves!(Candidates: trial, best, best_padded, meter, starts, markers, slots, padder, padded);

impl Candidates {
    /// Starts over with the order of the nodes, and returns its cost as it stands.
    pub fn begin(&mut self, problem: &Problem<'_>) -> Cost {
        let Problem { tables, graph, .. } = problem;
        self.trial.clear();
        self.trial.extend(0..graph.len() as u32);
        let is_plain = !graph.needs_padding() && tables.units.is_empty();
        let cycles = is_plain.then(|| measure::input_cycles(graph, &mut self.starts));
        let peak = self.trial_peak(problem);
        self.cost = self.measure(problem, peak, cycles, false);
        self.keep();
        self.cost
    }

    /// The best order, ready to be written.
    pub fn sequence(&self, problem: &Problem<'_>) -> &[u32] {
        if problem.graph.needs_padding() { &self.best_padded } else { &self.best }
    }

    /// The limits, with `general` in place of the general file's.
    pub fn limits_with(&self, general: i32) -> Levels {
        let mut limits = self.limits;
        limits[0] = general;
        limits
    }

    /// Lower is better.
    pub fn score(&self, problem: &Problem<'_>, cost: &Cost) -> (bool, i32, i32, usize) {
        let overfills = !is_within(cost.peak, self.limits_with(i32::MAX));
        (
            overfills,
            problem.whole_registers(cost.peak[0]).max(self.limits[0]),
            cost.cycles,
            cost.length,
        )
    }

    /// Puts the trial order's markers in their places, and returns its peak.
    pub fn settle(&mut self, problem: &Problem<'_>) -> Levels {
        if problem.graph.has(Node::MARKER) {
            self.markers.sink(problem.graph, &mut self.trial);
        }
        self.trial_peak(problem)
    }

    fn trial_peak(&mut self, problem: &Problem<'_>) -> Levels {
        if problem.has_values() {
            self.meter.peak(problem.model, &self.trial)
        } else {
            problem.model.entry_levels
        }
    }

    fn measure(
        &mut self,
        problem: &Problem<'_>,
        peak: Levels,
        cycles: Option<i32>,
        fills_slots: bool,
    ) -> Cost {
        let mut sequence = &self.trial;
        if problem.graph.needs_padding() {
            let fills_slots = fills_slots && problem.graph.has(Node::OPEN_SLOT);
            if fills_slots {
                self.slots.fill(problem, &self.trial);
                sequence = &self.slots.order;
            }
            let is_filled = |branch: u32| fills_slots && self.slots.is_filled(branch);
            self.padder.pad(problem.graph, sequence, is_filled, &mut self.padded);
            sequence = &self.padded;
        }
        let cycles = cycles.unwrap_or_else(|| {
            measure::cycles(problem.tables, problem.graph, sequence, &mut self.starts)
        });
        Cost { peak, cycles, length: sequence.len() }
    }

    fn keep(&mut self) {
        self.best.clone_from(&self.trial);
        std::mem::swap(&mut self.best_padded, &mut self.padded);
    }

    /// Keeps the trial order if `wins` says so of its cost, and returns that cost.
    ///
    /// `cycles` are those of the order as proposed, if the rule kept time.
    pub fn consider_if(
        &mut self,
        problem: &Problem<'_>,
        cycles: Option<i32>,
        wins: impl FnOnce(&Self, &Cost) -> bool,
    ) -> Cost {
        let peak = self.settle(problem);
        let is_unchanged = !problem.graph.needs_padding() && !problem.graph.has(Node::MARKER);
        let cost = self.measure(problem, peak, cycles.filter(|_| is_unchanged), true);
        if wins(self, &cost) {
            self.cost = cost;
            self.keep();
        }
        cost
    }

    /// Keeps the trial order if it is the best so far, and returns its cost.
    pub fn consider(&mut self, problem: &Problem<'_>, cycles: Option<i32>) -> Cost {
        self.consider_if(problem, cycles, |all, cost| {
            all.score(problem, cost) < all.score(problem, &all.cost)
        })
    }

    /// As [`Self::consider`], but a tie goes to the trial order.
    pub fn prefer(&mut self, problem: &Problem<'_>) -> Cost {
        self.consider_if(problem, None, |all, cost| {
            all.score(problem, cost) <= all.score(problem, &all.cost)
        })
    }
}
