//! LLVM's machine IR: what orders its operands allow, and whether LLVM takes the result.

use std::process::Command;

use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::support::{files_in, is_installed, repository};

/// `body` has its lines parted by `|`, with `v` and `w` for the classes of one register and of two.
fn function(header: &str, body: &str) -> String {
    let body = body.replace(":v ", ":vgpr_32 ").replace(":w ", ":vreg_64 ").replace('|', "\n    ");
    let registers = "registers:\n  - { id: 0, class: vreg_64 }\n";
    let registers = if body.contains('%') { registers } else { "" };
    format!("---\nname: k\n{registers}{header}body: |\n  bb.0:\n    {body}\n...\n")
}

/// The lines of the block, which has passed `verify`.
fn scheduled_for(machine: &str, body: &str) -> Vec<String> {
    let folder = Folder::with(&[("k.mir", &function("", body))]);
    folder.ok(&format!("schedule k.mir -o new.mir -m {machine}"));
    folder.ok(&format!("verify k.mir new.mir -m {machine}"));
    folder
        .read("new.mir")
        .lines()
        .filter_map(|it| it.strip_prefix("    "))
        .map(Into::into)
        .collect()
}

fn scheduled(body: &str) -> Vec<String> {
    scheduled_for("gfx1030", body)
}

/// Whether `verify` lets the two change places.
fn may_swap(machine: &str, first: &str, second: &str) -> bool {
    let [before, after] = [[first, second], [second, first]].map(|it| function("", &it.join("|")));
    let folder = Folder::with(&[("a.mir", &before), ("b.mir", &after)]);
    folder.ok(&format!("verify a.mir a.mir -m {machine}"));
    folder.run(&format!("verify a.mir b.mir -m {machine}")).status.success()
}

const LOAD: &str = "%9:v = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec";
const STORE: &str = "GLOBAL_STORE_DWORD %0, %1:v , 0, 0, implicit $exec";
const MOVE: &str = "%8:v = V_MOV_B32_e32 0, implicit $exec";

#[test]
fn memory_operands_say_what_may_pass_a_store() {
    let store = format!("{STORE} :: (store (s32) into %ir.p, addrspace 1)");
    let cases = [
        (" :: (load (s32) from %ir.q, addrspace 1)", false),
        (" :: (load (s32) from %ir.q)", false),
        ("", false),
        (" :: (load (s32) from %ir.q, addrspace 3)", true),
        (" :: (load (s32), addrspace 3), (load (s32), addrspace 1)", false),
        (" :: (dereferenceable invariant load (s32) from %ir.q, addrspace 1)", true),
        (" :: (invariant load (s32) from %ir.q, addrspace 1)", false),
        (" :: (load (s32) from %ir.q, addrspace 4)", false),
        (" :: (load (s32) from %ir.invariant, addrspace 1)", false),
        (" :: (\"amdgpu-noclobber\" load (s32) from %ir.q, addrspace 1)", true),
        // These may be two loads that LLVM has merged, of which only the first had the flag.
        (" :: (\"amdgpu-noclobber\" load (s64) from %ir.q, align 2, addrspace 1)", false),
        (" :: (\"amdgpu-noclobber\" load (<2 x s32>) from %ir.q, addrspace 1)", false),
        (" :: (\"amdgpu-noclobber\" load unknown-size from %ir.q, addrspace 1)", false),
        (" :: (volatile invariant load (s32) from %ir.q, addrspace 3)", false),
        (" :: (load syncscope(\"agent\") monotonic (s32) from %ir.q, addrspace 3)", false),
    ];
    for (memory, may_pass) in cases {
        assert_eq!(may_swap("gfx1030", &store, &format!("{LOAD}{memory}")), may_pass, "{memory}");
    }
    // No earlier store overlaps such a load, but a later one may.
    let unclobbered = format!("{LOAD} :: (\"amdgpu-noclobber\" load (s32), addrspace 1)");
    assert!(!may_swap("gfx1030", &unclobbered, &store));
    let load = format!("{LOAD} :: (load (s32) from %ir.q, addrspace 1)");
    for space in [4, 6] {
        let store = format!("{STORE} :: (store (s32) into %ir.p, addrspace {space})");
        assert!(!may_swap("gfx1030", &store, &load), "a store in address space {space}");
    }
}

#[test]
fn stack_slots_and_globals_are_told_apart() {
    let may_pass = |stored: &str, loaded: &str| {
        let store = format!("SD %1:gpr, %2:gpr, 0 :: (store (s64) into {stored})");
        may_swap(
            "sifive-u74",
            &store,
            &format!("%3:gpr = LD %4:gpr, 0 :: (load (s64) from {loaded})"),
        )
    };
    assert!(may_pass("%stack.0.a", "%stack.1") && may_pass("@a", "@b + 8"));
    assert!(may_pass("%ir.p", "constant-pool"));
    for (stored, loaded) in [("%stack.0.a", "%stack.0 + 4"), ("@a + 4", "@a"), ("%ir.p", "@a")] {
        assert!(!may_pass(stored, loaded), "{stored} {loaded}");
    }
    assert!(!may_pass("%fixed-stack.0", "%fixed-stack.1"));
}

#[test]
fn registers_conflict_by_their_parts() {
    let cases = [
        ("%0.sub0 = V_MOV_B32_e32 0", "%1:v = V_MOV_B32_e32 %0.sub1", true),
        ("%0.sub0 = V_MOV_B32_e32 0", "%1:v = V_MOV_B32_e32 %0.lo16", false),
        ("%0.sub1 = V_MOV_B32_e32 0", "%1:w = COPY %0.sub0_sub1", false),
        ("%0.sub1 = V_MOV_B32_e32 0", "%1:v = COPY %0.strange", false),
        ("%0.sub0 = V_MOV_B32_e32 0", "%1:v = V_MOV_B32_e32 undef %0.sub0", true),
        ("%1:v = V_MOV_B32_e32 %0.sub1", "undef %0.sub0 = V_MOV_B32_e32 0", false),
        ("%0.sub1 = V_MOV_B32_e32 0", "dead %0.sub0 = V_MOV_B32_e32 0", false),
        ("early-clobber %1:v = V_FMAC_F32_e64 %1(tied-def 0)", "%2:v = COPY %1(s32)", false),
        ("$vgpr1 = V_MOV_B32_e32 0", "$vgpr4_vgpr5 = COPY $vgpr0_vgpr1", false),
        ("$vgpr2 = V_MOV_B32_e32 0", "$vgpr4_vgpr5 = COPY $vgpr0_vgpr1", true),
        (
            "$sgpr0 = S_NOT_B32 0, implicit-def dead $scc",
            "$sgpr1 = S_NOT_B32 0, implicit-def dead $scc",
            true,
        ),
        (
            "$sgpr0 = S_NOT_B32 0, implicit-def $scc",
            "$sgpr1 = S_NOT_B32 0, implicit-def dead $scc",
            false,
        ),
        ("$sgpr0 = S_NOT_B32 0, implicit-def\tdead $scc", "$sgpr1 = COPY $scc", false),
        (
            "$vgpr0 = GLOBAL_LOAD_DWORD $vgpr8_vgpr9",
            "$vgpr1 = GLOBAL_LOAD_DWORD $vgpr8_vgpr9",
            false,
        ),
    ];
    for (first, second, may) in cases {
        assert_eq!(may_swap("gfx1030", first, second), may, "{first}; {second}");
    }
}

#[test]
fn nothing_crosses_a_boundary() {
    let boundaries = [
        "$exec_lo = S_MOV_B32 0",
        "%1:sreg_32 = S_MOV_B32_term 0",
        "S_MEMTIME",
        "%1:v = V_MOV_B32_e32 $strange",
        "%1:v = V_MOV_B32_e32 0, csr_amdgpu",
        "%1:v = V_MOV_B32_e32 0, CustomRegMask($sgpr0,$sgpr1)",
        "INLINEASM &\"; a, %1 = B :: (\", 0 /* attdialect, = */, 10 /* regdef */, def %1:v ",
        "BUNDLE implicit-def %1:v  {|  %1:v = V_MOV_B32_e32 0|  %2:v = COPY internal %1|}",
    ];
    assert!(may_swap("gfx1030", "%1:v = V_MOV_B32_e32 0", MOVE));
    for boundary in boundaries {
        assert!(!may_swap("gfx1030", boundary, MOVE), "{boundary}");
        assert!(scheduled(&format!("{MOVE}|{boundary}|{LOAD}")).pop().unwrap().contains("LOAD"));
    }
}

#[test]
fn unknown_opcodes_get_one_warning() {
    let folder = Folder::with(&[(
        "k.mir",
        &function("", "S_ONE|S_TWO|S_ONE|CFI_INSTRUCTION offset $sgpr0, 4"),
    )]);
    let said = String::from_utf8(folder.run("schedule -q k.mir -m gfx1030").stderr).unwrap();
    let cause = "no opcode matches `S_ONE`, `S_TWO`, so nothing moves across such an instruction";
    assert_eq!(said, format!("warning: k.mir:5:5: {cause}\n"));
}

#[test]
fn undef_goes_to_the_first_write_and_a_false_kill_is_dropped() {
    let [low, high] = [
        "%1.sub0:w = V_MOV_B32_e32 killed %2:v ",
        "%1.sub1:w = GLOBAL_LOAD_DWORD %0, killed %3:v ",
    ];
    let body = format!("undef {}, %3|early-clobber {high}|S_ENDPGM 0, implicit %1", low.trim());
    assert_eq!(
        scheduled(&body)[..2],
        [
            "undef early-clobber %1.sub1:vreg_64 = GLOBAL_LOAD_DWORD %0, %3:vgpr_32 ",
            "%1.sub0:vreg_64 = V_MOV_B32_e32 killed %2:v, %3",
        ]
    );
    let (low, high) = ("%1.sub0:w = V_MOV_B32_e32 %3:v ", "%1.sub1:w = V_MOV_B32_e32 %3");
    assert!(!may_swap("gfx1030", &format!("undef {low}"), high));
    assert!(!may_swap("gfx1030", low, "%2:v = COPY killed %3"));
}

#[test]
fn an_undef_write_stays_first_where_its_flag_could_not_move() {
    let start = "undef %0.sub0 = V_MOV_B32_e32 0";
    let cases = [
        // A flag that stayed behind would wipe out the load.
        ("undef %0.sub0 = V_NOT_B32_e32 %0.sub0", "%0.sub1 = GLOBAL_LOAD_DWORD %2:w "),
        ("undef %0.lo16, undef %0.hi16 = V_MOV_B32_e32 0", "%0.sub1 = GLOBAL_LOAD_DWORD %2:w "),
        // These would read a value that nothing has defined.
        (start, "%1:v = GLOBAL_LOAD_DWORD_SADDR %0.sub1"),
        (start, "%0.sub1 = GLOBAL_LOAD_DWORD_SADDR %0.sub1"),
    ];
    for (first, second) in cases {
        let lines = scheduled(&format!("{first}|{second}|S_ENDPGM 0, implicit %0"));
        assert_eq!(lines[0], first, "{second}");
        assert!(!may_swap("gfx1030", first, second), "{first}; {second}");
    }
}

#[test]
fn a_class_counts_at_whichever_mention_states_it() {
    let body =
        "undef %1.sub0:w = V_MOV_B32_e32 0|%1.sub1 = GLOBAL_LOAD_DWORD %0|S_ENDPGM 0, implicit %1";
    assert_eq!(scheduled(body)[0], "undef %1.sub1 = GLOBAL_LOAD_DWORD %0");
}

#[test]
fn an_implicit_vcc_lo_is_written_so_that_llvm_can_read_it() {
    let add = "%1:v = V_ADDC_U32_e32 $vcc_lo, implicit-def dead $vcc_lo, implicit killed $vcc_lo";
    let expected =
        "%1:vgpr_32 = V_ADDC_U32_e32 $vcc_lo, implicit-def dead $vcc, implicit killed $vcc";
    assert_eq!(scheduled(add), [expected]);
}

#[test]
fn a_debug_value_follows_its_value_and_changes_no_order() {
    let debug = "DBG_VALUE_LIST !1, !DIExpression(DW_OP_LLVM_arg, 0), %9, debug-location !2";
    let with = scheduled(&format!("{MOVE}|{LOAD}|{debug}|%7:v = COPY %8"));
    assert!(with[0].contains("LOAD") && with[1] == debug, "{with:?}");
    assert_eq!(
        [&with[..1], &with[2..]].concat(),
        scheduled(&format!("{MOVE}|{LOAD}|%7:v = COPY %8"))
    );
}

#[test]
fn a_scalar_load_is_waited_for_with_all_of_its_counter() {
    let cycles = |first: &str| {
        let filler = "%5:v = V_MOV_B32_e32 0|".repeat(10);
        let body = format!("%1:v = {first} %0|{filler}%2:v = DS_READ_B32 %0|%3:v = V_RCP_F64 %1");
        let folder = Folder::with(&[("k.mir", &function("", &body))]);
        folder.ok("schedule k.mir -m gfx1030 --stats s.json");
        folder.json("s.json")["cycles_before"].as_u64().unwrap()
    };
    // The second load issues after 11 cycles, or 12 with the clause of the first.
    assert_eq!([cycles("DS_READ_B32"), cycles("S_LOAD_DWORD_IMM")], [20 + 24, 12 + 20 + 24]);
}

/// The registers of the mode and the peak, for 120 loads that are summed.
fn registers(attributes: &str, header: &str) -> [u64; 2] {
    let term = |at| format!("%{at}:v = GLOBAL_LOAD_DWORD %0, {at}|%1:v = V_ADD_F32_e64 %1, %{at}");
    let body = (2..122).map(term).collect::<Vec<_>>().join("|");
    let module = format!(
        "--- |\n  define void @k() #0 {{\n  }}\n  attributes #0 = {{ \"target-cpu\"=\"gfx1030\" {attributes} }}\n...\n"
    );
    let header = format!("machineFunctionInfo:\n  {header}\n");
    let folder = Folder::with(&[("k.mir", &(module + &function(&header, &body)))]);
    folder.ok("schedule k.mir --stats s.json");
    let row = &folder.json("s.json")["kernels"][0];
    ["registers", "peak_after"].map(|key| row[key].as_u64().unwrap())
}

#[test]
fn a_function_takes_the_registers_that_cost_it_no_threads() {
    let small_groups = "\"amdgpu-flat-work-group-size\"=\"1,64\"";
    assert_eq!(registers("", "occupancy: 16"), [64, 58]);
    assert_eq!(registers("", "occupancy: 10"), [96, 90]);
    assert_eq!(registers(small_groups, "occupancy: 4"), [256, 122]);
    assert_eq!(registers("", "occupancy: 4"), [128, 122]);
    assert_eq!(registers("\"amdgpu-waves-per-eu\"=\"12\"", "occupancy: 4"), [80, 74]);
    assert_eq!(registers("\"amdgpu-num-vgpr\"=\"40\"", "occupancy: 16"), [40, 34]);
    assert_eq!(registers("", "isEntryFunction: false"), [48, 42]);
}

#[test]
fn bad_input_names_its_place() {
    let cases = [
        (function("", MOVE), "", "k.mir:2:7: the module names no `target-cpu`"),
        (function("", MOVE), " -m gen9", "gen9 is not described for MIR"),
        (function("", "S_BRANCH %bb.7"), " -m gfx1030", "k.mir:7:18: there is no block `7`"),
        (function("", "BUNDLE {|S_NOP 0"), " -m gfx1030", "k.mir:5:5: this bundle has no `}`"),
        (function("", "hello there"), " -m gfx1030", "k.mir:5:5: expected an instruction"),
        (
            function("", "%0:v = COPY $vgpr0"),
            " -m gfx1030",
            "7:8: this value already has the class",
        ),
        (function("", "$vgpr1 COPY $vgpr0"), " -m gfx1030", "k.mir:5:5: expected an instruction"),
        (function("", "S_CMP_EQ_U32 $sgpr0 $sgpr1"), " -m gfx1030", "k.mir:5:25: expected `,`"),
        (function("", "S_NOP 0\n- x"), " -m gfx1030", "k.mir:6:1: expected `---` or `KEY:`"),
        (function("", "dead$vgpr1 = COPY $vgpr0"), " -m gfx1030", "k.mir:5:9: expected a space"),
        (function("", "5 = COPY $vgpr0"), " -m gfx1030", "k.mir:5:5: expected a register"),
    ];
    for (text, machine, cause) in cases {
        let said = Folder::with(&[("k.mir", &text)]).fails(&format!("schedule k.mir{machine}"));
        assert!(said.contains(cause), "{said}");
    }
    let folder = Folder::with(&[("k.mir", &function("", MOVE))]);
    assert!(folder.fails("coalesce k.mir -m gfx1030").contains("kernel text only"));
}

#[test]
fn the_example_is_scheduled_from_standard_input_whatever_its_line_endings() {
    let example = std::fs::read_to_string(repository("examples/gfx1030-conv_3x3.mir")).unwrap();
    let folder = Folder::with(&[("k", &example), ("crlf.mir", &example.replace('\n', "\r\n"))]);
    let input = std::fs::File::open(folder.0.path().join("k")).unwrap();
    let piped = folder.command("schedule - --stats s.json").stdin(input).output().unwrap().stdout;
    assert_eq!(folder.ok("schedule crlf.mir").replace('\r', "").as_bytes(), piped);
    let stats = folder.json("s.json");
    assert!(stats["cycles_after"].as_u64() < stats["cycles_before"].as_u64());
}

fn run(folder: &Folder, line: &str) -> String {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(folder.0.path()).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Turns `k.ll` into `k.s` by the manual's recipe, with gensched in the place of `pass`.
fn compile(folder: &Folder, target: &str, pass: &str, options: &str) {
    compile_for(folder, target, pass, ("", options));
}

fn compile_for(folder: &Folder, target: &str, pass: &str, (machine, options): (&str, &str)) {
    run(folder, &format!("llc-19 {target} -stop-before={pass} k.ll -o k.mir"));
    folder.ok(&format!("schedule k.mir -o new.mir{machine}{options}"));
    folder.ok(&format!("verify k.mir new.mir{machine}"));
    let switch = if pass == "postmisched" { "post-misched" } else { "misched" };
    let resume = format!("-start-before={pass} -enable-{switch}=false");
    let manual = std::fs::read_to_string(repository("docs/llvm.md")).unwrap();
    assert!(manual.contains(&resume), "the manual lacks `{resume}`");
    run(folder, &format!("llc-19 {target} {resume} -verify-machineinstrs new.mir -o k.s"));
}

#[test]
fn the_manuals_recipes_skip_no_pass_of_llvms() {
    if !is_installed("llc-19") {
        return;
    }
    let source = std::fs::read_to_string(repository("tests/llvm/whole_wave.ll")).unwrap();
    let folder = Folder::with(&[("k.ll", &source)]);
    let opcodes = || {
        let text = std::fs::read_to_string(folder.0.path().join("k.s")).unwrap();
        let words = text.lines().filter_map(|line| line.split_whitespace().next());
        let mut opcodes: Vec<_> = words
            .filter(|word| word.starts_with("v_") || word.contains("exec"))
            .map(str::to_owned)
            .collect();
        opcodes.sort();
        opcodes
    };
    run(&folder, "llc-19 -mcpu=gfx1030 k.ll");
    let expected = opcodes();
    assert!(expected.iter().any(|it| it == "s_or_saveexec_b32"), "{expected:?}");
    for pass in ["machine-scheduler", "postmisched"] {
        compile(&folder, "-mcpu=gfx1030", pass, "");
        assert_eq!(opcodes(), expected, "{pass}");
    }
}

#[test]
fn llvms_verifier_takes_any_of_our_orders() {
    if !(is_installed("clang-19") && is_installed("llc-19")) {
        return;
    }
    let library = "-Xclang -mlink-builtin-bitcode -Xclang /usr/lib/clc/amdgcn--amdhsa.bc";
    for (kernel, cpu) in
        [("divide_64", "gfx1030"), ("bilinear_resize", "gfx1030"), ("blend_uchar4", "gfx1100")]
    {
        let source = std::fs::read_to_string(repository(&format!("kernels/{kernel}.cl"))).unwrap();
        let folder = Folder::with(&[("k.cl", &source)]);
        let clang = format!("clang-19 -w -g -O2 --target=amdgcn-amd-amdhsa -mcpu={cpu} -nogpulib");
        run(&folder, &format!("{clang} {library} -cl-std=CL1.2 -S -emit-llvm k.cl"));
        let target = format!("-mtriple=amdgcn-amd-amdhsa -mcpu={cpu}");
        for options in ["", " --strategy lifo", " --strategy sethi-ullman"] {
            compile(&folder, &target, "machine-scheduler", options);
        }
        compile(&folder, &target, "postmisched", "");
    }
}

/// Runs the C programs on a CPU under QEMU, as LLVM orders them and in several of our orders.
fn programs_run_alike(arch: &str, cpu: &str, description: Option<&str>) {
    let target = format!("-mtriple={arch}-linux-gnu -mcpu={cpu}");
    for source in files_in(&repository("tests/programs")) {
        let program = std::fs::read_to_string(&source).unwrap();
        if program.contains("asm") {
            continue;
        }
        let folder = Folder::with(&[("k.c", &program), ("m.toml", description.unwrap_or(""))]);
        let clang = format!("clang-19 -w --target={arch}-linux-gnu -mcpu={cpu}");
        let output = || {
            run(&folder, &format!("{clang} -static k.s -o program -lm"));
            run(&folder, &format!("qemu-{arch} ./program"))
        };
        run(&folder, &format!("{clang} -O2 -fno-pic -S -emit-llvm k.c"));
        run(&folder, &format!("llc-19 {target} k.ll"));
        let (expected, machine) = (output(), description.map_or("", |_| " -m m.toml"));
        for (pass, options) in [
            ("machine-scheduler", ""),
            ("machine-scheduler", " --strategy lifo"),
            ("postmisched", ""),
        ] {
            compile_for(&folder, &target, pass, (machine, options));
            assert_eq!(output(), expected, "{} {pass}{options}", source.display());
        }
    }
}

#[test]
fn risc_v_programs_run_alike_before_and_after_allocation() {
    if ["clang-19", "llc-19", "riscv64-linux-gnu-gcc", "qemu-riscv64"].into_iter().all(is_installed)
    {
        programs_run_alike("riscv64", "sifive-u74", None);
    }
}

#[test]
fn a_draft_of_a_new_target_works_without_an_edit() {
    if !["clang-19", "llvm-config-19", "aarch64-linux-gnu-gcc", "qemu-aarch64"]
        .into_iter()
        .all(is_installed)
    {
        return;
    }
    let draft = Folder::with(&[]).ok("machine draft --llvm cortex-a55");
    for part in [
        "aarch64-unknown-linux-gnu",
        "issue_width = 2",
        "CortexA55UnitLd = 1",
        "# UNKNOWN",
        "x = \"general0",
    ] {
        assert!(draft.contains(part), "{part}");
    }
    programs_run_alike("aarch64", "cortex-a55", Some(&draft));
}

#[test]
fn a_draft_names_what_it_lacks() {
    let folder = Folder::with(&[]);
    assert!(
        folder.fails("machine draft --llvm x --llvm-config absent").contains("cannot run `absent`")
    );
    if is_installed("llvm-config-19") {
        let said = folder.fails("machine draft --llvm cortex-a55 --triple riscv64-linux-gnu");
        assert!(said.contains("has no CPU `cortex-a55` for riscv64"), "{said}");
    }
}
