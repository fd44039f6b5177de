//! Ends `tune`: picks each kernel's winner, stores the winners, and makes the table and its JSON.

use std::path::Path;

use serde::Serialize;

use super::cache::{Shelf, failure};
use super::entry::{Kernel, Model};
use super::session::{Seen, Session};
use super::times::Times;
use super::winners::{Unusable, Winner, Winners};
use crate::cli::output;
use crate::report::pace::percent;

/// The latest report has this name in the cache.
pub const REPORT: &str = "latest-tuning.json";
const REPORT_FORMAT: u32 = 1;
/// The chance that any interval of a whole run misses its true change.
const DOUBT: f64 = 0.01;
/// A smaller gain than this is not worth leaving the driver's code for.
const LEAST_GAIN: f64 = 0.005;

#[derive(Serialize)]
struct Report<'a> {
    format: u32,
    gensched: &'static str,
    confidence: f64,
    kernels: &'a [Row],
}

#[derive(Serialize)]
struct Row {
    kernel: String,
    program: String,
    device: String,
    machine: String,
    launches: u64,
    nanoseconds: u64,
    share: f64,
    /// The name of the version that `run` will use. There is none if the driver's code stays.
    winner: Option<String>,
    /// Whether the winner is from an earlier run, which this one neither beat nor contradicted.
    is_earlier_winner: bool,
    versions: Vec<Measured>,
}

#[derive(Serialize)]
struct Measured {
    version: String,
    rounds: usize,
    change: Option<f64>,
    interval: Option<[f64; 2]>,
    model: Option<Model>,
}

impl Measured {
    fn is_clear_gain(&self) -> bool {
        self.change
            .zip(self.interval)
            .is_some_and(|(change, [_, worst])| change <= -LEAST_GAIN && worst < 0.0)
    }
}

/// Lists the kernels of a program that were launched, each with its times.
fn launched(seen: &Seen) -> impl Iterator<Item = (&Kernel, &Times)> {
    seen.program.kernels.iter().zip(&seen.times).filter(|it| it.1.launches > 0)
}

/// Stores the winners and the report, and returns the lines to print.
pub fn conclude(session: &Session, json: Option<&Path>) -> Vec<String> {
    let programs = session.seen();
    let comparisons: usize = programs.iter().flat_map(launched).map(|it| it.0.versions.len()).sum();
    let doubt = DOUBT / comparisons.max(1) as f64;
    let mut rows: Vec<Row> =
        programs.iter().flat_map(|it| conclude_program(session, it, doubt)).collect();
    let total: f64 = rows.iter().map(|it| it.nanoseconds as f64).sum();
    rows.iter_mut().for_each(|it| it.share = it.nanoseconds as f64 / total.max(1.0));
    rows.sort_by_key(|it| std::cmp::Reverse(it.nanoseconds));

    let gensched = env!("CARGO_PKG_VERSION");
    let report =
        Report { format: REPORT_FORMAT, gensched, confidence: 1.0 - DOUBT, kernels: &rows };
    let (text, own) = (
        serde_json::to_string_pretty(&report).unwrap_or_default() + "\n",
        session.cache.root.join(REPORT),
    );
    if let Some(Err(failure)) = json.map(|path| output::write(Some(path), &text)) {
        session.note_problem(failure.0.trim_start_matches("error: ").into());
    }
    if rows.is_empty() {
        return vec!["gensched: no launch on an Intel GPU was timed".into()];
    }
    let stored =
        session.cache.write(&own, text.as_bytes()).map_err(|cause| session.note_problem(cause));
    let place = stored.map(|()| format!("All versions are in {}", own.display()));
    table(&rows).into_iter().chain(place).collect()
}

fn conclude_program(session: &Session, seen: &Seen, doubt: f64) -> Vec<Row> {
    let (cache, device) = (&session.cache, &seen.program.device);
    let (path, _lock) = (cache.path(Shelf::Winners, &seen.identity), cache.lock_winners());
    let (mut winners, refusal) = match Winners::read(&path).map(|it| Winners::from_bytes(&it?)) {
        Some(Ok(earlier)) => (earlier, None),
        Some(Err(Unusable::Damaged(_))) | None => (Winners::new(device), None),
        Some(Err(cause)) => (Winners::new(device), Some(failure(&path, cause))),
    };
    let row = |(kernel, times): (&Kernel, &Times)| {
        let versions = measure(kernel, times, doubt);
        let winner = winners.kernels.entry(kernel.name.clone()).or_default();
        let is_earlier_winner = choose(kernel, &versions, winner);
        Row {
            kernel: kernel.name.clone(),
            program: seen.identity.to_hex().to_string(),
            device: device.clone(),
            machine: kernel.machine.clone(),
            launches: times.launches,
            nanoseconds: times.nanoseconds,
            share: 0.0,
            winner: winner.as_ref().map(|it| it.version.clone()),
            is_earlier_winner,
            versions,
        }
    };
    let rows: Vec<Row> = launched(seen).map(row).collect();
    if !rows.is_empty()
        && let Err(cause) = refusal.map_or_else(|| cache.write(&path, &winners.to_bytes()), Err)
    {
        session.note_problem(format!("a program's winners are not stored: {cause}"));
    }
    rows
}

fn measure(kernel: &Kernel, times: &Times, doubt: f64) -> Vec<Measured> {
    let versions = kernel.versions.iter().map(|it| {
        let (rounds, estimate) = times.estimate(it.number, doubt);
        let (change, interval) = estimate.map(|it| (it.change, it.interval)).unzip();
        Measured { version: it.name.clone(), rounds, change, interval, model: it.model }
    });
    versions.collect()
}

/// Returns the index of the version to show or to keep: a clear gain before any other, and then the fastest.
fn best(versions: &[Measured]) -> Option<usize> {
    let rank = |at: usize| (!versions[at].is_clear_gain(), versions[at].change.unwrap_or(f64::MAX));
    (0..versions.len())
        .min_by(|&a, &b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal))
}

/// Updates a kernel's stored winner. Returns whether an earlier one stays, as it does unless the new times rule its
/// gain out. A short run thus does not undo a long one.
fn choose(kernel: &Kernel, versions: &[Measured], winner: &mut Option<Winner>) -> bool {
    if let Some(at) = best(versions).filter(|&it| versions[it].is_clear_gain()) {
        let (version, code) = (versions[at].version.clone(), kernel.versions[at].code.clone());
        *winner = versions[at].change.map(|change| Winner { version, change, code });
        return false;
    }
    winner.take_if(|earlier| {
        let own = kernel.versions.iter().position(|it| it.code == earlier.code);
        own.and_then(|at| versions[at].interval)
            .is_some_and(|[best_case, _]| best_case > earlier.change)
    });
    winner.is_some()
}

fn table(rows: &[Row]) -> Vec<String> {
    let head = [
        "Share",
        "Launches",
        "Measured",
        "99% interval",
        "Model: full unit",
        "one thread",
        "Kept",
        "Kernel",
    ];
    let mut cells = vec![head.map(String::from)];
    for row in rows {
        let shown = best(&row.versions).map(|at| &row.versions[at]);
        let (model, interval) = (shown.and_then(|it| it.model), shown.and_then(|it| it.interval));
        let kept = match (&row.winner, shown) {
            (Some(winner), _) if row.is_earlier_winner => format!("{winner} (from before)"),
            (Some(winner), _) => winner.clone(),
            (None, None) => "original (no other version)".into(),
            (None, Some(Measured { change: None, .. })) => "original (too few launches)".into(),
            (None, Some(_)) => "original".into(),
        };
        let or_dash = |cell: Option<String>| cell.unwrap_or_else(|| "-".into());
        cells.push([
            format!("{:.1}%", row.share * 100.0),
            row.launches.to_string(),
            or_dash(shown.and_then(|it| it.change).map(percent)),
            or_dash(interval.map(|it| it.map(percent).join(" to "))),
            or_dash(model.map(|it| percent(it.full_unit))),
            or_dash(model.map(|it| percent(it.one_thread))),
            kept,
            row.kernel.escape_debug().to_string(),
        ]);
    }
    let width = |column: usize| cells.iter().map(|it| it[column].len()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..head.len()).map(width).collect();
    let line = |[figures @ .., kept, kernel]: &[String; 8]| {
        let figures = figures.iter().zip(&widths).map(|(cell, &width)| format!("{cell:>width$}  "));
        format!("{}{kept:<1$}  {kernel}", figures.collect::<String>(), widths[6])
    };
    cells.iter().map(line).collect()
}
