//! Gathers accesses of one family into clauses, by holding each back until the last of its clause.

use crate::graph::NodeId;
use crate::index::ById;
use crate::model::Problem;
use crate::scratch::{assign, refill};

#[derive(Clone, Copy)]
struct Clause {
    length: usize,
    /// The position of its last member so far.
    last: u32,
    is_open: bool,
}

#[derive(Default)]
pub struct Clauses {
    order: Vec<NodeId>,
    clauses: Vec<Clause>,
    /// For each family, its latest clause; and for each node, its own.
    latest: Vec<u32>,
    memberships: ById<NodeId, u32>,
    /// The position that each node goes to, and the one that it had.
    keys: Vec<(u32, u32)>,
}
crate::scratch::reserves!(Clauses: order, clauses, latest, memberships, keys);

impl Clauses {
    /// A clause has at most `longest` members, and ends before anything that must follow one.
    /// `None` if there is nothing to gather.
    pub fn run(
        &mut self,
        problem: &Problem<'_>,
        order: &[NodeId],
        longest: usize,
    ) -> Option<&[NodeId]> {
        let (graph, Self { order: gathered, clauses, latest, memberships, keys }) =
            (problem.graph, self);
        clauses.clear();
        refill(latest, problem.tables.families.len(), u32::MAX);
        refill(memberships, order.len(), u32::MAX);
        let mut moves_any = false;
        for (position, &node) in (0..).zip(order).take_while(|_| !problem.has_groups()) {
            for edge in graph.predecessors(node) {
                clauses
                    .get_mut(memberships[edge.node] as usize)
                    .into_iter()
                    .for_each(|it| it.is_open = false);
            }
            let family = graph.nodes[node].family;
            if problem.tables.families[usize::from(family)].clause_cycles == 0 {
                continue;
            }
            let own = &mut latest[usize::from(family)];
            match clauses.get_mut(*own as usize).filter(|it| it.is_open && it.length < longest) {
                Some(clause) => {
                    moves_any |= clause.last + 1 != position;
                    (clause.length, clause.last) = (clause.length + 1, position);
                }
                None => {
                    *own = clauses.len() as u32;
                    clauses.push(Clause { length: 1, last: position, is_open: true });
                }
            }
            memberships[node] = *own;
        }
        moves_any.then_some(())?;
        let key = |(position, &node): (u32, &NodeId)| {
            (clauses.get(memberships[node] as usize).map_or(position, |it| it.last), position)
        };
        assign(keys, (0..).zip(order).map(key));
        keys.sort_unstable();
        assign(gathered, keys.iter().map(|key| order[key.1 as usize]));
        Some(gathered)
    }
}
