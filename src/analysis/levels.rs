//! Measures register pressure: the bytes that are live in each allocatable file.

use sched_desc::tables::Tables;

use crate::place::Place;

pub const FILES: usize = sched_desc::tables::MAX_ALLOCATABLE_FILES;
/// The index of the general file.
pub const GENERAL: usize = 0;

/// Where [`counts_tuples`] holds, this level is no file's. It counts the general values of several registers a
/// second time, because those leave gaps when they are allocated.
pub const TUPLES: usize = FILES - 1;

pub fn counts_tuples(tables: &Tables) -> bool {
    tables.counts_parts && tables.allocatable_files().count() <= TUPLES
}

/// A number of bytes for each allocatable file.
pub type Levels = [i32; FILES];

#[inline]
pub fn highest(a: Levels, b: Levels) -> Levels {
    std::array::from_fn(|file| a[file].max(b[file]))
}

#[inline]
pub fn is_within(levels: Levels, limits: Levels) -> bool {
    highest(levels, limits) == limits
}

/// Returns `levels` with `bytes` added to each file that has a bit in `files`. It updates all files
/// as one vector, because a store to one element would stall the next load of all four.
#[inline(always)]
pub fn raised(levels: Levels, files: u8, bytes: i32) -> Levels {
    const MASKS: [Levels; 1 << FILES] = {
        let (mut masks, mut at) = ([[0; FILES]; 1 << FILES], 0);
        while at < FILES << FILES {
            masks[at / FILES][at % FILES] = -(((at / FILES) >> (at % FILES) & 1) as i32);
            at += 1;
        }
        masks
    };
    std::array::from_fn(|at| levels[at] + (MASKS[usize::from(files) % MASKS.len()][at] & bytes))
}

#[inline(always)]
pub fn sum(a: Levels, b: Levels) -> Levels {
    std::array::from_fn(|file| a[file] + b[file])
}

/// Returns `levels` with the entry for `file` set to `level`.
#[inline]
pub fn with_level(mut levels: Levels, file: usize, level: i32) -> Levels {
    levels[file] = level;
    levels
}

/// How full each register file is with virtual registers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pressure {
    pub(crate) levels: Levels,
    register_bytes: u32,
    counts_tuples: bool,
}

impl Pressure {
    pub(crate) fn new(tables: &Tables, levels: Levels) -> Self {
        Self {
            levels,
            register_bytes: tables.files[GENERAL].bytes,
            counts_tuples: counts_tuples(tables),
        }
    }

    /// Returns the number of general registers in use, rounded up.
    pub fn registers(&self) -> u32 {
        (self.levels[GENERAL] as u32).div_ceil(self.register_bytes.max(1))
    }

    /// Returns the bytes in use in the file that holds `register`, which may be physical or virtual.
    pub fn bytes_in_file_of(&self, register: Place) -> u32 {
        let files = &self.levels[..if self.counts_tuples { TUPLES } else { FILES }];
        files.get(usize::from(register.file)).map_or(0, |&bytes| bytes as u32)
    }

    /// Returns the higher of the two pressures in each file.
    pub(crate) fn max(self, other: Self) -> Self {
        Self { levels: highest(self.levels, other.levels), ..self }
    }
}
