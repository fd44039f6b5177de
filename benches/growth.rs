//! How time and memory grow when the input grows tenfold. Fails above 15-fold.

use std::time::Instant;

use gensched::__private::{INTEL, KERNEL_TEXT, finish_kernel};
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

/// Xe assembly, which gets its waits.
const WAITED_SHAPES: &[Shape] = &[
    ("waits, one block", 10_000, |at| load_and_use(at).replace(';', "\n")),
    ("waits, many loops", 1000, |at| {
        format!("b{at}:;{};(W&f0.0) jmpi b{}", load_and_use(at), at - at % 4).replace(';', "\n")
    }),
    ("waits, one loop of many blocks", 1000, |at| {
        format!("b{at}:;{};(W&f0.0) jmpi b0", load_and_use(at)).replace(';', "\n")
    }),
];

fn load_and_use(at: usize) -> String {
    let (loaded, used) = (2 + at % 100, 2 + (at + 90) % 100);
    format!("send.dc1 (8|M0) r{loaded} r1 null 0x0 0x02106E00;add (8|M0) r110:f r110:f r{used}:f")
}

/// The least seconds of several runs, and the peak bytes of the first.
fn least(mut run: impl FnMut() -> f64) -> (f64, f64) {
    let memory = allocation_counter::measure(|| _ = run());
    ((0..9).map(|_| run()).fold(f64::MAX, f64::min), memory.bytes_max as f64)
}

fn measure(body: &str, size: usize) -> (f64, f64) {
    let text =
        format!("machine gen7\nkernel k simd 8\nblock entry -> b{size}\n{body}block b{size}");
    let listing = KERNEL_TEXT.parse(&text, None).unwrap();
    let listed = &listing.kernels[0];
    let mut scheduler = Scheduler::new(&listed.machine);
    least(|| {
        let started = Instant::now();
        scheduler.schedule_kernel(&listed.kernel, &Options::new()).unwrap();
        started.elapsed().as_secs_f64()
    })
}

fn measure_waited(body: &str, _: usize) -> (f64, f64) {
    let text = format!("//.platform DG2\n{body}");
    let listing = INTEL.parse(&text, None).unwrap();
    least(|| {
        // A new one each time, as it gives its memory back after a huge kernel only.
        let mut scheduler = Scheduler::new(&listing.kernels[0].machine);
        finish_kernel(&listing, 0, &mut scheduler, &Options::new()).unwrap().time.as_secs_f64()
    })
}

fn main() {
    println!("| Shape | From | Time | Memory |\n| --- | ---: | ---: | ---: |");
    let mut worst: f64 = 0.0;
    let plain = SHAPES.iter().map(|shape| (shape, measure as fn(&str, usize) -> (f64, f64)));
    let waited =
        WAITED_SHAPES.iter().map(|shape| (shape, measure_waited as fn(&str, usize) -> (f64, f64)));
    for (&(name, size, item), measure) in plain.chain(waited) {
        let [small, large] = [size, 10 * size]
            .map(|size| measure(&(0..size).map(|at| item(at) + "\n").collect::<String>(), size));
        let (time, memory) = (large.0 / small.0, large.1 / small.1);
        println!("| {name} | {size} | {time:.1}x | {memory:.1}x |");
        worst = worst.max(time).max(memory);
    }
    assert!(worst <= MOST_GROWTH, "something grows {worst:.1}-fold");
}
