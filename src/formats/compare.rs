//! Recovers the order that one listing gives another's instructions, and has it checked.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::fixtures::Speller;
use super::listing::Listing;
use crate::analysis::Program;
use crate::check::{Missing, Rigour, check_followed, check_lines, check_seams};
use crate::effects::{Effects, LoweredBlock, Role};
use crate::error::{Error, quoted};
use crate::ir::{Blocks, Site, Step, WaitedStep};

impl Listing<'_> {
    /// Confirms that `after` is a legal reordering. Positions in the error are in `after`.
    pub fn verify(&self, after: &Listing<'_>) -> Result<(), Error> {
        if self.kernels.len() != after.kernels.len() {
            let (old, new) = (self.kernels.len(), after.kernels.len());
            return Err(Error::general(format!("it holds {new} kernels, and the original {old}")));
        }
        for (index, (old, new)) in self.kernels.iter().zip(&after.kernels).enumerate() {
            let spellers = [Speller::of(self, index), Speller::of(after, index)];
            self.compare_fixtures(after, index, &spellers)?;
            let tables = old.machine.tables();
            let in_original =
                |error| Error::general(format!("in the original, {}", self.locate(index, error)));
            let old = Effects::of_kernel(tables, &old.kernel).map_err(in_original)?;
            let new = Effects::of_kernel(tables, &new.kernel)
                .map_err(|error| after.locate(index, error))?;
            if after.style.is_contiguous {
                check_seams(tables, &new).map_err(|error| after.locate(index, error))?;
            }
            let blocks = old.blocks().zip(new.blocks()).enumerate();
            let orders = blocks.map(|(block, blocks)| {
                self.verify_block(after, index, block, blocks.into(), &spellers)
            });
            self.verify_waits(after, index, &old, &orders.collect::<Result<Vec<_>, _>>()?)?;
        }
        Ok(())
    }

    /// Confirms that the text is legal as it stands, with all the waits that it needs.
    pub fn verify_alone(&self) -> Result<(), Error> {
        for (kernel, listed) in self.kernels.iter().enumerate() {
            let Some(given) = listed.given.as_ref().filter(|it| !it.is_complete) else { continue };
            let effects = Effects::of_kernel(listed.machine.tables(), &listed.kernel)
                .map_err(|error| self.locate(kernel, error))?;
            self.confirm_waits(kernel, &effects, &given.lines, Rigour::Required)?;
        }
        self.verify(self)
    }

    pub(crate) fn confirm_waits(
        &self,
        kernel: usize,
        effects: &Effects,
        lines: &[Vec<WaitedStep>],
        rigour: Rigour,
    ) -> Result<(), Error> {
        let missing = self.first_missing(kernel, effects, lines, rigour)?;
        missing.map_or(Ok(()), |it| Err(self.missing_wait(kernel, &it, |site| site.index as usize)))
    }

    fn first_missing(
        &self,
        kernel: usize,
        effects: &Effects,
        lines: &[Vec<WaitedStep>],
        rigour: Rigour,
    ) -> Result<Option<Missing>, Error> {
        let listed = &self.kernels[kernel];
        let Some(given) = &listed.given else { return Ok(None) };
        let program =
            Program::new(listed.machine.tables(), &listed.kernel, effects, (given, &listed.exits));
        check_lines(&program.map_err(|error| self.locate(kernel, error))?, lines, rigour)
    }

    /// Between two texts without any waits, only the order is in question.
    fn verify_waits(
        &self,
        after: &Listing<'_>,
        kernel: usize,
        effects: &Effects,
        orders: &[Vec<Step>],
    ) -> Result<(), Error> {
        let both = self.kernels[kernel].given.as_ref().zip(after.kernels[kernel].given.as_ref());
        let Some((_, new)) = both.filter(|(old, new)| old.has_waits() || new.has_waits()) else {
            return Ok(());
        };
        let in_old_terms = |(lines, order): (&Vec<WaitedStep>, &Vec<Step>)| {
            lines
                .iter()
                .map(|line| WaitedStep {
                    step: line.instruction().map(|index| order[index]),
                    ..*line
                })
                .collect()
        };
        let lines: Vec<Vec<WaitedStep>> = new.lines.iter().zip(orders).map(in_old_terms).collect();
        let locate = |Site { block, index }| {
            orders[block as usize]
                .iter()
                .position(|&step| step == Step::Instruction(index as usize))
                .unwrap_or(usize::MAX)
        };
        let missing = self.first_missing(kernel, effects, &lines, Rigour::Required)?;
        missing.map_or(Ok(()), |it| Err(after.missing_wait(kernel, &it, locate)))
    }

    /// What makes two lines the same instruction.
    fn identity(&self, kernel: usize, block: usize, index: usize, speller: &Speller<'_>) -> String {
        let mut identity = String::new();
        let code = self.kernels[kernel].blocks[block].lines[index].code();
        self.for_each_kept(&self.cuts, code, |piece| speller.spell(piece, &mut identity));
        identity
    }

    fn verify_block(
        &self,
        after: &Listing<'_>,
        kernel: usize,
        block: usize,
        [old, new]: [LoweredBlock<'_>; 2],
        spellers: &[Speller<'_>; 2],
    ) -> Result<Vec<Step>, Error> {
        let mut unclaimed: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for (index, _) in
            old.instructions.iter().enumerate().filter(|(_, it)| it.role != Role::SpareFiller)
        {
            unclaimed
                .entry(self.identity(kernel, block, index, &spellers[0]))
                .or_default()
                .push_back(index);
        }
        let mut order = Vec::new();
        for (index, lowered) in new.instructions.iter().enumerate() {
            if lowered.role == Role::SpareFiller {
                order.push(Step::Filler);
                continue;
            }
            let original = unclaimed
                .get_mut(&after.identity(kernel, block, index, &spellers[1]))
                .and_then(VecDeque::pop_front);
            order.push(Step::Instruction(original.ok_or_else(|| {
                let cause = format!(
                    "{} is not in the original block",
                    quoted(after.code(kernel, block, index))
                );
                after.error_at(kernel, block, index, cause)
            })?));
        }
        let moved = (0..order.len())
            .find(|&at| order[at] != Step::Instruction(at) && order[at] != Step::Filler);
        if let Some(index) =
            moved.filter(|_| after.annotated && after.kernels[kernel].given.is_none())
        {
            let cause =
                "instructions have moved, so the scoreboard annotations that remain are stale";
            return Err(after.error_at(kernel, block, index, cause.into()));
        }
        let listed = &self.kernels[kernel];
        let is_followed = !self.ends_kernel(kernel, block);
        check_followed(&listed.machine, listed.kernel.block(block), &order, is_followed).map_err(
            |error| {
                let Some((moved, cause)) = self.restate(kernel, block, &error) else {
                    return error;
                };
                match order.iter().position(|step| *step == Step::Instruction(moved)) {
                    Some(index) => after.error_at(kernel, block, index, cause),
                    None => {
                        let cause = format!(
                            "block {}: {cause}",
                            quoted(self.kernels[kernel].blocks[block].name)
                        );
                        if order.is_empty() {
                            Error::general(cause)
                        } else {
                            after.error_at(kernel, block, 0, cause)
                        }
                    }
                }
            },
        )?;
        Ok(order)
    }
}
