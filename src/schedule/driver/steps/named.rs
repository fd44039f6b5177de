//! In place of steps 2 to 6: one strategy by name, held to the promises.

use super::search::{Memory, Search};
use crate::graph::DOWN;
use crate::model::{GENERAL, Levels, is_within, with_level};
use crate::schedule::list::Variant;
use crate::schedule::options::{Goal, Strategy};

/// What `latency-groups` tries as thresholds, in hundredths of the limit. Its estimate of pressure
/// is high, so they start above the limit.
const GROUP_THRESHOLDS: [i64; 6] = [138, 123, 108, 100, 92, 70];

impl Search<'_> {
    pub fn named_strategy(&mut self, strategy: Strategy) {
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
