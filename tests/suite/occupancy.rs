//! How registers are counted for LLVM's allocator, and how another scheduler's order is refined.

use gensched::__private::llvm;
use gensched::{Goal, Options, Scheduler, Step, read_kernel_text};
use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::command_line::Folder;

const LOAD: &str = "GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1";

/// Returns the statistics of a function, and what the command said.
fn scheduled(cpu: &str, features: &str, info: &str, body: &str, options: &str) -> (Value, String) {
    let module = format!(
        "--- |\n  define void @k() #0 {{\n  }}\n  attributes #0 = {{ \"target-cpu\"=\"{cpu}\" \"target-features\"=\"{features}\" \
         \"amdgpu-flat-work-group-size\"=\"1,64\" }}\n...\n"
    );
    let body: String = body.lines().map(|line| format!("    {line}\n")).collect();
    let text = format!(
        "{module}---\nname: k\nmachineFunctionInfo:\n  {info}\nbody: |\n  bb.0:\n{body}...\n"
    );
    let folder = Folder::with(&[("k.mir", &text)]);
    let output =
        folder.run(format!("schedule k.mir -o new.mir --stats s.json {options}").trim_end());
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    (folder.json("s.json")["kernels"][0].clone(), said)
}

fn stats(cpu: &str, body: &str, options: &str) -> Value {
    scheduled(cpu, "", "", body, options).0
}

/// Returns a definition of this many registers of a class, and the operands that keep them live.
fn live(class: &str, first: usize, count: usize) -> (String, String) {
    let values = first..first + count;
    let definitions = values.clone().map(|it| format!("%{it}:{class} = V_MOV_B32_e32 0\n"));
    (definitions.collect(), values.map(|it| format!(", implicit %{it}")).collect())
}

/// Loads that are each used at once.
fn loads_and_uses(count: usize) -> String {
    let pair =
        |at| format!("%{at}:vgpr_32 = {LOAD}, {at}\n%999:vgpr_32 = V_ADD_U32_e32 %{at}, %999\n");
    (0..count).map(pair).collect()
}

#[test]
fn only_the_live_registers_of_a_tuple_count() {
    let kept: String = (0..4).map(|it| format!("%{it}:vreg_512 = V_MOV_B32_e32 0\n")).collect();
    let reads = "implicit %0.sub3, implicit %1.sub3, implicit %2.sub3, implicit %3.sub2_sub3";
    for between in ["", "bb.1:\nS_NOP 0\nbb.2:\n"] {
        let body = format!("{kept}{between}S_ENDPGM 0, {reads}");
        assert_eq!(stats("gfx1030", &body, "")["peak_before"], 3 + 16, "{between}");
    }
}

#[test]
fn the_cpu_and_the_size_of_its_waves_choose_the_modes() {
    let (definitions, uses) = live("vgpr_32", 0, 10);
    let body = format!("{definitions}S_ENDPGM 0{uses}");
    for (cpu, features, registers) in [
        ("gfx1030", "", 64),
        ("gfx1030", "+dpp,+wavefrontsize64", 32),
        ("gfx1030", "+wavefrontsize64,-wavefrontsize64", 64),
        ("gfx1100", "+wavefrontsize64", 48),
        ("gfx1102", "", 64),
        ("gfx1150", "+wavefrontsize64", 32),
        ("gfx1151", "", 96),
        ("gfx1201", "", 96),
        ("gfx1200", "+wavefrontsize64", 48),
        ("gfx90a", "+wavefrontsize64", 64),
        ("gfx942", "", 64),
    ] {
        assert_eq!(
            scheduled(cpu, features, "", &body, "").0["registers"],
            registers,
            "{cpu} {features}"
        );
    }
}

#[test]
fn matrix_registers_come_out_of_the_mode_even_where_they_are_not_live() {
    let ((matrices, uses), (vectors, more)) = (live("agpr_32", 0, 40), live("vgpr_32", 40, 30));
    let body = format!("{matrices}S_NOP 0{uses}\n{vectors}S_ENDPGM 0{more}");
    assert_eq!(stats("gfx942", &body, "")["registers"], 80 - 40);
}

#[test]
fn a_function_that_must_save_registers_anyway_is_not_squeezed() {
    let (definitions, uses) = live("vgpr_32", 100, 170);
    let body = format!("{definitions}S_NOP 0\n{}S_NOP 0{uses}", loads_and_uses(12));
    let [entry, callee] = [true, false]
        .map(|it| scheduled("gfx1030", "", &format!("isEntryFunction: {it}"), &body, "").0);
    assert_eq!(callee["cycles_after"], entry["cycles_after"]);
    assert!(callee["cycles_after"].as_u64() < Some(1000), "{callee}");
}

#[test]
fn refining_takes_a_clear_gain_within_the_mode_of_the_input() {
    let (definitions, uses) = live("vgpr_32", 100, 56);
    let body = format!("{definitions}S_NOP 0\n{}S_NOP 0{uses}", loads_and_uses(20));
    let row = stats("gfx1030", &body, "--goal refine");
    assert_eq!(row["registers"], 64);
    assert!(row["peak_after"].as_u64() <= Some(64), "{row}");
    assert!(
        row["cycles_after"].as_u64().unwrap() * 2 < row["cycles_before"].as_u64().unwrap(),
        "{row}"
    );
}

#[test]
fn the_advised_registers_fit_the_mode_and_are_never_shared_by_live_values() {
    let count = 40;
    let size = |at: usize| [4, 16, 8][at % 3];
    let mut text = String::from("kernel k simd 1\nvalue %sum 4\n");
    text.extend((0..count).map(|at| format!("value %v{at} {}\n", size(at))));
    text += "block entry\n%sum = vector(1) 0\n";
    text.extend(
        (0..count).map(|at| format!("%v{at} = vector_load(1) 0\n%sum = vector(1) %sum, %v{at}\n")),
    );
    let machine = llvm::machine("gfx1030", "").unwrap();
    let kernel = read_kernel_text(&machine, &text).unwrap();
    let options = llvm::with_function(Options::new().goal(Goal::Refine), &machine, "", "");
    let result = Scheduler::new(&machine).schedule_kernel(&kernel, &options).unwrap();

    let advice = llvm::advice(&result);
    assert_eq!(advice.len(), count + 1);
    let start_of = |value: usize| advice.iter().find(|it| it.0 == value as u32).unwrap().1;
    let mut in_use = vec![false; 4 * result.registers() as usize];
    for step in result.blocks()[0].order().iter().filter(|it| **it != Step::Instruction(0)) {
        let &Step::Instruction(index) = step else { panic!("a filler") };
        let (at, is_load) = ((index - 1) / 2, index % 2 == 1);
        assert!(is_load || !in_use[start_of(0) as usize], "%sum");
        for byte in &mut in_use[start_of(at + 1) as usize..][..size(at)] {
            assert_ne!(std::mem::replace(byte, is_load), is_load, "%v{at}");
        }
    }
}

#[test]
fn a_riscv_function_has_fifteen_registers_that_it_need_not_save() {
    let row = scheduled("sifive-u74", "", "", "%0:gpr = ADDI $x0, 1\nPseudoRET implicit %0", "").0;
    assert_eq!(row["registers"], 15);
}

#[test]
fn refining_leaves_a_small_gain() {
    let body = format!(
        "%0:vgpr_32 = V_MOV_B32_e32 0\n%1:vgpr_32 = V_MOV_B32_e32 %0\n%2:vgpr_32 = {LOAD}, 0\nS_ENDPGM 0, implicit %1, implicit %2"
    );
    let gains = |options| {
        let row = stats("gfx1030", &body, options);
        row["cycles_after"] != row["cycles_before"]
    };
    assert_eq!([gains(""), gains("--goal refine")], [true, false]);
}

#[test]
fn an_order_that_the_author_asks_for_keeps_its_block_with_a_warning() {
    for hint in ["SCHED_GROUP_BARRIER 32, 1, 0", "IGLP_OPT 0"] {
        let (row, said) = scheduled("gfx942", "", "", &format!("{}{hint}", loads_and_uses(4)), "");
        assert_eq!(row["cycles_after"], row["cycles_before"]);
        assert!(said.contains("only LLVM's scheduler makes"), "{said}");
    }
}

#[test]
fn matrix_instructions_wait_for_their_pipe_and_their_readers_for_the_hazard() {
    let product = "%0:areg_512 = V_MFMA_F32_32X32X8F16_mac_e64 %1:vreg_64, %2:vreg_64, %0\n";
    let body = format!("{}%3:vgpr_32 = V_ACCVGPR_READ_B32_e64 %0.sub0", product.repeat(3));
    let cycles = |cpu| stats(cpu, &body, "")["cycles_after"].clone();
    assert_eq!([cycles("gfx90a"), cycles("gfx942")], [2 * 16 + 20 + 1, 2 * 8 + 12 + 1]);
}

#[test]
fn an_objective_times_a_unit_full_of_waves() {
    let pace = &stats("gfx1030", &loads_and_uses(12), "--objective full-unit")["pace"];
    assert_eq!(pace["threads"], 16);
    assert!(pace["full_unit"][1].as_u64() < pace["full_unit"][0].as_u64(), "{pace}");
}
