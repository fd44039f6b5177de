//! Reads what `.ze_info` says of each kernel, and writes new modes into it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml};

use crate::error::{Error, quoted};

/// The deepest nesting of YAML that is accepted, which is far more than the format has.
const DEEPEST: usize = 32;

const SETTINGS: &str = "execution_env";

/// The keys that state a kernel's general registers and its threads. The driver reads both.
const MODE_KEYS: [&str; 2] = ["grf_count", "eu_thread_count"];

/// A kernel's register mode. Each array has an entry for each of [`MODE_KEYS`].
#[derive(Clone, Default)]
pub struct Mode {
    pub values: [Option<u32>; 2],
    /// The bytes of the section that spell each value.
    texts: [Option<Range<usize>>; 2],
}

impl Mode {
    pub fn registers(&self) -> Option<u32> {
        self.values[0]
    }

    /// Says whether the registers are stated, and each stated value can be replaced.
    pub fn can_change(&self) -> bool {
        self.registers().is_some()
            && (0..2).all(|it| self.values[it].is_some() == self.texts[it].is_some())
    }
}

#[derive(Default)]
pub struct Info {
    pub mode: Mode,
    /// The byte offsets at which a thread may start.
    pub entries: Vec<u64>,
}

/// Parses the `.ze_info` section, and returns each kernel's settings by the kernel's name.
pub fn read(bytes: &[u8]) -> Result<FxHashMap<String, Info>, Error> {
    let broken =
        |cause: &dyn std::fmt::Display| Error::general(format!("its .ze_info is damaged: {cause}"));
    let text = std::str::from_utf8(bytes).map_err(|error| broken(&error))?.trim_end_matches('\0');
    let named =
        |Listed { name, has_settings, info }| name.filter(|_| has_settings).map(|it| (it, info));
    let kernels = list_kernels(text).map_err(|cause| broken(&cause))?.into_iter().map(named);
    kernels
        .collect::<Option<_>>()
        .ok_or_else(|| broken(&"a kernel lacks its name or its execution_env"))
}

/// Returns the section with these modes replaced, each by its registers and its threads.
pub fn with_modes<'a>(bytes: &[u8], modes: impl Iterator<Item = (&'a Mode, [u32; 2])>) -> Vec<u8> {
    let values = modes.flat_map(|(mode, values)| mode.texts.iter().zip(values));
    let mut values: Vec<_> =
        values.filter_map(|(text, value)| Some((text.clone()?, value))).collect();
    values.sort_by_key(|it| it.0.start);
    let (mut out, mut copied) = (Vec::new(), 0);
    for (text, value) in values {
        out.extend(bytes[copied..text.start].iter().chain(value.to_string().as_bytes()));
        copied = text.end;
    }
    out.extend(&bytes[copied..]);
    out
}

/// An entry under `kernels`.
#[derive(Default)]
struct Listed {
    name: Option<String>,
    has_settings: bool,
    info: Info,
}

impl Info {
    /// Takes one key of `execution_env`. `value` is `None` if it is no scalar, and `text` is where it is spelled.
    fn set(
        &mut self,
        key: &str,
        value: Option<&str>,
        text: Option<Range<usize>>,
    ) -> Result<(), String> {
        let number = || {
            let number = value.and_then(|it| u32::try_from(Yaml::from_str(it).as_i64()?).ok());
            number.ok_or_else(|| format!("a kernel has a wrong number for {}", quoted(key)))
        };
        if let Some(at) = MODE_KEYS.iter().position(|it| *it == key) {
            if self.mode.values[at].replace(number()?).is_some() {
                return Err(format!("a kernel states {key} twice"));
            }
            self.mode.texts[at] = text;
        } else if key.contains("offset") {
            self.entries.push(number()?.into());
        }
        Ok(())
    }
}

/// The place of the parser within a mapping or a sequence that is open.
enum Level {
    Item,
    Key,
    ValueOf(String),
}

/// Reads the kernels in one pass. It refuses YAML aliases and deep nesting, which the format does not have.
fn list_kernels(text: &str) -> Result<Vec<Listed>, String> {
    use Level::{Item, Key, ValueOf};
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (mut parser, mut path, mut found) =
        (Parser::new_from_str(text), Vec::new(), Vec::<Listed>::new());
    loop {
        let (event, marker) = parser.next_token().map_err(|error| error.to_string())?;
        let (value, opened) = match event {
            Event::StreamEnd | Event::DocumentEnd => return Ok(found),
            Event::Alias(_) => return Err("it has an alias".into()),
            Event::SequenceStart(..) | Event::MappingStart(..) if path.len() == DEEPEST => {
                return Err("it nests too deeply".into());
            }
            Event::SequenceStart(..) => (None, Some(Item)),
            Event::MappingStart(..) => (None, Some(Key)),
            Event::Scalar(value, ..) => (Some(value), None),
            Event::SequenceEnd | Event::MappingEnd => (None, None),
            _ => continue,
        };
        let within_kernel = match &path[..] {
            [ValueOf(key), Item, rest @ ..] if key == "kernels" => Some(rest),
            _ => None,
        };
        match (within_kernel, found.last_mut()) {
            _ if value.is_none() && opened.is_none() => drop(path.pop()),
            (Some([]), _) => found.push(Listed::default()),
            (Some([ValueOf(key)]), Some(kernel)) if key == "name" => kernel.name.clone_from(&value),
            (Some([ValueOf(key)]), Some(kernel)) if key == SETTINGS => {
                kernel.has_settings = matches!(opened, Some(Key))
            }
            (Some([ValueOf(outer), ValueOf(key)]), Some(kernel)) if outer == SETTINGS => {
                let rest = lines.get(marker.line() - 1).and_then(|it| it.get(marker.col()..));
                let spelled =
                    rest.zip(value.as_deref()).filter(|(rest, value)| rest.starts_with(value));
                let place = spelled.map(|(rest, value)| {
                    let start = rest.as_ptr().addr() - text.as_ptr().addr();
                    start..start + value.len()
                });
                kernel.info.set(key, value.as_deref(), place)?;
            }
            _ => {}
        }
        match (opened, path.last_mut()) {
            (Some(level), _) => path.push(level),
            (None, Some(level @ Key)) => *level = ValueOf(value.unwrap_or_default()),
            (None, Some(level @ ValueOf(_))) => *level = Key,
            (None, _) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_kernels_own_keys_count() {
        let text = "functions:\n- name: f\n  execution_env: {grf_count: 64}\nkernels:\n- name: name\n  arguments:\n  \
            - {name: x, offset: 4}\n  execution_env:\n    kind: grf_count\n    sizes: [1, 2]\n    grf_count: 128\n    \
            offset_to_skip: 0x20\n";
        let kernels = read(text.as_bytes()).unwrap();
        let Info { mode, entries } = &kernels["name"];
        assert_eq!((kernels.len(), mode.values, &entries[..]), (1, [Some(128), None], &[32][..]));
        let changed = with_modes(text.as_bytes(), [(mode, [96, 10])].into_iter());
        assert_eq!(changed, text.replace("128", "96").as_bytes());
        for (old, new) in [
            ("0x20", "[32]"),
            ("128", "-1"),
            ("- name: name", "- n: n"),
            ("kind: grf_count", "grf_count: 8"),
        ] {
            assert!(read(text.replace(old, new).as_bytes()).is_err(), "{new}");
        }
    }
}
