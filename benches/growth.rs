//! How time and memory grow when the input grows tenfold. Fails above 15-fold.

use std::time::Instant;

use gensched::__private::KERNEL_TEXT;
use gensched::{Options, Scheduler};

const MOST_GROWTH: f64 = 15.0;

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
    ("blocks in loops", 1000, |at| {
        let body = format!(
            "%v{at} = UNTYPED_READ(16) %v{0}\n%v{at} = ADD(16) %v{at}, %v{0}",
            at.max(1) - 1
        );
        format!("value %v{at} 64\nblock b{at} -> b{at} c{at}\n{body}\nblock c{at} -> b{}", at + 1)
    }),
    ("blocks with predicated writes", 1000, |at| {
        format!(
            "value %v{at} 64\nblock b{at} -> b{}\n%v{at} = MOV(16) 1 if f0\nr1 = MOV(8) %v{at}",
            at + 1
        )
    }),
];

/// The least seconds of several runs, and the peak bytes of the first.
fn measure(item: fn(usize) -> String, size: usize) -> (f64, f64) {
    let body: String = (0..size).map(|at| item(at) + "\n").collect();
    let text =
        format!("machine gen7\nkernel k simd 8\nblock entry -> b{size}\n{body}block b{size}");
    let listing = KERNEL_TEXT.parse(&text, None).unwrap();
    let listed = &listing.kernels[0];
    let run = |scheduler: &mut Scheduler| {
        let started = Instant::now();
        scheduler.schedule_kernel(&listed.kernel, &Options::new()).unwrap();
        started.elapsed().as_secs_f64()
    };
    let mut scheduler = Scheduler::new(&listed.machine);
    let memory = allocation_counter::measure(|| _ = run(&mut scheduler));
    ((0..9).map(|_| run(&mut scheduler)).fold(f64::MAX, f64::min), memory.bytes_max as f64)
}

fn main() {
    println!("| Shape | From | Time | Memory |\n| --- | ---: | ---: | ---: |");
    let mut worst: f64 = 0.0;
    for &(name, size, item) in SHAPES {
        let (small, large) = (measure(item, size), measure(item, 10 * size));
        let (time, memory) = (large.0 / small.0, large.1 / small.1);
        println!("| {name} | {size} | {time:.1}x | {memory:.1}x |");
        worst = worst.max(time).max(memory);
    }
    assert!(worst <= MOST_GROWTH, "something grows {worst:.1}-fold");
}
