//! A back end with its own instructions and its own machine, scheduled before and after allocation.

use gensched::{Error, Instruction, Instructions, Operand, Options, Place, Scheduler, Step};
use tiny::Opcode::{self, Add, Load};

gensched::machine!("tiny.toml");

/// An opcode, its result and its sources. `place` says what the numbers stand for.
struct Code {
    ops: Vec<(Opcode, u32, Vec<u32>)>,
    place: fn(u32) -> Place,
}

impl Instructions for Code {
    type Opcode = Opcode;
    fn instruction_count(&self) -> usize {
        self.ops.len()
    }
    fn instruction(&self, index: usize) -> Instruction<Opcode> {
        Instruction::new(self.ops[index].0, 1)
    }
    fn operands(&self, index: usize) -> impl Iterator<Item = Operand> {
        let (_, result, sources) = &self.ops[index];
        let reads = sources.iter().map(|&source| Operand::read((self.place)(source)));
        reads.chain([Operand::write((self.place)(*result))])
    }
}

fn reorder(code: &mut Code, order: &[Step]) -> Result<(), Error> {
    gensched::check(&tiny::MACHINE, code, order)?;
    let op = |step: &Step| match *step {
        Step::Instruction(index) => code.ops[index].clone(),
        Step::Filler => unreachable!("this machine has none"),
    };
    code.ops = order.iter().map(op).collect();
    Ok(())
}

fn main() -> Result<(), Error> {
    // Adds four loads through the pointer 0 to the sum 1.
    let ops = (2..6).flat_map(|value| [(Load, value, vec![0]), (Add, 1, vec![1, value])]).collect();
    let mut code = Code { ops, place: |number| Place::value(number, 4) };
    let (mut scheduler, live) = (Scheduler::new(&tiny::MACHINE), [0, 1].map(code.place));
    let first = scheduler.schedule_between(&code, &live, &live, &Options::new())?;
    println!("before allocation: {} -> {} cycles", first.cycles_before(), first.cycles_after());
    assert_eq!((first.cycles_after(), first.peak_after().registers()), (25, 4));
    reorder(&mut code, first.order())?;

    // The loaded values take turns in the two registers that are left.
    code.place = |number| tiny::r(if number < 2 { number } else { 2 + number % 2 });
    let second = scheduler.schedule(&code, &Options::new())?;
    println!("after allocation: {} -> {} cycles", second.cycles_before(), second.cycles_after());
    reorder(&mut code, second.order())
}
