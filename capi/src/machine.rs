//! Loads machines, and looks up their opcodes, registers and pipes by name.

use std::ffi::c_char;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::MaybeUninit;
use std::sync::Arc;

use engine::{AnyOpcode, Machine, Pipe, Place};

use crate::arguments::{given, put, text, unknown};
use crate::code::GenschedPlace;
use crate::error::{GenschedError, attempt};

/// A machine description.
pub struct GenschedMachine(pub(crate) Arc<Numbered>);

/// A machine, with the tables that turn C's numbers into its files, pipes and opcodes.
pub struct Numbered {
    pub machine: Machine,
    pub files: Vec<Place>,
    pub pipes: Vec<Pipe>,
    opcodes: Vec<AnyOpcode>,
    /// The number of the machine's first opcode. It comes from a hash of the machine's name, so that
    /// another machine's opcode is usually refused, and no opcode has the number 0.
    first_opcode: u32,
}

impl Numbered {
    pub fn opcode(&self, number: u32) -> Result<AnyOpcode, GenschedError> {
        let found = self.opcodes.get(number.wrapping_sub(self.first_opcode) as usize);
        found.copied().ok_or_else(|| unknown(&format!("{} opcode", self.machine.name()), number))
    }

    /// Returns the number by which C knows a pipe. Pipes are numbered from 1.
    pub fn number_of(&self, pipe: Pipe) -> u32 {
        self.pipes.iter().position(|&it| it == pipe).map_or(0, |at| at as u32 + 1)
    }

    pub fn number_of_opcode(&self, opcode: AnyOpcode) -> Option<u32> {
        self.opcodes.iter().position(|&it| it == opcode).map(|at| self.first_opcode + at as u32)
    }

    pub fn lacks(&self, what: &str, name: &str) -> GenschedError {
        unknown(&format!("{} {what}", self.machine.name()), format_args!("`{name}`"))
    }
}

pub(crate) fn numbered(machine: Machine) -> Box<GenschedMachine> {
    let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(machine.name());
    Box::new(GenschedMachine(Arc::new(Numbered {
        files: machine.files().map(|file| file.place()).collect(),
        pipes: machine.pipes().map(|(_, pipe)| pipe).collect(),
        opcodes: machine.opcodes().map(|(_, opcode)| opcode).collect(),
        first_opcode: (hash as u32 | 1) << u16::BITS,
        machine,
    })))
}

/// Gets a built-in machine by its name, such as `gen9` or `xe-hpg`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_machine_built_in(
    name: *const c_char,
    out: Option<&mut MaybeUninit<Box<GenschedMachine>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let name = unsafe { text(name, "name") }?;
        let lacking = || unknown("built-in machine", format_args!("`{name}`"));
        put(out, numbered(Machine::built_in(name).ok_or_else(lacking)?))
    })
}

/// Loads a machine from a description file. The description may extend a file beside it or a built-in
/// machine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_machine_load(
    path: *const c_char,
    out: Option<&mut MaybeUninit<Box<GenschedMachine>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| put(out, numbered(Machine::load(unsafe { text(path, "path") }?)?)))
}

/// Does the same as `gensched_machine_load`, but takes the text of a description.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_machine_from_toml(
    toml: *const c_char,
    out: Option<&mut MaybeUninit<Box<GenschedMachine>>>,
) -> Option<Box<GenschedError>> {
    attempt(|| put(out, numbered(Machine::from_toml(unsafe { text(toml, "toml") }?)?)))
}

/// Looks up the number of an opcode. The number may differ in another release, so look it up at run time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_machine_opcode(
    machine: Option<&GenschedMachine>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (own, name) = (&given(machine, "machine")?.0, unsafe { text(name, "name") }?);
        let number = own.machine.opcode(name).and_then(|it| own.number_of_opcode(it));
        put(out, number.ok_or_else(|| own.lacks("opcode", name))?)
    })
}

/// Looks up the place of a register such as `r10`, a whole file such as `r`, or a memory space such as
/// `global`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_machine_register(
    machine: Option<&GenschedMachine>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<GenschedPlace>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (own, name) = (&given(machine, "machine")?.0, unsafe { text(name, "name") }?);
        put(out, own.machine.register(name).ok_or_else(|| own.lacks("register", name))?.into())
    })
}

/// Looks up the number of a scoreboard pipe, such as `float`. No pipe has the number 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gensched_machine_pipe(
    machine: Option<&GenschedMachine>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> Option<Box<GenschedError>> {
    attempt(|| {
        let (own, name) = (&given(machine, "machine")?.0, unsafe { text(name, "name") }?);
        put(out, own.number_of(own.machine.pipe(name).ok_or_else(|| own.lacks("pipe", name))?))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn gensched_machine_free(machine: Option<Box<GenschedMachine>>) {
    drop(machine);
}
