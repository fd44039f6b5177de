//! Writes a zebin with new code.

use object::elf::{Rel64, Rela64, SectionHeader64, Sym64};

use super::debug::NewSection;
use super::elf::{Header, Zebin};
use super::info::with_modes;
use super::mark::with_mark;
use super::text::Encoded;
use object::LittleEndian as Little;

/// A section changes its size by a multiple of this many bytes, so that all that follows keeps its
/// alignment. Code keeps at least the padding that it had, as the hardware fetches past the last
/// instruction.
pub const SIZE_STEP: usize = 64;

/// Returns the ELF record at offset `at`, where the reader must have found one.
fn record<T: object::Pod>(bytes: &mut [u8], at: usize) -> &mut T {
    object::from_bytes_mut(&mut bytes[at..]).expect("it was read from there").0
}

impl NewSection {
    pub(super) fn patch_relocations(&self, bytes: &mut [u8]) {
        for &(at, offset, addend) in &self.relocations {
            let relocation = record::<Rela64<Little>>(bytes, at);
            relocation.r_offset.set(Little, offset);
            relocation.r_addend.set(Little, addend);
        }
    }
}

/// Pads `data` with zeros to at least `least` bytes, and to a size that differs from `old_size` by a
/// multiple of `SIZE_STEP`.
fn padded(mut data: Vec<u8>, least: usize, old_size: usize) -> Vec<u8> {
    data.resize(least + old_size.wrapping_sub(least) % SIZE_STEP, 0);
    data
}

impl Zebin<'_> {
    /// Returns the file with new code. `new` has an entry for each of `self.code`, which is `None` if
    /// that code stays as it is.
    pub fn write(&self, new: &[Option<&Encoded>]) -> Vec<u8> {
        let (mut bytes, mut splices) = (self.bytes.to_vec(), Vec::new());
        let table = record::<Header>(&mut bytes, 0).e_shoff.get(Little);
        let header_of =
            |section: usize| table as usize + section * size_of::<SectionHeader64<Little>>();
        let mut replace = |bytes: &mut [u8], section: usize, size: usize, data: Vec<u8>| {
            let header = record::<SectionHeader64<Little>>(bytes, header_of(section));
            header.sh_size.set(Little, size as u64);
            let start = header.sh_offset.get(Little) as usize;
            splices.push((start..start + self.sections[section].data.len(), data));
        };
        for (code, new) in self.code.iter().zip(new).filter_map(|(code, new)| Some((code, (*new)?)))
        {
            for (symbol, place) in code.symbols.iter().zip(&new.symbols) {
                let symbol = record::<Sym64<Little>>(&mut bytes, symbol.record);
                symbol.st_value.set(Little, place.start);
                symbol.st_size.set(Little, place.end - place.start);
            }
            for (relocation, &offset) in code.relocations.iter().zip(&new.relocations) {
                record::<Rel64<Little>>(&mut bytes, relocation.record).r_offset.set(Little, offset);
            }
            let least = new.code.len() + code.bytes.len() - new.old_length;
            let data = padded(new.code.clone(), least, code.bytes.len());
            replace(&mut bytes, code.section, data.len(), data);
        }
        let shrunk = self
            .code
            .iter()
            .zip(new)
            .filter_map(|(code, new)| Some((&code.mode, self.mode_of((*new)?.smaller_mode?))));
        let info = self.info_section().filter(|_| shrunk.clone().next().is_some());
        let notes = self.notes_section().filter(|_| new.iter().any(Option::is_some));
        let mut tables = Vec::new();
        tables.extend(info.map(|it| (it, with_modes(self.sections[it].data, shrunk))));
        tables.extend(notes.map(|it| (it, with_mark(self.sections[it].data))));
        let placement_of = |index: usize| Some(&(*new.get(index)?)?.placement);
        for table in self.debug.iter().flat_map(|it| it.rewrite(placement_of)) {
            table.patch_relocations(&mut bytes);
            tables.push((table.section, table.data));
        }
        for (section, data) in tables {
            // A table ends with its last entry, so the section's stated size leaves the padding out.
            let (size, old_size) = (data.len(), self.sections[section].data.len());
            replace(&mut bytes, section, size, padded(data, size, old_size));
        }
        splices.sort_unstable_by_key(|(old, _)| old.start);
        let mut growths = vec![0u64];
        for (old, new) in &splices {
            growths.push(
                growths[growths.len() - 1]
                    .wrapping_add(new.len() as u64)
                    .wrapping_sub(old.len() as u64),
            );
        }
        let moved = |offset: u64| {
            offset
                .wrapping_add(growths[splices.partition_point(|(old, _)| old.end as u64 <= offset)])
        };
        for section in 0..self.sections.len() {
            let offset =
                &mut record::<SectionHeader64<Little>>(&mut bytes, header_of(section)).sh_offset;
            offset.set(Little, moved(offset.get(Little)));
        }
        record::<Header>(&mut bytes, 0).e_shoff.set(Little, moved(table));
        let (mut out, mut copied) = (Vec::new(), 0);
        for (old, new) in &splices {
            out.extend(bytes[copied..old.start].iter().chain(new));
            copied = old.end;
        }
        out.extend(&bytes[copied..]);
        out
    }
}
