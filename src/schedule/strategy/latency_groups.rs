//! Top-down by critical path, one stretch of the pressure trace at a time.

use super::Pending;
use super::critical_path::CriticalPath;
use crate::analysis::pressure::Meter;
use crate::schedule::list::{DOWN, Rule};
use crate::schedule::problem::Problem;
use crate::scratch::refill;

/// The thresholds to try, in hundredths of the limit. The estimate is high, so they start above it.
pub const THRESHOLDS: [i64; 6] = [138, 123, 108, 100, 92, 70];

#[derive(Default)]
pub struct Scratch {
    groups: Vec<i32>,
    ready: Vec<i32>,
    held: Pending,
    meter: Meter,
}
crate::scratch::reserves!(Scratch: groups, ready, held, meter);

impl Scratch {
    /// Overlapping two hills of the trace may stack them. A group ends in the valley before the
    /// hill that would take the stack past `threshold`.
    pub fn cut(&mut self, problem: &Problem<'_>, reference: &[u32], threshold: i32) {
        refill(&mut self.groups, reference.len(), 0);
        self.meter.reset(problem.model, false);
        let mut previous = self.meter.levels[0];
        let (mut group, mut stacked, mut valley, mut is_first_hill) = (0, previous, 0, true);
        let mut rising = true;
        for (position, &node) in reference.iter().enumerate() {
            let level = self.meter.step::<false>(problem.model, node)[0];
            if level > previous && !rising {
                (valley, is_first_hill) = (position, false);
            }
            rising = if level == previous { rising } else { level > previous };
            stacked += (level - previous).max(0);
            if stacked > threshold && !is_first_hill {
                (group, stacked, is_first_hill) = (group + 1, level, true);
                reference[valley..position]
                    .iter()
                    .for_each(|&node| self.groups[node as usize] = group);
            }
            (self.groups[node as usize], previous) = (group, level);
        }
    }
}

pub struct LatencyGroups<'a> {
    scratch: &'a mut Scratch,
    within_group: CriticalPath<'a, DOWN>,
    group: i32,
}

impl<'a> LatencyGroups<'a> {
    /// The groups must have been cut.
    pub fn new(scratch: &'a mut Scratch, within_group: CriticalPath<'a, DOWN>) -> Self {
        scratch.held.clear();
        refill(&mut scratch.ready, scratch.groups.len(), 0);
        Self { scratch, within_group, group: 0 }
    }
}

impl Rule for LatencyGroups<'_> {
    fn offer(&mut self, node: u32, ready: i32) {
        self.scratch.ready[node as usize] = ready;
        self.scratch.held.push(node, self.scratch.groups[node as usize]);
    }

    fn pick(&mut self) -> Option<u32> {
        loop {
            while let Some(node) = self.scratch.held.pop_ready(self.group) {
                self.within_group.offer(node, self.scratch.ready[node as usize]);
            }
            match self.within_group.pick() {
                None => self.group = self.scratch.held.soonest()?,
                node => return node,
            }
        }
    }

    fn place(&mut self, node: u32, ready: i32) -> i32 {
        self.within_group.place(node, ready)
    }
}
