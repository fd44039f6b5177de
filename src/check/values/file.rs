//! Holds the symbolic bytes of one register file.
//!
//! A block touches few of a file's thousands of bytes, so only the pages that have been written are stored.

use super::numbering::{Byte, MANY_LANES, NO_LANE, Number};
use crate::ir::Lane;

const PAGE: u32 = 64;
const UNWRITTEN: u16 = u16::MAX;

#[derive(Clone)]
pub struct File {
    /// A byte that has not been written holds this number plus its offset, and has this writer.
    first: Number,
    writer: Lane,
    pub length: u32,
    /// For each page, its index in `written`.
    pages: Vec<u16>,
    written: Vec<[Byte; PAGE as usize]>,
}

impl File {
    pub fn new(first: Number, length: u32) -> Self {
        let pages = vec![UNWRITTEN; length.div_ceil(PAGE) as usize];
        Self { first, writer: NO_LANE, length, pages, written: Vec::new() }
    }

    #[inline(always)]
    fn unwritten(&self, at: u32) -> Byte {
        let mut byte = Byte::plain(self.first + u64::from(at));
        byte.writer = self.writer;
        byte
    }

    #[inline(always)]
    pub fn get(&self, at: u32) -> Byte {
        match self.written.get(usize::from(self.pages[(at / PAGE) as usize])) {
            Some(page) => page[(at % PAGE) as usize],
            None => self.unwritten(at),
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, at: u32) -> &mut Byte {
        let page = (at / PAGE) as usize;
        if self.pages[page] == UNWRITTEN {
            self.store_page(page);
        }
        &mut self.written[usize::from(self.pages[page])][(at % PAGE) as usize]
    }

    #[inline(never)]
    fn store_page(&mut self, page: usize) {
        self.pages[page] = self.written.len() as u16;
        self.written.push(std::array::from_fn(|it| self.unwritten(page as u32 * PAGE + it as u32)));
    }

    /// Makes every byte stand for what it holds whichever lanes run, as if all lanes had written it.
    pub fn forget_lanes(&mut self) {
        self.writer = MANY_LANES;
        for byte in self.written.iter_mut().flatten() {
            *byte = Byte::plain(byte.always());
            byte.writer = MANY_LANES;
        }
    }

    /// Lists some offsets in their order, among which are those of all bytes that hold one of `numbers`.
    pub fn offsets_for(&self, numbers: impl Iterator<Item = Number>) -> impl Iterator<Item = u32> {
        let mut is_listed: Vec<bool> = self.pages.iter().map(|&it| it != UNWRITTEN).collect();
        let own =
            numbers.map(|it| it.wrapping_sub(self.first)).filter(|&it| it < self.length.into());
        own.for_each(|at| is_listed[at as usize / PAGE as usize] = true);
        (0..)
            .zip(is_listed)
            .filter(|it| it.1)
            .flat_map(|(page, _)| page * PAGE..self.length.min((page + 1) * PAGE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn written_and_unwritten_bytes_behave_alike() {
        let mut file = File::new(1000, 200);
        *file.get_mut(70) = Byte::of_lane(3, 5, 6);
        assert_eq!([0, 70, 71, 199].map(|it| file.get(it).running), [1000, 5, 1071, 1199]);
        assert!(file.offsets_for([5, 1195, 1200].into_iter()).eq((64..128).chain(192..200)));
        let always = file.get(70).always();
        file.forget_lanes();
        file.get_mut(130);
        assert!([0, 70, 71, 131].iter().all(|&it| file.get(it).writer == MANY_LANES));
        assert_eq!((file.get(70).running, file.get(70).lane), (always, NO_LANE));
    }
}
