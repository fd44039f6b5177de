//! What the manual promises of efforts, bounds and strategies, on random kernels.

use gensched::machines::gen9;
use gensched::{Effort, Goal, KernelSchedule, Machine, Options, Scheduler, Step, Strategy, check};
use proptest::prelude::{any, prop, prop_assert, prop_assert_eq, proptest};

use crate::before_allocation::{STRATEGIES, schedule_text};
use crate::random::{seeded, virtual_kernel, virtual_text};
use crate::support::{block, orders, steps};

const EFFORTS: [Effort; 3] = [Effort::Fast, Effort::Default, Effort::Optimal];

fn cycles(result: &KernelSchedule) -> u64 {
    result.blocks().iter().map(|block| block.cycles_after()).sum()
}

/// Each line loads or adds, from two earlier results. Some loads are split in two.
fn loads_and_sums(blocks: &[Vec<(u8, usize, usize)>]) -> String {
    let (mut text, mut count) = (String::from("machine gen9\nkernel k simd 32\nvalue %v0 64\n"), 1);
    for (at, lines) in blocks.iter().enumerate() {
        let next = if at + 1 < blocks.len() { format!(" -> b{}", at + 1) } else { String::new() };
        text += &format!("block b{at}{next}\n");
        for (kind, one, other) in lines {
            let [one, other] = [one, other].map(|back| count - 1 - back % count.min(12));
            text += &format!("value %v{count} 64\n");
            text += &match kind % 8 {
                0 => format!("%v{count} = load.global(16) %v{one}\n"),
                1 => format!(
                    "%v{count}[0:32] = load.slm(8) %v{one} @lane=0\n%v{count}[32:64] = load.slm(8) %v{other} @lane=8\n"
                ),
                2 => format!("%v{count} = math.inv(16) %v{one}\n"),
                _ => format!("%v{count} = add(16) %v{one}, %v{other}\n"),
            };
            count += 1;
        }
    }
    text
}

fn kernels(most_lines: usize) -> impl proptest::strategy::Strategy<Value = String> {
    use proptest::strategy::Strategy;
    let blocks = prop::collection::vec(
        prop::collection::vec(any::<(u8, usize, usize)>(), 1..most_lines),
        1..4,
    );
    proptest::prop_oneof![
        blocks.prop_map(|it| loads_and_sums(&it)),
        virtual_kernel(3, 14).prop_map(|it| virtual_text(&it))
    ]
}

/// With flags to spare, so that only cycles and general registers are traded.
fn within(limit: u32) -> Options {
    Options::new().registers(limit).registers_in_file_of(gen9::f(0), 8)
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn more_effort_is_never_worse(short in kernels(16), long in kernels(120), limit in 4..24u32) {
        for (text, efforts) in [(short, &EFFORTS[..]), (long, &EFFORTS[..2])] {
            for (goal, free) in [(Goal::Latency, limit), (Goal::Pressure, 0)] {
                let cost = |&effort: &Effort| {
                    let result = schedule_text(&text, &within(limit).goal(goal).effort(effort)).0;
                    (result.peak_after().registers().max(free), cycles(&result))
                };
                let costs: Vec<_> = efforts.iter().map(cost).collect();
                prop_assert!(costs.is_sorted_by(|less, more| more <= less), "{:?} {:?}", goal, costs);
            }
        }
    }

    #[test]
    fn no_result_beats_a_bound(text in kernels(16)) {
        let mut results = Vec::new();
        for limit in [4, 8, 12, 32] {
            let ways = EFFORTS.into_iter().flat_map(|effort| [Goal::Latency, Goal::Pressure].map(|goal| within(limit).effort(effort).goal(goal)));
            let ways = ways.chain(STRATEGIES.map(|it| within(limit).strategy(it)));
            results.extend(ways.map(|options| (limit, schedule_text(&text, &options).0)));
        }
        for ((limit, claim), (_, other)) in results.iter().flat_map(|claim| results.iter().map(move |other| (claim, other))) {
            let room = claim.peak_after().registers().max(*limit);
            for (claim, other) in claim.blocks().iter().zip(other.blocks()) {
                prop_assert!(other.peak_after().registers() >= claim.peak_bound().registers());
                prop_assert!(other.peak_after().registers() > room || other.cycles_after() >= claim.lower_bound());
            }
        }
    }

    #[test]
    fn a_named_strategy_pays_for_cycles_with_registers_or_the_other_way(text in kernels(60), limit in 4..24u32) {
        for strategy in STRATEGIES {
            let result = schedule_text(&text, &within(limit).strategy(strategy)).0;
            let before: u64 = result.blocks().iter().map(|block| block.cycles_before()).sum();
            let peaks = [result.peak_before(), result.peak_after()].map(|it| it.registers());
            let has_paid = peaks[1] < peaks[0] || (peaks[1] == peaks[0] && strategy == Strategy::Accumulator);
            prop_assert!(cycles(&result) <= before || has_paid, "{:?}", strategy);
        }
    }

    #[test]
    fn optimal_holds_for_every_register_file(lines in prop::collection::vec(any::<(bool, usize, usize)>(), 1..7), limit in 1..4u32) {
        let machine = Machine::from_toml(
            "name = 'two'\nfamilies.alu.latency = 3\nopcodes.op.family = 'alu'\n\
             registers.v = { count = 16, bytes = 4, class = 'general', allocatable = 16 }\n\
             registers.s = { count = 16, bytes = 4, class = 'scalar', allocatable = 16 }",
        ).unwrap();
        let scalar = machine.register("s0").unwrap();
        let declared = |at: usize| format!("value %v{at} 4 {}\n", if lines[at].0 { "scalar" } else { "" });
        let sources = |at: usize| [lines[at].1, lines[at].2].map(|it| it % (at + 2)).into_iter().filter(move |&it| it < at);
        let code = |at: usize| format!("%v{at} = op(1) {}\n", sources(at).map(|it| format!("%v{it}")).collect::<Vec<_>>().join(", "));
        let ordered = |order: &[usize]| block(&machine, &(0..lines.len()).map(declared).chain(order.iter().map(|&at| code(at))).collect::<String>());
        let peaks = |it: gensched::Pressure| (it.registers(), it.bytes_in_file_of(scalar) / 4);
        let (input, mut scheduler) = (ordered(&Vec::from_iter(0..lines.len())), Scheduler::new(&machine));
        let legal = orders(lines.len(), &[]).into_iter().filter(|order| check(&machine, &input, &steps(order.clone())).is_ok());
        let all: Vec<_> = legal.map(|order| peaks(scheduler.schedule(&ordered(&order), &Options::new().effort(Effort::Fast)).unwrap().peak_before())).collect();

        let optimal = Options::new().effort(Effort::Optimal);
        let lowest = scheduler.schedule(&input, &optimal.clone().goal(Goal::Pressure)).unwrap().clone();
        prop_assert!(lowest.is_optimal() && !lowest.order().contains(&Step::Filler));
        prop_assert_eq!(Some(peaks(lowest.peak_after())), all.iter().copied().min());
        let limited = scheduler.schedule(&input, &optimal.registers_in_file_of(scalar, limit)).unwrap();
        prop_assert!(limited.is_optimal());
        prop_assert_eq!(Some(peaks(limited.peak_after()).1.max(limit)), all.iter().map(|it| it.1.max(limit)).min());
    }
}

#[test]
fn loads_that_rise_too_far_are_tried_nearer() {
    let mut body = String::from("machine gen9\nkernel k simd 8\nvalue %p 32\nblock b\n");
    for step in 0..8 {
        for side in ["a", "b"] {
            (0..6).for_each(|at| {
                body +=
                    &format!("value %{side}{step}x{at} 32\n%{side}{step}x{at} = load.slm(8) %p\n")
            });
        }
        for (row, column) in (0..36).map(|at| (at / 6, at % 6)) {
            body += &if step == 0 { format!("value %s{row}x{column} 32\n") } else { String::new() };
            body += &format!(
                "%s{row}x{column} = mad(8) %s{row}x{column}, %a{step}x{row}, %b{step}x{column}\n"
            );
        }
    }
    let [usual, best] = [Effort::Default, Effort::Optimal]
        .map(|it| cycles(&schedule_text(&body, &within(55).effort(it)).0));
    assert!(usual * 100 <= best * 105, "{usual} {best}");
}
