//! Schedules all the blocks of a kernel under one register limit, and chooses its register mode.

use sched_desc::tables::{Mode, Tables};

use super::{Effort, Goal, KernelSchedule, Options, Schedule, Scheduler};
use crate::{Blocks, Error, Instructions, MachineOpcode};

impl<O: MachineOpcode> Scheduler<O> {
    /// Orders every block of a kernel, with liveness worked out between them.
    ///
    /// The blocks share one register limit: if one cannot be brought within it, the others may use
    /// as much. Unless the options give a limit, it also chooses among the machine's register
    /// modes, and takes a larger one only to avoid a spill or for a clear gain in speed.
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
    #[inline(never)]
    pub fn schedule_kernel<K>(
        &mut self,
        kernel: &K,
        options: &Options,
    ) -> Result<KernelSchedule, Error>
    where
        K: Blocks<Block: Instructions<Opcode = O>>,
    {
        let machine = self.machine.clone();
        let tables = machine.tables();
        let has_values = (0..kernel.block_count()).any(|at| has_values(kernel.block(at)));
        if has_values {
            self.solver.solve(tables, kernel)?;
        }
        let modes = if has_values && options.registers.is_none() { &tables.modes[..] } else { &[] };
        let default = modes.first().map_or(tables.files[0].allocatable, |mode| mode.registers);
        let (mut best, mut was_limited) =
            self.within(kernel, has_values, options, options.registers.unwrap_or(default))?;
        let mut threads = modes.first().map_or(1, |mode| mode.threads);
        for mode in modes.iter().skip(1) {
            let spills = best.peak_after().registers() > best.registers;
            let mut larger = None;
            if was_limited && options.effective_goal() == Goal::Latency {
                let result;
                (result, was_limited) = self.within(kernel, has_values, options, mode.registers)?;
                larger = Some(result)
                    .filter(|larger| spills || is_clear_gain(&best, threads, larger, mode));
            }
            if larger.is_some() || spills {
                best = KernelSchedule { registers: mode.registers, ..larger.unwrap_or(best) };
                threads = mode.threads;
            }
        }
        Ok(best)
    }

    /// Also returns whether the limit may have cost cycles.
    fn within<K>(
        &mut self,
        kernel: &K,
        has_values: bool,
        options: &Options,
        registers: u32,
    ) -> Result<(KernelSchedule, bool), Error>
    where
        K: Blocks<Block: Instructions<Opcode = O>>,
    {
        let Self { machine, engine, solver, .. } = self;
        let tables: &Tables = machine.tables();
        let mut blocks = vec![Schedule::default(); kernel.block_count()];
        let mut run = |at: usize, limit: i32, schedule: &mut Schedule| {
            let boundary = if has_values { solver.boundary(at) } else { Default::default() };
            let limit =
                options.blocks.as_ref().is_none_or(|chosen| chosen.contains(&at)).then_some(limit);
            let built = engine.builder.build(tables, kernel.block(at));
            let done = built.and_then(|()| {
                engine.schedule(tables, kernel.block(at), &boundary, (options, limit), schedule)
            });
            done.map(|()| limit.is_some() && engine.search.was_limited)
                .map_err(|error| error.in_block(at))
        };
        // For a proof of the lowest peak, each block stands alone.
        let proves_peaks =
            options.effort == Effort::Optimal && options.effective_goal() == Goal::Pressure;
        let shares = options.strategy.is_none() && !proves_peaks;
        let mut limit = options.limit_in_bytes(tables, registers);
        let mut limited = Vec::new();
        for (at, schedule) in blocks.iter_mut().enumerate() {
            let was_limited = run(at, limit, schedule)?;
            if shares {
                limit =
                    limit.max((schedule.peak_after().registers() * tables.files[0].bytes) as i32);
            }
            limited.extend(was_limited.then_some((at, limit)));
        }
        for &(at, _) in
            limited.iter().filter(|(_, used)| *used < limit && options.effort != Effort::Fast)
        {
            let mut again = Schedule::default();
            run(at, limit, &mut again)?;
            if (options.effective_goal() == Goal::Pressure
                || again.cycles_after <= blocks[at].cycles_after)
                && again.peak_after.levels[0] <= limit
            {
                blocks[at] = again;
            } else {
                (blocks[at].lower_bound, blocks[at].optimal) =
                    (again.lower_bound.min(blocks[at].cycles_after), false);
            }
        }
        Ok((KernelSchedule { blocks, registers }, !limited.is_empty()))
    }
}

fn has_values(block: &impl Instructions) -> bool {
    (0..block.instruction_count())
        .any(|index| block.operands(index).any(|operand| operand.place.is_virtual))
}

/// Fewer threads hide less of each other's stalls, so each must make up for those lost.
fn is_clear_gain(
    smaller: &KernelSchedule,
    threads: u32,
    larger: &KernelSchedule,
    mode: &Mode,
) -> bool {
    let cycles =
        |result: &KernelSchedule| result.blocks.iter().map(Schedule::cycles_after).sum::<u64>();
    let makes_up = cycles(larger) * u64::from(threads) < cycles(smaller) * u64::from(mode.threads);
    makes_up && cycles(larger) * 4 <= cycles(smaller) * 3
}
