//! The exact search against brute force, and what the efforts promise.

use gensched::__private::{Pruning, without};
use gensched::dependences;
use gensched::{Block, Effort, Goal, Instructions, Machine, Options, Scheduler, Strategy};
use proptest::prelude::{Strategy as _, prop, prop_assert, prop_assert_eq, proptest};
use proptest::strategy::ValueTree;

use crate::command_line::{Folder, SLOW};
use crate::random::{self, seeded};
use crate::support::{block, machine, orders, schedule};

const RULES: [Pruning; 5] = [
    Pruning::Bounds,
    Pruning::Tightening,
    Pruning::Splitting,
    Pruning::History,
    Pruning::Dominance,
];

/// With heuristics, then without them and with each rule off, then with all off.
fn every_pruning(options: Options) -> Vec<Options> {
    let options = options.effort(Effort::Optimal);
    let bare = without(options.clone(), Pruning::Heuristics);
    let mut all = vec![options, bare.clone(), RULES.into_iter().fold(bare.clone(), without)];
    all.extend(RULES.map(|rule| without(bare.clone(), rule)));
    all
}

/// The peak and the cycles of every legal order.
fn brute_force(machine: &Machine, whole: &Block) -> Vec<(u32, u64)> {
    let edges: Vec<_> =
        dependences(machine, whole).unwrap().iter().map(|it| (it.from, it.to)).collect();
    let (mut scheduler, options) = (Scheduler::new(machine), Options::new().effort(Effort::Fast));
    let cost = |order: Vec<usize>| {
        let mut reordered = Block::new();
        order
            .into_iter()
            .for_each(|index| reordered.push(whole.instruction(index), whole.operands(index)));
        let result =
            scheduler.schedule_between(&reordered, &live(), &live()[..2], &options).unwrap();
        (result.peak_before().registers(), result.cycles_before())
    };
    orders(whole.instruction_count(), &edges).into_iter().map(cost).collect()
}

const SIZES: [u16; 7] = [4, 8, 4, 4, 8, 12, 4];

fn live() -> [gensched::Place; 3] {
    [0, 1, 2].map(|index| gensched::Place::value(index, SIZES[index as usize]))
}

/// Up to 9 instructions for the toy machines.
fn small_block(is_virtual: bool) -> impl proptest::strategy::Strategy<Value = String> {
    let opcode = prop::sample::select(&[
        "add", "add", "add", "mul", "mul", "load", "store", "send", "free", "jump",
    ]);
    let operand =
        (0..SIZES.len(), 0..5).prop_map(move |(number, shape)| match (is_virtual, shape) {
            (false, _) => format!("r{number}"),
            (true, 0) => format!("%v{number}[0:2]"),
            (true, _) => format!("%v{number}"),
        });
    let line = (opcode, operand.clone(), prop::collection::vec(operand, 0..3));
    let line = line.prop_map(|(opcode, result, sources)| {
        format!("{result} = {opcode}(1) {}\n", sources.join(", "))
    });
    let values: String =
        SIZES.iter().enumerate().map(|(at, bytes)| format!("value %v{at} {bytes}\n")).collect();
    prop::collection::vec(line, 3..=9).prop_map(move |lines| values.clone() + &lines.concat())
}

static MACHINES: std::sync::LazyLock<[Machine; 2]> =
    std::sync::LazyLock::new(|| ["toy", "dual"].map(machine));

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_fewest_cycles_equal_brute_force(body in small_block(false)) {
        for machine in MACHINES.iter() {
            let block = block(machine, &body);
            let optimum = brute_force(machine, &block).iter().map(|cost| cost.1).min().unwrap();
            for options in every_pruning(Options::new()) {
                let result = schedule(machine, &block, &options);
                prop_assert_eq!((result.cycles_after(), result.lower_bound(), result.is_optimal()), (optimum, optimum, true), "{:?}", options);
            }
            for effort in [Effort::Fast, Effort::Default] {
                let result = schedule(machine, &block, &Options::new().effort(effort));
                prop_assert!(result.lower_bound() <= optimum && (!result.is_optimal() || result.cycles_after() == optimum));
            }
        }
    }

    #[test]
    fn the_lowest_peak_and_the_fewest_cycles_within_a_limit_equal_brute_force(body in small_block(true), limit in 4..11u32) {
        for machine in MACHINES.iter() {
            let block = block(machine, &body);
            let costs = brute_force(machine, &block);
            let lowest = costs.iter().map(|cost| cost.0).min().unwrap();
            let within = costs.iter().map(|&(peak, cycles)| (peak.max(limit), cycles)).min().unwrap();
            let mut scheduler = Scheduler::new(machine);
            let mut run = |options: &Options| scheduler.schedule_between(&block, &live(), &live()[..2], options).unwrap().clone();
            for options in every_pruning(Options::new().goal(Goal::Pressure)) {
                let result = run(&options);
                prop_assert_eq!((result.peak_after().registers(), result.is_optimal()), (lowest, true), "{:?}", options);
            }
            for options in every_pruning(Options::new().registers(limit)) {
                let result = run(&options);
                prop_assert_eq!((result.peak_after().registers().max(limit), result.cycles_after()), within, "{:?}", options);
                prop_assert!(result.is_optimal() && result.lower_bound() == within.1);
            }
            for effort in [Effort::Fast, Effort::Default] {
                let result = run(&Options::new().effort(effort).registers(limit));
                prop_assert!(result.lower_bound() <= within.1);
                prop_assert!(!result.is_optimal() || (result.peak_after().registers().max(limit), result.cycles_after()) == within);
            }
        }
    }
}

#[test]
fn a_set_first_reached_with_a_high_peak_is_explored_again() {
    // The first six lines peak at 4 registers as written, and at 3 if each value is used at once.
    let pairs = "%a = add(1)\n%b = add(1)\n%c = add(1)\n%s = add(1) %a\n%s = add(1) %s, %b\n%s = add(1) %s, %c\n";
    let values: String =
        "a 4,b 8,c 4,s 4,t 12".split(',').map(|it| format!("value %{it}\n")).collect();
    let machine = machine("toy");
    let block = block(&machine, &format!("{values}{pairs}%t = add(1) %s\n"));
    for options in every_pruning(Options::new().goal(Goal::Pressure)) {
        let result = schedule(&machine, &block, &options);
        assert_eq!((result.peak_before().registers(), result.peak_after().registers()), (4, 3));
    }
}

#[test]
fn a_reused_scheduler_allocates_nothing_on_a_block_no_larger() {
    let mut runner = proptest::test_runner::TestRunner::new(seeded(1));
    let (gen7, gen9) = (machine("gen7"), machine("gen9"));
    let allocated = |size: usize, runner: &mut _| {
        block(
            &gen7,
            &random::text(
                &prop::collection::vec(random::line(), size).new_tree(runner).unwrap().current(),
            ),
        )
    };
    let with_values = |size: usize| {
        let line = |at: usize| {
            format!(
                "value %v{at} 64\n%v{at} = {}(16) %v{}, %v{}\n",
                ["add", "load.slm"][at % 2],
                at / 2,
                at * 7 / 8
            )
        };
        block(&gen9, &(0..size).map(line).collect::<String>())
    };
    let sizes = [300, 300, 299, 150, 64, 20, 3, 0];
    let sets =
        [(&gen7, sizes.map(|size| allocated(size, &mut runner))), (&gen9, sizes.map(with_values))];
    for (machine, blocks) in sets {
        let mut scheduler = Scheduler::new(machine);
        scheduler.schedule(&blocks[0], &Options::new().effort(Effort::Fast)).unwrap();
        for options in [
            Options::new(),
            Options::new().registers(16),
            Options::new().strategy(Strategy::ReadDistance),
        ] {
            let counted = allocation_counter::measure(|| {
                blocks.iter().for_each(|it| _ = scheduler.schedule(it, &options).unwrap())
            });
            assert_eq!(counted.count_total, 0, "{options:?}");
        }
    }
}

#[test]
fn any_number_of_jobs_gives_the_same_bytes() {
    let example = include_str!("../../examples/gen9-conv_3x3.asm");
    let folder = Folder::with(&[
        ("a.asm", &example.repeat(3)),
        ("b.sched", &SLOW.repeat(9)),
        ("c.asm", example),
    ]);
    let outputs =
        [1, 2, 7].map(|jobs| folder.ok(&format!("schedule a.asm b.sched c.asm --jobs {jobs}")));
    assert!(outputs.iter().all(|output| *output == outputs[0]));
}
