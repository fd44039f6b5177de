//! What the passes' clock leaves out: clauses, and waiting by counter, where an instruction waits
//! until no more than so many results are under way.

use sched_desc::tables::{Family, MAX_COUNTERS, Tables};

use super::clock::Clock;
use crate::graph::{Graph, Node, NodeId};
use crate::index::ById;

#[derive(Clone, Copy, Default)]
struct Counter {
    /// When its last result so far arrives.
    done: i32,
    /// Whether one that may overtake has not been waited for.
    is_unordered: bool,
    /// All that issued before this cycle have been waited for.
    cleared: i32,
}

#[derive(Default)]
pub struct Counters {
    all: [Counter; MAX_COUNTERS],
    /// That of the latest instruction.
    family: Option<u16>,
}

impl Counters {
    /// Issues a node as soon as it can be, and returns when that is. In `starts`, a result that has
    /// to queue behind another counts as a later start.
    #[inline(always)]
    pub fn advance(
        &mut self,
        tables: &Tables,
        graph: &Graph,
        clock: &mut Clock,
        at: NodeId,
        starts: &mut ById<NodeId, i32>,
    ) -> i32 {
        let family = |node: &Node| &tables.families[usize::from(node.family)];
        let (node, mut ready) = (&graph.nodes[at], 0);
        let may_be_overtaken = self.all.iter().any(|it| it.is_unordered);
        for edge in graph.predecessors(at) {
            let (earlier, start) = (&graph.nodes[edge.node], starts[edge.node]);
            // Any shorter delay has passed by the end of the earlier one's issue.
            let holds_back = edge.delay > earlier.issue;
            ready = ready.max(if holds_back { start + edge.delay } else { 0 });
            if may_be_overtaken && holds_back {
                ready = ready.max(self.wait(family(earlier), start, clock.now));
            }
        }
        if self.family.replace(node.family) != Some(node.family) {
            ready = ready.max(clock.now) + i32::from(family(node).clause_cycles);
        }
        let start = clock.advance(tables, graph, node, ready);
        starts[at] = start + self.queue(family(node), start + node.latency);
        start
    }

    /// How much later than `arrival` a new result arrives.
    fn queue(&mut self, family: &Family, arrival: i32) -> i32 {
        let Some(counter) = family.counter.map(|it| &mut self.all[usize::from(it)]) else {
            return 0;
        };
        counter.done = counter.done.max(arrival);
        counter.is_unordered |= family.overtakes;
        if family.overtakes { 0 } else { counter.done - arrival }
    }

    /// Until when the wait holds for a result that issued at `start`.
    fn wait(&mut self, family: &Family, start: i32, now: i32) -> i32 {
        match family.counter.map(|it| &mut self.all[usize::from(it)]) {
            Some(counter) if counter.is_unordered && start >= counter.cleared => {
                (counter.is_unordered, counter.cleared) = (false, now);
                counter.done
            }
            _ => 0,
        }
    }
}
