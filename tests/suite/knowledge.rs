//! What a caller can state beyond operands, and what it gets back beyond an order.

use gensched::machines::gen9;
use gensched::{
    Block, Blocks, DependenceKind, Effort, ErrorKind, Instruction, Instructions, Issue, Kernel,
    Machine, Operand, Options, Place, Relation, Scheduler, Stall, Step, block, block_text, check,
    dependences, kernel_text, read_kernel_text, timeline, timeline_renamed, timeline_with_waits,
};
use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::lanes::Dice;
use crate::support::{self, machine, orders, schedule, steps};

/// Loads, stores and sums over a few registers, with every kind of statement about them.
fn random_block(dice: &mut Dice, machine: &Machine, count: usize, has_debug: bool) -> Block {
    let mut block = Block::new().with_dispatch_width(8);
    let mut code = Vec::new();
    for index in 0..count {
        let [to, from] =
            [(); 2].map(|()| machine.register(&format!("r{}", 2 + dice.below(8))).unwrap());
        let (to, from) = (Operand::write(to), Operand::read(from));
        let start = 32 * dice.below(3) as u32;
        let scratch = machine.register("scratch").unwrap().bytes(start..start + 64);
        let (name, operands) = match dice.below(if has_debug { 9 } else { 7 }) {
            0 => ("load.global", vec![to, from]),
            1 => ("store.global", vec![from]),
            2 => ("load.scratch", vec![to, Operand::read(scratch)]),
            3 => ("store.scratch", vec![from, Operand::write(scratch)]),
            4 if dice.below(4) == 0 => ("fence", vec![]),
            4..=6 => ("add", vec![to, from]),
            _ => ("mov", vec![from]),
        };
        let mut instruction = Instruction::new(machine.opcode(name).unwrap(), 8);
        if let Some(pipe) = machine.pipe("float").filter(|_| name == "add") {
            instruction = instruction.in_pipe(pipe);
        }
        code.extend((name != "mov").then_some(index));
        let instruction = if name == "mov" { instruction.debug() } else { instruction };
        block.push(instruction.with_latency([0, 0, 3, 90][dice.below(4)]), operands);
    }
    for _ in 0..2 * code.len() {
        let [one, other] = [(); 2].map(|()| code[dice.below(code.len())]);
        let is_order = one < other && dice.below(6) == 0;
        block.relate(if is_order {
            Relation::Before(one, other)
        } else {
            Relation::NoAlias(one, other)
        });
    }
    block
}

fn random_kernel(dice: &mut Dice, machine: &Machine, has_debug: bool) -> Kernel {
    let (mut kernel, count) = (Kernel::new(), 1 + dice.below(3));
    for at in 0..count {
        let (size, weight) = (dice.below(24), dice.below(100) as u32);
        let block = random_block(dice, machine, size, has_debug).with_weight(weight);
        kernel.push(block, [at + 1, dice.below(2 * count)].into_iter().filter(|&it| it < count));
    }
    kernel
}

fn cycles(issues: &[Issue]) -> u64 {
    issues.iter().map(|it| it.done).max().unwrap_or(0).into()
}

#[test]
fn the_graph_and_the_checker_allow_the_same_orders() {
    let machine = machine("gen9");
    for seed in 0..150 {
        let block = random_block(&mut Dice(seed), &machine, 5, false);
        let edges: Vec<_> =
            dependences(&machine, &block).unwrap().iter().map(|it| (it.from, it.to)).collect();
        let is_legal = |order: &Vec<usize>| check(&machine, &block, &steps(order.clone())).is_ok();
        let by_checker: Vec<_> = orders(5, &[]).into_iter().filter(is_legal).collect();
        assert_eq!(orders(5, &edges), by_checker, "{}", block_text(&machine, &block).unwrap());
    }
}

#[test]
fn a_load_passes_only_the_stores_that_it_does_not_alias() {
    let awaited = |first: &str, second: &str| {
        let stores = format!("store.global(8) r1 {first}\nstore.global(8) r2 {second}");
        let block =
            support::block(&machine("gen9"), &(stores + "\nr4 = load.global(8) r3 @name:x"));
        let edges = dependences(&machine("gen9"), &block).unwrap();
        Vec::from_iter(edges.iter().filter(|it| it.to == 2).map(|it| it.from))
    };
    assert_eq!(awaited("@noalias:x", "@noalias:x"), [0; 0]);
    assert_eq!(awaited("", "@noalias:x"), [0]);
    assert_eq!(awaited("@noalias:x", ""), [1]);
}

#[test]
fn ranges_of_a_space_conflict_only_where_they_overlap() {
    let is_free = |range: &str| {
        let body = format!("scratch[70000:70064] = spill(8) r1\nr4 = fill(8) scratch{range}");
        dependences(&machine("gen9"), &support::block(&machine("gen9"), &body)).unwrap().is_empty()
    };
    assert_eq!(["[0:64]", "[70032:70096]", ""].map(is_free), [true, false, false]);
}

#[test]
fn many_related_accesses_take_linear_edges_and_stay_legal() {
    let machine = machine("gen9");
    let mut block =
        support::block(&machine, &"store.global(8) r1\nnull = load.global(8) r2\n".repeat(2000));
    (1..4000).for_each(|index| block.relate(Relation::NoAlias(index - 1, index)));
    assert!(dependences(&machine, &block).unwrap().len() < 4000 * 260);
    let result = schedule(&machine, &block, &Options::new());
    assert!(result.cycles_after() <= result.cycles_before());
}

#[test]
fn a_stated_order_and_a_stated_latency_change_the_result() {
    let order = |block: &Block<gen9::Opcode>| {
        Scheduler::new(&gen9::MACHINE).schedule(block, &Options::new()).unwrap().order().to_vec()
    };
    let mut block = block! { gen9; r2 = add(8) r1; r4 = load.global(8) r3; };
    assert_eq!(order(&block), steps([1, 0]));
    assert_eq!(
        order(&block! { gen9; r2 = add(8) r1 @latency:900; r4 = load.global(8) r3; }),
        steps([0, 1])
    );
    block.relate(Relation::Before(0, 1));
    assert_eq!(order(&block), steps([0, 1]));
    assert_eq!(dependences(&gen9::MACHINE, &block).unwrap()[0].kind, DependenceKind::Stated);
    let error = check(&gen9::MACHINE, &block, &steps([1, 0])).unwrap_err();
    assert_eq!(error.to_string(), "instruction 1 moved above instruction 0: their order is stated");
}

#[test]
fn debug_instructions_change_no_order_and_bear_no_wait() {
    for (seed, name) in (0..200).zip(["gen9", "xe-hpg"].into_iter().cycle()) {
        let machine = machine(name);
        let with = random_kernel(&mut Dice(seed), &machine, true);
        let text = kernel_text(&machine, &with).unwrap();
        let plain: String =
            text.split_inclusive('\n').filter(|it| !it.contains("@debug")).collect();
        let finished = |kernel: &Kernel, text: &str| {
            let mut scheduler = Scheduler::new(&machine);
            let mut code = text.lines().filter(|it| it.starts_with(' '));
            let mut all = Vec::new();
            let waits = scheduler.schedule_with_waits(kernel, &Options::new()).ok();
            assert_eq!(waits.is_some(), name != "gen9");
            waits.iter().for_each(|it| _ = timeline_with_waits(&machine, kernel, it).unwrap());
            for at in 0..kernel.block_count() {
                let code: Vec<_> =
                    code.by_ref().take(kernel.block(at).instruction_count()).collect();
                let spell =
                    |step| if let Some(Step::Instruction(index)) = step { code[index] } else { "" };
                let plain = schedule(&machine, kernel.block(at), &Options::new());
                all.extend(
                    plain
                        .order()
                        .iter()
                        .map(|&it| (spell(Some(it)).to_owned(), Default::default())),
                );
                let lines = waits.iter().flat_map(|it| it.block(at));
                all.extend(lines.map(|it| (spell(it.step()).to_owned(), it.wait())));
            }
            all.retain(|(code, wait)| !code.contains("@debug") || *wait != Default::default());
            all
        };
        let without = read_kernel_text(&machine, &plain).unwrap();
        assert_eq!(finished(&with, &text), finished(&without, &plain), "{text}");
    }
}

#[test]
fn a_timeline_adds_up_to_the_cycles_of_every_kind_of_result() {
    let mut waited = 0;
    for (seed, name) in (0..300).zip(["gen9", "xe-hpg", "xe-hpc"].into_iter().cycle()) {
        let machine = machine(name);
        let kernel = random_kernel(&mut Dice(seed), &machine, seed % 4 == 0);
        let options = Options::new().effort([Effort::Fast, Effort::Default][seed as usize % 2]);
        let (mut scheduler, text) =
            (Scheduler::new(&machine), kernel_text(&machine, &kernel).unwrap());
        let plain = scheduler.schedule(kernel.block(0), &options).unwrap().clone();
        let mut results =
            vec![(plain.clone(), timeline(&machine, kernel.block(0), plain.order()).unwrap())];
        let renamed = scheduler.schedule_renamed(&kernel, &options).unwrap();
        let timelines = timeline_renamed(&machine, &kernel, &renamed).expect(&text);
        results.extend(renamed.schedule().blocks().iter().cloned().zip(timelines));
        if let Ok(waits) = scheduler.schedule_with_waits(&kernel, &options) {
            let timelines = timeline_with_waits(&machine, &kernel, &waits).expect(&text);
            results.extend(waits.schedule().blocks().iter().cloned().zip(timelines));
        }
        for (schedule, issues) in results {
            assert_eq!(cycles(&issues), schedule.cycles_after(), "{text}");
            assert!(issues.iter().all(|it| it.cause.is_some() == (it.stall > 0)));
            assert!(
                issues.windows(2).all(|it| it[0].cycle + it[0].length + it[1].stall == it[1].cycle)
            );
            assert!(issues.iter().all(|it| it.cause != Some(Stall::Resource)), "{text}");
            waited += issues.iter().filter(|it| matches!(it.cause, Some(Stall::Wait(_)))).count();
        }
    }
    assert!(waited > 0);
}

#[test]
fn a_heavy_block_decides_the_register_mode() {
    let loads: String = (0..40)
        .map(|at| {
            format!("value %v{at} 4096\n%v{at} = load.global(16) r1\n%s = add(16) %s, %v{at}\n")
        })
        .collect();
    let chain = "%s = math.inv(16) %s\n".repeat(600);
    let registers = |weights: [u32; 2]| {
        let [first, second] = weights;
        let text = format!(
            "kernel k simd 16\nvalue %s 64\nblock a weight {first} -> b\n{}block b weight {second}\n{chain}",
            loads.replace("r1\n", "r1 @latency:9000\n"),
        );
        let kernel = read_kernel_text(&machine("xe-hpc"), &text).unwrap();
        Scheduler::new(&machine("xe-hpc"))
            .schedule_kernel(&kernel, &Options::new())
            .unwrap()
            .registers()
    };
    assert_eq!([[1000, 1], [1, 1000]].map(registers), [256, 128]);
}

#[test]
fn an_error_has_a_kind_and_a_block() {
    let good = block! { gen9; r2 = add(8) r1; r3 = add(8) r2; };
    let fault = |relation| {
        let (mut kernel, mut block) = (Kernel::new(), good.clone());
        block.relate(relation);
        kernel.push(good.clone(), [1]);
        kernel.push(block, []);
        let error =
            Scheduler::new(&gen9::MACHINE).schedule_kernel(&kernel, &Options::new()).unwrap_err();
        (error.kind(), error.block(), error.instruction())
    };
    assert_eq!(fault(Relation::Before(1, 0)), (ErrorKind::Input, Some(1), Some(0)));
    assert_eq!(fault(Relation::NoAlias(0, 2)), (ErrorKind::Input, Some(1), None));
    let errors = [
        check(&gen9::MACHINE, &good, &steps([0])).unwrap_err(),
        timeline(&gen9::MACHINE, &good, &steps([1, 0])).unwrap_err(),
        check(&gen9::MACHINE, &block! { gen9; r2 = mov(8) r1 @debug; }, &steps([0])).unwrap_err(),
        Machine::from_toml("name = 3").unwrap_err(),
        read_kernel_text(&machine("gen9"), "kernel").unwrap_err(),
    ];
    use ErrorKind::{Description, Illegal, Input, Text};
    assert_eq!(errors.map(|it| it.kind()), [Illegal, Illegal, Input, Description, Text]);
}

#[test]
fn wrong_marks_get_a_place_and_a_cause() {
    let cases = [
        (
            "r2 = add(8) r1 @after:x\nr3 = add(8) r1 @name:x",
            "3:23: no instruction above has the name `x`",
        ),
        (
            "r2 = add(8) r1 @noalias:x\nblock c\nr3 = add(8) r1 @name:x",
            "3:25: no instruction of this block",
        ),
        ("r2 = add(8) r1 @name:x @name:x", "3:30: `x` names two instructions"),
        ("r2 = add(8) r1 @latency:soon", "3:25: expected a latency from 1 to 65535"),
        ("r2 = add(8) r1 @pined", "3:16: expected `@KEY=VALUE` or a mark"),
        ("block c weight often", "3:16: expected a weight"),
    ];
    for (body, expected) in cases {
        let error = read_kernel_text(&machine("gen9"), &support::kernel_text(body)).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
    let theirs = "r2 = add(8) r1 @latency=low @after=lunch @debug=1";
    assert_eq!(
        support::block(&machine("gen9"), theirs),
        support::block(&machine("gen9"), "r2 = add(8) r1")
    );
}

fn random_place(dice: &mut Dice, machine: &Machine) -> Place {
    let file = machine.files().nth(dice.below(machine.files().len())).unwrap();
    let value = dice.below(4) as u32;
    let whole =
        if dice.below(3) == 0 { Place::value(100 * value, 8 << value) } else { file.place() };
    let size = whole.byte_range().end as usize;
    let start = dice.below(size) as u32 & [!0, !31][dice.below(2)];
    let place = whole.bytes(start..(start + [1, 4, 32, 64, 200][dice.below(5)]).min(size as u32));
    let strided = place.strided(8, 2);
    [whole, place, place, if strided.byte_range().end as usize <= size { strided } else { place }]
        [dice.below(4)]
}

#[test]
fn any_kernel_reads_back_equal() {
    let opcodes = [
        ("gen7", "ADD"),
        ("gen9", "add"),
        ("xe-hpc", "add"),
        ("sparc-v9", "add"),
        ("gfx1030", "kill"),
        ("sifive-u74", "kill"),
    ];
    for (seed, (name, opcode)) in (0..600).zip(opcodes.into_iter().cycle()) {
        let (machine, dice, mut kernel) = (machine(name), &mut Dice(seed), Kernel::new());
        for _ in 0..dice.below(3) {
            let mut block = Block::new().with_dispatch_width(8 << dice.below(2));
            for _ in 0..dice.below(4) {
                let mut it = Instruction::new(machine.opcode(opcode).unwrap(), 1 << dice.below(5));
                for _ in 0..dice.below(4) {
                    let in_pipe = machine.pipe("int").map_or(it, |pipe| it.in_pipe(pipe));
                    let sized =
                        [it.with_first_lane(8), it.with_element_bytes(2), it.with_latency(7)];
                    let marked =
                        [it.predicated(), it.unmasked(), it.pinned(), it.joined_to_next(), in_pipe];
                    it = [&sized[..], &marked].concat()[dice.below(8)];
                }
                let operands = (0..dice.below(5)).map(|_| {
                    let access =
                        [Operand::read, Operand::write, Operand::may_write, Operand::clobber];
                    let it = access[dice.below(4)](random_place(dice, &machine));
                    [it, it, it.fixed(), it.tied_to_previous()][dice.below(4)]
                });
                block.push(it, operands);
            }
            kernel.push(block, (0..dice.below(3)).map(|_| 0));
        }
        let text = kernel_text(&machine, &kernel).unwrap();
        assert_eq!(read_kernel_text(&machine, &text).unwrap(), kernel, "{text}");
    }
    let error = block_text(&gen9::MACHINE, &block! { gen9; r2 = add(0) r1; }).unwrap_err();
    assert!(error.to_string().starts_with("kernel text cannot hold `r2 = add(0) r1`"), "{error}");
}

#[test]
fn the_command_schedules_and_verifies_a_printed_kernel() {
    let machine = machine("gen9");
    for seed in 0..12 {
        let text = kernel_text(&machine, &random_kernel(&mut Dice(seed), &machine, seed % 2 == 0))
            .unwrap();
        let folder = Folder::with(&[("k.sched", &text)]);
        folder.ok("schedule k.sched --rename -o new.sched");
        assert!(folder.ok("verify k.sched new.sched").contains("is a legal reordering"));
    }
}

#[test]
fn tied_operands_are_renamed_together_in_text() {
    let pair = "r10, tied r11 = load.global(8) r2\nr4 = add(8) r4, r10, r11\n";
    let text = format!("machine gen9\nkernel k simd 8\nblock b\n{}eot(8) r4\n", pair.repeat(2));
    let folder = Folder::with(&[("k.sched", &text)]);
    folder.ok("schedule k.sched --rename -o new.sched");
    folder.ok("verify k.sched new.sched");
    assert!(folder.ok("schedule k.sched --rename").matches("tied r11").count() < 2);
}
