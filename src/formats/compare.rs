//! Verifies one listing against another: its fixtures, its instructions and its waits.

use super::fixtures::Speller;
use super::listing::Listing;
use super::pair::Pair;
use crate::analysis::Program;
use crate::check::{Missing, Rigour, check_lines, check_seams};
use crate::effects::Effects;
use crate::error::Error;
use crate::ir::{Site, Step, WaitedStep};

impl Listing<'_> {
    /// Confirms that `after` is a legal reordering, with these registers or others.
    /// Positions in the error are in `after`.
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
            let pair = Pair { before: self, after, kernel: index, effects: [&old, &new], spellers };
            let (orders, moved) = pair.verify()?;
            self.verify_flags(after, index)?;
            self.verify_waits(after, index, moved.as_ref().unwrap_or(&old), &orders)?;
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
}
