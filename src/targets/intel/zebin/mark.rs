//! The ELF note that says that gensched has scheduled a zebin.
//!
//! It comes last in the section of Intel's own notes, where drivers skip the notes of other owners.

use super::patch::SIZE_STEP;

pub const NOTES: &[u8] = b".note.intelgt.compat";
/// The note takes `SIZE_STEP` bytes. It starts with the sizes of its name and its text, its type, and the name.
const START: &[u8] = b"\x09\0\0\0\x28\0\0\0\x01\0\0\0gensched\0\0\0\0";
const TEXT: &str = concat!("scheduled by version ", env!("CARGO_PKG_VERSION"));
const NOTE_ALIGNMENT: usize = 4;

/// Returns the notes before ours, if they end with ours.
fn before_mark(notes: &[u8]) -> Option<&[u8]> {
    let (others, last) = notes.split_last_chunk::<SIZE_STEP>()?;
    last.starts_with(START).then_some(others)
}

pub fn has_mark(notes: &[u8]) -> bool {
    before_mark(notes).is_some()
}

pub fn without_mark(notes: &[u8]) -> Vec<u8> {
    let mut others = before_mark(notes).unwrap_or(notes).to_vec();
    others.resize(others.len().next_multiple_of(NOTE_ALIGNMENT), 0);
    others
}

pub fn with_mark(notes: &[u8]) -> Vec<u8> {
    let mut mark = [START, TEXT.as_bytes()].concat();
    mark.resize(SIZE_STEP, 0);
    [without_mark(notes), mark].concat()
}
