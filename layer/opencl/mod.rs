//! The OpenCL layer, which the loader finds through `OPENCL_LAYERS`.
//!
//! The application's programs are the driver's own, so their logs, options, callbacks and queries need no care.
//! When it first creates a kernel, each of our versions is loaded as a second program (`programs`), and the
//! kernel gets a twin in each (`kernels`). Launches then go to the twins (`launches`).

mod api;
mod kernels;
mod launches;
mod programs;
mod queues;
mod settings;

use std::ffi::c_void;
use std::sync::OnceLock;
use std::sync::atomic::Ordering;

use api::{Answer, INVALID_VALUE, NEXT, SUCCESS, TABLE_LENGTH, Table};

use crate::link::TUNES;

/// These are from Khronos's `cl_layer.h`.
const LAYER_API_VERSION: u32 = 0x4240;
const LAYER_NAME: u32 = 0x4241;
const VERSION_100: u32 = 100;

#[unsafe(no_mangle)]
unsafe extern "C" fn clGetLayerInfo(
    name: u32,
    room: usize,
    out: *mut c_void,
    size: *mut usize,
) -> i32 {
    match name {
        LAYER_API_VERSION => unsafe { Answer(room, out, size).give(&[VERSION_100]) },
        LAYER_NAME => unsafe { Answer(room, out, size).give(b"gensched\0") },
        _ => INVALID_VALUE,
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn clInitLayer(
    length: u32,
    next: *const Table,
    own_length: *mut u32,
    own: *mut *const Table,
) -> i32 {
    static OWN: OnceLock<Table> = OnceLock::new();
    // A process may have two loaders, and the layer can serve only the first.
    if (length as usize) < TABLE_LENGTH
        || next.is_null()
        || own_length.is_null()
        || own.is_null()
        || OWN.get().is_some()
    {
        return INVALID_VALUE;
    }
    let mut table = unsafe { *next };
    NEXT.iter().zip(table).for_each(|(slot, function)| slot.store(function, Ordering::Relaxed));
    programs::add_hooks(&mut table);
    kernels::add_hooks(&mut table);
    settings::add_hooks(&mut table);
    launches::add_hooks(&mut table, *TUNES);
    if *TUNES {
        queues::add_hooks(&mut table);
    }
    unsafe { (*own_length, *own) = (TABLE_LENGTH as u32, OWN.get_or_init(|| table)) };
    SUCCESS
}
