//! Computes register pressure from the set of nodes that are done, whatever order they were done in.
//!
//! Dependences fix which write each read sees. Call such a write and read a *pair*. A pair is open while
//! its write is done and its read is not, and a value is live while it has an open pair. Each node opens
//! and closes a fixed number of pairs. A live value counts with its whole size, once it has been written.
//! Where the allocator counts parts, each [part](super::parts) of a value is taken as a value of its own.
//! The pressure at a node is its results plus the values that stay live after it.

use sched_desc::tables::Tables;

use super::parts::{Parts, live_runs};
use crate::analysis::{Boundary, GENERAL, Levels, TUPLES, counts_tuples, highest, raised};
use crate::effects::{Effect, LoweredBlock};
use crate::graph::{Flags, Graph, Node, NodeId, Value, ValueId};
use crate::index::{ById, Id, Lists};
use crate::place::{CELL_SHIFT, Place};
use crate::scratch::{copy, refill, reserves};

crate::index::id!(TouchId);

/// For each value, the nodes that touch it, in node order.
pub type Users = Lists<ValueId, NodeId>;

/// The combined effect of one node on one value.
#[derive(Clone, Copy)]
pub struct Touch {
    pub value: ValueId,
    /// The number of pairs that the node opens, less the number that it closes.
    opens: i32,
    bytes: u16,
    /// A bit for each file that the value counts in.
    pub files: u8,
    /// Whether the node writes the value. A marker does not count as a write.
    pub writes: bool,
}

impl Touch {
    /// Returns the size of the whole value.
    #[inline(always)]
    pub fn bytes(&self) -> i32 {
        self.bytes.into()
    }

    #[inline(always)]
    pub fn counts_in(&self, file: usize) -> bool {
        self.files >> file & 1 != 0
    }
}

/// The state of a value when some set of nodes is done.
#[derive(Clone, Copy, Default)]
pub struct State {
    open_pairs: i32,
    writes: i32,
}

impl State {
    /// Says whether the value adds to the pressure, which it does if it is live and has been written.
    #[inline(always)]
    pub fn counts(self) -> bool {
        self.open_pairs.min(self.writes) > 0
    }

    #[inline(always)]
    pub fn after(self, touch: &Touch) -> Self {
        Self {
            open_pairs: self.open_pairs + touch.opens,
            writes: self.writes + i32::from(touch.writes),
        }
    }

    #[inline(always)]
    fn before(self, touch: &Touch) -> Self {
        Self {
            open_pairs: self.open_pairs - touch.opens,
            writes: self.writes - i32::from(touch.writes),
        }
    }
}

/// Some bytes of a cell, and the touch that last overwrote them. The touch is `NONE` for bytes that come
/// from before the block.
#[derive(Clone, Copy)]
struct Definition {
    mask: u64,
    touch: TouchId,
    /// The position of the cell's next definition.
    next: u32,
}

const INHERITED: Definition = Definition { mask: u64::MAX, touch: TouchId::NONE, next: u32::MAX };

/// The touches of a block's nodes, and the state of its values at both ends. For a block without values,
/// only `entry_levels` is valid.
#[derive(Default)]
pub struct PressureModel {
    pub entry_levels: Levels,
    exit_levels: Levels,
    pub touches: ById<TouchId, Touch>,
    /// Where each node's touches start, and then where the last node's touches end.
    touch_starts: Vec<u32>,
    entry_states: ById<ValueId, State>,
    exit_states: ById<ValueId, State>,
    /// The first definition of each cell, followed by all further definitions.
    definitions: Vec<Definition>,
    /// For each value, the touch that overwrote all of it, unless a part has been overwritten since. That
    /// touch stands for the definitions of the value's cells, which are then out of date.
    replacers: ById<ValueId, TouchId>,
    latest_touches: ById<ValueId, TouchId>,
    parts: Parts,
}
reserves!(PressureModel: touches, touch_starts, entry_states, exit_states, definitions, replacers, latest_touches, parts);

impl PressureModel {
    #[inline(always)]
    fn touch_range(&self, node: NodeId) -> std::ops::Range<usize> {
        let starts = &self.touch_starts[node.index()..][..2];
        starts[0] as usize..starts[1] as usize
    }

    #[inline(always)]
    pub fn touches_of(&self, node: NodeId) -> &[Touch] {
        &self.touches.as_slice()[self.touch_range(node)]
    }

    #[inline(always)]
    pub fn numbered_touches_of(&self, node: NodeId) -> impl Iterator<Item = (TouchId, &Touch)> {
        self.touch_range(node).map(TouchId::at).zip(self.touches_of(node))
    }

    /// Gives the number of values, or of their parts, that the touches name.
    pub fn value_count(&self) -> usize {
        self.entry_states.len()
    }

    pub fn find_users(&self, users: &mut Users) {
        let uses =
            |node: NodeId| self.touches_of(node).iter().map(move |touch| (touch.value, node));
        let nodes = (0..self.touch_starts.len() - 1).map(NodeId::at);
        users.fill(self.entry_states.len(), nodes.flat_map(uses));
    }

    /// Builds the model for `block`. `graph` must be the graph of that block.
    pub fn build(
        &mut self,
        tables: &Tables,
        graph: &Graph,
        block: &LoweredBlock<'_>,
        boundary: &Boundary<'_>,
    ) {
        self.entry_levels = boundary.through;
        let values = &graph.values;
        if values.all.is_empty() {
            return;
        } else if !tables.counts_parts {
            self.add_nodes(
                graph,
                block,
                boundary,
                &values.all,
                |it| 1 << it.file,
                |id, value, place| [(id, value, place)],
            );
            return;
        }
        let is_tuple = |(_, it): (_, Value)| {
            usize::from(it.file) == GENERAL && u32::from(it.bytes) > tables.files[GENERAL].bytes
        };
        let has_level = counts_tuples(tables);
        let files_of = |part: &Value| {
            1 << part.file
                | u8::from(has_level && values.find(part.number).is_some_and(is_tuple)) << TUPLES
        };
        let mut parts = std::mem::take(&mut self.parts);
        parts.cut(tables, values, block, boundary.crossings);
        self.add_nodes(graph, block, boundary, &parts.all, files_of, |id, _, place| {
            parts.touched(id, place.byte_range())
        });
        self.parts = parts;
    }

    /// Finds the touches of `counted`, which are the block's values or their parts. `files_of` gives the files
    /// that one of them counts in, and `split` turns a place in a value into places in them.
    #[inline(always)]
    fn add_nodes<I: IntoIterator<Item = (ValueId, Value, Place)>>(
        &mut self,
        graph: &Graph,
        block: &LoweredBlock<'_>,
        boundary: &Boundary<'_>,
        counted: &[Value],
        files_of: impl Fn(&Value) -> u8,
        split: impl Fn(ValueId, Value, Place) -> I,
    ) {
        let cells = counted.last().map_or(0, |last| last.first_cell + last.cells());
        refill(&mut self.definitions, cells as usize, INHERITED);
        refill(&mut self.entry_states, counted.len(), State::default());
        refill(&mut self.replacers, counted.len(), TouchId::NONE);
        refill(&mut self.latest_touches, counted.len(), TouchId::NONE);
        refill(&mut self.touch_starts, 1, 0);
        self.touches.clear();
        for node in graph.nodes.iter() {
            let first = self.touches.next_id();
            for effect in block.effects_at(node.instruction as usize) {
                let Some((id, value)) =
                    effect.place.value_index().and_then(|it| graph.values.find(it))
                else {
                    continue;
                };
                for (id, value, place) in split(id, value, effect.place) {
                    if boundary.assumes_inputs
                        && !effect.writes()
                        && self.latest_touches[id] == TouchId::NONE
                    {
                        self.entry_states[id].writes = 1;
                    }
                    let touch = self.touch(id, value.bytes, files_of(&value), first);
                    self.add_effect(effect, &place, node, &value, touch);
                }
            }
            self.touch_starts.push(self.touches.len() as u32);
        }
        for crossing in boundary.crossings {
            let Some((id, value)) = graph.values.find(crossing.value) else { continue };
            let whole = Place::value(value.number, value.bytes);
            for (id, ..) in split(id, value, whole) {
                self.entry_states[id].writes |= i32::from(crossing.written_on_entry);
            }
            for run in live_runs(crossing).filter(|it| it.start < whole.end) {
                for (id, value, place) in
                    split(id, value, whole.bytes(run.start..run.end.min(whole.end)))
                {
                    self.cut_into_cells(id, &value);
                    self.read_parts(id, &value, &place);
                }
            }
        }
        copy(&mut self.exit_states, &self.entry_states);
        for touch in self.touches.iter() {
            self.exit_states[touch.value] = self.exit_states[touch.value].after(touch);
        }
        let levels_of = |states: &[State]| {
            let live = counted.iter().zip(states).filter(|(_, state)| state.counts());
            live.fold(boundary.through, |levels, (it, _)| {
                raised(levels, files_of(it), it.bytes.into())
            })
        };
        (self.entry_levels, self.exit_levels) =
            (levels_of(&self.entry_states), levels_of(&self.exit_states));
    }

    /// Returns the current node's touch of a value, and adds one if there is none yet. The node's touches
    /// start at `first`.
    #[inline(always)]
    fn touch(&mut self, id: ValueId, bytes: u16, files: u8, first: TouchId) -> TouchId {
        let latest = &mut self.latest_touches[id];
        if *latest == TouchId::NONE || *latest < first {
            *latest = self.touches.next_id();
            self.touches.push(Touch { value: id, opens: 0, bytes, files, writes: false });
        }
        *latest
    }

    #[inline(always)]
    fn add_effect(
        &mut self,
        effect: &Effect,
        place: &Place,
        node: &Node,
        value: &Value,
        touch: TouchId,
    ) {
        let id = self.touches[touch].value;
        if !effect.writes() {
            self.touches[touch].opens -= match self.touches.get_mut(self.replacers[id]) {
                Some(replacer) => {
                    replacer.opens += 1;
                    1
                }
                None => self.read_parts(id, value, place),
            };
            return;
        }
        self.touches[touch].writes = !node.is(Flags::MARKER);
        if effect.is_sure && place.is_whole_value() {
            self.replacers[id] = touch;
        } else if effect.is_sure {
            self.cut_into_cells(id, value);
            place.for_each_cell(CELL_SHIFT, |cell, mask| {
                self.define(value.first_cell + cell, mask, touch)
            });
        }
    }

    /// Opens the pairs of a read of `place`, cell by cell, and returns how many it has opened.
    #[inline(always)]
    fn read_parts(&mut self, id: ValueId, value: &Value, place: &Place) -> i32 {
        let mut pairs = 0;
        place.for_each_cell(CELL_SHIFT, |cell, mask| {
            pairs += self.open_pairs(id, value.first_cell + cell, mask);
        });
        pairs
    }

    /// Brings the definitions of a value's cells up to date, if a write of the whole value stands for
    /// them.
    #[inline(always)]
    fn cut_into_cells(&mut self, id: ValueId, value: &Value) {
        let touch = std::mem::replace(&mut self.replacers[id], TouchId::NONE);
        if touch != TouchId::NONE {
            self.definitions[value.first_cell as usize..][..value.cells() as usize]
                .fill(Definition { touch, ..INHERITED });
        }
    }

    /// Opens a pair at each definition that a read of these bytes sees, and returns how many.
    #[inline(always)]
    fn open_pairs(&mut self, value: ValueId, cell: u32, mask: u64) -> i32 {
        let (mut at, mut pairs) = (cell, 0);
        while let Some(definition) = self.definitions.get(at as usize) {
            if definition.mask & mask != 0 {
                match self.touches.get_mut(definition.touch) {
                    Some(touch) => touch.opens += 1,
                    None => self.entry_states[value].open_pairs += 1,
                }
                pairs += 1;
            }
            if definition.mask & mask == mask {
                break;
            }
            at = definition.next;
        }
        pairs
    }

    /// Records that `touch` overwrites these bytes of a cell. The new definition reuses the entry of a
    /// definition that has no bytes left, or else goes first in the cell's list.
    #[inline(always)]
    fn define(&mut self, cell: u32, mask: u64, touch: TouchId) {
        let (mut at, mut emptied) = (cell, None);
        while let Some(definition) = self.definitions.get_mut(at as usize) {
            definition.mask &= !mask;
            emptied = emptied.or((definition.mask == 0).then_some(at));
            at = definition.next;
        }
        let spare = self.definitions.len() as u32;
        let slot = &mut self.definitions[emptied.unwrap_or(cell) as usize];
        let old = *slot;
        *slot = Definition { mask, touch, next: if emptied.is_some() { old.next } else { spare } };
        if emptied.is_none() {
            self.definitions.push(old);
        }
    }
}

/// Follows the pressure as nodes are done and undone.
#[derive(Default)]
pub struct Meter {
    pub states: ById<ValueId, State>,
    pub levels: Levels,
}
reserves!(Meter: states);

impl Meter {
    pub fn go_to_start(&mut self, model: &PressureModel) {
        copy(&mut self.states, &model.entry_states);
        self.levels = model.entry_levels;
    }

    pub fn go_to_end(&mut self, model: &PressureModel) {
        copy(&mut self.states, &model.exit_states);
        self.levels = model.exit_levels;
    }

    /// Marks a node as done, and returns the pressure at that node.
    #[inline(always)]
    pub fn forward(&mut self, model: &PressureModel, node: NodeId) -> Levels {
        self.step::<false>(model, node)
    }

    /// Works as [`Self::forward`], and calls `tell` with each touch and with whether its value counts
    /// before and after the node.
    #[inline(always)]
    pub fn forward_telling(
        &mut self,
        model: &PressureModel,
        node: NodeId,
        mut tell: impl FnMut(TouchId, &Touch, bool, bool),
    ) -> Levels {
        let mut at = model.touch_range(node).start;
        step::<false>(
            &mut self.states,
            &mut self.levels,
            model.touches_of(node),
            #[inline(always)]
            |touch, before, after| {
                tell(TouchId::at(at), touch, before, after);
                at += 1;
            },
        )
    }

    /// Marks a node as not done, and returns the pressure at that node.
    #[inline(always)]
    pub fn back(&mut self, model: &PressureModel, node: NodeId) -> Levels {
        self.step::<true>(model, node)
    }

    #[inline(always)]
    pub fn step<const UNDOES: bool>(&mut self, model: &PressureModel, node: NodeId) -> Levels {
        step::<UNDOES>(&mut self.states, &mut self.levels, model.touches_of(node), |_, _, _| ())
    }

    /// Takes back a step in the values' states alone. The caller must restore `levels` itself.
    #[inline(always)]
    pub fn revert<const UNDID: bool>(&mut self, model: &PressureModel, node: NodeId) {
        for touch in model.touches_of(node) {
            let state = &mut self.states[touch.value];
            *state = if UNDID { state.after(touch) } else { state.before(touch) };
        }
    }

    /// Returns the highest pressure of an order, including the pressure at the block's entry.
    pub fn peak(&mut self, model: &PressureModel, order: &[NodeId]) -> Levels {
        self.go_to_start(model);
        let (states, mut levels) = (self.states.as_mut_slice(), self.levels);
        let at_node = |&node: &NodeId| {
            step::<false>(states, &mut levels, model.touches_of(node), |_, _, _| ())
        };
        order.iter().map(at_node).fold(model.entry_levels, highest)
    }
}

#[inline(always)]
fn step<const UNDOES: bool>(
    states: &mut [State],
    levels: &mut Levels,
    touches: &[Touch],
    mut tell: impl FnMut(&Touch, bool, bool),
) -> Levels {
    let (mut after, mut at_node) = (*levels, *levels);
    for touch in touches {
        let state = &mut states[touch.value];
        let counted = state.counts();
        *state = if UNDOES { state.before(touch) } else { state.after(touch) };
        tell(touch, counted, state.counts());
        let live_after = if UNDOES { counted } else { state.counts() };
        let change = |counts: bool| touch.bytes() * (i32::from(counts) - i32::from(counted));
        after = raised(after, touch.files, change(state.counts()));
        at_node = raised(at_node, touch.files, change(live_after | touch.writes));
    }
    *levels = after;
    at_node
}
