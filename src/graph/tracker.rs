//! For every byte, the last node that wrote it and those that read or clobbered it since.
//!
//! A cell's 64 bytes are split into segments with one writer each. A write that scans a list of
//! readers takes at least one byte from that segment, so no entry is scanned more than 64 times.

use sched_desc::tables::{Access, Tables};

use super::edges::PlainEdges;
use super::{Graph, NONE};
use crate::ir::{CELL_BYTES, low_bits};

/// Clobbers commute, so each conflicts directly with every reader before it, and the reverse.
/// Past this many such edges, one clobber takes over as the writer.
const MOST_CLOBBER_EDGES: u32 = 64;

#[derive(Clone, Copy)]
struct Segment {
    mask: u64,
    /// The bytes for which some reader waited.
    awaited: u64,
    writer: u32,
    readers: u32,
    clobberers: u32,
    next: u32,
}

const UNTOUCHED: Segment = Segment {
    mask: u64::MAX,
    awaited: 0,
    writer: NONE,
    readers: NONE,
    clobberers: NONE,
    next: NONE,
};

#[derive(Clone, Copy)]
struct Entry {
    mask: u64,
    node: u32,
    next: u32,
}

/// A whole-file access visits only the cells touched so far; `rest` stands for the others.
#[derive(Clone)]
struct FileState {
    first_cell: u32,
    cell_count: u32,
    extent: u32,
    shift: u32,
    touched: Vec<u32>,
    rest: Segment,
}

/// The same bytes of one cell, or of two in a row.
#[derive(Clone, Copy, Default)]
pub struct Run {
    pub mask: u64,
    pub first: u32,
    pub last: u32,
}

/// Receives each earlier node that conflicts with the access, and how that node used the bytes.
/// It must ignore `NONE`.
pub trait Conflicts {
    fn found(&mut self, node: u32, earlier: Access);
}

#[derive(Default)]
pub struct Tracker {
    files: Vec<FileState>,
    /// The first segment of each cell: those of the files, then those of the values.
    cells: Vec<Segment>,
    first_value_cell: u32,
    spare: Vec<Segment>,
    entries: Vec<Entry>,
    /// Set when a clobber took over as a writer.
    pub narrowed: bool,
}
crate::scratch::reserves!(Tracker: cells, spare, entries);

impl Tracker {
    pub fn new(tables: &Tables) -> Self {
        let mut first_value_cell = 0;
        let files = tables.files.iter().map(|file| {
            let extent = ((file.total_bytes() - 1) >> file.granule_shift) + 1;
            // A cell to a register, so that most have one writer.
            let natural = if file.memory { CELL_BYTES } else { file.bytes.next_power_of_two() };
            let shift = natural.clamp(4, CELL_BYTES).trailing_zeros();
            let (first_cell, cell_count) = (first_value_cell, extent.div_ceil(1 << shift));
            first_value_cell += cell_count;
            let touched = Vec::with_capacity(cell_count as usize);
            FileState { first_cell, cell_count, extent, shift, touched, rest: UNTOUCHED }
        });
        let files = files.collect();
        let cells = vec![Segment { mask: 0, ..UNTOUCHED }; first_value_cell as usize];
        Self { files, cells, first_value_cell, ..Self::default() }
    }

    pub fn clear(&mut self) {
        for file in &mut self.files {
            file.touched.drain(..).for_each(|cell| self.cells[cell as usize].mask = 0);
            file.rest = UNTOUCHED;
        }
        self.cells.truncate(self.first_value_cell as usize);
        self.spare.clear();
        self.entries.clear();
        self.narrowed = false;
    }

    pub fn size(&self) -> usize {
        self.cells.len() + self.spare.len() + self.entries.len()
    }

    pub fn add_value(&mut self, bytes: u32) {
        let cell =
            |start: u32| Segment { mask: low_bits((bytes - start).min(CELL_BYTES)), ..UNTOUCHED };
        self.cells.extend((0..bytes).step_by(CELL_BYTES as usize).map(cell));
    }

    #[inline]
    pub fn value_cell(&self, cell: u32) -> u32 {
        self.first_value_cell + cell
    }

    /// The first cell of a file, and the log2 of its cells' size.
    pub fn layout(&self, file: u8) -> (u32, u32) {
        let file = &self.files[usize::from(file)];
        (file.first_cell, file.shift)
    }

    /// A cell that the block has not touched yet takes on the state of the rest of its file.
    #[inline(always)]
    fn wake(&mut self, cell: u32) {
        if self.cells[cell as usize].mask == 0
            && let Some(file) =
                self.files.iter_mut().find(|file| cell < file.first_cell + file.cell_count)
        {
            let left = file.extent - ((cell - file.first_cell) << file.shift);
            self.cells[cell as usize] =
                Segment { mask: low_bits(left.min(1 << file.shift)), ..file.rest };
            file.touched.push(cell);
        }
    }

    /// Whether `start..end` is all of a file that is large enough for [`Self::access_file`].
    pub fn is_whole_large_file(&self, file: u8, start: u32, end: u32) -> bool {
        let file = &self.files[usize::from(file)];
        file.cell_count > 4 && end - start == file.extent
    }

    pub fn access_file(&mut self, file: u8, node: u32, access: Access, sink: &mut impl Conflicts) {
        let file = usize::from(file);
        for at in 0..self.files[file].touched.len() {
            self.access(self.files[file].touched[at], u64::MAX, node, access, sink);
        }
        let state = &mut self.files[file];
        if state.touched.len() < state.cell_count as usize {
            self.cells.push(state.rest);
            self.access(self.cells.len() as u32 - 1, u64::MAX, node, access, sink);
            self.files[file].rest = self.cells.pop().unwrap_or(UNTOUCHED);
        }
        if access == Access::Write {
            let state = &mut self.files[file];
            state.touched.drain(..).for_each(|cell| self.cells[cell as usize].mask = 0);
            state.rest = Segment { writer: node, ..UNTOUCHED };
        }
    }

    pub fn access(
        &mut self,
        cell: u32,
        mask: u64,
        node: u32,
        access: Access,
        sink: &mut impl Conflicts,
    ) {
        self.wake(cell);
        match access {
            Access::Write => self.write(cell, mask, node, sink),
            Access::Clobber => self.clobber(cell, mask, node, sink),
            Access::Read => self.read(cell, mask, node, true, sink),
            Access::MayRead => self.read(cell, mask, node, false, sink),
        }
    }

    /// [`Self::access`] for a node's register reads and writes, with the common cases inline.
    ///
    /// Neighbouring cells with the same history count once, and a last writer is left out when a
    /// reader in between has already waited for it.
    #[inline(never)]
    pub fn plain_accesses(&mut self, graph: &mut Graph, reads: &[Run], writes: &[Run]) {
        let node = graph.len() as u32;
        for run in reads {
            let (mask, mut sink) = (run.mask, PlainEdges(graph, Access::Read));
            let Some(old) = alike(&self.cells, run).filter(|old| old.mask & mask == mask) else {
                self.each_cell(run, node, Access::Read, &mut sink);
                continue;
            };
            for cell in [run.first, run.last] {
                let cell = &mut self.cells[cell as usize];
                (cell.readers, cell.awaited) = (self.entries.len() as u32, cell.awaited | mask);
            }
            sink.found(old.writer, Access::Write);
            self.entries.push(Entry { mask, node, next: old.readers });
        }
        for run in writes {
            let (mask, mut sink) = (run.mask, PlainEdges(graph, Access::Write));
            let Some(old) = alike(&self.cells, run).filter(|old| old.mask == mask) else {
                self.each_cell(run, node, Access::Write, &mut sink);
                continue;
            };
            for cell in [run.first, run.last] {
                self.cells[cell as usize].overwrite(node);
            }
            old.report_unawaited(&self.entries, &mut sink);
        }
    }

    #[inline(never)]
    fn each_cell(&mut self, run: &Run, node: u32, access: Access, sink: &mut PlainEdges<'_>) {
        for cell in run.first..run.last + 1 {
            self.wake(cell);
            let first = &mut self.cells[cell as usize];
            match access {
                Access::Write if first.mask == run.mask && first.clobberers == NONE => {
                    first.report_unawaited(&self.entries, sink);
                    first.overwrite(node);
                }
                Access::Write => self.write(cell, run.mask, node, sink),
                _ => self.read(cell, run.mask, node, true, sink),
            }
        }
    }

    #[inline(always)]
    fn read(&mut self, cell: u32, mask: u64, node: u32, waits: bool, sink: &mut impl Conflicts) {
        let mut segment = &mut self.cells[cell as usize];
        let mut left = mask;
        loop {
            let shared = segment.mask & mask;
            if shared != 0 {
                sink.found(segment.writer, Access::Write);
                if segment.clobberers != NONE {
                    let scanned =
                        scan(&self.entries, segment.clobberers, shared, Access::Clobber, sink);
                    if scanned > MOST_CLOBBER_EDGES {
                        return self.take_over(cell, mask, node, sink);
                    }
                }
                let next = std::mem::replace(&mut segment.readers, self.entries.len() as u32);
                self.entries.push(Entry { mask: shared, node, next });
                segment.awaited |= if waits { shared } else { 0 };
                left &= !shared;
            }
            if left == 0 || segment.next == NONE {
                return;
            }
            let next = segment.next as usize;
            segment = &mut self.spare[next];
        }
    }

    /// The new segment goes first, where the next access is likely to look.
    fn write(&mut self, cell: u32, mask: u64, node: u32, sink: &mut impl Conflicts) {
        let mut first = self.cells[cell as usize];
        let mut covered = first.mask & mask;
        if covered != 0 {
            conflicts_with_write(&self.entries, &first, covered, sink);
            first.mask &= !mask;
        }
        let (mut previous, mut at, mut free) = (NONE, first.next, NONE);
        while at != NONE && covered != mask {
            let segment = &mut self.spare[at as usize];
            let (shared, next) = (segment.mask & mask, segment.next);
            if shared != 0 {
                conflicts_with_write(&self.entries, segment, shared, sink);
                segment.mask &= !mask;
                covered |= shared;
            }
            if segment.mask == 0 {
                *self.spare.get_mut(previous as usize).map_or(&mut first.next, |s| &mut s.next) =
                    next;
                free = at;
            } else {
                previous = at;
            }
            at = next;
        }
        let mut next = first.next;
        if first.mask != 0 {
            next = free.min(self.spare.len() as u32);
            match self.spare.get_mut(free as usize) {
                Some(slot) => *slot = first,
                None => self.spare.push(first),
            }
        }
        self.cells[cell as usize] = Segment { mask: covered, writer: node, next, ..UNTOUCHED };
    }

    fn clobber(&mut self, cell: u32, mask: u64, node: u32, sink: &mut impl Conflicts) {
        let mut segment = &mut self.cells[cell as usize];
        loop {
            let shared = segment.mask & mask;
            if shared != 0 {
                sink.found(segment.writer, Access::Write);
                if scan(&self.entries, segment.readers, shared, Access::Read, sink)
                    > MOST_CLOBBER_EDGES
                {
                    return self.take_over(cell, mask, node, sink);
                }
                let next = std::mem::replace(&mut segment.clobberers, self.entries.len() as u32);
                self.entries.push(Entry { mask: shared, node, next });
            }
            if segment.next == NONE {
                return;
            }
            let next = segment.next as usize;
            segment = &mut self.spare[next];
        }
    }

    /// Orders `node` after every use of the bytes so far, and every later use after it.
    #[cold]
    fn take_over(&mut self, cell: u32, mask: u64, node: u32, sink: &mut impl Conflicts) {
        self.narrowed = true;
        self.write(cell, mask, node, sink);
    }
}

/// The first segment of the run's cells, if it is the same in both and was not clobbered.
#[inline(always)]
fn alike(cells: &[Segment], run: &Run) -> Option<Segment> {
    let (first, last) = (&cells[run.first as usize], &cells[run.last as usize]);
    let is_same =
        (first.mask == last.mask) & (first.writer == last.writer) & (first.readers == last.readers);
    (is_same & (first.clobberers & last.clobberers == NONE)).then_some(*first)
}

impl Segment {
    /// Reports what a write of all its bytes must follow.
    #[inline(always)]
    fn report_unawaited(&self, entries: &[Entry], sink: &mut impl Conflicts) {
        if self.awaited & self.mask == 0 {
            sink.found(self.writer, Access::Write);
        }
        scan(entries, self.readers, self.mask, Access::Read, sink);
    }

    #[inline(always)]
    fn overwrite(&mut self, node: u32) {
        (self.writer, self.readers, self.awaited) = (node, NONE, 0);
    }
}

#[inline(always)]
fn conflicts_with_write(
    entries: &[Entry],
    segment: &Segment,
    shared: u64,
    sink: &mut impl Conflicts,
) {
    sink.found(segment.writer, Access::Write);
    scan(entries, segment.readers, shared, Access::Read, sink);
    scan(entries, segment.clobberers, shared, Access::Clobber, sink);
}

/// Returns the length of the list.
#[inline(always)]
fn scan(
    entries: &[Entry],
    mut at: u32,
    mask: u64,
    earlier: Access,
    sink: &mut impl Conflicts,
) -> u32 {
    let mut length = 0;
    while let Some(entry) = entries.get(at as usize) {
        if entry.mask & mask != 0 {
            sink.found(entry.node, earlier);
        }
        (at, length) = (entry.next, length + 1);
    }
    length
}
