//! Gives each kernel a twin in each of our versions under `tune`, and repeats its settings on them.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex};

use super::api::{self, Extent, KernelDescription, SUCCESS};
use super::modules::{Versions, versions_of};
use crate::link::TUNES;
use crate::{Handle, guarded, locked};

pub struct Kernel {
    pub versions: Arc<Versions>,
    /// The kernel's index in the offer.
    pub index: usize,
    /// The version and the driver's kernel of each twin.
    twins: Vec<(u64, Handle)>,
    pub group_size: Extent,
    /// Whether the twins have all the settings of the application's kernel.
    pub is_in_step: bool,
}

static KERNELS: Mutex<BTreeMap<Handle, Arc<Mutex<Kernel>>>> = Mutex::new(BTreeMap::new());

pub fn find(held: Handle) -> Option<Arc<Mutex<Kernel>>> {
    TUNES.then(|| locked(&KERNELS).get(&held).cloned())?
}

impl Kernel {
    pub fn twin(&self, version: u64) -> Option<Handle> {
        self.twins.iter().find(|it| it.0 == version).map(|it| it.1)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        for &(_, twin) in &self.twins {
            unsafe { api::zeKernelDestroy(twin) };
        }
    }
}

fn adopt(module: Handle, description: &KernelDescription, held: Handle) -> Option<()> {
    let (versions, name) = (versions_of(module)?, unsafe { CStr::from_ptr(description.name) });
    let index =
        versions.offer.kernels.iter().position(|it| it.name.as_bytes() == name.to_bytes())?;
    let twin = |&version: &u64| {
        let (module, mut twin) = (versions.modules[version as usize - 1]?, 0);
        (unsafe { api::zeKernelCreate(module, description, &mut twin) } == SUCCESS)
            .then_some((version, twin))
    };
    let twins = versions.offer.kernels[index].versions.iter().filter_map(twin).collect();
    let kernel = Kernel { versions, index, twins, group_size: Extent::default(), is_in_step: true };
    let _old = locked(&KERNELS).insert(held, Arc::new(Mutex::new(kernel)));
    Some(())
}

pub unsafe fn create(
    module: Handle,
    description: *const KernelDescription,
    kernel: *mut Handle,
) -> u32 {
    let status = unsafe { api::zeKernelCreate(module, description, kernel) };
    if status == SUCCESS && *TUNES {
        guarded(|| unsafe { adopt(module, description.as_ref()?, *kernel) });
    }
    status
}

pub unsafe fn destroy(held: Handle) -> u32 {
    let kernel = locked(&KERNELS).remove(&held);
    drop(kernel);
    unsafe { api::zeKernelDestroy(held) }
}

/// Changes a setting of the application's kernel, and if the driver accepts that, of each twin.
fn set_on_all(held: Handle, set: impl Fn(Handle) -> u32) -> u32 {
    let status = set(held);
    if let Some(kernel) = find(held).filter(|_| status == SUCCESS) {
        let kernel = &mut *locked(&kernel);
        kernel.is_in_step &= kernel.twins.iter().all(|it| set(it.1) == SUCCESS);
    }
    status
}

pub unsafe fn set_argument(kernel: Handle, index: u32, size: usize, value: *const c_void) -> u32 {
    set_on_all(kernel, |it| unsafe { api::zeKernelSetArgumentValue(it, index, size, value) })
}

pub unsafe fn set_group_size(kernel: Handle, x: u32, y: u32, z: u32) -> u32 {
    find(kernel).inspect(|it| locked(it).group_size = Extent([x, y, z]));
    set_on_all(kernel, |it| unsafe { api::zeKernelSetGroupSize(it, x, y, z) })
}

pub unsafe fn set_offset(kernel: Handle, x: u32, y: u32, z: u32) -> u32 {
    set_on_all(kernel, |it| unsafe { api::zeKernelSetGlobalOffsetExp(it, x, y, z) })
}

pub unsafe fn set_indirect_access(kernel: Handle, flags: u32) -> u32 {
    set_on_all(kernel, |it| unsafe { api::zeKernelSetIndirectAccess(it, flags) })
}

pub unsafe fn set_caches(kernel: Handle, flags: u32) -> u32 {
    set_on_all(kernel, |it| unsafe { api::zeKernelSetCacheConfig(it, flags) })
}

pub unsafe fn set_hint(kernel: Handle, hint: *mut c_void) -> u32 {
    set_on_all(kernel, |it| unsafe { api::zeKernelSchedulingHintExp(it, hint) })
}
