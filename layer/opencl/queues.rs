//! Turns profiling on in every queue under `tune`, and hides that from the application.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::Mutex;

use super::api::{
    self, Answer, QUEUE_ON_DEVICE, QUEUE_PROFILING_ENABLE, SUCCESS, Table, hook, one,
};
use super::launches::is_pending;
use crate::{Handle, locked};

/// The queues whose profiling the application did not ask for, each with the list of properties that it gave.
static PROFILED: Mutex<BTreeMap<Handle, Vec<u64>>> = Mutex::new(BTreeMap::new());

/// Creates a queue with profiling added to `flags`, or if that cannot be done, as the application asked.
fn create_profiled(
    (flags, properties): (u64, Vec<u64>),
    with_flags: impl FnOnce(u64) -> Handle,
    as_asked: impl FnOnce() -> Handle,
) -> Handle {
    let may_add = flags & (QUEUE_PROFILING_ENABLE | QUEUE_ON_DEVICE) == 0;
    match may_add.then(|| with_flags(flags | QUEUE_PROFILING_ENABLE)) {
        Some(queue @ 1..) => {
            locked(&PROFILED).insert(queue, properties);
            queue
        }
        _ => {
            let queue = as_asked();
            locked(&PROFILED).remove(&queue);
            queue
        }
    }
}

unsafe extern "C" fn create(
    context: Handle,
    device: Handle,
    flags: u64,
    status: *mut i32,
) -> Handle {
    let with_flags = |flags| unsafe { api::CreateCommandQueue(context, device, flags, status) };
    create_profiled((flags, Vec::new()), with_flags, || with_flags(flags))
}

unsafe extern "C" fn create_with_properties(
    context: Handle,
    device: Handle,
    properties: *const u64,
    status: *mut i32,
) -> Handle {
    // The list has pairs of a name and a value, and then a 0.
    let length = |list: *const u64| (0..).step_by(2).find(|&at| unsafe { *list.add(at) } == 0);
    let length = (!properties.is_null()).then(|| length(properties)).flatten();
    let given = length.and_then(|it| unsafe { api::items(properties, it + 1) }).unwrap_or_default();
    let (flags, others): (Vec<_>, Vec<_>) =
        given.chunks_exact(2).partition(|it| it[0] == u64::from(api::QUEUE_PROPERTIES));
    let create =
        |list| unsafe { api::CreateCommandQueueWithProperties(context, device, list, status) };
    let with_flags = |flags| {
        let list = [others.concat(), vec![api::QUEUE_PROPERTIES.into(), flags, 0]].concat();
        create(list.as_ptr())
    };
    create_profiled((flags.first().map_or(0, |it| it[1]), given.to_vec()), with_flags, || {
        create(properties)
    })
}

unsafe extern "C" fn info(
    queue: Handle,
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    let given = locked(&PROFILED).get(&queue).cloned();
    let answer = match name {
        api::QUEUE_PROPERTIES if given.is_some() => one(api::GetCommandQueueInfo, queue, name)
            .map(|it: u64| vec![it & !QUEUE_PROFILING_ENABLE]),
        api::QUEUE_PROPERTIES_ARRAY => given,
        _ => None,
    };
    match answer {
        Some(answer) => unsafe { Answer(room, out, size).give(&answer) },
        None => unsafe { api::GetCommandQueueInfo(queue, name, room, out, size) },
    }
}

unsafe extern "C" fn event_times(
    event: Handle,
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    match one(api::GetEventInfo, event, api::EVENT_COMMAND_QUEUE) {
        Some(queue) if locked(&PROFILED).contains_key(&queue) => api::PROFILING_INFO_NOT_AVAILABLE,
        _ => unsafe { api::GetEventProfilingInfo(event, name, room, out, size) },
    }
}

unsafe extern "C" fn event_info(
    event: Handle,
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    let status = unsafe { api::GetEventInfo(event, name, room, out, size) };
    if status == SUCCESS
        && name == api::EVENT_REFERENCE_COUNT
        && !out.is_null()
        && is_pending(event)
    {
        let count = out.cast::<u32>();
        unsafe { count.write_unaligned(count.read_unaligned().saturating_sub(1)) };
    }
    status
}

pub fn add_hooks(table: &mut Table) {
    hook::CreateCommandQueue(table, create);
    hook::CreateCommandQueueWithProperties(table, create_with_properties);
    hook::GetCommandQueueInfo(table, info);
    hook::GetEventProfilingInfo(table, event_times);
    hook::GetEventInfo(table, event_info);
}
