//! Sends each launch to a version of its kernel under `tune`, with events that time it.

use std::ffi::c_void;
use std::ptr::null;

use super::api::{self, Extent, SUCCESS};
use super::kernels::find;
use super::lists::{self, Timed};
use crate::{Handle, guarded, locked, turns};

/// One call of the application that launches a kernel.
struct Call {
    list: Handle,
    held: Handle,
    groups: Option<Extent>,
    /// The size of a group, if the call itself sets that and all the arguments.
    own_size: Option<Extent>,
    signal: Handle,
    waits: (u32, *const Handle),
}

impl Call {
    /// Makes a call that uses the kernel's own group size and arguments.
    fn new(
        list: Handle,
        held: Handle,
        groups: Option<&Extent>,
        signal: Handle,
        waits: (u32, *const Handle),
    ) -> Self {
        Self { list, held, groups: groups.copied(), own_size: None, signal, waits }
    }

    /// Returns the driver's kernel whose turn it is, and the events for it.
    fn take_turn(&self) -> Option<(Handle, Timed)> {
        let kernel = find(self.held)?;
        let kernel = &mut *locked(&kernel);
        // Such a call leaves its arguments in only the one kernel that it goes to.
        kernel.is_in_step &= self.own_size.is_none();
        (kernel.is_in_step || self.own_size.is_some()).then_some(())?;
        let (offer, needs_start) = (&kernel.versions.offer, self.signal != 0);
        let size = (self.groups?, self.own_size.unwrap_or(kernel.group_size), needs_start);
        let turn = turns::next(
            offer.number,
            kernel.index as u64,
            size,
            &offer.kernels[kernel.index].versions,
        );
        let twin = if turn.version == 0 { self.held } else { kernel.twin(turn.version)? };
        Some((twin, lists::events_for(self.list, turn, needs_start)?))
    }

    /// Makes the call through `launch`, which takes the kernel and the event to signal.
    fn make(self, launch: impl Fn(Handle, Handle) -> u32) -> u32 {
        let Some((twin, mut timed)) = guarded(|| self.take_turn()) else {
            return launch(self.held, self.signal);
        };
        let barrier = |signal, (count, waits)| unsafe {
            api::zeCommandListAppendBarrier(self.list, signal, count, waits)
        };
        let status = match timed.start {
            None => launch(twin, timed.end),
            // A launch has one event, and the application may want its times. Ours then go to barriers around it.
            Some(start) => {
                if self.waits.0 > 0 {
                    barrier(0, self.waits);
                }
                barrier(start, (0, null()));
                let status = launch(twin, self.signal);
                barrier(timed.end, (0, null()));
                status
            }
        };
        timed.launch.take_if(|_| status != SUCCESS);
        lists::follow(self.list, timed);
        if status == SUCCESS { status } else { launch(self.held, self.signal) }
    }
}

pub unsafe fn launch(
    list: Handle,
    held: Handle,
    groups: *const Extent,
    signal: Handle,
    count: u32,
    waits: *const Handle,
) -> u32 {
    let call = Call::new(list, held, unsafe { groups.as_ref() }, signal, (count, waits));
    call.make(|kernel, signal| unsafe {
        api::zeCommandListAppendLaunchKernel(list, kernel, groups, signal, count, waits)
    })
}

pub unsafe fn launch_with_parameters(
    list: Handle,
    held: Handle,
    groups: *const Extent,
    next: *const c_void,
    signal: Handle,
    count: u32,
    waits: *const Handle,
) -> u32 {
    let call = Call::new(list, held, unsafe { groups.as_ref() }, signal, (count, waits));
    call.make(|kernel, signal| unsafe {
        api::zeCommandListAppendLaunchKernelWithParameters(
            list, kernel, groups, next, signal, count, waits,
        )
    })
}

pub unsafe fn launch_with_arguments(
    list: Handle,
    held: Handle,
    groups: Extent,
    size: Extent,
    arguments: *const c_void,
    next: *const c_void,
    signal: Handle,
    count: u32,
    waits: *const Handle,
) -> u32 {
    let call = Call {
        list,
        held,
        groups: Some(groups),
        own_size: Some(size),
        signal,
        waits: (count, waits),
    };
    call.make(|kernel, signal| unsafe {
        api::zeCommandListAppendLaunchKernelWithArguments(
            list, kernel, groups, size, arguments, next, signal, count, waits,
        )
    })
}
