//! Register pressure as a function of the set of nodes done, whatever order they were done in.
//!
//! Dependences fix which write each read sees, so a value is live while some such pair has its
//! write done and its read not. Each node opens and closes a fixed number of pairs. A live value
//! counts whole, once it has been written; a node's results count beside what stays live after it.

use sched_desc::tables::{MAX_ALLOCATABLE_FILES, Tables};

use crate::graph::{Builder, NONE, Node, ValueAccess};
use crate::scratch::refill;
use crate::{Error, Place, limits};

/// Bytes in each allocatable file.
pub type Levels = [i32; MAX_ALLOCATABLE_FILES];

#[inline]
pub fn highest(a: Levels, b: Levels) -> Levels {
    std::array::from_fn(|file| a[file].max(b[file]))
}

#[inline]
pub fn is_within(levels: Levels, limits: Levels) -> bool {
    highest(levels, limits) == limits
}

/// How full each register file is with virtual registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    pub(crate) levels: Levels,
    register_bytes: u32,
}

impl Pressure {
    pub(crate) fn new(tables: &Tables, levels: Levels) -> Self {
        Self { levels, register_bytes: tables.files[0].bytes }
    }

    /// General registers, rounded up.
    pub fn registers(&self) -> u32 {
        (self.levels[0] as u32).div_ceil(self.register_bytes.max(1))
    }

    /// Bytes in the file that holds `register`, which may be physical or virtual.
    pub fn bytes_in_file_of(&self, register: Place) -> u32 {
        self.levels.get(usize::from(register.file)).map_or(0, |&bytes| bytes as u32)
    }
}

/// One fact about a value at the edges of a block. A value may have several.
#[derive(Clone, Copy, Default)]
pub struct Crossing {
    /// Bytes of `cell`.
    pub live_out: u64,
    /// The caller's number.
    pub value: u32,
    pub cell: u16,
    pub written_on_entry: bool,
    pub is_live_in: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Boundary<'a> {
    /// Live throughout, and not mentioned.
    pub through: Levels,
    pub crossings: &'a [Crossing],
    /// Whether a value that the block reads before any write is taken to be live in.
    pub assumes_inputs: bool,
}

/// All that one node does to one value.
#[derive(Clone, Copy)]
pub struct Touch {
    pub value: u32,
    /// Pairs opened, less pairs closed.
    pub opens: i32,
    pub bytes: u16,
    pub file: u8,
    /// A marker does not.
    pub writes: bool,
}

#[derive(Clone, Copy, Default)]
pub struct State {
    open: i32,
    writes: i32,
}

impl State {
    #[inline]
    pub fn counts(self) -> bool {
        self.open.min(self.writes) > 0
    }

    #[inline]
    pub fn after(self, touch: &Touch, sign: i32) -> Self {
        Self {
            open: self.open + sign * touch.opens,
            writes: self.writes + sign * i32::from(touch.writes),
        }
    }
}

/// Bytes of a cell, and the touch that last overwrote them.
#[derive(Clone, Copy)]
struct Definition {
    mask: u64,
    touch: u32,
    next: u32,
}

#[derive(Default)]
pub struct Model {
    pub touches: Vec<Touch>,
    touch_starts: Vec<u32>,
    pub entry_states: Vec<State>,
    pub entry_levels: Levels,
    /// The first for each cell, then the others.
    definitions: Vec<Definition>,
    latest_touches: Vec<u32>,
}
crate::scratch::reserves!(Model: touches, touch_starts, entry_states, definitions, latest_touches);

impl Model {
    #[inline]
    pub fn touch_range(&self, node: u32) -> std::ops::Range<usize> {
        let starts = &self.touch_starts[node as usize..][..2];
        starts[0] as usize..starts[1] as usize
    }

    #[inline]
    pub fn touches_of(&self, node: u32) -> &[Touch] {
        &self.touches[self.touch_range(node)]
    }

    pub fn build(&mut self, builder: &Builder, boundary: &Boundary<'_>) -> Result<(), Error> {
        let graph = &builder.graph;
        let cells = graph.values.last().map_or(0, |last| last.first_cell + last.cells());
        refill(
            &mut self.definitions,
            cells as usize,
            Definition { mask: u64::MAX, touch: NONE, next: NONE },
        );
        refill(&mut self.entry_states, graph.values.len(), State::default());
        refill(&mut self.latest_touches, graph.values.len(), NONE);
        self.touches.clear();
        self.touches.reserve(graph.value_accesses.len());
        refill(&mut self.touch_starts, 1, 0);
        let mut rest = graph.value_accesses.as_slice();
        for (at, node) in (0..).zip(&graph.nodes) {
            let own;
            (own, rest) = rest.split_at(rest.iter().take_while(|access| access.node == at).count());
            let first = self.touches.len() as u32;
            for access in own.iter().filter(|access| !access.writes) {
                if boundary.assumes_inputs && self.latest_touches[access.value as usize] == NONE {
                    self.entry_states[access.value as usize].writes = 1;
                }
                let touch = self.touch(builder, access, first);
                self.touches[touch as usize].opens -=
                    self.open_pairs(access.value, access.cell, access.mask);
            }
            for access in own.iter().filter(|access| access.writes) {
                let touch = self.touch(builder, access, first);
                self.touches[touch as usize].writes = !node.is(Node::MARKER);
                if !access.partial {
                    self.define(access, touch);
                }
            }
            self.touch_starts.push(self.touches.len() as u32);
        }
        for crossing in boundary.crossings {
            let Some(value) = builder.value(crossing.value) else { continue };
            let known = graph.values[value as usize];
            self.entry_states[value as usize].writes |= i32::from(crossing.written_on_entry);
            if crossing.live_out != 0 && u32::from(crossing.cell) < known.cells() {
                self.open_pairs(
                    value,
                    known.first_cell + u32::from(crossing.cell),
                    crossing.live_out,
                );
            }
        }
        self.entry_levels = boundary.through;
        for (value, _) in
            graph.values.iter().zip(&self.entry_states).filter(|(_, state)| state.counts())
        {
            self.entry_levels[usize::from(value.file)] += i32::from(value.bytes);
        }
        match boundary.through.contains(&limits::LIVE_BYTES) {
            true => Err(Error::general(format!(
                "fewer than {} bytes may be live at once",
                limits::LIVE_BYTES
            ))),
            false => Ok(()),
        }
    }

    /// The node's touch of this value. Its touches start at `first`.
    #[inline(always)]
    fn touch(&mut self, builder: &Builder, access: &ValueAccess, first: u32) -> u32 {
        let latest = &mut self.latest_touches[access.value as usize];
        if *latest == NONE || *latest < first {
            *latest = self.touches.len() as u32;
            let value = &builder.graph.values[access.value as usize];
            self.touches.push(Touch {
                value: access.value,
                opens: 0,
                bytes: value.bytes,
                file: value.file,
                writes: false,
            });
        }
        *latest
    }

    /// Opens a pair at each definition that a read of these bytes sees, and returns how many.
    #[inline(always)]
    fn open_pairs(&mut self, value: u32, cell: u32, mask: u64) -> i32 {
        let (mut at, mut pairs) = (cell, 0);
        while let Some(definition) = self.definitions.get(at as usize) {
            if definition.mask & mask != 0 {
                match self.touches.get_mut(definition.touch as usize) {
                    Some(touch) => touch.opens += 1,
                    None => self.entry_states[value as usize].open += 1,
                }
                pairs += 1;
            }
            at = if definition.mask & mask == mask { NONE } else { definition.next };
        }
        pairs
    }

    #[inline(always)]
    fn define(&mut self, access: &ValueAccess, touch: u32) {
        let (mut at, mut free) = (access.cell, None);
        while let Some(definition) = self.definitions.get_mut(at as usize) {
            definition.mask &= !access.mask;
            free = free.or((definition.mask == 0).then_some(at));
            at = definition.next;
        }
        let spare = self.definitions.len() as u32;
        let slot = &mut self.definitions[free.unwrap_or(access.cell) as usize];
        let old = *slot;
        *slot = Definition {
            mask: access.mask,
            touch,
            next: if free.is_some() { old.next } else { spare },
        };
        if free.is_none() {
            self.definitions.push(old);
        }
    }
}

/// Follows the pressure as nodes are done and undone.
#[derive(Default)]
pub struct Meter {
    pub states: Vec<State>,
    pub levels: Levels,
}
crate::scratch::reserves!(Meter: states);

impl Meter {
    /// Goes to the start of the block, or to its end.
    pub fn reset(&mut self, model: &Model, to_end: bool) {
        self.states.clone_from(&model.entry_states);
        self.levels = model.entry_levels;
        if to_end {
            self.apply::<false>(&model.touches);
        }
    }

    /// Does a node, or undoes it. Returns the pressure at that node.
    #[inline]
    pub fn step<const UNDO: bool>(&mut self, model: &Model, node: u32) -> Levels {
        self.apply::<UNDO>(model.touches_of(node))
    }

    #[inline(always)]
    fn apply<const UNDO: bool>(&mut self, touches: &[Touch]) -> Levels {
        let mut at_node = self.levels;
        for touch in touches {
            let state = &mut self.states[touch.value as usize];
            let counted = state.counts();
            *state = state.after(touch, if UNDO { -1 } else { 1 });
            let (file, bytes) =
                (usize::from(touch.file) % MAX_ALLOCATABLE_FILES, i32::from(touch.bytes));
            let live_after = if UNDO { counted } else { state.counts() };
            self.levels[file] += bytes * (i32::from(state.counts()) - i32::from(counted));
            at_node[file] += bytes * (i32::from(live_after | touch.writes) - i32::from(counted));
        }
        at_node
    }

    /// The highest pressure of an order, the block's entry included.
    pub fn peak(&mut self, model: &Model, order: &[u32]) -> Levels {
        self.reset(model, false);
        order
            .iter()
            .fold(model.entry_levels, |peak, &node| highest(peak, self.step::<false>(model, node)))
    }
}
