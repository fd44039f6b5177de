//! The part of Level Zero that the layer uses. The numbers and the layouts are from `ze_api.h`.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::AtomicUsize;

use super::lookup::in_loader;
use super::{kernels, launches, lists, modules};
use crate::Handle;

pub const SUCCESS: u32 = 0;
pub const ERROR_UNINITIALIZED: u32 = 0x7800_0001;
pub const DEVICE_PROPERTIES: u32 = 3;
pub const EVENT_POOL_DESCRIPTION: u32 = 0x10;
pub const EVENT_DESCRIPTION: u32 = 0x11;
pub const POOL_HOST_VISIBLE: u32 = 1;
pub const POOL_KERNEL_TIMESTAMP: u32 = 4;
pub const SCOPE_HOST: u32 = 4;
pub const FORMAT_NATIVE: u32 = 1;
pub const DEVICE_TYPE_GPU: u32 = 1;

#[repr(C)]
pub struct DeviceProperties {
    pub kind: u32,
    pub next: usize,
    pub device_type: u32,
    pub vendor: u32,
    pub unused: [u64; 7],
    /// The nanoseconds of one tick of the device's timer.
    pub timer_resolution: u64,
    pub timer_bits: u32,
    pub kernel_timer_bits: u32,
    pub uuid: [u8; 16],
    pub name: [u8; 256],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct ModuleDescription {
    pub kind: u32,
    pub next: *const c_void,
    pub format: u32,
    pub size: usize,
    pub input: *const u8,
    pub flags: *const c_char,
    pub constants: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct KernelDescription {
    pub kind: u32,
    pub next: *const c_void,
    pub flags: u32,
    pub name: *const c_char,
}

/// The description of a command list, an event pool or an event, whose own fields are `N` numbers.
#[repr(C)]
pub struct Description<const N: usize> {
    pub kind: u32,
    pub next: *const c_void,
    pub fields: [u32; N],
}

/// A number of groups, or the size of one, in each dimension.
#[repr(C)]
#[derive(Clone, Copy, Default, Hash)]
pub struct Extent(pub [u32; 3]);

/// Defines a function that calls the loader's. One with a replacement after `=>` is also exported under the
/// loader's name, and `replacement` finds it by that name.
macro_rules! functions {
    ($($name:ident($($argument:ident: $kind:ty),*) $(=> $own:path)?;)*) => {
        $(pub unsafe fn $name($($argument: $kind),*) -> u32 {
            static ADDRESS: AtomicUsize = AtomicUsize::new(0);
            type Function = unsafe extern "C" fn($($kind),*) -> u32;
            match in_loader(concat!(stringify!($name), "\0"), &ADDRESS) {
                0 => ERROR_UNINITIALIZED,
                address => unsafe { std::mem::transmute::<usize, Function>(address)($($argument),*) },
            }
        })*

        mod exported {
            use super::*;
            $(export!($name($($argument: $kind),*) $($own)?);)*
        }

        pub fn replacement(name: &CStr) -> Option<usize> {
            $($(if name.to_bytes() == stringify!($name).as_bytes() {
                const _: &str = stringify!($own);
                return Some(exported::$name as *const () as usize);
            })?)*
            None
        }
    };
}

macro_rules! export {
    ($name:ident($($argument:ident: $kind:ty),*)) => {};
    ($name:ident($($argument:ident: $kind:ty),*) $own:path) => {
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name($($argument: $kind),*) -> u32 {
            unsafe { $own($($argument),*) }
        }
    };
}

functions! {
    zeDeviceGetProperties(device: Handle, properties: *mut DeviceProperties);
    zeModuleCreate(context: Handle, device: Handle, description: *const ModuleDescription, module: *mut Handle,
        log: *mut Handle) => modules::create;
    zeModuleDestroy(module: Handle) => modules::destroy;
    zeModuleGetNativeBinary(module: Handle, size: *mut usize, out: *mut u8) => modules::native_binary;
    zeKernelCreate(module: Handle, description: *const KernelDescription, kernel: *mut Handle) => kernels::create;
    zeKernelDestroy(kernel: Handle) => kernels::destroy;
    zeKernelSetArgumentValue(kernel: Handle, index: u32, size: usize, value: *const c_void) => kernels::set_argument;
    zeKernelSetGroupSize(kernel: Handle, x: u32, y: u32, z: u32) => kernels::set_group_size;
    zeKernelSetGlobalOffsetExp(kernel: Handle, x: u32, y: u32, z: u32) => kernels::set_offset;
    zeKernelSetIndirectAccess(kernel: Handle, flags: u32) => kernels::set_indirect_access;
    zeKernelSetCacheConfig(kernel: Handle, flags: u32) => kernels::set_caches;
    zeKernelSchedulingHintExp(kernel: Handle, hint: *mut c_void) => kernels::set_hint;
    zeCommandListCreate(context: Handle, device: Handle, description: *const Description<2>,
        list: *mut Handle) => lists::create;
    zeCommandListCreateImmediate(context: Handle, device: Handle, description: *const c_void,
        list: *mut Handle) => lists::create_immediate;
    zeCommandListReset(list: Handle) => lists::reset;
    zeCommandListDestroy(list: Handle) => lists::destroy;
    zeContextDestroy(context: Handle) => lists::destroy_context;
    zeCommandListAppendLaunchKernel(list: Handle, kernel: Handle, groups: *const Extent, signal: Handle, count: u32,
        waits: *const Handle) => launches::launch;
    zeCommandListAppendLaunchKernelWithParameters(list: Handle, kernel: Handle, groups: *const Extent,
        next: *const c_void, signal: Handle, count: u32, waits: *const Handle) => launches::launch_with_parameters;
    zeCommandListAppendLaunchKernelWithArguments(list: Handle, kernel: Handle, groups: Extent, size: Extent,
        arguments: *const c_void, next: *const c_void, signal: Handle, count: u32,
        waits: *const Handle) => launches::launch_with_arguments;
    zeCommandListAppendBarrier(list: Handle, signal: Handle, count: u32, waits: *const Handle);
    zeEventPoolCreate(context: Handle, description: *const Description<2>, count: u32, devices: *const Handle,
        pool: *mut Handle);
    zeEventPoolDestroy(pool: Handle);
    zeEventCreate(pool: Handle, description: *const Description<3>, event: *mut Handle);
    zeEventDestroy(event: Handle);
    zeEventHostReset(event: Handle);
    zeEventQueryKernelTimestamp(event: Handle, ticks: *mut [u64; 4]);
}

pub fn properties_of(device: Handle) -> Option<DeviceProperties> {
    // Zero is a valid value for every field.
    let mut properties =
        DeviceProperties { kind: DEVICE_PROPERTIES, ..unsafe { std::mem::zeroed() } };
    (unsafe { zeDeviceGetProperties(device, &mut properties) } == SUCCESS).then_some(properties)
}
