//! Builds the graph in one pass over the block.

use sched_desc::tables::{Access, Barrier, Opcode, Tables, Trait};

use super::edges::{Edges, EffectEdges, Outgoing};
use super::tracker::Tracker;
use super::values::ValueIndex;
use super::{Dependence, Graph, Kind, NONE, Node, SOFT, ValueAccess};
use crate::ir::effects::{self, Effect, MixedFiles, Summary};
use crate::machine::timing;
use crate::{Error, Instruction, Instructions, MachineOpcode, limits};

/// Room set aside for each instruction, so that most blocks of a size fit the same memory.
const TYPICAL_EDGES: usize = 8;

#[derive(Default)]
pub struct Builder {
    pub graph: Graph,
    pub value_index: ValueIndex,
    tracker: Tracker,
    edges: Edges,
    /// The node's writes and clobbers, which must come after its reads.
    deferred: Vec<Effect>,
    ordinary_machine: bool,
    walk: Walk,
}

/// What is carried from one instruction to the next.
#[derive(Default)]
struct Walk {
    last_barrier: Option<u32>,
    join_next: bool,
    in_sequence: bool,
    /// The latest message, and the lane at which a further part of it would start.
    last_message: Option<(u32, u32)>,
    mixed: MixedFiles,
    /// The result of an earlier walk, once it is known to matter.
    known_mixed: Option<MixedFiles>,
    /// Found among the effects of the node being added.
    flags: u16,
    resized_value: bool,
    cells: usize,
    serial_cycles: i64,
}

impl Builder {
    pub fn new(tables: &Tables) -> Self {
        let interlocked = tables.families.iter().all(|family| family.interlocked);
        let mut builder = Self {
            tracker: Tracker::new(tables),
            ordinary_machine: interlocked && tables.bypasses.is_empty(),
            ..Self::default()
        };
        if let Some(filler) = tables.filler {
            let instruction =
                Instruction::new(crate::machine::opcode(tables.fingerprint, filler), 1);
            let opcode = &tables.opcodes[usize::from(filler)];
            builder.graph.filler =
                timed_node(tables, opcode, &instruction, 1, &Summary::default(), 0);
        }
        builder
    }

    /// Makes later builds record the reason for each edge.
    pub fn explain(&mut self) {
        self.edges.reasons = Some(Vec::new());
    }

    pub fn reasons(&self) -> &[Dependence] {
        self.edges.reasons.as_deref().unwrap_or_default()
    }

    pub fn build<B: Instructions>(&mut self, tables: &Tables, block: &B) -> Result<(), Error> {
        let count = block.instruction_count();
        if count > limits::BLOCK_INSTRUCTIONS {
            let cause =
                format!("a block holds at most {} instructions", limits::BLOCK_INSTRUCTIONS);
            return Err(Error::at_instruction(limits::BLOCK_INSTRUCTIONS, cause));
        }
        self.build_in_order(tables, block, None)
    }

    /// `order` is a legal order of the block's instructions, to take in place of their own.
    pub fn build_in_order<B: Instructions>(
        &mut self,
        tables: &Tables,
        block: &B,
        order: Option<&[u32]>,
    ) -> Result<(), Error> {
        let count = order.map_or(block.instruction_count(), <[u32]>::len);
        let mut known_mixed = None;
        loop {
            self.clear(count, known_mixed);
            for at in 0..count {
                self.add(tables, block, order.map_or(at, |order| order[at] as usize))?;
            }
            if known_mixed.is_some() || !self.walk.mixed.any() {
                break;
            }
            known_mixed = Some(self.walk.mixed);
        }
        if self.walk.join_next {
            let cause = "it must be directly followed by another instruction, but ends its block";
            return Err(Error::at_instruction(count - 1, cause));
        }
        self.graph.narrowed = self.tracker.narrowed;
        self.graph.link_successors(self.edges.outgoing.iter().map(|outgoing| outgoing.count));
        Ok(())
    }

    fn clear(&mut self, count: usize, known_mixed: Option<MixedFiles>) {
        let graph = &mut self.graph;
        self.value_index.forget(&mut graph.values);
        graph.value_accesses.clear();
        graph.nodes.clear();
        graph.nodes.reserve(count);
        graph.predecessors.clear();
        graph.predecessors.reserve(count * TYPICAL_EDGES);
        graph.predecessor_starts.clear();
        graph.predecessor_starts.reserve(count + 1);
        graph.predecessor_starts.push(0);
        graph.dummies.clear();
        graph.parted.clear();
        (graph.flags, graph.has_leaders) = (0, false);
        self.tracker.clear();
        self.tracker.reserve(count * TYPICAL_EDGES);
        self.edges.outgoing.clear();
        self.edges.outgoing.resize(count, Outgoing::default());
        self.edges.reasons.iter_mut().for_each(Vec::clear);
        self.walk = Walk { known_mixed, ..Walk::default() };
    }

    #[inline(always)]
    fn add<B: Instructions>(
        &mut self,
        tables: &Tables,
        block: &B,
        index: usize,
    ) -> Result<(), Error> {
        let instruction = block.instruction(index);
        let opcode = effects::opcode_of(tables, &instruction, index)?;
        if opcode.is(Trait::Dummy) {
            self.graph.dummies.push((index as u32, self.graph.len() as u32));
            return Ok(());
        } else if effects::is_spare_filler(tables, block, index) {
            self.walk.join_next &= instruction.joined_to_next;
            return Ok(());
        }

        self.edges.first = self.graph.predecessors.len() as u32;
        self.deferred.clear();
        let summary = effects::for_each_effect(
            tables,
            block,
            index,
            opcode,
            #[inline(always)]
            |effect| match effect.access {
                Access::Read | Access::MayRead => self.track(tables, effect, opcode.family),
                Access::Write | Access::Clobber => self.deferred.push(effect),
            },
        )?;
        for at in 0..self.deferred.len() {
            let effect = self.deferred[at];
            if self.walk.known_mixed.is_some_and(|mixed| mixed.pins(tables, &effect)) {
                self.walk.flags |= Node::BARRIER;
            }
            self.walk.mixed.note_written(u64::from(!effect.place.is_virtual) << effect.place.file);
            self.track(tables, effect, opcode.family);
        }

        let flags = std::mem::take(&mut self.walk.flags);
        let mut node =
            timed_node(tables, opcode, &instruction, block.dispatch_width(), &summary, flags);
        node.instruction = index as u32;
        self.join(&mut node, opcode, &instruction);
        if opcode.is(Trait::DelaySlot) {
            self.delay_slot(tables, block, &mut node);
        }
        self.order_with_barriers(tables, &node, opcode);
        self.walk.serial_cycles +=
            i64::from(node.drain.max(node.latency) + i32::from(node.source_hold));
        self.graph.flags |= node.flags;
        self.graph.has_leaders |= node.leads != 0;
        self.graph.predecessor_starts.push(self.graph.predecessors.len() as u32);
        self.graph.nodes.push(node);
        match self.fault(tables, &node) {
            None => Ok(()),
            Some(cause) => Err(Error::at_instruction(index, cause)),
        }
    }

    #[inline(always)]
    fn fault(&self, tables: &Tables, node: &Node) -> Option<String> {
        let in_slot = || {
            let previous = &self.graph.nodes[self.graph.len() - 2];
            tables.opcodes[usize::from(previous.opcode)].is(Trait::DelaySlot)
        };
        if self.walk.resized_value {
            Some("a virtual register changes its size or file".into())
        } else if node.is(Node::NO_INTERLOCK) && node.is(Node::JOINED) && in_slot() {
            Some("a result without interlock cannot be waited for after a delay slot".into())
        } else if self.walk.cells.max(self.tracker.size()) > limits::BLOCK_CELLS {
            Some(format!(
                "a block's operands may cover at most {} cells of 64 bytes",
                limits::BLOCK_CELLS
            ))
        } else if self.graph.edge_count() > limits::BLOCK_EDGES {
            Some(format!("a block may have at most {} dependences", limits::BLOCK_EDGES))
        } else if self.walk.serial_cycles > limits::BLOCK_CYCLES {
            Some(format!(
                "a block's latencies may add up to at most {} cycles",
                limits::BLOCK_CYCLES
            ))
        } else {
            None
        }
    }

    #[inline(always)]
    fn track(&mut self, tables: &Tables, effect: Effect, family: u16) {
        let Effect { place, access, .. } = effect;
        let node = self.graph.len() as u32;
        let in_memory = tables.files[usize::from(place.file)].memory;
        self.walk.flags |= match (access, in_memory) {
            (Access::Write, false) => Node::HAS_RESULT,
            (Access::Write, true) => Node::STORES,
            (Access::Read, true) => Node::LOADS,
            _ => 0,
        };
        let value = if place.is_virtual { self.value_of(&effect) } else { NONE };
        let ordinary = self.ordinary_machine && !in_memory && !effect.late;
        let Self { graph, edges, tracker, walk, .. } = self;
        let mut sink = EffectEdges { tables, graph, edges, effect, family, ordinary };
        if walk.resized_value {
            return;
        } else if !place.is_virtual
            && place.step == 0
            && tracker.is_whole_large_file(place.file, place.start, place.end)
        {
            return tracker.access_file(place.file, node, access, &mut sink);
        }
        place.for_each_cell(
            #[inline(always)]
            |offset, mask| {
                walk.cells += 1;
                let cell = if place.is_virtual {
                    let cell = sink.graph.values[value as usize].first_cell + offset;
                    let writes = access >= Access::Write;
                    let partial = effect.partial || access == Access::Clobber;
                    sink.graph.value_accesses.push(ValueAccess {
                        mask,
                        node,
                        value,
                        cell,
                        writes,
                        partial,
                    });
                    tracker.value_cell(cell)
                } else {
                    tracker.file_cell(place.file, offset)
                };
                tracker.access(cell, mask, node, access, &mut sink);
            },
        );
    }

    #[inline(always)]
    fn value_of(&mut self, effect: &Effect) -> u32 {
        let place = &effect.place;
        let Some(value) = self.value_index.get(place.value) else {
            self.walk.mixed.note_value(place.file);
            self.tracker.add_value(place.value_bytes.into());
            return self.value_index.add(place, &mut self.graph.values);
        };
        let known = &self.graph.values[value as usize];
        self.walk.resized_value |= (known.bytes, known.file) != (place.value_bytes, place.file);
        value
    }

    #[inline(always)]
    fn join<O>(&mut self, node: &mut Node, opcode: &Opcode, instruction: &Instruction<O>) {
        let walk = &mut self.walk;
        if walk.join_next || (walk.in_sequence && opcode.is(Trait::Sequence)) {
            node.flags |= Node::JOINED;
        }
        (walk.join_next, walk.in_sequence) =
            (instruction.joined_to_next, opcode.is(Trait::Sequence));
        if !opcode.is(Trait::Message) || self.graph.values.is_empty() {
            return;
        }
        let (this, lane) = (self.graph.len() as u32, u32::from(instruction.first_lane));
        let previous = walk.last_message.replace((this, lane + u32::from(instruction.width)));
        let continues = |&(part, next_lane): &(u32, u32)| {
            next_lane == lane && self.graph.node(part).opcode == node.opcode
        };
        match previous.filter(continues) {
            Some(_) if node.is(Node::JOINED) => {}
            Some((part, _)) if part + 1 == this => node.flags |= Node::JOINED | Node::SPLIT_PART,
            Some((part, _)) => self.graph.parted.push((part, this)),
            None => {}
        }
    }

    fn delay_slot<B: Instructions>(&mut self, tables: &Tables, block: &B, branch: &mut Node) {
        let slot = branch.instruction as usize + 1;
        if slot == block.instruction_count() {
            // The slot lies beyond the block, so the branch must stay last.
            branch.flags |= Node::BARRIER;
        } else if effects::is_spare_filler(tables, block, slot) {
            branch.flags |= Node::OPEN_SLOT;
        } else {
            self.walk.join_next = true;
        }
    }

    /// A barrier follows each node that nothing else follows, and comes before each node that
    /// nothing since does.
    #[inline(always)]
    fn order_with_barriers(&mut self, tables: &Tables, node: &Node, opcode: &Opcode) {
        let Self { graph, edges, walk, .. } = self;
        let kind =
            |opcode: &Opcode| if opcode.is(Trait::Branch) { Kind::Control } else { Kind::Barrier };
        if node.is(Node::BARRIER) {
            for from in walk.last_barrier.unwrap_or(0)..graph.len() as u32 {
                if edges.outgoing[from as usize].count == 0 {
                    let delay =
                        if opcode.is(Trait::DelaySlot) { SOFT } else { graph.node(from).issue };
                    edges.add(graph, from, delay, || (kind(opcode), None));
                }
            }
            walk.last_barrier = Some(graph.len() as u32);
        } else if let Some(barrier) = walk.last_barrier
            && graph.predecessors[edges.first as usize..].iter().all(|edge| edge.node < barrier)
        {
            let Node { issue, opcode, .. } = *graph.node(barrier);
            edges.add(graph, barrier, issue, || (kind(&tables.opcodes[usize::from(opcode)]), None));
        }
    }
}

#[inline(always)]
fn timed_node<O: MachineOpcode>(
    tables: &Tables,
    opcode: &Opcode,
    instruction: &Instruction<O>,
    dispatch_width: u16,
    summary: &Summary,
    mut flags: u16,
) -> Node {
    let family = &tables.families[usize::from(opcode.family)];
    let (latency, issue) =
        timing(tables, family, instruction, dispatch_width, summary.written_files);
    let latency = latency.max(issue);
    flags |= Node::BARRIER * u16::from(summary.barrier == Barrier::Full)
        | Node::MARKER * u16::from(opcode.is(Trait::Marker))
        | Node::NO_INTERLOCK * u16::from(!family.interlocked);
    let held = family.holds.iter().map(|hold| i32::from(hold.cycles)).max().unwrap_or(0);
    Node {
        issue,
        latency,
        drain: held.max(if flags & Node::HAS_RESULT != 0 { latency } else { issue }),
        rewrite: if family.rewrite_waits { latency } else { issue },
        instruction: NONE,
        opcode: instruction.opcode.erase().index,
        family: opcode.family,
        source_hold: family.source_hold,
        leads: opcode.leads,
        follows: summary.follows,
        flags,
    }
}
