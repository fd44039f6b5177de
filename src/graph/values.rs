//! The virtual registers of one block, numbered as they first appear.

use super::NONE;
use crate::Place;
use crate::ir::CELL_BYTES;

#[derive(Clone, Copy)]
pub struct Value {
    /// The caller's number for it.
    pub index: u32,
    pub first_cell: u32,
    pub bytes: u16,
    pub file: u8,
}

impl Value {
    pub fn cells(&self) -> u32 {
        u32::from(self.bytes).div_ceil(CELL_BYTES)
    }
}

/// Bytes of one cell of a value, as one node uses them.
#[derive(Clone, Copy)]
pub struct ValueAccess {
    pub mask: u64,
    pub node: u32,
    pub value: u32,
    /// Counted through all the block's values.
    pub cell: u32,
    pub writes: bool,
    /// The bytes may keep their old contents.
    pub partial: bool,
}

/// From the caller's numbers to the block's.
#[derive(Default)]
pub struct ValueIndex {
    slots: Vec<u32>,
}

impl ValueIndex {
    pub fn forget(&mut self, values: &mut Vec<Value>) {
        values.drain(..).for_each(|value| self.slots[value.index as usize] = NONE);
    }

    #[inline]
    pub fn get(&self, index: u32) -> Option<u32> {
        self.slots.get(index as usize).copied().filter(|&slot| slot != NONE)
    }

    /// Gives a new value the next number and the next cells.
    pub fn add(&mut self, place: &Place, values: &mut Vec<Value>) -> u32 {
        let index = place.value as usize;
        if self.slots.len() <= index {
            self.slots.resize((index + 1).next_power_of_two(), NONE);
        }
        let first_cell = values.last().map_or(0, |last| last.first_cell + last.cells());
        self.slots[index] = values.len() as u32;
        values.push(Value {
            index: place.value,
            first_cell,
            bytes: place.value_bytes,
            file: place.file,
        });
        self.slots[index]
    }
}
