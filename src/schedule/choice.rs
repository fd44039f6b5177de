//! Chooses among the finished versions of a kernel, by their pace.

use super::options::{Loads, Objective};
use super::result::{KernelSchedule, Scheduled};
use crate::ir::Changes;
use crate::model::Pace;

/// Threads meet at the pipes by chance, so two figures this close count as equal.
const CHANCE: f64 = 0.004;
/// Misses are costly if they add over one part in this many to the cycles of a full unit.
const COSTLY_MISSES: u64 = 32;

/// The changes that a version started from, and its pace.
#[derive(Clone)]
struct Tried {
    start: Vec<Changes>,
    pace: Pace,
}

pub struct Choice {
    pub objective: Objective,
    loads: Option<Loads>,
    input: Pace,
    /// No version may take more cycles than the input, with each block counted once.
    most_cycles: u64,
    /// At first this is the input. A version holds only the changes that follow its start.
    best: (Scheduled, Tried),
    /// Among the versions that lost to the input at something, the fastest on a full unit.
    refused: Option<Tried>,
    /// A version may not lose to this pace either.
    floor: Pace,
}

impl Choice {
    pub fn new(objective: Objective, loads: Option<Loads>, input: Scheduled, pace: Pace) -> Self {
        let (most_cycles, tried) = (input.total_cycles(), Tried { start: Vec::new(), pace });
        Self {
            objective,
            loads,
            input: pace,
            most_cycles,
            best: (input, tried),
            refused: None,
            floor: pace,
        }
    }

    /// Keeps `version` if it loses to the input at nothing, and beats the best so far. Where their paces tie,
    /// the cycles of their blocks decide.
    pub fn offer(&mut self, version: Scheduled, pace: Pace, start: &[Changes]) {
        let (is_better, tried) =
            (|old: &Tried| self.beats(&pace, &old.pace), Tried { start: start.to_vec(), pace });
        let is_tie_won = !self.loses(&pace, &self.best.1.pace)
            && version.total_cycles() < self.best.0.total_cycles();
        if (version.total_cycles() > self.most_cycles && self.loads.is_none())
            || self.loses(&pace, &self.input)
            || self.loses(&pace, &self.floor)
        {
            let is_quicker =
                self.refused.as_ref().is_none_or(|it| pace.full_unit() < it.pace.full_unit());
            self.refused = if is_quicker { Some(tried) } else { self.refused.take() };
        } else if is_better(&self.best.1) || is_tie_won {
            self.best = (version, tried);
        }
    }

    pub fn best_pace(&self) -> Pace {
        self.best.1.pace
    }

    pub fn best_start(&self) -> Vec<Changes> {
        self.best.1.start.clone()
    }

    /// Says whether the best version's busiest pipe waits enough that more threads could pay.
    pub fn has_idle_pipes(&self) -> bool {
        let pace = self.best_pace();
        pace.full_unit_missing() as f64
            > pace.work[pace.busiest_pipe()] as f64 * (1.0 + 2.0 * CHANCE)
    }

    pub fn has_won(&self) -> bool {
        self.best_pace() != self.input || self.best.0.total_cycles() < self.most_cycles
    }

    /// Returns the start of a version that was refused, although it beats the best on a full unit.
    pub fn promising_start(&self) -> Option<Vec<Changes>> {
        let is_promising =
            |it: &&Tried| self.ratios(&it.pace, &self.best.1.pace)[0] < 1.0 - 2.0 * CHANCE;
        self.refused.as_ref().filter(is_promising).map(|it| it.start.clone())
    }

    /// Returns the best version's start, if ordering it for loads that miss may pay. That is one more change,
    /// so from here on no version may lose to the present best.
    pub fn start_if_misses_are_costly(&mut self) -> Option<Vec<Changes>> {
        let Tried { start, pace } = &self.best.1;
        self.floor = *pace;
        let is_costly =
            pace.full_unit_missing() > pace.full_unit() + pace.full_unit() / COSTLY_MISSES;
        self.loads.map_or(is_costly, |it| it == Loads::Miss).then(|| start.clone())
    }

    pub fn into_best(self) -> Scheduled {
        let (version, Tried { start, pace }) = self.best;
        let schedule =
            KernelSchedule { paces: Some(Box::new([self.input, pace])), ..version.schedule };
        Scheduled { changes: joined(&start, &version.changes), schedule, ..version }
    }

    /// Returns the cycles of `new` over those of `old`: on a full unit with loads that hit, with loads that miss,
    /// and for one thread. If the loads are given, the one figure that counts stands for all three.
    fn ratios(&self, new: &Pace, old: &Pace) -> [f64; 3] {
        let figures: [fn(&Pace) -> u64; 3] = match (self.loads, self.objective) {
            (None, _) => [Pace::full_unit, Pace::full_unit_missing, Pace::one_thread],
            (Some(Loads::Hit), Objective::FullUnit) => [Pace::full_unit; 3],
            (Some(Loads::Miss), Objective::FullUnit) => [Pace::full_unit_missing; 3],
            (Some(Loads::Hit), Objective::OneThread) => [Pace::one_thread; 3],
            (Some(Loads::Miss), Objective::OneThread) => [|it: &Pace| it.alone_missing; 3],
        };
        figures.map(|of| of(new).max(1) as f64 / of(old).max(1) as f64)
    }

    /// Says whether `new` is slower than `old` at any figure that counts.
    fn loses(&self, new: &Pace, old: &Pace) -> bool {
        self.ratios(new, old).iter().any(|&it| it > 1.0 + CHANCE)
    }

    /// Says whether `new` is better than `old` at the objective, or as good and better at the other one.
    fn beats(&self, new: &Pace, old: &Pace) -> bool {
        let [loaded, missing, alone] = self.ratios(new, old);
        let full_unit = (loaded * missing).sqrt();
        let (first, second) = if self.objective == Objective::FullUnit {
            (full_unit, alone)
        } else {
            (alone, full_unit)
        };
        if (first - 1.0).abs() > CHANCE || second == 1.0 { first < 1.0 } else { second < 1.0 }
    }
}

/// Returns the changes that `start` and then `later` make to each block.
pub fn joined(start: &[Changes], later: &[Changes]) -> Vec<Changes> {
    let mut changes = start.to_vec();
    changes.resize(changes.len().max(later.len()), Changes::default());
    changes.iter_mut().zip(later).for_each(|(changes, later)| changes.then(later));
    changes
}
