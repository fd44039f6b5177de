//! Reads one zebin: its device, its code, and all that refers to the code.

use std::ops::Range;

use object::elf::{self, FileHeader64, SectionHeader64};
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};

use super::debug::{Debug, Unreadable, is_debug_section};
use super::device::{Device, Foreign, Notes};
use super::{info, mark};
use crate::error::{Error, quoted};
use crate::machine::Machine;
use crate::model::threads_with;
use object::LittleEndian as Little;

pub const PATCH_TOKENS: &str = "this is the older patch-token container; compile the program again with `ocloc --format zebin`, and give its .bin file";
/// The ELF type of the patch-token container.
const OPENCL_EXECUTABLE: [u8; 2] = 0xff04u16.to_le_bytes();
/// The symbol at which a debugger takes a kernel to start, after its prologue.
pub(super) const ENTRY_SYMBOL: &[u8] = b"_entry";

const INFO: &[u8] = b".ze_info";
const VARIABLES: [&[u8]; 2] = [b".data.global", b".bss.global"];

pub type Header = FileHeader64<Little>;

pub fn is_patch_tokens(bytes: &[u8]) -> bool {
    bytes.starts_with(&elf::ELFMAG)
        && bytes.get(size_of::<elf::Ident>()..).is_some_and(|it| it.starts_with(&OPENCL_EXECUTABLE))
}

pub struct Section<'b> {
    pub name: &'b [u8],
    pub header: &'b SectionHeader64<Little>,
    pub data: &'b [u8],
}

pub struct Symbol<'b> {
    pub name: &'b [u8],
    /// The symbol's index in the symbol table.
    pub number: usize,
    /// The offset of the symbol's record in the file.
    pub record: usize,
    /// The bytes that the symbol covers, within its section.
    pub bytes: Range<u64>,
}

pub struct Relocation {
    pub record: usize,
    /// The offset of the relocated field, within its section.
    pub offset: u64,
    /// The relocation's `r_info`, which holds its symbol and type, and its addend.
    pub target: (u64, i64),
}

/// A relocation of a debug section.
pub struct DebugRelocation {
    pub section: usize,
    pub record: usize,
    pub offset: u64,
    pub kind: u32,
    pub symbol: String,
    pub addend: Option<i64>,
}

/// A section of code: one kernel with its subroutines, or the functions that kernels share.
pub struct Code<'b> {
    pub name: String,
    pub section: usize,
    /// The code, with the padding after it.
    pub bytes: &'b [u8],
    pub mode: info::Mode,
    /// The offsets at which the code is entered, which must not change.
    pub entries: Vec<u64>,
    pub symbols: Vec<Symbol<'b>>,
    pub relocations: Vec<Relocation>,
    /// The reason why the code must stay as it is, if there is one.
    pub held: Option<String>,
}

pub struct Zebin<'b> {
    pub(super) bytes: &'b [u8],
    pub(super) sections: Vec<Section<'b>>,
    pub machine: Machine,
    /// The assembler's name for the device.
    pub(super) platform: String,
    pub code: Vec<Code<'b>>,
    pub(super) debug_relocations: Vec<DebugRelocation>,
    pub(super) debug: Option<Debug>,
    /// Warnings that the device or the compiler is newer than any that the machine's rules were
    /// checked against.
    pub doubts: Vec<String>,
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::general(format!("the zebin is damaged: {cause}"))
}

impl<'b> Zebin<'b> {
    /// Parses a zebin. The inner error is for a file that is not damaged, but that gensched cannot
    /// change.
    pub(super) fn read(
        bytes: &'b [u8],
        machine: Option<&Machine>,
    ) -> Result<Result<Self, Foreign>, Error> {
        if FileHeader::parse(bytes).is_ok_and(|_: &elf::FileHeader32<Little>| true) {
            return Ok(Err("it is a 32-bit ELF file, and only 64-bit zebins are read".into()));
        }
        let header = Header::parse(bytes).map_err(damaged)?;
        let table =
            header.endian().and_then(|_| header.sections(Little, bytes)).map_err(damaged)?;
        let section = |header| {
            Ok(Section {
                name: table.section_name(Little, header)?,
                header,
                data: header.data(Little, bytes)?,
            })
        };
        let sections =
            table.iter().map(section).collect::<object::Result<Vec<_>>>().map_err(damaged)?;
        let has = |start: &[u8]| sections.iter().any(|it| it.name.starts_with(start));
        let info = sections.iter().find(|it| it.name == INFO).map(|it| it.data);
        // A program without kernels has no `.ze_info` section.
        let is_empty = has(b".note.intelgt") && !has(b".text");
        let Some(info) = info.or(is_empty.then_some(&[])) else {
            return Ok(Err(
                "it is an ELF file without a .ze_info section, so it is no zebin".into()
            ));
        };
        refuse_overlaps(header, &sections)?;
        let mut infos = info::read(info)?;
        let notes = Notes::read(bytes, &sections).map_err(damaged)?;
        let Device { machine, platform, doubts } = match notes.device(machine) {
            Ok(device) => device,
            Err(foreign) => return Ok(Err(foreign)),
        };
        let held = match () {
            _ if has(b".gtpin_info") => {
                Some("what it tells GTPin of free registers would no longer be true")
            }
            _ if header.e_phnum(Little) != 0 => {
                Some("the file is linked, with addresses that would no longer be true")
            }
            _ => None,
        };
        let mut code = Vec::new();
        for (section, it) in sections.iter().enumerate().filter(|(_, it)| !it.data.is_empty()) {
            let Some(rest) = it.name.strip_prefix(b".text") else { continue };
            let name =
                String::from_utf8_lossy(rest.strip_prefix(b".").unwrap_or(it.name)).into_owned();
            let info::Info { mode, entries } = infos.remove(&name).unwrap_or_default();
            let (symbols, relocations) = Default::default();
            code.push(Code {
                name,
                section,
                bytes: it.data,
                mode,
                entries,
                symbols,
                relocations,
                held: held.map(String::from),
            });
        }
        if let Some(name) = infos.keys().min() {
            return Err(damaged(format!("kernel {} has no code", quoted(name))));
        }
        let (debug_relocations, debug) = Default::default();
        let mut zebin =
            Self { bytes, sections, machine, platform, code, debug_relocations, debug, doubts };
        zebin.read_references(&table).map_err(damaged)?;
        zebin.code.iter().try_for_each(refuse_strays)?;
        match Debug::read(&zebin) {
            Ok(debug) => zebin.debug = debug,
            Err(Unreadable(cause)) => {
                let cause = format!("its debug information cannot be kept true, as {cause}");
                zebin.code.iter_mut().for_each(|it| it.held = Some(cause.clone()));
            }
        }
        Ok(Ok(zebin))
    }

    pub(super) fn info_section(&self) -> Option<usize> {
        self.sections.iter().position(|it| it.name == INFO)
    }

    pub(super) fn notes_section(&self) -> Option<usize> {
        self.sections.iter().position(|it| it.name == mark::NOTES)
    }

    /// Says whether gensched has written this file.
    pub fn is_scheduled(&self) -> bool {
        self.notes_section().is_some_and(|it| mark::has_mark(self.sections[it].data))
    }

    /// Returns the size of the program's variables in global memory, without the constant ones.
    pub fn variable_bytes(&self) -> u64 {
        let sections = self.sections.iter().filter(|it| VARIABLES.contains(&it.name));
        sections.map(|it| it.header.sh_size(Little)).fold(0, u64::saturating_add)
    }

    /// Returns the registers and the threads of the mode with this many `registers`.
    pub(super) fn mode_of(&self, registers: u32) -> [u32; 2] {
        [registers, threads_with(self.machine.tables(), registers)]
    }

    /// Says whether the debug tables state in which registers this section of code has its variables.
    pub fn locates_variables(&self, index: usize) -> bool {
        self.debug.as_ref().is_some_and(|it| it.units[index].locates_variables)
    }

    /// Reads the symbols and relocations of each section of code, and the relocations of the debug
    /// sections. Code that a relocation points into the middle of is marked as held.
    fn read_references(&mut self, table: &SectionTable<'b, Header>) -> object::Result<()> {
        let (bytes, code) = (self.bytes, &mut self.code);
        let position = |record: &[u8]| record.as_ptr().addr() - bytes.as_ptr().addr();
        let code_at = |code: &[Code<'_>], section: usize| {
            code.binary_search_by_key(&section, |it| it.section).ok()
        };
        let symbols = table.symbols(Little, bytes, elf::SHT_SYMTAB)?;
        for (number, symbol) in symbols.enumerate() {
            let section = symbols.symbol_section(Little, symbol, number)?;
            let Some(at) = section.and_then(|it| code_at(code, it.0)) else { continue };
            let (start, record) = (symbol.st_value(Little), position(object::bytes_of(symbol)));
            let name = symbols.symbol_name(Little, symbol)?;
            code[at].entries.extend((name == ENTRY_SYMBOL).then_some(start));
            code[at].symbols.push(Symbol {
                name,
                number: number.0,
                record,
                bytes: start..start.saturating_add(symbol.st_size(Little)),
            });
        }
        for Section { header, .. } in &self.sections {
            let target = header.sh_info(Little) as usize;
            let is_debug = self.sections.get(target).is_some_and(|it| is_debug_section(it.name));
            let plain = header.rel(Little, bytes)?.into_iter().flat_map(|it| it.0);
            let plain = plain.map(|it| (object::bytes_of(it), elf::Rela64::from(*it)));
            let with_addends = header.rela(Little, bytes)?.into_iter().flat_map(|it| it.0);
            for (record, it) in plain.chain(with_addends.map(|it| (object::bytes_of(it), *it))) {
                let (number, addend) = (
                    object::SymbolIndex(it.r_sym(Little, false) as usize),
                    it.r_addend.get(Little),
                );
                let mut name = &[][..];
                if number.0 != 0 {
                    let symbol = symbols.symbol(number)?;
                    let section = symbols.symbol_section(Little, symbol, number)?;
                    let is_inside = match is_debug {
                        true => symbol.st_value(Little) != 0,
                        false => addend != 0 || symbol.st_type() != elf::STT_FUNC,
                    };
                    if let Some(at) =
                        section.and_then(|it| code_at(code, it.0)).filter(|_| is_inside)
                    {
                        code[at].held = Some("a relocation points into the middle of it".into());
                    }
                    name = symbols.symbol_name(Little, symbol)?;
                }
                if is_debug {
                    self.debug_relocations.push(DebugRelocation {
                        section: target,
                        record: position(record),
                        offset: it.r_offset.get(Little),
                        kind: it.r_type(Little, false).0,
                        symbol: String::from_utf8_lossy(name).into_owned(),
                        addend: (record.len() == size_of_val(&it)).then_some(addend),
                    });
                } else if let Some(at) = code_at(code, target) {
                    let (record, target) = (position(record), (it.r_info.get(Little), addend));
                    code[at].relocations.push(Relocation {
                        record,
                        offset: it.r_offset.get(Little),
                        target,
                    });
                }
            }
        }
        Ok(())
    }
}

/// Refuses a file whose sections or headers overlap, as patching one part of it would change another.
fn refuse_overlaps(header: &Header, sections: &[Section<'_>]) -> Result<(), Error> {
    let parts = sections
        .iter()
        .filter(|it| !it.data.is_empty())
        .map(|it| (it.header.sh_offset(Little), it.data.len()));
    let table = (header.e_shoff(Little), sections.len() * size_of::<SectionHeader64<Little>>());
    let mut parts: Vec<_> = parts.chain([(0, size_of::<Header>()), table]).collect();
    parts.sort_unstable();
    match parts.windows(2).find(|pair| pair[0].0 + pair[0].1 as u64 > pair[1].0) {
        Some(pair) => Err(damaged(format!("two of its parts overlap at byte {}", pair[1].0))),
        None => Ok(()),
    }
}

/// Refuses code that has a symbol, a relocation or an entry offset past its end.
fn refuse_strays(code: &Code<'_>) -> Result<(), Error> {
    let ends = code.symbols.iter().map(|it| ("a symbol", it.bytes.end));
    let places = code.relocations.iter().map(|it| ("a relocation", it.offset.saturating_add(1)));
    let mut all = ends.chain(places).chain(code.entries.iter().map(|&it| ("an entry offset", it)));
    match all.find(|it| it.1 > code.bytes.len() as u64) {
        Some((what, _)) => {
            Err(damaged(format!("{what} lies past the end of kernel {}", quoted(&code.name))))
        }
        None => Ok(()),
    }
}
