//! An allocated kernel, and the two steps from which each of its versions is made.
//!
//! One step reorders the kernel, and the other gives its temporaries new registers. Both write its waits.

use super::block::BlockScheduler;
use super::kernel::schedule_kernel;
use super::options::Options;
use super::pacing::Pacer;
use super::rename::{Renaming, schedule_renamed};
use super::result::{KernelSchedule, Scheduled};
use super::waits::Finisher;
use crate::analysis::{Control, GENERAL};
use crate::effects::Effects;
use crate::error::Error;
use crate::graph::TimedBlocks;
use crate::hooks::AllocatedKernel;
use crate::ir::Step;

pub struct Allocated<'a> {
    pub pacer: Pacer<'a>,
    pub effects: &'a Effects,
    pub control: &'a Control,
    pub loop_depths: &'a [u32],
    pub options: &'a Options,
}

impl Allocated<'_> {
    pub(super) fn usable_registers(&self) -> u32 {
        self.control.registers.min(self.options.registers[GENERAL].unwrap_or(u32::MAX))
    }

    /// Calls `work` with what writes the waits of a kernel that has these `effects`, if it has waits.
    fn with_finisher<T>(
        &self,
        effects: &Effects,
        work: impl FnOnce(Option<Finisher<'_>>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (Pacer { tables, flow, exits, waits, weights, .. }, &Self { loop_depths, options, .. }) =
            (self.pacer, self);
        let scheme = waits
            .map(|it| it.bind(AllocatedKernel { tables, effects, flow, exits }))
            .transpose()?;
        let parts = waits.zip(scheme.as_deref());
        work(parts.map(|(waits, scheme)| Finisher {
            tables,
            scheme,
            input: waits.input(),
            loop_depths,
            weights,
            options,
        }))
    }

    /// Schedules the kernel with the registers that `effects` has. If `input` is given, it is set to the
    /// kernel in its input order, unless that order lacks a filler.
    pub(super) fn reorder(
        &self,
        scheduler: &mut BlockScheduler,
        effects: &Effects,
        options: &Options,
        input: Option<&mut Option<Scheduled>>,
    ) -> Result<Scheduled, Error> {
        let mut times = TimedBlocks::default();
        let mut schedule = schedule_kernel(
            scheduler,
            self.pacer.tables,
            effects,
            None,
            options,
            Some(&mut times),
        )?;
        if self.options.renames {
            schedule.registers = self.usable_registers();
        }
        self.with_finisher(effects, |finisher| {
            let needs_fillers = schedule.blocks.iter().any(|it| it.order.contains(&Step::Filler));
            match (input, finisher) {
                (Some(input), Some(finisher)) if !needs_fillers => {
                    *input = Some(finisher.input_order(effects, &times, schedule.clone()))
                }
                (Some(input), None) => {
                    let frozen = Options { blocks: Some(0..0), ..self.options.clone() };
                    let kept = schedule_kernel(
                        scheduler,
                        self.pacer.tables,
                        effects,
                        None,
                        &frozen,
                        None,
                    )?;
                    *input = Some(Scheduled::plain(KernelSchedule {
                        registers: schedule.registers,
                        ..kept
                    }));
                }
                _ => {}
            }
            Ok(match finisher {
                Some(finisher) if std::ptr::eq(effects, self.effects) => {
                    finisher.add_waits(effects, &times, schedule)
                }
                Some(finisher) => finisher.add_new_waits(effects, &times, schedule),
                None => Scheduled::plain(schedule),
            })
        })
    }

    /// Gives new registers to the temporaries of a kernel, for which `reordered` is the result without them.
    pub(super) fn rename(
        &self,
        scheduler: &mut BlockScheduler,
        effects: &Effects,
        reordered: &Scheduled,
    ) -> Result<Scheduled, Error> {
        self.with_renaming(effects, |kernel| schedule_renamed(scheduler, kernel, reordered))
    }

    pub(super) fn with_renaming<T>(
        &self,
        effects: &Effects,
        work: impl FnOnce(&Renaming<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (Pacer { tables, weights, .. }, &Self { control, options, .. }) = (self.pacer, self);
        let registers = self.usable_registers();
        self.with_finisher(effects, |finisher| {
            work(&Renaming { tables, effects, control, finisher, weights, registers, options })
        })
    }
}
