//! Times finished kernels on a whole execution unit.

use sched_desc::tables::Tables;

use super::result::KernelSchedule;
use crate::analysis::Flow;
use crate::effects::{Effects, LoweredBlock};
use crate::error::Error;
use crate::graph::{Builder, Costs, TimedBlocks, in_graph_order};
use crate::hooks::{AllocatedKernel, WaitScheme};
use crate::ir::{Exit, Line, Step};
use crate::model::{Code, Interlocked, Pace, Simulator, WaitClock, threads_with};

/// What timing needs to know of a kernel, whichever version of it is timed.
#[derive(Clone, Copy)]
pub struct Pacer<'a> {
    pub tables: &'a Tables,
    pub costs: Costs,
    pub flow: &'a Flow,
    pub exits: &'a [Exit],
    pub waits: Option<&'a dyn WaitScheme>,
    /// How often each block is taken to run.
    pub weights: &'a [u64],
    /// The number of general registers that the kernel runs with.
    pub registers: u32,
}

impl Pacer<'_> {
    /// Returns the pace of the kernel with these `effects` and `lines`, and the cycles of each block timed
    /// apart. Returns `None` if the kernel has no pace.
    pub fn time(
        &self,
        effects: &Effects,
        lines: &[Vec<Line>],
    ) -> Result<Option<(Pace, Vec<u64>)>, Error> {
        let Self { tables, flow, exits, .. } = *self;
        if tables.throughput.is_none() {
            return Ok(None);
        }
        // Memory keeps its own order, so a thread never stalls for a dependence through it.
        let in_registers = &effects.without_memory(tables);
        let (times, real_times) = (self.times(effects, lines)?, &self.times(in_registers, lines)?);
        let scheme = self
            .waits
            .map(|it| it.bind(AllocatedKernel { tables, effects, flow, exits }))
            .transpose()?;
        let new_clock = || -> Box<dyn WaitClock + '_> {
            scheme.as_ref().map_or(Box::new(Interlocked), |it| it.clock())
        };
        let code =
            Code { tables, effects: in_registers, times: real_times, lines, new_clock: &new_clock };
        let (mut simulator, mut clock) = (Simulator::default(), new_clock());
        let cycles = lines.iter().enumerate().map(|(at, lines)| {
            clock.enter(at);
            simulator.cycles(tables, times.block(at), lines.iter().copied(), clock.as_mut()) as u64
        });
        Ok(Pace::of(code, self.weights, threads_with(tables, self.registers))
            .map(|it| (it, cycles.collect())))
    }

    /// Returns the pace of a kernel before allocation, in its input order and in the new one. The input has the
    /// threads of the result, unless its peak needs a larger mode.
    pub fn time_orders(
        &self,
        effects: &Effects,
        schedule: &KernelSchedule,
    ) -> Result<Option<[Pace; 2]>, Error> {
        let as_written = |it: LoweredBlock<'_>| {
            (0..it.instructions.len()).map(|at| Line::plain(Step::Instruction(at))).collect()
        };
        let input =
            Self { registers: self.registers.max(schedule.peak_before().registers()), ..*self };
        let before = input.time(effects, &effects.blocks().map(as_written).collect::<Vec<_>>())?;
        let after = self.time(
            effects,
            &schedule.blocks.iter().map(|it| Line::all_plain(&it.order)).collect::<Vec<_>>(),
        )?;
        Ok(before.zip(after).map(|(before, after)| [before.0, after.0]))
    }

    fn times(&self, effects: &Effects, lines: &[Vec<Line>]) -> Result<TimedBlocks, Error> {
        let (tables, mut builder, mut times) =
            (self.tables, Builder::new(self.tables, self.costs), TimedBlocks::default());
        for (block, lines) in effects.blocks().zip(lines) {
            times.push(
                builder.build_in_order(tables, &block, &in_graph_order(tables, &block, lines))?,
                &block,
            );
        }
        Ok(times)
    }
}
