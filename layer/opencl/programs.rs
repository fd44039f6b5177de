//! Follows the application's programs, and loads our versions of each.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::{Arc, Mutex, OnceLock};

use super::api::{self, Answer, Notify, SUCCESS, Table, hook, list, one, text};
use crate::wire::{self, Offer};
use crate::{HAS_VARIABLES, Handle, INTEL, NOT_LOADED, OTHER_VENDOR, guarded, link, locked};

/// Our versions of one build of a program.
pub struct Versions {
    /// Each device that the program is built for, with the command's offer for it.
    pub devices: Vec<(Handle, Offer)>,
    /// The driver's program for each version from 1 on, or 0 if it did not load.
    programs: Vec<Handle>,
}

impl Versions {
    /// Creates a kernel in a version other than 0.
    pub fn create_kernel(&self, version: u64, name: &CStr) -> Option<Handle> {
        let program =
            self.programs.get((version as usize).checked_sub(1)?).filter(|it| **it != 0)?;
        Some(unsafe { api::CreateKernel(*program, name.as_ptr(), &mut 0) }).filter(|&it| it != 0)
    }
}

impl Drop for Versions {
    fn drop(&mut self) {
        for &program in self.programs.iter().filter(|it| **it != 0) {
            unsafe { api::ReleaseProgram(program) };
        }
    }
}

/// The versions of a build, which are made when they are first needed.
type Build = Arc<OnceLock<Option<Arc<Versions>>>>;

#[derive(Default)]
struct Followed {
    /// The application's references, beyond the first.
    retains: u32,
    /// Every program is built or linked before it has kernels, and that replaces this. A new program at the
    /// address of an old one therefore never gets the old one's code.
    build: Option<Build>,
}

static PROGRAMS: Mutex<BTreeMap<Handle, Followed>> = Mutex::new(BTreeMap::new());

pub fn versions_of(program: Handle) -> Option<Arc<Versions>> {
    let build = locked(&PROGRAMS).get(&program)?.build.clone()?;
    build.get_or_init(|| guarded(|| prepare(program)).map(Arc::new)).clone()
}

fn prepare(program: Handle) -> Option<Versions> {
    let name_of = |device| {
        let name = text(list(api::GetDeviceInfo, device, api::DEVICE_NAME));
        name.unwrap_or_default().to_string_lossy().into_owned()
    };
    let devices: Vec<Handle> = list(api::GetProgramInfo, program, api::PROGRAM_DEVICES)?;
    // Other drivers are not even asked for their binaries, as some would compile more for that.
    if let Some(&other) = devices.iter().find(|&&it| !is_intel_gpu(it)) {
        link::tell_problem(&name_of(other), OTHER_VENDOR);
        return None;
    }
    let built = devices.into_iter().zip(binaries_of(program)?).filter(|it| !it.1.is_empty());
    let (devices, originals): (Vec<Handle>, _) = built
        .map(|(device, binary)| (device, wire::Program { device: name_of(device), binary }))
        .unzip();
    let (originals, mut offers) = link::offers(originals)?;
    let count = offers.iter().map(|it| it.binaries.len()).max()?;
    if count > 0 && offers.iter().any(|it| it.variable_bytes > 0) {
        link::tell_problem(&originals[0].device, HAS_VARIABLES);
        return None;
    }
    let load_version = |at: usize| {
        let binaries =
            offers.iter().zip(&originals).map(|it| it.0.binaries.get(at).unwrap_or(&it.1.binary));
        let loaded = load(program, &devices, &binaries.map(|it| &it[..]).collect::<Vec<_>>());
        loaded.unwrap_or_else(|| {
            link::tell_problem(&originals[0].device, NOT_LOADED);
            0
        })
    };
    let programs: Vec<Handle> = (0..count).map(load_version).collect();
    if programs.iter().any(|&it| it != 0) {
        link::tell_loaded(offers.iter().map(|it| it.number).collect());
    }
    for offer in &mut offers {
        offer.binaries.clear();
        for kernel in &mut offer.kernels {
            kernel.versions.retain(|&it| programs[it as usize - 1] != 0);
        }
    }
    Some(Versions { devices: devices.into_iter().zip(offers).collect(), programs })
}

fn is_intel_gpu(device: Handle) -> bool {
    one(api::GetDeviceInfo, device, api::DEVICE_VENDOR_ID).is_none_or(|it: u32| it == INTEL)
        && one(api::GetDeviceInfo, device, api::DEVICE_TYPE)
            .is_none_or(|it: u64| it & api::DEVICE_TYPE_GPU != 0)
}

/// Returns the binary for each of a program's devices. It is empty if the program is not built for that one.
fn binaries_of(program: Handle) -> Option<Vec<Box<[u8]>>> {
    let sizes: Vec<usize> = list(api::GetProgramInfo, program, api::PROGRAM_BINARY_SIZES)?;
    let mut binaries: Vec<Box<[u8]>> = sizes.into_iter().map(|it| vec![0; it].into()).collect();
    let mut places: Vec<*mut u8> = binaries
        .iter_mut()
        .map(|it| if it.is_empty() { null_mut() } else { it.as_mut_ptr() })
        .collect();
    let (room, out) = (size_of_val(&places[..]), places.as_mut_ptr().cast());
    let status =
        unsafe { api::GetProgramInfo(program, api::PROGRAM_BINARIES, room, out, null_mut()) };
    (status == SUCCESS).then_some(binaries)
}

/// Builds a program from binaries, with the context and the options of the application's `original`.
fn load(original: Handle, devices: &[Handle], binaries: &[&[u8]]) -> Option<Handle> {
    let context = one(api::GetProgramInfo, original, api::PROGRAM_CONTEXT)?;
    let options = text(api::list_by(|Answer(room, out, size)| unsafe {
        api::GetProgramBuildInfo(original, devices[0], api::PROGRAM_BUILD_OPTIONS, room, out, size)
    }));
    let (starts, sizes): (Vec<_>, Vec<_>) =
        binaries.iter().map(|it| (it.as_ptr(), it.len())).unzip();
    let (count, devices, options) =
        (devices.len() as u32, devices.as_ptr(), options.unwrap_or_default());
    let program = unsafe {
        api::CreateProgramWithBinary(
            context,
            count,
            devices,
            sizes.as_ptr(),
            starts.as_ptr(),
            null_mut(),
            &mut 0,
        )
    };
    (program != 0).then_some(())?;
    // A driver may set a binary's code aside, and compile the SPIR-V in it afresh.
    let is_loaded =
        unsafe { api::BuildProgram(program, count, devices, options.as_ptr(), None, null_mut()) }
            == SUCCESS
            && binaries_of(program)
                .is_none_or(|it| it.iter().map(|it| &it[..]).eq(binaries.iter().copied()));
    if !is_loaded {
        unsafe { api::ReleaseProgram(program) };
    }
    is_loaded.then_some(program)
}

fn note_build(program: Handle) {
    // The old versions are released after the lock is.
    let _old = locked(&PROGRAMS).entry(program).or_default().build.replace(Build::default());
}

unsafe extern "C" fn build(
    program: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    notify: Notify,
    data: *mut c_void,
) -> i32 {
    // This comes first, because the application may create kernels in its callback.
    note_build(program);
    unsafe { api::BuildProgram(program, count, devices, options, notify, data) }
}

unsafe extern "C" fn link(
    context: Handle,
    count: u32,
    devices: *const Handle,
    options: *const c_char,
    input_count: u32,
    inputs: *const Handle,
    notify: Notify,
    data: *mut c_void,
    status: *mut i32,
) -> Handle {
    unsafe extern "C" fn note_and_notify(program: Handle, callback: *mut c_void) {
        let (notify, data) = *unsafe { Box::<(Notify, *mut c_void)>::from_raw(callback.cast()) };
        note_build(program);
        notify.into_iter().for_each(|it| unsafe { it(program, data) });
    }
    let (own_notify, data): (Notify, _) = match notify {
        Some(_) => (Some(note_and_notify), Box::into_raw(Box::new((notify, data))).cast()),
        None => (None, data),
    };
    let program = unsafe {
        api::LinkProgram(
            context,
            count,
            devices,
            options,
            input_count,
            inputs,
            own_notify,
            data,
            status,
        )
    };
    if notify.is_none() {
        note_build(program);
    }
    program
}

unsafe extern "C" fn retain(program: Handle) -> i32 {
    locked(&PROGRAMS).entry(program).or_default().retains += 1;
    unsafe { api::RetainProgram(program) }
}

unsafe extern "C" fn release(program: Handle) -> i32 {
    let forgotten = {
        let mut programs = locked(&PROGRAMS);
        match programs.get_mut(&program).filter(|it| it.retains > 0) {
            Some(followed) => {
                followed.retains -= 1;
                None
            }
            None => programs.remove(&program),
        }
    };
    drop(forgotten);
    unsafe { api::ReleaseProgram(program) }
}

pub fn add_hooks(table: &mut Table) {
    hook::BuildProgram(table, build);
    hook::LinkProgram(table, link);
    hook::RetainProgram(table, retain);
    hook::ReleaseProgram(table, release);
}
