//! Groups LLVM's opcodes by their timing and their effects.

use std::collections::{BTreeMap, BTreeSet};

use sched_desc::tables::MAX_UNITS;

use super::spelling::{list, patterns, wrapped};
use super::tables::{Kind, LlvmTables, Opcode, Timing};

/// The most instructions that a draft issues in a cycle, which leaves room for some units.
const MOST_SLOTS: u32 = MAX_UNITS as u32 / 2;

/// The opcodes that all of LLVM's targets share, and those that nothing may move across.
const SHARED_OPCODES: &str = r#"debug = { family = "free", traits = ["dummy"], llvm.names = ["DBG_*"] }
undefined = { family = "free", traits = ["marker"], llvm.names = ["IMPLICIT_DEF"] }
bookkeeping = { family = "free", llvm.names = ["KILL", "REG_SEQUENCE", "INSERT_SUBREG", "SUBREG_TO_REG"] }
copy = { family = "copy", traits = ["copy"], llvm.names = ["COPY"] }
boundary = { family = "free", barrier = "full" }
"#;

/// All that tells one family from another.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Family {
    is_guessed: bool,
    latency: u32,
    slots: u32,
    holds: Vec<(usize, u32)>,
    write: u32,
    /// The cycles by which all its sources may read a kind of result early, where 0 stands for every kind.
    advances: BTreeMap<u32, u32>,
}

/// Returns the tables for the timing and the opcodes.
pub fn describe(tables: &LlvmTables) -> String {
    let (kept, mut text) = units(tables);
    let mut groups = BTreeMap::<Family, BTreeMap<Kind, Vec<&Opcode>>>::new();
    for opcode in tables.opcodes.iter().filter(|it| it.kind != Kind::Generic) {
        let guessed = || Family {
            is_guessed: true,
            latency: if matches!(opcode.kind, Kind::Load | Kind::Update) {
                tables.load_latency
            } else {
                1
            },
            slots: 1,
            ..Family::default()
        };
        let family =
            opcode.timing.as_ref().map_or_else(guessed, |it| Family::new(tables, it, &kept));
        groups.entry(family).or_default().entry(opcode.kind).or_default().push(opcode);
    }
    // A family is named after its first opcode, and its number keeps apart names that differ only in case.
    let named: Vec<(String, &Family)> = (groups.iter().enumerate())
        .filter_map(|(at, (family, kinds))| {
            let first = kinds.values().flatten().next()?.name.to_lowercase();
            Some((format!("{}_{at}", if family.is_guessed { "guessed" } else { &first }), family))
        })
        .collect();

    text += "\n[families]\nfree = { latency = 0, issue = 0, slots = 0 }\n\
             # UNKNOWN: what a copy costs if the allocator cannot remove it.\ncopy = { latency = 1 }\n";
    for (name, Family { is_guessed, latency, slots, holds, .. }) in &named {
        let units: Vec<String> = holds
            .iter()
            .map(|&(at, cycles)| format!("{} = {cycles}", tables.resources[at].0))
            .collect();
        text += if *is_guessed {
            "# UNKNOWN: LLVM has no timing for these opcodes on this CPU, or one that only it can work out.\n"
        } else {
            ""
        };
        let units = if holds.is_empty() {
            String::new()
        } else {
            format!(", units = {{ {} }}", units.join(", "))
        };
        text += &format!("{name} = {{ latency = {latency}, slots = {slots}{units} }}\n");
    }
    text += &bypasses(&named);

    let mut names: Vec<&str> = tables.opcodes.iter().map(|it| it.name.as_str()).collect();
    names.sort_unstable();
    text += "\n[opcodes]\n";
    text += SHARED_OPCODES;
    for ((family, _), kinds) in named.iter().zip(groups.values()) {
        for (kind, opcodes) in kinds {
            if opcodes.iter().any(|it| it.timing.as_ref().is_some_and(|it| it.varies)) {
                text += "# UNKNOWN: the timing of some of these depends on their operands. This is the one for zeros.\n";
            }
            let (name, patterns) = (
                format!("{kind:?}_{family}").to_lowercase(),
                list(patterns(opcodes.iter().map(|it| it.name.as_str()).collect(), &names)),
            );
            text += &format!(
                "{name} = {{ family = {family:?}, {}llvm.names = {patterns} }}\n",
                effects(*kind)
            );
        }
    }
    text
}

fn effects(kind: Kind) -> &'static str {
    match kind {
        Kind::Plain => "",
        Kind::Load => r#"reads = ["memory"], "#,
        Kind::Store => r#"writes = ["memory"], "#,
        Kind::Update => r#"barrier = "memory", "#,
        Kind::Branch => r#"barrier = "full", traits = ["branch"], "#,
        Kind::Jump => r#"barrier = "full", traits = ["branch", "unconditional"], "#,
        Kind::Call => r#"barrier = "full", traits = ["call"], "#,
        Kind::Fixed | Kind::Generic => r#"barrier = "full", "#,
    }
}

/// Chooses the resources that can hold an instruction up, as many as a description may have. Returns them with
/// the text of their tables.
fn units(tables: &LlvmTables) -> (BTreeSet<usize>, String) {
    let (width, mut uses) =
        (tables.issue_width.clamp(1, MOST_SLOTS), BTreeMap::<usize, usize>::new());
    for &(at, cycles) in
        tables.opcodes.iter().filter_map(|it| it.timing.as_ref()).flat_map(|it| &it.holds)
    {
        if cycles > 1 || (cycles == 1 && tables.resources[at].1 < width) {
            *uses.entry(at).or_default() += 1;
        }
    }
    let mut wanted: Vec<usize> = uses.keys().copied().collect();
    wanted.sort_by_key(|at| std::cmp::Reverse(uses[at]));
    let (mut kept, mut dropped, mut room) = (BTreeSet::new(), Vec::new(), MAX_UNITS as u32 - width);
    let mut text = format!("[timing]\nissue_width = {width}\n\n[units]\n");
    for at in wanted {
        let (name, count) = &tables.resources[at];
        if *count <= room {
            room -= count;
            kept.insert(at);
            text += &format!("{name} = {count}\n");
        } else {
            dropped.push(name.clone());
        }
    }
    if !dropped.is_empty() {
        text += "# UNKNOWN: whether these units matter. A description has no room for them.\n";
        text += &wrapped("#", dropped.into_iter());
    }
    (kept, text)
}

impl Family {
    fn new(tables: &LlvmTables, timing: &Timing, units: &BTreeSet<usize>) -> Self {
        let of_source = |source: u32, write: u32| {
            let own = timing
                .advances
                .iter()
                .filter(|it| it.source == source && [0, write].contains(&it.write));
            own.map(|it| it.cycles.max(0) as u32).max().unwrap_or(0)
        };
        let of_all = |write: u32| {
            (write, (0..timing.sources).map(|it| of_source(it, write)).min().unwrap_or(0))
        };
        Self {
            is_guessed: false,
            latency: timing.latency,
            slots: timing.slots.clamp(1, tables.issue_width.clamp(1, MOST_SLOTS)),
            holds: timing
                .holds
                .iter()
                .copied()
                .filter(|it| it.1 > 0 && units.contains(&it.0))
                .collect(),
            write: timing.write,
            advances: timing
                .advances
                .iter()
                .map(|it| of_all(it.write))
                .filter(|it| it.1 > 0)
                .collect(),
        }
    }
}

/// Returns the table of the results that some families may read early.
fn bypasses(families: &[(String, &Family)]) -> String {
    let mut all = BTreeMap::<(u32, Vec<&str>), Vec<&str>>::new();
    for (from, producer) in families {
        let mut readers = BTreeMap::<u32, Vec<&str>>::new();
        for (to, consumer) in families {
            if let Some(early) =
                [0, producer.write].iter().filter_map(|it| consumer.advances.get(it)).max()
            {
                readers.entry(producer.latency.saturating_sub(*early)).or_default().push(to);
            }
        }
        readers.into_iter().for_each(|key| all.entry(key).or_default().push(from));
    }
    let mut text = String::from(
        "\n# UNKNOWN: a bypass that serves only some sources of an instruction is left out.\n[bypasses]\n",
    );
    for (at, ((latency, to), from)) in all.into_iter().enumerate() {
        text += &format!(
            "bypass_{at} = {{ latency = {latency}, from = {}, to = {} }}\n",
            list(from),
            list(to)
        );
    }
    text
}
