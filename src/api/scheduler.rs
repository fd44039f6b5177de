//! The scheduler, whose methods are thin wrappers around the engine's two calls.

use super::results::{KernelWaits, Renamed};
use crate::analysis::{Frame, GENERAL};
use crate::check::{Replayed, replay};
use crate::error::Error;
use crate::hooks::WaitScheme;
use crate::ir::{BlockViews, Instructions};
use crate::machine::{AnyOpcode, Machine, MachineOpcode};
use crate::place::Place;
use crate::schedule::{Engine, Job, KernelSchedule, Options, Outcome, Schedule};
use crate::targets::intel::WaitedStep;
use crate::targets::target_of;

/// Schedules blocks for one machine. Keep it between calls: it reuses its memory.
///
/// The same input and options always give the same result.
pub struct Scheduler<O = AnyOpcode> {
    machine: Machine<O>,
    written_waits: Option<&'static dyn WaitScheme>,
    engine: Engine,
}

impl<O: MachineOpcode> Scheduler<O> {
    /// Creates a scheduler for `machine`.
    pub fn new(machine: &Machine<O>) -> Self {
        let target = &target_of(machine.tables());
        let engine = Engine::new(machine.tables(), target);
        Self { machine: machine.clone(), written_waits: target.written_waits, engine }
    }

    /// Orders one block. After allocation, the result is never slower than the input.
    ///
    /// Virtual registers that the block reads before writing them are taken to be live in, and none
    /// are taken to be live out. [`Self::schedule_between`] takes the real live sets.
    ///
    /// ```
    /// use gensched::{Options, Scheduler, Step, block, machines::gen9};
    ///
    /// let block = block! { gen9; r2 = add(8) r1, 1; r4 = load.global(8) r3; };
    /// let mut scheduler = Scheduler::new(&gen9::MACHINE);
    /// let schedule = scheduler.schedule(&block, &Options::new())?;
    /// assert_eq!(schedule.order(), [Step::Instruction(1), Step::Instruction(0)]);
    /// # Ok::<(), gensched::Error>(())
    /// ```
    pub fn schedule<B: Instructions<Opcode = O>>(
        &mut self,
        block: &B,
        options: &Options,
    ) -> Result<&Schedule, Error> {
        self.engine.run_block(self.machine.tables(), block, None, options)
    }

    /// Orders one block before allocation, given the virtual registers that are live where it
    /// starts and where it ends. `live_out` may name parts of values.
    ///
    /// A block within the register limit never gets slower. A block over the limit is brought as near
    /// to the limit as possible, even at a cost in cycles.
    ///
    /// ```
    /// use gensched::{Goal, Options, Place, Scheduler, block, machines::gen9};
    ///
    /// let [a, b, sum] = [0, 1, 2].map(|index| Place::value(index, 32));
    /// let block = block! { gen9;
    ///     %a = mov(8) 1;
    ///     %b = mov(8) 2;
    ///     %sum = add(8) %sum, %a;
    ///     %sum = add(8) %sum, %b;
    /// };
    /// let mut scheduler = Scheduler::new(&gen9::MACHINE);
    /// let options = Options::new().goal(Goal::Pressure);
    /// let schedule = scheduler.schedule_between(&block, &[sum], &[sum], &options)?;
    /// assert_eq!((schedule.peak_before().registers(), schedule.peak_after().registers()), (3, 2));
    /// # Ok::<(), gensched::Error>(())
    /// ```
    pub fn schedule_between<B: Instructions<Opcode = O>>(
        &mut self,
        block: &B,
        live_in: &[Place],
        live_out: &[Place],
        options: &Options,
    ) -> Result<&Schedule, Error> {
        self.engine.run_block(self.machine.tables(), block, Some((live_in, live_out)), options)
    }

    /// Orders every block of a kernel, with liveness worked out between them.
    ///
    /// The blocks share the register limits: if one block cannot be brought within them, the others
    /// may use as many registers as it does. Unless the options give a limit, the scheduler also
    /// chooses among the machine's register modes, and takes a larger mode only to avoid a spill or
    /// for a clear gain in speed.
    ///
    /// ```
    /// use gensched::machines::gen9;
    /// use gensched::{Kernel, Options, Place, Scheduler, block};
    ///
    /// let [at, x, y, sum] = [0, 1, 2, 3].map(|index| Place::value(index, 64));
    /// let mut kernel = Kernel::new();
    /// kernel.push(block! { gen9;
    ///     %x = load.global(16) %at;
    ///     %sum = add(16) %x, 1;
    ///     %y = load.global(16) %at;
    ///     %sum = add(16) %sum, %y;
    /// }, [1]);
    /// kernel.push(block! { gen9; store.global(16) %at, %sum; }, []);
    ///
    /// let mut scheduler = Scheduler::new(&gen9::MACHINE);
    /// let result = scheduler.schedule_kernel(&kernel, &Options::new().registers(6))?;
    /// assert_eq!(result.blocks()[0].cycles_after(), 428);
    /// assert_eq!(result.peak_after().registers(), 6);
    /// # Ok::<(), gensched::Error>(())
    /// ```
    pub fn schedule_kernel<K>(
        &mut self,
        kernel: &K,
        options: &Options,
    ) -> Result<KernelSchedule, Error>
    where
        K: BlockViews<Opcode = O>,
    {
        Ok(self.run(kernel, &Job { options, frame: Frame::default(), waits: None })?.schedule)
    }

    /// Works as [`Self::schedule_kernel`], for allocated code on a machine with a software
    /// scoreboard. The result is finished code: each step with its waits, and the lines that only
    /// wait.
    ///
    /// The blocks must be in the order in which they are laid out. State each instruction's pipe,
    /// unless its opcode determines the pipe.
    ///
    /// ```
    /// use gensched::machines::xe_hpg::{MACHINE, Opcode, r};
    /// use gensched::{Block, Instruction, Kernel, Operand, Options, Scheduler, check_waits};
    ///
    /// let add = Instruction::new(Opcode::Add, 8).in_pipe(MACHINE.pipe("float").unwrap());
    /// let mut block = Block::new();
    /// block.push(Instruction::new(Opcode::LoadGlobal, 8), [Operand::write(r(2)), Operand::read(r(1))]);
    /// block.push(add, [Operand::write(r(3)), Operand::read(r(2))]);
    /// let mut kernel = Kernel::new();
    /// kernel.push(block, []);
    ///
    /// let waits = Scheduler::new(&MACHINE).schedule_with_waits(&kernel, &Options::new())?;
    /// let [load, add] = waits.block(0) else { panic!("no line should only wait") };
    /// assert_eq!(add.wait().results(), 1 << load.wait().token().unwrap());
    /// check_waits(&MACHINE, &kernel, &waits)?;
    /// # Ok::<(), gensched::Error>(())
    /// ```
    pub fn schedule_with_waits<K>(
        &mut self,
        kernel: &K,
        options: &Options,
    ) -> Result<KernelWaits, Error>
    where
        K: BlockViews<Opcode = O>,
    {
        let lacking = || Error::general(format!("{} has no scoreboard", self.machine.name()));
        let waits = Some(self.written_waits.ok_or_else(lacking)?);
        Ok(self.run_and_replay(kernel, &Job { options, frame: Frame::default(), waits })?.finished)
    }

    /// Works as [`Self::schedule_kernel`] on allocated code, but gives temporaries other registers
    /// where that makes the kernel faster. With a software scoreboard it also writes the waits, as
    /// [`Self::schedule_with_waits`] does.
    ///
    /// It uses the registers below [`Options::registers`], by default those of the smallest mode that
    /// holds the kernel. The blocks must be in the order in which they are laid out. Mark the
    /// instructions that are [`unmasked`](crate::Instruction::unmasked), and the operands that are
    /// [`fixed`](crate::Operand::fixed) or [tied](crate::Operand::tied_to_previous).
    ///
    /// ```
    /// use gensched::{Blocks, Kernel, Options, Scheduler, block, check_renamed, machines::gen9};
    ///
    /// let mut kernel = Kernel::new();
    /// kernel.push(block! { gen9 simd 8;
    ///     r10 = load.global(8) r2;
    ///     r4 = add(8) r4, r10;
    ///     r10 = load.global(8) r3;
    ///     r4 = add(8) r4, r10;
    /// }, []);
    ///
    /// let renamed = Scheduler::new(&gen9::MACHINE).schedule_renamed(&kernel, &Options::new())?;
    /// check_renamed(&gen9::MACHINE, &kernel, &renamed)?;
    /// let result = renamed.operands(0, kernel.block(0), 0).next().unwrap();
    /// assert_ne!(result.place(), gen9::r(10));
    /// # Ok::<(), gensched::Error>(())
    /// ```
    pub fn schedule_renamed<K>(&mut self, kernel: &K, options: &Options) -> Result<Renamed, Error>
    where
        K: BlockViews<Opcode = O>,
    {
        let frame = Frame { registers: options.registers[GENERAL], ..Frame::default() };
        let options = &Options { renames: true, ..options.clone() };
        self.run_and_replay(kernel, &Job { options, frame, waits: self.written_waits })
    }

    /// Does the same as [`Self::schedule_renamed`], and aims at an execution unit that is full of threads,
    /// unless [`Options::objective`] says otherwise. For that it may also rename the values that cross
    /// blocks, and remove an [exact copy](crate::Instruction::exact_copy) or give it another form. The caller
    /// must apply [`Renamed::is_removed`] and [`Renamed::form`], as well as the new operands.
    ///
    /// ```
    /// use gensched::machines::gen9::{MACHINE, Opcode, r};
    /// use gensched::{Block, Instruction, Kernel, Operand, Options, Scheduler, check_renamed};
    ///
    /// let mut block = Block::new().with_dispatch_width(8);
    /// let mut push = |instruction, to, from| block.push(instruction, [Operand::write(r(to)), Operand::read(r(from))]);
    /// push(Instruction::new(Opcode::Add, 8), 3, 2);
    /// push(Instruction::new(Opcode::Mov, 8).exact_copy(), 4, 3);
    /// push(Instruction::new(Opcode::Add, 8), 5, 4);
    /// block.push(Instruction::new(Opcode::Eot, 8), [Operand::read(r(5))]);
    /// let mut kernel = Kernel::new();
    /// kernel.push(block, []);
    ///
    /// let result = Scheduler::new(&MACHINE).rewrite(&kernel, &Options::new())?;
    /// check_renamed(&MACHINE, &kernel, &result)?;
    /// assert!(result.is_removed(0, 1));
    /// # Ok::<(), gensched::Error>(())
    /// ```
    pub fn rewrite<K>(&mut self, kernel: &K, options: &Options) -> Result<Renamed, Error>
    where
        K: BlockViews<Opcode = O>,
    {
        let objective = Some(options.objective.unwrap_or_default());
        self.schedule_renamed(
            kernel,
            &Options { objective, reallocates: true, reforms: true, ..options.clone() },
        )
    }

    /// Runs the engine on a kernel. Every call that schedules a kernel comes through here.
    pub(crate) fn run(
        &mut self,
        kernel: &impl BlockViews,
        job: &Job<'_>,
    ) -> Result<Outcome, Error> {
        self.engine.run(self.machine.tables(), kernel, job)
    }

    fn run_and_replay(
        &mut self,
        kernel: &impl BlockViews,
        job: &Job<'_>,
    ) -> Result<Renamed, Error> {
        let Outcome { schedule, edits } = self.run(kernel, job)?;
        let Replayed { lines, changes, .. } = replay(self.engine.input(), &[], &edits)?;
        let blocks = job.waits.map_or(Vec::new(), |_| WaitedStep::all_decoded(&lines));
        Ok(Renamed { finished: KernelWaits { schedule, blocks }, changes })
    }
}
