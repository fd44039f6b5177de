//! How time and memory grow when the input grows tenfold. Fails above 15-fold.
//!
//! Each size runs in a process of its own. Memory is that process's peak of resident pages, as
//! Linux reports it, less that of a run on one item.

use std::process::Command;

use gensched::__private::{INTEL, KERNEL_TEXT, finish_kernel};
use gensched::{Options, Scheduler};

const MOST_GROWTH: f64 = 15.0;
const MEASURE: &str = "--measure";

/// A name, the smaller size, and the kernel text of item `at`.
type Shape = (&'static str, usize, fn(usize) -> String);

const SHAPES: &[Shape] = &[
    ("one chain", 20_000, |_| "r1 = ADD(8) r1, 1".into()),
    ("independent", 20_000, |at| format!("null = ADD(8) r{}, 1", at % 128)),
    ("loads and stores", 20_000, |at| match at % 2 {
        0 => format!("r{} = UNTYPED_READ(8) r1", 2 + at % 100),
        _ => "UNTYPED_WRITE(8) r1, r0".into(),
    }),
    ("a barrier every fourth", 20_000, |at| match at % 4 {
        0 => "BARRIER(8)".into(),
        _ => format!("r{} = ADD(8) r1, 1", 2 + at % 100),
    }),
    ("accumulator clobbers", 20_000, |at| format!("r{} = MUL_HI(8) r1, r0", 2 + at % 100)),
    ("values, loads and uses", 20_000, |at| match at % 2 {
        0 => format!("value %v{at} 64\n%v{at} = UNTYPED_READ(16) r1"),
        _ => format!("value %v{at} 64\n%v{at} = ADD(16) %v{}, %v{}", at - 1, at.max(3) - 2),
    }),
    ("values, all live at once", 20_000, |at| {
        format!("value %v{at} 64\n%v{at} = ADD(16) %v{}", at / 2)
    }),
    ("blocks in loops", 2000, |at| {
        let body = format!(
            "%v{at} = UNTYPED_READ(16) %v{0}\n%v{at} = ADD(16) %v{at}, %v{0}",
            at.max(1) - 1
        );
        format!("value %v{at} 64\nblock b{at} -> b{at} c{at}\n{body}\nblock c{at} -> b{}", at + 1)
    }),
    ("blocks in loops, with ever more live", 2000, |at| {
        let body = format!("%v{at} = UNTYPED_READ(16) %v{}\nr1 = MOV(8) %v{}", at / 2, at / 3);
        format!("value %v{at} 64\nblock b{at} -> b{at} c{at}\n{body}\nblock c{at} -> b{}", at + 1)
    }),
    ("overlapping loops, with ever more live", 2000, |at| {
        let body = format!("%v{at} = ADD(16) %v{}", at / 2);
        format!(
            "value %v{at} 64\nblock b{at} -> b{} b{}\n{body}",
            at + 1,
            (at | 1).saturating_sub(3)
        )
    }),
    ("early exits, with ever more live", 2000, |at| {
        let body = format!("%v{at} = ADD(16) %v{}", at / 2);
        format!("value %v{at} 64\nblock b{at} -> b{} c{at} b0\n{body}\nblock c{at}", at + 1)
    }),
    ("blocks with predicated writes", 2000, |at| {
        format!(
            "value %v{at} 64\nblock b{at} -> b{}\n%v{at} = MOV(16) 1 if f0\nr1 = MOV(8) %v{at}",
            at + 1
        )
    }),
];

/// Xe assembly, which gets its waits.
const WAITED_SHAPES: &[Shape] = &[
    ("waits, one block", 10_000, |at| load_and_use(at).replace(';', "\n")),
    ("waits, many loops", 2000, |at| {
        format!("b{at}:;{};(W&f0.0) jmpi b{}", load_and_use(at), at - at % 4).replace(';', "\n")
    }),
    ("waits, one loop of many blocks", 2000, |at| {
        format!("b{at}:;{};(W&f0.0) jmpi b0", load_and_use(at)).replace(';', "\n")
    }),
];

fn load_and_use(at: usize) -> String {
    let (loaded, used) = (2 + at % 100, 2 + (at + 90) % 100);
    format!("send.dc1 (8|M0) r{loaded} r1 null 0x0 0x02106E00;add (8|M0) r110:f r110:f r{used}:f")
}

fn text(&(_, _, item): &Shape, size: usize) -> String {
    (0..size).map(|at| item(at) + "\n").collect()
}

/// Prints the least seconds of several runs, and the peak kilobytes of the first.
fn measure(name: &str, size: usize) {
    let (format, text) = match SHAPES.iter().find(|shape| shape.0 == name) {
        Some(shape) => {
            let body = text(shape, size);
            let first = if body.contains("block b0") { 0 } else { size };
            let entry = format!("machine gen7\nkernel k simd 8\nblock entry -> b{first}");
            (&KERNEL_TEXT, format!("{entry}\n{body}block b{size}"))
        }
        None => {
            let shape = WAITED_SHAPES.iter().find(|shape| shape.0 == name).unwrap();
            (&INTEL, format!("//.platform DG2\n{}", text(shape, size)))
        }
    };
    let listing = format.parse(&text, None).unwrap();
    // A new scheduler each time, so that each run pays for all the memory that it uses.
    let run = || {
        let mut scheduler = Scheduler::new(&listing.kernels[0].machine);
        finish_kernel(&listing, 0, &mut scheduler, &Options::new()).unwrap().time
    };
    run();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    println!("{} {peak}", (0..3).map(|_| run()).min().unwrap().as_secs_f64());
}

fn in_process(name: &str, size: usize) -> [f64; 2] {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output = command.args([MEASURE, name, &size.to_string()]).output().unwrap();
    assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    let output = String::from_utf8(output.stdout).unwrap();
    let (time, memory) = output.trim().split_once(' ').unwrap();
    [time, memory].map(|figure| figure.parse().unwrap())
}

fn main() {
    if let [_, flag, name, size] = &Vec::from_iter(std::env::args())[..]
        && flag == MEASURE
    {
        return measure(name, size.parse().unwrap());
    }
    println!("| Shape | From | Time | Memory |\n| --- | ---: | ---: | ---: |");
    let mut worst: f64 = 0.0;
    for &(name, size, _) in SHAPES.iter().chain(WAITED_SHAPES) {
        // The sizes take turns, so that a slow spell of the machine falls on all alike.
        let rounds = [(); 3].map(|()| [1, size, 10 * size].map(|size| in_process(name, size)));
        let best = |at: usize, figure: usize| {
            rounds.iter().map(|it| it[at][figure]).fold(f64::MAX, f64::min)
        };
        let [least, small, large] = [0, 1, 2].map(|at| [best(at, 0), best(at, 1)]);
        let (time, memory) = (large[0] / small[0], (large[1] - least[1]) / (small[1] - least[1]));
        println!("| {name} | {size} | {time:.1}x | {memory:.1}x |");
        worst = worst.max(time).max(memory);
    }
    assert!(worst <= MOST_GROWTH, "something grows {worst:.1}-fold");
}
