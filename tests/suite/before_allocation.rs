//! Scheduling with virtual registers.

use gensched::__private::KERNEL_TEXT;
use gensched::machines::gen9;
use gensched::{Blocks, Goal, KernelSchedule, Liveness, Options, Scheduler, Strategy, check};
use proptest::prelude::{prop_assert, prop_assert_eq, proptest};

use crate::command_line::Folder;
use crate::random::{seeded, virtual_kernel, virtual_text};
use crate::support::{block, lines, machine, schedule};

pub const STRATEGIES: [Strategy; 6] = [
    Strategy::CriticalPath,
    Strategy::ReadDistance,
    Strategy::Lifo,
    Strategy::SethiUllman,
    Strategy::LatencyGroups,
    Strategy::Accumulator,
];

fn every_way() -> impl Iterator<Item = Options> {
    let defaults = [Options::new(), Options::new().goal(Goal::Pressure)];
    STRATEGIES.map(|strategy| Options::new().strategy(strategy)).into_iter().chain(defaults)
}

/// Declares each `%name` in `body`: a flag if it starts with `p`, and 64 bytes otherwise.
fn declared(body: &str) -> String {
    let names = body
        .split('%')
        .skip(1)
        .map(|rest| rest.split(|c: char| !c.is_alphanumeric()).next().unwrap());
    let declare = |name: &str| {
        format!("value %{name} {}\n", if name.starts_with('p') { "4 flag" } else { "64" })
    };
    names.collect::<std::collections::BTreeSet<_>>().into_iter().map(declare).collect::<String>()
        + body
}

/// The result, and the text that it gives.
pub fn schedule_text(text: &str, options: &Options) -> (KernelSchedule, String) {
    let listing = KERNEL_TEXT.parse(text, None).unwrap();
    let listed = &listing.kernels[0];
    let result = Scheduler::new(&listed.machine).schedule_kernel(&listed.kernel, options).unwrap();
    for (at, schedule) in result.blocks().iter().enumerate() {
        check(&listed.machine, listed.kernel.block(at), schedule.order()).unwrap();
    }
    let orders: Vec<_> = result.blocks().iter().map(|block| block.order().to_vec()).collect();
    let text = listing.render(|_| gensched::__private::Outcome::Orders(&orders));
    (result, text)
}

fn loads_and_sums(count: usize) -> String {
    declared(
        &(0..count)
            .map(|at| format!("%x{at} = load.global(16) %a\n%s = add(16) %s, %x{at}\n"))
            .collect::<String>(),
    )
}

#[test]
fn loads_are_hoisted_as_far_as_the_limit_allows() {
    let machine = machine("gen9");
    let block = block(&machine, &loads_and_sums(12));
    let run = |registers| schedule(&machine, &block, &Options::new().registers(registers));
    assert_eq!([2, 6, 12, 128].map(|limit| run(limit).peak_after().registers()), [6, 6, 12, 26]);
    assert!(
        run(128).cycles_after() < run(12).cycles_after()
            && run(12).cycles_after() * 2 < run(6).cycles_after()
    );
}

#[test]
fn a_block_over_the_limit_gives_up_cycles_to_fit() {
    let loads: String = (0..8).map(|at| format!("%x{at} = load.global(16) %a\n")).collect();
    let sums: String = (0..8).map(|at| format!("%s = add(16) %s, %x{at}\n")).collect();
    let machine = machine("gen9");
    let result = schedule(
        &machine,
        &block(&machine, &declared(&(loads + &sums))),
        &Options::new().registers(8),
    );
    assert_eq!((result.peak_before().registers(), result.peak_after().registers()), (18, 8));
    assert!(result.cycles_after() > result.cycles_before());
}

#[test]
fn flags_stay_within_the_machine_in_every_strategy() {
    let pairs: String = (0..5)
        .map(|at| format!("%p{at} = cmp(32) %a, {at}\n%x{at} = sel(32) %b, 0, %p{at}\n"))
        .collect();
    let machine = machine("gen9");
    let block = block(&machine, &declared(&pairs));
    for options in every_way() {
        assert!(
            schedule(&machine, &block, &options).peak_after().bytes_in_file_of(gen9::f(0)) <= 8,
            "{options:?}"
        );
    }
    assert_eq!(
        schedule(&machine, &block, &Options::new()).peak_after().bytes_in_file_of(gen9::f(0)),
        8
    );
}

#[test]
fn split_messages_are_together_unless_that_makes_a_cycle() {
    let machine = machine("gen9");
    let apart = "%x = load.global(16) %a @lane=0\n%u = add(16) %x, 1\n%b = add(16) %a, 4\n%y = load.global(16) %b @lane=16\n%v = add(16) %y, %u";
    let cyclic = "%x = load.global(16) %a @lane=0\n%u = add(16) %x, 1\n%b = add(16) %u, 4\n%y = load.global(16) %b @lane=16";
    for options in every_way() {
        let order = lines(&schedule(&machine, &block(&machine, &declared(apart)), &options));
        assert!(order.windows(2).any(|pair| pair == [1, 4]), "{options:?}: {order:?}");
        assert_eq!(
            lines(&schedule(&machine, &block(&machine, &declared(cyclic)), &options)),
            [1, 2, 3, 4]
        );
    }
}

#[test]
fn a_kill_stands_just_before_the_first_write() {
    let machine = machine("gen9");
    let body = "%x = kill(1)\n%y = load.global(16) %a\n%z = add(16) %y, 1\n%x[0:32] = mov(8) %z\n%x[32:64] = mov(8) %z\nstore.global(16) %a, %x";
    for options in every_way() {
        let order = lines(&schedule(&machine, &block(&machine, &declared(body)), &options));
        assert_eq!(order[..3], [2, 3, 1], "{options:?}");
    }
}

#[test]
fn lifo_and_sethi_ullman_finish_one_subtree_at_a_time() {
    let machine = machine("gen9");
    let body = "%a = mov(16) 1\n%b = mov(16) 2\n%c = mov(16) 3\n%d = add(16) %a, 1\n%e = add(16) %b, %c\n%f = add(16) %d, %e";
    let run = |strategy| {
        schedule(&machine, &block(&machine, &declared(body)), &Options::new().strategy(strategy))
    };
    assert_eq!(lines(&run(Strategy::Lifo)), [1, 2, 3, 4, 5, 6], "slower for the same peak");
    let wide = "%a = mov(16) 1\n%b = mov(16) 2\n%c = add(16) %a, 1\n%d = add(16) %b, 1";
    let lifo = Options::new().strategy(Strategy::Lifo);
    assert_eq!(lines(&schedule(&machine, &block(&machine, &declared(wide)), &lifo)), [1, 3, 2, 4]);
    assert_eq!(lines(&run(Strategy::SethiUllman)), [2, 3, 5, 1, 4, 6]);
    assert_eq!(run(Strategy::SethiUllman).peak_after().registers(), 4);
}

#[test]
fn the_accumulator_strategy_reports_its_pairs() {
    let body = declared(
        "%x = mul(16) %a, 2\n%y = mul(16) %a, 3\n%u = add(16) %x, 1\n%v = add(16) %y, 1\n",
    );
    let folder =
        Folder::with(&[("k.sched", &format!("machine gen9\nkernel k simd 16\nblock b\n{body}"))]);
    let text = folder.ok("schedule k.sched --strategy accumulator --stats s.json");
    assert!(text.ends_with(
        "%x = mul(16) %a, 2\n%u = add(16) %x, 1\n%y = mul(16) %a, 3\n%v = add(16) %y, 1\n"
    ));
    assert_eq!(
        ["before", "after"]
            .map(|it| folder.json("s.json")[format!("accumulator_pairs_{it}")].clone()),
        [0, 2]
    );
}

#[test]
fn the_larger_register_mode_is_taken_only_for_a_clear_gain() {
    let mode = |body: String| {
        let text = format!("machine xe-hpg\nkernel k simd 16\nblock b\n{body}");
        schedule_text(&text, &Options::new()).0.registers()
    };
    assert_eq!(mode(loads_and_sums(100)), 128);
    let all: Vec<_> = (0..70).map(|at| format!("%x{at}")).collect();
    assert_eq!(mode(declared(&format!("store.global(16) {}", all.join(", ")))), 256);
}

#[test]
fn renumbering_values_changes_no_order() {
    let body = loads_and_sums(10);
    let (declarations, code): (Vec<_>, Vec<_>) =
        body.lines().partition(|line| line.starts_with("value"));
    let reversed = declarations.into_iter().rev().chain(code).collect::<Vec<_>>().join("\n");
    let machine = machine("gen9");
    for options in every_way().map(|options| options.registers(10)) {
        assert_eq!(
            schedule(&machine, &block(&machine, &body), &options),
            schedule(&machine, &block(&machine, &reversed), &options)
        );
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_promises_hold(kernel in virtual_kernel(3, 24), limit in 1..16u32) {
        let text = virtual_text(&kernel);
        for (way, options) in every_way().enumerate() {
            let (result, scheduled) = schedule_text(&text, &options.registers(limit));
            let (before, after) = (result.peak_before(), result.peak_after());
            prop_assert!(after.registers() <= before.registers().max(limit));
            prop_assert!(after.bytes_in_file_of(gen9::f(0)) <= before.bytes_in_file_of(gen9::f(0)).max(8));
            for block in result.blocks() {
                prop_assert!(block.lower_bound() <= block.cycles_after());
                prop_assert!(way != 6 || before.registers() > limit || block.cycles_after() <= block.cycles_before());
            }
            let listing = KERNEL_TEXT.parse(&scheduled, None).unwrap();
            let liveness = Liveness::new(&listing.kernels[0].machine, &listing.kernels[0].kernel).unwrap();
            let traced = (0..kernel.len()).flat_map(|at| liveness.pressure(at).unwrap()).map(|it| it.registers());
            prop_assert!(traced.max().unwrap_or(0) <= after.registers());
            prop_assert_eq!(schedule_text(&scheduled, &Options::new()).0.peak_before(), after);
        }
    }
}

#[test]
fn adjacency_rules_add_and_drop_no_filler_before_allocation() {
    let machine = machine("gen9");
    let order =
        |body: &str| lines(&schedule(&machine, &block(&machine, &declared(body)), &Options::new()));
    assert_eq!(order("%x = math.pow(16) %a"), [1]);
    assert_eq!(order("%x = math.pow(16) %a\nnop(1)\n%y = add(16) %x"), [1, 2, 3]);
}
