//! Records the arguments and settings of a kernel, so that another version of it can be launched with them.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use super::api::{self, SUCCESS, Table, hook, items};
use super::kernels::find;
use crate::{Handle, locked};

type SetPointer = unsafe extern "C" fn(Handle, u32, usize) -> i32;

#[derive(Clone, Default)]
enum Argument {
    #[default]
    Unset,
    Bytes(Vec<u8>),
    /// Only the size is given, as for local memory.
    Size(usize),
    Pointer(SetPointer, usize),
}

#[derive(Clone, Default)]
pub struct Settings {
    arguments: Vec<Argument>,
    /// The values of `clSetKernelExecInfo`, by name.
    execution: BTreeMap<u32, Vec<u8>>,
}

impl Settings {
    /// Returns whether the driver accepted them all.
    pub fn apply_to(&self, kernel: Handle) -> bool {
        let arguments = (0..).zip(&self.arguments).map(|(index, argument)| unsafe {
            match *argument {
                Argument::Unset => SUCCESS,
                Argument::Bytes(ref it) => {
                    api::SetKernelArg(kernel, index, it.len(), it.as_ptr().cast())
                }
                Argument::Size(size) => api::SetKernelArg(kernel, index, size, std::ptr::null()),
                Argument::Pointer(set, pointer) => set(kernel, index, pointer),
            }
        });
        let execution = self.execution.iter();
        let execution = execution.map(|(&name, it)| unsafe {
            api::SetKernelExecInfo(kernel, name, it.len(), it.as_ptr().cast())
        });
        arguments.chain(execution).all(|it| it == SUCCESS)
    }
}

/// Changes the record of an argument, if the driver has accepted the call. Returns the driver's `status`.
fn record(status: i32, kernel: Handle, index: u32, change: impl FnOnce(&mut Argument)) -> i32 {
    if let Some(kernel) = find(kernel).filter(|_| status == SUCCESS) {
        let arguments = &mut locked(&kernel.state).settings.arguments;
        if arguments.len() <= index as usize {
            arguments.resize(index as usize + 1, Argument::Unset);
        }
        change(&mut arguments[index as usize]);
    }
    status
}

unsafe extern "C" fn set_argument(
    kernel: Handle,
    index: u32,
    size: usize,
    value: *const c_void,
) -> i32 {
    record(unsafe { api::SetKernelArg(kernel, index, size, value) }, kernel, index, |argument| {
        match (unsafe { items(value.cast::<u8>(), size) }, argument) {
            (Some(bytes), Argument::Bytes(old)) => bytes.clone_into(old),
            (bytes, argument) => {
                *argument = bytes.map_or(Argument::Size(size), |it| Argument::Bytes(it.to_vec()))
            }
        }
    })
}

unsafe fn set_pointer(set: SetPointer, kernel: Handle, index: u32, pointer: usize) -> i32 {
    record(unsafe { set(kernel, index, pointer) }, kernel, index, |it| {
        *it = Argument::Pointer(set, pointer)
    })
}

unsafe extern "C" fn set_shared_pointer(kernel: Handle, index: u32, pointer: usize) -> i32 {
    unsafe extern "C" fn next(kernel: Handle, index: u32, pointer: usize) -> i32 {
        unsafe { api::SetKernelArgSVMPointer(kernel, index, pointer) }
    }
    unsafe { set_pointer(next, kernel, index, pointer) }
}

unsafe extern "C" fn set_execution(
    kernel: Handle,
    name: u32,
    size: usize,
    value: *const c_void,
) -> i32 {
    let status = unsafe { api::SetKernelExecInfo(kernel, name, size, value) };
    if let Some(kernel) = find(kernel).filter(|_| status == SUCCESS) {
        let bytes = unsafe { items(value.cast::<u8>(), size) }.unwrap_or_default();
        locked(&kernel.state).settings.execution.insert(name, bytes.to_vec());
    }
    status
}

/// Intel's extension for pointer arguments has an address in each platform, and each address needs a wrapper.
static EXTENSIONS: [OnceLock<usize>; 4] = [const { OnceLock::new() }; 4];
const WRAPPERS: [SetPointer; 4] = [wrapper::<0>, wrapper::<1>, wrapper::<2>, wrapper::<3>];

unsafe extern "C" fn wrapper<const AT: usize>(kernel: Handle, index: u32, pointer: usize) -> i32 {
    EXTENSIONS[AT].get().map_or(api::INVALID_VALUE, |&address| unsafe {
        set_pointer(std::mem::transmute::<usize, SetPointer>(address), kernel, index, pointer)
    })
}

unsafe fn wrapped(name: *const c_char, address: usize) -> usize {
    if address == 0 || unsafe { CStr::from_ptr(name) } != c"clSetKernelArgMemPointerINTEL" {
        return address;
    }
    let at = EXTENSIONS.iter().position(|it| *it.get_or_init(|| address) == address);
    at.map_or(address, |at| WRAPPERS[at] as usize)
}

unsafe extern "C" fn extension(name: *const c_char) -> usize {
    unsafe { wrapped(name, api::GetExtensionFunctionAddress(name)) }
}

unsafe extern "C" fn extension_of(platform: Handle, name: *const c_char) -> usize {
    unsafe { wrapped(name, api::GetExtensionFunctionAddressForPlatform(platform, name)) }
}

pub fn add_hooks(table: &mut Table) {
    hook::SetKernelArg(table, set_argument);
    hook::SetKernelArgSVMPointer(table, set_shared_pointer);
    hook::SetKernelExecInfo(table, set_execution);
    hook::GetExtensionFunctionAddress(table, extension);
    hook::GetExtensionFunctionAddressForPlatform(table, extension_of);
}
