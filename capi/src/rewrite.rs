//! Reads what `GENSCHED_REWRITE` has done beyond orders and registers.

use std::mem::MaybeUninit;

use engine::{Instructions, Pace};

use crate::arguments::{given, put, unknown};
use crate::error::{GenschedError, attempt};
use crate::result::{GenschedResult, Outcome};

/// What has become of one instruction.
#[repr(C)]
pub struct GenschedRewrite {
    /// If `has_new_form`, this is the number of the pipe that the instruction must now be encoded for.
    pub pipe: u32,
    pub has_new_form: bool,
    /// The instruction is a copy that is no longer needed, and is in no line of the result.
    pub is_removed: bool,
}

/// Says whether an instruction is removed or has a new form. Only `GENSCHED_REWRITE` does either.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_result_rewrite(
    result: Option<&GenschedResult>,
    block: usize,
    instruction: usize,
    out: Option<&mut MaybeUninit<GenschedRewrite>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let GenschedResult { code, outcome, .. } = given(result, "result")?;
        if instruction >= code.get(block)?.instruction_count() {
            return Err(unknown("instruction", instruction));
        }
        let (form, is_removed) = match outcome {
            Outcome::Renamed(it) => (
                it.form(&code.numbered.machine, block, instruction),
                it.is_removed(block, instruction),
            ),
            _ => (None, false),
        };
        let pipe = form.map_or(0, |(_, pipe)| code.numbered.number_of(pipe));
        put(out, GenschedRewrite { pipe, has_new_form: form.is_some(), is_removed })
    })
}

/// A kernel's modelled cycles with its loops counted. Each array has the input's figure, then the result's.
#[repr(C)]
pub struct GenschedPace {
    /// The cycles that a full unit takes for each thread, if loads hit the caches.
    pub full_unit: [u64; 2],
    /// The same, if every load misses the caches.
    pub full_unit_missing: [u64; 2],
    /// The cycles that one thread takes on an idle unit.
    pub one_thread: [u64; 2],
    /// The number of threads of a unit. It is 0, like all the rest, if the kernel was not timed in this way.
    pub threads: u32,
}

/// Gives the figures by which a renamed or rewritten kernel was chosen for an objective. A kernel with
/// virtual registers has them too, if an objective was set.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_result_pace(
    result: Option<&GenschedResult>,
    out: Option<&mut MaybeUninit<GenschedPace>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let paces = match &given(result, "result")?.outcome {
            Outcome::Orders(orders) => orders.paces().unwrap_or_default(),
            Outcome::Renamed(renamed) => renamed.paces().unwrap_or_default(),
            _ => Default::default(),
        };
        let [full_unit, full_unit_missing, one_thread] =
            [Pace::full_unit, Pace::full_unit_missing, Pace::one_thread]
                .map(|of| paces.each_ref().map(of));
        put(
            out,
            GenschedPace { full_unit, full_unit_missing, one_thread, threads: paces[1].threads() },
        )
    })
}
