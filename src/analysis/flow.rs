//! The control-flow graph in flat arrays, with its cycles ranked.

use crate::error::Error;
use crate::index::{ById, Id, Lists};
use crate::ir::Blocks;
use crate::scratch::refill;

crate::index::id!(
    /// A block's position in its kernel.
    BlockId
);

const UNRANKED: u32 = u32::MAX;

#[derive(Default)]
pub struct Flow {
    pub successors: Lists<BlockId, BlockId>,
    pub predecessors: Lists<BlockId, BlockId>,
    /// Never falls along an edge, and is shared only by blocks on a common cycle.
    pub ranks: ById<BlockId, u32>,
    /// The blocks as a depth-first walk from the entry leaves them, and then those it cannot reach.
    pub postorder: Vec<BlockId>,
    /// The block from which that walk reached each.
    pub parents: ById<BlockId, Option<BlockId>>,
    edges: Vec<(BlockId, BlockId)>,
    is_seen: ById<BlockId, bool>,
    /// Blocks, each with the number of its edges followed so far.
    stack: Vec<(BlockId, usize)>,
}

impl Flow {
    pub fn of(kernel: &impl Blocks) -> Result<Self, Error> {
        let mut flow = Self::default();
        flow.read(kernel)?;
        Ok(flow)
    }

    pub fn read(&mut self, kernel: &impl Blocks) -> Result<(), Error> {
        let count = kernel.block_count();
        self.edges.clear();
        for block in 0..count {
            for successor in kernel.successors(block) {
                if successor >= count {
                    return Err(Error::general(format!(
                        "its successor {successor} is not a block"
                    ))
                    .in_block(block));
                }
                self.edges.push((BlockId::at(block), BlockId::at(successor)));
            }
        }
        self.successors.fill(count, self.edges.iter().copied());
        self.predecessors.fill(count, self.edges.iter().map(|&(from, to)| (to, from)));
        self.walk(count);
        self.rank(count);
        Ok(())
    }

    pub fn is_on_cycle(&self, block: BlockId) -> bool {
        self.successors.get(block).iter().any(|&next| self.ranks[next] == self.ranks[block])
    }

    fn walk(&mut self, count: usize) {
        let Self { successors, postorder, parents, is_seen, stack, .. } = self;
        refill(parents, count, None);
        refill(is_seen, count, false);
        postorder.clear();
        for root in is_seen.ids() {
            let mut enter = |block: BlockId| {
                (!std::mem::replace(&mut is_seen[block], true)).then_some((block, 0))
            };
            stack.extend(enter(root));
            while let Some((block, edge)) = stack.pop() {
                match successors.get(block).get(edge) {
                    Some(&next) => stack.extend([(block, edge + 1)].into_iter().chain(enter(next))),
                    None => {
                        postorder.push(block);
                        parents[block] = stack.last().map(|&(parent, _)| parent);
                    }
                }
            }
        }
    }

    /// Kosaraju's strongly connected components.
    fn rank(&mut self, count: usize) {
        let Self { predecessors, ranks, postorder, stack, .. } = self;
        refill(ranks, count, UNRANKED);
        for (rank, &root) in (0..).zip(postorder.iter().rev()) {
            stack.push((root, 0));
            while let Some((block, _)) = stack.pop() {
                if ranks[block] == UNRANKED {
                    ranks[block] = rank;
                    stack.extend(predecessors.get(block).iter().map(|&earlier| (earlier, 0)));
                }
            }
        }
    }
}
