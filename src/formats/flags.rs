//! Keeps true the flags by which MIR marks where a register's life starts and ends.
//!
//! `undef` on a write of part of a value says that the rest holds nothing, so the first such write
//! must have it and no later one may. `killed` on a read says that no other follows.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::listing::{ListedBlock, Listing};
use super::writer::NewName;
use crate::error::{Error, quoted};
use crate::ir::Step;

pub const UNDEF: &str = "undef ";

/// A value, or one physical register with its file.
pub type Storage = (Option<u8>, u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Read,
    Write,
    PartialWrite,
}

/// One operand's use of one storage.
pub struct Flagged {
    pub instruction: u32,
    pub storage: Storage,
    pub kind: Use,
    /// The `killed` of a read, or the `undef` of a write. Empty where the flag would go.
    pub flag: Range<u32>,
}

impl Flagged {
    fn has_flag(&self) -> bool {
        !self.flag.is_empty()
    }

    fn starts_life(&self) -> bool {
        self.kind == Use::PartialWrite && self.has_flag()
    }

    fn edit(&self, text: &str) -> NewName {
        (self.flag.start as usize..self.flag.end as usize, text.to_owned())
    }
}

impl ListedBlock<'_> {
    fn flagged_by_instruction(&self) -> Vec<&[Flagged]> {
        let mut all = vec![&[][..]; self.lines.len()];
        for own in self.flagged.chunk_by(|one, other| one.instruction == other.instruction) {
            all[own[0].instruction as usize] = own;
        }
        all
    }

    /// For each storage, its first use.
    fn first_uses(&self) -> FxHashMap<Storage, &Flagged> {
        self.flagged.iter().rev().map(|it| (it.storage, it)).collect()
    }

    fn add_new_flags(&self, order: &[Step], edits: &mut Vec<NewName>) {
        let (by_instruction, mut firsts) = (self.flagged_by_instruction(), self.first_uses());
        let in_order = order.iter().filter_map(|step| match *step {
            Step::Instruction(index) => Some(by_instruction[index]),
            Step::Filler => None,
        });
        for new in in_order.clone().flatten() {
            if let Some(old) = firsts.remove(&new.storage)
                && old.starts_life()
                && old.instruction != new.instruction
            {
                edits.extend([old.edit(""), new.edit(UNDEF)]);
            }
        }
        // A reader that came earlier in the input, and now comes later, reads the same value.
        let mut earliest_later = FxHashMap::<Storage, u32>::default();
        for it in in_order.rev().flatten().filter(|it| it.kind != Use::Write) {
            let earliest = earliest_later.entry(it.storage).or_insert(u32::MAX);
            if it.kind == Use::Read && it.has_flag() && *earliest < it.instruction {
                edits.push(it.edit(""));
            }
            *earliest = it.instruction.min(*earliest);
        }
    }

    /// The first instruction whose flag is not true, given the block that this is a reordering of.
    fn false_flag(&self, original: &Self) -> Option<(u32, &'static str)> {
        let (was_first, mut killers) =
            (original.first_uses(), FxHashMap::<Storage, u32>::default());
        let starts = |block: &Self| {
            let mut counts = FxHashMap::<Storage, usize>::default();
            let starting = block.flagged.iter().filter(|it| it.starts_life());
            starting.for_each(|it| *counts.entry(it.storage).or_default() += 1);
            counts
        };
        let (is_first, old_starts, new_starts) =
            (self.first_uses(), starts(original), starts(self));
        for it in &self.flagged {
            let started = was_first.get(&it.storage).is_some_and(|it| it.starts_life());
            if started != is_first[&it.storage].starts_life()
                || old_starts.get(&it.storage) != new_starts.get(&it.storage)
            {
                return Some((it.instruction, "`undef` must be on the first write of this value"));
            }
            match killers.get(&it.storage) {
                Some(&killer) if it.kind == Use::Read && killer != it.instruction => {
                    return Some((killer, "a register that it has `killed` is read again"));
                }
                _ if it.kind == Use::Read && it.has_flag() => {
                    killers.insert(it.storage, it.instruction)
                }
                _ if it.kind == Use::Read => None,
                _ => killers.remove(&it.storage),
            };
        }
        None
    }
}

impl Listing<'_> {
    /// What changes in the text with these orders, in the order of the text.
    pub(crate) fn new_flags(&self, kernel: usize, orders: &[Vec<Step>]) -> Vec<NewName> {
        let mut edits = Vec::new();
        for (block, order) in self.kernels[kernel].blocks.iter().zip(orders) {
            if !block.flagged.is_empty() {
                block.add_new_flags(order, &mut edits);
            }
        }
        edits.sort_by_key(|edit| edit.0.start);
        edits.dedup();
        edits
    }

    /// A flag that is false in the original too is not held against `after`.
    pub(super) fn verify_flags(&self, after: &Listing<'_>, kernel: usize) -> Result<(), Error> {
        let blocks = self.kernels[kernel].blocks.iter().zip(&after.kernels[kernel].blocks);
        for (at, (old, new)) in blocks.enumerate() {
            if let Some((index, cause)) =
                new.false_flag(old).filter(|_| old.false_flag(old).is_none())
            {
                let code = quoted(after.code(kernel, at, index as usize));
                return Err(after.error_at(kernel, at, index as usize, format!("{code}: {cause}")));
            }
        }
        Ok(())
    }
}
