//! Times a whole kernel: for one thread alone, and for an execution unit that is full of threads.
//!
//! The kernel is cut into *circuits* by how often its blocks run. The first is the whole kernel with each
//! loop run once, and each loop is another, for its remaining trips. Each circuit is simulated in its
//! steady state. On a full unit the threads are in different circuits at any moment, so the work of one
//! circuit overlaps that of another on other pipes. The kernel therefore takes the work of its busiest
//! pipe, plus the cycles that each circuit takes beyond the work of its own busiest pipe.

use sched_desc::tables::{MAX_PIPES, Tables};

use super::unit::{Circuit, Code, Unit, Work};
use crate::effects::subjects;
use crate::ir::Line;

/// The simulator counts cycles in an `i32`, so a kernel whose threads could pass this is not timed.
const LONGEST_RUN: u64 = 1 << 26;

/// The modelled cycles of a kernel, with each loop counted by its trips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pace {
    pub(crate) threads: u32,
    pub(crate) alone: u64,
    /// The cycles of one thread if every load misses the caches.
    pub(crate) alone_missing: u64,
    pub(crate) loaded: u64,
    pub(crate) missing: u64,
    /// The cycles for which one thread keeps each pipe busy.
    pub(crate) work: [u64; MAX_PIPES],
    /// How many of those cycles are lost to bank conflicts.
    pub(crate) conflicts: [u64; MAX_PIPES],
}

impl Pace {
    /// Returns the number of threads that one execution unit runs at once.
    pub fn threads(&self) -> u32 {
        self.threads
    }

    /// Returns the cycles that one thread takes on an idle unit.
    pub fn one_thread(&self) -> u64 {
        self.alone
    }

    /// Returns the cycles that a full unit takes for each thread, if loads hit the caches.
    pub fn full_unit(&self) -> u64 {
        self.loaded
    }

    /// Returns the cycles that a full unit takes for each thread, if every load misses the caches.
    pub fn full_unit_missing(&self) -> u64 {
        self.missing
    }

    /// Returns the position of the pipe with the most work.
    pub(crate) fn busiest_pipe(&self) -> usize {
        (0..MAX_PIPES).rev().max_by_key(|&it| self.work[it]).unwrap_or(0)
    }

    /// Times `code` with this many `threads`. `weights` says how often each block runs. Returns `None` if
    /// the machine runs one thread, or the kernel is empty or too long.
    pub(crate) fn of(code: Code<'_>, weights: &[u64], threads: u32) -> Option<Self> {
        let (Code { tables, effects, times, lines, .. }, facts) =
            (code, code.tables.throughput.as_ref()?);
        let mut work: Vec<_> =
            effects.blocks().map(|it| vec![Work::default(); it.instructions.len()]).collect();
        let mut longest = 0;
        for subject in subjects(tables, effects.blocks(), true) {
            let (block, index, own) = (
                subject.site.block as usize,
                subject.site.index as usize,
                Work::of(tables, facts, &subject),
            );
            let latency = times.block(block).nodes[index].latency as u64;
            longest += u64::from(own.cycles) * u64::from(threads)
                + latency
                + u64::from(own.may_miss) * u64::from(facts.miss_latency);
            work[block][index] = own;
        }
        let blocks: Vec<usize> =
            (0..lines.len()).filter(|&it| weights[it] > 0 && !lines[it].is_empty()).collect();
        let mut circuits = Vec::new();
        find_circuits(&blocks, weights, 0, &mut circuits);
        let unit = Unit { code, facts, work };
        (longest <= LONGEST_RUN && !blocks.is_empty())
            .then(|| Self::of_circuits(&unit, &circuits, threads))
    }

    fn of_circuits(unit: &Unit<'_>, circuits: &[(Circuit<'_>, u64)], threads: u32) -> Self {
        let (mut work, mut conflicts, mut alone, mut beyond) =
            ([0.0; MAX_PIPES], [0.0; MAX_PIPES], 0.0, [0.0; 2]);
        let mut alone_missing = 0.0;
        let busiest = |work: &[f64]| work.iter().copied().fold(0.0, f64::max);
        for (circuit, rounds) in circuits {
            let (rounds, mut own, mut has_loads) = (*rounds as f64, [0.0; MAX_PIPES], false);
            for &at in circuit.blocks {
                for index in unit.code.lines[at].iter().filter_map(Line::instruction) {
                    let Work { pipe, cycles, may_miss } = unit.work[at][index];
                    has_loads |= may_miss;
                    let Some(pipe) = pipe.map(usize::from) else { continue };
                    let (lost, count) = (
                        unit.code.times.block(at).nodes[index].bank_cycles,
                        unit.facts.pipes[pipe].count,
                    );
                    own[pipe] += (f64::from(cycles) + f64::from(lost)) / f64::from(count);
                    conflicts[pipe] += rounds * f64::from(lost) / f64::from(count);
                }
            }
            let full = |least_load: i32, alone: f64| {
                unit.cycles_of_round(circuit, threads, alone / f64::from(threads), least_load)
            };
            let (own_alone, miss) =
                (unit.cycles_of_round(circuit, 1, 0.0, 0), unit.facts.miss_latency.into());
            let loaded = full(0, own_alone);
            let own_missing = has_loads.then(|| unit.cycles_of_round(circuit, 1, 0.0, miss));
            let missing = own_missing.map_or(loaded, |it| full(miss, it));
            alone_missing += rounds * own_missing.unwrap_or(own_alone);
            alone += rounds * own_alone;
            (0..MAX_PIPES).for_each(|pipe| work[pipe] += rounds * own[pipe]);
            for (beyond, cycles) in beyond.iter_mut().zip([loaded, missing]) {
                *beyond += rounds * (cycles - busiest(&own)).max(0.0);
            }
        }
        let [loaded, missing] =
            beyond.map(|it| (busiest(&work) + it).max(alone / f64::from(threads)).round() as u64);
        let [work, conflicts] = [work, conflicts].map(|all| all.map(|it| it.round() as u64));
        Self {
            threads,
            alone: alone.round() as u64,
            alone_missing: alone_missing.round() as u64,
            loaded,
            missing: missing.max(loaded),
            work,
            conflicts,
        }
    }
}

/// Lists a circuit of `blocks`, with the rounds that it runs beyond the `counted` ones, and then the
/// circuits of the runs of blocks within it that run at least twice as often.
fn find_circuits<'a>(
    blocks: &'a [usize],
    weights: &[u64],
    counted: u64,
    found: &mut Vec<(Circuit<'a>, u64)>,
) {
    let Some(least) = blocks.iter().map(|&it| weights[it]).min() else { return };
    found.push((Circuit { blocks, is_loop: counted > 0 }, least - counted));
    let runs = blocks.split(|&it| weights[it] < 2 * least);
    runs.for_each(|run| find_circuits(run, weights, least, found));
}

/// Returns the number of threads of a unit, for a kernel with this many general registers.
pub fn threads_with(tables: &Tables, registers: u32) -> u32 {
    let mode = tables.modes.iter().find(|it| it.registers[0].is_none_or(|size| size >= registers));
    let of_machine = tables.throughput.as_ref().map_or(1, |it| it.threads);
    mode.or(tables.modes.last()).map_or(of_machine, |it| it.threads).max(1)
}
