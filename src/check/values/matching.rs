//! Matches each instruction of a renamed block with its instruction in the original block.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use sched_desc::tables::Tables;

use super::equalities::States;
use super::numbering::{Inputs, Number, State, mix, operations, own_events, result_of};
use super::placement::Rules;
use crate::effects::{Effect, Lowered, LoweredBlock};
use crate::error::Error;
use crate::ir::{Changes, Instruction, Move, Moves, Step};
use crate::machine::AnyOpcode;
use crate::place::Place;

/// The most candidates that are tried among instructions that are alike. This keeps the work linear
/// in a block that has thousands of them.
const MOST_TRIED: usize = 64;

/// Matches the instructions of `new` with those of `old`, by their text and the values that they
/// read. `spellings` holds, for each block, a hash of each instruction's text without its registers'
/// names.
///
/// Takes the states to the end of the block, and returns the new order with the changes to the original.
/// An error names an instruction of `new`.
pub fn match_instructions(
    rules: &Rules<'_>,
    [old, new]: [&LoweredBlock<'_>; 2],
    spellings: [&[u64]; 2],
    [before, state]: &mut States<'_>,
) -> Result<(Vec<Step>, Changes), Error> {
    let tables = rules.tables;
    let (operations, mut inputs) =
        (operations(tables, old, |index| spellings[0][index]), Inputs::new());
    let key = |spelling: u64, state: &State<'_>, inputs: &[Number]| {
        result_of(mix(spelling, state.barriers), inputs)
    };
    let mut unclaimed = FxHashMap::<Number, VecDeque<usize>>::default();
    for (index, is_late) in own_events(tables, old) {
        before.read(old, index, is_late, &mut inputs);
        if !is_late {
            let operands = &inputs[..old.effects_at(index).len()];
            unclaimed
                .entry(key(spellings[0][index], before, operands))
                .or_default()
                .push_back(index);
        }
        before.write(old, index, is_late, result_of(operations[index], &inputs));
    }

    let (mut order, mut changes) = (vec![Step::Filler; new.instructions.len()], Changes::default());
    let mut originals = vec![0; new.instructions.len()];
    for (index, is_late) in own_events(tables, new) {
        state.read(new, index, is_late, &mut inputs);
        if !is_late {
            let effects = new.effects_at(index);
            let alike = unclaimed
                .entry(key(spellings[1][index], state, &inputs[..effects.len()]))
                .or_default();
            // The candidates all compute the same, but the rules may allow these registers for only
            // some of them.
            let may_be =
                |&original: &usize| rules.check_instruction(old, original, effects).is_ok();
            // Operands may overlap only if they did in the original, so a candidate whose operands
            // overlap is saved for an instruction that needs it.
            let is_as_bound = |original: &usize| {
                overlaps_itself(tables, old.effects_at(*original))
                    == overlaps_itself(tables, effects)
            };
            let is_unchanged = |&original: &usize| {
                old.effects_at(original)
                    .iter()
                    .map(|it| it.place)
                    .eq(effects.iter().map(|it| it.place))
                    && form_between(tables, (old, original), &new.instructions[index]) == Some(None)
            };
            let may_be = |it: &usize| {
                may_be(it) && form_between(tables, (old, *it), &new.instructions[index]).is_some()
            };
            // A candidate that could not have been removed must be among the new instructions.
            let must_stay = |&original: &usize| !old.is_loose(original);
            let tried = || alike.iter().take(MOST_TRIED);
            let best = match alike.len() {
                0 | 1 => None,
                // Instructions that also touch memory or other files keep their order among themselves.
                _ if effects.iter().any(|it| !tables.renames(it.place.file)) => tried()
                    .position(|it| is_as_bound(it) && may_be(it))
                    .or_else(|| tried().position(may_be)),
                _ => (tried().position(|it| is_unchanged(it) && must_stay(it)))
                    .or_else(|| tried().position(is_unchanged))
                    .or_else(|| tried().position(|it| is_as_bound(it) && may_be(it)))
                    .or_else(|| tried().position(may_be)),
            };
            let original = alike.remove(best.unwrap_or(0));
            let original = original.ok_or_else(|| {
                let cause = match spellings[0].contains(&spellings[1][index]) {
                    true => "no instruction of the original block reads these values at this point",
                    false => "it is not in the original block",
                };
                Error::at_instruction(index, cause)
            })?;
            (order[index], originals[index]) = (Step::Instruction(original), original);
            let form = form_between(tables, (old, original), &new.instructions[index]);
            let unknown = || {
                Error::at_instruction(index, "it has a form that the description does not give it")
            };
            changes.forms.extend(form.ok_or_else(unknown)?.map(|form| (original as u32, form)));
            if !add_moves(original, old.effects_at(original), effects, &mut changes.moves) {
                return Err(Error::at_instruction(
                    index,
                    "its operands no longer cover the same bytes",
                ));
            }
        }
        // The original instruction decides whether this is a barrier, because that may follow from
        // the waits that it had.
        let barriers = state.barriers;
        state.write(new, index, is_late, result_of(operations[originals[index]], &inputs));
        state.barriers = barriers + u64::from(state.transfers(old, originals[index], is_late));
    }
    let left_over = unclaimed.into_values().flatten();
    changes
        .removed
        .extend(left_over.filter(|&it| old.duplicate_at(tables, it).is_some()).map(|it| it as u32));
    changes.moves.0.sort_unstable();
    changes.forms.sort_unstable();
    changes.removed.sort_unstable();
    Ok((order, changes))
}

/// Finds the form that turns an instruction of the original into `new`. The inner `None` says that it needs
/// none, and the outer `None` that the description has no such form.
fn form_between(
    tables: &Tables,
    (old, index): (&LoweredBlock<'_>, usize),
    new: &Lowered,
) -> Option<Option<u8>> {
    let looks = |it: &Instruction<AnyOpcode>| (it.pipe, it.details.map(|details| details.types));
    let was = &old.instructions[index].instruction;
    match !was.may_be_retyped() || looks(was) == looks(&new.instruction) {
        true => Some(None),
        false => old
            .exact_forms(tables, index)
            .find(|&it| looks(&was.in_form(tables, it)) == looks(&new.instruction))
            .map(Some),
    }
}

/// Returns whether two operands share a register, other than as a result that takes a source's place.
fn overlaps_itself(tables: &Tables, effects: &[Effect]) -> bool {
    let meet = |one: &Effect, other: &Effect| {
        let (own, others) = (one.registers(tables), other.registers(tables));
        one.place.file == other.place.file && own.start < others.end && others.start < own.end
    };
    let is_other = |one: &Effect, other: &Effect| {
        one.place != other.place || (one.operand != other.operand && one.writes() == other.writes())
    };
    effects.iter().any(|one| effects.iter().any(|other| is_other(one, other) && meet(one, other)))
}

/// Adds to `moves` how each operand of instruction `index` has moved. Returns whether the new effects
/// are the old ones, with each operand moved as a whole.
fn add_moves(index: usize, old: &[Effect], new: &[Effect], moves: &mut Moves) -> bool {
    let first = moves.0.len();
    for (was, is) in old.iter().zip(new).filter(|(was, _)| !was.place.is_virtual) {
        let (operand, file, bytes) =
            (was.operand, was.place.file, is.place.start.wrapping_sub(was.place.start) as i32);
        if bytes != 0 && !moves.0[first..].iter().any(|it| (it.operand, it.file) == (operand, file))
        {
            moves.0.push(Move { instruction: index as u32, operand, file, bytes });
        }
    }
    let is_moved = |(was, is): (&Effect, &Effect)| {
        // Two texts may number their values differently.
        let moved = Place {
            value: is.place.value,
            ..Moves::apply(&moves.0[first..], was.operand, was.place)
        };
        was.access == is.access
            && (moved == is.place || (was.is_assumed && moved.start == is.place.start))
    };
    old.len() == new.len() && old.iter().zip(new).all(is_moved)
}
