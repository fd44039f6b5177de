//! Follows the application's command lists under `tune`, lends events to their launches, and reads the times.

use std::collections::{BTreeMap, VecDeque};
use std::ffi::c_void;
use std::ptr::null;
use std::sync::{Mutex, Once};

use super::api::{self, Description, SUCCESS};
use crate::link::TUNES;
use crate::wire::Launch;
use crate::{Handle, locked, turns};

const EVENTS_OF_POOL: u32 = 256;
/// Once a context has this many pools and all their events are lent, launches go untimed.
const MOST_POOLS: usize = 256;

/// A launch with the events that time it.
pub struct Timed {
    /// There is none if the driver refused it.
    pub launch: Option<Launch>,
    /// The event of a barrier before the launch. If there is none, `end` is the launch's own event.
    pub start: Option<Handle>,
    pub end: Handle,
}

struct List {
    context: Handle,
    /// The nanoseconds of one tick, and the mask of the bits that the timer has.
    timer: (u64, u64),
    /// An immediate list runs each command once. Any other may signal its events again, until it is reset.
    is_immediate: bool,
    running: VecDeque<Timed>,
    /// The events that are no longer read, but that the list may still signal.
    spent: Vec<Handle>,
}

/// The layer's own events in one context.
#[derive(Default)]
struct Events {
    pools: Vec<Handle>,
    all: Vec<Handle>,
    free: Vec<Handle>,
}

struct State {
    lists: BTreeMap<Handle, List>,
    contexts: BTreeMap<Handle, Events>,
}

static STATE: Mutex<State> =
    Mutex::new(State { lists: BTreeMap::new(), contexts: BTreeMap::new() });

impl Events {
    fn add_pool(&mut self, context: Handle) {
        let (fields, mut pool) =
            ([api::POOL_HOST_VISIBLE | api::POOL_KERNEL_TIMESTAMP, EVENTS_OF_POOL], 0);
        let description = Description { kind: api::EVENT_POOL_DESCRIPTION, next: null(), fields };
        if unsafe { api::zeEventPoolCreate(context, &description, 0, null(), &mut pool) } != SUCCESS
        {
            return;
        }
        self.pools.push(pool);
        for index in 0..EVENTS_OF_POOL {
            let (fields, mut event) = ([index, api::SCOPE_HOST, 0], 0);
            let description = Description { kind: api::EVENT_DESCRIPTION, next: null(), fields };
            if unsafe { api::zeEventCreate(pool, &description, &mut event) } == SUCCESS {
                self.all.push(event);
                self.free.push(event);
            }
        }
    }

    fn take_back(&mut self, events: impl Iterator<Item = Handle>) {
        self.free.extend(events.filter(|&it| unsafe { api::zeEventHostReset(it) } == SUCCESS));
    }
}

impl Timed {
    /// Returns the ticks of the device's timer at the start and at the end, once both are known.
    fn ticks(&self) -> Option<[u64; 2]> {
        let of = |event| {
            let mut ticks = [0; 4];
            (unsafe { api::zeEventQueryKernelTimestamp(event, &mut ticks) } == SUCCESS)
                .then_some([ticks[0], ticks[1]])
        };
        let [own_start, end] = of(self.end)?;
        Some([self.start.map_or(Some(own_start), |it| Some(of(it)?[1]))?, end])
    }
}

impl State {
    /// Reads the times of a list's launches that have ended. With `is_over`, the list has let go of all its events.
    fn collect(&mut self, list: Handle, is_over: bool) -> Vec<Launch> {
        let Some(list) = self.lists.get_mut(&list) else { return Vec::new() };
        let (events, (tick, mask)) = (self.contexts.entry(list.context).or_default(), list.timer);
        let mut launches = Vec::new();
        while let Some(oldest) = list.running.front() {
            let ticks = oldest.launch.as_ref().and_then(|_| oldest.ticks());
            if ticks.is_none() && oldest.launch.is_some() && !is_over {
                break;
            }
            let Some(Timed { launch, start, end }) = list.running.pop_front() else { break };
            let own = start.into_iter().chain([end]);
            if list.is_immediate && ticks.is_some() {
                events.take_back(own)
            } else {
                list.spent.extend(own)
            }
            let nanoseconds =
                ticks.map(|[start, end]| (end.wrapping_sub(start) & mask).saturating_mul(tick));
            launches.extend(
                launch
                    .zip(nanoseconds)
                    .map(|(launch, nanoseconds)| Launch { nanoseconds, ..launch }),
            );
        }
        if is_over {
            events.take_back(list.spent.drain(..));
        }
        launches
    }

    fn collect_all(&mut self) -> Vec<Launch> {
        let lists: Vec<Handle> = self.lists.keys().copied().collect();
        lists.into_iter().flat_map(|it| self.collect(it, false)).collect()
    }
}

/// Lends a launch its events, if it is in a list that can be timed.
pub fn events_for(list: Handle, launch: Launch, needs_start: bool) -> Option<Timed> {
    let state = &mut *locked(&STATE);
    let context = state.lists.get(&list)?.context;
    let events = state.contexts.entry(context).or_default();
    if events.free.len() < 2 && events.pools.len() < MOST_POOLS {
        events.add_pool(context);
    }
    (events.free.len() >= 2).then_some(())?;
    Some(Timed {
        launch: Some(launch),
        end: events.free.pop()?,
        start: events.free.pop_if(|_| needs_start),
    })
}

/// Takes a launch that has been appended to a list.
pub fn follow(list: Handle, timed: Timed) {
    static FIRST: Once = Once::new();
    FIRST.call_once(|| turns::at_exit(|| report(State::collect_all, true)));
    let add = |state: &mut State| {
        let ended = state.collect(list, false);
        if let Some(list) = state.lists.get_mut(&list) {
            list.running.push_back(timed);
        }
        ended
    };
    report(add, false);
}

fn report(collect: impl FnOnce(&mut State) -> Vec<Launch>, is_last_chance: bool) {
    if *TUNES {
        let launches = collect(&mut locked(&STATE));
        turns::report(launches, is_last_chance);
    }
}

/// Starts to follow a list, if the driver's `status` says that it was created. Returns that status.
unsafe fn adopt(
    status: u32,
    [context, device]: [Handle; 2],
    list: *const Handle,
    is_immediate: bool,
) -> u32 {
    if status == SUCCESS
        && *TUNES
        && let Some(properties) = api::properties_of(device)
    {
        let mask = 1u64.checked_shl(properties.kernel_timer_bits).map_or(u64::MAX, |it| it - 1);
        let (timer, (running, spent)) = ((properties.timer_resolution, mask), Default::default());
        locked(&STATE)
            .lists
            .insert(unsafe { *list }, List { context, timer, is_immediate, running, spent });
    }
    status
}

pub unsafe fn create(
    context: Handle,
    device: Handle,
    description: *const Description<2>,
    list: *mut Handle,
) -> u32 {
    let status = unsafe { api::zeCommandListCreate(context, device, description, list) };
    // With an extension, the application may number the list's commands and change them later.
    match unsafe { description.as_ref() } {
        Some(it) if it.next.is_null() => unsafe { adopt(status, [context, device], list, false) },
        _ => status,
    }
}

pub unsafe fn create_immediate(
    context: Handle,
    device: Handle,
    description: *const c_void,
    list: *mut Handle,
) -> u32 {
    unsafe {
        adopt(
            api::zeCommandListCreateImmediate(context, device, description, list),
            [context, device],
            list,
            true,
        )
    }
}

pub unsafe fn reset(list: Handle) -> u32 {
    let status = unsafe { api::zeCommandListReset(list) };
    report(|state| state.collect(list, status == SUCCESS), false);
    status
}

pub unsafe fn destroy(list: Handle) -> u32 {
    let destroy = || unsafe { api::zeCommandListDestroy(list) };
    let mut status = None;
    // The lock is held throughout, as another thread's new list may get this one's address at once.
    let forget = |state: &mut State| {
        let ended = state.collect(list, *status.insert(destroy()) == SUCCESS);
        state.lists.remove(&list);
        ended
    };
    report(forget, false);
    status.unwrap_or_else(destroy)
}

pub unsafe fn destroy_context(context: Handle) -> u32 {
    let forget = |state: &mut State| {
        let ended = state.collect_all();
        state.lists.retain(|_, it| it.context != context);
        let Events { pools, all, .. } = state.contexts.remove(&context).unwrap_or_default();
        all.into_iter().for_each(|it| _ = unsafe { api::zeEventDestroy(it) });
        pools.into_iter().for_each(|it| _ = unsafe { api::zeEventPoolDestroy(it) });
        ended
    };
    report(forget, true);
    unsafe { api::zeContextDestroy(context) }
}
