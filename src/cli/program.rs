//! Takes a program binary through the scheduler, a kernel at a time. A kernel that cannot be changed
//! safely stays as it is, with a warning.

use rayon::prelude::*;

use super::job::{Done, Job, schedule_kernel};
use super::statistics::Row;
use crate::formats::zebin::{Container, Decoded, Encoded, Member, title};
use crate::formats::{INTEL, Listing};
use crate::pipeline::{Finished, render};
use crate::{Error, Options};

/// One section of code, and its text or why it has none.
struct Kernel<'a> {
    member: &'a Member<'a>,
    index: usize,
    decoded: Result<Decoded, String>,
}

/// What becomes of one.
#[derive(Default)]
struct Outcome {
    finished: Option<Finished>,
    encoded: Option<Encoded>,
    warning: Option<String>,
}

impl Outcome {
    fn unchanged(cause: &str) -> Self {
        Self { warning: Some(format!("is unchanged: {cause}")), ..Self::default() }
    }
}

impl Kernel<'_> {
    fn title(&self) -> String {
        format!("{}{}", self.member.prefix(), title(&self.member.zebin.code[self.index]))
    }

    fn read(&self) -> Result<(&Decoded, Listing<'_>), String> {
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

    fn schedule(
        &self,
        decoded: &Decoded,
        listing: &Listing<'_>,
        options: Options,
    ) -> Result<Outcome, Error> {
        let zebin = &self.member.zebin;
        let counting = listing.counts_bytes().then_some("it computes addresses in its own code");
        let cause = match zebin.code[self.index].held.or(counting) {
            Some(cause) => cause.into(),
            None => match schedule_kernel(listing, 0, &options) {
                Ok(finished) if !finished.is_faster => {
                    let lacking =
                        |it| format!("is unchanged, though it lacks a wait {}", decoded.locate(it));
                    let warning = listing.lacking.first().map(lacking);
                    return Ok(Outcome {
                        finished: Some(finished.given_up()),
                        encoded: None,
                        warning,
                    });
                }
                Ok(finished) => {
                    let text = render(listing, std::slice::from_ref(&finished));
                    let lacking = listing.lacking.first().map(|it| {
                        format!(
                            "has its waits written anew, as it lacks one {}",
                            decoded.locate(it)
                        )
                    });
                    match zebin.encode(self.index, decoded, listing, &text)? {
                        Ok(encoded) => {
                            return Ok(Outcome {
                                finished: Some(finished),
                                encoded: Some(encoded),
                                warning: lacking,
                            });
                        }
                        Err(cause) => cause,
                    }
                }
                Err(error) => format!("it cannot be scheduled {}", decoded.locate(&error)),
            },
        };
        let measured = schedule_kernel(listing, 0, &Options { blocks: Some(0..0), ..options });
        Ok(Outcome {
            finished: measured.ok().map(Finished::given_up),
            ..Outcome::unchanged(&cause)
        })
    }
}

fn decode<'a>(program: &'a Container<'a>) -> Result<Vec<Kernel<'a>>, Error> {
    let all = program
        .members
        .iter()
        .flat_map(|member| (0..member.zebin.code.len()).map(move |index| (member, index)));
    let kernel = |(member, index): (&'a Member<'a>, usize)| {
        Ok(Kernel { member, index, decoded: member.zebin.decode(index)? })
    };
    all.collect::<Vec<_>>().into_par_iter().map(kernel).collect()
}

/// The assembly of every kernel that can be read, and a warning for each other.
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

pub fn schedule(job: Job<'_>, program: &Container<'_>) -> Result<Done, Error> {
    let (kernels, label) = (decode(program)?, job.input.label.display());
    job.bar.inc_length(kernels.len().saturating_sub(1) as u64);
    let read: Vec<_> = kernels.par_iter().map(Kernel::read).collect();
    let first = |count: &mut usize, it: &Result<(_, Listing<'_>), _>| {
        Some(std::mem::replace(count, *count + it.as_ref().map_or(0, |it| it.1.block_count())))
    };
    let firsts: Vec<usize> = read.iter().scan(0, first).collect();
    let outcomes =
        (&kernels, &read, firsts).into_par_iter().map(|(kernel, read, first)| match read {
            Ok((decoded, listing)) => {
                kernel.schedule(decoded, listing, job.options(&kernel.member.zebin.machine, first)?)
            }
            Err(cause) => Ok(Outcome::unchanged(cause)),
        });
    let outcomes = outcomes.inspect(|_| job.bar.inc(1)).collect::<Result<Vec<_>, Error>>()?;

    let listings: Vec<_> = read.iter().flatten().map(|it| &it.1).collect();
    let warnings = job.arguments.tuning.warnings(job.input.label, &listings, job.arguments.rename);
    let (mut done, mut encoded) =
        (Done { warnings, is_program: true, ..Done::default() }, Vec::new());
    done.warnings.extend(program.skipped.iter().map(|cause| format!("{label}: {cause}")));
    for ((kernel, read), outcome) in kernels.iter().zip(&read).zip(outcomes) {
        let file = kernel
            .member
            .name
            .as_ref()
            .map_or(label.to_string(), |name| format!("{label}({name})"));
        let measured = read.as_ref().ok().zip(outcome.finished);
        done.rows.extend(
            measured
                .map(|((_, listing), finished)| Row::new(&file, &listing.kernels[0], &finished)),
        );
        done.warnings
            .extend(outcome.warning.map(|what| format!("{label}: {} {what}", kernel.title())));
        encoded.push(outcome.encoded);
    }
    done.bytes = program.write_kernels(&encoded);
    Container::read(&done.bytes, job.machine)?;
    Ok(done)
}
