//! Finds where finished code breaks a pair rule, about either the waits or the lines between two
//! instructions.
//!
//! Compilers keep only some of these rules, so code that is checked on its own is not held to them. A
//! result must keep them for each first instruction for which its original keeps them.

use std::convert::Infallible;

use sched_desc::tables::{Must, Rule};

use super::conflicts::{Precision, Progress, Subject, hazard};
use super::in_flight::{Dataflow, Moment};
use super::lines::emitted_lines;
use crate::effects::LoweredBlock;
use crate::error::Error;
use crate::hooks::MissingWait;
use crate::index::bits;
use crate::ir::Site;
use crate::targets::intel::scoreboard::{Program, SyncForm, WaitedStep, are_parted};

/// Returns the broken pair rules, each with the rule's first instruction as its `other`. Missing
/// waits are reported only once for each first instruction.
pub fn broken_pairs(
    program: &Program<'_>,
    lines: &[Vec<WaitedStep>],
) -> Result<Vec<MissingWait>, Error> {
    let lines = &*emitted_lines(program, lines);
    let mut faults = broken_waits(program, lines, u8::MAX)?;
    faults.extend(broken_layout(program, lines));
    Ok(faults)
}

/// Returns the instructions whose sources are overwritten without having been read again, provided
/// that this shows that the code's compiler does not know the `reread-sources` rule.
///
/// oneDNN keeps that rule in two ways of its own, which hold only for its own order, and which do not
/// count as such a sign. In one, the overwriting instruction reads the register itself. The other
/// starts with a dummy that waits for the sources.
pub fn unguarded_sources(
    program: &Program<'_>,
    lines: &[Vec<WaitedStep>],
) -> Result<Vec<Site>, Error> {
    let rules =
        (0..).zip(&program.pair_waits.rules).filter(|(_, it)| it.must == Must::RereadSources);
    let faults = broken_waits(program, lines, rules.fold(0, |all, (at, _)| all | 1 << at))?;
    let is_plain_overwrite = |fault: &MissingWait| {
        let writer = Subject::new(program, fault.at);
        let files = program.board.waited_files;
        writer.shares(program, true, (&writer, false), files, Precision::Coarse).is_none()
    };
    let has_waiting_dummy = |(block, lines): (LoweredBlock<'_>, &Vec<WaitedStep>)| {
        let mut waiting =
            lines.iter().filter(|it| it.wait.sources != 0).flat_map(|it| it.instruction());
        waiting.any(|index| {
            let opcode = block.instructions[index].instruction.opcode.index;
            Some(opcode) == program.tables.fence_wait
                && block.effects_at(index).iter().all(|it| it.place.file != 0)
        })
    };
    let is_unaware = faults.iter().any(is_plain_overwrite)
        && !program.effects.blocks().zip(lines).any(has_waiting_dummy);
    Ok(faults.into_iter().filter(|_| is_unaware).filter_map(|it| it.other).collect())
}

/// Finds the missing waits of the pair rules that have a bit in `chosen`.
fn broken_waits(
    program: &Program<'_>,
    lines: &[Vec<WaitedStep>],
    chosen: u8,
) -> Result<Vec<MissingWait>, Error> {
    let waits = &program.pair_waits;
    let doubts_waits = chosen & (waits.own_line | waits.free_first) != 0;
    if !doubts_waits && chosen & waits.on_registers == 0 {
        return Ok(Vec::new());
    }
    let mut faults = std::collections::BTreeMap::new();
    let Ok(()) = Dataflow::new(program, lines, doubts_waits)?.walk(|point, moment| {
        let Some(later) = point.subject.filter(|_| moment == Moment::AfterWaits) else {
            return Ok(());
        };
        let in_order =
            point.in_flight.pipes.iter().flatten().map(|(_, it)| (it, Progress::BEGUN, true));
        let holders = point.in_flight.holders.all.iter().map(|it| {
            (
                &it.subject,
                Progress {
                    is_reading: it.is_reading,
                    is_reached_by_a_lane: it.is_reached_by_a_lane,
                },
                it.is_exposed,
            )
        });
        for (earlier, progress, is_exposed) in in_order.chain(holders) {
            let rules = earlier.roles.first & later.roles.second & waits.on_registers & chosen;
            let breaks = |&at: &usize| {
                let [first_writes, second_writes] = waits.shares_results(at);
                let is_open = match waits.rules[at].must {
                    Must::WaitForSources => progress.is_reading,
                    Must::RereadSources => is_exposed,
                    _ => true,
                };
                let files = program.board.waited_files;
                is_open
                    && !(earlier.is_idle() || later.is_idle())
                    && later
                        .shares(
                            program,
                            second_writes,
                            (earlier, first_writes),
                            files,
                            Precision::Coarse,
                        )
                        .is_some()
            };
            let cause = match bits(rules).find(breaks) {
                Some(at) => format!(
                    "lacks the wait that the rule `{}` asks for after",
                    waits.rules[at].name
                ),
                None if doubts_waits
                    && hazard(program, earlier, progress, &later, Precision::Sure).is_some() =>
                {
                    "has its wait on a line that may be skipped, but must wait for".to_owned()
                }
                None => continue,
            };
            faults
                .entry(earlier.site)
                .or_insert_with(|| MissingWait::new(later.site, cause, Some(earlier.site)));
        }
        Ok::<(), Infallible>(())
    });
    Ok(faults.into_values().collect())
}

/// Finds the pairs that break a `share-line` or `keep-line-between` rule.
fn broken_layout(program: &Program<'_>, blocks: &[Vec<WaitedStep>]) -> Vec<MissingWait> {
    let neighbours = &program.pair_waits.neighbours;
    if neighbours.is_empty() {
        return Vec::new();
    }
    let (mut offsets, mut offset) = (rustc_hash::FxHashMap::default(), 0);
    for (block, line) in
        blocks.iter().enumerate().flat_map(|(at, it)| it.iter().map(move |it| (at, it)))
    {
        offsets.extend(line.instruction().map(|index| (Site::new(block, index), offset)));
        offset += program.given.bytes(block, line).unwrap_or(0);
    }
    let padding =
        WaitedStep { form: SyncForm::Padding, ..WaitedStep::new(None, Default::default()) };
    let longest = program.given.bytes(0, &padding).unwrap_or(0);
    let fault = |&(rule, pair @ [first, second]): &(&Rule, [Site; 2])| {
        let line_bytes = u32::from(rule.line_bytes);
        let cause = match rule.must {
            Must::ShareLine if offsets.get(&first)? % line_bytes + 2 * longest > line_bytes => {
                format!(
                    "must, by the rule `{}`, lie within the same {line_bytes} bytes as",
                    rule.name
                )
            }
            Must::KeepLineBetween if !are_parted(blocks, pair) => {
                format!("may not, by the rule `{}`, directly follow", rule.name)
            }
            _ => return None,
        };
        Some(MissingWait::new(second, cause, Some(first)))
    };
    neighbours.iter().filter_map(fault).collect()
}
