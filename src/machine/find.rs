//! Finds a built-in machine by name, or loads a machine from a description.

use super::handle::Machine;
#[cfg(feature = "load")]
use crate::error::Error;

struct BuiltIn {
    machine: fn() -> Machine,
    /// The label and text of the machine's description, for files that extend it.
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

static BUILT_IN: &[BuiltIn] = &include!(concat!(env!("OUT_DIR"), "/registry.rs"));

/// Returns the built-in descriptions, in the order of the registry.
#[cfg(feature = "load")]
pub fn library() -> Vec<sched_desc::Source> {
    let source = |entry: &BuiltIn| sched_desc::Source::from_text(entry.source.0, entry.source.1);
    BUILT_IN.iter().map(source).collect()
}

impl Machine {
    /// Returns the built-in machine of this name.
    pub fn built_in(name: &str) -> Option<Self> {
        Self::all_built_in().find(|machine| machine.name() == name)
    }

    /// Returns the message for a name that no built-in machine has.
    pub(crate) fn unknown(name: &str) -> String {
        let machines: Vec<Self> = Self::all_built_in().collect();
        let names: Vec<&str> = machines.iter().map(Self::name).collect();
        let cause = sched_desc::unknown("machine", name, names.iter().copied());
        format!("{cause} (built in: {})", names.join(", "))
    }

    pub(crate) fn all_built_in() -> impl Iterator<Item = Self> {
        // Without `black_box`, the optimiser unrolls each caller's loop over all machines. Rust 1.95 then never
        // finishes the one that joins their names.
        std::hint::black_box(BUILT_IN).iter().map(|entry| (entry.machine)())
    }

    /// Reads a description. It may extend a file beside it or a built-in machine.
    ///
    /// Needs the `load` feature.
    ///
    /// ```
    /// let machine = gensched::Machine::load("machine/gen7.toml")?;
    /// assert_eq!(machine, gensched::machines::gen7::MACHINE.erase());
    /// # Ok::<(), gensched::Error>(())
    /// ```
    #[cfg(feature = "load")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::compile(sched_desc::Source::read(path.as_ref())).map(|it| it.0)
    }

    /// Works as [`Machine::load`], but takes the text of a description.
    #[cfg(feature = "load")]
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        Self::compile(Ok(sched_desc::Source::from_text("<description>", text))).map(|it| it.0)
    }

    /// Compiles a description, and returns the machine with the paths of the files that it was read
    /// from.
    #[cfg(feature = "load")]
    pub(crate) fn compile(
        source: Result<sched_desc::Source, sched_desc::Errors>,
    ) -> Result<(Self, Vec<std::path::PathBuf>), Error> {
        let compiled = source
            .and_then(|source| sched_desc::compile(&source, &library()))
            .map_err(|errors| Error::in_description(errors.to_string()))?;
        Ok((Self::of_tables(compiled.tables), compiled.paths))
    }
}
