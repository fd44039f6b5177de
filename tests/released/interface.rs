//! Uses each public item of the release.

mod names;

use std::fmt::Debug;
use std::hash::Hash;

use gensched::machines::gen9::{self, Opcode, f, r};
use gensched::{
    AnyOpcode, Block, Blocks, Effort, Error, Goal, Instruction, Instructions, Kernel,
    KernelSchedule, Liveness, Machine, MachineOpcode, Operand, Options, Place, Pressure, Schedule,
    Scheduler, Step, Strategy, block, check,
};

gensched::machine!("machine/xe-hpc.toml");

const X: Place = Place::value(0, 64);
const Y: Place = Place::value(1, 64);
const FLAG: Place = Place::value(2, 2).in_file_of(f(0));

#[test]
fn types_keep_their_traits() {
    fn plain<T: Clone + Debug + Eq + Send + Sync + Unpin>() {}
    fn copied<T: Copy + Debug + Eq + Send + Sync + Unpin>() {}
    fn hashed<T: Copy + Debug + Eq + Hash>() {}
    fn defaulted<T: Clone + Debug + Default + Send + Sync>() {}
    fn shared<T: Send + Sync + Unpin>() {}
    fn error<T: std::error::Error + Clone + Send + Sync + 'static>() {}
    plain::<(Block, Kernel, Machine, Schedule, KernelSchedule)>();
    copied::<(Instruction<Opcode>, Operand, Pressure, Step, Goal, Effort, Strategy)>();
    hashed::<(Place, AnyOpcode, Opcode)>();
    defaulted::<(Block, Kernel, Options, Pressure, Schedule, Effort)>();
    shared::<(Scheduler, Liveness<'static, Kernel>)>();
    error::<Error>();
}

#[test]
fn machines_are_built_in_compiled_or_loaded() -> Result<(), Error> {
    let machine: Machine = Machine::built_in("gen9").unwrap();
    assert_eq!((machine.name(), &machine), ("gen9", &gen9::MACHINE.erase()));
    assert_eq!(machine.opcode("add"), Some(Opcode::Add.erase()));
    assert_eq!(machine.register("r3"), Some(r(3)));
    assert_eq!(Machine::load("machine/xe-hpc.toml")?, xe_hpc::MACHINE.erase());
    assert_eq!(Machine::from_toml("name = 'mine'\nextends = 'gen9'")?.name(), "mine");
    Ok(())
}

#[test]
fn a_block_is_built_scheduled_and_checked() -> Result<(), Error> {
    const MOVE: Instruction<Opcode> =
        Instruction::new(Opcode::Mov, 8).with_first_lane(8).with_element_bytes(2).predicated();
    const EVEN: Operand = Operand::may_write(r(2).bytes(0..32).strided(4, 2));
    let mut block = Block::new().with_dispatch_width(8);
    block.push(MOVE.joined_to_next(), [EVEN, Operand::read(f(0))]);
    block.push(MOVE, [Operand::write(r(3)), Operand::clobber(r(4))]);
    block.push(Instruction::new(Opcode::LoadGlobal, 8), [Operand::write(r(5))]);
    block.push(MOVE.pinned(), []);
    assert_eq!((block.instruction_count(), block.dispatch_width()), (4, 8));
    assert_eq!(block.instruction(0).opcode(), Opcode::Mov);
    assert_eq!(block.operands(0).next().map(|it| it.place()), Some(EVEN.place()));

    let mut scheduler = Scheduler::new(&gen9::MACHINE);
    for effort in [Effort::Fast, Effort::Default, Effort::Optimal] {
        let schedule: &Schedule = scheduler.schedule(&block, &Options::new().effort(effort))?;
        let index = |step: &Step| match *step {
            Step::Instruction(index) => index,
            Step::Filler => usize::MAX,
        };
        assert_eq!(schedule.order().iter().map(index).collect::<Vec<_>>(), [2, 0, 1, 3]);
        let cycles: [u64; 3] =
            [schedule.lower_bound(), schedule.cycles_after(), schedule.cycles_before()];
        assert!(cycles.is_sorted() && schedule.is_optimal());
        check(&gen9::MACHINE, &block, schedule.order())?;
    }
    let error = check(&gen9::MACHINE, &block, &[Step::Instruction(0)]).unwrap_err();
    assert_eq!((error.instruction(), error.position()), (Some(1), None::<(usize, usize)>));
    Ok(())
}

fn two_blocks() -> Kernel<Opcode> {
    let mut kernel = Kernel::new();
    kernel.push(block! { gen9 simd 16; %X = mov(16) 1; %FLAG = cmp(16) %X, 0; }, [1]);
    kernel.push(block! { gen9; %Y = add(16) %X, 1 if %FLAG; store.global(16) %X, %Y; }, []);
    kernel
}

/// A caller's own control-flow graph.
struct Straight(Kernel<Opcode>);

impl Blocks for Straight {
    type Block = Block<Opcode>;
    fn block_count(&self) -> usize {
        self.0.block_count()
    }
    fn block(&self, index: usize) -> &Block<Opcode> {
        self.0.block(index)
    }
    fn successors(&self, index: usize) -> impl Iterator<Item = usize> {
        self.0.successors(index)
    }
}

#[test]
fn a_kernel_is_scheduled_before_allocation() -> Result<(), Error> {
    use Strategy::*;
    let (kernel, mut scheduler) = (Straight(two_blocks()), Scheduler::new(&gen9::MACHINE));
    for strategy in [CriticalPath, ReadDistance, Lifo, SethiUllman, LatencyGroups, Accumulator] {
        for goal in [Goal::Latency, Goal::Pressure] {
            let options = Options::new().strategy(strategy).goal(goal).registers(16);
            let result: KernelSchedule = scheduler.schedule_kernel(&kernel, &options)?;
            let peaks = [result.peak_before(), result.peak_after()].map(|it| it.registers());
            assert_eq!((result.registers(), result.blocks().len(), peaks), (16u32, 2, [4u32; 2]));
            let pairs: Option<(u32, u32)> = result.blocks()[0].accumulator_pairs();
            assert_eq!(pairs.is_some(), strategy == Accumulator);
        }
    }
    let one = scheduler.schedule_between(kernel.block(0), &[], &[X, FLAG], &Options::new())?;
    assert_eq!([one.peak_before(), one.peak_after()].map(|it| it.bytes_in_file_of(FLAG)), [2; 2]);
    Ok(())
}

#[test]
fn liveness_answers_questions() -> Result<(), Error> {
    let kernel = two_blocks();
    let liveness: Liveness<'_, Kernel<Opcode>> = Liveness::new(&gen9::MACHINE, &kernel)?;
    assert_eq!((liveness.live_out(0), liveness.live_in(1)), (vec![X, FLAG], vec![X, FLAG]));
    let pressures: Vec<Pressure> = liveness.pressure(1)?;
    assert_eq!((pressures[0].registers(), Y.value_index()), (4, Some(1)));
    assert!(liveness.interfere(X, Y)?);
    Ok(())
}
