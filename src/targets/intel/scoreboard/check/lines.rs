//! Finds the first wait that is missing.

use std::borrow::Cow;

use sched_desc::tables::PipeKind;

use super::conflicts::{Precision, Progress, Subject, hazard};
use super::in_flight::{Dataflow, InFlight, Moment, Point};
use crate::effects::LoweredBlock;
use crate::error::Error;
use crate::hooks::{MissingWait, Rigour};
use crate::index::bits;
use crate::ir::Site;
use crate::targets::intel::scoreboard::{Demand, Program, Wait, WaitedStep};

/// Returns the first wait that `lines` lack, if any. The lines must name each of the program's
/// instructions once.
pub fn check_lines(
    program: &Program<'_>,
    lines: &[Vec<WaitedStep>],
    rigour: Rigour,
) -> Result<Option<MissingWait>, Error> {
    let lines = &*emitted_lines(program, lines);
    let mut checker = Checker {
        program,
        lines,
        rigour,
        token_count: program.token_count(),
        drain_due: None,
        recent: Vec::new(),
    };
    Ok(Dataflow::new(program, lines, false)?
        .walk(|point, moment| checker.visit(&point, moment))
        .err())
}

/// Returns the lines without the dummies. A dummy emits no code, so a wait on it would not count.
pub(super) fn emitted_lines<'l>(
    program: &Program<'_>,
    lines: &'l [Vec<WaitedStep>],
) -> Cow<'l, [Vec<WaitedStep>]> {
    let emitted = |(block, lines): (LoweredBlock<'_>, &Vec<WaitedStep>)| {
        lines
            .iter()
            .copied()
            .filter(|it| !it.step.is_some_and(|step| block.is_dummy(step)))
            .collect()
    };
    match program.effects.has_dummies() {
        true => program.effects.blocks().zip(lines).map(emitted).collect(),
        false => lines.into(),
    }
}

struct Checker<'a> {
    program: &'a Program<'a>,
    lines: &'a [Vec<WaitedStep>],
    rigour: Rigour,
    token_count: u8,
    /// The instruction after which the next line must wait for all pipes.
    drain_due: Option<Site>,
    /// The waits since the last instruction, each with the pipes of its distance.
    recent: Vec<(Wait, u8)>,
}

impl Checker<'_> {
    fn visit(&mut self, point: &Point<'_, '_>, moment: Moment) -> Result<(), MissingWait> {
        let (program, block) = (self.program, point.block);
        let later = &self.lines[block][point.line..];
        let next = later.iter().find_map(WaitedStep::instruction);
        let site =
            Site::new(block, next.unwrap_or(program.effects.block(block).instructions.len()));
        match moment {
            Moment::BeforeWaits => {
                return self.check_form(&later[0].wait, point.subject.as_ref(), site);
            }
            Moment::End => {
                self.drain_due = self.drain_due.filter(|_| program.runs_on(block));
                self.check_demands(site, point.in_flight)?;
                self.recent.clear();
                return Ok(());
            }
            Moment::AfterWaits => {}
        }
        let (line, implied) = (&later[0], point.subject.map_or(0, |it| it.marks.implied));
        self.recent.push((line.wait, line.wait.pipes(program.board, implied)));
        let is_drained = point.in_flight.pipes.iter().all(|pipe| pipe.is_empty());
        if let Some(other) = self.drain_due.take().filter(|_| !is_drained) {
            return Err(MissingWait::new(
                site,
                "must wait for all pipes, directly after",
                Some(other),
            ));
        }
        let Some(subject) = &point.subject else { return Ok(()) };
        let is_full = self.rigour == Rigour::Ours && !line.is_fixed;
        self.check_registers(subject, point.in_flight, is_full)?;
        self.check_rules(subject, point.in_flight, is_full)?;
        self.check_demands(site, point.in_flight)?;
        self.recent.clear();
        Ok(())
    }

    /// Checks that a line has a token if it needs one, and that its waits can be encoded.
    fn check_form(
        &self,
        wait: &Wait,
        subject: Option<&Subject<'_>>,
        site: Site,
    ) -> Result<(), MissingWait> {
        let (program, fail) =
            (self.program, |cause: &str| Err(MissingWait::new(site, cause, None)));
        let pipe =
            subject.filter(|it| it.is(PipeKind::Tokens)).and_then(|it| it.pipe).map(|it| it.1);
        let may_lack_token = subject.is_none_or(|it| {
            program.ends_thread(it.lowered)
                || (it.lowered.instruction.joined_to_next
                    && pipe.is_some_and(|it| it.chains_share_token))
        });
        let is_list = subject.is_none() && wait.token.is_none();
        if pipe.is_some() && wait.token.is_none() && !may_lack_token {
            fail("has no token")
        } else if wait.token.is_some_and(|token| token >= self.token_count) {
            fail(&format!("takes a token past the last, which is {}", self.token_count - 1))
        } else if wait
            .distance
            .is_some_and(|it| !(1..=program.board.longest_distance).contains(&it.1))
        {
            fail(&format!(
                "has a distance that is not from 1 to {}",
                program.board.longest_distance
            ))
        } else if !is_list
            && !program.can_encode(pipe, wait)
            && (self.rigour == Rigour::Ours || !is_encodable_somewhere(wait, pipe.is_some()))
        {
            fail("cannot hold all these waits at once")
        } else {
            Ok(())
        }
    }

    fn check_registers(
        &self,
        subject: &Subject<'_>,
        in_flight: &InFlight<'_>,
        is_full: bool,
    ) -> Result<(), MissingWait> {
        let precision = if is_full { Precision::Possible } else { Precision::Sure };
        let in_order =
            in_flight.pipes.iter().flatten().map(|(_, earlier)| (earlier, Progress::BEGUN));
        for (earlier, progress) in in_order.chain(in_flight.holders.all.iter().map(|it| {
            (
                &it.subject,
                Progress {
                    is_reading: it.is_reading,
                    is_reached_by_a_lane: it.is_reached_by_a_lane,
                },
            )
        })) {
            if let Some((relation, place)) =
                hazard(self.program, earlier, progress, subject, precision)
            {
                return Err(MissingWait {
                    place: Some(place),
                    ..MissingWait::new(
                        subject.site,
                        format!("has no wait, but {relation}"),
                        Some(earlier.site),
                    )
                });
            }
        }
        Ok(())
    }

    /// Checks the special waits that apply to an instruction. `is_full` asks also for the waits that
    /// another compiler's code may omit.
    fn check_rules(
        &mut self,
        subject: &Subject<'_>,
        in_flight: &InFlight<'_>,
        is_full: bool,
    ) -> Result<(), MissingWait> {
        let (program, holders) = (self.program, &in_flight.holders.all);
        let fail = |other: &Subject<'_>| {
            Err(MissingWait::new(subject.site, "must wait for", Some(other.site)))
        };
        let exit = program.exits.get(subject.site.block as usize);
        let is_last = subject.site.index as usize + 1
            == program.effects.block(subject.site.block as usize).instructions.len();
        // Unknown code that the block leaves for expects that no token is held.
        if let Some(holder) =
            holders.first().filter(|_| is_full && is_last && exit.is_some_and(|it| it.leaves))
        {
            return fail(&holder.subject);
        }
        for at in bits(program.rules(subject.lowered, subject.effects)) {
            let rule = &program.board.rules[at];
            if !(rule.required || is_full) {
                continue;
            }
            let is_awaited = |other: &Subject<'_>| {
                let awaited = program.board.by_opcode
                    [usize::from(other.lowered.instruction.opcode.index)]
                .awaited;
                rule.tokens || (awaited >> at & 1 != 0 && (is_full || other.has_result(program)))
            };
            let pipes = if !rule.pipes {
                0
            } else if is_full {
                u8::MAX
            } else {
                rule.required_pipes
            };
            let in_order = bits(pipes).flat_map(|pipe| &in_flight.pipes[pipe]).map(|it| &it.1);
            in_order
                .chain(holders.iter().map(|it| &it.subject).filter(|it| is_awaited(it)))
                .take(1)
                .try_for_each(fail)?;
            self.drain_due = self.drain_due.or(rule.next.then_some(subject.site));
        }
        Ok(())
    }

    fn check_demands(&self, site: Site, in_flight: &InFlight<'_>) -> Result<(), MissingWait> {
        for demand in self.program.given.demands_at(site) {
            let holder =
                |site: Site| in_flight.holders.all.iter().find(|it| it.subject.site == site);
            let (is_met, other) = match demand {
                Demand::Result(producer) => (holder(producer).is_none(), Some(producer)),
                Demand::Sources(producer) => {
                    (holder(producer).is_none_or(|it| !it.is_reading), Some(producer))
                }
                Demand::Literal(wanted) => (self.has_literal(&wanted, in_flight), None),
            };
            if !is_met {
                let cause = if other.is_some() {
                    "has lost its wait for"
                } else {
                    "has lost a wait that no register explains"
                };
                return Err(MissingWait::new(site, cause, other));
            }
        }
        Ok(())
    }

    fn has_literal(&self, wanted: &Wait, in_flight: &InFlight<'_>) -> bool {
        let (holders, [finished, read]) = (&in_flight.holders.all, in_flight.holders.known);
        let has_tokens = wanted.results & !finished | wanted.sources & !read == 0
            && (wanted.results != u32::MAX || holders.is_empty())
            && (wanted.sources != u32::MAX || holders.iter().all(|it| !it.is_reading));
        let pipes = wanted.pipes(self.program.board, 0);
        let covers = |(wait, own): &(Wait, u8)| {
            pipes & !own == 0
                && wait.distance.zip(wanted.distance).is_some_and(|(it, wanted)| it.1 <= wanted.1)
        };
        has_tokens && (wanted.distance.is_none() || self.recent.iter().any(covers))
    }
}

/// Says whether the assembler may accept `wait` on one line. The description lists only the pairs
/// that are safe to write, and the assembler takes a few more.
fn is_encodable_somewhere(wait: &Wait, takes_token: bool) -> bool {
    let tokens =
        wait.results.count_ones() + wait.sources.count_ones() + u32::from(wait.token.is_some());
    tokens <= 1 && (takes_token || wait.token.is_none())
}
