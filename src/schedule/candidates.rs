//! Finishes and measures each proposed order, and keeps the best.

use sched_desc::tables::Tables;

use super::measure;
use super::pad::Padder;
use crate::graph::Graph;

#[derive(Default)]
pub struct Candidates {
    /// The order being proposed.
    pub trial: Vec<u32>,
    /// When each node issues in the latest order measured.
    pub starts: Vec<i32>,
    /// The best so far, with its fillers.
    pub best: Vec<u32>,
    pub best_cycles: i32,
    padder: Padder,
    padded: Vec<u32>,
}

impl Candidates {
    /// Starts over with the input order, and returns its cycles.
    pub fn begin(&mut self, tables: &Tables, graph: &Graph) -> i32 {
        self.trial.clear();
        self.trial.extend(0..graph.len() as u32);
        self.best_cycles = i32::MAX;
        if graph.needs_padding() || !tables.units.is_empty() {
            return self.consider(tables, graph);
        }
        let cycles = measure::input_cycles(graph, &mut self.starts);
        self.consider_timed(tables, graph, cycles);
        cycles
    }

    /// As [`Self::consider`], for an order whose cycles without fillers are known.
    pub fn consider_timed(&mut self, tables: &Tables, graph: &Graph, cycles: i32) {
        if graph.needs_padding() {
            self.consider(tables, graph);
        } else if cycles < self.best_cycles {
            self.best.clone_from(&self.trial);
            self.best_cycles = cycles;
        }
    }

    /// Measures the trial order, and returns its cycles. A tie goes to the one with fewer fillers.
    pub fn consider(&mut self, tables: &Tables, graph: &Graph) -> i32 {
        let mut sequence = &self.trial;
        if graph.needs_padding() {
            self.padder.pad(graph, &self.trial, |_| false, &mut self.padded);
            sequence = &self.padded;
        }
        let cycles = measure::cycles(tables, graph, sequence, &mut self.starts);
        if (cycles, sequence.len()) < (self.best_cycles, self.best.len()) {
            self.best.clone_from(sequence);
            self.best_cycles = cycles;
        }
        cycles
    }
}
