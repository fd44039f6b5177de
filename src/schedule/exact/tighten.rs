//! Raises heads and tails past the longest paths (Rim and Jain; Langevin and Cerny): a node
//! cannot issue until its ancestors have, one at a time, and likewise for its descendants.

use super::Exact;
use crate::graph::Graph;
use crate::schedule::bound::{Bounds, Job};
use crate::schedule::list::{DOWN, UP, for_each_onward};
use crate::scratch::refill;

const UNREACHED: i32 = -1;

impl Exact {
    /// Needs the heads and tails. Returns the bound that the new ones give.
    pub(super) fn tighten(&mut self, graph: &Graph, bounds: &mut Bounds) -> i32 {
        // Any subset of the relatives gives a valid bound, so the budget limits how far to look.
        let reach = self.steps as usize / (2 * graph.len() + 1);
        refill(&mut self.distances, graph.len(), UNREACHED);
        (0..graph.len())
            .rev()
            .for_each(|node| self.tighten_one::<DOWN>(graph, bounds, node, reach));
        (0..graph.len()).for_each(|node| self.tighten_one::<UP>(graph, bounds, node, reach));
        bounds.relaxed(graph)
    }

    fn tighten_one<const IS_UP: bool>(
        &mut self,
        graph: &Graph,
        bounds: &mut Bounds,
        node: usize,
        reach: usize,
    ) {
        let Bounds { heads, tails, relaxation } = bounds;
        let (times, distances) = (if IS_UP { heads } else { tails }, &mut self.distances);
        let window = if IS_UP {
            node.saturating_sub(reach)..node + 1
        } else {
            node..graph.len().min(node + reach + 1)
        };
        let mut time = times[node];
        for_each_onward::<IS_UP>(graph, node as u32, |edge| {
            time = time.max(times[edge.node as usize] + edge.delay)
        });
        distances[node] = 0;
        for step in 0..window.len() {
            let at = if IS_UP { node - step } else { node + step };
            let distance = distances[at];
            for_each_onward::<IS_UP>(graph, at as u32, |edge| {
                if distance != UNREACHED && window.contains(&(edge.node as usize)) {
                    distances[edge.node as usize] =
                        distances[edge.node as usize].max(distance + edge.delay);
                }
            });
        }
        let relatives =
            window.clone().filter(|&at| distances[at] != UNREACHED && (!IS_UP || at != node));
        let jobs = relatives.map(|at| {
            let (head, tail) =
                if IS_UP { (times[at], distances[at]) } else { (distances[at], times[at]) };
            let length = graph.nodes[at].issue;
            Job { head, length, tail: tail.max(length) }
        });
        times[node] = time.max(relaxation.finish(jobs));
        distances[window].fill(UNREACHED);
    }
}
