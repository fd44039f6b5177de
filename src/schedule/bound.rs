//! Lower bounds on the cycles of a block.

use std::collections::BinaryHeap;

use sched_desc::tables::{MAX_UNITS, Tables};

use super::problem::Problem;
use crate::analysis::pressure::Meter;
use crate::graph::{Graph, Node};

/// An instruction as the bounds see it.
#[derive(Clone, Copy)]
pub struct Job {
    /// The earliest that it can issue.
    pub head: i32,
    /// The cycles for which nothing else can.
    pub length: i32,
    /// The least time from its issue to the end.
    pub tail: i32,
}

#[derive(Default)]
pub struct Bounds {
    pub heads: Vec<i32>,
    pub tails: Vec<i32>,
    pub relaxation: Preemptive,
}
crate::scratch::reserves!(Bounds: heads, tails, relaxation);

impl Bounds {
    /// Finds the tails, and returns the bound from the critical path and the total work.
    pub fn quick(&mut self, tables: &Tables, graph: &Graph) -> i32 {
        self.tails.clear();
        self.tails.extend(graph.nodes.iter().map(|node| node.drain));
        self.lengthen_tails(graph);
        let (mut path, mut work, mut least_rest) = (0, 0, i32::MAX);
        for (node, &tail) in graph.nodes.iter().zip(&self.tails) {
            (path, work, least_rest) =
                (path.max(tail), work + node.issue, least_rest.min(tail - node.issue));
        }
        let units = unit_bound(tables, graph, 0..graph.len() as u32);
        match graph.narrowed || graph.len() == 0 {
            true => work.max(units),
            false => path.max(work + least_rest).max(units),
        }
    }

    /// Makes each tail as long as the paths from its node.
    pub fn lengthen_tails(&mut self, graph: &Graph) {
        let tails = self.tails.as_mut_slice();
        for link in graph.links.iter().rev() {
            tails[link.from as usize] =
                tails[link.from as usize].max(link.delay + tails[link.to as usize]);
        }
    }

    fn find_heads(&mut self, graph: &Graph) {
        self.heads.clear();
        self.heads.resize(graph.len(), 0);
        let heads = self.heads.as_mut_slice();
        for link in &graph.links {
            heads[link.to as usize] =
                heads[link.to as usize].max(heads[link.from as usize] + link.delay);
        }
    }

    /// A bound in linear time, from the runs of a good order: a run cannot start before its
    /// earliest head, nor end the block sooner than its shortest tail allows. Needs the tails.
    pub fn along(&mut self, graph: &Graph, order: &[u32]) -> i32 {
        if graph.narrowed {
            return 0;
        }
        self.find_heads(graph);
        let mut earliest = i32::MAX;
        for &node in order.iter().rev() {
            earliest = earliest.min(self.heads[node as usize]);
            self.heads[node as usize] = earliest;
        }
        let (mut now, mut least_rest, mut bound) = (0, i32::MAX, 0);
        for &node in order {
            let (head, issue) = (self.heads[node as usize], graph.node(node).issue);
            let rest = self.tails[node as usize] - issue;
            least_rest = if head >= now { rest } else { least_rest.min(rest) };
            now = now.max(head) + issue;
            bound = bound.max(now + least_rest);
        }
        bound
    }

    /// The bound from [`Preemptive`]. Needs the tails.
    pub fn tight(&mut self, graph: &Graph) -> i32 {
        if graph.narrowed {
            return 0;
        }
        self.find_heads(graph);
        self.relaxed(graph)
    }

    /// The bound from [`Preemptive`], with the heads and tails as they stand.
    pub fn relaxed(&mut self, graph: &Graph) -> i32 {
        let times = self.heads.iter().zip(&self.tails);
        let job = |(node, (&head, &tail)): (&Node, _)| Job { head, length: node.issue, tail };
        self.relaxation.finish(graph.nodes.iter().zip(times).map(job))
    }
}

/// The cycles for which `nodes` keep the busiest kind of unit occupied.
pub fn unit_bound(tables: &Tables, graph: &Graph, nodes: impl Iterator<Item = u32>) -> i32 {
    if tables.units.is_empty() {
        return 0;
    }
    let mut demand = [(0u64, 1u64); MAX_UNITS];
    for node in nodes {
        for hold in tables.families[usize::from(graph.node(node).family)].holds.iter() {
            let (cycles, units) = &mut demand[usize::from(hold.first)];
            *cycles += u64::from(hold.count) * u64::from(hold.cycles);
            *units = u64::from(hold.end - hold.first);
        }
    }
    demand.iter().map(|&(cycles, units)| cycles.div_ceil(units) as i32).max().unwrap_or(0)
}

/// The best schedule if an issue could be interrupted (Jackson's rule). No real order beats it.
#[derive(Default)]
pub struct Preemptive {
    jobs: Vec<Job>,
    /// The time after each job's issue, above the cycles it still needs.
    running: BinaryHeap<u64>,
}
crate::scratch::reserves!(Preemptive: jobs, running);

impl Preemptive {
    pub fn finish(&mut self, jobs: impl Iterator<Item = Job>) -> i32 {
        self.jobs.clear();
        self.jobs.extend(jobs);
        self.jobs.sort_unstable_by_key(|job| job.head);
        self.running.clear();
        let (mut now, mut bound) = (0, 0);
        let end = Job { head: i32::MAX, length: 0, tail: 0 };
        for job in self.jobs.iter().chain([&end]) {
            while now < job.head
                && let Some(mut top) = self.running.peek_mut()
            {
                let (rest, left) = ((*top >> 32) as i32, *top as i32);
                if left > job.head - now {
                    *top -= (job.head - now) as u64;
                    break;
                }
                now += left;
                bound = bound.max(now + rest);
                std::collections::binary_heap::PeekMut::pop(top);
            }
            now = now.max(job.head);
            self.running.push(((job.tail - job.length) as u64) << 32 | job.length as u64);
        }
        bound
    }
}

/// General registers, in bytes, that every order needs: at the block's ends and at its barriers,
/// where the same nodes are always done.
pub fn unavoidable_peak(problem: &Problem<'_>, meter: &mut Meter) -> i32 {
    meter.reset(problem.model, false);
    let mut peak = meter.levels[0];
    for (at, node) in (0..).zip(&problem.graph.nodes) {
        let (before, level) = (meter.levels[0], meter.step::<false>(problem.model, at)[0]);
        if node.is(Node::BARRIER) {
            peak = peak.max(before).max(level);
        }
    }
    peak.max(meter.levels[0])
}
