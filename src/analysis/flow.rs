//! The control-flow graph in flat arrays, with its loops ranked.

use crate::{Blocks, Error};

const UNSEEN: u32 = u32::MAX;

/// Lists of items by a dense key.
pub struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}
crate::scratch::reserves!(Lists<u32>: starts, items);

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: Vec::new(), items: Vec::new() }
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Each list keeps the order of `pairs`.
    pub fn fill(&mut self, keys: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) {
        self.starts.clear();
        self.starts.resize(keys + 2, 0);
        pairs.clone().for_each(|(key, _)| self.starts[key as usize + 2] += 1);
        (2..keys + 2).for_each(|key| self.starts[key] += self.starts[key - 1]);
        self.items.clear();
        self.items.resize(self.starts[keys + 1] as usize, T::default());
        for (key, item) in pairs {
            let next = &mut self.starts[key as usize + 1];
            self.items[*next as usize] = item;
            *next += 1;
        }
    }

    #[inline]
    pub fn get(&self, key: u32) -> &[T] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

#[derive(Default)]
pub struct Flow {
    pub successors: Lists<u32>,
    pub predecessors: Lists<u32>,
    /// Never falls along an edge, and is shared only by blocks on a common cycle.
    pub ranks: Vec<u32>,
    edges: Vec<(u32, u32)>,
    finished: Vec<u32>,
    stack: Vec<(u32, usize)>,
}

impl Flow {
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
                self.edges.push((block as u32, successor as u32));
            }
        }
        self.successors.fill(count, self.edges.iter().copied());
        self.predecessors.fill(count, self.edges.iter().map(|&(from, to)| (to, from)));
        self.rank(count);
        Ok(())
    }

    pub fn is_on_cycle(&self, block: u32) -> bool {
        self.successors
            .get(block)
            .iter()
            .any(|&next| self.ranks[next as usize] == self.ranks[block as usize])
    }

    /// Kosaraju's strongly connected components, without recursion.
    fn rank(&mut self, count: usize) {
        let Self { successors, predecessors, ranks, finished, stack, .. } = self;
        ranks.clear();
        ranks.resize(count, UNSEEN);
        finished.clear();
        for root in 0..count as u32 {
            stack.extend(
                (std::mem::replace(&mut ranks[root as usize], 0) == UNSEEN).then_some((root, 0)),
            );
            while let Some((block, edge)) = stack.pop() {
                let Some(&next) = successors.get(block).get(edge) else {
                    finished.push(block);
                    continue;
                };
                stack.push((block, edge + 1));
                stack.extend(
                    (std::mem::replace(&mut ranks[next as usize], 0) == UNSEEN)
                        .then_some((next, 0)),
                );
            }
        }
        ranks.fill(UNSEEN);
        for (rank, &root) in (0..).zip(finished.iter().rev()) {
            stack.push((root, 0));
            while let Some((block, _)) = stack.pop() {
                if ranks[block as usize] == UNSEEN {
                    ranks[block as usize] = rank;
                    stack.extend(predecessors.get(block).iter().map(|&earlier| (earlier, 0)));
                }
            }
        }
    }
}
