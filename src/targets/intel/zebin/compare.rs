//! Verifies one program binary against another.

use object::elf::{Rel64, Sym64};
use object::read::elf::SectionHeader;

use super::assembler::Assembler;
use super::container::Container;
use super::debug::Placement;
use super::elf::{Section, Zebin};
use super::info::with_modes;
use super::mark::without_mark;
use super::text::{Decoded, title};
use crate::error::{Error, quoted};
use crate::targets::intel::INTEL;
use crate::text::Listing;
use object::LittleEndian as Little;

const SMALLEST_INSTRUCTION: usize = 8;

impl Container<'_> {
    /// Confirms that `after` differs only in the order, the registers, the waits and the modes of its code.
    pub fn verify(&self, after: &Self) -> Result<(), Error> {
        self.verify_all_but_code(after)?;
        let assembler = &Assembler::default();
        for (old, new) in self.members.iter().zip(&after.members) {
            let changed: Vec<usize> =
                (0..old.zebin.code.len()).filter(|&it| old.zebin.differs(&new.zebin, it)).collect();
            let texts = old.zebin.decode(assembler, &changed)?.into_iter();
            let texts = texts.zip(new.zebin.decode(assembler, &changed)?);
            for (index, (was, is)) in changed.into_iter().zip(texts) {
                old.zebin.verify_code(&new.zebin, index, was, &is).map_err(|cause| {
                    let title = title(&old.zebin.code[index]);
                    Error::general(format!("{}{title} {cause}", old.prefix()))
                })?;
            }
        }
        Ok(())
    }

    pub(crate) fn verify_all_but_code(&self, after: &Self) -> Result<(), Error> {
        if !self.members.iter().map(|it| &it.name).eq(after.members.iter().map(|it| &it.name)) {
            return Err(Error::general("it does not hold the programs that the original does"));
        }
        for (old, new) in self.members.iter().zip(&after.members) {
            old.zebin
                .verify_sections(&new.zebin)
                .map_err(|error| Error::general(format!("{}{error}", old.prefix())))?;
        }
        let without_members = |it: &Self| it.write(&vec![Vec::new(); it.members.len()]);
        match without_members(self) == without_members(after) {
            true => Ok(()),
            false => Err(Error::general("the archive's other members differ from the original's")),
        }
    }

    /// Confirms that each kernel has all the waits that it needs.
    pub fn verify_alone(&self) -> Result<(), Error> {
        if let ([], [cause, ..]) = (&self.members[..], &self.skipped[..]) {
            return Err(Error::general(cause));
        }
        for member in &self.members {
            let all: Vec<usize> = (0..member.zebin.code.len()).collect();
            let texts = member.zebin.decode(&Assembler::default(), &all)?;
            for (code, decoded) in member.zebin.code.iter().zip(texts) {
                let failure = |cause: String| {
                    Error::general(format!("{}{} {cause}", member.prefix(), title(code)))
                };
                let decoded =
                    decoded.map_err(|cause| failure(format!("cannot be read: {cause}")))?;
                let checked = INTEL
                    .parse(&decoded.text, Some(&member.zebin.machine))
                    .and_then(|it| it.verify_alone());
                checked.map_err(|error| failure(decoded.locate(&error)))?;
            }
        }
        Ok(())
    }
}

/// The error says what is wrong with a kernel, and follows its name in a message.
type Verdict = Result<(), String>;
/// A kernel as text, or the reason why it cannot be read.
type Text = Result<Decoded, String>;

impl Zebin<'_> {
    fn verify_sections(&self, after: &Self) -> Result<(), Error> {
        let (old, new) = (self.without_code(), after.without_code());
        if let Some(at) = (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at)) {
            let name =
                self.sections.get(at).or(after.sections.get(at)).map_or(&[][..], |it| it.name);
            return Err(Error::general(format!(
                "section {} differs from the original's",
                quoted(&String::from_utf8_lossy(name))
            )));
        }
        Ok(())
    }

    /// Returns each section in a form to compare, without our note, and with the code, its modes and the
    /// offsets into it blanked out.
    fn without_code(&self) -> Vec<impl PartialEq> {
        let (mut bytes, nowhere) = (self.bytes.to_vec(), Placement::default());
        let tables: Vec<_> =
            self.debug.iter().flat_map(|it| it.rewrite(|_| Some(&nowhere))).collect();
        tables.iter().for_each(|it| it.patch_relocations(&mut bytes));
        let mut blank =
            |record: usize, field: usize| bytes[record + field..][..size_of::<u64>()].fill(0);
        for code in &self.code {
            code.relocations
                .iter()
                .for_each(|it| blank(it.record, std::mem::offset_of!(Rel64<Little>, r_offset)));
            for field in [
                std::mem::offset_of!(Sym64<Little>, st_value),
                std::mem::offset_of!(Sym64<Little>, st_size),
            ] {
                code.symbols.iter().for_each(|it| blank(it.record, field));
            }
        }
        let section = |(at, Section { name, header, .. }): (usize, &Section<'_>)| {
            let is_code = self.code.binary_search_by_key(&at, |it| it.section).is_ok();
            let info = (Some(at) == self.info_section()).then(|| {
                with_modes(self.sections[at].data, self.code.iter().map(|it| (&it.mode, [0; 2])))
            });
            let notes =
                (Some(at) == self.notes_section()).then(|| without_mark(self.sections[at].data));
            let table = tables
                .iter()
                .find(|it| it.section == at)
                .map(|it| &it.data[..])
                .or(info.as_deref().or(notes.as_deref()));
            let data = table.or(header.data(Little, &bytes[..]).ok()).filter(|_| !is_code);
            let links = (header.sh_type(Little), header.sh_link(Little), header.sh_info(Little));
            let size = (!is_code && table.is_none()).then(|| header.sh_size(Little));
            (name.to_vec(), links, data.map(<[u8]>::to_vec), size)
        };
        self.sections.iter().enumerate().map(section).collect()
    }

    fn differs(&self, after: &Self, index: usize) -> bool {
        let (old, new) = (&self.code[index], &after.code[index]);
        let places = |zebin: &Self| {
            let code = &zebin.code[index];
            let symbols = code.symbols.iter().flat_map(|it| [it.bytes.start, it.bytes.end]);
            symbols.chain(code.relocations.iter().map(|it| it.offset)).collect::<Vec<_>>()
        };
        let sources = |zebin: &Self| {
            let offsets: Vec<u64> =
                (0..old.bytes.len() as u64).step_by(SMALLEST_INSTRUCTION).collect();
            let unit = &zebin.debug.as_ref()?.units[index];
            Some((unit.tags(&offsets), unit.frame_changes().collect::<Vec<_>>()))
        };
        old.bytes != new.bytes
            || old.mode.values != new.mode.values
            || places(self) != places(after)
            || sources(self) != sources(after)
    }

    fn verify_code(&self, after: &Self, index: usize, was: Text, is: &Text) -> Verdict {
        if let Some(cause) = &self.code[index].held {
            return Err(format!("may not change, as {cause}"));
        }
        let was = was.map_err(|cause| format!("of the original cannot be read: {cause}"))?;
        let original = INTEL.parse(&was.text, Some(&self.machine));
        let original =
            original.map_err(|error| format!("of the original, {}", was.locate(&error)))?;
        self.verify_change(after, index, (&was, &original), is)
    }

    /// Confirms that the kernel at `index` of `after`, whose text is `is`, is a valid change of this file's.
    /// `was` is this file's kernel as text, and `original` is the listing parsed from that text.
    pub fn verify_change(
        &self,
        after: &Self,
        index: usize,
        (was, original): (&Decoded, &Listing<'_>),
        is: &Text,
    ) -> Verdict {
        let (old, new) = (&self.code[index], &after.code[index]);
        let is = is.as_ref().map_err(|cause| format!("cannot be read: {cause}"))?;
        // A symbol's start or end has no label if it is in the prologue or at the end of the code, so
        // those are compared here.
        let fixed_edges = |zebin: &Self, decoded: &Decoded| {
            let edges =
                zebin.code[index].symbols.iter().flat_map(|it| [it.bytes.start, it.bytes.end]);
            edges
                .map(|it| ((it <= old.prologue()).then_some(it), it == decoded.length as u64))
                .collect::<Vec<_>>()
        };
        let prologue = ..old.prologue() as usize;
        let new_mode = new.mode.registers().filter(|&it| Some(it) != old.mode.registers());
        let threads = old.mode.values[1].map(|old| new_mode.map_or(old, |it| self.mode_of(it)[1]));
        // The prologue works in the last register of the mode.
        let keeps_prologue = match new_mode {
            Some(_) => was.shape_before(old.prologue()).eq(is.shape_before(old.prologue())),
            None => old.bytes.get(prologue) == new.bytes.get(prologue),
        };
        let cause = if old.entries != new.entries || !keeps_prologue {
            "differs before an entry offset"
        } else if new.mode.values[1] != threads {
            "states another number of threads than its mode has"
        } else if !was.edges().eq(is.edges()) || fixed_edges(self, was) != fixed_edges(after, is) {
            "has a symbol that no longer covers the same code"
        } else if new.bytes.len() - is.length + super::patch::SIZE_STEP
            <= old.bytes.len() - was.length
        {
            "has lost the padding after its code"
        } else if original.counts_bytes() {
            "may not change, as it computes addresses in its own code"
        } else {
            let new = INTEL.parse(&is.text, Some(&self.machine));
            match new.and_then(|new| original.verify_renamed(&new)) {
                Ok(true) if self.locates_variables(index) => {
                    "has new registers, but its debug information has its variables in the old ones"
                }
                checked => return checked.map(|_| ()).map_err(|error| is.locate(&error)),
            }
        };
        Err(cause.into())
    }
}
