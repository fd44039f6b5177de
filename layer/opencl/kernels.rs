//! Gives each of the application's kernels a twin in each of our versions.
//!
//! Under `run` the application holds the twin, so its calls reach our code at no cost, even through extensions
//! that the layer does not know. The original is kept to answer queries, and to hold the application's program as
//! a kernel does. Under `tune` the application holds the original.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_void};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::api::{self, SUCCESS, Table, hook, list, text};
use super::programs::{Versions, versions_of};
use super::settings::Settings;
use crate::link::TUNES;
use crate::{Handle, guarded, locked};

pub struct Kernel {
    pub versions: Arc<Versions>,
    name: CString,
    /// For each of the program's devices, the kernel's index in the offer for that device, if it is there.
    pub indices: Vec<Option<usize>>,
    /// The driver's kernel that the application holds.
    pub held: Handle,
    pub original: Handle,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    /// The application's references, beyond the first.
    retains: u32,
    pub settings: Settings,
    /// The kernel in each version that has had a turn.
    twins: BTreeMap<u64, Handle>,
}

static KERNELS: RwLock<BTreeMap<Handle, Arc<Kernel>>> = RwLock::new(BTreeMap::new());

pub fn find(held: Handle) -> Option<Arc<Kernel>> {
    KERNELS.read().unwrap_or_else(PoisonError::into_inner).get(&held).cloned()
}

fn remember(kernel: Kernel) -> Handle {
    let held = kernel.held;
    let _old =
        KERNELS.write().unwrap_or_else(PoisonError::into_inner).insert(held, Arc::new(kernel));
    held
}

impl Kernel {
    /// Returns the kernel of a version, with all that the application has set on its own.
    pub fn ready(&self, version: u64) -> Option<Handle> {
        let State { settings, twins, .. } = &mut *locked(&self.state);
        let kernel = match twins.get(&version) {
            _ if version == 0 => self.original,
            Some(&twin) => twin,
            None => {
                *twins.entry(version).or_insert(self.versions.create_kernel(version, &self.name)?)
            }
        };
        (kernel == self.held || settings.apply_to(kernel)).then_some(kernel)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        let twins = std::mem::take(&mut locked(&self.state).twins).into_values();
        for kernel in twins.chain(Some(self.original).filter(|&it| it != self.held)) {
            unsafe { api::ReleaseKernel(kernel) };
        }
    }
}

/// Returns the kernel that the application gets in place of a new one of the driver's.
fn adopt(program: Handle, original: Handle) -> Handle {
    let adopted = guarded(|| {
        let versions = versions_of(program)?;
        let name = text(list(api::GetKernelInfo, original, api::KERNEL_FUNCTION_NAME))?;
        let offers = versions.devices.iter().map(|it| &it.1);
        let indices: Vec<_> = offers
            .map(|offer| offer.kernels.iter().position(|it| it.name.as_bytes() == name.as_bytes()))
            .collect();
        indices.iter().any(Option::is_some).then_some(())?;
        let held = if *TUNES { original } else { versions.create_kernel(1, &name)? };
        Some(remember(Kernel { versions, name, indices, held, original, state: Mutex::default() }))
    });
    adopted.unwrap_or(original)
}

unsafe extern "C" fn create(program: Handle, name: *const c_char, status: *mut i32) -> Handle {
    match unsafe { api::CreateKernel(program, name, status) } {
        0 => 0,
        original => adopt(program, original),
    }
}

unsafe extern "C" fn create_all(
    program: Handle,
    room: u32,
    kernels: *mut Handle,
    count: *mut u32,
) -> i32 {
    let mut own_count = 0;
    let count = if count.is_null() { &raw mut own_count } else { count };
    let status = unsafe { api::CreateKernelsInProgram(program, room, kernels, count) };
    if status == SUCCESS && !kernels.is_null() {
        for kernel in unsafe { std::slice::from_raw_parts_mut(kernels, room.min(*count) as usize) }
        {
            *kernel = adopt(program, *kernel);
        }
    }
    status
}

unsafe extern "C" fn clone(source: Handle, status: *mut i32) -> Handle {
    let held = unsafe { api::CloneKernel(source, status) };
    let Some(source) = find(source).filter(|_| held != 0) else { return held };
    let original = if *TUNES { held } else { unsafe { api::CloneKernel(source.original, status) } };
    if original == 0 {
        unsafe { api::ReleaseKernel(held) };
        return 0;
    }
    let state = State { settings: locked(&source.state).settings.clone(), ..State::default() };
    let (versions, name, indices) =
        (source.versions.clone(), source.name.clone(), source.indices.clone());
    remember(Kernel { versions, name, indices, held, original, state: Mutex::new(state) })
}

unsafe extern "C" fn retain(held: Handle) -> i32 {
    find(held).inspect(|it| locked(&it.state).retains += 1);
    unsafe { api::RetainKernel(held) }
}

unsafe extern "C" fn release(held: Handle) -> i32 {
    let kernel = find(held);
    if let Some(kernel) = &kernel {
        let retains = &mut locked(&kernel.state).retains;
        match retains.checked_sub(1) {
            Some(fewer) => *retains = fewer,
            None => drop(KERNELS.write().unwrap_or_else(PoisonError::into_inner).remove(&held)),
        }
    }
    unsafe { api::ReleaseKernel(held) }
}

/// Returns the kernel that answers a query. The application's own calls change only the one that it holds.
fn answering(held: Handle, name: u32) -> Handle {
    let follows_calls = [api::KERNEL_REFERENCE_COUNT, api::KERNEL_LOCAL_MEM_SIZE].contains(&name);
    find(held).filter(|_| !follows_calls).map_or(held, |it| it.original)
}

unsafe extern "C" fn info(
    kernel: Handle,
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    unsafe { api::GetKernelInfo(answering(kernel, name), name, room, out, size) }
}

unsafe extern "C" fn argument_info(
    kernel: Handle,
    index: u32,
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    unsafe { api::GetKernelArgInfo(answering(kernel, name), index, name, room, out, size) }
}

unsafe extern "C" fn group_info(
    kernel: Handle,
    device: Handle,
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    unsafe { api::GetKernelWorkGroupInfo(answering(kernel, name), device, name, room, out, size) }
}

unsafe extern "C" fn subgroup_info(
    kernel: Handle,
    device: Handle,
    name: u32,
    input_size: usize,
    input: *const c_void,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    unsafe {
        api::GetKernelSubGroupInfo(
            answering(kernel, name),
            device,
            name,
            input_size,
            input,
            room,
            out,
            size,
        )
    }
}

pub fn add_hooks(table: &mut Table) {
    hook::CreateKernel(table, create);
    hook::CreateKernelsInProgram(table, create_all);
    hook::CloneKernel(table, clone);
    hook::RetainKernel(table, retain);
    hook::ReleaseKernel(table, release);
    hook::GetKernelInfo(table, info);
    hook::GetKernelArgInfo(table, argument_info);
    hook::GetKernelWorkGroupInfo(table, group_info);
    hook::GetKernelSubGroupInfo(table, subgroup_info);
}
