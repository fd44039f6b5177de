//! Scoreboard annotations and the lines that only wait, from text and back.

use std::fmt::Write;

use sched_desc::tables::{MAX_TOKENS, PipeKind, Scoreboard, Tables, Trait};

use super::operand::Base;
use super::pattern::Subject;
use super::statement::Statement;
use crate::index::bits;
use crate::ir::{Marks, Pipe, Pipes, Wait};

/// The line that waits for a list of sources, of results, or for its annotation alone.
const SYNC_SOURCES: &str = "sync.allrd";
const SYNC_RESULTS: &str = "sync.allwr";
const SYNC: &str = "sync.nop";

/// The text at fault, and the cause.
type Refusal<'t> = (&'t str, &'static str);

pub fn read<'t>(board: &Scoreboard, statement: &Statement<'t>) -> Result<Wait, Refusal<'t>> {
    let mut wait = Wait::default();
    for &word in &statement.waits {
        if let Some((letter, count)) = word.split_once('@') {
            let own = (0..)
                .zip(board.pipes.iter())
                .find(|(_, it)| it.kind == PipeKind::InOrder && it.letter == letter);
            let pipes = match letter {
                "" => Pipes::Implied,
                _ if letter == board.all_letter => Pipes::All,
                _ => Pipes::One(Pipe(own.ok_or((word, "this machine has no such pipe"))?.0)),
            };
            let count = count.parse().map_err(|_| (word, "expected a distance, as in `@2`"))?;
            // The assembler encodes a distance of 0 as no wait.
            if count != 0 && wait.distance.replace((pipes, count)).is_some() {
                return Err((word, "an instruction has one distance at most"));
            }
            continue;
        }
        let (name, part) = word.split_once('.').unwrap_or((word, ""));
        match (token(name)?, part) {
            (token, "") if wait.token.is_none() => wait.token = Some(token),
            (token, "dst") => wait.results |= 1 << token,
            (token, "src") => wait.sources |= 1 << token,
            _ => return Err((word, "expected one token to take, or `.dst` or `.src` after it")),
        }
    }
    if let mnemonic @ (SYNC_SOURCES | SYNC_RESULTS) = statement.mnemonic {
        let list = match statement.operands.first().map(|it| (it.base, it.text)) {
            Some((Base::Immediate(Some(mask)), _)) => mask,
            Some((_, text)) if text.starts_with('(') => {
                let names = text
                    .trim_matches(['(', ')'])
                    .split(',')
                    .map(str::trim)
                    .filter(|it| !it.is_empty());
                names.map(token).try_fold(0, |all, token| token.map(|token| all | 1 << token))?
            }
            _ => u32::MAX,
        };
        *(if mnemonic == SYNC_SOURCES { &mut wait.sources } else { &mut wait.results }) |= list;
    }
    Ok(wait)
}

fn token(name: &str) -> Result<u8, Refusal<'_>> {
    let number = name.strip_prefix('$').and_then(|it| it.parse().ok());
    number
        .filter(|&it| usize::from(it) < MAX_TOKENS)
        .ok_or((name, "expected a token, from `$0` to `$31`"))
}

pub fn pipe(board: &Scoreboard, subject: &Subject<'_, '_>) -> Option<Pipe> {
    let matching = || {
        (0..)
            .zip(board.pipes.iter())
            .find(|(_, pipe)| subject.matches_any(&pipe.matches))
            .map(|it| it.0)
    };
    board.by_opcode[usize::from(subject.opcode)].pipe.or_else(matching).map(Pipe)
}

pub fn marks(tables: &Tables, board: &Scoreboard, subject: &Subject<'_, '_>) -> Marks {
    let (statement, opcode) = (subject.statement, &tables.opcodes[usize::from(subject.opcode)]);
    let implies = |pipe: &sched_desc::tables::Pipe| {
        statement
            .operands
            .iter()
            .skip(1)
            .any(|it| pipe.source_types.iter().any(|name| name == it.type_name))
    };
    let function = || {
        tables
            .assembly
            .functions
            .iter()
            .position(|it| statement.mnemonic.split('.').nth(1) == Some(&it.name))
    };
    let is_message = opcode.is(Trait::Message);
    Marks {
        // A message's operands have no types.
        implied: if is_message {
            board.in_order_pipes
        } else {
            (0..)
                .zip(board.pipes.iter())
                .fold(0, |all, (at, pipe)| all | u8::from(implies(pipe)) << at)
        },
        queue: if is_message { function().map(|it| it as u8) } else { Some(0) },
        is_in_step: !statement.is_unmasked
            && statement.predicate.is_none()
            && Some(subject.opcode) != tables.assembly.unknown_message,
        is_idle: subject.matches_any(&board.idle),
        is_fixed: false,
    }
}

/// `out` ends with an instruction that has no annotation.
pub fn annotate(board: &Scoreboard, wait: &Wait, out: &mut String) {
    if *wait == Wait::default() {
        return;
    }
    if out.ends_with('}') {
        out.pop();
        out.push_str(if out.trim_end().ends_with(['{', ',']) { "" } else { "," });
    } else {
        out.push_str(" {");
    }
    if let Some((pipes, count)) = wait.distance {
        let letter = match pipes {
            Pipes::Implied => "",
            Pipes::All => &board.all_letter,
            Pipes::One(Pipe(pipe)) => &board.pipes[usize::from(pipe)].letter,
        };
        _ = write!(out, "{letter}@{count},");
    }
    for (tokens, part) in [
        (wait.token.map_or(0, |token| 1 << token), ""),
        (wait.results, ".dst"),
        (wait.sources, ".src"),
    ] {
        bits(tokens).for_each(|token| _ = write!(out, "${token}{part},"));
    }
    out.pop();
    out.push('}');
}

/// Adds a line that only waits, without its end.
pub fn write_sync(board: &Scoreboard, wait: &Wait, out: &mut String) {
    let list = wait.results | wait.sources;
    if list.count_ones() < 2 {
        _ = write!(out, "        {SYNC:<36} null {{Compacted}}");
        return annotate(board, wait, out);
    }
    let names: Vec<String> = bits(list).map(|token| format!("${token}")).collect();
    let operand = if list == u32::MAX { "null".into() } else { format!("({})", names.join(",")) };
    _ = write!(
        out,
        "        {:<36} {operand}",
        if wait.results != 0 { SYNC_RESULTS } else { SYNC_SOURCES }
    );
    annotate(board, &Wait { distance: wait.distance, ..Wait::default() }, out);
}
