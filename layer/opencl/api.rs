//! The part of OpenCL that the layer uses. The numbers are from Khronos's `cl.h` and `cl_icd.h`.

use std::ffi::{CString, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::Handle;

pub const SUCCESS: i32 = 0;
pub const PROFILING_INFO_NOT_AVAILABLE: i32 = -7;
pub const INVALID_VALUE: i32 = -30;

pub const DEVICE_TYPE: u32 = 0x1000;
pub const DEVICE_VENDOR_ID: u32 = 0x1001;
pub const DEVICE_NAME: u32 = 0x102b;
pub const QUEUE_DEVICE: u32 = 0x1091;
pub const QUEUE_PROPERTIES: u32 = 0x1093;
pub const QUEUE_PROPERTIES_ARRAY: u32 = 0x1098;
pub const PROGRAM_CONTEXT: u32 = 0x1161;
pub const PROGRAM_DEVICES: u32 = 0x1163;
pub const PROGRAM_BINARY_SIZES: u32 = 0x1165;
pub const PROGRAM_BINARIES: u32 = 0x1166;
pub const PROGRAM_BUILD_OPTIONS: u32 = 0x1182;
pub const KERNEL_FUNCTION_NAME: u32 = 0x1190;
pub const KERNEL_REFERENCE_COUNT: u32 = 0x1192;
pub const KERNEL_LOCAL_MEM_SIZE: u32 = 0x11b2;
pub const EVENT_COMMAND_QUEUE: u32 = 0x11d0;
pub const EVENT_REFERENCE_COUNT: u32 = 0x11d2;
pub const EVENT_COMMAND_EXECUTION_STATUS: u32 = 0x11d3;
pub const PROFILING_COMMAND_START: u32 = 0x1282;
pub const PROFILING_COMMAND_END: u32 = 0x1283;

pub const DEVICE_TYPE_GPU: u64 = 4;
pub const QUEUE_PROFILING_ENABLE: u64 = 2;
pub const QUEUE_ON_DEVICE: u64 = 4;

/// The number of functions in OpenCL 3.0's dispatch table.
pub const TABLE_LENGTH: usize = 149;

pub type Table = [usize; TABLE_LENGTH];
pub type Notify = Option<unsafe extern "C" fn(Handle, *mut c_void)>;

/// The functions of the next layer, or of the loader.
pub static NEXT: [AtomicUsize; TABLE_LENGTH] = [const { AtomicUsize::new(0) }; TABLE_LENGTH];

/// The last three arguments of every query: the room for the answer, its place, and the place for its size.
#[derive(Clone, Copy)]
pub struct Answer(pub usize, pub *mut c_void, pub *mut usize);

/// Defines a function that calls on to the next layer, and a setter in `hook` that checks a replacement's type.
macro_rules! functions {
    ($($slot:literal $name:ident($($argument:ident: $kind:ty),*) -> $result:ty;)*) => {
        $(#[allow(dead_code)]
        pub unsafe fn $name($($argument: $kind),*) -> $result {
            type Function = unsafe extern "C" fn($($kind),*) -> $result;
            unsafe { std::mem::transmute::<usize, Function>(NEXT[$slot].load(Ordering::Relaxed))($($argument),*) }
        })*

        #[allow(dead_code)]
        pub mod hook {
            use super::*;
            $(pub fn $name(table: &mut Table, function: unsafe extern "C" fn($($kind),*) -> $result) {
                table[$slot] = function as usize;
            })*
        }
    };
}

functions! {
    3 GetDeviceInfo(device: Handle, name: u32, room: usize, out: *mut c_void, size: *mut usize) -> i32;
    9 CreateCommandQueue(context: Handle, device: Handle, flags: u64, status: *mut i32) -> Handle;
    11 ReleaseCommandQueue(queue: Handle) -> i32;
    12 GetCommandQueueInfo(queue: Handle, name: u32, room: usize, out: *mut c_void, size: *mut usize) -> i32;
    27 CreateProgramWithBinary(context: Handle, count: u32, devices: *const Handle, sizes: *const usize,
        binaries: *const *const u8, statuses: *mut i32, status: *mut i32) -> Handle;
    28 RetainProgram(program: Handle) -> i32;
    29 ReleaseProgram(program: Handle) -> i32;
    30 BuildProgram(program: Handle, count: u32, devices: *const Handle, options: *const c_char, notify: Notify,
        data: *mut c_void) -> i32;
    32 GetProgramInfo(program: Handle, name: u32, room: usize, out: *mut c_void, size: *mut usize) -> i32;
    33 GetProgramBuildInfo(program: Handle, device: Handle, name: u32, room: usize, out: *mut c_void,
        size: *mut usize) -> i32;
    34 CreateKernel(program: Handle, name: *const c_char, status: *mut i32) -> Handle;
    35 CreateKernelsInProgram(program: Handle, room: u32, kernels: *mut Handle, count: *mut u32) -> i32;
    36 RetainKernel(kernel: Handle) -> i32;
    37 ReleaseKernel(kernel: Handle) -> i32;
    38 SetKernelArg(kernel: Handle, index: u32, size: usize, value: *const c_void) -> i32;
    39 GetKernelInfo(kernel: Handle, name: u32, room: usize, out: *mut c_void, size: *mut usize) -> i32;
    40 GetKernelWorkGroupInfo(kernel: Handle, device: Handle, name: u32, room: usize, out: *mut c_void,
        size: *mut usize) -> i32;
    41 WaitForEvents(count: u32, events: *const Handle) -> i32;
    42 GetEventInfo(event: Handle, name: u32, room: usize, out: *mut c_void, size: *mut usize) -> i32;
    43 RetainEvent(event: Handle) -> i32;
    44 ReleaseEvent(event: Handle) -> i32;
    45 GetEventProfilingInfo(event: Handle, name: u32, room: usize, out: *mut c_void, size: *mut usize) -> i32;
    47 Finish(queue: Handle) -> i32;
    59 EnqueueNDRangeKernel(queue: Handle, kernel: Handle, dimensions: u32, offsets: *const usize,
        items: *const usize, group: *const usize, count: u32, waits: *const Handle, event: *mut Handle) -> i32;
    65 GetExtensionFunctionAddress(name: *const c_char) -> usize;
    99 LinkProgram(context: Handle, count: u32, devices: *const Handle, options: *const c_char, input_count: u32,
        inputs: *const Handle, notify: Notify, data: *mut c_void, status: *mut i32) -> Handle;
    101 GetKernelArgInfo(kernel: Handle, index: u32, name: u32, room: usize, out: *mut c_void,
        size: *mut usize) -> i32;
    107 GetExtensionFunctionAddressForPlatform(platform: Handle, name: *const c_char) -> usize;
    123 CreateCommandQueueWithProperties(context: Handle, device: Handle, properties: *const u64,
        status: *mut i32) -> Handle;
    134 SetKernelArgSVMPointer(kernel: Handle, index: u32, pointer: usize) -> i32;
    135 SetKernelExecInfo(kernel: Handle, name: u32, size: usize, value: *const c_void) -> i32;
    137 CloneKernel(kernel: Handle, status: *mut i32) -> Handle;
    142 GetKernelSubGroupInfo(kernel: Handle, device: Handle, name: u32, input_size: usize, input: *const c_void,
        room: usize, out: *mut c_void, size: *mut usize) -> i32;
}

/// One of the `Get...Info` functions that take a single object.
pub type Query = unsafe fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;

pub fn one<T: Default>(query: Query, object: Handle, name: u32) -> Option<T> {
    let mut value = T::default();
    let status =
        unsafe { query(object, name, size_of::<T>(), (&raw mut value).cast(), null_mut()) };
    (status == SUCCESS).then_some(value)
}

/// Asks first for the size of an answer, and then for the answer.
pub fn list_by<T: Default + Clone>(query: impl Fn(Answer) -> i32) -> Option<Vec<T>> {
    let mut size = 0;
    (query(Answer(0, null_mut(), &mut size)) == SUCCESS).then_some(())?;
    let mut items = vec![T::default(); size.div_ceil(size_of::<T>())];
    (query(Answer(size, items.as_mut_ptr().cast(), null_mut())) == SUCCESS).then_some(items)
}

pub fn list<T: Default + Clone>(query: Query, object: Handle, name: u32) -> Option<Vec<T>> {
    list_by(|Answer(room, out, size)| unsafe { query(object, name, room, out, size) })
}

pub fn text(bytes: Option<Vec<u8>>) -> Option<CString> {
    CString::new(bytes?.split(|&it| it == 0).next()?).ok()
}

impl Answer {
    pub unsafe fn give<T: Copy>(self, items: &[T]) -> i32 {
        let Self(room, out, size) = self;
        if !out.is_null() && room < size_of_val(items) {
            return INVALID_VALUE;
        }
        unsafe {
            if !out.is_null() {
                out.copy_from(items.as_ptr().cast(), size_of_val(items));
            }
            size.as_mut().into_iter().for_each(|it| *it = size_of_val(items));
        }
        SUCCESS
    }
}

/// Returns the items at a pointer that may be null.
pub unsafe fn items<'a, T>(start: *const T, count: usize) -> Option<&'a [T]> {
    (!start.is_null()).then(|| unsafe { std::slice::from_raw_parts(start, count) })
}
