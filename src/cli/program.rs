//! Takes a program binary through the scheduler, a kernel at a time. A kernel that cannot be changed
//! safely stays as it is, with a warning.

use rayon::prelude::*;

use super::fallback::{Failures, Freedom, Kernels, Written, write_checked};
use super::job::{Done, Job, schedule_kernel};
use super::statistics::Row;
use crate::Error;
use crate::pipeline::{Finished, render};
use crate::targets::intel::INTEL;
use crate::targets::intel::zebin::{Container, Decoded, Encoded, Member, title};
use crate::text::Listing;

/// One code section of the binary, with its disassembly or the reason why it has none.
struct Kernel<'a> {
    member: &'a Member<'a>,
    /// The index of the member in the file.
    member_index: usize,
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

struct Program<'a> {
    job: Job<'a>,
    container: &'a Container<'a>,
    /// This, `read` and `first_blocks` each have an entry for every kernel.
    kernels: &'a [Kernel<'a>],
    read: &'a [Read<'a>],
    first_blocks: Vec<usize>,
}

/// The result for one kernel. It has no `encoded` code if it stays unchanged, and is not `finished` if
/// it cannot be read or timed.
#[derive(Default)]
struct Outcome {
    finished: Option<Finished>,
    encoded: Option<Encoded>,
}

impl Kernels for Program<'_> {
    type Result = Outcome;

    fn count(&self) -> usize {
        self.kernels.len()
    }

    fn attempt(&self, at: usize, freedom: Freedom) -> Result<Result<Outcome, String>, Error> {
        let Kernel { member: Member { zebin, .. }, index, .. } = self.kernels[at];
        let (decoded, listing) = match &self.read[at] {
            Ok(read) => read,
            Err(_) if freedom == Freedom::Nothing => return Ok(Ok(Outcome::default())),
            Err(cause) => return Ok(Err(cause.clone())),
        };
        let mut options = self.job.options(&listing.kernels[0], self.first_blocks[at], freedom)?;
        options.shrinks = zebin.code[index].mode.can_change();
        let unchanged = |finished: Option<Finished>| {
            let finished = finished.map(|it| it.given_up(&listing.kernels[0]));
            Ok(Ok(Outcome { finished, encoded: None }))
        };
        if freedom == Freedom::Nothing {
            return unchanged(schedule_kernel(listing, 0, &options).ok());
        } else if let Some(cause) = &zebin.code[index].held {
            return Ok(Err(cause.clone()));
        } else if listing.counts_bytes() {
            return Ok(Err("it computes addresses in its own code".into()));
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
        let encoded =
            zebin.encode(index, decoded, &render(listing, &[&finished]), finished.smaller_mode)?;
        let encoded = encoded.map_err(|cause| match listing.lacking.first() {
            Some(it) => format!("it lacks a wait {}; with new waits, {cause}", decoded.locate(it)),
            None => cause,
        });
        Ok(encoded.map(|it| Outcome { finished: Some(finished), encoded: Some(it) }))
    }

    fn write_and_check(&self, outcomes: &[&Outcome]) -> Result<(Vec<u8>, Failures), Error> {
        let encoded: Vec<_> = outcomes.iter().map(|it| it.encoded.as_ref()).collect();
        let bytes = self.container.write_kernels(&encoded);
        let again = Container::read(&bytes, self.job.machine)?;
        self.container.verify_all_but_code(&again)?;
        let failure = |at: usize| {
            let Kernel { member, member_index, index, .. } = self.kernels[at];
            let (decoded, listing) =
                self.read[at].as_ref().ok().filter(|_| encoded[at].is_some())?;
            let after = &again.members[member_index].zebin;
            let verdict = member.zebin.verify_change(after, index, decoded, listing);
            let describe = |cause| (at, format!("its new code fails the check: {cause}"));
            verdict.map(|it| it.err().map(describe)).transpose()
        };
        let failures =
            (0..self.count()).into_par_iter().filter_map(failure).collect::<Result<_, _>>()?;
        drop(again);
        Ok((bytes, failures))
    }
}

/// Disassembles every code section of every member, in parallel.
fn decode<'a>(program: &'a Container<'a>) -> Result<Vec<Kernel<'a>>, Error> {
    let all = program.members.iter().enumerate().flat_map(|(member_index, member)| {
        (0..member.zebin.code.len()).map(move |index| (member, member_index, index))
    });
    let kernel = |(member, member_index, index): (&'a Member<'a>, usize, usize)| {
        Ok(Kernel { member, member_index, index, decoded: member.zebin.decode(index)? })
    };
    all.collect::<Vec<_>>().into_par_iter().map(kernel).collect()
}

/// Returns the assembly of every kernel that can be read, and a warning for each kernel that cannot.
pub fn assembly(program: &Container<'_>) -> Result<(String, Vec<String>), Error> {
    let (mut text, mut warnings) = (String::new(), program.skipped.clone());
    for kernel in decode(program)? {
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

/// Schedules every kernel of a program binary, and gathers the new binary, the statistics and the warnings.
pub fn schedule(job: Job<'_>, container: &Container<'_>) -> Result<(Done, Timed), Error> {
    let (kernels, label) = (&decode(container)?, job.input.label.display().to_string());
    let read: &Vec<_> = &kernels.par_iter().map(Kernel::read).collect();
    let first = |count: &mut usize, it: &Read<'_>| {
        Some(std::mem::replace(count, *count + it.as_ref().map_or(0, |it| it.1.block_count())))
    };
    let first_blocks = read.iter().scan(0, first).collect();
    let program = Program { job, container, kernels, read, first_blocks };
    let Written { bytes, kernels: settled } = write_checked(&program, job.tuning.rename, job.bar)?;

    let listings: Vec<_> = read.iter().flatten().map(|it| &it.1).collect();
    let warnings = job.tuning.warnings(job.input.label, &listings);
    let (mut done, mut timed) =
        (Done { bytes, warnings, is_program: true, ..Done::default() }, Timed::default());
    let skipped = container.skipped.iter().map(|cause| format!("{label}: {cause}"));
    done.left_alone.extend(skipped.map(|cause| cause + "; it stays as it is"));
    for member in &container.members {
        let doubts = member.zebin.doubts.iter();
        done.warnings.extend(doubts.map(|it| format!("{label}: {}{it}", member.prefix())));
    }
    for ((kernel, read), settled) in kernels.iter().zip(read).zip(settled) {
        done.note_setback(&kernel.title(), &label, &settled);
        let Outcome { finished, encoded } = settled.result;
        let Some(((decoded, listing), finished)) = read.as_ref().ok().zip(finished) else {
            continue;
        };
        if let Some(wait) = listing.lacking.first().filter(|_| settled.freedom != Freedom::Nothing)
        {
            let what = match encoded {
                Some(_) => "has its waits written anew, as it lacks one",
                None => "is unchanged, though it lacks a wait",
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
    Ok((done, timed))
}
