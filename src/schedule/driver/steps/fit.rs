//! Step 3: a reference order that fits the registers.

use super::search::{LimitedPasses, Memory, PROVING_STEPS, Search, Start};
use crate::graph::{DOWN, UP};
use crate::model::bounds::unavoidable_peak;
use crate::model::{FILES, GENERAL, Levels, highest, is_within, with_level};
use crate::schedule::driver::budget::Budget;
use crate::schedule::exact::Fit;
use crate::schedule::list::Variant;
use crate::schedule::options::{Effort, Goal};

/// One file's peak is to come down to `level`, while the others stay within `others`.
#[derive(Clone, Copy)]
pub struct Aim {
    pub file: usize,
    pub level: i32,
    pub others: Levels,
}

/// How hard to try for a lower peak.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    OnePass,
    /// Enough to fit a limit, in most blocks.
    Quick,
    /// Most of what there is to gain, in a few times the time.
    Broad,
    Thorough,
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
pub const CHEAP_BLOCK: usize = 30;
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

impl Search<'_> {
    /// The general file comes first, and each file then holds what it has won. Before that, the
    /// other files are kept from spilling, which matters more than any lowest peak. Returns whether
    /// there was anything to do.
    pub fn fit_registers(&mut self, effort: Effort) -> bool {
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
    pub fn lower_peak(&mut self, aim: Aim, depth: Depth) {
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
            match start {
                Start::Reference => trial.recall(reference),
                Start::LifoUp => trial.set(&problem, timed.lifo.run::<UP>(&problem)),
                Start::LifoDown => trial.set(&problem, timed.lifo.run::<DOWN>(&problem)),
                Start::SethiUllman(variant) => {
                    let order =
                        limited.sethi_ullman.run(&problem, &limited.users, aim.file, variant);
                    trial.set(&problem, order);
                }
            }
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
    pub fn restrain(&mut self, limits: Levels) {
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
        self.memory.trial.recall(&self.memory.reference);
        for sweep in 0..sweeps {
            if self.excess(aim).is_none() || idle == IDLE_SWEEPS {
                break;
            }
            let Memory { trial, reference, limited, .. } = self.memory;
            let lowest = reference.peak[aim.file];
            let ceiling = with_level(aim.others, aim.file, trial.peak[aim.file]);
            trial.set(
                &problem,
                limited.polish.run(&problem, &trial.order, aim.file, ceiling, &mut self.random),
            );
            reference.offer(trial, aim.file, aim.others);
            if (sweep + 1) % SQUEEZE_EVERY == 0 {
                self.squeeze(aim, POLISH_PATIENCES[sweep / SQUEEZE_EVERY % POLISH_PATIENCES.len()]);
            }
            // A squeeze may raise the trial's peak, and to come down again is no gain.
            idle = if self.memory.reference.peak[aim.file] < lowest { 0 } else { idle + 1 };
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
