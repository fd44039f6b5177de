//! Finds the values that are live at the edges of each block.
//!
//! A byte is live where it may still be read. A value counts as live only where it may also have been
//! written, or if it is an input, which is a value that the kernel's text reads before writing it.
//!
//! Three dataflow problems are solved in turn: which parts of values are live, which whole values are
//! live, and which values may have been written. Only *shared* values take part, which are those that
//! some block reads before overwriting them or names in a marker.

use std::ops::Range;

use sched_desc::tables::Tables;

use super::dataflow::{Dataflow, Direction};
use super::mentions::{Mentions, ValueFacts};
use super::sets::{Change, SetId, Sets};
use crate::analysis::boundary::{Boundary, Crossing, check_live_bytes};
use crate::analysis::flow::{BlockId, Flow};
use crate::analysis::levels::Levels;
use crate::effects::Effects;
use crate::error::Error;
use crate::index::{ById, Id, Lists};
use crate::ir::BlockViews;
use crate::limits;
use crate::place::{CELL_BYTES, Place};
use crate::scratch::refill;

/// A set of bytes of one cell that every block treats alike, so that one dataflow fact covers them.
#[derive(Clone, Copy)]
struct Part {
    cell: u16,
    file: u8,
    mask: u64,
}

/// The summary of what one block does to one shared value.
#[derive(Clone)]
struct Use {
    block: BlockId,
    /// The value's position among the shared values.
    shared: u32,
    parts: Range<u32>,
    /// The range in `ValueLiveness::exits` of the value's parts that are live out of the block.
    exits: Range<u32>,
    writes: bool,
    marks: bool,
    is_live_in: bool,
}

/// The liveness of a kernel's values, with the working memory for finding it.
#[derive(Default)]
pub struct ValueLiveness {
    pub flow: Flow,
    mentions: Mentions,
    parts: Vec<Part>,
    /// The uses of all shared values, grouped by value and so sorted by `shared`.
    uses: Vec<Use>,
    /// For each block, the position in `uses` of its use of the latest value that it mentions.
    latest_uses: ById<BlockId, usize>,
    exits: Vec<Part>,
    sets: Sets,
    live: Dataflow,
    written: Dataflow,
    found: Vec<(BlockId, Crossing)>,
    crossings: Lists<BlockId, Crossing>,
    through: ById<BlockId, Levels>,
}

impl ValueLiveness {
    /// Analyses `kernel`. `effects` must be the lowering of that kernel.
    pub fn solve(
        &mut self,
        tables: &Tables,
        kernel: &impl BlockViews,
        effects: &Effects,
    ) -> Result<(), Error> {
        debug_assert_eq!(kernel.view_count(), effects.blocks().len());
        self.flow.read(kernel)?;
        self.mentions.read(tables, effects)?;
        self.find_parts()?;
        self.spread_parts()?;
        let live_parts = tables.counts_parts.then(|| self.parts_through());
        self.spread_values()?;
        self.find_boundaries()?;
        // Either figure may be too high: the one counts dead parts, and the other unwritten ones.
        for (whole, parts) in self.through.iter_mut().zip(live_parts.into_iter().flatten()) {
            *whole = std::array::from_fn(|file| whole[file].min(parts[file]));
        }
        Ok(())
    }

    /// Returns a block's boundary, which has crossings only for the values that the block mentions.
    pub fn boundary(&self, block: usize) -> Boundary<'_> {
        Boundary {
            through: self.through[BlockId::at(block)],
            crossings: self.crossings.get(BlockId::at(block)),
            assumes_inputs: false,
        }
    }

    /// Returns the place of a whole value, or `None` if the kernel does not use the value.
    pub fn place(&self, value: u32) -> Option<Place> {
        let facts = self.facts(value).filter(|facts| facts.bytes != 0)?;
        Some(Place { file: facts.file, ..Place::value(value, facts.bytes) })
    }

    pub fn is_input(&self, value: u32) -> bool {
        self.facts(value).is_some_and(|facts| facts.is_input)
    }

    /// Returns the crossings of one value at a block, whether the block mentions the value or not.
    pub fn crossings_of(&self, block: usize, value: u32) -> impl Iterator<Item = Crossing> {
        let shared = self.facts(value).and_then(|facts| facts.shared);
        let own = shared.map_or(&[][..], |shared| self.mentioned(block, shared));
        let counts =
            |shared| self.entry_sets(block).iter().all(|&it| self.sets.contains(it, shared));
        let passes = own.is_empty() && shared.is_some_and(counts);
        own.iter().copied().chain(passes.then_some(Crossing::passing(value)))
    }

    /// Returns the crossings of the block's boundary, and one for each value that only passes through
    /// the block.
    pub fn all_crossings(&self, block: usize) -> Vec<Crossing> {
        let mut all = self.boundary(block).crossings.to_vec();
        self.sets.for_each_common(self.entry_sets(block), &mut |shared| {
            let passes = self.mentioned(block, shared).is_empty();
            all.extend(passes.then_some(Crossing::passing(self.mentions.shared[shared as usize])));
        });
        all
    }

    fn facts(&self, value: u32) -> Option<&ValueFacts> {
        self.mentions.values.get(value as usize)
    }

    fn mentioned(&self, block: usize, shared: u32) -> &[Crossing] {
        let shared_of = |it: &Crossing| self.mentions.values[it.value as usize].shared;
        let all = self.crossings.get(BlockId::at(block));
        let onward = &all[all.partition_point(|it| shared_of(it) < Some(shared))..];
        &onward[..onward.partition_point(|it| shared_of(it) == Some(shared))]
    }

    /// Returns the values that are live where the block starts, and the values that may have been
    /// written by then.
    fn entry_sets(&self, block: usize) -> [SetId; 2] {
        [self.live.leaving[BlockId::at(block)], self.written.reaching[BlockId::at(block)]]
    }

    /// Splits each shared value into parts, and lists the parts that each block reads first or
    /// overwrites.
    fn find_parts(&mut self) -> Result<(), Error> {
        let Self { mentions, parts, uses, latest_uses, live, .. } = self;
        parts.clear();
        uses.clear();
        live.changes.clear();
        refill(latest_uses, self.flow.postorder.len(), usize::MAX);
        let mut steps = 0;
        for (shared, &value) in (0..).zip(&mentions.shared) {
            let (facts, first_use, first_part) =
                (&mentions.values[value as usize], uses.len(), parts.len() as u32);
            for cell in 0..u32::from(facts.bytes).div_ceil(CELL_BYTES) {
                let (first, mut read) = (parts.len(), 0);
                for mention in mentions.of_cell(facts, cell) {
                    let (block, latest) = (mention.block, &mut latest_uses[mention.block]);
                    if !(first_use..uses.len()).contains(latest) {
                        *latest = uses.len();
                        let (parts, exits, writes, marks, is_live_in) = Default::default();
                        uses.push(Use { block, shared, parts, exits, writes, marks, is_live_in });
                    }
                    uses[*latest].writes |= mention.writes;
                    uses[*latest].marks |= mention.marks;
                    read |= mention.read_first;
                }
                parts.extend((read != 0).then_some(Part {
                    cell: cell as u16,
                    file: facts.file,
                    mask: read,
                }));
                for mention in mentions.of_cell(facts, cell) {
                    split(parts, first, mention.read_first);
                    split(parts, first, mention.overwritten);
                }
                for (number, part) in (first as u32..).zip(&parts[first..]) {
                    let touching = mentions.of_cell(facts, cell);
                    for mention in
                        touching.filter(|it| (it.read_first | it.overwritten) & part.mask != 0)
                    {
                        let is_member = mention.read_first & part.mask != 0;
                        live.changes.push((mention.block, Change { number, is_member }));
                    }
                }
            }
            let own = first_part..parts.len() as u32;
            uses[first_use..].iter_mut().for_each(|it| it.parts = own.clone());
            steps += own.len() * (uses.len() - first_use);
            if steps > limits::LIVENESS_STEPS || live.changes.len() > limits::LIVENESS_NODES {
                return Err(Error::general("too many values are live across too many blocks"));
            }
        }
        Ok(())
    }

    /// Solves the liveness of parts. Records for each use whether its value is live in, and which
    /// parts are live out.
    fn spread_parts(&mut self) -> Result<(), Error> {
        let Self { flow, parts, uses, exits, sets, live, .. } = self;
        sets.restart(parts.len());
        live.solve(sets, flow, Direction::Backwards, SetId::default())?;
        exits.clear();
        for one in uses {
            let (entry, exit, first) =
                (live.leaving[one.block], live.reaching[one.block], exits.len());
            one.is_live_in = one.parts.clone().any(|number| sets.contains(entry, number));
            for number in one.parts.clone().filter(|&number| sets.contains(exit, number)) {
                let part = parts[number as usize];
                match exits[first..].last_mut().filter(|last| last.cell == part.cell) {
                    Some(last) => last.mask |= part.mask,
                    None => exits.push(part),
                }
            }
            one.exits = first as u32..exits.len() as u32;
            if exits.len() > limits::BLOCK_CELLS {
                return Err(Error::general("too many values are live across too many blocks"));
            }
        }
        Ok(())
    }

    /// Returns, for each block, the live bytes of the values that it does not mention.
    fn parts_through(&mut self) -> Vec<Levels> {
        let Self { parts, uses, sets, live, .. } = self;
        let size_of = |number: u32| {
            let Part { file, mask, .. } = parts[number as usize];
            (file, mask.count_ones() as u16)
        };
        let mut through: Vec<Levels> =
            live.leaving.iter().map(|&entry| sets.common_bytes([entry; 2], &size_of)).collect();
        for Use { block, parts, .. } in uses {
            for (file, bytes) in
                parts.clone().filter(|&it| sets.contains(live.leaving[*block], it)).map(size_of)
            {
                through[block.index()][usize::from(file)] -= i32::from(bytes);
            }
        }
        through
    }

    /// Solves the liveness of whole values, and finds where each value may have been written.
    fn spread_values(&mut self) -> Result<(), Error> {
        let Self { flow, mentions, uses, sets, live, written, .. } = self;
        sets.restart(mentions.shared.len());
        let change = |it: &Use, is_member| (it.block, Change { number: it.shared, is_member });
        live.changes.extend(uses.iter().map(|it| change(it, it.is_live_in)));
        live.solve(sets, flow, Direction::Backwards, SetId::default())?;
        let is_input = |&value: &u32| mentions.values[value as usize].is_input;
        let inputs = (0..).zip(&mentions.shared).filter(|it| is_input(it.1));
        let inputs: Vec<_> = inputs.map(|(number, _)| Change { number, is_member: true }).collect();
        let inputs = sets.changed(SetId::default(), &inputs);
        written.changes.extend(uses.iter().filter(|it| it.writes).map(|it| change(it, true)));
        written.solve(sets, flow, Direction::Forwards, inputs)
    }

    /// Turns the solutions into each block's crossings and the bytes that are live through it.
    fn find_boundaries(&mut self) -> Result<(), Error> {
        let facts_of =
            |shared: u32| &self.mentions.values[self.mentions.shared[shared as usize] as usize];
        let size_of = |shared: u32| (facts_of(shared).file, facts_of(shared).bytes);
        self.through.clear();
        for block in self.live.leaving.ids() {
            let entry = [self.live.leaving[block], self.written.reaching[block]];
            self.through.push(check_live_bytes(self.sets.common_bytes(entry, &size_of))?);
        }
        self.found.clear();
        for &Use { block, shared, ref exits, writes, marks, is_live_in, .. } in &self.uses {
            let (value, facts) = (self.mentions.shared[shared as usize], facts_of(shared));
            // A marker makes a value live without a write. In a block with a marker, an earlier write
            // therefore matters even if the value is not live in.
            let written_on_entry = (is_live_in || marks || facts.is_input)
                && self.sets.contains(self.written.reaching[block], shared);
            let exits = &self.exits[exits.start as usize..exits.end as usize];
            for &Part { cell, mask, .. } in exits.iter().filter(|_| written_on_entry || writes) {
                self.found
                    .push((block, Crossing { value, cell, live_out: mask, ..Crossing::default() }));
            }
            if written_on_entry {
                let entering =
                    Crossing { value, written_on_entry, is_live_in, ..Crossing::default() };
                self.found.push((block, entering));
                self.through[block][usize::from(facts.file)] -=
                    i32::from(facts.bytes) * i32::from(is_live_in);
            }
        }
        self.crossings.fill(self.through.len(), self.found.iter().copied());
        Ok(())
    }
}

/// Splits the parts from `first` on, so that each lies wholly inside `mask` or wholly outside it.
#[inline]
fn split(parts: &mut Vec<Part>, first: usize, mask: u64) {
    for at in first..parts.len() {
        let (inside, outside) = (parts[at].mask & mask, parts[at].mask & !mask);
        if inside != 0 && outside != 0 {
            parts[at].mask = inside;
            parts.push(Part { mask: outside, ..parts[at] });
        }
    }
}
