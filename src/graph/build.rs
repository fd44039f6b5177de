//! Builds the graph in one pass over a lowered block.

use sched_desc::tables::{Access, Barrier, Opcode, Tables, Trait};

use super::costs::Costs;
use super::delays::{self, EffectEdges, PlainEdges};
use super::edges::{Graph, SOFT};
use super::node::{Flags, Node, NodeId, TimedNodes};
use super::reason::DependenceKind;
use super::stated::Stated;
use super::tracker::{Cells, Tracker};
use crate::effects::{Effect, Lowered, LoweredBlock, Role};
use crate::error::Error;
use crate::index::Id;
use crate::ir::Instruction;
use crate::limits;
use crate::scratch::{LARGEST_RESERVATION, Reserve};

/// The number of edges reserved for each instruction, so that most blocks of one size fit the same
/// memory.
const TYPICAL_EDGES: usize = 8;
/// The size limits are tested once in this many instructions. Plain instructions cannot exceed the limits
/// by much in between, and any other effect is tested as it is tracked.
const LIMITS_EVERY: usize = 64;

/// Builds the graph of one block after another, in the same memory.
pub struct Builder {
    costs: Costs,
    graph: Graph,
    tracker: Tracker,
    timed: TimedNodes,
    stated: Stated,
    walk: Walk,
}

/// The state that the builder carries from one instruction to the next.
#[derive(Default)]
struct Walk {
    last_barrier: Option<NodeId>,
    /// The latest of the instructions that keep their order with each other.
    last_ordered: Option<NodeId>,
    joins_next: bool,
    in_sequence: bool,
    /// The latest message, and the lane at which a further part of it would start.
    last_message: Option<(NodeId, u32)>,
}

impl Builder {
    /// Makes a builder that leaves out implied edges. Where the machine's delays allow, a write gets no
    /// edge from the last writer if a reader in between has already waited for that writer. Orders and
    /// times are the same without the edge.
    pub fn new(tables: &Tables, costs: Costs) -> Self {
        Self::with(tables, costs, Tracker::new(tables, delays::are_plain(tables)))
    }

    fn with(tables: &Tables, costs: Costs, tracker: Tracker) -> Self {
        let mut graph = Graph::default();
        if let Some(filler) = tables.filler {
            let filler = Instruction::new(crate::machine::opcode(tables.fingerprint, filler), 1);
            graph.filler = Node::timed(tables, &filler, 1, 0);
        }
        let (timed, stated, walk) = Default::default();
        Self { costs, graph, tracker, timed, stated, walk }
    }

    /// Makes a builder whose graphs have every edge, each with its reason.
    pub fn explaining(tables: &Tables, costs: Costs) -> Self {
        let mut builder = Self::with(tables, costs, Tracker::new(tables, false));
        builder.graph.reasons = Some(Vec::new());
        builder
    }

    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    pub fn build(&mut self, tables: &Tables, block: &LoweredBlock<'_>) -> Result<&Graph, Error> {
        self.build_from(tables, block, 0..block.instructions.len())
    }

    /// Builds the graph with the instructions taken in `order`, which must be a legal order of the block.
    pub fn build_in_order(
        &mut self,
        tables: &Tables,
        block: &LoweredBlock<'_>,
        order: &[u32],
    ) -> Result<&Graph, Error> {
        self.build_from(tables, block, order.iter().map(|&index| index as usize))
    }

    fn build_from(
        &mut self,
        tables: &Tables,
        block: &LoweredBlock<'_>,
        order: impl ExactSizeIterator<Item = usize>,
    ) -> Result<&Graph, Error> {
        let count = order.len();
        let room = (count * TYPICAL_EDGES).min(LARGEST_RESERVATION);
        self.graph.clear(count);
        self.graph.make_room(room);
        self.tracker.clear();
        self.tracker.make_room(room);
        self.walk = Walk::default();
        let has_relations = self.stated.start(tables, block);
        for index in order {
            let fail = |cause| Error::at_instruction(index, cause);
            if has_relations && block.instructions[index].role == Role::Code {
                self.stated.enter(&mut self.graph, index);
            }
            self.add(tables, block, index).map_err(fail)?;
            if index % LIMITS_EVERY == 0 {
                self.check_size().map_err(fail)?;
            }
        }
        self.check_cycles()?;
        if self.walk.joins_next {
            let cause = "it must be directly followed by another instruction, but ends its block";
            return Err(Error::at_instruction(count - 1, cause));
        }
        if self.graph.has_leaders() {
            self.graph
                .nodes
                .iter_mut()
                .for_each(|it| it.follows = block.follows(tables, it.instruction as usize));
        }
        self.graph.narrowed = self.tracker.narrowed || self.stated.narrowed;
        Ok(&self.graph)
    }

    #[inline(always)]
    fn add(
        &mut self,
        tables: &Tables,
        block: &LoweredBlock<'_>,
        index: usize,
    ) -> Result<(), String> {
        let lowered = &block.instructions[index];
        if lowered.role != Role::Code {
            // If a dropped filler was in a group, the next instruction joins that group only if the
            // filler was joined to it.
            self.walk.joins_next &=
                lowered.role == Role::Dummy || lowered.instruction.joined_to_next;
            return Ok(());
        }
        let (opcode, first_link) = (lowered.opcode(tables), self.graph.links.len());
        let mut flags = Flags::empty();
        self.graph.next_pipe = lowered.instruction.pipe;
        for effect in block.effects_of(lowered) {
            flags |= self.track(tables, effect, opcode)?;
        }
        if self.walk.joins_next
            | self.walk.in_sequence
            | lowered.instruction.joined_to_next
            | lowered.instruction.keeps_order
            | lowered.instruction.is_spacer
            | !opcode.plain
        {
            flags |= self.group(tables, block, index)?;
        }
        if lowered.barrier == Barrier::Full || flags.contains(Flags::BARRIER) {
            flags |= Flags::BARRIER;
            self.close_region(opcode);
        } else {
            self.follow_barrier(tables, first_link);
        }
        let timed = self.timed.get(tables, lowered, block.dispatch_width);
        let node = self.graph.push(timed, flags, lowered.leads);
        node.instruction = index as u32;
        if (lowered.instruction.pipe.is_some() | block.counts_banks)
            && let Some(costs) = self.costs
        {
            costs.adjust(tables, block, lowered, node);
        }
        if flags.contains(Flags::HAS_RESULT) {
            node.drain = node.drain.max(node.latency);
        }
        Ok(())
    }

    /// Adds the edges of one effect, and returns the node flags that it implies.
    #[inline(always)]
    fn track(
        &mut self,
        tables: &Tables,
        effect: &Effect,
        opcode: &Opcode,
    ) -> Result<Flags, String> {
        let Self { graph, tracker, .. } = self;
        let place = &effect.place;
        let cells = if place.is_virtual {
            let value = graph.values.find(place.value).map(|it| it.1).unwrap_or_else(|| {
                tracker.add_value(place.value_bytes.into());
                graph.values.add(place)
            });
            if (value.bytes, value.file) != (place.value_bytes, place.file) {
                return Err("a virtual register changes its size or file".into());
            }
            tracker.cells_of_value(value.first_cell)
        } else {
            tracker.cells_of_file(place.file)
        };
        let is_plain = cells.is_short(place) && !effect.is_late;
        let node = graph.nodes.next_id();
        match effect.access {
            Access::Read if is_plain => {
                tracker.read_register(cells, place, node, &mut PlainEdges::<false>(graph));
                Ok(Flags::empty())
            }
            Access::Write if is_plain => {
                tracker.write_register(cells, place, node, &mut PlainEdges::<true>(graph));
                Ok(Flags::HAS_RESULT)
            }
            _ => self.track_any(tables, effect, opcode, cells),
        }
    }

    /// Does the work of `track` for any effect that is not a short, plain read or write of registers.
    #[inline(never)]
    fn track_any(
        &mut self,
        tables: &Tables,
        effect: &Effect,
        opcode: &Opcode,
        cells: Cells,
    ) -> Result<Flags, String> {
        let (node, in_memory) =
            (self.graph.nodes.next_id(), tables.files[usize::from(effect.place.file)].memory);
        let mut sink =
            EffectEdges { tables, graph: &mut self.graph, effect, family: opcode.family };
        match in_memory && self.stated.compares_memory {
            true => self.stated.access(tables, effect, &mut sink),
            false => self.tracker.access(cells, effect, node, &mut sink),
        }
        self.check_size()?;
        Ok(match (effect.access, in_memory) {
            (Access::Write, false) => Flags::HAS_RESULT,
            (Access::Read, true) => Flags::LOADS,
            _ => Flags::empty(),
        })
    }

    #[inline(always)]
    fn check_size(&self) -> Result<(), String> {
        if self.tracker.size() > limits::BLOCK_CELLS {
            Err(format!("a block's operands may cover at most {} registers", limits::BLOCK_CELLS))
        } else if self.graph.links.len() > limits::BLOCK_EDGES {
            Err(format!("a block may have at most {} dependences", limits::BLOCK_EDGES))
        } else {
            Ok(())
        }
    }

    /// Fails if the block's latencies add up to too much. Times are sums along the block, and must fit an
    /// `i32`.
    fn check_cycles(&self) -> Result<(), Error> {
        let may_pass = self.graph.len() as i64 * i64::from(u16::MAX) > limits::BLOCK_CYCLES;
        let mut cycles = 0;
        for node in self.graph.nodes.iter().take_while(|_| may_pass) {
            cycles += i64::from(node.drain.max(node.latency).max(node.source_hold));
            if cycles > limits::BLOCK_CYCLES {
                let cause = format!(
                    "a block's latencies may add up to at most {} cycles",
                    limits::BLOCK_CYCLES
                );
                return Err(Error::at_instruction(node.instruction as usize, cause));
            }
        }
        Ok(())
    }

    /// Returns the flags that tie an instruction to its neighbours, for groups, split messages and delay
    /// slots. It also adds the edge between instructions that keep their order.
    #[inline(never)]
    fn group(
        &mut self,
        tables: &Tables,
        block: &LoweredBlock<'_>,
        index: usize,
    ) -> Result<Flags, String> {
        let lowered = &block.instructions[index];
        let (opcode, walk) = (lowered.opcode(tables), &mut self.walk);
        let is_joined = walk.joins_next || (walk.in_sequence && opcode.is(Trait::Sequence));
        (walk.joins_next, walk.in_sequence) =
            (lowered.instruction.joined_to_next, opcode.is(Trait::Sequence));
        if (lowered.instruction.keeps_order || lowered.instruction.is_spacer)
            && let Some(from) = walk.last_ordered.replace(self.graph.nodes.next_id())
        {
            self.graph.link_because(from, self.graph.nodes[from].issue, || {
                (DependenceKind::Barrier, None)
            });
        }
        let mut flags = if is_joined { Flags::JOINED } else { Flags::empty() };
        if opcode.is(Trait::Message) && !self.graph.values.all.is_empty() {
            flags |= self.split_message(lowered, is_joined);
        }
        if opcode.is(Trait::DelaySlot) {
            match block.instructions.get(index + 1).map(|slot| slot.role) {
                // The slot lies beyond the block, so the branch must stay last.
                None => flags |= Flags::BARRIER,
                Some(Role::SpareFiller) => flags |= Flags::OPEN_SLOT,
                Some(_) => self.walk.joins_next = true,
            }
        }
        let has_slot = |node: &Node| tables.opcodes[usize::from(node.opcode)].is(Trait::DelaySlot);
        let is_in_slot = is_joined && self.graph.nodes.last().is_some_and(has_slot);
        if is_in_slot && !tables.families[usize::from(opcode.family)].interlocked {
            return Err("a result without interlock cannot be waited for after a delay slot".into());
        }
        Ok(flags)
    }

    /// Notes whether a message is a further part of the message before it, which is so if it has the same
    /// opcode and the next lanes. Returns `SPLIT_PART` if the two are also adjacent.
    fn split_message(&mut self, lowered: &Lowered, is_joined: bool) -> Flags {
        let Instruction { opcode, first_lane, width, .. } = lowered.instruction;
        let (this, lane) = (self.graph.nodes.next_id(), u32::from(first_lane));
        let previous = self.walk.last_message.replace((this, lane + u32::from(width)));
        let continues = |&(part, next_lane): &(NodeId, u32)| {
            !is_joined && next_lane == lane && self.graph.nodes[part].opcode == opcode.index
        };
        match previous.filter(continues) {
            Some((part, _)) if part.index() + 1 == this.index() => return Flags::SPLIT_PART,
            Some((part, _)) => self.graph.parted.push((part, this)),
            None => {}
        }
        Flags::empty()
    }

    /// Adds an edge to a new barrier from each node, from the last barrier on, that has no successor yet.
    fn close_region(&mut self, barrier: &Opcode) {
        let graph = &mut self.graph;
        for from in
            (self.walk.last_barrier.unwrap_or_default().index()..graph.len()).map(NodeId::at)
        {
            if graph.successors(from).next().is_none() {
                let delay =
                    if barrier.is(Trait::DelaySlot) { SOFT } else { graph.nodes[from].issue };
                graph.link_because(from, delay, || (barrier_kind(barrier), None));
            }
        }
        self.walk.last_barrier = Some(graph.nodes.next_id());
    }

    /// Adds an edge from the last barrier to the new node, unless the node already depends on that
    /// barrier or on a later node.
    #[inline(always)]
    fn follow_barrier(&mut self, tables: &Tables, first_link: usize) {
        if let Some(barrier) = self.walk.last_barrier
            && self.graph.links[first_link..].iter().all(|link| link.from < barrier)
        {
            let Node { issue, opcode, .. } = self.graph.nodes[barrier];
            let why = || (barrier_kind(&tables.opcodes[usize::from(opcode)]), None);
            self.graph.link_because(barrier, issue, why);
        }
    }
}

fn barrier_kind(opcode: &Opcode) -> DependenceKind {
    if opcode.is(Trait::Branch) { DependenceKind::Control } else { DependenceKind::Barrier }
}
