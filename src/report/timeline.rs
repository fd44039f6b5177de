//! Replays both orders of a block on the model, and notes what each stall waits for.

use super::{block_title, shortened, tidy};
use crate::graph::{Builder, Dependence, Graph};
use crate::schedule::Clock;
use crate::syntax::Listing;
use crate::{Blocks, Error, KernelSchedule, Liveness, Schedule, Step};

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
    pub fn cycles_left_to_win(&self) -> u64 {
        self.schedule.cycles_after() - self.schedule.lower_bound()
    }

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

/// The blocks of one kernel for which `is_wanted` holds. The first has the number `first`.
pub fn explain<'a>(
    listing: &Listing<'_>,
    (kernel, first): (usize, usize),
    result: &'a KernelSchedule,
    is_wanted: impl Fn(usize) -> bool,
) -> Result<Vec<BlockReport<'a>>, Error> {
    let listed = &listing.kernels[kernel];
    let tables = listed.machine.tables();
    let liveness = (!listed.values.is_empty())
        .then(|| Liveness::new(&listed.machine, &listed.kernel))
        .transpose()?;
    let mut builder = Builder::new(tables);
    builder.explain();
    let mut reports = Vec::new();
    for (at, schedule) in result.blocks().iter().enumerate().filter(|(at, _)| is_wanted(first + at))
    {
        builder.build(tables, listed.kernel.block(at)).map_err(|error| error.in_block(at))?;
        let (graph, count) = (&builder.graph, listed.blocks[at].lines.len());
        let mut dependences = vec![Vec::new(); count];
        let index = |node: u32| graph.node(node).instruction as usize;
        builder
            .reasons()
            .iter()
            .for_each(|edge| dependences[index(edge.to)].push(index(edge.from)));
        let rows = |order: &[Step]| -> Result<Vec<Row>, Error> {
            let mut rows = replay(listing, kernel, &builder, count, order);
            if let Some(liveness) = &liveness {
                let order: Vec<u32> =
                    rows.iter().filter_map(|row| Some(row.instruction? as u32)).collect();
                let real = rows.iter_mut().filter(|row| row.instruction.is_some());
                real.zip(liveness.pressure_in_order(at, Some(&order))?)
                    .for_each(|(row, it)| row.pressure = Some(it.registers()));
            }
            Ok(rows)
        };
        reports.push(BlockReport {
            number: first + at,
            title: block_title(first + at, listed.name, listed.blocks[at].name),
            schedule,
            register_limit: result.registers(),
            code: (0..count).map(|index| tidy(listing.code(kernel, at, index))).collect(),
            before: rows(&(0..count).map(Step::Instruction).collect::<Vec<_>>())?,
            after: rows(schedule.order())?,
            dependences,
            critical_path: critical_path(graph),
        });
    }
    Ok(reports)
}

fn replay(
    listing: &Listing<'_>,
    kernel: usize,
    builder: &Builder,
    count: usize,
    order: &[Step],
) -> Vec<Row> {
    let (tables, graph, reasons) =
        (listing.kernels[kernel].machine.tables(), &builder.graph, builder.reasons());
    let mut nodes = vec![None; count];
    (0..)
        .zip(&graph.nodes)
        .for_each(|(at, node): (u32, _)| nodes[node.instruction as usize] = Some(at));
    let (mut clock, mut starts, mut rows) = (Clock::default(), vec![0; graph.len()], Vec::new());
    for step in order {
        let instruction = if let Step::Instruction(index) = *step { Some(index) } else { None };
        if graph.dummies.binary_search_by_key(&instruction, |dummy| Some(dummy.0 as usize)).is_ok()
        {
            continue;
        }
        let at = instruction.and_then(|index| nodes[index]);
        let node = at.map_or(&graph.filler, |at| graph.node(at));
        let incoming = &reasons[reasons.partition_point(|edge| Some(edge.to) < at)..];
        let arrival = |edge: &&Dependence| starts[edge.from as usize] + edge.delay;
        let last = incoming.iter().take_while(|edge| Some(edge.to) == at).max_by_key(arrival);
        let start = clock.start(tables, graph, node, last.as_ref().map_or(0, arrival));
        let awaited = last.filter(|edge| arrival(edge) == start).map(|edge| {
            let what = edge.place.map_or(edge.kind.to_string(), |place| {
                format!("{} ({})", listing.spell(kernel, &place), edge.kind)
            });
            (graph.node(edge.from).instruction as usize, what)
        });
        // With multiple issue, moving on to the next cycle is no stall.
        let stall = start
            - clock.now
            - i32::from(start > clock.now && node.issue == 0 && !tables.units.is_empty());
        rows.push(Row {
            instruction,
            start,
            issue: node.issue,
            latency: node.drain,
            stall,
            awaited,
            pressure: None,
        });
        clock.issue(tables, node, start);
        at.inspect(|&at| starts[at as usize] = start);
    }
    rows
}

fn critical_path(graph: &Graph) -> Vec<(usize, i32)> {
    let mut heads = vec![0; graph.len()];
    for link in &graph.links {
        heads[link.to as usize] =
            heads[link.to as usize].max(heads[link.from as usize] + link.delay);
    }
    let last =
        (0..graph.len() as u32).max_by_key(|&node| heads[node as usize] + graph.node(node).drain);
    let earlier = |&node: &u32| {
        let is_tight = |edge: &crate::graph::Edge| {
            heads[edge.node as usize] + edge.delay == heads[node as usize]
        };
        graph.predecessors(node).find(is_tight).map(|edge| edge.node)
    };
    let backwards: Vec<u32> = std::iter::successors(last, earlier).collect();
    backwards
        .into_iter()
        .rev()
        .map(|node| (graph.node(node).instruction as usize, heads[node as usize]))
        .collect()
}
