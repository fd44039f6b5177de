//! Spells lists of LLVM's names briefly, as TOML.

use std::collections::BTreeSet;

const LINE_WIDTH: usize = 120;
/// A pattern spells out at least this much of a name, so that it seldom fits a name of a later LLVM.
const SHORTEST_PREFIX: usize = 3;

/// Spells a list of strings as TOML, on several lines if it is long.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items: Vec<String> = items.into_iter().map(|it| format!("{:?}", it.as_ref())).collect();
    let short = format!("[{}]", items.join(", "));
    if short.len() <= LINE_WIDTH / 2 {
        short
    } else {
        format!("[\n{}]", wrapped("   ", items.iter().map(|it| format!("{it},"))))
    }
}

/// Fills lines with `words`, and starts each line with `margin`.
pub fn wrapped(margin: &str, words: impl Iterator<Item = String>) -> String {
    let mut lines = Vec::<String>::new();
    for word in words {
        match lines.last_mut().filter(|line| line.len() + word.len() < LINE_WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{margin} {word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// Returns patterns that fit the names in `own`, and no other of `all`, which is sorted.
pub fn patterns(own: BTreeSet<&str>, all: &[&str]) -> BTreeSet<String> {
    let starting_with = |prefix: &str| {
        let onward = &all[all.partition_point(|it| *it < prefix)..];
        &onward[..onward.partition_point(|it| it.starts_with(prefix))]
    };
    let pattern = |name: &&str| {
        let mut runs = (SHORTEST_PREFIX..=name.len()).map(|length| starting_with(&name[..length]));
        match runs.find(|run| run.iter().all(|it| own.contains(it))) {
            Some([first, .., last]) => {
                let common =
                    first.bytes().zip(last.bytes()).take_while(|(one, other)| one == other).count();
                format!("{}*", &name[..common])
            }
            _ => name.to_string(),
        }
    };
    own.iter().map(pattern).collect()
}
