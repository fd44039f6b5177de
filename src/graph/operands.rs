//! Adds the edges that come from what an instruction touches, whatever that is.

use sched_desc::tables::{Access, Opcode, Tables};

use super::edges::EffectEdges;
use super::tracker::Tracker;
use super::values::ValueIndex;
use super::{Graph, Node, ValueAccess};
use crate::ir::CELL_BYTES;
use crate::ir::effects::{Effect, MixedFiles, Summary, for_each_effect, for_each_hidden_effect};
use crate::{AnyOpcode, Error, Instruction, Instructions, Place, limits};

pub const VALUE_SHIFT: u32 = CELL_BYTES.trailing_zeros();

#[derive(Default)]
pub struct Operands {
    pub value_index: ValueIndex,
    pub mixed: MixedFiles,
    /// The result of an earlier walk over the block, once it is known to matter.
    pub known_mixed: Option<MixedFiles>,
    pub tracker: Tracker,
    effects: Vec<Effect>,
}
crate::scratch::reserves!(Operands: tracker, effects);

impl Operands {
    pub fn new(tables: &Tables) -> Self {
        Self { tracker: Tracker::new(tables), ..Self::default() }
    }

    pub fn clear(&mut self, graph: &mut Graph, known_mixed: Option<MixedFiles>) {
        self.value_index.forget(&mut graph.values);
        graph.value_accesses.clear();
        self.tracker.clear();
        (self.mixed, self.known_mixed) = (MixedFiles::default(), known_mixed);
    }

    /// Why the block is too large to go on with, if it is.
    pub fn excess(&self, graph: &Graph) -> Option<String> {
        if self.tracker.size().max(graph.value_accesses.len()) > limits::BLOCK_CELLS {
            Some(format!("a block's operands may cover at most {} registers", limits::BLOCK_CELLS))
        } else if graph.links.len() > limits::BLOCK_EDGES {
            Some(format!("a block may have at most {} dependences", limits::BLOCK_EDGES))
        } else {
            None
        }
    }

    /// Returns the instruction's summary and its node flags.
    pub fn add<B: Instructions>(
        &mut self,
        tables: &Tables,
        graph: &mut Graph,
        block: &B,
        index: usize,
        opcode: &Opcode,
    ) -> Result<(Summary, u16), Error> {
        self.effects.clear();
        let summary = for_each_effect(tables, block, index, opcode, |it| self.effects.push(it))?;
        let flags = self.track_all(tables, graph, opcode.family);
        Ok((summary, flags.map_err(|cause| Error::at_instruction(index, cause))?))
    }

    /// Adds only the effects that no operand names. Returns the node flags.
    pub fn add_hidden(
        &mut self,
        tables: &Tables,
        graph: &mut Graph,
        instruction: &Instruction<AnyOpcode>,
    ) -> Result<u16, String> {
        let opcode = &tables.opcodes[usize::from(instruction.opcode.index)];
        self.effects.clear();
        for_each_hidden_effect(tables, instruction, opcode, |it| self.effects.push(it));
        self.track_all(tables, graph, opcode.family)
    }

    fn track_all(
        &mut self,
        tables: &Tables,
        graph: &mut Graph,
        family: u16,
    ) -> Result<u16, String> {
        let mut flags = 0;
        // Reads come first: they see what was there before the instruction.
        for writes in [false, true] {
            for at in 0..self.effects.len() {
                if (self.effects[at].access >= Access::Write) == writes {
                    flags |= self.track(tables, graph, self.effects[at], family)?;
                }
            }
        }
        Ok(flags)
    }

    fn track(
        &mut self,
        tables: &Tables,
        graph: &mut Graph,
        effect: Effect,
        family: u16,
    ) -> Result<u16, String> {
        let Effect { place, access, .. } = effect;
        let (node, writes) = (graph.len() as u32, access >= Access::Write);
        let (first_cell, shift) = if place.is_virtual {
            let (value, first) =
                self.value(graph, &place).ok_or("a virtual register changes its size or file")?;
            let partial = effect.partial || access == Access::Clobber;
            place.for_each_cell(VALUE_SHIFT, |cell, mask| {
                graph.value_accesses.push(ValueAccess {
                    mask,
                    node,
                    value,
                    cell: first + cell,
                    writes,
                    partial,
                });
            });
            (self.tracker.value_cell(first), VALUE_SHIFT)
        } else {
            self.mixed.note_written(u64::from(writes) << place.file);
            self.tracker.layout(place.file)
        };
        let mut sink = EffectEdges { tables, graph, effect, family };
        let is_contiguous = !place.is_virtual && place.step == 0;
        if is_contiguous && self.tracker.is_whole_large_file(place.file, place.start, place.end) {
            self.tracker.access_file(place.file, node, access, &mut sink);
        } else {
            place.for_each_cell(shift, |cell, mask| {
                self.tracker.access(first_cell + cell, mask, node, access, &mut sink);
            });
        }
        let pinned = self.known_mixed.is_some_and(|mixed| mixed.pins(tables, &effect));
        let flags = match (access, tables.files[usize::from(place.file)].memory) {
            (Access::Write, false) => Node::HAS_RESULT,
            (Access::Write, true) => Node::STORES,
            (Access::Read, true) => Node::LOADS,
            _ => 0,
        };
        self.excess(graph).map_or(Ok(flags | if pinned { Node::BARRIER } else { 0 }), Err)
    }

    /// The block's number for a value, and its first cell. `None` if it was another size before.
    #[inline(always)]
    pub fn value(&mut self, graph: &mut Graph, place: &Place) -> Option<(u32, u32)> {
        let value = self.value_index.get(place.value).unwrap_or_else(|| {
            self.mixed.note_value(place.file);
            self.tracker.add_value(place.value_bytes.into());
            self.value_index.add(place, &mut graph.values)
        });
        let known = graph.values[value as usize];
        ((known.bytes, known.file) == (place.value_bytes, place.file))
            .then_some((value, known.first_cell))
    }
}
