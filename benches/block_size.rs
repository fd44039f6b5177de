//! Time per instruction, by block size, on allocated Gen7 code.

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use gensched::machines::gen7::{self, Opcode};
use gensched::{Block, Instruction, Operand, Options, Scheduler};

/// Enough different blocks that the branch predictor cannot learn them.
const INSTRUCTIONS: usize = 32_768;

/// SIMD16 arithmetic on recent results, with a load every 25 lines and a store every 100.
fn block(size: usize, seed: &mut u64) -> Block<Opcode> {
    let mut random = |below: u64| {
        *seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((*seed >> 33) % below) as u32
    };
    let pair = |number: u32| gen7::r(2 + number % 60 * 2).bytes(0..64);
    let mut block = Block::new();
    for at in 60..60 + size as u32 {
        let (recent, any) =
            (Operand::read(pair(at - 1 - random(4))), Operand::read(pair(random(60))));
        let result = Operand::write(pair(at));
        match random(100) {
            0 => block.push(Instruction::new(Opcode::UntypedWrite, 16), [recent, any]),
            1..=4 => block.push(Instruction::new(Opcode::UntypedRead, 16), [result, recent]),
            5..=30 => block.push(Instruction::new(Opcode::Mov, 16), [result, any]),
            _ => block.push(Instruction::new(Opcode::Add, 16), [result, recent, any]),
        }
    }
    block
}

fn by_size(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("block_size");
    group.throughput(Throughput::Elements(INSTRUCTIONS as u64)).sample_size(30);
    let (mut scheduler, options, mut seed) = (Scheduler::new(&gen7::MACHINE), Options::new(), 1);
    for size in [16, 64, 256, 1024, 4096, 16_384] {
        let blocks: Vec<_> = (0..INSTRUCTIONS / size).map(|_| block(size, &mut seed)).collect();
        group.bench_function(BenchmarkId::from_parameter(size), |bencher| {
            bencher.iter(|| {
                let cycles = blocks
                    .iter()
                    .map(|it| scheduler.schedule(it, &options).unwrap().cycles_after());
                cycles.sum::<u64>()
            });
        });
    }
    group.finish();
}

criterion_group!(benches, by_size);
criterion_main!(benches);
