//! Finds the lines of the source program that a compiler has noted in its output.

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceLine<'t> {
    /// Empty if it is not known.
    pub file: &'t str,
    pub line: u32,
}

/// Each holds from its offset in the text up to the next. Sorted.
pub type SourceLines<'t> = Vec<(usize, Option<SourceLine<'t>>)>;

/// Each trimmed, with its offset.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.lines().map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line.trim()))
}

/// Line 0 stands for none.
fn source_line<'t>(file: &'t str, starts_with_number: &str) -> Option<SourceLine<'t>> {
    let digits = starts_with_number.trim_start().split(|c: char| !c.is_ascii_digit()).next()?;
    let (file, line) = (file.rsplit(['/', '\\']).next()?, digits.parse().ok()?);
    (line != 0).then_some(SourceLine { file, line })
}

/// As IGC writes them: `// File: k.cl`, then `// Line 12: ...`.
pub fn in_comments(text: &str) -> SourceLines<'_> {
    let mut file = "";
    let note = |(at, line)| {
        file = str::strip_prefix(line, "// File:").map_or(file, str::trim);
        Some((at, source_line(file, line.strip_prefix("// Line ")?)))
    };
    lines(text).filter_map(note).collect()
}

/// As `.file 1 "k.c"` and `.loc 1 12 3`.
pub fn in_directives(text: &str) -> SourceLines<'_> {
    let (mut files, mut found) = (FxHashMap::default(), Vec::new());
    for (at, line) in lines(text) {
        let mut words = line.split_whitespace();
        match [words.next(), words.next(), words.next()] {
            [Some(".file"), Some(number), Some(_)] => {
                files.insert(number, line.rsplit('"').nth(1).unwrap_or_default());
            }
            [Some(".loc"), Some(file), Some(line)] => {
                found.push((at, source_line(files.get(file).copied().unwrap_or_default(), line)));
            }
            _ => {}
        }
    }
    found
}

/// As LLVM's `debug-location !7`, with `!7 = !DILocation(line: 12, scope: !5)`.
pub fn in_metadata(text: &str) -> SourceLines<'_> {
    let nodes = lines(text).filter_map(|(_, line)| line.strip_prefix('!')?.split_once(" = "));
    let nodes: FxHashMap<&str, &str> = nodes.collect();
    let node_after = |text: &str, key: &str| {
        nodes.get(text.split_once(key)?.1.split(|c: char| !c.is_ascii_digit()).next()?).copied()
    };
    let source = |line: &str| {
        const KEY: &str = "debug-location !";
        let location = node_after(line, KEY).or(Some(line.split_once(KEY)?.1))?;
        let file = node_after(location, "scope: !").and_then(|scope| node_after(scope, "file: !"));
        let file = file.and_then(|file| file.split_once("filename: \"")?.1.split('"').next());
        source_line(file.unwrap_or_default(), location.split_once("line:")?.1)
    };
    let mut found: SourceLines<'_> = Vec::new();
    for (at, line) in lines(text) {
        let source = source(line);
        found.extend((source != found.last().and_then(|it| it.1)).then_some((at, source)));
    }
    found
}
