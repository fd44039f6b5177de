//! The registry of the machines in `machine/`.

use super::Machine;

pub struct BuiltIn {
    pub machine: fn() -> Machine,
    /// The label and text of its description, for files that extend it.
    #[cfg(feature = "load")]
    source: (&'static str, &'static str),
}

macro_rules! built_in {
    ($module:ident, $label:literal, $text:literal) => {
        BuiltIn {
            machine: || crate::machines::$module::MACHINE.erase(),
            #[cfg(feature = "load")]
            source: ($label, $text),
        }
    };
}

pub static BUILT_IN: &[BuiltIn] = &include!(concat!(env!("OUT_DIR"), "/registry.rs"));

/// The built-in descriptions, in the order of the registry.
#[cfg(feature = "load")]
pub fn library() -> Vec<sched_desc::Source> {
    let source = |entry: &BuiltIn| sched_desc::Source::from_text(entry.source.0, entry.source.1);
    BUILT_IN.iter().map(source).collect()
}
