//! Branch and bound for the fewest cycles within register limits.
//!
//! The block is split at the nodes that every path crosses, and solved from its last piece to its
//! first. The optimum from each such node on becomes its tail, which bounds the pieces before it.

use super::{Exact, Pruning};
use crate::analysis::pressure::{Levels, is_within};
use crate::graph::{Graph, Node};
use crate::schedule::bound::{Bounds, Job, unit_bound};
use crate::schedule::candidates::Candidates;
use crate::schedule::clock::Clock;
use crate::schedule::list::{DOWN, group};
use crate::schedule::problem::Problem;
use crate::scratch::refill;

/// When the nodes before the piece being solved are taken to have issued.
const LONG_AGO: i32 = -(1 << 29);
/// Shorter pieces are solved with their neighbours.
const SHORTEST_PIECE: usize = 3;

#[derive(Default)]
pub struct Scratch {
    /// The best order known to the search.
    pub order: Vec<u32>,
    cuts: Vec<usize>,
    /// For each node, when it issued, or else the earliest that it can.
    times: Vec<i32>,
    is_placed: Vec<bool>,
    remaining: Vec<u32>,
    arrivals: Vec<(u32, i32)>,
    /// After each length of the trail.
    clocks: Vec<Clock>,
}

impl Scratch {
    /// Node 0, and those that all earlier nodes lead to and all later ones come from.
    fn find_cuts(&mut self, graph: &Graph, splits: bool) {
        let count = graph.len() as u32;
        self.cuts.clear();
        self.cuts.push(0);
        refill(&mut self.is_placed, graph.len(), false);
        let mut earliest = count;
        for node in (0..count).rev() {
            self.is_placed[node as usize] = earliest >= node;
            earliest =
                earliest.min(graph.predecessors(node).map(|edge| edge.node).max().unwrap_or(0));
        }
        let mut latest = 0;
        for node in (0..count).filter(|_| splits) {
            let is_far =
                self.cuts.last().is_some_and(|last| last + SHORTEST_PIECE <= node as usize);
            if is_far
                && latest <= node
                && self.is_placed[node as usize]
                && !graph.node(node).is(Node::JOINED)
            {
                self.cuts.push(node as usize);
            }
            latest =
                latest.max(graph.successors(node).map(|edge| edge.node).min().unwrap_or(count));
        }
    }

    /// Issues `node` at `position`, after what the trail holds before it.
    fn issue(&mut self, problem: &Problem<'_>, node: u32, position: usize) {
        let Problem { tables, graph, .. } = problem;
        let ready = graph
            .predecessors(node)
            .fold(0, |ready, edge| ready.max(self.times[edge.node as usize] + edge.delay));
        let mut clock = self.clocks[position];
        self.times[node as usize] = clock.start(tables, graph, graph.node(node), ready);
        clock.issue(tables, graph.node(node), self.times[node as usize]);
        self.clocks[position + 1] = clock;
    }
}

impl Exact {
    /// Needs the heads and tails. Returns the new lower bound.
    pub(super) fn minimise_cycles(
        &mut self,
        problem: &Problem<'_>,
        bounds: &mut Bounds,
        candidates: &mut Candidates,
        limits: Levels,
        mut bound: i32,
    ) -> i32 {
        let graph = problem.graph;
        self.cycles.order.clone_from(&candidates.best);
        self.cycles.find_cuts(graph, self.uses(Pruning::Splitting));
        while let Some(cut) = self.cycles.cuts.pop().filter(|_| self.steps > 0) {
            // One hard piece must not use up the budget of the others.
            let saved = if cut == 0 { 0 } else { self.steps * 2 / 3 };
            self.steps -= saved;
            let optimum =
                self.solve_from(problem, bounds, cut, limits, if cut == 0 { bound } else { 0 });
            self.steps += saved;
            candidates.trial.clone_from(&self.cycles.order);
            candidates.consider(problem, None);
            match optimum {
                Some(optimum) if cut == 0 => bound = bound.max(optimum),
                Some(optimum) => {
                    bounds.tails[cut] = bounds.tails[cut].max(optimum);
                    bounds.lengthen_tails(graph);
                    bound = bound.max(bounds.relaxed(graph));
                }
                None => {}
            }
        }
        bound
    }

    /// The fewest cycles from the issue of node `cut` to the end, unless the budget ends first.
    fn solve_from(
        &mut self,
        problem: &Problem<'_>,
        bounds: &mut Bounds,
        cut: usize,
        limits: Levels,
        known_bound: i32,
    ) -> Option<i32> {
        let count = problem.graph.len();
        self.steps -= 4 * count as i64;
        self.restart(problem);
        while self.walker.trail.len() < cut {
            self.walker.place::<DOWN>(problem, self.cycles.order[self.walker.trail.len()], drop);
        }
        refill(&mut self.cycles.times, count, LONG_AGO);
        refill(&mut self.cycles.clocks, count + 1, Clock::default());
        (cut..count)
            .for_each(|position| self.cycles.issue(problem, self.cycles.order[position], position));
        let mut best = self.cycles.clocks[count].end;
        let floor = self.expand(problem, bounds, cut, best).max(known_bound);
        while best > floor
            && let Some(leader) = self.next_choice(problem)
        {
            if self.steps < 0 {
                return None;
            }
            let start = self.walker.trail.len();
            let peak = self.walker.place::<DOWN>(problem, leader, drop);
            (start..)
                .zip(group::<DOWN>(problem.graph, leader))
                .for_each(|(position, node)| self.cycles.issue(problem, node, position));
            if problem.has_values() && !is_within(peak, limits) {
                self.steps -= 2;
            } else if self.walker.trail.len() < count {
                self.expand(problem, bounds, cut, best);
            } else if self.cycles.clocks[count].end < best {
                best = self.cycles.clocks[count].end;
                self.cycles.order.clone_from(&self.walker.trail);
            }
        }
        Some(best)
    }

    /// Stacks the choices from here, unless none can beat `best`. Returns a bound on all of them.
    fn expand(&mut self, problem: &Problem<'_>, bounds: &mut Bounds, cut: usize, best: i32) -> i32 {
        let Problem { tables, graph, .. } = problem;
        let (uses_bounds, uses_history) = (self.uses(Pruning::Bounds), self.uses(Pruning::History));
        let Self {
            cycles: Scratch { times, is_placed, remaining, arrivals, clocks, .. },
            walker,
            ..
        } = self;
        let clock = &clocks[walker.trail.len()];
        refill(is_placed, graph.len(), false);
        walker.trail.iter().for_each(|&node| is_placed[node as usize] = true);
        remaining.clear();
        remaining
            .extend((cut as u32..graph.len() as u32).filter(|&node| !is_placed[node as usize]));
        self.steps -= 4 + remaining.len() as i64 + walker.trail.len() as i64 / 8;
        arrivals.clear();
        let mut bound = clock.end;
        for &node in remaining.iter() {
            let (mut head, mut arrival) =
                (if cut == 0 { bounds.heads[node as usize] } else { 0 }.max(clock.now), 0);
            for edge in graph.predecessors(node) {
                let ready = times[edge.node as usize] + edge.delay;
                head = head.max(ready);
                arrival = arrival.max(if is_placed[edge.node as usize] { ready } else { 0 });
            }
            times[node as usize] = head;
            arrivals.extend((arrival > clock.now).then_some((node, arrival)));
            bound = bound.max(head + bounds.tails[node as usize]);
        }
        if uses_bounds && bound >= best {
            return bound;
        } else if uses_history
            && self.history.has_better(&walker.trail, clock, times, best, arrivals)
        {
            return best;
        }
        let job = |&node: &u32| Job {
            head: times[node as usize],
            length: graph.node(node).issue,
            tail: bounds.tails[node as usize],
        };
        bound = bound.max(bounds.relaxation.finish(remaining.iter().map(job)));
        bound = bound.max(clock.now + unit_bound(tables, graph, remaining.iter().copied()));
        if !uses_bounds || bound < best {
            self.offer_next(problem, &bounds.tails);
        }
        if uses_bounds { bound } else { 0 }
    }

    /// The soonest and most urgent is tried first.
    fn offer_next(&mut self, problem: &Problem<'_>, tails: &[i32]) {
        let (graph, first) = (problem.graph, self.choices.len());
        let Scratch { times, remaining, .. } = &self.cycles;
        self.frames.push((first, self.walker.trail.len()));
        let available = remaining.iter().copied().filter(|&node| self.walker.is_available(node));
        // Filling a gap costs nothing only where it cannot cost a register, a unit or a filler.
        let is_free =
            !problem.has_values() && problem.tables.units.is_empty() && !graph.has_leaders;
        let alone = available
            .clone()
            .filter(|&node| is_free && self.uses(Pruning::Dominance) && !graph.joins_next(node));
        let gap_end = alone
            .map(|node| times[node as usize] + graph.node(node).issue.max(1))
            .min()
            .unwrap_or(i32::MAX);
        self.choices.extend(available.filter(|&node| times[node as usize] < gap_end));
        self.choices[first..]
            .sort_unstable_by_key(|&node| (-times[node as usize], tails[node as usize], !node));
    }
}
