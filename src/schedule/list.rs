//! The list-scheduling core. It keeps dependences and groups; a [`Rule`] makes every choice.

use crate::graph::{Edge, Graph, Node};

pub const DOWN: bool = false;
pub const UP: bool = true;

/// A priority rule. It is offered only the leading node of each group.
pub trait Rule {
    /// `node` has become free to go. Its operands are there at `ready`.
    fn offer(&mut self, node: u32, ready: i32);

    /// Takes one of the nodes offered. `None` only if there is none.
    fn pick(&mut self) -> Option<u32>;

    /// `node` comes next. Returns when it issues, or 0 if the rule keeps no time.
    fn place(&mut self, _node: u32, _ready: i32) -> i32 {
        0
    }
}

#[derive(Clone, Copy)]
struct Waiting {
    edges: u32,
    ready: i32,
}

#[derive(Default)]
pub struct Core {
    waiting: Vec<Waiting>,
    /// The node by which each node's group is entered. Filled only if there are groups.
    leaders: Vec<u32>,
}
crate::scratch::reserves!(Core: waiting, leaders);

/// Calls `visit` with each edge that leads on from `node` in the given direction.
#[inline(always)]
pub fn for_each_onward<const IS_UP: bool>(graph: &Graph, node: u32, visit: impl FnMut(Edge)) {
    if IS_UP {
        graph.predecessors(node).for_each(visit)
    } else {
        graph.successors(node).for_each(visit)
    }
}

/// The member of its group that comes after `node` in the given direction.
#[inline(always)]
pub fn next_in_group<const IS_UP: bool>(graph: &Graph, node: u32) -> Option<u32> {
    match IS_UP {
        true => graph.node(node).is(Node::JOINED).then(|| node - 1),
        false => graph.joins_next(node).then_some(node + 1),
    }
}

/// `leader` and the rest of its group.
#[inline(always)]
pub fn group<const IS_UP: bool>(graph: &Graph, leader: u32) -> impl Iterator<Item = u32> + Clone {
    std::iter::successors(Some(leader), |&node| next_in_group::<IS_UP>(graph, node))
}

/// For each node, the member by which its group is entered.
pub fn find_leaders<const IS_UP: bool>(graph: &Graph, leaders: &mut Vec<u32>) {
    let count = graph.len() as u32;
    leaders.clear();
    leaders.extend(0..count);
    for step in 0..count {
        let node = if IS_UP { count - 1 - step } else { step };
        if let Some(next) = next_in_group::<IS_UP>(graph, node) {
            leaders[next as usize] = leaders[node as usize];
        }
    }
}

impl Core {
    /// Fills `order` with every node, first to last, whichever way it was found.
    ///
    /// Going up, time runs backwards from the end of the block, to the end of each issue.
    pub fn run<const IS_UP: bool>(
        &mut self,
        graph: &Graph,
        rule: &mut impl Rule,
        order: &mut Vec<u32>,
    ) {
        let grouped = graph.has(Node::JOINED);
        self.count_edges::<IS_UP>(graph, grouped);
        for (node, waiting) in (0..).zip(&self.waiting) {
            if waiting.edges == 0 {
                rule.offer(node, waiting.ready);
            }
        }
        order.clear();
        while let Some(mut node) = rule.pick() {
            loop {
                order.push(node);
                let start = rule.place(node, self.waiting[node as usize].ready);
                for_each_onward::<IS_UP>(
                    graph,
                    node,
                    #[inline(always)]
                    |edge| {
                        let shift = if IS_UP {
                            graph.node(node).issue - graph.node(edge.node).issue
                        } else {
                            0
                        };
                        let other = &mut self.waiting[edge.node as usize];
                        other.ready = other.ready.max(start + edge.delay + shift);
                        let leader =
                            if grouped { self.leaders[edge.node as usize] } else { edge.node };
                        let waiting = &mut self.waiting[leader as usize];
                        waiting.edges = waiting.edges.wrapping_sub(1);
                        if waiting.edges == 0 {
                            rule.offer(leader, waiting.ready);
                        }
                    },
                );
                match if grouped { next_in_group::<IS_UP>(graph, node) } else { None } {
                    Some(next) => node = next,
                    None => break,
                }
            }
        }
        if IS_UP {
            order.reverse();
        }
    }

    /// A leader waits for the edges into its whole group. Those inside it come too late to count.
    fn count_edges<const IS_UP: bool>(&mut self, graph: &Graph, grouped: bool) {
        if !IS_UP && !grouped {
            self.waiting.clear();
            return self
                .waiting
                .extend(graph.predecessor_counts().map(|edges| Waiting { edges, ready: 0 }));
        }
        let last_result = |node: &Node| if IS_UP { node.drain - node.issue } else { 0 };
        self.waiting.clear();
        self.waiting
            .extend(graph.nodes.iter().map(|node| Waiting { edges: 0, ready: last_result(node) }));
        let ends = graph
            .links
            .iter()
            .map(|link| if IS_UP { (link.to, link.from) } else { (link.from, link.to) });
        if !grouped {
            return ends.for_each(|(_, later)| self.waiting[later as usize].edges += 1);
        }
        find_leaders::<IS_UP>(graph, &mut self.leaders);
        for (earlier, later) in ends {
            let leader = self.leaders[later as usize];
            self.waiting[leader as usize].edges +=
                u32::from(self.leaders[earlier as usize] != leader);
        }
        for ((node, &leader), waiting) in (0..).zip(&self.leaders).zip(&mut self.waiting) {
            waiting.edges |= if node == leader { 0 } else { u32::MAX };
        }
    }
}
