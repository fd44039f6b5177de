//! Schedules all the blocks of a kernel under one register limit, and chooses its register mode.

use sched_desc::tables::{Mode, Tables};

use super::{Effort, Goal, KernelSchedule, Options, Schedule, Scheduler};
use crate::{Blocks, Error, Instructions, MachineOpcode, Pressure};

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
        let modes = if options.registers.is_none() { &tables.modes[..] } else { &[] };
        let default = modes.first().map_or(tables.files[0].allocatable, |mode| mode.registers);
        let (mut best, mut was_limited) =
            self.within(kernel, options, options.registers.unwrap_or(default))?;
        let mut threads = modes.first().map_or(1, |mode| mode.threads);
        for mode in modes.iter().skip(1) {
            let spills = best.peak_after().registers() > best.registers;
            let mut larger = None;
            if was_limited && options.effective_goal() == Goal::Latency {
                let result;
                (result, was_limited) = self.within(kernel, options, mode.registers)?;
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
        options: &Options,
        registers: u32,
    ) -> Result<(KernelSchedule, bool), Error>
    where
        K: Blocks<Block: Instructions<Opcode = O>>,
    {
        let Self { machine, engine, solver, .. } = self;
        let tables: &Tables = machine.tables();
        let mut blocks = vec![Schedule::default(); kernel.block_count()];
        let (mut is_solved, mut unsolved) = (false, 0);
        let mut run = |at: usize, limit: i32, schedule: &mut Schedule| {
            engine.builder.build(tables, kernel.block(at)).map_err(|error| error.in_block(at))?;
            // Liveness is needed only once a value turns up. Earlier blocks just pass values on.
            if !is_solved && !engine.builder.graph.values.is_empty() {
                solver.solve(tables, kernel)?;
                (is_solved, unsolved) = (true, at);
            }
            let boundary = if is_solved { solver.boundary(at) } else { Default::default() };
            let limit =
                options.blocks.as_ref().is_none_or(|chosen| chosen.contains(&at)).then_some(limit);
            let done =
                engine.schedule(tables, kernel.block(at), &boundary, (options, limit), schedule);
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
        for (at, schedule) in blocks.iter_mut().enumerate().take(unsolved).filter(|_| is_solved) {
            let passing = Pressure::new(tables, solver.boundary(at).through);
            (schedule.peak_before, schedule.peak_after) = (passing, passing);
        }
        Ok((KernelSchedule { blocks, registers }, !limited.is_empty()))
    }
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
