//! Bytes a second through the Intel reader and the writer.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use gensched::__private::{INTEL, Outcome};
use gensched::{Blocks, Instructions, Step};

fn read_and_write(criterion: &mut Criterion) {
    let text = include_str!("../examples/gen9-conv_3x3.asm").repeat(50);
    let mut group = criterion.benchmark_group("text");
    group.throughput(Throughput::Bytes(text.len() as u64)).sample_size(30);
    let kernel = INTEL.parse(&text, None).unwrap().kernels.remove(0).kernel;
    let unchanged =
        |block| (0..kernel.block(block).instruction_count()).map(Step::Instruction).collect();
    let orders: Vec<Vec<Step>> = (0..kernel.block_count()).map(unchanged).collect();
    group.bench_function("read_and_write", |bencher| {
        bencher.iter(|| INTEL.parse(&text, None).unwrap().render(|_| Outcome::Orders(&orders)));
    });
    group.finish();
}

criterion_group!(benches, read_and_write);
criterion_main!(benches);
