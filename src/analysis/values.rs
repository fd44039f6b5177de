//! Liveness of virtual registers, solved one at a time so that the work follows their live ranges.
//!
//! A byte is live where it may still be read. A value counts only where it may also have been
//! written, or is an input: one that the text reads before it writes.

use sched_desc::tables::{Tables, Trait};

use super::boundary::{Boundary, Crossing, pass_through};
use super::flow::{BlockId, Flow};
use crate::effects::{Effect, Effects};
use crate::error::Error;
use crate::index::{ById, Id, Lists};
use crate::ir::{Blocks, CELL_BYTES, CELL_SHIFT, Place};
use crate::limits;
use crate::model::Levels;
use crate::scratch::refill;

crate::index::id!(MentionId);

/// The table of values grows by this many at a time.
const VALUES_AHEAD: usize = 256;

/// What one block does to one cell of a value.
#[derive(Clone, Copy)]
struct Mention {
    /// Bytes read before the block overwrites them.
    read_first: u64,
    overwritten: u64,
    block: BlockId,
    /// The cell's mention in an earlier block.
    previous: MentionId,
    writes: bool,
    /// Whether a marker is among its writes.
    marks: bool,
}

#[derive(Clone, Copy, Default)]
struct ValueFacts {
    first_cell: u32,
    /// 0 for a number that is not in use.
    bytes: u16,
    file: u8,
    is_input: bool,
    /// Whether some block needs to know of other blocks.
    is_shared: bool,
}

/// A block, while one value is being solved.
#[derive(Clone, Copy, Default)]
struct Visit {
    /// For the cell being solved.
    overwritten: u64,
    live_in: u64,
    live_out: u64,
    is_listed: bool,
    is_live_in: bool,
    mentions: bool,
    writes: bool,
    marks: bool,
    written_on_entry: bool,
    searched: bool,
}

#[derive(Default)]
pub struct ValueLiveness {
    flow: Flow,
    values: Vec<ValueFacts>,
    /// For each cell of each value.
    latest_mentions: Vec<MentionId>,
    mentions: ById<MentionId, Mention>,
    visits: ById<BlockId, Visit>,
    /// The blocks whose visit is in use.
    listed: Vec<BlockId>,
    work: Vec<BlockId>,
    exits: Vec<(BlockId, Crossing)>,
    found: Vec<(BlockId, Crossing)>,
    crossings: Lists<BlockId, Crossing>,
    through: ById<BlockId, Levels>,
    steps: usize,
}

impl ValueLiveness {
    /// `effects` must be those of `kernel`.
    pub fn solve(
        &mut self,
        tables: &Tables,
        kernel: &impl Blocks,
        effects: &Effects,
    ) -> Result<(), Error> {
        self.solve_keeping(tables, kernel, effects, |_, _| false)
    }

    /// A block's boundary lists the values that it mentions, and here also those for which
    /// `keeps(value, block)` holds.
    pub fn solve_keeping(
        &mut self,
        tables: &Tables,
        kernel: &impl Blocks,
        effects: &Effects,
        keeps: impl Fn(u32, usize) -> bool,
    ) -> Result<(), Error> {
        debug_assert_eq!(kernel.block_count(), effects.blocks().len());
        self.flow.read(kernel)?;
        let count = effects.blocks().len();
        self.values.clear();
        self.latest_mentions.clear();
        self.mentions.clear();
        for (at, block) in effects.blocks().enumerate() {
            for (index, lowered) in block.code() {
                let marks = lowered.opcode(tables).is(Trait::Marker);
                for effect in block.value_effects(lowered) {
                    self.note(BlockId::at(at), effect, marks)
                        .map_err(|cause| Error::at_instruction(index, cause).in_block(at))?;
                }
            }
        }
        refill(&mut self.visits, count, Visit::default());
        refill(&mut self.through, count, Levels::default());
        self.found.clear();
        self.steps = 0;
        for value in 0..self.values.len() as u32 {
            if self.values[value as usize].is_shared {
                self.solve_value(value, &|block| keeps(value, block.index()))?;
            }
        }
        self.crossings.fill(count, self.found.iter().copied());
        Ok(())
    }

    pub fn boundary(&self, block: usize) -> Boundary<'_> {
        Boundary {
            through: self.through[BlockId::at(block)],
            crossings: self.crossings.get(BlockId::at(block)),
            assumes_inputs: false,
        }
    }

    /// The whole of a value that the kernel uses.
    pub fn place(&self, value: u32) -> Option<Place> {
        let facts = self.values.get(value as usize).filter(|facts| facts.bytes != 0)?;
        Some(Place { file: facts.file, ..Place::value(value, facts.bytes) })
    }

    pub fn is_input(&self, value: u32) -> bool {
        self.values.get(value as usize).is_some_and(|facts| facts.is_input)
    }

    #[inline(always)]
    fn note(&mut self, block: BlockId, effect: &Effect, marks: bool) -> Result<(), &'static str> {
        let (place, writes) = (&effect.place, effect.writes());
        if self.values.len() <= place.value as usize {
            self.values.resize(place.value as usize + VALUES_AHEAD, ValueFacts::default());
        }
        let facts = &mut self.values[place.value as usize];
        if facts.bytes == 0 {
            let (first_cell, bytes, file) =
                (self.latest_mentions.len(), place.value_bytes, place.file);
            *facts = ValueFacts {
                first_cell: first_cell as u32,
                bytes,
                file,
                is_input: !writes,
                is_shared: false,
            };
            self.latest_mentions.resize(
                first_cell + usize::from(bytes).div_ceil(CELL_BYTES as usize),
                MentionId::NONE,
            );
        } else if (facts.bytes, facts.file) != (place.value_bytes, place.file) {
            return Err("a virtual register changes its size or file");
        }
        place.for_each_cell(
            CELL_SHIFT,
            #[inline(always)]
            |cell, mask| {
                let latest = &mut self.latest_mentions[(facts.first_cell + cell) as usize];
                if self.mentions.get(*latest).is_none_or(|mention| mention.block != block) {
                    let previous = std::mem::replace(latest, self.mentions.next_id());
                    self.mentions.push(Mention {
                        read_first: 0,
                        overwritten: 0,
                        block,
                        previous,
                        writes,
                        marks,
                    });
                }
                let mention = &mut self.mentions[*latest];
                mention.read_first |= if writes { 0 } else { mask & !mention.overwritten };
                mention.overwritten |= if effect.is_sure { mask } else { 0 };
                (mention.writes, mention.marks) = (mention.writes | writes, mention.marks | marks);
                facts.is_shared |= mention.read_first != 0 || marks;
            },
        );
        let is_too_large =
            self.mentions.len().max(self.latest_mentions.len()) > limits::BLOCK_CELLS;
        if is_too_large { Err("the kernel's values cover too many registers") } else { Ok(()) }
    }

    fn visit(&mut self, block: BlockId) -> &mut Visit {
        let visit = &mut self.visits[block];
        if !std::mem::replace(&mut visit.is_listed, true) {
            self.listed.push(block);
        }
        visit
    }

    fn for_each_mention(&mut self, cell: u32, mut visit: impl FnMut(&mut Self, Mention)) {
        let mut at = self.latest_mentions[cell as usize];
        while let Some(&mention) = self.mentions.get(at) {
            visit(self, mention);
            at = mention.previous;
        }
    }

    fn solve_value(&mut self, value: u32, keeps: &impl Fn(BlockId) -> bool) -> Result<(), Error> {
        let facts = self.values[value as usize];
        let cells = u32::from(facts.bytes).div_ceil(CELL_BYTES);
        // Blocks of a lower rank than this come before every write.
        let mut first_rank = if facts.is_input { 0 } else { u32::MAX };
        for cell in 0..cells {
            self.for_each_mention(facts.first_cell + cell, |this, mention| {
                let visit = this.visit(mention.block);
                (visit.mentions, visit.writes, visit.marks) =
                    (true, visit.writes | mention.writes, visit.marks | mention.marks);
                if mention.writes {
                    first_rank = first_rank.min(this.flow.ranks[mention.block]);
                }
            });
        }
        self.exits.clear();
        for cell in 0..cells {
            self.spread_backwards(value, cell, first_rank, keeps);
            if self.steps > limits::LIVENESS_STEPS
                || self.found.len() + self.exits.len() > limits::BLOCK_CELLS
            {
                return Err(Error::general("too many values are live across too many blocks"));
            }
        }
        self.spread_writes(facts.is_input, first_rank);

        for &(block, crossing) in &self.exits {
            let visit = &self.visits[block];
            if visit.written_on_entry || visit.writes {
                self.found.push((block, crossing));
            }
        }
        for block in self.listed.drain(..) {
            let visit = std::mem::take(&mut self.visits[block]);
            if visit.written_on_entry && !visit.mentions && visit.is_live_in {
                pass_through(&mut self.through[block], facts.file, facts.bytes)?;
            }
            if visit.written_on_entry && (visit.mentions || keeps(block)) {
                let crossing = Crossing {
                    value,
                    written_on_entry: true,
                    is_live_in: visit.is_live_in,
                    ..Crossing::default()
                };
                self.found.push((block, crossing));
            }
        }
        Ok(())
    }

    /// From each read, back to the writes that it may see. No write comes before `first_rank`.
    fn spread_backwards(
        &mut self,
        value: u32,
        cell: u32,
        first_rank: u32,
        keeps: &impl Fn(BlockId) -> bool,
    ) {
        self.for_each_mention(self.values[value as usize].first_cell + cell, |this, mention| {
            let visit = &mut this.visits[mention.block];
            (visit.live_in, visit.overwritten) = (mention.read_first, mention.overwritten);
            this.work.extend((mention.read_first != 0).then_some(mention.block));
        });
        while let Some(block) = self.work.pop() {
            let live = self.visits[block].live_in;
            for at in 0..self.flow.predecessors.get(block).len() {
                let earlier = self.flow.predecessors.get(block)[at];
                self.steps += 1;
                if self.flow.ranks[earlier] >= first_rank {
                    let visit = self.visit(earlier);
                    let grown = live & !visit.overwritten & !visit.live_in;
                    (visit.live_out, visit.live_in) =
                        (visit.live_out | live, visit.live_in | grown);
                    self.work.extend((grown != 0).then_some(earlier));
                }
            }
        }
        self.steps += self.listed.len();
        for &block in &self.listed {
            let visit = &mut self.visits[block];
            if visit.live_out != 0 && (visit.mentions || keeps(block)) {
                self.exits.push((
                    block,
                    Crossing {
                        value,
                        cell: cell as u16,
                        live_out: visit.live_out,
                        ..Crossing::default()
                    },
                ));
            }
            visit.is_live_in |= visit.live_in != 0;
            (visit.live_in, visit.live_out, visit.overwritten) = (0, 0, 0);
        }
    }

    /// From the last write to a block where the value is live, it is live all the way.
    fn spread_writes(&mut self, is_input: bool, first_rank: u32) {
        if is_input {
            return self
                .listed
                .iter()
                .for_each(|&block| self.visits[block].written_on_entry = true);
        }
        self.work.extend(self.listed.iter().filter(|&&block| self.visits[block].writes));
        while let Some(block) = self.work.pop() {
            for &next in self.flow.successors.get(block) {
                self.steps += 1;
                let visit = &mut self.visits[next];
                if visit.is_live_in && !std::mem::replace(&mut visit.written_on_entry, true) {
                    self.work.push(next);
                }
            }
        }
        // A marker makes a value live without a write, so there it matters even if not live in.
        for at in 0..self.listed.len() {
            let (block, visit) = (self.listed[at], self.visits[self.listed[at]]);
            if visit.marks && !visit.is_live_in {
                self.visits[block].written_on_entry =
                    self.flow.is_on_cycle(block) || self.follows_a_write(block, first_rank);
            }
        }
    }

    fn follows_a_write(&mut self, block: BlockId, first_rank: u32) -> bool {
        self.work.push(block);
        let (mut done, mut found) = (0, false);
        while let Some(&later) =
            self.work.get(done).filter(|_| !found && self.steps <= limits::LIVENESS_STEPS)
        {
            for &earlier in self.flow.predecessors.get(later) {
                let visit = &mut self.visits[earlier];
                found |= visit.writes;
                if self.flow.ranks[earlier] >= first_rank
                    && !std::mem::replace(&mut visit.searched, true)
                {
                    self.work.push(earlier);
                }
            }
            (done, self.steps) = (done + 1, self.steps + 1);
        }
        self.work.drain(..).for_each(|block| self.visits[block].searched = false);
        found
    }
}
