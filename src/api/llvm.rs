//! The look-ups by which code inside LLVM hands a function over. The C interface exports them.

use crate::machine::{AnyOpcode, Machine};
use crate::place::Place;
use crate::schedule::{KernelSchedule, Options};
use crate::targets::llvm::{limits, names};

pub use names::machine;

/// Returns the opcode for one of LLVM's names, and whether nothing may move across such an instruction.
/// Returns `None` if the machine is not described for LLVM.
pub fn opcode(machine: &Machine, name: &str) -> Option<(AnyOpcode, bool)> {
    let found = names::opcode(machine.tables(), name);
    Some((machine.opcode_at(found.or(machine.tables().mir.boundary)?), found.is_none()))
}

/// Returns the place of a value of a register class, with 0 as the value's number.
pub fn class(machine: &Machine, name: &str) -> Option<Place> {
    names::class(machine.tables(), name)
}

/// Returns the place of a physical register, and whether the allocator could put a value there.
pub fn register(machine: &Machine, name: &str) -> Option<(Place, bool)> {
    let [span] = names::physical(machine.tables(), name)?[..] else { return None };
    let place = Place::of_span(span);
    Some((place, names::is_allocatable(machine.tables(), place)))
}

/// Returns `options` with the limits that a function's attributes and its `machineFunctionInfo` state.
pub fn with_function(options: Options, machine: &Machine, attributes: &str, info: &str) -> Options {
    let tables = machine.tables();
    let mut occupancy = limits::of_attributes(tables, |name| limits::attribute(attributes, name));
    info.lines().for_each(|line| limits::read_info(tables, line, &mut occupancy));
    Options { occupancy, advises: true, ..options }
}

/// Lists values, each with the byte of the general file at which the allocator should start it.
pub fn advice(schedule: &KernelSchedule) -> &[(u32, u32)] {
    &schedule.advice
}
