//! The results of the calls that write waits or find new registers.

use crate::ir::{Changes, Instructions, Moves, Operand};
use crate::machine::{Machine, MachineOpcode, Pipe};
use crate::model::Pace;
use crate::schedule::KernelSchedule;
use crate::targets::intel::WaitedStep;

/// Finished code for a machine with a software scoreboard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KernelWaits {
    pub(super) schedule: KernelSchedule,
    pub(super) blocks: Vec<Vec<WaitedStep>>,
}

impl KernelWaits {
    /// Returns the blocks' orders, with cycles that count every wait.
    pub fn schedule(&self) -> &KernelSchedule {
        &self.schedule
    }

    /// Returns the lines of the block at `index`, which must be a block of the kernel.
    pub fn block(&self, index: usize) -> &[WaitedStep] {
        &self.blocks[index]
    }
}

/// An order for each block of an allocated kernel, with new registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renamed {
    /// The schedule and its lines. There are no lines if the machine has no written waits.
    pub(super) finished: KernelWaits,
    /// The operands that get new registers, by block.
    pub(super) changes: Vec<Changes>,
}

impl Renamed {
    /// Says whether [`Scheduler::rewrite`](crate::Scheduler::rewrite) has removed an instruction of block
    /// `index`. It is then in no order.
    pub fn is_removed(&self, index: usize, instruction: usize) -> bool {
        self.changes[index].removes(instruction)
    }

    /// Returns the name of the form that [`Scheduler::rewrite`](crate::Scheduler::rewrite) has given an
    /// instruction of block `index`, with the pipe that it then runs in. `machine` must be the scheduler's.
    pub fn form<'m, O: MachineOpcode>(
        &self,
        machine: &'m Machine<O>,
        index: usize,
        instruction: usize,
    ) -> Option<(&'m str, Pipe)> {
        let form = machine
            .tables()
            .exact_forms
            .get(usize::from(self.changes[index].form_of(instruction)?))?;
        Some((&form.name, Pipe(form.pipe)))
    }

    /// Returns the pace of the input and of the result, if they were compared by an
    /// [`Objective`](crate::Objective).
    pub fn paces(&self) -> Option<[Pace; 2]> {
        self.finished.schedule.paces()
    }

    /// Returns the blocks' orders, which are legal only with the new registers. Their cycles count
    /// bank conflicts, and their lower bounds hold for these registers.
    pub fn schedule(&self) -> &KernelSchedule {
        &self.finished.schedule
    }

    /// Returns the lines of the block at `index` with their waits, or `None` if the machine has no
    /// software scoreboard.
    pub fn lines(&self, index: usize) -> Option<&[WaitedStep]> {
        self.finished.blocks.get(index).map(Vec::as_slice)
    }

    /// Returns the operands of an instruction with their new registers. `block` must be the kernel's
    /// block at `index`.
    pub fn operands<B: Instructions>(
        &self,
        index: usize,
        block: &B,
        instruction: usize,
    ) -> impl Iterator<Item = Operand> {
        let (moves, mut name) = (self.changes[index].moves.of(instruction), 0);
        block.operands(instruction).zip(0..).map(move |(operand, position)| {
            name = if operand.shares_name { name } else { position };
            Operand { place: Moves::apply(moves, name, operand.place), ..operand }
        })
    }
}
