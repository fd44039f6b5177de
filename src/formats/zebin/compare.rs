//! Verifies one program binary against another.

use object::LittleEndian as Little;
use object::elf::{Rel64, Sym64};
use object::read::elf::SectionHeader;

use super::container::Container;
use super::elf::{Section, Zebin};
use super::text::{Decoded, title};
use crate::error::{Error, quoted};
use crate::formats::INTEL;

impl Container<'_> {
    /// Confirms that `after` differs only in the order, the registers and the waits of its code.
    pub fn verify(&self, after: &Self) -> Result<(), Error> {
        if !self.members.iter().map(|it| &it.name).eq(after.members.iter().map(|it| &it.name)) {
            return Err(Error::general("it does not hold the programs that the original does"));
        }
        for (old, new) in self.members.iter().zip(&after.members) {
            old.zebin
                .verify(&new.zebin)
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
        for member in &self.members {
            for (index, code) in member.zebin.code.iter().enumerate() {
                let failure = |cause: String| {
                    Error::general(format!("{}{} {cause}", member.prefix(), title(code)))
                };
                let decoded = member
                    .zebin
                    .decode(index)?
                    .map_err(|cause| failure(format!("cannot be read: {cause}")))?;
                let checked = INTEL
                    .parse(&decoded.text, Some(&member.zebin.machine))
                    .and_then(|it| it.verify_alone());
                checked.map_err(|error| failure(decoded.locate(&error)))?;
            }
        }
        Ok(())
    }
}

impl Zebin<'_> {
    fn verify(&self, after: &Self) -> Result<(), Error> {
        let (old, new) = (self.without_code(), after.without_code());
        if let Some(at) = (0..old.len().max(new.len())).find(|&at| old.get(at) != new.get(at)) {
            let name =
                self.sections.get(at).or(after.sections.get(at)).map_or(&[][..], |it| it.name);
            return Err(Error::general(format!(
                "section {} differs from the original's",
                quoted(&String::from_utf8_lossy(name))
            )));
        }
        (0..self.code.len()).try_for_each(|index| self.verify_code(after, index))
    }

    /// Each section, with the code and the offsets into it blanked out.
    fn without_code(&self) -> Vec<impl PartialEq> {
        let mut bytes = self.bytes.to_vec();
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
            let data =
                header.data(Little, &bytes[..]).ok().filter(|_| !is_code).map(<[u8]>::to_vec);
            let links = (header.sh_type(Little), header.sh_link(Little), header.sh_info(Little));
            (name.to_vec(), links, data, (!is_code).then(|| header.sh_size(Little)))
        };
        self.sections.iter().enumerate().map(section).collect()
    }

    fn verify_code(&self, after: &Self, index: usize) -> Result<(), Error> {
        let (old, new) = (&self.code[index], &after.code[index]);
        let failure = |cause: &str| Error::general(format!("{} {cause}", title(old)));
        let places = |zebin: &Self| {
            let code = &zebin.code[index];
            let symbols = code.symbols.iter().flat_map(|it| [it.bytes.start, it.bytes.end]);
            symbols.chain(code.relocations.iter().map(|it| it.offset)).collect::<Vec<_>>()
        };
        if old.bytes == new.bytes && places(self) == places(after) {
            return Ok(());
        } else if let Some(cause) = old.held {
            return Err(failure(&format!("may not change, as {cause}")));
        }
        let was = self
            .decode(index)?
            .map_err(|cause| failure(&format!("of the original cannot be read: {cause}")))?;
        let is =
            after.decode(index)?.map_err(|cause| failure(&format!("cannot be read: {cause}")))?;
        // An edge without a label is in the prologue, or else at the end.
        let fixed_edges = |zebin: &Self, decoded: &Decoded| {
            let edges =
                zebin.code[index].symbols.iter().flat_map(|it| [it.bytes.start, it.bytes.end]);
            edges
                .map(|it| ((it <= old.prologue()).then_some(it), it == decoded.length as u64))
                .collect::<Vec<_>>()
        };
        let prologue = ..old.prologue() as usize;
        if old.entries != new.entries || old.bytes.get(prologue) != new.bytes.get(prologue) {
            return Err(failure("differs before an entry offset"));
        } else if !was.edges().eq(is.edges()) || fixed_edges(self, &was) != fixed_edges(after, &is)
        {
            return Err(failure("has a symbol that no longer covers the same code"));
        } else if new.bytes.len() - is.length + super::patch::SIZE_STEP
            <= old.bytes.len() - was.length
        {
            return Err(failure("has lost the padding after its code"));
        }
        let original = INTEL.parse(&was.text, Some(&self.machine));
        let original = original
            .map_err(|error| failure(&format!("of the original, {}", was.locate(&error))))?;
        if original.counts_bytes() {
            return Err(failure("may not change, as it computes addresses in its own code"));
        }
        let checked =
            INTEL.parse(&is.text, Some(&self.machine)).and_then(|new| original.verify(&new));
        checked.map_err(|error| failure(&is.locate(&error)))
    }
}
