//! Of the nodes that can issue now, the one with the highest priority; the clock jumps over stalls.

use sched_desc::tables::Tables;

use super::Ranked;
use super::calendar::Calendar;
use crate::graph::Graph;
use crate::schedule::clock::Clock;
use crate::schedule::list::Rule;

/// How many nodes are tried when the best one would wait for a unit or need a filler.
const LOOK_AHEAD: usize = 8;

#[derive(Default)]
pub struct Queues {
    pending: Calendar,
    pub available: Ranked,
}
crate::scratch::reserves!(Queues: pending, available);

pub struct CriticalPath<'a, const IS_UP: bool> {
    tables: &'a Tables,
    graph: &'a Graph,
    priorities: &'a [i32],
    queues: &'a mut Queues,
    pub clock: Clock,
    /// Whether a node whose operands are there can always issue.
    unhindered: bool,
}

impl<'a, const IS_UP: bool> CriticalPath<'a, IS_UP> {
    pub fn new(
        tables: &'a Tables,
        graph: &'a Graph,
        priorities: &'a [i32],
        queues: &'a mut Queues,
    ) -> Self {
        queues.pending.restart(graph.len());
        queues.available.clear();
        let unhindered = tables.units.is_empty() && (IS_UP || !graph.has_leaders);
        Self { tables, graph, priorities, queues, clock: Clock::default(), unhindered }
    }

    #[inline(always)]
    fn admit(&mut self, now: i32) {
        let Queues { pending, available } = self.queues;
        pending.take_due(now, |node| available.push::<IS_UP>(node, self.priorities[node as usize]));
    }

    #[inline(never)]
    fn pick_soonest(&mut self) -> Option<u32> {
        let mut tried = [(i32::MAX, 0); LOOK_AHEAD];
        let mut count = 0;
        while count < LOOK_AHEAD
            && let Some(node) = self.queues.available.pop::<IS_UP>()
        {
            let start = self.clock.start(self.tables, self.graph, self.graph.node(node), 0);
            tried[count] = (start, node);
            count += 1;
            if start <= self.clock.now {
                break;
            }
        }
        let &(start, best) = tried[..count].iter().min_by_key(|(start, _)| *start)?;
        // Rather than wait, first see what else is ready by then.
        let sooner = self.queues.pending.soonest().filter(|&ready| ready <= start);
        for &(_, node) in
            tried[..count].iter().filter(|(_, node)| *node != best || sooner.is_some())
        {
            self.queues.available.push::<IS_UP>(node, self.priorities[node as usize]);
        }
        sooner.inspect(|&ready| self.admit(ready)).map_or(Some(best), |_| None)
    }
}

impl<const IS_UP: bool> Rule for CriticalPath<'_, IS_UP> {
    #[inline(always)]
    fn offer(&mut self, node: u32, ready: i32) {
        if ready <= self.clock.now {
            self.queues.available.push::<IS_UP>(node, self.priorities[node as usize]);
        } else {
            self.queues.pending.push(node, ready);
        }
    }

    #[inline(always)]
    fn pick(&mut self) -> Option<u32> {
        self.admit(self.clock.now);
        if self.queues.available.is_empty() {
            self.admit(self.queues.pending.soonest()?);
        }
        if self.unhindered {
            return self.queues.available.pop::<IS_UP>();
        }
        std::iter::repeat_with(|| self.pick_soonest()).flatten().next()
    }

    #[inline(always)]
    fn place(&mut self, node: u32, ready: i32) -> i32 {
        let node = self.graph.node(node);
        if self.unhindered {
            let start = ready.max(self.clock.now);
            (self.clock.now, self.clock.end) =
                (start + node.issue, self.clock.end.max(start + node.drain));
            return start;
        } else if IS_UP {
            self.clock.leads = 0;
        }
        let start = self.clock.start(self.tables, self.graph, node, ready);
        self.clock.issue(self.tables, node, start);
        start
    }
}
