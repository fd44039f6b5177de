//! What every fuzz target does with its text.

use gensched::__private::{Listing, Syntax};
use gensched::{Blocks, Effort, Goal, Machine, Options, Scheduler, Strategy, check};

/// Text may be refused. If it is not, every result must pass the checker, and read back as a
/// legal reordering of it.
pub fn exercise(text: &str, syntax: Syntax, machine: Option<&Machine>) {
    let Ok(listing) = Listing::parse(text, syntax, machine) else { return };
    let options = match text.len() % 8 {
        0 => Options::new().effort(Effort::Fast).registers(4),
        1 => Options::new().effort(Effort::Fast).goal(Goal::Pressure),
        2 => Options::new().strategy(Strategy::LatencyGroups).registers(6),
        3 => Options::new().strategy(Strategy::Accumulator),
        4 => Options::new().strategy(Strategy::SethiUllman),
        5 => Options::new().registers(3),
        _ => Options::new(),
    };
    let mut results = Vec::new();
    for listed in &listing.kernels {
        let Ok(result) = Scheduler::new(&listed.machine).schedule_kernel(&listed.kernel, &options)
        else {
            return;
        };
        for (at, schedule) in result.blocks().iter().enumerate() {
            check(&listed.machine, listed.kernel.block(at), schedule.order())
                .expect("an illegal order");
            assert!(schedule.lower_bound() <= schedule.cycles_after());
        }
        results.push(result);
    }
    let output = listing.render(|kernel, block| results[kernel].blocks()[block].order());
    let again = Listing::parse(&output, syntax, machine).expect("unreadable output");
    listing.verify(&again).expect("output that is no legal reordering");
    if let Ok((coalesced, ..)) = listing.coalesce() {
        Listing::parse(&coalesced, syntax, machine).expect("unreadable coalesced output");
    }
}
