//! The layer on real drivers: Intel's, which writes to a file what it would send to a GPU, and pocl.

use object::{Object, ObjectSection};
use pretty_assertions::assert_eq;

use super::Bench;

fn on_intels_driver() -> Option<Bench> {
    let bench = Bench::new()?.with("NEOReadDebugKeys", "1").with("SetCommandStreamReceiver", "1");
    let bench = bench.with("ProductFamilyOverride", "tgllp").with("IGC_EnableZEBinary", "1");
    // The driver also writes out memory that it never filled, where a freed copy of a binary could show.
    let bench = bench.with("MALLOC_PERTURB_", "85");
    Some(bench.with("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/intel.icd"))
}

/// Says whether the driver sent the code of `k.bin` to the device, and whether it sent that of `fast.bin`.
fn sent(bench: &Bench, interface: &str) -> [bool; 2] {
    let stream =
        std::fs::read(bench.folder.path(&format!("tgllp_1x6x16_0_{interface}.aub"))).unwrap();
    ["k.bin", "fast.bin"].map(|name| {
        let bytes = std::fs::read(bench.folder.path(name)).unwrap();
        let file = object::File::parse(&bytes[..]).unwrap();
        memchr::memmem::find(&stream, file.section_by_name(".text.blend").unwrap().data().unwrap())
            .is_some()
    })
}

#[test]
fn intels_opencl_driver_gets_our_code_and_the_application_sees_no_difference() {
    let Some(bench) = on_intels_driver() else { return };
    let bench = bench.building("opencl_observer", "observer -lOpenCL");
    let bench = bench.with("CreateMultipleRootDevices", "2");
    let alone = bench.ok("./observer blend.cl");
    assert!(alone.out.starts_with("2 devices"));
    let run = bench.ok("gensched run ./observer blend.cl");
    assert_eq!(run.out, alone.out);
    // The program that is loaded from a binary is the same as the first.
    assert!(run.said.contains("new code for 3 of 3 kernels in 3 programs"), "{run:?}");
    let tune = bench.ok("gensched tune --json t.json ./observer blend.cl");
    assert_eq!(tune.out, alone.out);
    assert_eq!(bench.folder.json("t.json")["kernels"].as_array().unwrap().len(), 3);

    let old = bench.ok("IGC_EnableZEBinary=0 gensched run ./observer blend.cl");
    assert_eq!(old.said.matches("set IGC_EnableZEBinary=1").count(), 1, "{old:?}");
}

#[test]
fn intels_opencl_driver_sends_our_code_in_place_of_its_own() {
    let Some(bench) = on_intels_driver() else { return };
    let bench = bench.building("opencl_observer", "observer -lOpenCL");
    bench.ok("./observer blend.cl k.bin");
    bench.ok("gensched schedule k.bin --rename -o fast.bin");
    assert_eq!(sent(&bench, "ocl"), [true, false]);
    bench.ok("gensched run ./observer blend.cl k.bin");
    assert_eq!(sent(&bench, "ocl"), [false, true]);
}

#[test]
fn a_program_with_variables_is_left_alone() {
    let Some(bench) = on_intels_driver() else { return };
    let bench = bench.building("opencl_observer", "observer -lOpenCL");
    let source = bench.folder.read("blend.cl").replace("+= sum;", "+= sum + calls++;");
    std::fs::write(bench.folder.path("counts.cl"), format!("global int calls = 1;\n{source}"))
        .unwrap();
    let run = bench.ok("gensched run ./observer counts.cl k.bin");
    assert!(
        run.said.contains("new code for 0 of") && run.said.contains("variables of its own"),
        "{run:?}"
    );
}

#[test]
fn intels_level_zero_driver_sends_our_code_in_place_of_its_own() {
    let Some(bench) = on_intels_driver() else { return };
    let bench = bench.for_level_zero().with("BUFFERS", "2");
    bench.ok("gensched schedule k.bin --rename -o fast.bin");
    let alone = bench.ok("./linked k.bin blend 6");
    assert_eq!(sent(&bench, "l0"), [true, false]);
    for application in ["./linked", "./opening"] {
        assert_eq!(bench.ok(&format!("gensched run {application} k.bin blend 6")).out, alone.out);
        assert_eq!(sent(&bench, "l0"), [false, true]);
        let from_spirv = bench.ok(&format!("gensched run {application} k.spv blend 6"));
        assert!(from_spirv.said.contains("new code for 1 of 1"), "{from_spirv:?}");
    }
    assert_eq!(bench.ok("gensched tune --cache other ./opening k.bin blend 60").out, alone.out);
    assert_eq!(sent(&bench, "l0"), [true, true]);
}

#[test]
fn another_vendors_driver_runs_as_it_would_and_is_told_once() {
    let Some(bench) = Bench::new() else { return };
    let bench = bench.building("opencl_observer", "observer -lOpenCL");
    let bench = bench.with("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd").with("EXECUTES", "1");
    let (alone, facts) = (bench.ok("./observer blend.cl"), bench.ok("clinfo --list"));
    assert!(alone.out.contains("\nsum "));
    for subcommand in ["run", "tune"] {
        let run = bench.ok(&format!("gensched {subcommand} ./observer blend.cl"));
        assert_eq!(run.out, alone.out);
        assert_eq!(run.said.matches("it is not an Intel GPU").count(), 1, "{run:?}");
        assert_eq!(bench.ok(&format!("gensched {subcommand} clinfo --list")).out, facts.out);
    }
}

#[test]
fn the_drivers_code_runs_wherever_ours_cannot() {
    let Some(bench) = Bench::scripted() else { return };
    std::fs::write(bench.folder.path("other.bin"), "not a container that anyone knows").unwrap();
    let cases = [
        ("PATH=/absent", "k.bin", "libigc-tools"),
        ("SCRIPT_REFUSES=load", "k.bin", "did not load the scheduled binary"),
        ("SCRIPT_REFUSES=launch", "k.bin", "refused a launch"),
        ("SCRIPT_SEED=1", "other.bin", "a program is unchanged"),
    ];
    for subcommand in ["run", "tune"] {
        for (variable, binary, cause) in cases {
            let run =
                bench.ok(&format!("{variable} gensched {subcommand} ./launcher {binary} 30 3"));
            assert!(run.ran_only("original") && run.out.starts_with("30 launches"), "{run:?}");
            assert_eq!(run.said.matches(cause).count(), 1, "{run:?}");
        }
    }
}
