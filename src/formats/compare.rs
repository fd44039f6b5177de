//! Recovers the order that one listing gives another's instructions, and has it checked.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::listing::{ListedKernel, Listing};
use crate::check::{check, check_seams};
use crate::effects::{Effects, LoweredBlock, Role};
use crate::error::{Error, quoted};
use crate::ir::{Blocks, Instructions, Step};

impl Listing<'_> {
    /// Confirms that `after` is a legal reordering. Positions in the error are in `after`.
    pub fn verify(&self, after: &Listing<'_>) -> Result<(), Error> {
        if self.kernels.len() != after.kernels.len() {
            let (old, new) = (self.kernels.len(), after.kernels.len());
            return Err(Error::general(format!("it holds {new} kernels, and the original {old}")));
        }
        for (index, (old, new)) in self.kernels.iter().zip(&after.kernels).enumerate() {
            if let Some(what) = difference(old, new) {
                return Err(Error::general(format!(
                    "kernel {}: its {what} from the original",
                    quoted(old.name)
                )));
            }
            let tables = old.machine.tables();
            let in_original =
                |error| Error::general(format!("in the original, {}", self.locate(index, error)));
            let old = Effects::of_kernel(tables, &old.kernel).map_err(in_original)?;
            let new = Effects::of_kernel(tables, &new.kernel)
                .map_err(|error| after.locate(index, error))?;
            if after.style.is_contiguous {
                check_seams(tables, &new).map_err(|error| after.locate(index, error))?;
            }
            for (block, blocks) in old.blocks().zip(new.blocks()).enumerate() {
                self.verify_block(after, index, block, blocks.into())?;
            }
        }
        Ok(())
    }

    /// What makes two lines the same instruction.
    fn identity(&self, kernel: usize, block: usize, index: usize) -> String {
        let mut identity = String::new();
        let code = self.kernels[kernel].blocks[block].lines[index].code();
        self.for_each_kept(code, |piece| identity.extend(piece.split_whitespace()));
        identity
    }

    fn verify_block(
        &self,
        after: &Listing<'_>,
        kernel: usize,
        block: usize,
        [old, new]: [LoweredBlock<'_>; 2],
    ) -> Result<(), Error> {
        let mut unclaimed: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for (index, _) in
            old.instructions.iter().enumerate().filter(|(_, it)| it.role != Role::SpareFiller)
        {
            unclaimed.entry(self.identity(kernel, block, index)).or_default().push_back(index);
        }
        let mut order = Vec::new();
        for (index, lowered) in new.instructions.iter().enumerate() {
            if lowered.role == Role::SpareFiller {
                order.push(Step::Filler);
                continue;
            }
            let original = unclaimed
                .get_mut(&after.identity(kernel, block, index))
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
        if let Some(index) = moved.filter(|_| after.annotated) {
            let cause =
                "instructions have moved, so the scoreboard annotations that remain are stale";
            return Err(after.error_at(kernel, block, index, cause.into()));
        }
        let listed = &self.kernels[kernel];
        check(&listed.machine, listed.kernel.block(block), &order).map_err(|error| {
            let Some((moved, cause)) = self.restate(kernel, block, &error) else { return error };
            match order.iter().position(|step| *step == Step::Instruction(moved)) {
                Some(index) => after.error_at(kernel, block, index, cause),
                None => Error::general(format!(
                    "block {}: {cause}",
                    quoted(self.kernels[kernel].blocks[block].name)
                )),
            }
        })
    }
}

/// Anything but instructions that is not the same in both.
fn difference(old: &ListedKernel<'_>, new: &ListedKernel<'_>) -> Option<&'static str> {
    fn values<'t>(kernel: &ListedKernel<'t>) -> FxHashMap<&'t str, (u16, u8)> {
        kernel
            .values
            .iter()
            .map(|value| (value.name, (value.place.value_bytes, value.place.file)))
            .collect()
    }
    let same_block = |at: usize| {
        old.blocks[at].name == new.blocks[at].name
            && old.kernel.successors(at).eq(new.kernel.successors(at))
            && old.kernel.block(at).dispatch_width() == new.kernel.block(at).dispatch_width()
    };
    if old.machine != new.machine {
        Some("machine differs")
    } else if old.blocks.len() != new.blocks.len() || !(0..old.blocks.len()).all(same_block) {
        Some("blocks differ")
    } else {
        (values(old) != values(new)).then_some("values differ")
    }
}
