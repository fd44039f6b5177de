//! Times what `gensched run` adds to an application, on the scripted test driver, and what scheduling a program of
//! many small kernels takes beside compiling it. It needs `cc`, OpenCL's loader, `ocloc` and `iga64`, and fails if a
//! target is missed.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

const ROUNDS: usize = 9;
const KERNELS: usize = 100;
const BUILDS: usize = 200;
const LAUNCHES: usize = 2_000_000;

/// Runs a command line in `folder`, and returns its seconds.
fn seconds(folder: &Path, line: &str) -> f64 {
    let mut words = line.split(' ').map(|word| match word {
        "gensched" => env!("CARGO_BIN_EXE_gensched").into(),
        _ => word.replace("SOURCES", concat!(env!("CARGO_MANIFEST_DIR"), "/tests/application")),
    });
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder).stdout(Stdio::null());
    command.env("OCL_ICD_VENDORS", folder.join("driver.so")).env("XDG_CACHE_HOME", folder);
    let started = Instant::now();
    assert!(command.status().is_ok_and(|it| it.success()), "`{line}` failed");
    started.elapsed().as_secs_f64()
}

/// Runs two lines in turns, and returns the median time of each.
fn medians(folder: &Path, lines: [&str; 2]) -> [f64; 2] {
    let rounds: Vec<_> = (0..ROUNDS).map(|_| lines.map(|it| seconds(folder, it))).collect();
    [0, 1].map(|side| {
        let mut times: Vec<f64> = rounds.iter().map(|it| it[side]).collect();
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    })
}

fn main() -> ExitCode {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let kernel = |at: usize| {
        let body = format!(
            "size_t i = get_global_id(0); out[i] = a[i] * {at}.5f + b[i + {at}] * a[i + {}];",
            at % 7 + 1
        );
        format!(
            "kernel void k{at}(global float *out, global const float *a, global const float *b) {{ {body} }}\n"
        )
    };
    std::fs::write(folder.join("many.cl"), (0..KERNELS).map(kernel).collect::<String>()).unwrap();
    seconds(folder, "cc -O2 SOURCES/opencl_driver.c -shared -fPIC -lm -o driver.so");
    seconds(folder, "cc -O2 SOURCES/opencl_launcher.c -lOpenCL -o launcher");

    let mut rows = Vec::new();
    for device in ["skl", "tgllp", "dg2"] {
        let compile = format!(
            "ocloc compile -q -file many.cl -device {device} --format zebin -output many -output_no_suffix"
        );
        for options in ["", " --rename"] {
            let schedule = format!("gensched schedule many -q --jobs 1 -o fast{options}");
            let [theirs, ours] = medians(folder, [&compile, &schedule]);
            rows.push((
                format!("schedule{options} over compiling, {device}"),
                ours / theirs,
                Some(1.0 / 3.0),
            ));
        }
    }
    let added = |subcommand: &str, arguments: &str| {
        let alone = format!("./launcher many {arguments}");
        let [without, with] =
            medians(folder, [&alone, &format!("gensched {subcommand} -q {alone}")]);
        with - without
    };
    rows.push((
        "milliseconds added to an application with one program".into(),
        added("run", "1") * 1e3,
        None,
    ));
    rows.push((
        "milliseconds added to each program".into(),
        added("run", &format!("1 {BUILDS}")) * 1e3 / BUILDS as f64,
        Some(5.0),
    ));
    for (subcommand, target) in [("run", Some(1.0)), ("tune", None)] {
        let each = added(subcommand, &LAUNCHES.to_string()) * 1e6 / LAUNCHES as f64;
        rows.push((format!("microseconds added to each launch, {subcommand}"), each, target));
    }

    let mut status = ExitCode::SUCCESS;
    for (name, figure, target) in rows {
        println!(
            "{name:<56}{figure:>8.3}{}",
            target.map_or(String::new(), |it| format!("  (target: under {it:.2})"))
        );
        status = if target.is_some_and(|it| figure >= it) { ExitCode::FAILURE } else { status };
    }
    status
}
