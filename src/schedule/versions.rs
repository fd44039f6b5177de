//! Finishes an allocated kernel: it makes a few versions, and keeps the best.
//!
//! A version starts from changes that keep the input's order, which are new registers for the whole kernel
//! and new forms. It is then scheduled, with new registers for its temporaries, and gets its waits. On a
//! machine that runs many threads, the versions are compared by their pace.

use std::borrow::Cow;

use super::allocated::Allocated;
use super::block::BlockScheduler;
use super::choice::{Choice, joined};
use super::options::{Effort, Objective, Options};
use super::pacing::Pacer;
use super::repack::schedule_repacked;
use super::result::{KernelSchedule, Scheduled};
use crate::analysis::GENERAL;
use crate::effects::{Effects, Lowered, new_matches_in_place};
use crate::error::Error;
use crate::ir::Changes;
use crate::passes::balance_pipes;
use crate::passes::rename::{Movable, Reallocation};

/// With no more forms than this, halving their number changes too little to be worth a version.
const FEW_FORMS: usize = 16;

/// How a version finds its order.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ordering {
    ForHits,
    /// It is scheduled as if every load missed the caches.
    ForMisses,
    /// It keeps the input's order.
    Kept,
}

impl Allocated<'_> {
    pub fn finish(&self, scheduler: &mut BlockScheduler) -> Result<Scheduled, Error> {
        let Options { objective, effort, blocks, renames, .. } = self.options;
        let has_threads = self.pacer.tables.throughput.is_some();
        let objective =
            objective.filter(|_| has_threads && *effort != Effort::Fast && blocks.is_none());
        let mut input = None;
        let reordered =
            self.reorder(scheduler, self.effects, self.options, objective.map(|_| &mut input))?;
        let timed =
            input.as_ref().map(|it| self.pacer.time(self.effects, &it.all_lines())).transpose()?;
        let (Some(objective), Some(input), Some((pace, _))) = (objective, input, timed.flatten())
        else {
            return if *renames {
                self.rename(scheduler, self.effects, &reordered)
            } else {
                Ok(reordered)
            };
        };
        let mut choice = Choice::new(objective, self.options.loads, input, pace);
        if *renames {
            self.try_changes(scheduler, &reordered, &mut choice)?;
        }
        if !choice.has_won() {
            self.offer(reordered.clone(), &[], &mut choice)?;
        }
        if *renames && self.options.reallocates {
            let start = choice.promising_start().unwrap_or_else(|| choice.best_start());
            self.try_repacked(
                scheduler,
                &reordered.schedule,
                (&start, self.control.registers),
                &mut choice,
            )?;
        }
        self.try_remedies(scheduler, &mut choice)?;
        if *renames && self.options.shrinks {
            self.try_smaller_modes(scheduler, &reordered.schedule, &mut choice)?;
        }
        if let Some(start) = choice.start_if_misses_are_costly() {
            self.try_version(scheduler, &start, Ordering::ForMisses, &mut choice)?;
        }
        let mut best = choice.into_best();
        for (block, like) in best.schedule.blocks.iter_mut().zip(&reordered.schedule.blocks) {
            (block.cycles_before, block.peak_before) = (like.cycles_before, like.peak_before);
        }
        Ok(best)
    }

    /// Offers the versions with new registers.
    fn try_changes(
        &self,
        scheduler: &mut BlockScheduler,
        reordered: &Scheduled,
        choice: &mut Choice,
    ) -> Result<(), Error> {
        let Pacer { tables, weights, costs, .. } = self.pacer;
        let (effects, control) = (self.effects, self.control);
        let movable = &Movable::new(tables, effects, self.usable_registers());
        let reallocation = Reallocation { tables, effects, control, movable, weights, costs };
        if let Some(changes) = self.options.reallocates.then(|| reallocation.run()).flatten() {
            self.try_version(scheduler, &self.with_forms(changes), Ordering::ForHits, choice)?;
        }
        let forms = self.with_forms(vec![Changes::default(); weights.len()]);
        let has_forms = forms.iter().any(|it| !it.is_empty());
        if has_forms {
            self.try_version(scheduler, &forms, Ordering::ForHits, choice)?;
        }
        if !has_forms || !choice.has_won() || choice.objective == Objective::OneThread {
            self.offer(self.rename(scheduler, effects, reordered)?, &[], choice)?;
        }
        Ok(())
    }

    /// Varies the version that would have been the best on a full unit, had it not lost at something else.
    fn try_remedies(
        &self,
        scheduler: &mut BlockScheduler,
        choice: &mut Choice,
    ) -> Result<(), Error> {
        let Some(start) = choice.promising_start() else { return Ok(()) };
        self.try_version(scheduler, &start, Ordering::ForMisses, choice)?;
        // Each form adds waits between pipes, which slow one thread down.
        let mut fewer = start.clone();
        while choice.promising_start().is_some()
            && fewer.iter().map(|it| it.forms.len()).sum::<usize>() > FEW_FORMS
        {
            fewer.iter_mut().for_each(|it| it.forms.truncate(it.forms.len() / 2));
            let before = choice.best_pace();
            self.try_version(scheduler, &fewer, Ordering::ForHits, choice)?;
            if choice.best_pace() != before {
                break;
            }
        }
        if choice.promising_start().is_some() && start.iter().any(|it| !it.is_empty()) {
            self.try_version(scheduler, &start, Ordering::Kept, choice)?;
        }
        Ok(())
    }

    /// Offers the best version in each mode that runs more threads, for as long as it fits and its pipes idle.
    fn try_smaller_modes(
        &self,
        scheduler: &mut BlockScheduler,
        like: &KernelSchedule,
        choice: &mut Choice,
    ) -> Result<(), Error> {
        let (tables, start, mut threads) =
            (self.pacer.tables, choice.best_start(), choice.best_pace().threads());
        for mode in tables.modes.iter().rev().filter(|_| tables.renaming.takes_smaller_mode) {
            let Some(registers) = mode.registers[GENERAL].filter(|_| mode.threads > threads) else {
                continue;
            };
            if !(choice.has_idle_pipes()
                && self.try_repacked(scheduler, like, (&start, registers), choice)?)
            {
                break;
            }
            threads = mode.threads;
        }
        Ok(())
    }

    /// Offers the version that starts from some changes, and is packed as a whole into the mode of so many
    /// registers. Returns whether it fits.
    fn try_repacked(
        &self,
        scheduler: &mut BlockScheduler,
        like: &KernelSchedule,
        (start, mode): (&[Changes], u32),
        choice: &mut Choice,
    ) -> Result<bool, Error> {
        if mode > self.usable_registers() {
            return Ok(false);
        }
        let mut effects = self.changed(start).into_owned();
        effects.apply_rules(self.pacer.tables, true);
        let version =
            self.with_renaming(&effects, |it| schedule_repacked(scheduler, it, like, mode))?;
        version.map_or(Ok(false), |it| self.offer(it, start, choice).map(|()| true))
    }

    /// Adds the forms that balance the pipes, but for any that would make a pair which a rule forbids.
    fn with_forms(&self, mut changes: Vec<Changes>) -> Vec<Changes> {
        let (tables, effects) =
            (self.pacer.tables, self.effects.changed(self.pacer.tables, &changes));
        let mut forms = if self.options.reforms {
            balance_pipes(tables, &effects, self.pacer.weights)
        } else {
            Vec::new()
        };
        while forms.iter().any(|it| !it.is_empty()) {
            let reformed = effects.changed(tables, &forms);
            let offenders = new_matches_in_place(tables, [&effects, &reformed]);
            let count = |forms: &[Changes]| forms.iter().map(|it| it.forms.len()).sum::<usize>();
            let before = count(&forms);
            offenders.iter().flatten().for_each(|site| forms[site.block as usize].forms.clear());
            if offenders.is_empty() {
                changes.iter_mut().zip(&forms).for_each(|(changes, forms)| changes.then(forms));
            }
            if count(&forms) == before {
                break;
            }
        }
        changes
    }

    /// Makes the version that starts from these changes, and offers it.
    fn try_version(
        &self,
        scheduler: &mut BlockScheduler,
        start: &[Changes],
        ordering: Ordering,
        choice: &mut Choice,
    ) -> Result<(), Error> {
        let (tables, mut effects) = (self.pacer.tables, self.changed(start).into_owned());
        if !new_matches_in_place(tables, [self.effects, &effects]).is_empty() {
            return Ok(());
        }
        effects.apply_rules(tables, true);
        if let Some(unit) = tables.throughput.as_ref().filter(|_| ordering == Ordering::ForMisses) {
            let may_miss =
                |it: &Lowered| unit.may_miss.binary_search(&it.instruction.opcode.index).is_ok();
            effects = effects.with_latency(unit.miss_latency, may_miss);
        }
        let options = &Options {
            blocks: (ordering == Ordering::Kept).then_some(0..0),
            ..self.options.clone()
        };
        let mut version = self.reorder(scheduler, &effects, options, None)?;
        if options.renames && ordering != Ordering::Kept {
            version = self.rename(scheduler, &effects, &version)?;
        }
        self.offer(version, start, choice)
    }

    fn changed(&self, changes: &[Changes]) -> Cow<'_, Effects> {
        match changes.iter().all(Changes::is_empty) {
            true => Cow::Borrowed(self.effects),
            false => Cow::Owned(self.effects.changed(self.pacer.tables, changes)),
        }
    }

    fn offer(
        &self,
        mut version: Scheduled,
        start: &[Changes],
        choice: &mut Choice,
    ) -> Result<(), Error> {
        let pacer =
            Pacer { registers: version.smaller_mode.unwrap_or(self.pacer.registers), ..self.pacer };
        if let Some((pace, cycles)) =
            pacer.time(&self.changed(&joined(start, &version.changes)), &version.all_lines())?
        {
            for (block, cycles) in version.schedule.blocks.iter_mut().zip(cycles) {
                (block.cycles_after, block.lower_bound) = (cycles, block.lower_bound.min(cycles));
                block.optimal &= cycles <= block.lower_bound;
            }
            choice.offer(version, pace, start);
        }
        Ok(())
    }
}
