//! Gathers memory accesses of one family into clauses. An access is delayed until the last member of its
//! clause, or it rises into an earlier clause if its operands are ready there.

use crate::graph::NodeId;
use crate::hooks::{BestOrder, TargetPass};
use crate::index::ById;
use crate::model::Problem;
use crate::scratch::{copy, refill};

#[derive(Clone, Copy)]
struct Clause {
    length: usize,
    /// The position in the order of the clause's first member.
    first: u32,
    /// The position of its last member so far.
    last: u32,
    /// Whether more members may join. A clause closes at the first instruction that depends on a member.
    is_open: bool,
}

/// The pass, with the memory that it reuses from block to block.
#[derive(Default)]
pub struct Clauses {
    order: Vec<NodeId>,
    clauses: Vec<Clause>,
    /// For each family, the index of its latest clause.
    latest: Vec<u32>,
    /// For each node, the index of its clause, or `u32::MAX` if it is in none.
    memberships: ById<NodeId, u32>,
    /// For the position of each member of a clause except the last, the position of the next member.
    followers: Vec<u32>,
    /// For each node, the position at which it now stands, or that of the member which it has risen to. Its old
    /// position follows, and breaks ties, so that the sort need not be stable and allocates nothing.
    places: ById<NodeId, (u32, u32)>,
}
crate::scratch::reserves!(Clauses: order, clauses, latest, memberships, followers, places);

/// The limits on a clause's length that are tried. The longest comes first, as long clauses save the
/// most. Where they take too many registers, shorter ones may fit.
const CLAUSE_LENGTHS: [usize; 3] = [32, 8, 3];

impl TargetPass for Clauses {
    fn run(&mut self, problem: &Problem<'_>, best: &mut dyn BestOrder) {
        // A limit is skipped if no clause of the latest try was longer, as it would give the same order
        // again.
        let mut reached = usize::MAX;
        for longest in CLAUSE_LENGTHS {
            if longest < reached {
                let gathered = self.gather(problem, best.order(), longest);
                let has_won = gathered.is_some_and(|order| best.offer(order));
                reached = if has_won { usize::MAX } else { self.longest() };
            }
        }
        // Each family is tried apart, because their results take registers of different files.
        for (family, _) in
            (0..).zip(problem.tables.families.iter()).filter(|it| it.1.clause_cycles > 0)
        {
            self.raise(problem, best.order(), family).map(|order| best.offer(order));
        }
    }
}

impl Clauses {
    /// Returns `order` with its clauses gathered, or `None` if there is nothing to gather. A clause has
    /// at most `longest` members, and ends before any instruction that depends on one of them.
    fn gather(
        &mut self,
        problem: &Problem<'_>,
        order: &[NodeId],
        longest: usize,
    ) -> Option<&[NodeId]> {
        let (graph, Self { order: gathered, clauses, latest, memberships, followers, .. }) =
            (problem.graph, self);
        clauses.clear();
        refill(latest, problem.tables.families.len(), u32::MAX);
        refill(memberships, order.len(), u32::MAX);
        refill(followers, order.len(), u32::MAX);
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
                    followers[clause.last as usize] = position;
                    (clause.length, clause.last) = (clause.length + 1, position);
                }
                None => {
                    *own = clauses.len() as u32;
                    clauses.push(Clause {
                        length: 1,
                        first: position,
                        last: position,
                        is_open: true,
                    });
                }
            }
            memberships[node] = *own;
        }
        moves_any.then_some(())?;
        gathered.clear();
        for (position, &node) in (0..).zip(order) {
            match clauses.get(memberships[node] as usize) {
                None => gathered.push(node),
                Some(clause) if clause.last == position => {
                    let mut at = clause.first as usize;
                    while let Some(&member) = order.get(at) {
                        gathered.push(member);
                        at = followers[at] as usize;
                    }
                }
                Some(_) => {}
            }
        }
        Some(gathered)
    }

    /// Returns `order` with each access of `family` moved up to the previous one, unless it depends on
    /// something in between. Returns `None` if nothing moves.
    fn raise(&mut self, problem: &Problem<'_>, order: &[NodeId], family: u16) -> Option<&[NodeId]> {
        let (graph, places) = (problem.graph, &mut self.places);
        refill(places, order.len(), (0, 0));
        let (mut previous, mut moves_any) = (None, false);
        for (position, &node) in (0..).zip(order).take_while(|_| !problem.has_groups()) {
            places[node] = (position, position);
            if graph.nodes[node].family == family {
                let is_ready =
                    |place: &u32| graph.predecessors(node).all(|it| places[it.node].0 < *place);
                let place = previous.filter(is_ready).unwrap_or(position);
                moves_any |=
                    place < position && graph.nodes[order[position as usize - 1]].family != family;
                (places[node].0, previous) = (place, Some(place));
            }
        }
        moves_any.then_some(())?;
        copy(&mut self.order, order);
        self.order.sort_unstable_by_key(|&node| places[node]);
        Some(&self.order)
    }

    /// Returns the length of the longest clause that the latest `gather` found.
    fn longest(&self) -> usize {
        self.clauses.iter().map(|it| it.length).max().unwrap_or(0)
    }
}
