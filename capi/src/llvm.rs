//! Looks LLVM's names up in a machine, for code that runs inside LLVM.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use engine::__private::llvm;

use crate::arguments::{given, put, text, unknown};
use crate::code::{GENSCHED_PINNED, GenschedInstruction, GenschedPlace};
use crate::error::{GenschedError, attempt};
use crate::machine::{GenschedMachine, numbered};
use crate::result::{GenschedResult, Outcome};
use crate::scheduler::GenschedScheduler;

/// Gets the built-in machine for LLVM's `target-cpu` and `target-features`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_llvm_machine(
    cpu: *const c_char,
    features: *const c_char,
    out: Option<&mut MaybeUninit<Box<GenschedMachine>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (cpu, features) = unsafe { (text(cpu, "cpu")?, text(features, "features")?) };
        let lacking = || unknown("description of", format_args!("`{cpu}`"));
        put(out, numbered(llvm::machine(cpu, features).ok_or_else(lacking)?))
    })
}

/// Gets the instruction for the name of one of LLVM's opcodes. If the description lacks that name, the
/// instruction is pinned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_llvm_instruction(
    machine: Option<&GenschedMachine>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<GenschedInstruction>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (own, name) = (&given(machine, "machine")?.0, unsafe { text(name, "name") }?);
        let lacking = || own.lacks("table", "llvm");
        let (opcode, is_pinned) = llvm::opcode(&own.machine, name).ok_or_else(lacking)?;
        let opcode = own.number_of_opcode(opcode).ok_or_else(lacking)?;
        let flags = if is_pinned { GENSCHED_PINNED } else { 0 };
        put(out, GenschedInstruction { opcode, flags, width: 1, ..GenschedInstruction::default() })
    })
}

/// Gets the place of virtual register 0 in one of LLVM's register classes, which is named as in MIR.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_llvm_class(
    machine: Option<&GenschedMachine>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<GenschedPlace>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (own, name) = (&given(machine, "machine")?.0, unsafe { text(name, "name") }?);
        put(
            out,
            llvm::class(&own.machine, name)
                .ok_or_else(|| own.lacks("register class", name))?
                .into(),
        )
    })
}

/// Gets the place of a physical register, which is named as in MIR but without the `$`. `is_allocatable`
/// says whether the allocator could put a virtual register there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_llvm_register(
    machine: Option<&GenschedMachine>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<GenschedPlace>>,
    is_allocatable: Option<&mut MaybeUninit<bool>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (own, name) = (&given(machine, "machine")?.0, unsafe { text(name, "name") }?);
        let (place, is) =
            llvm::register(&own.machine, name).ok_or_else(|| own.lacks("register", name))?;
        let (out, is_allocatable) = (given(out, "out")?, given(is_allocatable, "is_allocatable")?);
        out.write(place.into());
        is_allocatable.write(is);
        Ok(())
    })
}

/// Sets the limits on threads and registers for the next kernels to those of one function. `attributes` is
/// the text of its attributes, as in LLVM's IR, and `info` that of its `machineFunctionInfo`, as in MIR.
/// The caller is from then on expected to pass `gensched_llvm_advice` on to the register allocator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_llvm_set_function(
    scheduler: Option<&mut GenschedScheduler>,
    attributes: *const c_char,
    info: *const c_char,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (attributes, info) = unsafe { (text(attributes, "attributes")?, text(info, "info")?) };
        let scheduler = given(scheduler, "scheduler")?;
        let machine = scheduler.numbered.machine.clone();
        scheduler.change(|options| llvm::with_function(options, &machine, attributes, info));
        Ok(())
    })
}

fn advice(result: &GenschedResult) -> &[(u32, u32)] {
    match &result.outcome {
        Outcome::Orders(orders) => llvm::advice(orders),
        _ => &[],
    }
}

/// Counts the items of a refined kernel's advice to the register allocator. The kernel stays in its mode if they
/// are all followed. There are none if it keeps its order, or has registers to spare.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_llvm_advice_count(result: Option<&GenschedResult>) -> usize {
    result.map_or(0, |it| advice(it).len())
}

/// Gives one item of the advice: a value, and the byte of the general file at which it should start.
#[unsafe(no_mangle)]
pub extern "C" fn gensched_llvm_advice(
    result: Option<&GenschedResult>,
    index: usize,
    value: Option<&mut MaybeUninit<u32>>,
    start: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let item = advice(given(result, "result")?).get(index);
        let item = item.ok_or_else(|| unknown("item of advice", index))?;
        let (value, start) = (given(value, "value")?, given(start, "start")?);
        value.write(item.0);
        start.write(item.1);
        Ok(())
    })
}
