//! Takes a program binary through the scheduler, a kernel at a time. A kernel that cannot be changed
//! safely stays as it is, with a warning.

use rayon::prelude::*;

use super::fallback::{Failures, Freedom, Kernels, Written, write_checked};
use super::job::{Done, Job, schedule_kernel};
use super::statistics::Row;
use crate::pipeline::{Finished, render};
use crate::targets::intel::INTEL;
use crate::targets::intel::zebin::{
    Assembler, Container, Decoded, Encoded, Member, NewText, title,
};
use crate::text::Listing;
use crate::{Error, Pace};

/// One code section of the binary, with its disassembly or the reason why it has none.
struct Kernel<'a> {
    member: &'a Member<'a>,
    /// The index of the code section in the member.
    index: usize,
    decoded: Result<Decoded, String>,
}

/// A kernel's disassembly and the listing parsed from it, or the reason why the kernel cannot be read.
type Read<'a> = Result<(&'a Decoded, Listing<'a>), String>;

impl Kernel<'_> {
    fn title(&self) -> String {
        format!("{}{}", self.member.prefix(), title(&self.member.zebin.code[self.index]))
    }

    fn read(&self) -> Read<'_> {
        let decoded = self.decoded.as_ref()?;
        let listing = INTEL.parse(&decoded.text, Some(&self.member.zebin.machine));
        let listing =
            listing.map_err(|error| format!("it cannot be read {}", decoded.locate(&error)))?;
        if listing.kernels.len() == 1 {
            Ok((decoded, listing))
        } else {
            Err("it has no instruction".into())
        }
    }
}

/// What to do with one kernel.
#[derive(Clone, Copy)]
pub enum Plan<'a> {
    Schedule,
    Keep,
    /// Use this text from an earlier run, if it passes the check.
    Use(&'a NewText),
}

struct Program<'a> {
    job: Job<'a>,
    assembler: &'a Assembler,
    container: &'a Container<'a>,
    /// The plan for each kernel. Any kernel past its end is scheduled.
    plans: &'a [Plan<'a>],
    /// This, `read` and `first_blocks` each have an entry for every kernel.
    kernels: &'a [Kernel<'a>],
    read: &'a [Read<'a>],
    first_blocks: Vec<usize>,
}

/// The result for one kernel. It has no `new` text if it stays unchanged, and is not `finished` if it has not
/// been timed.
#[derive(Default)]
struct Outcome {
    finished: Option<Finished>,
    new: Option<NewText>,
}

impl Kernels for Program<'_> {
    type Result = Outcome;

    fn count(&self) -> usize {
        self.kernels.len()
    }

    fn attempt(&self, at: usize, freedom: Freedom) -> Result<Result<Outcome, String>, Error> {
        let Kernel { member: Member { zebin, .. }, index, .. } = self.kernels[at];
        let plan = self.plans.get(at).copied().unwrap_or(Plan::Schedule);
        let may_change = freedom != Freedom::Nothing && !zebin.is_scheduled();
        let (decoded, listing) = match &self.read[at] {
            _ if matches!(plan, Plan::Keep) => return Ok(Ok(Outcome::default())),
            Ok(read) => read,
            Err(_) if !may_change => return Ok(Ok(Outcome::default())),
            Err(cause) => return Ok(Err(cause.clone())),
        };
        let mut options = self.job.options(&listing.kernels[0], self.first_blocks[at], freedom)?;
        (options.shrinks, options.is_read_back) = (zebin.code[index].mode.can_change(), true);
        let unchanged = |finished: Option<Finished>| {
            let finished = finished.map(|it| it.given_up(&listing.kernels[0]));
            Ok(Ok(Outcome { finished, new: None }))
        };
        if !may_change {
            return unchanged(schedule_kernel(listing, 0, &options).ok());
        } else if let Some(cause) = &zebin.code[index].held {
            return Ok(Err(cause.clone()));
        } else if listing.counts_bytes() {
            return Ok(Err("it computes addresses in its own code".into()));
        } else if let Plan::Use(new) = plan {
            let is_first_attempt = (freedom == Freedom::Rename) == self.job.tuning.rename;
            let outcome =
                is_first_attempt.then(|| Outcome { finished: None, new: Some(new.clone()) });
            return Ok(
                outcome.ok_or_else(|| "its tuned code fails the check; tune it again".into())
            );
        } else if freedom == Freedom::Rename && zebin.locates_variables(index) {
            return Ok(Err("its debug information says which registers hold its variables".into()));
        }
        let finished = match schedule_kernel(listing, 0, &options) {
            Ok(finished) if finished.is_faster => finished,
            Ok(finished) => return unchanged(Some(finished)),
            Err(error) => {
                return Ok(Err(format!("it cannot be scheduled {}", decoded.locate(&error))));
            }
        };
        let new =
            NewText { text: render(listing, &[&finished]), smaller_mode: finished.smaller_mode };
        Ok(Ok(Outcome { finished: Some(finished), new: Some(new) }))
    }

    fn write_and_check(&self, outcomes: &[&Outcome]) -> Result<(Vec<u8>, Failures), Error> {
        let changes = self.changes(outcomes);
        let (encoded, failures) = self.encode(&changes)?;
        if !failures.is_empty() {
            return Ok((Vec::new(), failures));
        }
        let bytes =
            self.container.write_kernels(&encoded.iter().map(Option::as_ref).collect::<Vec<_>>());
        let failures = self.check(&Container::read(&bytes, self.job.machine)?, &changes)?;
        Ok((bytes, failures))
    }
}

/// A kernel that has a new text.
struct Change<'a> {
    /// Its number in the whole file, and its index in its member.
    at: usize,
    index: usize,
    old: &'a Decoded,
    listing: &'a Listing<'a>,
    new: &'a NewText,
}

impl<'a> Program<'a> {
    /// Lists the changes of each member.
    fn changes(&self, outcomes: &[&'a Outcome]) -> Vec<Vec<Change<'a>>> {
        let mut all = self.read.iter().zip(outcomes).enumerate().map(|(at, (read, outcome))| {
            let ((old, listing), index) = (read.as_ref().ok()?, self.kernels[at].index);
            Some(Change { at, index, old, listing, new: outcome.new.as_ref()? })
        });
        let members = self.container.members.iter();
        members.map(|it| all.by_ref().take(it.zebin.code.len()).flatten().collect()).collect()
    }

    /// Returns the new code of each kernel that has some, and the kernels whose text cannot be assembled.
    fn encode(
        &self,
        changes: &[Vec<Change<'_>>],
    ) -> Result<(Vec<Option<Encoded>>, Failures), Error> {
        let (mut encoded, mut failures) =
            (self.kernels.iter().map(|_| None).collect::<Vec<_>>(), Vec::new());
        for (member, changes) in self.container.members.iter().zip(changes) {
            let texts: Vec<_> = changes.iter().map(|it| (it.index, it.old, it.new)).collect();
            for (change, code) in changes.iter().zip(member.zebin.encode(self.assembler, &texts)?) {
                match (code, change.listing.lacking.first().map(|it| change.old.locate(it))) {
                    (Ok(code), _) => encoded[change.at] = Some(code),
                    (Err(cause), None) => failures.push((change.at, cause)),
                    (Err(cause), Some(place)) => failures.push((
                        change.at,
                        format!("it lacks a wait {place}; with new waits, {cause}"),
                    )),
                }
            }
        }
        Ok((encoded, failures))
    }

    /// Checks the file that was written against the input.
    fn check(
        &self,
        written: &Container<'_>,
        changes: &[Vec<Change<'_>>],
    ) -> Result<Failures, Error> {
        self.container.verify_all_but_code(written)?;
        let mut failures = Vec::new();
        for ((old, new), changes) in
            self.container.members.iter().zip(&written.members).zip(changes)
        {
            let indices: Vec<usize> = changes.iter().map(|it| it.index).collect();
            let texts = new.zebin.decode(self.assembler, &indices)?;
            failures.par_extend(changes.par_iter().zip(&texts).filter_map(|(it, text)| {
                let verdict =
                    old.zebin.verify_change(&new.zebin, it.index, (it.old, it.listing), text);
                verdict.err().map(|cause| (it.at, format!("its new code fails the check: {cause}")))
            }));
        }
        Ok(failures)
    }
}

/// Disassembles every code section of every member.
fn decode<'a>(assembler: &Assembler, program: &'a Container<'a>) -> Result<Vec<Kernel<'a>>, Error> {
    let mut kernels = Vec::new();
    for member in &program.members {
        let all: Vec<usize> = (0..member.zebin.code.len()).collect();
        let texts = member.zebin.decode(assembler, &all)?.into_iter().enumerate();
        kernels.extend(texts.map(|(index, decoded)| Kernel { member, index, decoded }));
    }
    Ok(kernels)
}

/// Returns the assembly of every kernel that can be read, and a warning for each kernel that cannot.
pub fn assembly(program: &Container<'_>) -> Result<(String, Vec<String>), Error> {
    let (mut text, mut warnings) = (String::new(), program.skipped.clone());
    for kernel in decode(&Assembler::default(), program)? {
        match kernel.read() {
            Ok((decoded, _)) => text += &decoded.text,
            Err(cause) => warnings.push(format!("{} is left out: {cause}", kernel.title())),
        }
    }
    Ok((text, warnings))
}

/// The input of a report on a binary: the joined assembly of the kernels that can be timed, and the
/// result for each.
#[derive(Default)]
pub struct Timed {
    pub text: String,
    pub results: Vec<Finished>,
}

/// All that comes of a program binary.
pub struct Scheduled {
    pub done: Done,
    pub timed: Timed,
    /// For each code section, its new text if it has one, with its pace before and after if that was timed.
    pub sections: Vec<Option<(NewText, Option<[Pace; 2]>)>>,
}

/// Schedules every kernel of a program binary.
pub fn schedule(job: Job<'_>, container: &Container<'_>) -> Result<Scheduled, Error> {
    schedule_by(job, &Assembler::default(), container, &[])
}

/// Follows a plan for each code section, and gathers the new binary, the statistics and the warnings.
pub fn schedule_by(
    job: Job<'_>,
    assembler: &Assembler,
    container: &Container<'_>,
    plans: &[Plan<'_>],
) -> Result<Scheduled, Error> {
    let (kernels, label) = (&decode(assembler, container)?, job.label.display().to_string());
    let read: &Vec<_> = &kernels.par_iter().map(Kernel::read).collect();
    let first = |count: &mut usize, it: &Read<'_>| {
        Some(std::mem::replace(count, *count + it.as_ref().map_or(0, |it| it.1.block_count())))
    };
    let first_blocks = read.iter().scan(0, first).collect();
    let program = Program { job, assembler, container, plans, kernels, read, first_blocks };
    let Written { bytes, kernels: settled } = write_checked(&program, job.tuning.rename, job.bar)?;

    let listings: Vec<_> = read.iter().flatten().map(|it| &it.1).collect();
    let warnings = job.tuning.warnings(job.label, &listings);
    let (mut done, mut timed) =
        (Done { bytes, warnings, is_program: true, ..Done::default() }, Timed::default());
    let skipped = container.skipped.iter().map(|cause| format!("{label}: {cause}"));
    done.left_alone.extend(skipped.map(|cause| cause + "; it stays as it is"));
    for member in &container.members {
        let again = member
            .zebin
            .is_scheduled()
            .then_some("it has been scheduled before, and stays as it is");
        let doubts = member.zebin.doubts.iter().map(String::as_str).chain(again);
        done.warnings.extend(doubts.map(|it| format!("{label}: {}{it}", member.prefix())));
    }
    let mut sections = Vec::new();
    for ((kernel, read), settled) in kernels.iter().zip(read).zip(settled) {
        done.note_setback(&kernel.title(), &label, &settled);
        let Outcome { finished, new } = settled.result;
        let is_changed = new.is_some();
        sections.push(new.map(|it| (it, finished.as_ref().and_then(|it| it.paces))));
        let Some(((decoded, listing), finished)) = read.as_ref().ok().zip(finished) else {
            continue;
        };
        if let Some(wait) = listing.lacking.first().filter(|_| settled.freedom != Freedom::Nothing)
        {
            let what = match is_changed {
                true => "has its waits written anew, as it lacks one",
                false => "is unchanged, though it lacks a wait",
            };
            done.warnings.push(format!(
                "{label}: {} {what} {}",
                kernel.title(),
                decoded.locate(wait)
            ));
        }
        let file = kernel.member.name.as_ref().map_or(label.clone(), |it| format!("{label}({it})"));
        done.rows.push(Row::new(&file, &listing.kernels[0], &finished));
        timed.results.push(finished.shifted(timed.text.len()));
        timed.text += &decoded.text;
    }
    Ok(Scheduled { done, timed, sections })
}
