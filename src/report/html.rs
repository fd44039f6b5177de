//! The report as one self-contained page.

use std::cmp::Reverse;

use html_escape::encode_quoted_attribute as escape;

use super::labels::{block_title, shortened, tidy};
use super::text::headline;
use super::timeline::{BlockReport, Row, Subject};
use crate::error::Error;
use crate::formats::ListedKernel;
use crate::schedule::Schedule;

const ROW_HEIGHT: usize = 15;
/// The left of a timeline holds the code, and the right the bars.
const CODE_WIDTH: f64 = 400.0;
const BARS_WIDTH: f64 = 250.0;
/// In a longer block the bars wrap round, so that they stay wide enough to read.
const LONGEST_WINDOW: u64 = 1000;
const CODE_CHARACTERS: usize = 52;
const CURVE_WIDTH: f64 = 1200.0;
const CURVE_HEIGHT: f64 = 110.0;

/// A block's line in the ranking.
struct Ranked<'a> {
    number: usize,
    listed: &'a ListedKernel<'a>,
    at: usize,
    schedule: &'a Schedule,
}

impl Ranked<'_> {
    fn cycles_left_to_win(&self) -> u64 {
        self.schedule.cycles_after() - self.schedule.lower_bound()
    }
}

pub fn page(title: &str, subject: &Subject<'_>, emit: &mut dyn FnMut(&str)) -> Result<(), Error> {
    let kernels = subject.listing.kernels.iter().zip(subject.results);
    let blocks = kernels.flat_map(|(listed, result)| {
        result.blocks().iter().enumerate().map(move |it| (listed, it))
    });
    let ranked = blocks.enumerate().map(|(number, (listed, (at, schedule)))| Ranked {
        number,
        listed,
        at,
        schedule,
    });
    let mut ranked: Vec<_> = ranked.filter(|block| (subject.is_wanted)(block.number)).collect();
    ranked.sort_by_key(|block| {
        (Reverse(block.cycles_left_to_win()), Reverse(block.schedule.cycles_after()))
    });
    let title = escape(&tidy(title)).into_owned();
    emit(&format!(
        "<!DOCTYPE html>\n<html lang=\"en\"><meta charset=\"utf-8\"><title>{title}: schedule</title>\n\
         <style>{style}</style>\n<h1>{title}</h1>\n\
         <p>Cycles are modelled. A row shows the <b class=\"stall\">stall</b> before an instruction, its \
         <b class=\"issue\">issue</b> and its <b class=\"latency\">latency</b>; bars wrap every {LONGEST_WINDOW} cycles, and the critical path is in bold. \
         Point at one to light <b class=\"needs\">what it depends on</b> and <b class=\"feeds\">what depends on it</b>; \
         click to find it in the other order.</p>\n\
         <div class=\"ranking\"><table><tr><th>Block<th>Instructions<th>Before<th>After<th>Bound<th>Left to win<th>Peak registers\n",
        style = include_str!("page.css"),
    ));
    ranked.iter().for_each(|block| emit(&ranking_row(block)));
    emit("</table></div>\n");
    subject.explain(|block| section(block, block.number == ranked[0].number, emit))?;
    emit(concat!(
        "<footer id=\"detail\"></footer>\n<script>",
        include_str!("page.js"),
        "</script></html>\n"
    ));
    Ok(())
}

fn ranking_row(block: &Ranked<'_>) -> String {
    let Ranked { number, listed, at, schedule } = *block;
    let peak = (!listed.values.is_empty()).then(|| schedule.peak_after().registers().to_string());
    format!(
        "<tr><td><a href=\"#block{number}\">{}</a><td>{}<td>{}<td>{}<td>{}<td>{}<td>{}\n",
        escape(&block_title(number, listed.name, listed.blocks[at].name)),
        listed.blocks[at].lines.len(),
        schedule.cycles_before(),
        schedule.cycles_after(),
        schedule.lower_bound(),
        block.cycles_left_to_win(),
        peak.unwrap_or_default(),
    )
}

fn section(block: &BlockReport<'_>, is_open: bool, emit: &mut dyn FnMut(&str)) {
    emit(&format!(
        "<details id=\"block{}\"{}><summary><b>{}</b>: {}</summary>\n{}<div class=\"orders\">\
         <h2>Before</h2><h2>After</h2>\n",
        block.number,
        if is_open { " open" } else { "" },
        escape(&block.title),
        escape(&headline(block)),
        if block.has_values() { pressure_curve(block) } else { String::new() },
    ));
    timeline(block, &block.before, emit);
    timeline(block, &block.after, emit);
    emit("</div></details>\n");
}

fn timeline(block: &BlockReport<'_>, rows: &[Row], emit: &mut dyn FnMut(&str)) {
    let cycles = block.schedule.cycles_before().max(block.schedule.cycles_after());
    let window = cycles.clamp(1, LONGEST_WINDOW) as i32;
    let scale = BARS_WIDTH / f64::from(window);
    let mut is_critical = vec![false; block.code.len()];
    block.critical_path.iter().for_each(|&(index, _)| is_critical[index] = true);
    let (width, height) = (CODE_WIDTH + BARS_WIDTH, ROW_HEIGHT * rows.len());
    emit(&format!("<div class=\"timeline\"><svg width=\"{width}\" height=\"{height}\">\n"));
    for (position, row) in rows.iter().enumerate() {
        let y = position * ROW_HEIGHT;
        let piece = |class: &str, from: i32, cycles: i32| {
            let (x, width) =
                (CODE_WIDTH + f64::from(from) * scale, (f64::from(cycles) * scale).max(1.0));
            let place = format!("x=\"{x:.1}\" y=\"{}\" width=\"{width:.1}\" height=\"9\"", y + 3);
            if cycles > 0 { format!("<rect class=\"{class}\" {place}/>") } else { String::new() }
        };
        let bar = |class: &str, from: i32, cycles: i32| {
            let (from, cycles) = (from % window, cycles.min(window));
            piece(class, from, cycles.min(window - from)) + &piece(class, 0, from + cycles - window)
        };
        let code = block.code_of(row);
        let wait = if row.stall > 0 {
            format!(", after waiting {} for {}", row.stall, block.cause(row))
        } else {
            String::new()
        };
        let identity = row.instruction.map_or(String::new(), |index| {
            let needs: Vec<String> =
                block.dependences[index].iter().map(usize::to_string).collect();
            let class = if is_critical[index] { " class=\"critical\"" } else { "" };
            format!(" data-index=\"{index}\" data-needs=\"{}\"{class}", needs.join(" "))
        });
        emit(&format!(
            "<g{identity}><desc>{}</desc><rect class=\"row\" y=\"{y}\" width=\"{width}\" height=\"{ROW_HEIGHT}\"/>\
             <text y=\"{}\">{:>6} {}</text>{}{}{}</g>\n",
            escape(&format!("{code}\nissues at cycle {}{wait}", row.start)),
            y + 11,
            row.start,
            escape(&shortened(code, CODE_CHARACTERS)),
            bar("stall", row.start - row.stall, row.stall),
            bar("latency", row.start, row.latency),
            bar("issue", row.start, row.issue),
        ));
    }
    emit("</svg></div>\n");
}

fn pressure_curve(block: &BlockReport<'_>) -> String {
    let levels = |rows: &[Row]| rows.iter().filter_map(|row| row.pressure).collect::<Vec<_>>();
    let (before, after) = (levels(&block.before), levels(&block.after));
    let top =
        before.iter().chain(&after).fold(block.register_limit.max(1), |top, &level| top.max(level));
    let y = |level: u32| 18.0 + CURVE_HEIGHT * (1.0 - f64::from(level) / f64::from(top));
    let curve = |class: &str, levels: &[u32]| {
        let step = CURVE_WIDTH / levels.len().max(1) as f64;
        let stair =
            |(at, &level): (usize, &u32)| format!("V{:.1}H{:.1}", y(level), step * (at + 1) as f64);
        let path: String = levels.iter().enumerate().map(stair).collect();
        format!(
            "<path class=\"{class}\" d=\"M0 {:.1}{path}\"/>",
            y(levels.first().copied().unwrap_or(0))
        )
    };
    format!(
        "<svg class=\"pressure\" viewBox=\"0 0 {} {}\"><text y=\"11\">Live registers, instruction by instruction: \
         <tspan class=\"old\">before</tspan>, <tspan class=\"new\">after</tspan></text>\
         <path class=\"axis\" d=\"M0 {zero}H{CURVE_WIDTH}\"/><text x=\"{label}\" y=\"{zero}\">0</text>{}{}\
         <path class=\"limit\" d=\"M0 {line:.1}H{CURVE_WIDTH}\"/><text x=\"{label}\" y=\"{line:.1}\">limit {}</text></svg>\n",
        CURVE_WIDTH + 100.0,
        CURVE_HEIGHT + 24.0,
        curve("old", &before),
        curve("new", &after),
        block.register_limit,
        zero = y(0),
        line = y(block.register_limit),
        label = CURVE_WIDTH + 6.0,
    )
}
