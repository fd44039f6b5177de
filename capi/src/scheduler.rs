//! Creates schedulers, sets their options, and runs them.

use std::mem::MaybeUninit;
use std::sync::Arc;

use engine::{Effort, Goal, Objective, Options, Place, Scheduler};

use crate::arguments::{array, choose, given, put};
use crate::code::GenschedPlace;
use crate::error::{GenschedError, attempt};
use crate::kernel::{Code, GenschedKernel};
use crate::machine::{GenschedMachine, Numbered};
use crate::result::{GenschedResult, Outcome};

/// A scheduler, which holds the options and memory that it reuses. Keep one for each thread.
pub struct GenschedScheduler {
    pub(crate) numbered: Arc<Numbered>,
    options: Options,
    /// The engine's scheduler. It is taken out while it works, so that a panic drops it and no
    /// half-updated scheduler is used again.
    idle: Option<Scheduler>,
}

impl GenschedScheduler {
    fn run(
        &mut self,
        code: &Arc<Code>,
        job: impl FnOnce(&mut Scheduler, &Options) -> Result<Outcome, GenschedError>,
    ) -> Result<Box<GenschedResult>, GenschedError> {
        let machine = &self.numbered.machine;
        if *machine != code.numbered.machine {
            return Err(GenschedError::of_argument("the kernel is for another machine".into()));
        }
        let mut scheduler = self.idle.take().unwrap_or_else(|| Scheduler::new(machine));
        let outcome = job(&mut scheduler, &self.options);
        self.idle = Some(scheduler);
        Ok(Box::new(GenschedResult::new(code.clone(), outcome?)))
    }

    pub(crate) fn change(&mut self, change: impl FnOnce(Options) -> Options) {
        self.options = change(std::mem::take(&mut self.options));
    }
}

/// Creates a scheduler for a machine, with the default options.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_scheduler_new(
    machine: Option<&GenschedMachine>,
    out: Option<&mut MaybeUninit<Box<GenschedScheduler>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let numbered = given(machine, "machine")?.0.clone();
        put(out, Box::new(GenschedScheduler { numbered, options: Options::new(), idle: None }))
    })
}

/// Minimise cycles, within the register limits. This is the default.
pub const GENSCHED_GOAL_LATENCY: u32 = 0;
/// Minimise the peak of live registers.
pub const GENSCHED_GOAL_PRESSURE: u32 = 1;
/// Minimise the cycles of a kernel that another scheduler has already ordered. The kernel keeps the
/// register mode of that order, and a block changes only for a clear gain.
pub const GENSCHED_GOAL_REFINE: u32 = 3;

/// Sets what to minimise before register allocation. `goal` is a `GENSCHED_GOAL_` constant.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_scheduler_set_goal(
    scheduler: Option<&mut GenschedScheduler>,
    goal: u32,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        // Released programs count on 2 being refused.
        let goal = match goal {
            GENSCHED_GOAL_REFINE => Goal::Refine,
            _ => choose(&[Goal::Latency, Goal::Pressure], goal, "goal")?,
        };
        given(scheduler, "scheduler").map(|it| it.change(|options| options.goal(goal)))
    })
}

/// Run a few passes. This is the default.
pub const GENSCHED_EFFORT_DEFAULT: u32 = 0;
/// Run one pass, for just-in-time use.
pub const GENSCHED_EFFORT_FAST: u32 = 1;
/// Search by branch and bound, for a fixed number of steps.
pub const GENSCHED_EFFORT_OPTIMAL: u32 = 2;

/// Sets how long to look for a better order. `effort` is a `GENSCHED_EFFORT_` constant.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_scheduler_set_effort(
    scheduler: Option<&mut GenschedScheduler>,
    effort: u32,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let effort = choose(&[Effort::Default, Effort::Fast, Effort::Optimal], effort, "effort")?;
        given(scheduler, "scheduler").map(|it| it.change(|options| options.effort(effort)))
    })
}

/// Be fast on an execution unit that is full of threads.
pub const GENSCHED_OBJECTIVE_FULL_UNIT: u32 = 0;
/// Be fast for one thread, as in a launch that is too small to fill the GPU.
pub const GENSCHED_OBJECTIVE_ONE_THREAD: u32 = 1;

/// Sets what finished code should be fast at. `objective` is a `GENSCHED_OBJECTIVE_` constant.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_scheduler_set_objective(
    scheduler: Option<&mut GenschedScheduler>,
    objective: u32,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let objective =
            choose(&[Objective::FullUnit, Objective::OneThread], objective, "objective")?;
        given(scheduler, "scheduler").map(|it| it.change(|options| options.objective(objective)))
    })
}

/// Sets how many registers of a file may be live at once. The default is as many as the machine can
/// allocate. Renaming uses only the general registers whose numbers are below the limit.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_scheduler_set_registers(
    scheduler: Option<&mut GenschedScheduler>,
    file: u32,
    registers: u32,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let scheduler = given(scheduler, "scheduler")?;
        let file = choose(&scheduler.numbered.files, file, "file")?;
        scheduler.change(|options| options.registers_in_file_of(file, registers));
        Ok(())
    })
}

/// Find an order for each block. A kernel with virtual registers is scheduled as before register
/// allocation, and any other as after it.
pub const GENSCHED_ORDER: u32 = 0;
/// Find the orders and write their waits. This is for allocated code on a machine with a software scoreboard.
pub const GENSCHED_WAITS: u32 = 1;
/// Find the orders and new registers for temporaries, in allocated code. On a machine with a
/// scoreboard, write the waits too.
pub const GENSCHED_RENAME: u32 = 2;
/// Do the same, and aim at an execution unit that is full of threads. This may also rename the values that
/// cross blocks, and remove or reform an exact copy, so the caller must apply `gensched_result_rewrite`.
pub const GENSCHED_REWRITE: u32 = 3;

/// Schedules every block. `job` is `GENSCHED_ORDER`, `GENSCHED_WAITS`, `GENSCHED_RENAME` or
/// `GENSCHED_REWRITE`.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_schedule(
    scheduler: Option<&mut GenschedScheduler>,
    kernel: Option<&GenschedKernel>,
    job: u32,
    out: Option<&mut MaybeUninit<Box<GenschedResult>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let code = &given(kernel, "kernel")?.code;
        let job = choose(
            &[GENSCHED_ORDER, GENSCHED_WAITS, GENSCHED_RENAME, GENSCHED_REWRITE],
            job,
            "job",
        )?;
        let result = given(scheduler, "scheduler")?.run(code, |scheduler, options| {
            Ok(match job {
                GENSCHED_REWRITE => Outcome::Renamed(scheduler.rewrite(&**code, options)?),
                GENSCHED_ORDER => Outcome::Orders(scheduler.schedule_kernel(&**code, options)?),
                GENSCHED_WAITS => Outcome::Waits(scheduler.schedule_with_waits(&**code, options)?),
                _ => Outcome::Renamed(scheduler.schedule_renamed(&**code, options)?),
            })
        });
        put(out, result?)
    })
}

/// Schedules one block alone, given the virtual registers that are live at its start and at its end.
/// The result holds only that block, under the index that it has in the kernel.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_schedule_block(
    scheduler: Option<&mut GenschedScheduler>,
    kernel: Option<&GenschedKernel>,
    block: usize,
    live_in: *const GenschedPlace,
    live_in_count: usize,
    live_out: *const GenschedPlace,
    live_out_count: usize,
    out: Option<&mut MaybeUninit<Box<GenschedResult>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let code = &given(kernel, "kernel")?.code;
        let read = |places: &[GenschedPlace]| -> Result<Vec<Place>, _> {
            places.iter().map(|it| it.read(&code.numbered.files)).collect()
        };
        let live_in = read(unsafe { array(live_in, live_in_count, "live_in") }?)?;
        let live_out = read(unsafe { array(live_out, live_out_count, "live_out") }?)?;
        let result = given(scheduler, "scheduler")?.run(code, |scheduler, options| {
            let schedule =
                scheduler.schedule_between(code.get(block)?, &live_in, &live_out, options);
            let schedule = schedule.map_err(|error| GenschedError::in_block(error, block))?;
            Ok(Outcome::Block(block, schedule.clone()))
        });
        put(out, result?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gensched_scheduler_free(scheduler: Option<Box<GenschedScheduler>>) {
    drop(scheduler);
}
