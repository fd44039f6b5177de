//! Recovers the order and the renaming that turn a kernel of one listing into that of another, and
//! passes them to the checkers.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::FxHashMap;

use super::fixtures::Speller;
use super::listing::Listing;
use crate::analysis::{Control, Flow};
use crate::check::{
    Rules, Versions, check_lowered, check_values, compare_reads, follow, match_instructions,
};
use crate::effects::{Effect, Effects, Role};
use crate::error::{Error, Fault, quoted};
use crate::ir::{Changes, Step};

/// One kernel in two listings. In each array, entry 0 is for `before` and entry 1 is for `after`.
/// Positions in errors refer to `after`.
pub struct Pair<'a> {
    pub before: &'a Listing<'a>,
    pub after: &'a Listing<'a>,
    pub kernel: usize,
    pub effects: [&'a Effects; 2],
    pub spellers: [Speller<'a>; 2],
}

/// The order and the other changes that were recovered for one block.
#[derive(Clone, Default)]
struct Change {
    order: Vec<Step>,
    changes: Changes,
    /// A hash of each instruction's text without its registers, as [`Versions`] needs it. This is empty
    /// if the block was matched by its text alone.
    spellings: Vec<u64>,
}

impl Pair<'_> {
    /// Checks the kernel. Returns each block's order and, if any register is renamed, the original's
    /// instructions with the new registers.
    pub fn verify(&self) -> Result<(Vec<Vec<Step>>, Option<Effects>), Error> {
        let (listed, original) = (&self.before.kernels[self.kernel], self.effects[0]);
        let (tables, mut orders, mut changes, mut spellings) =
            (listed.machine.tables(), Vec::new(), Vec::new(), Vec::new());
        let control = &Control::new(
            tables,
            Flow::of(&listed.kernel)?,
            original,
            &self.before.frame(self.kernel),
        );
        for (block, change) in self.recover(control)?.into_iter().enumerate() {
            self.refuse_stale_waits(block, &change)?;
            orders.push(change.order);
            changes.push(change.changes);
            spellings.push(change.spellings);
        }
        let moved = check_values(&Versions {
            tables,
            control,
            original,
            changes: &changes,
            smaller_mode: self.new_mode(control),
            orders: &orders.iter().map(Vec::as_slice).collect::<Vec<_>>(),
            is_followed: &|block| !self.before.ends_kernel(self.kernel, block),
            spelling: &|block, index| spellings[block].get(index).copied().unwrap_or(index as u64),
        });
        let moved = moved.map_err(|error| match &*error.0 {
            Fault::InBlock { index, error } => self.locate(*index, &orders[*index], error),
            _ => error,
        })?;
        Ok((orders, moved))
    }

    /// Returns the registers that the new version states, unless the original has as many.
    fn new_mode(&self, control: &Control) -> Option<u32> {
        let stated = [self.before, self.after].map(|it| it.kernels[self.kernel].registers);
        stated[1].filter(|&it| stated[0].is_some() && it != control.registers)
    }

    /// Recovers what has happened to each block. Lines are first matched by their text. If that does not
    /// explain a block, they are matched again by the values that they read: even a block that has exactly
    /// the original's lines may be renamed, as two registers may have swapped.
    fn recover(&self, control: &Control) -> Result<Vec<Change>, Error> {
        let (tables, [original, new]) =
            (self.before.kernels[self.kernel].machine.tables(), self.effects);
        let by_text: Vec<_> =
            (0..original.blocks().len()).map(|at| self.order_by_text(at)).collect();
        let legality = |(at, order): (usize, &Result<Vec<Step>, Error>)| {
            let (order, is_followed) =
                (order.as_ref().ok()?, !self.before.ends_kernel(self.kernel, at));
            Some(
                check_lowered(tables, original.block(at), order, is_followed)
                    .map_err(|it| self.locate(at, order, &it)),
            )
        };
        let verdicts: Vec<_> = by_text.iter().enumerate().map(legality).collect();
        let reordered =
            |order: Result<Vec<Step>, Error>| Ok(Change { order: order?, ..Change::default() });
        if original.has_values() || verdicts.iter().all(|it| matches!(it, Some(Ok(())))) {
            return by_text.into_iter().map(reordered).collect();
        }
        let (rules, mut found) = (
            Rules::new(tables, control.registers, self.new_mode(control)),
            vec![Change::default(); by_text.len()],
        );
        let spellings: Vec<_> =
            (0..found.len()).map(|at| [0, 1].map(|side| self.spellings(side, at))).collect();
        let followed = follow(tables, control, original, |at, states| {
            let (old, [spellings, new_spellings]) = (&original.block(at), &spellings[at]);
            if let (Ok(order), Some(Ok(()))) = (&by_text[at], &verdicts[at]) {
                let mut tried = states.clone();
                if compare_reads(tables, [old; 2], order, |index| spellings[index], &mut tried)
                    .is_ok()
                {
                    found[at] = Change {
                        order: order.clone(),
                        changes: Changes::default(),
                        spellings: spellings.clone(),
                    };
                    *states = tried;
                    return Ok(());
                }
            }
            let matched = match_instructions(
                &rules,
                [old, &new.block(at)],
                [spellings, new_spellings],
                states,
            );
            let (order, changes) = matched.map_err(|error| match &verdicts[at] {
                Some(Err(illegal_order)) => illegal_order.clone(),
                _ => self.after.locate(self.kernel, error.in_block(at)),
            })?;
            found[at] = Change { order, changes, spellings: spellings.clone() };
            Ok(())
        });
        // If every line is one of the original's, an illegal order is the likely fault.
        let illegal_order = verdicts
            .iter()
            .find_map(|it| it.clone()?.err())
            .filter(|_| by_text.iter().all(Result::is_ok));
        followed.map_err(|error| illegal_order.unwrap_or(error)).map_err(
            |error| match &*error.0 {
                Fault::InBlock { index, error } => self.locate(*index, &found[*index].order, error),
                _ => error,
            },
        )?;
        Ok(found)
    }

    /// Returns a string that is equal for two lines if they are the same instruction. It leaves out the
    /// ranges in `blanks`, any cut text, and the flags that depend on the order.
    fn identity(
        &self,
        side: usize,
        block: usize,
        index: usize,
        blanks: impl Iterator<Item = std::ops::Range<usize>>,
    ) -> String {
        let (listing, mut identity) = ([self.before, self.after][side], String::new());
        let mut rest = listing.kernels[self.kernel].blocks[block].lines[index].code();
        let end = rest.end;
        for blank in blanks.chain(std::iter::once(end..end)) {
            listing.for_each_kept(&listing.flag_texts, rest.start..blank.start, |unflagged| {
                listing.for_each_kept(&listing.cuts, listing.range(unflagged), |piece| {
                    self.spellers[side].spell(piece, &mut identity)
                });
            });
            identity.push('\0');
            rest.start = blank.end;
        }
        identity
    }

    /// Hashes the text of each instruction of a block, without the register names that renaming may change.
    fn spellings(&self, side: usize, at: usize) -> Vec<u64> {
        let (listing, block) = ([self.before, self.after][side], self.effects[side].block(at));
        let spelling = |index: usize| {
            let (instruction, machine) =
                (&block.instructions[index].instruction, &listing.kernels[self.kernel].machine);
            // Its types may change, so it is known by its shape and by what the effects do not show.
            if let Some(style) = listing.style.forms.filter(|_| instruction.may_be_retyped()) {
                let offset = |it: &Effect| {
                    it.place.start % machine.tables().files[usize::from(it.place.file)].bytes
                };
                let shapes = block
                    .effects_at(index)
                    .iter()
                    .map(|it| (offset(it), it.place.byte_range().len()));
                let rest = (style.essence)(machine, listing.code(self.kernel, at, index));
                return BuildHasherDefault::<DefaultHasher>::new()
                    .hash_one((Vec::from_iter(shapes), rest));
            }
            let names =
                listing.names(self.kernel, at, &block, index).into_iter().map(|name| name.text);
            BuildHasherDefault::<DefaultHasher>::new()
                .hash_one(self.identity(side, at, index, names))
        };
        (0..block.instructions.len()).map(spelling).collect()
    }

    /// Matches each line of the new block with the first unmatched line of the original that has the
    /// same text.
    fn order_by_text(&self, block: usize) -> Result<Vec<Step>, Error> {
        let [old, new] = self.effects.map(|it| it.block(block).instructions);
        let mut unclaimed: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for index in (0..old.len()).filter(|&index| old[index].role != Role::SpareFiller) {
            unclaimed
                .entry(self.identity(0, block, index, std::iter::empty()))
                .or_default()
                .push_back(index);
        }
        let step = |index: usize| {
            if new[index].role == Role::SpareFiller {
                return Ok(Step::Filler);
            }
            let original = unclaimed.get_mut(&self.identity(1, block, index, std::iter::empty()));
            original.and_then(VecDeque::pop_front).map(Step::Instruction).ok_or_else(|| {
                let code = quoted(self.after.code(self.kernel, block, index));
                self.after.error_at(
                    self.kernel,
                    block,
                    index,
                    format!("{code} is not in the original block"),
                )
            })
        };
        (0..new.len()).map(step).collect()
    }

    /// Fails if instructions were moved or renamed in a kernel that still has scoreboard annotations,
    /// but no scheme of waits that could check them.
    fn refuse_stale_waits(
        &self,
        block: usize,
        Change { order, changes, .. }: &Change,
    ) -> Result<(), Error> {
        let has_moved = |at: &usize| {
            (order[*at] != Step::Instruction(*at) && order[*at] != Step::Filler)
                || !changes.is_empty()
        };
        let listed = &self.after.kernels[self.kernel];
        let keeps_waits = listed.is_annotated && listed.waits.is_none();
        (0..order.len()).filter(|_| keeps_waits).find(has_moved).map_or(Ok(()), |index| {
            let cause =
                "instructions have moved, so the scoreboard annotations that remain are stale";
            Err(self.after.error_at(self.kernel, block, index, cause.into()))
        })
    }

    /// Turns an error about an instruction of the original into one that points at that instruction's
    /// line in `after`.
    fn locate(&self, block: usize, order: &[Step], error: &Error) -> Error {
        let Self { before, after, kernel, .. } = *self;
        let Some((moved, cause)) = before.restate(kernel, block, error) else {
            return error.clone();
        };
        let in_block =
            || format!("block {}: {cause}", quoted(before.kernels[kernel].blocks[block].name));
        match order.iter().position(|step| *step == Step::Instruction(moved)) {
            Some(index) => after.error_at(kernel, block, index, cause),
            None if order.is_empty() => Error::general(in_block()),
            None => after.error_at(kernel, block, 0, in_block()),
        }
    }
}
