//! Times a block's old and new order on the machine model, and makes the rows that a report shows.

use super::kernel::KernelReport;
use super::labels::{block_title, shortened, tidy};
use crate::analysis::Pressure;
use crate::effects::LoweredBlock;
use crate::error::Error;
use crate::explain::{Explainer, Issue, Stall};
use crate::graph::{Edge, Graph, NodeId};
use crate::hooks::AllocatedKernel;
use crate::ir::Line;
use crate::model::bounds::Bounds;
use crate::model::{Meter, PressureModel};
use crate::schedule::Schedule;
use crate::targets::target_of;
use crate::text::{Outcome, SourceLine};

/// One line of an order.
pub struct Row<'a> {
    pub issue: Issue,
    /// The index of the line's instruction in its block. This is `None` for a filler, or a line that
    /// only waits.
    pub instruction: Option<usize>,
    pub code: String,
    pub source: Option<SourceLine<'a>>,
    /// The cause of the line's stall in words, or an empty string if it does not stall.
    pub cause: String,
    pub has_conflict: bool,
    /// The number of general registers that are live at this line, if that is known.
    pub live: Option<u32>,
}

pub struct BlockReport<'a> {
    pub kernel: &'a KernelReport<'a>,
    /// The index of the block in its kernel.
    pub at: usize,
    pub schedule: &'a Schedule,
    pub before: Vec<Row<'a>>,
    pub after: Vec<Row<'a>>,
    /// For each instruction, the instructions that it depends on once it has its new registers.
    pub dependences: Vec<Vec<usize>>,
    /// The instructions on the critical path, each with the earliest cycle in which it can issue.
    pub critical_path: Vec<(usize, i32)>,
}

impl KernelReport<'_> {
    pub fn title_of(&self, block: usize) -> String {
        block_title(self.first_block + block, self.listed.name, self.listed.blocks[block].name)
    }

    /// Builds the report of each of `blocks` in turn, and passes it to `visit`.
    pub fn explain(
        &self,
        blocks: &[usize],
        mut visit: impl FnMut(&BlockReport<'_>),
    ) -> Result<(), Error> {
        let (tables, listed, effects) = (self.tables(), self.listed, self.effects());
        let allocated = AllocatedKernel {
            tables,
            effects: effects[0],
            flow: &self.control.flow,
            exits: &listed.exits,
        };
        let scheme = listed.waits.as_ref().map(|it| it.bind(allocated)).transpose()?;
        let mut explainer = Explainer::new(tables, &target_of(tables));
        for &at in blocks {
            let (lines, waits) = (self.lines(at), scheme.as_deref().map(|it| (it, at)));
            let mut rows = |side: usize| {
                let (block, is_new) = (effects[side].block(at), side == 1);
                let is_renamed = is_new && !self.result.changes[at].is_empty();
                let issues = explainer.timeline(&block, &lines[side], is_renamed, waits);
                let issues = issues.map_err(|error| error.in_block(at))?;
                let live = self.live_values(at, &block, explainer.graph(), &lines[side]);
                let live = live.or_else(|| self.live_registers(at, &block, &lines[side]));
                Ok(self.rows((at, &block), is_new, &lines[side], &issues, live.unwrap_or_default()))
            };
            let (before, after) = (rows(0)?, rows(1)?);
            let (graph, mut dependences) =
                (explainer.graph(), vec![Vec::new(); listed.blocks[at].lines.len()]);
            let index = |node: NodeId| graph.nodes[node].instruction as usize;
            graph
                .reasons()
                .iter()
                .for_each(|edge| dependences[index(edge.to)].push(index(edge.from)));
            let (schedule, critical_path) = (&self.schedules()[at], critical_path(graph));
            visit(&BlockReport {
                kernel: self,
                at,
                schedule,
                before,
                after,
                dependences,
                critical_path,
            });
        }
        Ok(())
    }

    /// Returns the pressure at each line, in general registers. Returns `None` for a kernel without
    /// virtual registers.
    fn live_values(
        &self,
        at: usize,
        block: &LoweredBlock<'_>,
        graph: &Graph,
        lines: &[Line],
    ) -> Option<Vec<u32>> {
        let (mut model, mut meter) = (PressureModel::default(), Meter::default());
        model.build(self.tables(), graph, block, &self.values.as_ref()?.boundary(at));
        meter.go_to_start(&model);
        let mut nodes = vec![None; block.instructions.len()];
        for (id, node) in graph.nodes.entries().filter(|_| !graph.values.all.is_empty()) {
            nodes[node.instruction as usize] = Some(id);
        }
        let at_line = |line: &Line| {
            let node = line.instruction().and_then(|index| nodes[index]);
            let levels = node.map_or(meter.levels, |node| meter.forward(&model, node));
            Pressure::new(self.tables(), levels).registers()
        };
        Some(lines.iter().map(at_line).collect())
    }

    /// Makes a row for each line of one order, except for dummy instructions. `is_new` says whether it
    /// is the new order.
    fn rows(
        &self,
        (at, block): (usize, &LoweredBlock<'_>),
        is_new: bool,
        lines: &[Line],
        issues: &[Issue],
        live: Vec<u32>,
    ) -> Vec<Row<'_>> {
        let listing = self.subject.listing;
        let is_rewritten = is_new && !matches!(self.result.outcome(), Outcome::Unchanged);
        let names = is_rewritten.then_some(&self.result.names[..]);
        // `positions` holds the row of each instruction that has been seen so far.
        let (mut rows, mut positions) =
            (Vec::<Row<'_>>::new(), vec![None; block.instructions.len()]);
        for (position, (line, &issue)) in lines.iter().zip(issues).enumerate() {
            let instruction = line.instruction();
            let quote = |index: usize| {
                positions[index].map_or(String::new(), |it: usize| shortened(&rows[it].code, 200))
            };
            let cause = match issue.cause {
                None => String::new(),
                Some(Stall::Dependence(edge)) => {
                    match edge.place.map(|it| listing.spell(self.index, &it)) {
                        Some(place) => format!("{place} ({}) of `{}`", edge.kind, quote(edge.from)),
                        None => format!("{} of `{}`", edge.kind, quote(edge.from)),
                    }
                }
                Some(Stall::Wait(index)) => format!("the scoreboard, on `{}`", quote(index)),
                Some(Stall::Resource) => "a unit or an issue slot".into(),
            };
            if line.step.is_some_and(|step| block.is_dummy(step)) {
                continue;
            }
            let code = listing.spell_line((self.index, at), line, names);
            instruction.inspect(|&index| positions[index] = Some(rows.len()));
            rows.push(Row {
                issue,
                instruction,
                code: code.map_or("(filler)".into(), |code| tidy(&code)),
                source: instruction.and_then(|index| self.source_of(at, index)),
                cause,
                has_conflict: instruction.is_some_and(|index| self.has_conflict(block, index)),
                live: live.get(position).copied(),
            });
        }
        rows
    }
}

/// Finds the longest chain of dependences. Returns its instructions in order, each with its earliest cycle.
fn critical_path(graph: &Graph) -> Vec<(usize, i32)> {
    let mut bounds = Bounds::default();
    bounds.find_heads(graph);
    let heads = &bounds.heads;
    let last = graph.nodes.ids().max_by_key(|&node| heads[node] + graph.nodes[node].drain);
    let earlier = |&node: &NodeId| {
        let is_tight = |edge: &Edge| heads[edge.node] + edge.delay == heads[node];
        graph.predecessors(node).find(is_tight).map(|edge| edge.node)
    };
    let backwards: Vec<NodeId> = std::iter::successors(last, earlier).collect();
    backwards
        .into_iter()
        .rev()
        .map(|node| (graph.nodes[node].instruction as usize, heads[node]))
        .collect()
}
