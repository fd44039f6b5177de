//! Reads what `.ze_info` says of each kernel, and writes new modes into it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use yaml_rust2::parser::Parser;
use yaml_rust2::{Event, Yaml, YamlLoader};

use crate::error::Error;

/// The deepest nesting of YAML that is accepted, which is far more than the format has.
const DEEPEST: usize = 32;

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
    let mut texts = find_modes(text).map_err(|cause| broken(&cause))?.into_iter();
    let documents = YamlLoader::load_from_str(text).map_err(|error| broken(&error))?;
    let kernels = documents.first().and_then(|it| it["kernels"].as_vec()).into_iter().flatten();
    let mut kernel = |kernel: &Yaml| {
        let (name, settings) = kernel["name"].as_str().zip(kernel["execution_env"].as_hash())?;
        let mut info = Info::default();
        info.mode.texts = texts.next().unwrap_or_default();
        for (key, value) in settings {
            let key = key.as_str()?;
            if let Some(at) = MODE_KEYS.iter().position(|it| *it == key) {
                info.mode.values[at] = Some(value.as_i64()?.try_into().ok()?);
            } else if key.contains("offset") {
                info.entries.push(value.as_i64()?.try_into().ok()?);
            }
        }
        Some((name.to_owned(), info))
    };
    let unreadable =
        || broken(&"a kernel lacks its name or its execution_env, or has a wrong number there");
    kernels.map(|it| kernel(it).ok_or_else(unreadable)).collect()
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

/// Finds where the values of each kernel's mode are spelled, in the order of the kernels. It refuses YAML
/// aliases and deep nesting, which would let a small file fill the memory or the stack.
fn find_modes(text: &str) -> Result<Vec<[Option<Range<usize>>; 2]>, String> {
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    // The path has the scalar that came just before each open mapping or sequence, which is its key.
    let (mut parser, mut path, mut previous) =
        (Parser::new_from_str(text), Vec::<String>::new(), String::new());
    let mut found = Vec::<[Option<Range<usize>>; 2]>::new();
    loop {
        let (event, marker) = parser.next_token().map_err(|error| error.to_string())?;
        let (key, is_in_kernels) =
            (std::mem::take(&mut previous), path.get(1).is_some_and(|it| it == "kernels"));
        match event {
            Event::StreamEnd => return Ok(found),
            Event::Alias(_) => return Err("it has an alias".into()),
            Event::SequenceStart(..) | Event::MappingStart(..) if path.len() == DEEPEST => {
                return Err("it nests too deeply".into());
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                found.extend((is_in_kernels && path.len() == 2).then(Default::default));
                path.push(key);
            }
            Event::SequenceEnd | Event::MappingEnd => drop(path.pop()),
            Event::Scalar(value, ..) => {
                let is_setting = is_in_kernels && path.len() == 4 && path[3] == "execution_env";
                let at = MODE_KEYS.iter().position(|it| is_setting && *it == key);
                let rest = lines.get(marker.line() - 1).and_then(|it| it.get(marker.col()..));
                if let (Some(at), Some(texts), Some(rest)) =
                    (at, found.last_mut(), rest.filter(|it| it.starts_with(&value)))
                {
                    let start = rest.as_ptr().addr() - text.as_ptr().addr();
                    texts[at] = Some(start..start + value.len());
                }
                previous = value;
            }
            _ => {}
        }
    }
}
