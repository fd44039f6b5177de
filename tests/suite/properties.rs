//! What must hold of every allocated block.

use gensched::dependences;
use gensched::{Options, Scheduler, Step, Strategy, check};
use proptest::prelude::{any, prop, prop_assert, prop_assert_eq, proptest};

use crate::random::{lines, seeded, text};
use crate::support::{block, machine, schedule, steps};

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn results_are_legal_bounded_and_never_slower(lines in lines(40)) {
        let machine = machine("gen7");
        let block = block(&machine, &text(&lines));
        let strategies = [Strategy::CriticalPath, Strategy::ReadDistance];
        for options in strategies.map(|it| Options::new().strategy(it)).into_iter().chain([Options::new()]) {
            let result = schedule(&machine, &block, &options);
            prop_assert!(result.lower_bound() <= result.cycles_after());
            prop_assert!(result.cycles_after() <= result.cycles_before());
            let order: Vec<usize> = crate::support::lines(&result).iter().map(|line| line - 1).collect();
            for (at, &first) in order.iter().enumerate() {
                for &second in order[at..].iter().filter(|&&second| second < first) {
                    prop_assert!(!lines[first].conflicts_with(&lines[second]));
                }
            }
            let reordered: Vec<_> = order.iter().map(|&index| lines[index].clone()).collect();
            let again = schedule(&machine, &crate::support::block(&machine, &text(&reordered)), &options);
            prop_assert_eq!(again.cycles_before(), result.cycles_after());
        }
    }

    #[test]
    fn the_checker_rejects_exactly_the_illegal_swaps(lines in lines(16), picks in any::<[prop::sample::Index; 8]>()) {
        let machine = machine("gen7");
        let block = block(&machine, &text(&lines));
        for pair in picks.chunks(2).filter(|_| !lines.is_empty()) {
            let mut order: Vec<usize> = (0..lines.len()).collect();
            order.swap(pair[0].index(lines.len()), pair[1].index(lines.len()));
            let overtakes = |at: usize| order[at..].iter().any(|&it| it < order[at] && lines[it].conflicts_with(&lines[order[at]]));
            prop_assert_eq!(check(&machine, &block, &steps(order.clone())).is_err(), (0..order.len()).any(overtakes));
        }
        for at in 1..lines.len() {
            let mut order: Vec<Step> = steps(0..lines.len());
            order.swap(at - 1, at);
            prop_assert_eq!(check(&machine, &block, &order).is_err(), lines[at - 1].conflicts_with(&lines[at]));
        }
    }

    #[test]
    fn the_graph_has_no_edge_without_a_conflict(lines in lines(30)) {
        let machine = machine("gen7");
        for edge in dependences(&machine, &block(&machine, &text(&lines))).unwrap() {
            prop_assert!(lines[edge.from].conflicts_with(&lines[edge.to]));
        }
    }

    #[test]
    fn a_reused_scheduler_equals_a_fresh_one(blocks in prop::collection::vec(lines(25), 3)) {
        let machine = machine("gen7");
        let mut reused = Scheduler::new(&machine);
        for lines in &blocks {
            let block = block(&machine, &text(lines));
            prop_assert_eq!(reused.schedule(&block, &Options::new()).unwrap(), &schedule(&machine, &block, &Options::new()));
        }
    }

    /// A bypass that applies to nothing makes the builder keep every edge.
    #[test]
    fn leaving_out_implied_edges_changes_no_result(lines in lines(40)) {
        static GENERAL: std::sync::LazyLock<gensched::Machine> = std::sync::LazyLock::new(|| {
            gensched::Machine::from_toml("name = 'general'\nextends = 'gen7'\nbypasses.none.latency = 0").unwrap()
        });
        let machine = machine("gen7");
        let block = block(&machine, &text(&lines));
        prop_assert_eq!(schedule(&machine, &block, &Options::new()), schedule(&GENERAL, &block, &Options::new()));
    }
}
