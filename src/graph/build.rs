//! Builds the graph in one pass over the block.

use sched_desc::tables::{Barrier, Opcode, Tables, Trait};

use super::operands::Operands;
use super::shortcut::Shortcut;
use super::{Dependence, Graph, Kind, NONE, Node, SOFT};
use crate::ir::effects::{self, Summary};
use crate::machine::timing;
use crate::scratch::{LARGEST_RESERVATION, Reserve};
use crate::{AnyOpcode, Error, Instruction, Instructions, MachineOpcode, limits};

/// Room set aside for each instruction, so that most blocks of a size fit the same memory.
const TYPICAL_EDGES: usize = 8;

pub struct Builder {
    pub graph: Graph,
    operands: Operands,
    shortcut: Shortcut,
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
    serial_cycles: i64,
}

impl Builder {
    pub fn new(tables: &Tables) -> Self {
        let operands = Operands::new(tables);
        let shortcut = Shortcut::new(tables, &operands.tracker);
        let mut builder =
            Self { graph: Graph::default(), operands, shortcut, walk: Walk::default() };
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
        self.graph.reasons = Some(Vec::new());
        self.shortcut.close();
    }

    pub fn reasons(&self) -> &[Dependence] {
        self.graph.reasons.as_deref().unwrap_or_default()
    }

    /// The block's own number for one of the caller's virtual registers.
    pub fn value(&self, index: u32) -> Option<u32> {
        self.operands.value_index.get(index)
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
            self.operands.clear(&mut self.graph, known_mixed);
            self.clear(count);
            for at in 0..count {
                let index = order.map_or(at, |order| order[at] as usize);
                if known_mixed.is_some() || !self.add_ordinary(tables, block, index)? {
                    self.add(tables, block, index)?;
                }
                if (at % 256 == 255 || at + 1 == count)
                    && let Some(cause) = self.excess()
                {
                    return Err(Error::at_instruction(index, cause));
                }
            }
            if known_mixed.is_some() || !self.operands.mixed.any() {
                break;
            }
            known_mixed = Some(self.operands.mixed);
        }
        if self.walk.join_next {
            let cause = "it must be directly followed by another instruction, but ends its block";
            return Err(Error::at_instruction(count - 1, cause));
        }
        self.graph.narrowed = self.operands.tracker.narrowed;
        Ok(())
    }

    fn clear(&mut self, count: usize) {
        let graph = &mut self.graph;
        let room = (count * TYPICAL_EDGES).min(LARGEST_RESERVATION);
        graph.nodes.clear();
        graph.nodes.make_room(count);
        graph.links.clear();
        graph.link_starts.clear();
        graph.link_starts.make_room(count + 1);
        graph.link_starts.push(0);
        graph.reasons.iter_mut().for_each(Vec::clear);
        graph.dummies.clear();
        graph.parted.clear();
        graph.make_room(room);
        self.operands.make_room(room);
        (graph.flags, graph.has_leaders) = (0, false);
        self.walk = Walk::default();
    }

    #[inline(always)]
    fn add_ordinary<B: Instructions>(
        &mut self,
        tables: &Tables,
        block: &B,
        index: usize,
    ) -> Result<bool, Error> {
        let Self { graph, operands, shortcut, walk } = self;
        let first_link = graph.links.len();
        let node =
            if walk.join_next { None } else { shortcut.add(tables, graph, operands, block, index) };
        let Some((mut node, is_message)) = node else { return Ok(false) };
        walk.in_sequence = false;
        if is_message {
            node.flags = self.add_message(tables, node, &block.instruction(index).erase())?;
        }
        self.follow_barrier(tables, first_link);
        self.push(node);
        Ok(true)
    }

    /// Returns the node's flags.
    #[inline(never)]
    fn add_message(
        &mut self,
        tables: &Tables,
        mut node: Node,
        instruction: &Instruction<AnyOpcode>,
    ) -> Result<u16, Error> {
        let flags = self.operands.add_hidden(tables, &mut self.graph, instruction);
        node.flags |=
            flags.map_err(|cause| Error::at_instruction(node.instruction as usize, cause))?;
        self.join(&mut node, &tables.opcodes[usize::from(instruction.opcode.index)], instruction);
        Ok(node.flags)
    }

    #[inline(never)]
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

        let first_link = self.graph.links.len();
        let (summary, flags) = self.operands.add(tables, &mut self.graph, block, index, opcode)?;
        let mut node =
            timed_node(tables, opcode, &instruction, block.dispatch_width(), &summary, flags);
        node.instruction = index as u32;
        self.join(&mut node, opcode, &instruction);
        if opcode.is(Trait::DelaySlot) {
            self.delay_slot(tables, block, &mut node);
        }
        match node.is(Node::BARRIER) {
            true => self.close_region(opcode),
            false => self.follow_barrier(tables, first_link),
        }
        let previous =
            self.graph.nodes.last().map(|node| &tables.opcodes[usize::from(node.opcode)]);
        if node.is(Node::NO_INTERLOCK)
            && node.is(Node::JOINED)
            && previous.is_some_and(|it| it.is(Trait::DelaySlot))
        {
            let cause = "a result without interlock cannot be waited for after a delay slot";
            return Err(Error::at_instruction(index, cause));
        }
        self.graph.has_leaders |= node.leads != 0;
        self.push(node);
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, node: Node) {
        self.walk.serial_cycles += i64::from(node.drain.max(node.latency).max(node.source_hold));
        self.graph.flags |= node.flags;
        self.graph.link_starts.push(self.graph.links.len() as u32);
        self.graph.nodes.push(node);
    }

    #[inline(never)]
    fn excess(&self) -> Option<String> {
        let too_long =
            || format!("a block's latencies may add up to at most {} cycles", limits::BLOCK_CYCLES);
        (self.walk.serial_cycles > limits::BLOCK_CYCLES)
            .then(too_long)
            .or_else(|| self.operands.excess(&self.graph))
    }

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

    /// A barrier follows each node that nothing else follows.
    fn close_region(&mut self, barrier: &Opcode) {
        let graph = &mut self.graph;
        for from in self.walk.last_barrier.unwrap_or(0)..graph.len() as u32 {
            if graph.node(from).last_link == NONE {
                let delay =
                    if barrier.is(Trait::DelaySlot) { SOFT } else { graph.node(from).issue };
                graph.link_because(from, delay, barrier_kind(barrier), None);
            }
        }
        self.walk.last_barrier = Some(graph.len() as u32);
    }

    /// A node follows the last barrier, unless it follows something since.
    #[inline(always)]
    fn follow_barrier(&mut self, tables: &Tables, first_link: usize) {
        if let Some(barrier) = self.walk.last_barrier
            && self.graph.links[first_link..].iter().all(|link| link.from < barrier)
        {
            let Node { issue, opcode, .. } = *self.graph.node(barrier);
            self.graph.link_because(
                barrier,
                issue,
                barrier_kind(&tables.opcodes[usize::from(opcode)]),
                None,
            );
        }
    }
}

fn barrier_kind(opcode: &Opcode) -> Kind {
    if opcode.is(Trait::Branch) { Kind::Control } else { Kind::Barrier }
}

pub(super) fn timed_node<O: MachineOpcode>(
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
    for (flag, applies) in [
        (Node::BARRIER, summary.barrier == Barrier::Full),
        (Node::MARKER, opcode.is(Trait::Marker)),
        (Node::NO_INTERLOCK, !family.interlocked),
    ] {
        flags |= if applies { flag } else { 0 };
    }
    let held = family.holds.iter().map(|hold| i32::from(hold.cycles)).max().unwrap_or(0);
    Node {
        issue,
        latency,
        drain: held.max(if flags & Node::HAS_RESULT != 0 { latency } else { issue }),
        rewrite: if family.rewrite_waits { latency } else { issue },
        instruction: NONE,
        opcode: instruction.opcode.erase().index,
        family: opcode.family,
        source_hold: issue.max(family.source_hold.into()),
        last_link: NONE,
        leads: summary.leads,
        follows: summary.follows,
        flags,
    }
}
