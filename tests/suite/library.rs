//! The typed interface, and its errors.

use gensched::machines::gen7;
use gensched::{
    Block, Instruction, Machine, Operand, Options, Place, Scheduler, Step, block, check,
};
use pretty_assertions::assert_eq;

use crate::support::{self, repository};

gensched::machine!("tests/machines/dual.toml");

#[test]
fn compiled_and_loaded_tables_are_equal() {
    assert_eq!(dual::MACHINE.erase(), support::machine("dual"));
    for path in support::files_in(&repository("machine"))
        .iter()
        .filter(|it| it.extension().unwrap() == "toml")
    {
        let loaded = Machine::load(path).unwrap();
        assert_eq!(Machine::built_in(loaded.name()), Some(loaded));
    }
}

#[test]
fn the_block_macro_equals_the_builder() {
    let x = Place::value(0, 64);
    let written = block! { gen7 simd 8;
        %x[0:60:8:4], f0[0:2] = MUL_HI(16) r2, -1.5 if f1 @lane=8 @bytes=2;
        EOT(8);
    };
    let mut built = Block::new().with_dispatch_width(8);
    let results = [x.bytes(0..60).strided(8, 4), gen7::f(0).bytes(0..2)].map(Operand::write);
    let instruction = Instruction::new(gen7::Opcode::MulHi, 16)
        .predicated()
        .with_first_lane(8)
        .with_element_bytes(2);
    built.push(instruction, results.into_iter().chain([gen7::r(2), gen7::f(1)].map(Operand::read)));
    built.push(Instruction::new(gen7::Opcode::Eot, 8), []);
    assert_eq!(written, built);
}

#[test]
fn bad_operands_are_errors() {
    let cases = [
        (gen7::r(128), "runs past the last register, r127"),
        (gen7::r(u32::MAX), "runs past the last register, r127"),
        (gen7::r(127).bytes(0..64), "runs past the last register, r127"),
        (gen7::r(1).bytes(8..8), "covers no bytes"),
        (gen7::r(1).strided(0, 4), "covers no bytes"),
        (Place::value(0, 0), "covers no bytes"),
        (Place::value(1, 32).bytes(0..33), "ends at byte 33 of a 32-byte value"),
        (Place::value(u32::MAX, 32), "numbered below"),
        (Place::value(1, 32).in_file_of(gen7::acc(0)), "cannot live in the accumulator file"),
        (Place::value(0, 32), "changes its size or file"),
    ];
    let mut scheduler = Scheduler::new(&gen7::MACHINE);
    for (place, cause) in cases {
        let first = Place::value(0, 64);
        let block = block! { gen7; %first = MOV(8) 0; %place = MOV(8) 0; };
        let error = scheduler.schedule(&block, &Options::new()).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(error.instruction(), Some(1));
    }
}

#[test]
fn an_opcode_of_another_machine_is_an_error() {
    let block = support::block(&support::machine("toy"), "r1 = add(1) r2");
    let error =
        Scheduler::new(&gen7::MACHINE.erase()).schedule(&block, &Options::new()).unwrap_err();
    assert_eq!(error.to_string(), "instruction 0: its opcode belongs to a machine other than gen7");
}

#[test]
fn the_checker_wants_each_instruction_once() {
    let block = block! { gen7; r1 = MOV(8) 0; r2 = MOV(8) 0; };
    let fault = |order: &[Step]| check(&gen7::MACHINE, &block, order).unwrap_err().to_string();
    assert_eq!(fault(&support::steps([0])), "instruction 1: it is missing from the new order");
    assert_eq!(fault(&support::steps([0, 0])), "instruction 0: it appears twice");
    assert_eq!(fault(&support::steps([0, 2])), "the block has no instruction 2");
    assert_eq!(fault(&[Step::Filler]), "this machine has no filler instruction");
}

#[test]
fn an_empty_block_takes_no_cycles_on_another_thread() {
    let mut scheduler = Scheduler::new(&gen7::MACHINE);
    let run = move || scheduler.schedule(&Block::new(), &Options::new()).unwrap().cycles_after();
    assert_eq!(std::thread::spawn(run).join().unwrap(), 0);
}
