//! Sends each launch to a version of its kernel, and under `tune` collects its time.

use std::sync::{Mutex, Once};

use super::api::{self, SUCCESS, Table, hook, items, one};
use super::kernels::{Kernel, find};
use crate::wire::Launch;
use crate::{Handle, guarded, link, locked, turns};

/// The launches whose times have not been read yet, each with a reference to its event.
static PENDING: Mutex<Vec<(Handle, Launch)>> = Mutex::new(Vec::new());

/// Launches the original in place of a version that the driver has refused with `status`. Intel's driver, for
/// one, may forget in a binary that work groups of unequal sizes were allowed.
fn launch_original(kernel: &Kernel, status: i32, launch: impl FnOnce(Handle) -> i32) -> i32 {
    let status = kernel.ready(0).map_or(status, launch);
    if status == SUCCESS {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| {
            link::tell_problem("OpenCL", "the driver refused a launch of a scheduled kernel")
        });
    }
    status
}

unsafe extern "C" fn launch_ours(
    queue: Handle,
    held: Handle,
    dimensions: u32,
    offsets: *const usize,
    work: *const usize,
    group: *const usize,
    count: u32,
    waits: *const Handle,
    event: *mut Handle,
) -> i32 {
    let launch = |kernel| unsafe {
        api::EnqueueNDRangeKernel(
            queue, kernel, dimensions, offsets, work, group, count, waits, event,
        )
    };
    match launch(held) {
        SUCCESS => SUCCESS,
        status => find(held).map_or(status, |it| launch_original(&it, status, launch)),
    }
}

unsafe extern "C" fn launch_in_turn(
    queue: Handle,
    held: Handle,
    dimensions: u32,
    offsets: *const usize,
    work: *const usize,
    group: *const usize,
    count: u32,
    waits: *const Handle,
    event: *mut Handle,
) -> i32 {
    let launch = |kernel, event| unsafe {
        api::EnqueueNDRangeKernel(
            queue, kernel, dimensions, offsets, work, group, count, waits, event,
        )
    };
    let chosen = guarded(|| {
        let kernel = find(held).filter(|_| (1..=3).contains(&dimensions))?;
        let device: Handle = one(api::GetCommandQueueInfo, queue, api::QUEUE_DEVICE)?;
        let at = kernel.versions.devices.iter().position(|it| it.0 == device)?;
        let (offer, index) = (&kernel.versions.devices[at].1, kernel.indices[at]?);
        let size = [work, group].map(|it| unsafe { items(it, dimensions as usize) });
        let turn = turns::next(offer.number, index as u64, size, &offer.kernels[index].versions);
        Some((kernel.ready(turn.version)?, turn, kernel))
    });
    let Some((twin, turn, kernel)) = chosen else { return launch(held, event) };
    let mut own_event = 0;
    match launch(twin, &raw mut own_event) {
        SUCCESS => {}
        status if twin == held => return status,
        status => return launch_original(&kernel, status, |it| launch(it, event)),
    }
    if !event.is_null() {
        unsafe { (*event, _) = (own_event, api::RetainEvent(own_event)) };
    }
    static FIRST: Once = Once::new();
    FIRST.call_once(|| turns::at_exit(|| collect(true)));
    let waiting = {
        let mut pending = locked(&PENDING);
        pending.push((own_event, turn));
        pending.len()
    };
    // This keeps the cost of collecting in proportion, however many launches are in flight.
    if waiting >= 64 && waiting.is_power_of_two() {
        collect(false);
    }
    SUCCESS
}

/// Reads the times of the launches that have ended. It never waits for one.
fn collect(is_last_chance: bool) {
    let (mut pending, mut timed) = (std::mem::take(&mut *locked(&PENDING)), Vec::new());
    pending.retain(|(event, launch)| {
        // The status counts down to 0, and an error is below that.
        let status =
            one(api::GetEventInfo, *event, api::EVENT_COMMAND_EXECUTION_STATUS).unwrap_or(0);
        if status <= 0 {
            let time = |name| one::<u64>(api::GetEventProfilingInfo, *event, name);
            let times = time(api::PROFILING_COMMAND_START).zip(time(api::PROFILING_COMMAND_END));
            let nanoseconds =
                times.and_then(|(start, end)| end.checked_sub(start)).filter(|_| status == 0);
            timed.extend(nanoseconds.map(|nanoseconds| Launch { nanoseconds, ..*launch }));
            unsafe { api::ReleaseEvent(*event) };
        }
        status > 0
    });
    locked(&PENDING).extend(pending);
    turns::report(timed, is_last_chance);
}

/// Says whether the layer holds a reference to an event.
pub fn is_pending(event: Handle) -> bool {
    locked(&PENDING).iter().any(|it| it.0 == event)
}

unsafe extern "C" fn finish(queue: Handle) -> i32 {
    let status = unsafe { api::Finish(queue) };
    collect(false);
    status
}

unsafe extern "C" fn wait(count: u32, events: *const Handle) -> i32 {
    let status = unsafe { api::WaitForEvents(count, events) };
    collect(false);
    status
}

unsafe extern "C" fn release_queue(queue: Handle) -> i32 {
    collect(true);
    unsafe { api::ReleaseCommandQueue(queue) }
}

pub fn add_hooks(table: &mut Table, tunes: bool) {
    hook::EnqueueNDRangeKernel(table, if tunes { launch_in_turn } else { launch_ours });
    if tunes {
        hook::Finish(table, finish);
        hook::WaitForEvents(table, wait);
        hook::ReleaseCommandQueue(table, release_queue);
    }
}
