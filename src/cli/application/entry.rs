//! A program as it is prepared for the layer, and the form in which the cache stores that.
//!
//! An entry is a line that names the format, a checksum of the rest, and then a list of parts: the description as
//! JSON, and each binary.

use serde::{Deserialize, Serialize};

use super::wire::Wire;
use crate::targets::intel::zebin::NewText;

pub const FORMAT: &[u8] = b"gensched cache 1\n";

pub struct Entry {
    pub program: Program,
    /// The binary of each version, from version 1 on.
    pub binaries: Vec<Box<[u8]>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Program {
    pub device: String,
    pub kernels: Vec<Kernel>,
    pub variable_bytes: u64,
    /// The reasons why code stays as the driver built it, and other warnings.
    pub problems: Vec<String>,
    /// The assembler that was there. Another might not have the same problems.
    pub assembler: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Kernel {
    pub name: String,
    pub machine: String,
    /// Whether `tune` chose its code.
    pub is_tuned: bool,
    /// The versions in which its code differs from the driver's, and from each other.
    pub versions: Vec<Version>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Version {
    pub number: u64,
    pub name: String,
    pub model: Option<Model>,
    /// It is kept only for `tune`, which stores the winner's.
    pub code: Vec<Code>,
}

/// The change of the modelled cycles from the driver's code, as a share of them.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Model {
    pub full_unit: f64,
    pub full_unit_missing: f64,
    pub one_thread: f64,
}

/// The new code of one section. A kernel has one section, or in an archive one for each device.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Code {
    /// The number of the section, counted through the code sections of the whole file.
    pub section: usize,
    /// The general registers of the kernel's new mode, if it has one.
    pub registers: Option<u32>,
    pub assembly: String,
}

impl Code {
    pub fn new(section: usize, new: &NewText) -> Self {
        Self { section, registers: new.smaller_mode, assembly: new.text.clone() }
    }

    pub fn text(&self) -> NewText {
        NewText { text: self.assembly.clone(), smaller_mode: self.registers }
    }
}

impl Entry {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut parts = Vec::new();
        Box::<[u8]>::from(serde_json::to_vec(&self.program).unwrap_or_default()).put(&mut parts);
        self.binaries.put(&mut parts);
        [FORMAT, blake3::hash(&parts).as_bytes(), &parts].concat()
    }

    /// Returns `None` for an entry that is damaged, or of another format.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (checksum, mut parts) =
            bytes.strip_prefix(FORMAT)?.split_first_chunk::<{ blake3::OUT_LEN }>()?;
        (blake3::hash(parts) == *checksum).then_some(())?;
        let program = serde_json::from_slice(&Box::<[u8]>::take(&mut parts)?).ok()?;
        Some(Self { program, binaries: Wire::take(&mut parts)? })
    }
}
