//! Liveness, pressure, interference and coalescing.

use std::collections::BTreeSet;

use gensched::__private::KERNEL_TEXT;
use gensched::{Liveness, Place};
use pretty_assertions::assert_eq;
use proptest::prelude::{prop_assert_eq, proptest};

use crate::command_line::Folder;
use crate::random::{
    FIRST_FLAG, VALUE_BYTES, VirtualKernel, VirtualLine, seeded, virtual_kernel, virtual_text,
};

const HEAD: &str = "machine gen7\nkernel k simd 16\nvalue %a 64\nvalue %b 64\nvalue %c 64\n";
const VALUES: [Place; 3] = [Place::value(0, 64), Place::value(1, 64), Place::value(2, 64)];

fn analyse<T>(body: &str, ask: impl Fn(&Liveness<'_, gensched::Kernel>) -> T) -> T {
    let text = format!("{HEAD}{body}");
    let listing = KERNEL_TEXT.parse(&text, None).unwrap();
    ask(&Liveness::new(&listing.kernels[0].machine, &listing.kernels[0].kernel).unwrap())
}

fn a_and_b_interfere(body: &str) -> bool {
    analyse(body, |liveness| liveness.interfere(VALUES[0], VALUES[1]).unwrap())
}

#[test]
fn a_value_interferes_with_one_that_only_passes_through() {
    assert!(a_and_b_interfere("block x -> y\n%a = MOV(16) %c\nblock y\n%c = ADD(16) %a, %b"));
    assert!(!a_and_b_interfere("block x -> y\n%a = MOV(16) %b\nblock y\n%c = ADD(16) %a, %b"));
}

#[test]
fn a_read_by_the_defining_instruction_is_no_interference() {
    assert!(!a_and_b_interfere(
        "block x -> x\n%a = MOV(16) %c\n%b = ADD(16) %a, 1\n%c = MOV(16) %b"
    ));
}

#[test]
fn a_definition_passes_through_blocks_that_do_not_mention_it() {
    let body = "block x -> y\n%a = MOV(16) 1\nblock y -> z\nblock z\n%b = ADD(16) %a, 1";
    assert_eq!(
        analyse(body, |it| (it.live_in(1), it.live_out(1))),
        (vec![VALUES[0]], vec![VALUES[0]])
    );
}

#[test]
fn a_value_undefined_on_one_path_is_not_live_back_to_the_entry() {
    for marker in ["", "%a = kill(1)"] {
        let body = format!(
            "block entry -> set join\n{marker}\nblock set -> join\n%a = MOV(16) 1\nblock join\n%b = MOV(16) %a"
        );
        assert_eq!(analyse(&body, |it| (it.live_in(0), it.live_in(2))), (vec![], vec![VALUES[0]]));
    }
}

#[test]
fn coalescing_removes_phi_moves_and_keeps_a_swap_correct() {
    let phi = "block x -> y\n%c = MOV(16) 0\nblock y -> y\n%a = MOV(16) %c\n%b = ADD(16) %a, 1\n%c = MOV(16) %b // latch\n";
    let swap =
        "block y -> y\n%c = MOV(16) %a\n%a = MOV(16) %b\n%b = MOV(16) %c\nr1 = ADD(8) %a, %b\n";
    let converts = "block y\n%b = MOV(16) %a @convert=1\nr1 = MOV(8) %b\n";
    let coalesced =
        |body: &str| Folder::with(&[("k.sched", &format!("{HEAD}{body}"))]).ok("coalesce k.sched");
    let expected = "machine gen7\nkernel k simd 16\nvalue %a 64\nblock x -> y\n%a = MOV(16) 0\nblock y -> y\n%a = ADD(16) %a, 1\n// latch\n";
    assert_eq!(coalesced(phi), expected);
    assert_eq!(coalesced(swap), format!("{HEAD}{swap}"));
    assert_eq!(coalesced(converts), format!("{HEAD}{converts}"));
}

/// For each instruction, the values that count after it, found byte by byte and point by point.
struct Oracle {
    after: Vec<Vec<BTreeSet<usize>>>,
    inputs: BTreeSet<usize>,
}

fn reads(line: &VirtualLine) -> impl Iterator<Item = (usize, u32)> {
    let parts = line.sources.iter().cloned().chain(line.predicate.map(|flag| (flag, 0..4)));
    parts.flat_map(|(value, bytes)| bytes.step_by(2).map(move |byte| (value, byte)))
}

fn oracle(kernel: &VirtualKernel) -> Oracle {
    let (mut inputs, mut seen) = (BTreeSet::new(), BTreeSet::new());
    for line in kernel.iter().flat_map(|block| &block.0) {
        inputs.extend(reads(line).map(|it| it.0).filter(|value| !seen.contains(value)));
        seen.insert(line.result.0);
    }
    let mut written = vec![inputs.clone(); kernel.len()];
    let mut live: Vec<Vec<BTreeSet<(usize, u32)>>> =
        kernel.iter().map(|it| vec![BTreeSet::new(); it.0.len() + 1]).collect();
    for _ in 0..=kernel.len() {
        for (at, (lines, successors)) in kernel.iter().enumerate() {
            live[at][lines.len()] =
                successors.iter().flat_map(|&next| live[next][0].clone()).collect();
            for (index, line) in lines.iter().enumerate().rev() {
                let ends = |it: &&(usize, u32)| {
                    line.predicate.is_none()
                        && it.0 == line.result.0
                        && line.result.1.contains(&it.1)
                };
                live[at][index] = live[at][index + 1]
                    .iter()
                    .filter(|it| !ends(it))
                    .copied()
                    .chain(reads(line))
                    .collect();
            }
            let out: Vec<_> =
                written[at].iter().copied().chain(lines.iter().map(|line| line.result.0)).collect();
            successors.iter().for_each(|&next| written[next].extend(&out));
        }
    }
    let after = kernel.iter().zip(live).zip(written).map(|(((lines, _), live), mut written)| {
        let counted = |(line, live): (&VirtualLine, &BTreeSet<(usize, u32)>)| {
            written.extend((line.opcode != "kill").then_some(line.result.0));
            live.iter().map(|it| it.0).filter(|value| written.contains(value)).collect()
        };
        lines.iter().zip(&live[1..]).map(counted).collect()
    });
    Oracle { after: after.collect(), inputs }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn pressure_and_interference_agree_with_point_by_point_liveness(kernel in virtual_kernel(5, 6)) {
        let text = virtual_text(&kernel);
        let listing = KERNEL_TEXT.parse(&text, None).unwrap();
        let liveness = Liveness::new(&listing.kernels[0].machine, &listing.kernels[0].kernel).unwrap();
        let Oracle { after, inputs } = oracle(&kernel);
        let mut pairs: BTreeSet<_> = inputs.iter().flat_map(|&a| inputs.iter().map(move |&b| (a, b))).collect();
        for (at, (lines, _)) in kernel.iter().enumerate() {
            for ((line, live), pressure) in lines.iter().zip(&after[at]).zip(liveness.pressure(at).unwrap()) {
                let (result, is_marker) = (line.result.0, line.opcode == "kill");
                let counted = (0..FIRST_FLAG).filter(|value| live.contains(value) || (*value == result && !is_marker));
                prop_assert_eq!(pressure.bytes_in_file_of(VALUES[0]), counted.map(|value| VALUE_BYTES[value]).sum::<u32>());
                let is_source = |other: usize| {
                    let whole = 0..VALUE_BYTES[other];
                    (line.opcode, line.predicate, &line.result.1) == ("mov", None, &whole)
                        && line.sources == [(other, whole)]
                        && (VALUE_BYTES[result], result < FIRST_FLAG) == (VALUE_BYTES[other], other < FIRST_FLAG)
                };
                pairs.extend(live.iter().filter(|&&other| !is_source(other)).flat_map(|&other| [(result, other), (other, result)]));
            }
        }
        let place = |value: usize| Place::value(value as u32, 1);
        for (a, b) in (0..VALUE_BYTES.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            prop_assert_eq!(liveness.interfere(place(a), place(b)).unwrap(), pairs.contains(&(a, b)), "{} {}\n{}", a, b, text);
        }
    }
}

#[test]
fn a_copy_that_guards_a_value_from_a_clobber_stays() {
    let text = "machine gen7\nkernel k simd 16\nvalue %a 64\nvalue %b 64\nvalue %r 64\nblock b\n\
        %a = UNTYPED_READ(16) r2\n%b = MOV(16) %a\n%r = SUBGROUP_OP(16) %b\nUNTYPED_WRITE(16) %r, %a\n";
    assert_eq!(Folder::with(&[("k.sched", text)]).ok("coalesce k.sched"), text);
}

#[test]
fn coalescing_takes_many_values_across_many_blocks() {
    let count = 3000;
    let each = |line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let text = format!(
        "machine gen9\nkernel k simd 8\n{}block first -> b0\n{}{}block b{count}\n{}",
        each(&|at| format!("value %v{at} 32\nvalue %c{at} 32\n")),
        each(&|at| format!("%v{at} = add(8) r1\n")),
        each(&|at| format!("block b{at} -> b{}\n", at + 1)),
        each(&|at| format!("%c{at} = mov(8) %v{at}\nstore.slm(8) %c{at}\n")),
    );
    assert!(!Folder::with(&[("k.sched", &text)]).ok("coalesce k.sched").contains("mov"));
}

/// Value `n` is written in block `n`, and all are read at the end.
#[test]
fn thousands_of_values_pass_through_overlapping_loops() {
    let count = 3000;
    let block = |at: usize| {
        let back = if at % 2 == 1 { format!(" b{}", at.saturating_sub(3)) } else { String::new() };
        format!("value %v{at} 32\nblock b{at} -> b{}{back}\n%v{at} = add(8) r1\n", at + 1)
    };
    let reads: String = (0..count).map(|at| format!("store.slm(8) %v{at}\n")).collect();
    let blocks: String = (0..count).map(block).collect();
    let machine = crate::support::machine("gen9");
    let text = format!("kernel k simd 8\n{blocks}block b{count}\n{reads}");
    let kernel = gensched::read_kernel_text(&machine, &text).unwrap();
    let liveness = Liveness::new(&machine, &kernel).unwrap();
    for at in [0, 1, 255, 256, 2047, 2999] {
        assert_eq!(
            liveness.live_out(at),
            Vec::from_iter((0..=at as u32).map(|it| Place::value(it, 32)))
        );
        assert_eq!(liveness.pressure(at).unwrap()[0].registers() as usize, at + 1);
    }
    assert!(liveness.interfere(Place::value(3, 32), Place::value(2900, 32)).unwrap());
}
