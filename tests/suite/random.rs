//! Random blocks as kernel text, each instruction with its own list of the bytes it touches.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

type Bytes = BTreeSet<(&'static str, u32)>;

#[derive(Clone, Default)]
pub struct Line {
    pub text: String,
    reads: Bytes,
    writes: Bytes,
    clobbers: Bytes,
    barrier: bool,
}

impl std::fmt::Debug for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

impl Line {
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let harms = |a: &Self, b: &Self| {
            [&b.reads, &b.writes, &b.clobbers].iter().any(|bytes| !a.writes.is_disjoint(bytes))
                || !a.clobbers.is_disjoint(&b.reads)
        };
        self.barrier || other.barrier || harms(self, other) || harms(other, self)
    }
}

pub fn text(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.clone() + "\n").collect()
}

fn operand() -> impl Strategy<Value = (String, Bytes)> {
    let shapes =
        [(32, 1, 1), (64, 1, 1), (4, 1, 1), (60, 8, 4), (30, 4, 2), (90, 6, 3), (128, 1, 1)];
    let general =
        (1..14u32, prop::sample::select(&[0, 0, 0, 4, 30]), prop::sample::select(shapes.to_vec()));
    let general = general.prop_map(|(register, start, (length, step, size))| {
        let first = register * 32 + start;
        let bytes = (first..first + length).step_by(step).flat_map(|at| at..at + size);
        (
            format!("r{register}[{start}:{}:{step}:{size}]", start + length),
            bytes.map(|at| ("r", at)).collect(),
        )
    });
    let accumulator = Just(("acc0".to_owned(), (0..32).map(|at| ("acc", at)).collect()));
    prop_oneof![12 => general, 1 => accumulator, 1 => flag()]
}

fn flag() -> impl Strategy<Value = (String, Bytes)> {
    (0..4u32).prop_map(|half| {
        (
            format!("f0[{}:{}]", 2 * half, 2 * half + 2),
            [("f", 2 * half), ("f", 2 * half + 1)].into(),
        )
    })
}

/// An allocated Gen7 instruction.
pub fn line() -> impl Strategy<Value = Line> {
    let opcodes =
        "ADD ADD ADD ADD ADD ADD MOV MOV MUL_HI I64SHL UNTYPED_READ UNTYPED_WRITE FENCE ENDIF";
    let opcode = prop::sample::select(opcodes.split(' ').collect::<Vec<_>>());
    let sources = prop::collection::vec(operand(), 0..3);
    (opcode, operand(), sources, prop::option::weighted(0.2, flag())).prop_map(
        |(opcode, result, sources, predicate)| {
            let names: Vec<_> = sources.iter().map(|source| source.0.as_str()).collect();
            let condition =
                predicate.as_ref().map_or(String::new(), |flag| format!(" if {}", flag.0));
            let mut line = Line {
                text: format!("{} = {opcode}(16) {}{condition}", result.0, names.join(", ")),
                reads: sources.into_iter().chain(predicate).flat_map(|source| source.1).collect(),
                writes: result.1,
                clobbers: Bytes::new(),
                barrier: opcode == "ENDIF",
            };
            match opcode {
                "MUL_HI" => line.clobbers.extend((0..32).map(|at| ("acc", at))),
                "I64SHL" => line.clobbers.extend([("f", 2), ("f", 3)]),
                "UNTYPED_READ" => line.reads.extend([("memory", 0)]),
                "UNTYPED_WRITE" | "FENCE" => line.writes.extend([("memory", 0)]),
                _ => {}
            }
            line
        },
    )
}

pub fn lines(most: usize) -> impl Strategy<Value = Vec<Line>> {
    prop::collection::vec(line(), 0..=most)
}

/// The sizes of the values that [`virtual_kernel`] uses. The last two are flags.
pub const VALUE_BYTES: [u32; 10] = [32, 32, 64, 64, 64, 128, 64, 4, 4, 4];
pub const FIRST_FLAG: usize = 8;

/// A value and a range of its bytes.
pub type Part = (usize, std::ops::Range<u32>);

#[derive(Clone, Debug)]
pub struct VirtualLine {
    pub opcode: &'static str,
    pub result: Part,
    pub sources: Vec<Part>,
    pub predicate: Option<usize>,
}

/// Each block's instructions and successors.
pub type VirtualKernel = Vec<(Vec<VirtualLine>, Vec<usize>)>;

fn part() -> impl Strategy<Value = Part> {
    (0..VALUE_BYTES.len(), 0..6usize).prop_map(|(value, shape)| {
        let size = VALUE_BYTES[value];
        (value, [0..size / 2, size / 2..size].get(shape).cloned().unwrap_or(0..size))
    })
}

pub fn virtual_kernel(
    most_blocks: usize,
    most_lines: usize,
) -> impl Strategy<Value = VirtualKernel> {
    let opcode =
        prop::sample::select(&["add", "add", "add", "mov", "mov", "math.inv", "load.slm", "kill"]);
    let predicate = prop::option::weighted(0.15, FIRST_FLAG..VALUE_BYTES.len());
    let line = (opcode, part(), prop::collection::vec(part(), 0..3), predicate);
    let line = line.prop_map(|(opcode, result, mut sources, predicate)| {
        sources.truncate(if opcode == "mov" { 1 } else { 2 });
        match opcode {
            "kill" => VirtualLine {
                opcode,
                result: (result.0, 0..VALUE_BYTES[result.0]),
                sources: vec![],
                predicate: None,
            },
            _ => VirtualLine { opcode, result, sources, predicate },
        }
    });
    let block =
        (prop::collection::vec(line, 0..=most_lines), prop::collection::vec(0..most_blocks, 0..3));
    prop::collection::vec(block, 1..=most_blocks).prop_map(|mut blocks| {
        let count = blocks.len();
        blocks
            .iter_mut()
            .for_each(|(_, successors)| successors.iter_mut().for_each(|it| *it %= count));
        blocks
    })
}

pub fn virtual_text(kernel: &VirtualKernel) -> String {
    let mut text = String::from("machine gen9\nkernel k simd 16\n");
    for (value, bytes) in VALUE_BYTES.iter().enumerate() {
        text +=
            &format!("value %v{value} {bytes} {}\n", if value >= FIRST_FLAG { "flag" } else { "" });
    }
    let spell = |(value, bytes): &Part| format!("%v{value}[{}:{}]", bytes.start, bytes.end);
    for (index, (lines, successors)) in kernel.iter().enumerate() {
        text += &format!(
            "block b{index} ->{}\n",
            successors.iter().map(|it| format!(" b{it}")).collect::<String>()
        );
        for line in lines {
            let sources: Vec<_> = line.sources.iter().map(spell).collect();
            let predicate = line.predicate.map_or(String::new(), |flag| format!(" if %v{flag}"));
            text += &format!(
                "{} = {}(32) {}{predicate}\n",
                spell(&line.result),
                line.opcode,
                sources.join(", ")
            );
        }
    }
    text
}
