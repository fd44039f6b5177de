//! Picks the machine for a zebin by its notes, and tells whether that machine's rules cover it.

use object::LittleEndian as Little;
use object::elf::NoteType;
use object::read::elf::{Note, SectionHeader};

use super::elf::{Header, Section};
use super::mark::NOTES;
use crate::machine::Machine;

const OWNER: &[u8] = b"IntelGT";
/// The types of the notes, from `ZEELF.h` in IGC.
const PRODUCT: NoteType = NoteType(1);
const FORMAT_VERSION: NoteType = NoteType(4);
const DEVICE_VERSION: NoteType = NoteType(6);

/// The product and the versions that a zebin's notes state. A version is empty if the file does not
/// state it.
#[derive(Default)]
pub struct Notes {
    product: Option<u32>,
    /// The version of the zebin format. It rises with the compiler's own version, which a zebin does
    /// not state.
    format: Vec<u32>,
    /// The architecture and the release, as `ocloc ids` prints them.
    device: Vec<u32>,
}

pub struct Device {
    pub machine: Machine,
    /// The assembler's name for the device.
    pub platform: String,
    /// Warnings that the device or the compiler is newer than any that the machine's rules were
    /// checked against.
    pub doubts: Vec<String>,
}

/// The reason why gensched cannot change a file that is not damaged.
pub struct Foreign {
    pub cause: String,
    /// Whether the only reason is that the device is too new, so that the file can be passed on as it is.
    pub is_too_new: bool,
}

impl From<&str> for Foreign {
    fn from(cause: &str) -> Self {
        Self { cause: cause.into(), is_too_new: false }
    }
}

fn spell(version: &[u32]) -> String {
    version.iter().map(u32::to_string).collect::<Vec<_>>().join(".")
}

impl Notes {
    pub fn read(bytes: &[u8], sections: &[Section<'_>]) -> object::Result<Self> {
        let mut notes = Self::default();
        for section in sections.iter().filter(|it| it.name == NOTES) {
            for note in section.header.notes(Little, bytes)?.into_iter().flatten() {
                let note: Note<'_, Header> = note?;
                let number = note.desc().try_into().ok().map(u32::from_le_bytes);
                match (note.n_type(Little), number) {
                    _ if note.name() != OWNER => {}
                    (PRODUCT, _) => notes.product = number,
                    (DEVICE_VERSION, Some(it)) => notes.device = vec![it >> 22, it >> 14 & 0xff],
                    (FORMAT_VERSION, _) => {
                        let text = String::from_utf8_lossy(note.desc());
                        notes.format = text.split(['.', '\0']).flat_map(str::parse).collect();
                    }
                    _ => {}
                }
            }
        }
        Ok(notes)
    }

    /// Finds the machine that serves the notes' product, and the assembler's name for the device.
    /// `chosen` overrides that machine.
    pub fn device(&self, chosen: Option<&Machine>) -> Result<Device, Foreign> {
        let serving = |machine: Machine| {
            let mut targets = machine.tables().targets.iter();
            let target = targets.find(|it| Some(it.product) == self.product)?;
            Some((target.assembler.to_string(), machine))
        };
        let found = chosen.cloned().into_iter().chain(Machine::all_built_in()).find_map(serving);
        let newest = |it: Machine| it.tables().targets.iter().map(|it| it.product).max();
        let newer_product = self
            .product
            .filter(|_| {
                found.is_none() && self.product > Machine::all_built_in().flat_map(newest).max()
            })
            .map(|it| format!("its product family, {it}, is newer than any that has been audited"));
        let assumed =
            || Some((chosen?.tables().targets.first()?.assembler.to_string(), chosen?.clone()));
        let Some((platform, machine)) = found.or_else(assumed) else {
            return Err(match (newer_product, self.product) {
                (Some(cause), _) => Foreign { cause, is_too_new: true },
                (_, Some(product)) => Foreign::from(&*format!(
                    "no machine lists its product family, {product}, among its `intel.devices`; pass --machine"
                )),
                _ => "its notes name no product family; pass --machine".into(),
            });
        };
        let machine = chosen.cloned().unwrap_or(machine);
        let assembly = &machine.tables().assembly;
        let newer = |what: &str, stated: &[u32], audited: &[u32]| {
            (!audited.is_empty() && stated > audited).then(|| {
                let (stated, audited, name) = (spell(stated), spell(audited), machine.name());
                format!("{what} {stated}, is newer than any that {name} has been audited for ({audited})")
            })
        };
        let doubts = [
            newer_product.or(newer(
                "its device, of version",
                &self.device,
                &assembly.audited_device,
            )),
            newer("its compiler, which writes zebin", &self.format, &assembly.audited_format),
        ];
        let doubts = doubts.map(|it| Some(it? + "; it may have rules that the result breaks"));
        Ok(Device { machine, platform, doubts: doubts.into_iter().flatten().collect() })
    }
}
