//! Says what bounds a kernel on a full execution unit, what was gained, and what a programmer could change.

use sched_desc::tables::Tables;

use crate::model::Pace;

/// A pipe bounds a kernel if it is busy for at least this share of the time.
const BUSY: f64 = 0.9;

enum Bound<'a> {
    Pipe(&'a str),
    Latency,
    /// The kernel waits, and a mode with this many registers would run this many threads to hide that.
    Threads(u32, u32),
}

fn busy_share(pace: &Pace, cycles: u64) -> f64 {
    pace.work[pace.busiest_pipe()] as f64 / cycles.max(1) as f64
}

fn bound<'a>(tables: &'a Tables, pace: &Pace, cycles: u64) -> Bound<'a> {
    let pipe = tables.throughput.as_ref().and_then(|it| it.pipes.get(pace.busiest_pipe()));
    let roomier = tables.modes.iter().rfind(|it| it.threads > pace.threads());
    match (pipe, roomier.and_then(|it| Some((it.registers[0]?, it.threads)))) {
        (Some(pipe), _) if busy_share(pace, cycles) >= BUSY => Bound::Pipe(&pipe.name),
        (_, Some((registers, threads))) => Bound::Threads(registers, threads),
        _ => Bound::Latency,
    }
}

/// Names what bounds the kernel when its loads hit the caches.
pub fn bound_name(tables: &Tables, pace: &Pace) -> String {
    match bound(tables, pace, pace.full_unit()) {
        Bound::Pipe(name) => format!("the {name} pipe"),
        Bound::Latency => "latency".into(),
        Bound::Threads(..) => "too few threads".into(),
    }
}

/// Returns the change from `before` to `after`, as a share of `before`.
pub fn relative_change(before: u64, after: u64) -> f64 {
    after.max(1) as f64 / before.max(1) as f64 - 1.0
}

/// Spells a relative change as a percentage, with its sign.
pub fn percent(change: f64) -> String {
    format!("{:+.1}%", 100.0 * change)
}

/// Spells the change from `before` to `after` as a percentage.
pub fn change(before: u64, after: u64) -> String {
    percent(relative_change(before, after))
}

/// Returns the lines with which a kernel's report starts.
pub fn findings(tables: &Tables, [before, after]: &[Pace; 2]) -> [String; 3] {
    let figures = |of: fn(&Pace) -> u64| {
        format!("{} -> {} ({})", of(before), of(after), change(of(before), of(after)))
    };
    let advice = |cycles: u64| match bound(tables, after, cycles) {
        Bound::Pipe(name) => format!("do less work in the {name} pipe, or move some to another"),
        Bound::Latency => {
            "give each thread more independent work, or start its loads earlier".into()
        }
        Bound::Threads(registers, threads) => {
            format!("use at most {registers} registers, so that {threads} threads run")
        }
    };
    let [hit, missed] = [after.full_unit(), after.full_unit_missing()].map(advice);
    let (busy, lost) =
        (100.0 * busy_share(after, after.full_unit()), after.conflicts[after.busiest_pipe()]);
    [
        format!(
            "bound by {} on a unit of {} threads; the busiest pipe works {busy:.0}% of the time, and loses {lost} cycles to bank conflicts",
            bound_name(tables, after),
            after.threads()
        ),
        format!(
            "with loops counted: full unit {}, if loads miss {}, one thread {}",
            figures(Pace::full_unit),
            figures(Pace::full_unit_missing),
            figures(Pace::one_thread)
        ),
        format!(
            "to go faster: {hit}{}",
            if missed == hit { String::new() } else { format!("; if loads miss, {missed}") }
        ),
    ]
}
