//! Takes a file of text through the scheduler.

use rayon::prelude::*;

use super::fallback::{Failures, Freedom, Kernels, Written, write_checked};
use super::job::{Done, Job, schedule_kernel};
use super::messages::{doubts, located};
use super::statistics::Row;
use crate::Error;
use crate::error::quoted;
use crate::pipeline::{Finished, render};
use crate::text::{Format, Listing, Outcome};

struct Text<'a> {
    job: Job<'a>,
    format: &'a Format,
    listing: &'a Listing<'a>,
    first_blocks: Vec<usize>,
}

impl Kernels for Text<'_> {
    type Result = Finished;

    fn count(&self) -> usize {
        self.listing.kernels.len()
    }

    fn attempt(&self, kernel: usize, freedom: Freedom) -> Result<Result<Finished, String>, Error> {
        let listed = &self.listing.kernels[kernel];
        let options = self.job.options(listed, self.first_blocks[kernel], freedom)?;
        let finished = schedule_kernel(self.listing, kernel, &options)?;
        Ok(Ok(if freedom == Freedom::Nothing { finished.given_up(listed) } else { finished }))
    }

    fn write_and_check(&self, results: &[&Finished]) -> Result<(Vec<u8>, Failures), Error> {
        let text = render(self.listing, results);
        let is_changed = |&kernel: &usize| !matches!(results[kernel].outcome(), Outcome::Unchanged);
        let again = self.format.parse(&text, self.job.machine);
        let again = again.and_then(|it| self.listing.verify_count(&it).map(|()| it));
        let failure = |kernel: usize| {
            let checked = again.as_ref().map_err(Error::clone);
            let error = checked.and_then(|it| self.listing.verify_kernel(it, kernel)).err()?;
            Some((kernel, format!("its new text fails the check: {error}")))
        };
        let failures =
            (0..self.count()).into_par_iter().filter(is_changed).filter_map(failure).collect();
        drop(again);
        Ok((text.into_bytes(), failures))
    }
}

/// Schedules every kernel of a listing. Returns the output with its messages, and the result for each kernel.
pub fn schedule(
    job: Job<'_>,
    format: &Format,
    listing: &Listing<'_>,
) -> Result<(Done, Vec<Finished>), Error> {
    let text = Text { job, format, listing, first_blocks: listing.first_block_numbers() };
    let Written { bytes, kernels } = write_checked(&text, job.tuning.rename, job.bar)?;
    let (path, label) = (job.label, job.label.display().to_string());
    let mut done =
        Done { bytes, warnings: job.tuning.warnings(path, &[listing]), ..Done::default() };
    done.warnings.extend(listing.warnings.iter().map(|it| it.to_string()));
    done.warnings.extend(doubts(path, listing));
    let held = listing.held.iter().map(|cause| located(path, cause));
    done.left_alone.extend(held.map(|cause| format!("{cause}, so nothing in the file is moved")));
    for (listed, settled) in listing.kernels.iter().zip(&kernels) {
        done.rows.push(Row::new(&label, listed, &settled.result));
        done.note_setback(&format!("kernel {}", quoted(listed.name)), &label, settled);
    }
    Ok((done, kernels.into_iter().map(|it| it.result).collect()))
}
