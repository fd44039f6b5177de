//! The edges of a block in which the caller has related instructions.
//!
//! The tracker keeps only the last write of each byte, as that follows all earlier ones. Where two
//! accesses may swap, it need not. So such a block compares its memory accesses each with each.

use sched_desc::tables::{Access, Barrier, Span, Tables};

use super::edges::Graph;
use super::node::NodeId;
use super::reason::DependenceKind;
use super::tracker::Conflicts;
use crate::effects::{Effect, LoweredBlock, Related};
use crate::scratch::{assign, refill};

/// After so many accesses to a space, one is ordered against all others, to keep the work linear.
const MOST_ACCESSES: usize = 256;

#[derive(Clone, Copy)]
struct Earlier {
    node: NodeId,
    /// None of the block's, for one that stands in for others.
    instruction: u32,
    span: Span,
    access: Access,
}

#[derive(Default)]
pub struct Stated {
    /// Each pair from both sides, as the block may be built in another order. Sorted.
    pairs: Vec<Related>,
    pub compares_memory: bool,
    /// Set when an access was ordered against others that it does not conflict with.
    pub narrowed: bool,
    /// By instruction.
    nodes: Vec<NodeId>,
    /// By instruction, the latest one that it was said not to alias.
    strangers: Vec<u32>,
    current: u32,
    has_strangers: bool,
    /// By file.
    accesses: Vec<Vec<Earlier>>,
}

impl Stated {
    /// Returns whether the block has relations. Only then are the other methods needed.
    pub fn start(&mut self, tables: &Tables, block: &LoweredBlock<'_>) -> bool {
        let is_plain = |index: u32| block.instructions[index as usize].barrier == Barrier::None;
        let applies = |it: &Related| it.is_order || (is_plain(it.earlier) && is_plain(it.later));
        let both_ways = |it: Related| [it, Related { later: it.earlier, earlier: it.later, ..it }];
        assign(&mut self.pairs, block.relations().filter(applies).flat_map(both_ways));
        (self.compares_memory, self.narrowed) = (self.pairs.iter().any(|it| !it.is_order), false);
        if self.pairs.is_empty() {
            return false;
        }
        self.pairs.sort_unstable();
        refill(&mut self.nodes, block.instructions.len(), NodeId::NONE);
        refill(&mut self.strangers, block.instructions.len(), u32::MAX);
        self.accesses.resize_with(tables.files.len(), Vec::new);
        self.accesses.iter_mut().for_each(Vec::clear);
        true
    }

    /// Adds the stated edges of the instruction that is about to become a node.
    #[cold]
    pub fn enter(&mut self, graph: &mut Graph, index: usize) {
        (self.nodes[index], self.current) = (graph.nodes.next_id(), index as u32);
        self.has_strangers = false;
        let onward = &self.pairs[self.pairs.partition_point(|it| it.later < self.current)..];
        for pair in onward.iter().take_while(|it| it.later == self.current) {
            let from = self.nodes[pair.earlier as usize];
            if !pair.is_order {
                (self.strangers[pair.earlier as usize], self.has_strangers) = (self.current, true);
            } else if let Some(node) = graph.nodes.get(from) {
                graph.link_because(from, node.issue, || (DependenceKind::Stated, None));
            }
        }
    }

    /// Reports what a memory effect of the current instruction conflicts with.
    #[cold]
    pub fn access(&mut self, tables: &Tables, effect: &Effect, sink: &mut impl Conflicts) {
        let (span, node) = (effect.place.span(), self.nodes[self.current as usize]);
        let (space, all) =
            (&tables.files[usize::from(span.file)], &mut self.accesses[usize::from(span.file)]);
        for earlier in all.iter().filter(|it| effect.place.overlaps(&it.span)) {
            let commutes = earlier.access.max(effect.access) < Access::Write
                || (earlier.access, effect.access) == (Access::Clobber, Access::Clobber);
            let is_stranger =
                self.strangers.get(earlier.instruction as usize) == Some(&self.current);
            if !commutes && (space.ordered_loads || !is_stranger) {
                sink.found(earlier.node, earlier.access);
            }
        }
        let everything = Span { start: 0, end: u32::MAX, ..span };
        let is_whole = span.start == 0 && span.end << space.granule_shift >= space.total_bytes();
        if is_whole && effect.access == Access::Write && !self.has_strangers {
            all.clear();
        } else if all.len() >= MOST_ACCESSES {
            // Two clobbers would commute, so it stands in for the others as a read too.
            all.drain(..).for_each(|earlier| sink.found(earlier.node, Access::Clobber));
            let stand_in =
                |access| Earlier { node, instruction: u32::MAX, span: everything, access };
            all.extend([Access::Clobber, Access::MayRead].map(stand_in));
            self.narrowed = true;
        }
        all.push(Earlier { node, instruction: self.current, span, access: effect.access });
    }
}
