//! The public entry points. Each has the result checked first, as only a legal one has a timeline.

use sched_desc::tables::Tables;

use super::dependence::Dependence;
use super::replay::{Issue, Replayer};
use crate::analysis::Program;
use crate::check::{check, check_renamed, check_waits};
use crate::effects::Effects;
use crate::error::Error;
use crate::graph::Builder;
use crate::ir::{BlockViews, Given, Instructions, Moves, Step, WaitedStep};
use crate::machine::Machine;
use crate::schedule::{KernelWaits, Renamed};

/// The dependences of a block, sorted by their later instruction. One that others imply may be
/// left out.
///
/// ```
/// use gensched::{DependenceKind, block, dependences, machines::gen7};
///
/// let block = block! { gen7; r2 = MOV(8) r1; r3 = MOV(8) r2; };
/// let [edge] = dependences(&gen7::MACHINE, &block)?[..] else { panic!("there is one") };
/// assert_eq!((edge.from, edge.to, edge.kind), (0, 1, DependenceKind::ReadAfterWrite));
/// # Ok::<(), gensched::Error>(())
/// ```
pub fn dependences<B: Instructions>(
    machine: &Machine<B::Opcode>,
    block: &B,
) -> Result<Vec<Dependence>, Error> {
    let tables = machine.tables();
    let (mut effects, mut builder) = (Effects::default(), Builder::explaining(tables));
    let graph = builder.build(tables, &effects.lower_block(tables, block)?)?;
    Ok(graph.reasons().iter().map(|reason| Dependence::new(graph, reason)).collect())
}

/// When each step of a legal order issues, and what it stalls for.
///
/// ```
/// use gensched::{Options, Scheduler, Stall, block, machines::gen9, timeline};
///
/// let block = block! { gen9; r2 = load.global(8) r1; r3 = add(8) r2, 1; };
/// let mut scheduler = Scheduler::new(&gen9::MACHINE);
/// let schedule = scheduler.schedule(&block, &Options::new())?;
/// let add = timeline(&gen9::MACHINE, &block, schedule.order())?[1];
/// assert!(matches!(add.cause, Some(Stall::Dependence(edge)) if edge.from == 0));
/// assert_eq!(u64::from(add.done), schedule.cycles_after());
/// # Ok::<(), gensched::Error>(())
/// ```
pub fn timeline<B: Instructions>(
    machine: &Machine<B::Opcode>,
    block: &B,
    order: &[Step],
) -> Result<Vec<Issue>, Error> {
    check(machine, block, order)?;
    let (tables, mut effects) = (machine.tables(), Effects::default());
    let block = effects.lower_block(tables, block)?;
    Replayer::new(tables).replay(&block, &WaitedStep::plain(order), false, None)
}

/// As [`timeline`], for each block of finished code, with its waits and bank conflicts counted.
pub fn timeline_with_waits<K: BlockViews>(
    machine: &Machine<K::Opcode>,
    kernel: &K,
    waits: &KernelWaits,
) -> Result<Vec<Vec<Issue>>, Error> {
    check_waits(machine, kernel, waits)?;
    let effects = Effects::of_kernel(machine.tables(), kernel)?;
    of_blocks(machine.tables(), kernel, effects, waits, &[])
}

/// As [`timeline_with_waits`], with the new registers.
pub fn timeline_renamed<K: BlockViews>(
    machine: &Machine<K::Opcode>,
    kernel: &K,
    renamed: &Renamed,
) -> Result<Vec<Vec<Issue>>, Error> {
    check_renamed(machine, kernel, renamed)?;
    let mut effects = Effects::of_kernel(machine.tables(), kernel)?.moved(&renamed.moves);
    effects.counts_banks = true;
    of_blocks(machine.tables(), kernel, effects, &renamed.finished, &renamed.moves)
}

fn of_blocks(
    tables: &Tables,
    kernel: &impl BlockViews,
    mut effects: Effects,
    finished: &KernelWaits,
    moves: &[Moves],
) -> Result<Vec<Vec<Issue>>, Error> {
    tables.scoreboard.iter().for_each(|board| effects.state_pipes(board));
    let (given, mut replayer) = (Given::default(), Replayer::new(tables));
    let program = |_| Program::new(tables, kernel, &effects, (&given, &[]));
    let program = tables.scoreboard.as_ref().map(program).transpose()?;
    let replay = |(at, block): (usize, _)| {
        let plain = || WaitedStep::plain(finished.schedule.blocks[at].order());
        let lines = finished.blocks.get(at).cloned().unwrap_or_else(plain);
        let is_renamed = moves.get(at).is_some_and(|it: &Moves| !it.0.is_empty());
        replayer
            .replay(&block, &lines, is_renamed, program.as_ref().map(|it| (it, at)))
            .map_err(|error| error.in_block(at))
    };
    effects.blocks().enumerate().map(replay).collect()
}
