//! Finds the waits of the input that no register and no rule explains. They are assumed to be
//! deliberate, and become demands that the result must meet.

use std::convert::Infallible;

use sched_desc::tables::Barrier;

use super::conflicts::{Precision, Progress, Subject, hazard};
use super::in_flight::{Dataflow, InFlight, Moment, Point};
use crate::error::Error;
use crate::index::bits;
use crate::ir::Site;
use crate::machine::Pipe;
use crate::targets::intel::scoreboard::{Demand, Pipes, Program, SyncForm, Wait, WaitedStep};

/// A wait may stand within this many instructions above the instruction that needs it.
const LEAD: usize = 8;

/// Returns the demands of `lines`, sorted by the instruction before which each must be met.
pub fn explicit_waits(
    program: &Program<'_>,
    lines: &[Vec<WaitedStep>],
) -> Result<Vec<(Site, Demand)>, Error> {
    let (mut demands, mut follows_drain) = (Vec::new(), false);
    let mut displaced = Displaced(vec![[0; 2]; program.tables.files[0].count as usize]);
    let Ok(()) = Dataflow::new(program, lines, false)?.walk(|point, moment| {
        if moment == Moment::BeforeWaits {
            let wait = &lines[point.block][point.line].wait;
            // Moves that read sources again, and the wait for them, are written anew by their rule.
            let mut latest = lines[point.block][..=point.line].iter().rev().take(2);
            let is_reread = latest.any(|it| matches!(it.form, SyncForm::Rereads(_)));
            if !is_reread && (wait.distance.is_some() || wait.results | wait.sources != 0) {
                unexplained(program, lines, &point, (follows_drain, &displaced), &mut demands);
            }
            if let Some(subject) = point.subject {
                follows_drain = rules(program, &subject).any(|at| program.board.rules[at].next);
                displaced.issue(program, &subject, wait.token, point.in_flight);
            }
        }
        Ok::<(), Infallible>(())
    });
    demands.dedup();
    Ok(demands)
}

/// For each general register, the tokens whose displaced holders read it, and those whose displaced
/// holders wrote it.
///
/// A holder is displaced when another instruction takes its token. A compiler may still wait on that
/// token where the old holder's registers are used, and such a wait is no demand.
struct Displaced(Vec<[u32; 2]>);

/// Returns each general register that an instruction accesses directly, and whether it is written.
fn registers<'a>(
    program: &Program<'_>,
    subject: &Subject<'a>,
) -> impl Iterator<Item = (usize, bool)> + use<'a> {
    let (bytes, whole) = (program.tables.files[0].bytes, program.tables.whole(0));
    let direct =
        subject.effects.iter().filter(move |it| it.place.file == 0 && it.place.span() != whole);
    direct.flat_map(move |it| {
        (it.place.start / bytes..it.place.end.div_ceil(bytes)).map(|at| (at as usize, it.writes()))
    })
}

impl Displaced {
    fn issue(
        &mut self,
        program: &Program<'_>,
        subject: &Subject<'_>,
        token: Option<u8>,
        in_flight: &InFlight<'_>,
    ) {
        for holder in in_flight.holders.all.iter().filter(|it| Some(it.token) == token) {
            registers(program, &holder.subject)
                .for_each(|(at, writes)| self.0[at][usize::from(writes)] |= 1 << holder.token);
        }
        registers(program, subject).filter(|it| it.1).for_each(|(at, _)| self.0[at] = [0; 2]);
    }

    fn explains(
        &self,
        program: &Program<'_>,
        subject: &Subject<'_>,
        token: usize,
        is_for_result: bool,
    ) -> bool {
        registers(program, subject).any(|(at, writes)| {
            (is_for_result || writes) && self.0[at][usize::from(is_for_result)] >> token & 1 != 0
        })
    }
}

fn touches_memory(program: &Program<'_>, subject: &Subject<'_>) -> bool {
    subject.lowered.barrier != Barrier::None
        || subject.effects.iter().any(|it| program.tables.files[usize::from(it.place.file)].memory)
}

fn rules(program: &Program<'_>, subject: &Subject<'_>) -> impl Iterator<Item = usize> + use<> {
    bits(program.rules(subject.lowered, subject.effects))
}

/// Returns the instructions that a wait on this line may be there for. They end at the first that
/// touches memory or is a barrier, because past that point the wait has already had an effect of its
/// own.
fn beneficiaries<'a>(
    program: &'a Program<'a>,
    lines: &'a [Vec<WaitedStep>],
    point: &Point<'_, '_>,
) -> impl Iterator<Item = Subject<'a>> + Clone + use<'a> {
    let (block, line) = (point.block, point.line);
    let own =
        lines[block][line..].iter().filter_map(move |it| Some(Site::new(block, it.instruction()?)));
    let is_trailing = own.clone().next().is_none() && program.runs_on(block);
    let next = lines
        .get(block + 1)
        .filter(|_| is_trailing)
        .into_iter()
        .flatten()
        .filter_map(move |it| Some(Site::new(block + 1, it.instruction()?)));
    own.chain(next).map(|site| Subject::new(program, site)).scan(LEAD, |left, subject| {
        let is_in_reach = *left > 0;
        let is_seen = touches_memory(program, &subject);
        if !subject.lowered.instruction.joined_to_next {
            *left = if is_seen { 0 } else { left.saturating_sub(1) };
        }
        is_in_reach.then_some(subject)
    })
}

/// Adds to `demands` each part of the wait at `point` that no nearby instruction needs.
fn unexplained(
    program: &Program<'_>,
    lines: &[Vec<WaitedStep>],
    point: &Point<'_, '_>,
    (follows_drain, displaced): (bool, &Displaced),
    demands: &mut Vec<(Site, Demand)>,
) {
    let (board, own, in_flight) =
        (program.board, &lines[point.block][point.line..], point.in_flight);
    let (wait, nothing) = (own[0].wait, Wait::default());
    let index = own
        .iter()
        .find_map(WaitedStep::instruction)
        .unwrap_or(program.effects.block(point.block).instructions.len());
    let (site, later) = (Site::new(point.block, index), beneficiaries(program, lines, point));
    let mut demand = |it: Demand| demands.push((site, it));

    if let Some((_, distance)) = wait.distance.filter(|_| !follows_drain) {
        let pipes = wait.pipes(board, point.subject.map_or(0, |it| it.marks.implied));
        // Finished instructions count too, as a compiler may not have noticed that it has already
        // waited for the same instruction.
        let earlier = || bits(pipes).flat_map(|pipe| &in_flight.lately[pipe]);
        let is_explained = later.clone().any(|later| {
            rules(program, &later).any(|at| board.rules[at].pipes)
                || earlier().any(|it| {
                    hazard(program, it, Progress::BEGUN, &later, Precision::Coarse).is_some()
                })
        });
        if !is_explained {
            let scope = match pipes.count_ones() {
                0 => Pipes::Implied,
                1 => Pipes::One(Pipe(pipes.trailing_zeros() as u8)),
                _ => Pipes::All,
            };
            demand(Demand::Literal(Wait { distance: Some((scope, distance)), ..nothing }));
        }
    }
    for (tokens, is_for_result) in [(wait.results, true), (wait.sources, false)] {
        let literal = |tokens| {
            Demand::Literal(if is_for_result {
                Wait { results: tokens, ..nothing }
            } else {
                Wait { sources: tokens, ..nothing }
            })
        };
        if tokens == u32::MAX {
            demand(literal(tokens));
            continue;
        }
        for token in bits(tokens) {
            let holders =
                in_flight.holders.all.iter().filter(|it| {
                    usize::from(it.token) == token && (is_for_result || it.is_reading)
                });
            let is_needed = |earlier: &Subject<'_>, later: &Subject<'_>| {
                let awaited =
                    board.by_opcode[usize::from(earlier.lowered.instruction.opcode.index)].awaited;
                hazard(
                    program,
                    earlier,
                    Progress { is_reading: !is_for_result, is_reached_by_a_lane: true },
                    later,
                    Precision::Coarse,
                )
                .is_some()
                    || rules(program, later)
                        .any(|at| board.rules[at].tokens || awaited >> at & 1 != 0)
            };
            // Between a store and another memory access, even a wait that seems left over from a
            // displaced holder may be what orders the two.
            let orders_memory = |later: &Subject<'_>| {
                is_for_result
                    && touches_memory(program, later)
                    && holders.clone().any(|it| !it.subject.has_result(program))
            };
            let is_stale = || {
                later.clone().next().is_some_and(|it| {
                    displaced.explains(program, &it, token, is_for_result) && !orders_memory(&it)
                })
            };
            if holders.clone().next().is_none() {
                if in_flight.holders.known[usize::from(!is_for_result)] >> token & 1 == 0 {
                    demand(literal(1 << token));
                }
            } else if !is_stale()
                && !later
                    .clone()
                    .any(|later| holders.clone().any(|it| is_needed(&it.subject, &later)))
            {
                holders.for_each(|it| {
                    demand(if is_for_result {
                        Demand::Result(it.subject.site)
                    } else {
                        Demand::Sources(it.subject.site)
                    })
                });
            }
        }
    }
}
