//! From a block to an order: build the graph, try strategies, keep the best.

mod block;
mod bound;
mod candidates;
mod clock;
mod exact;
mod guard;
mod kernel;
mod limited;
mod list;
mod markers;
mod measure;
mod named;
mod options;
mod pad;
mod polish;
mod problem;
mod random;
mod result;
mod search;
mod slots;
mod split_messages;
mod squeeze;
mod strategy;
mod walker;

use crate::analysis::Solver;
use crate::analysis::pressure::{Boundary, Crossing};
use crate::graph::VALUE_SHIFT;
use crate::ir::effects::validate;
use crate::{AnyOpcode, Error, Instructions, Machine, MachineOpcode, Place, limits};
use block::Engine;
#[cfg(feature = "cli")]
pub use clock::Clock;
pub use exact::Pruning;
pub use options::{Effort, Goal, Options, Strategy, without};
pub use result::{KernelSchedule, Schedule, Step};

/// Schedules blocks for one machine. Keep it between calls: it reuses its memory.
///
/// The same input and options always give the same result.
pub struct Scheduler<O = AnyOpcode> {
    machine: Machine<O>,
    engine: Engine,
    solver: Solver,
    crossings: Vec<Crossing>,
    passing: Vec<(u32, u8, u16)>,
    schedule: Schedule,
}

impl<O: MachineOpcode> Scheduler<O> {
    /// A scheduler for `machine`.
    pub fn new(machine: &Machine<O>) -> Self {
        Self {
            machine: machine.clone(),
            engine: Engine::new(machine.tables()),
            solver: Solver::default(),
            crossings: Vec::new(),
            passing: Vec::new(),
            schedule: Schedule::default(),
        }
    }

    /// Orders one block. After allocation, the result is never slower than the input.
    ///
    /// Of virtual registers, those that the block reads before it writes are taken to be live in,
    /// and none to be live out. [`Self::schedule_between`] takes the real sets.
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
        self.schedule_block(block, None, options)
    }

    /// Orders one block before allocation, given the virtual registers that are live where it
    /// starts and where it ends. `live_out` may name parts of values.
    ///
    /// A block within the register limit never gets slower. One over it is brought as near to it
    /// as can be, even at a cost in cycles.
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
        self.schedule_block(block, Some((live_in, live_out)), options)
    }

    #[inline(never)]
    fn schedule_block<B: Instructions<Opcode = O>>(
        &mut self,
        block: &B,
        live: Option<(&[Place], &[Place])>,
        options: &Options,
    ) -> Result<&Schedule, Error> {
        let Self { machine, engine, crossings, passing, schedule, .. } = self;
        let tables = machine.tables();
        engine.builder.build(tables, block)?;
        let (live_in, live_out) = live.unwrap_or_default();
        for place in live_in.iter().chain(live_out).filter(|place| place.is_virtual) {
            validate(tables, place)
                .map_err(|cause| Error::general(format!("among the live values, {cause}")))?;
        }
        crossings.clear();
        passing.clear();
        let entering = live_in.iter().filter_map(Place::value_index);
        crossings.extend(entering.map(|value| Crossing {
            value,
            written_on_entry: true,
            ..Crossing::default()
        }));
        for place in live_out.iter().filter(|place| place.is_virtual) {
            place.for_each_cell(VALUE_SHIFT, |cell, live_out| {
                crossings.push(Crossing {
                    value: place.value,
                    cell: cell as u16,
                    live_out,
                    ..Crossing::default()
                });
            });
            passing.extend(engine.builder.value(place.value).is_none().then_some((
                place.value,
                place.file,
                place.value_bytes,
            )));
        }
        passing.sort_unstable();
        passing.dedup();
        let mut boundary =
            Boundary { crossings, assumes_inputs: live.is_none(), ..Boundary::default() };
        for &(_, file, bytes) in passing.iter() {
            let through = &mut boundary.through[usize::from(file)];
            *through = limits::LIVE_BYTES.min(*through + i32::from(bytes));
        }
        let limit = options
            .limit_in_bytes(tables, options.registers.unwrap_or(tables.files[0].allocatable));
        engine.schedule(tables, block, &boundary, (options, Some(limit)), schedule)?;
        Ok(schedule)
    }
}
