//! Checks a changed kernel, a block at a time and then as a whole.

use sched_desc::tables::Tables;

use super::equalities::States;
use super::follow::follow;
use super::numbering::{Inputs, events, operations, own_events, result_of};
use super::placement::Rules;
use crate::analysis::Control;
use crate::check::order::{check_lowered, check_spacing};
use crate::check::rules::check_kernel_rules;
use crate::effects::{Effects, LoweredBlock, Role};
use crate::error::Error;
use crate::ir::{Changes, Step};

/// The original of a kernel and its new version, which is given as changes and orders.
pub struct Versions<'a> {
    pub tables: &'a Tables,
    pub control: &'a Control,
    pub original: &'a Effects,
    /// The new registers, the new forms and the removed copies of each block.
    pub changes: &'a [Changes],
    /// The general registers of the kernel's new mode, if it has one.
    pub smaller_mode: Option<u32>,
    pub orders: &'a [&'a [Step]],
    /// Says whether any code runs after the block at an index.
    pub is_followed: &'a dyn Fn(usize) -> bool,
    /// Returns a hash of an instruction's text without its registers, given its block and index.
    pub spelling: &'a dyn Fn(usize, usize) -> u64,
}

/// Checks that the new version computes the same as the original. Returns the original's instructions,
/// in their own order, with the changes made, or `None` if only their order has changed.
pub fn check_values(versions: &Versions<'_>) -> Result<Option<Effects>, Error> {
    let Versions { tables, control, original, orders, .. } = *versions;
    let changed = check_all_but_values(versions)?;
    if let Some(new) = &changed {
        follow(tables, control, original, |at, states| {
            let (blocks, spelling) =
                ([&original.block(at), &new.block(at)], |index| (versions.spelling)(at, index));
            compare_reads(tables, blocks, orders[at], spelling, states)
                .map_err(|it| it.in_block(at))
        })?;
    }
    Ok(changed)
}

/// Does the same as [`check_values`], but does not compare what the renamed files hold.
pub fn check_all_but_values(versions: &Versions<'_>) -> Result<Option<Effects>, Error> {
    let Versions { tables, control, original, changes, orders, .. } = *versions;
    let rules = Rules::new(tables, control.registers, versions.smaller_mode);
    for (at, (block, own)) in original.blocks().zip(changes).enumerate() {
        rules.check_forms_and_removals(&block, own).map_err(|it| it.in_block(at))?;
    }
    let changed =
        changes.iter().any(|it| !it.is_empty()).then(|| original.changed(tables, changes));
    let new = changed.as_ref().unwrap_or(original);
    rules.check_mode(control, new)?;
    for (at, (old, new)) in original.blocks().zip(new.blocks()).enumerate() {
        check_block(versions, &rules, at, &old, &new).map_err(|it| it.in_block(at))?;
    }
    check_kernel_rules(tables, [original, new], orders)?;
    Ok(changed)
}

/// Checks all that does not depend on the values in the renamed files.
fn check_block(
    versions: &Versions<'_>,
    rules: &Rules<'_>,
    at: usize,
    old: &LoweredBlock<'_>,
    new: &LoweredBlock<'_>,
) -> Result<(), Error> {
    let (tables, order, changes) = (versions.tables, versions.orders[at], &versions.changes[at]);
    let is_followed = (versions.is_followed)(at);
    if changes.moves.0.is_empty() && changes.removed.is_empty() {
        return check_lowered(tables, *old, order, is_followed);
    } else if !versions.control.is_traced[at] {
        return Err(Error::at_instruction(
            0,
            "its block may not change registers, as lanes may wait anywhere",
        ));
    } else if let Some(index) = order.iter().filter_map(Step::index).find(|&it| changes.removes(it))
    {
        return Err(Error::at_instruction(
            index,
            "it is removed, and yet has a place in the order",
        ));
    }
    (0..old.instructions.len())
        .try_for_each(|index| rules.check_instruction(old, index, new.effects_at(index)))?;
    // Accesses to renamed files are left out of the order check, because their values are compared.
    let mut rest = Effects::default();
    rest.push_derived(new, |index, _, effects| {
        let all = new.effects_at(index).iter();
        effects.extend(all.filter(|it| it.place.is_virtual || !tables.renames(it.place.file)));
    });
    check_lowered(tables, rest.block(0), order, is_followed)?;
    check_spacing(tables, *new, order, is_followed)
}

/// Runs the original block in its own order and the new one in `order`, and checks that every read sees
/// the same value in both. The two blocks must number their instructions alike.
pub fn compare_reads(
    tables: &Tables,
    [old, new]: [&LoweredBlock<'_>; 2],
    order: &[Step],
    spelling: impl Fn(usize) -> u64,
    [before, after]: &mut States<'_>,
) -> Result<(), Error> {
    let operations = operations(tables, old, spelling);
    let mut expected = vec![[Inputs::new(), Inputs::new()]; operations.len()];
    for (index, is_late) in own_events(tables, old) {
        let inputs = &mut expected[index][usize::from(is_late)];
        before.read(old, index, is_late, inputs);
        before.write(old, index, is_late, result_of(operations[index], inputs));
    }
    let indices =
        order.iter().map(|step| step.index().filter(|&it| !new.instructions[it].role.is_dropped()));
    let mut inputs = Inputs::new();
    for (index, is_late) in events(tables, new, indices) {
        after.read(new, index, is_late, &mut inputs);
        let mut pairs = inputs.iter().zip(&expected[index][usize::from(is_late)]);
        let is_code = new.instructions[index].role == Role::Code;
        if let Some(wrong) = pairs.position(|(is, was)| is != was).filter(|_| is_code) {
            let cause = match new.effects_at(index).get(wrong) {
                Some(effect) => {
                    format!("it reads another value than before, in {}", effect.place.spell(tables))
                }
                None => "it may read any register, and one holds another value than before".into(),
            };
            return Err(Error::at_instruction(index, cause));
        }
        after.write(new, index, is_late, result_of(operations[index], &inputs));
    }
    Ok(())
}
