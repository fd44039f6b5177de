//! Runs one strategy by name before allocation, and holds its order to the promises.

use super::list::{DOWN, UP};
use super::options::{Goal, Options, Strategy};
use super::problem::Problem;
use super::search::Search;
use super::strategy::accumulator::Accumulator;
use super::strategy::critical_path::CriticalPath;
use super::strategy::latency_groups::{LatencyGroups, THRESHOLDS};
use super::strategy::sethi_ullman::Variant;
use crate::analysis::pressure::{Levels, is_within};

impl Search {
    pub(super) fn named(
        &mut self,
        problem: &Problem<'_>,
        options: &Options,
        strategy: Strategy,
        limit: i32,
    ) {
        let Problem { tables, graph, .. } = problem;
        let ceiling = self.candidates.limits_with(limit.max(self.reference_peak[0]));
        let offer = |search: &mut Self| {
            if options.effective_goal() == Goal::Latency {
                search.restrain(problem, ceiling);
                search.candidates.consider(problem, None);
                return;
            }
            search.restrain(problem, search.candidates.limits_with(i32::MAX));
            search.candidates.consider_if(problem, None, |all, cost| {
                is_within(cost.peak, all.limits_with(all.cost.peak[0]))
            });
        };
        match strategy {
            Strategy::CriticalPath => _ = self.critical_path(problem),
            Strategy::ReadDistance => self.read_distance(problem),
            Strategy::Lifo => self.lifo::<DOWN>(problem),
            Strategy::SethiUllman => {
                self.sethi_ullman.number(problem);
                for variant in [Variant::Subtrees, Variant::Clusters] {
                    self.sethi_ullman(problem, variant);
                    offer(self);
                }
                self.sethi_ullman(problem, Variant::Plain);
            }
            Strategy::LatencyGroups => {
                for hundredths in THRESHOLDS {
                    let threshold = (i64::from(ceiling[0]) * hundredths / 100) as i32;
                    self.groups.cut(problem, &self.reference, threshold);
                    let within_group =
                        CriticalPath::new(tables, graph, &self.bounds.tails, &mut self.queues);
                    let mut rule = LatencyGroups::new(&mut self.groups, within_group);
                    self.core.run::<DOWN>(graph, &mut rule, &mut self.candidates.trial);
                    if self.candidates.settle(problem)[0] <= ceiling[0] {
                        break;
                    }
                }
            }
            Strategy::Accumulator => return self.pair_up(problem, ceiling),
        }
        offer(self);
    }

    fn pair_up(&mut self, problem: &Problem<'_>, ceiling: Levels) {
        self.pairs.find(problem);
        let before = self.pairs.count(problem, &self.reference);
        let mut rule = Accumulator::new(&self.pairs, &mut self.queues.available);
        self.core.run::<UP>(problem.graph, &mut rule, &mut self.candidates.trial);
        let fits = is_within(self.restrain(problem, ceiling), ceiling);
        let after = if fits {
            self.pairs.count(problem, &self.candidates.trial).max(before)
        } else {
            before
        };
        self.candidates.consider_if(problem, None, |_, _| after > before);
        self.accumulator_pairs = Some((before, after));
    }
}
