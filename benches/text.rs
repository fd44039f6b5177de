//! Bytes a second through the Intel reader and the writer.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use gensched::__private::INTEL;
use gensched::{Blocks, Instructions, Step};

fn read_and_write(criterion: &mut Criterion) {
    let text = include_str!("../examples/gen9-conv_3x3.asm").repeat(50);
    let mut group = criterion.benchmark_group("text");
    group.throughput(Throughput::Bytes(text.len() as u64)).sample_size(30);
    let steps: Vec<Step> = (0..10_000).map(Step::Instruction).collect();
    group.bench_function("read_and_write", |bencher| {
        bencher.iter(|| {
            let listing = INTEL.parse(&text, None).unwrap();
            listing.render(|kernel, block| {
                &steps[..listing.kernels[kernel].kernel.block(block).instruction_count()]
            })
        });
    });
    group.finish();
}

criterion_group!(benches, read_and_write);
criterion_main!(benches);
