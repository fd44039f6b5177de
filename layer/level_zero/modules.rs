//! Loads our versions of each module: in the place of the driver's under `run`, and beside it under `tune`.
//!
//! The driver builds the application's module first, so that the result and the build log are its own.

use std::collections::BTreeMap;
use std::ffi::CStr;
use std::ptr::{null, null_mut};
use std::sync::{Arc, Mutex};

use super::api::{self, ModuleDescription, SUCCESS};
use crate::link::TUNES;
use crate::wire::{Offer, Program};
use crate::{HAS_VARIABLES, Handle, INTEL, NOT_LOADED, OTHER_VENDOR, guarded, link, locked};

/// The driver's own binary for each module that is ours. An application that saves its binaries gets these.
static ORIGINALS: Mutex<BTreeMap<Handle, Box<[u8]>>> = Mutex::new(BTreeMap::new());

/// Our versions of a module that is being tuned.
pub struct Versions {
    pub offer: Offer,
    /// The driver's module for each version from 1 on, if it loaded.
    pub modules: Vec<Option<Handle>>,
}

impl Drop for Versions {
    fn drop(&mut self) {
        for &module in self.modules.iter().flatten() {
            unsafe { api::zeModuleDestroy(module) };
        }
    }
}

static VERSIONS: Mutex<BTreeMap<Handle, Arc<Versions>>> = Mutex::new(BTreeMap::new());

pub fn versions_of(module: Handle) -> Option<Arc<Versions>> {
    locked(&VERSIONS).get(&module).cloned()
}

fn binary_of(module: Handle) -> Option<Box<[u8]>> {
    let mut size = 0;
    (unsafe { api::zeModuleGetNativeBinary(module, &mut size, null_mut()) } == SUCCESS)
        .then_some(())?;
    let mut binary = vec![0; size];
    (unsafe { api::zeModuleGetNativeBinary(module, &mut size, binary.as_mut_ptr()) } == SUCCESS)
        .then(|| binary.into())
}

/// Creates a module from a binary, with the flags of the application's own.
fn load(context: Handle, device: Handle, like: ModuleDescription, binary: &[u8]) -> Option<Handle> {
    let (format, size, input) = (api::FORMAT_NATIVE, binary.len(), binary.as_ptr());
    let description =
        ModuleDescription { format, size, input, next: null(), constants: null(), ..like };
    let mut module = 0;
    (unsafe { api::zeModuleCreate(context, device, &description, &mut module, null_mut()) }
        == SUCCESS)
        .then_some(())?;
    // A driver may set a binary's code aside, and compile the SPIR-V in it afresh.
    if binary_of(module).is_some_and(|it| *it != *binary) {
        unsafe { api::zeModuleDestroy(module) };
        return None;
    }
    Some(module)
}

/// Returns the module that the application gets in place of `original`, if there is one.
fn replace(
    context: Handle,
    device: Handle,
    description: ModuleDescription,
    original: Handle,
) -> Option<Handle> {
    let properties = api::properties_of(device)?;
    let name = CStr::from_bytes_until_nul(&properties.name).ok()?.to_string_lossy().into_owned();
    if (properties.vendor, properties.device_type) != (INTEL, api::DEVICE_TYPE_GPU) {
        link::tell_problem(&name, OTHER_VENDOR);
        return None;
    }
    let (mut programs, mut offers) =
        link::offers(vec![Program { device: name.clone(), binary: binary_of(original)? }])?;
    let mut offer = offers.pop()?;
    let binaries = std::mem::take(&mut offer.binaries);
    if *TUNES && !binaries.is_empty() && offer.variable_bytes > 0 {
        link::tell_problem(&name, HAS_VARIABLES);
        return None;
    }
    let modules: Vec<_> =
        binaries.iter().map(|it| load(context, device, description, it)).collect();
    if modules.contains(&None) {
        link::tell_problem(&name, NOT_LOADED);
    }
    if *TUNES {
        let _old = locked(&VERSIONS).insert(original, Arc::new(Versions { offer, modules }));
        return None;
    }
    let module = (*modules.first()?)?;
    link::tell_loaded(vec![offer.number]);
    locked(&ORIGINALS).insert(module, programs.remove(0).binary);
    unsafe { api::zeModuleDestroy(original) };
    Some(module)
}

pub unsafe fn create(
    context: Handle,
    device: Handle,
    description: *const ModuleDescription,
    module: *mut Handle,
    log: *mut Handle,
) -> u32 {
    let status = unsafe { api::zeModuleCreate(context, device, description, module, log) };
    if let (SUCCESS, Some(description), Some(module)) =
        unsafe { (status, description.as_ref(), module.as_mut()) }
    {
        *module = guarded(|| replace(context, device, *description, *module)).unwrap_or(*module);
    }
    status
}

pub unsafe fn destroy(module: Handle) -> u32 {
    locked(&ORIGINALS).remove(&module);
    let versions = locked(&VERSIONS).remove(&module);
    drop(versions);
    unsafe { api::zeModuleDestroy(module) }
}

pub unsafe fn native_binary(module: Handle, size: *mut usize, out: *mut u8) -> u32 {
    let originals = locked(&ORIGINALS);
    let Some(original) = originals.get(&module).filter(|_| !size.is_null()) else {
        drop(originals);
        return unsafe { api::zeModuleGetNativeBinary(module, size, out) };
    };
    unsafe {
        *size = original.len();
        if !out.is_null() {
            out.copy_from(original.as_ptr(), original.len());
        }
    }
    SUCCESS
}
