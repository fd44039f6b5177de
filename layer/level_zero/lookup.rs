//! Finds the loader's functions, and hands out ours to an application that looks them up by name.
//!
//! Preloading catches only the calls that the dynamic linker binds. SYCL and PyTorch open the loader themselves
//! and ask `dlsym` for each function, so `dlsym` is replaced too.

use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::api::replacement;
use crate::Handle;

/// These are from glibc's `dlfcn.h`.
const RTLD_DEFAULT: Handle = 0;
const RTLD_NEXT: Handle = Handle::MAX;
const RTLD_LAZY_NOLOAD: i32 = 0x1 | 0x4;

type Lookup = unsafe extern "C" fn(Handle, *const c_char) -> usize;

unsafe extern "C" {
    fn dlopen(name: *const c_char, flags: i32) -> Handle;
    fn dlvsym(library: Handle, name: *const c_char, version: *const c_char) -> usize;
}

/// The library in which the application has looked up one of the functions that we replace.
static OPENED_LOADER: AtomicUsize = AtomicUsize::new(0);

fn cached(cell: &AtomicUsize, find: impl FnOnce() -> usize) -> usize {
    if cell.load(Ordering::Relaxed) == 0 {
        cell.store(find(), Ordering::Relaxed);
    }
    cell.load(Ordering::Relaxed)
}

fn system_lookup() -> Lookup {
    static ADDRESS: AtomicUsize = AtomicUsize::new(0);
    // Every glibc for x86-64 has this version.
    let find = || unsafe { dlvsym(RTLD_NEXT, c"dlsym".as_ptr(), c"GLIBC_2.2.5".as_ptr()) };
    unsafe { std::mem::transmute::<usize, Lookup>(cached(&ADDRESS, find)) }
}

/// Returns the address of one of the loader's functions, or 0 if there is none. `name` ends with a zero byte.
pub fn in_loader(name: &str, known: &AtomicUsize) -> usize {
    cached(known, || {
        // The reference that this takes keeps the loader, and so the address, in place.
        let by_name = unsafe { dlopen(c"libze_loader.so.1".as_ptr(), RTLD_LAZY_NOLOAD) };
        let loader =
            [by_name, OPENED_LOADER.load(Ordering::Relaxed)].into_iter().find(|&it| it != 0);
        unsafe { system_lookup()(loader.unwrap_or(RTLD_NEXT), name.as_ptr().cast()) }
    })
}

unsafe extern "C" fn own_lookup(library: Handle, name: *const c_char) -> usize {
    if unsafe { system_lookup()(library, name) } == 0 {
        return 0;
    }
    OPENED_LOADER.store(library, Ordering::Relaxed);
    replacement(unsafe { CStr::from_ptr(name) }).unwrap_or(0)
}

unsafe extern "C" fn choose_lookup(library: Handle, name: *const c_char) -> Lookup {
    let is_ours = ![RTLD_DEFAULT, RTLD_NEXT].contains(&library)
        && replacement(unsafe { CStr::from_ptr(name) }).is_some();
    if is_ours { own_lookup } else { system_lookup() }
}

/// The system's `dlsym` searches from the library that called it, which it knows by the return address. It must
/// therefore be reached by a jump, and Rust has no other way to promise one.
#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(library: Handle, name: *const c_char) -> usize {
    std::arch::naked_asm!(
        "push rdi",
        "push rsi",
        "push rax",
        "call {choose}",
        "pop rsi",
        "pop rsi",
        "pop rdi",
        "jmp rax",
        choose = sym choose_lookup,
    )
}
