//! The quick way for the many instructions whose operands are all ordinary registers.
//!
//! It gives the same order and times as the general way in `operands`, with fewer implied edges.

use sched_desc::tables::{Access, Barrier, Opcode, Tables, Trait, WidthOf};

use super::build::timed_node;
use super::operands::{Operands, VALUE_SHIFT};
use super::tracker::{Run, Tracker};
use super::{Graph, Node, ValueAccess};
use crate::ir::effects::Summary;
use crate::ir::low_bits;
use crate::{AnyOpcode, Instruction, Instructions, Operand, Place, limits};

const MOST_RUNS: usize = 32;
/// Files past this number take the general way, so that a set of them fits a cache key.
const FILES: usize = 16;
const CACHED_NODES: usize = 256;

/// How to find the cells of a file.
#[derive(Clone, Copy, Default)]
struct Layout {
    /// 0 if its registers are not ordinary.
    bytes: u32,
    first_cell: u32,
    shift: u8,
    holds_values: bool,
    offset_mask: u16,
}

#[derive(Default)]
struct Runs {
    count: usize,
    runs: [Run; MOST_RUNS],
}

impl Runs {
    /// Counts on past the end, which the caller looks for.
    #[inline(always)]
    fn push(&mut self, run: Run) {
        self.runs[self.count % MOST_RUNS] = run;
        self.count += 1;
    }

    #[inline(always)]
    fn add(&mut self, place: &Place, first_cell: u32, shift: u32) {
        let size = 1 << shift;
        let (offset, length) = (place.start & (size - 1), place.end - place.start);
        let cell = first_cell + (place.start >> shift);
        let is_pair = (offset == 0) & (length == 2 * size);
        if (place.step == 0) & (is_pair | (offset + length <= size)) {
            self.push(Run {
                mask: low_bits(length.min(size)) << offset,
                first: cell,
                last: cell + u32::from(is_pair),
            });
        } else {
            self.add_uneven(place, first_cell, shift);
        }
    }

    #[inline(never)]
    fn add_uneven(&mut self, place: &Place, first_cell: u32, shift: u32) {
        place.for_each_cell(shift, |cell, mask| {
            self.push(Run { mask, first: first_cell + cell, last: first_cell + cell })
        });
    }
}

pub struct Shortcut {
    /// By opcode. Empty if the machine or the caller rules the shortcut out.
    kinds: Vec<Kind>,
    layouts: [Layout; FILES],
    /// Reads, then writes.
    runs: [Runs; 2],
    nodes: Box<[(u64, Node); CACHED_NODES]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Ordinary,
    /// Ordinary, but for its accesses to memory.
    Message,
    Special,
}

fn kind_of(tables: &Tables, opcode: &Opcode) -> Kind {
    use Trait::*;
    let special =
        [DelaySlot, Dummy, Sequence, ClobbersSources, KeepsDestinations, ReadsWholeSources];
    let in_memory =
        opcode.effects.iter().all(|effect| tables.files[usize::from(effect.span.file)].memory);
    let is_plain = opcode.supported && opcode.barrier == Barrier::None && opcode.leads == 0;
    match is_plain && in_memory && !special.iter().any(|&property| opcode.is(property)) {
        true if opcode.effects.is_empty() && !opcode.is(Message) => Kind::Ordinary,
        true => Kind::Message,
        false => Kind::Special,
    }
}

impl Shortcut {
    pub fn new(tables: &Tables, tracker: &Tracker) -> Self {
        let mut layouts = [Layout::default(); FILES];
        for ((index, file), layout) in (0..).zip(tables.files.iter()).zip(&mut layouts) {
            if file.plain && file.bytes.is_power_of_two() {
                let (first_cell, shift) = tracker.layout(index);
                let (holds_values, offset_mask) = (file.allocatable > 0, (file.bytes - 1) as u16);
                *layout = Layout {
                    bytes: file.total_bytes(),
                    first_cell,
                    shift: shift as u8,
                    holds_values,
                    offset_mask,
                };
            }
        }
        let plain_delays =
            tables.bypasses.is_empty() && tables.families.iter().all(|it| it.interlocked);
        let opcodes = (0..).zip(tables.opcodes.iter()).filter(|_| plain_delays);
        Self {
            kinds: opcodes
                .map(|(at, opcode)| {
                    if tables.filler == Some(at) { Kind::Special } else { kind_of(tables, opcode) }
                })
                .collect(),
            layouts,
            runs: Default::default(),
            nodes: Box::new([(u64::MAX, Node::default()); CACHED_NODES]),
        }
    }

    pub fn close(&mut self) {
        self.kinds.clear();
    }

    /// Adds the edges of the instruction's operands, or adds nothing and returns `None`. Returns its
    /// node, and whether it is a message whose memory effects are still to be added.
    #[inline(always)]
    pub fn add<B: Instructions>(
        &mut self,
        tables: &Tables,
        graph: &mut Graph,
        operands: &mut Operands,
        block: &B,
        index: usize,
    ) -> Option<(Node, bool)> {
        let instruction = block.instruction(index).erase();
        let AnyOpcode { fingerprint, index: opcode } = instruction.opcode;
        let special =
            instruction.pinned | instruction.joined_to_next | (fingerprint != tables.fingerprint);
        let kind = *self.kinds.get(usize::from(opcode))?;
        if special || kind == Kind::Special {
            return None;
        }
        let accesses_before = graph.value_accesses.len();
        let lowered = self.lower(graph, operands, &instruction, block.operands(index));
        let [reads, writes] = &self.runs;
        let runs = reads.runs.get(..reads.count).zip(writes.runs.get(..writes.count));
        let Some(((written_files, widest), (reads, writes))) = lowered.zip(runs) else {
            graph.value_accesses.truncate(accesses_before);
            return None;
        };
        operands.tracker.plain_accesses(graph, reads, writes);

        let width = if tables.width_of == WidthOf::Dispatch {
            block.dispatch_width()
        } else {
            instruction.width
        };
        let key = u64::from(opcode)
            | u64::from(width) << 16
            | u64::from(instruction.element_bytes) << 32
            | written_files << 40;
        let cached = &mut self.nodes
            [(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % CACHED_NODES];
        if cached.0 != key {
            *cached = (key, uncached_node(tables, &instruction, width, written_files));
        }
        let mut node = cached.1;
        node.instruction = index as u32;
        for (rule, &bytes) in tables.adjacency_bytes.iter().enumerate() {
            node.follows &= !(u8::from(widest < bytes) << rule);
        }
        Some((node, kind == Kind::Message))
    }

    /// Fills the runs. Returns the files written, and the longest physical destination.
    #[inline(always)]
    fn lower(
        &mut self,
        graph: &mut Graph,
        operands: &mut Operands,
        instruction: &Instruction<AnyOpcode>,
        list: impl Iterator<Item = Operand>,
    ) -> Option<(u64, u32)> {
        (self.runs[0].count, self.runs[1].count) = (0, 0);
        let (mut written_files, mut written_registers, mut widest) = (0, 0, 0);
        for Operand { place, access, partial } in list {
            let layout = self.layouts.get(usize::from(place.file))?;
            let writes = access == Access::Write;
            let length = place.end.saturating_sub(place.start);
            if length.wrapping_sub(1) >= 1024 || !(writes || access == Access::Read) {
                return None;
            }
            let runs = &mut self.runs[usize::from(writes)];
            if !place.is_virtual {
                if place.end > layout.bytes {
                    return None;
                } else if writes {
                    widest = widest.max((place.start & u32::from(layout.offset_mask)) + length);
                    written_registers |= 1 << place.file;
                }
                runs.add(&place, layout.first_cell, layout.shift.into());
                continue;
            }
            written_files |= u64::from(writes) << place.file;
            let bytes = u32::from(place.value_bytes);
            let may_overrun = writes
                && place.file == 0
                && u32::from(instruction.width) * u32::from(instruction.element_bytes) > bytes;
            if place.end > bytes
                || !layout.holds_values
                || place.value >= limits::VALUE_INDEX
                || may_overrun
            {
                return None;
            }
            let (value, first_cell) = operands.value(graph, &place)?;
            let (node, partial) = (graph.len() as u32, partial | instruction.predicated);
            place.for_each_cell(VALUE_SHIFT, |cell, mask| {
                graph.value_accesses.push(ValueAccess {
                    mask,
                    node,
                    value,
                    cell: first_cell + cell,
                    writes,
                    partial,
                });
                let cell = operands.tracker.value_cell(first_cell + cell);
                runs.push(Run { mask, first: cell, last: cell });
            });
            if runs.count > MOST_RUNS {
                return None;
            }
        }
        operands.mixed.note_written(written_registers);
        Some((written_files | written_registers, widest))
    }
}

#[cold]
fn uncached_node(
    tables: &Tables,
    instruction: &Instruction<AnyOpcode>,
    width: u16,
    written_files: u64,
) -> Node {
    let opcode = &tables.opcodes[usize::from(instruction.opcode.index)];
    let summary =
        Summary { barrier: Barrier::None, written_files, leads: 0, follows: opcode.follows };
    timed_node(
        tables,
        opcode,
        instruction,
        width,
        &summary,
        if written_files == 0 { 0 } else { Node::HAS_RESULT },
    )
}
