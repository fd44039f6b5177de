//! Control flow, loops and live physical registers, and the effects that they rest on.

use gensched::__private::{INTEL, touched_bytes};
use gensched::Blocks;
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::support::machine;

/// For each block: its loop depth, what is live in, and its edges.
fn flow(name: &str, lines: &str) -> Vec<(u32, String, String)> {
    let machine = if name.ends_with(".s") { "sparc-v9" } else { "gen9" };
    let folder = Folder::with(&[(name, &lines.replace(';', "\n"))]);
    let text = folder.ok(&format!("graph {name} --flow --format text -m {machine}"));
    let block = |text: &str| {
        let (depth, rest) = text.split_once("; live in ").unwrap();
        let edges: Vec<_> =
            rest.lines().filter_map(|line| line.trim().strip_prefix("-> ")).collect();
        (depth.parse().unwrap(), rest.split_once(';').unwrap().0.to_owned(), edges.join(", "))
    };
    text.split("(loop depth ").skip(1).map(block).collect()
}

fn depths(name: &str, lines: &str) -> Vec<u32> {
    flow(name, lines).into_iter().map(|block| block.0).collect()
}

fn live_in(name: &str, lines: &str) -> Vec<String> {
    flow(name, lines).into_iter().map(|block| block.1).collect()
}

fn edges(name: &str, lines: &str) -> Vec<String> {
    flow(name, lines).into_iter().map(|block| block.2).collect()
}

const END: &str = "(W) send (8|M0) null r127 0x27 0x02000010 {EOT}";

#[test]
fn loops_nest_and_may_be_entered_from_the_side() {
    let nested = "kernel k simd 8;block a -> b;block b -> c;block c -> c d;block d -> b e;block e -> e f;block f";
    assert_eq!(depths("k.sched", nested), [0, 1, 2, 1, 1, 0]);
    let side_entry = "kernel k simd 8;block a -> b;block b -> c d;block c -> d;block d -> c e;block e -> b f;block f";
    assert_eq!(depths("k.sched", side_entry), [0, 1, 2, 2, 1, 0]);
}

#[test]
fn intel_branches_go_to_both_their_labels() {
    let text = format!(
        "top:;(f0.0) break (8|M0) last after;(W) jmpi last;nop;last:;(f0.0) while (8|M0) top;after:;(W&f0.0) jmpi r5.0;{END}"
    );
    assert_eq!(
        edges("k.asm", &text),
        [
            "1: by lane, 3: by lane, 4: by lane",
            "3: flow",
            "3: flow",
            "0: by lane, 4: by lane",
            "5: flow, exit: unknown",
            ""
        ]
    );
    assert_eq!(depths("k.asm", &text), [1, 1, 0, 1, 0, 0]);
}

#[test]
fn calling_a_function_twice_is_no_loop_and_keeps_the_callers_registers() {
    let text = format!(
        "(W) call (1|M0) r5.0 g;(W) call (1|M0) r5.0 g;(W) mov (8|M0) r127:d r9:d;{END};g:;(W) mov (8|M0) r9:d r8:d;(W) ret (1|M0) r5.0"
    );
    assert_eq!(edges("k.asm", &text), ["1: flow, 3: call", "2: flow, 3: call", "", "exit: return"]);
    assert_eq!(depths("k.asm", &text), [0; 4]);
    assert_eq!(live_in("k.asm", &text)[2..], ["r9", "r5 r8"]);
}

#[test]
fn lanes_that_wait_keep_their_registers() {
    let text = format!(
        "(f0.0) if (8|M0) other done;mov (8|M0) r10:d r2:d;else (8|M0) done done;other:;mov (8|M0) r10:d r3:d;\
         done:;endif (8|M0) out;out:;mov (8|M0) r11:d r10:d;(W) mov (8|M0) r127:d 0:w;{END}"
    );
    // The second arm writes all of r10 in its own lanes, and the first arm's must survive it.
    assert_eq!(live_in("k.asm", &text)[2], "r3 r10");
}

#[test]
fn only_an_unmasked_write_hides_a_register_from_an_unmasked_read() {
    let live = |write: &str, read: &str| {
        live_in(
            "k.asm",
            &format!("{write} mov (8|M0) r10:d 0:w;{read};(W) mov (8|M0) r127:d 0:w;{END}"),
        )
        .remove(0)
    };
    let by_lane = "mov (8|M0) r11:d r10.0<1>:d";
    assert_eq!(live("", by_lane), "nothing");
    assert_eq!(live("", &format!("(W) {by_lane}")), "r10");
    assert_eq!(live("", "mov (8|M0) r11:d r10.3<0>:d"), "r10");
    assert_eq!(live("(W)", &format!("(W) {by_lane}")), "nothing");
    assert_eq!(live("(W&f0.0)", by_lane), "r10 f0");
}

#[test]
fn sparc_branches_take_their_slots_with_them() {
    let text =
        "f:;1:;deccc %o0;bne 1b;nop;call g;nop;ba,a 1f;mov 1, %o1;1:;jmp %o2;nop;g:;retl;nop";
    assert_eq!(
        edges("k.s", text),
        ["0: flow, 1: flow", "3: flow, 4: call", "3: flow", "exit: unknown", "exit: return"]
    );
    assert_eq!(depths("k.s", text), [1, 0, 0, 0, 0]);
}

#[test]
fn an_annulled_slot_writes_on_one_path_only() {
    let live = |branch: &str| {
        live_in("k.s", &format!("{branch} 1f;mov 0, %l0;1:;mov %l0, %l1;ba,a 1b")).remove(0)
    };
    assert_eq!([live("bne"), live("bne,a")], ["nothing", "r16"]);
}

#[test]
fn a_write_is_sure_only_where_its_bytes_are_exact() {
    let machine = machine("gen9");
    // Whether it is masked, then the bytes surely written and those perhaps written.
    let written = |line: &str| {
        let listing = INTEL.parse(line, Some(&machine)).unwrap();
        let mut bytes =
            touched_bytes(&machine, listing.kernels[0].kernel.block(0)).unwrap().remove(0);
        bytes.retain(|byte| byte.is_written && byte.file == "r");
        let sure = bytes.iter().filter(|byte| byte.is_sure).count();
        (bytes[0].is_masked, sure, bytes.len() - sure)
    };
    assert_eq!(written("mov (8|M0) r2.0<2>:w r1:w"), (true, 16, 0));
    assert_eq!(written("(W) mov (8|M0) r2:d r1:d"), (false, 32, 0));
    assert_eq!(written("(f0.0) mov (8|M0) r2:d r1:d"), (true, 0, 32));
    assert_eq!(written("(W) mov (1|M0) r[a0.0]<1>:d r1:d"), (false, 0, 4096));
    assert_eq!(written("math.idiv (8|M0) r2:d r1:d r1:d"), (true, 32, 64));
    assert_eq!(written("send (8|M0) r2 r1 0xC a0.0"), (true, 0, 31 * 32));
}
