//! Replays both orders of a block on the model, and notes what each stall waits for.

use super::labels::{block_title, shortened, tidy};
use crate::analysis::ValueLiveness;
use crate::effects::{Effects, LoweredBlock, Role};
use crate::error::Error;
use crate::formats::Listing;
use crate::graph::{Builder, Edge, Graph, NodeId, Reason};
use crate::index::ById;
use crate::ir::Step;
use crate::model::bounds::Bounds;
use crate::model::counters::Counters;
use crate::model::{Clock, Meter, Pressure, PressureModel, Problem};
use crate::schedule::{KernelSchedule, Schedule};
use crate::scratch::refill;

/// One line of an order.
pub struct Row {
    /// `None` for a filler.
    pub instruction: Option<usize>,
    pub start: i32,
    pub issue: i32,
    pub latency: i32,
    /// The idle cycles before it.
    pub stall: i32,
    /// The instruction that it waited for, and the register or reason. `None` for a busy unit.
    pub awaited: Option<(usize, String)>,
    /// General registers, before allocation.
    pub pressure: Option<u32>,
}

pub struct BlockReport<'a> {
    pub number: usize,
    pub title: String,
    pub schedule: &'a Schedule,
    pub register_limit: u32,
    /// The text of each instruction.
    pub code: Vec<String>,
    pub before: Vec<Row>,
    pub after: Vec<Row>,
    /// For each instruction, those that it depends on.
    pub dependences: Vec<Vec<usize>>,
    /// Instructions, with the earliest cycle of each.
    pub critical_path: Vec<(usize, i32)>,
}

impl BlockReport<'_> {
    pub fn has_values(&self) -> bool {
        self.before.iter().any(|row| row.pressure.is_some())
    }

    pub fn code_of(&self, row: &Row) -> &str {
        row.instruction.map_or("(filler)", |index| &self.code[index])
    }

    pub fn cause(&self, row: &Row) -> String {
        match &row.awaited {
            Some((instruction, what)) => {
                format!("{what} of `{}`", shortened(&self.code[*instruction], 200))
            }
            None => "a unit or an issue slot".into(),
        }
    }
}

/// What a report is of.
pub struct Subject<'a> {
    pub listing: &'a Listing<'a>,
    /// One for each kernel.
    pub results: &'a [KernelSchedule],
    /// By the number of a block in its file.
    pub is_wanted: &'a dyn Fn(usize) -> bool,
}

impl Subject<'_> {
    /// One block at a time, as all of them together may not fit in memory.
    pub fn explain(&self, mut visit: impl FnMut(&BlockReport<'_>)) -> Result<(), Error> {
        self.listing.first_block_numbers().into_iter().enumerate().try_for_each(
            |(kernel, first)| {
                explain_kernel(self, kernel, first, &mut visit)
                    .map_err(|error| self.listing.locate(kernel, error))
            },
        )
    }
}

/// Its first block has the number `first`.
fn explain_kernel(
    &Subject { listing, results, is_wanted }: &Subject<'_>,
    kernel: usize,
    first: usize,
    mut visit: impl FnMut(&BlockReport<'_>),
) -> Result<(), Error> {
    let result = &results[kernel];
    let listed = &listing.kernels[kernel];
    let tables = listed.machine.tables();
    let (effects, mut liveness) =
        (Effects::of_kernel(tables, &listed.kernel)?, ValueLiveness::default());
    liveness.solve(tables, &listed.kernel, &effects)?;
    let (mut builder, mut pressure) = (Builder::explaining(tables), PressureModel::default());
    for (at, schedule) in result.blocks().iter().enumerate().filter(|(at, _)| is_wanted(first + at))
    {
        let block = effects.block(at);
        let graph = builder.build(tables, &block).map_err(|error| error.in_block(at))?;
        pressure.build(graph, &block, &liveness.boundary(at));
        let count = block.instructions.len();
        let mut dependences = vec![Vec::new(); count];
        let index = |node: NodeId| graph.nodes[node].instruction as usize;
        graph.reasons().iter().for_each(|edge| dependences[index(edge.to)].push(index(edge.from)));
        let problem = Problem::new(tables, graph, &pressure);
        let rows = |order: &[Step]| replay(listing, kernel, &problem, &block, order);
        visit(&BlockReport {
            number: first + at,
            title: block_title(first + at, listed.name, listed.blocks[at].name),
            schedule,
            register_limit: result.registers(),
            code: (0..count).map(|index| tidy(listing.code(kernel, at, index))).collect(),
            before: rows(&(0..count).map(Step::Instruction).collect::<Vec<_>>()),
            after: rows(schedule.order()),
            dependences,
            critical_path: critical_path(graph),
        });
    }
    Ok(())
}

fn replay(
    listing: &Listing<'_>,
    kernel: usize,
    problem: &Problem<'_>,
    block: &LoweredBlock<'_>,
    order: &[Step],
) -> Vec<Row> {
    let (tables, graph, reasons) = (problem.tables, problem.graph, problem.graph.reasons());
    let mut nodes = vec![None; block.instructions.len()];
    graph.nodes.entries().for_each(|(at, node)| nodes[node.instruction as usize] = Some(at));
    let (mut clock, mut meter, mut rows) = (Clock::default(), Meter::default(), Vec::new());
    let mut starts: ById<NodeId, i32> = ById::default();
    refill(&mut starts, graph.len(), 0);
    let mut counters = Counters::default();
    meter.go_to_start(problem.pressure);
    for step in order {
        let instruction = if let Step::Instruction(index) = *step { Some(index) } else { None };
        if instruction.is_some_and(|index| block.instructions[index].role == Role::Dummy) {
            continue;
        }
        let at = instruction.and_then(|index| nodes[index]);
        let node = at.map_or(&graph.filler, |at| &graph.nodes[at]);
        let incoming = &reasons[reasons.partition_point(|edge| Some(edge.to) < at)..];
        let arrival = |edge: &&Reason| starts[edge.from] + edge.delay;
        let last = incoming.iter().take_while(|edge| Some(edge.to) == at).max_by_key(arrival);
        let (free, ready) = (clock.now, last.as_ref().map_or(0, arrival));
        let start = match at.filter(|_| tables.has_counters) {
            Some(at) => counters.advance(tables, graph, &mut clock, at, &mut starts),
            None => clock.advance(tables, graph, node, ready),
        };
        // A counter or a clause may add to the wait for an operand.
        let is_awaited = ready == start || (tables.has_counters && ready > free);
        let awaited = last.filter(|_| is_awaited).map(|edge| {
            let what = edge.place.map_or(edge.kind.to_string(), |place| {
                format!("{} ({})", listing.spell(kernel, &place), edge.kind)
            });
            (graph.nodes[edge.from].instruction as usize, what)
        });
        // With multiple issue, moving on to the next cycle is no stall.
        let stall =
            start - free - i32::from(start > free && node.issue == 0 && !tables.units.is_empty());
        let levels = at
            .filter(|_| problem.has_values())
            .map_or(meter.levels, |at| meter.forward(problem.pressure, at));
        let has_pressure = instruction.is_some() && !listing.kernels[kernel].values.is_empty();
        let pressure = has_pressure.then(|| Pressure::new(tables, levels).registers());
        rows.push(Row {
            instruction,
            start,
            issue: node.issue,
            latency: node.drain,
            stall,
            awaited,
            pressure,
        });
        at.inspect(|&at| starts[at] = starts[at].max(start));
    }
    rows
}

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
