//! Estimates a job by solving a smaller shape of the same kind, and scaling by the work of the two.

use super::{job::Job, kind::Kind};
use crate::{
    file::Spec,
    run::{
        Result, Run,
        pace::{SAMPLE_TIME, timed},
    },
    shape::Shape,
};

/// Enough to outweigh an engine's start. It sizes the sample, and is no guess at the machine's pace.
pub(crate) const FIRST_SAMPLE_WORK: f64 = 4e6;

/// The seconds for so much `work`. It solves ever more of the `smaller` shapes, which end with the job's own, until one
/// takes long enough to trust.
pub(crate) fn seconds_by_sample<K: Kind>(
    spec: Spec,
    work: f64,
    smaller: impl Iterator<Item = Shape>,
    run: &Run,
) -> Result<f64> {
    let run = &run.for_sample()?;
    let mut smaller = smaller.map(|shape| Spec { shape, ..spec }).peekable();
    let mut wanted = FIRST_SAMPLE_WORK;
    let mut scaled = None;
    while let Some(sample) = smaller.next() {
        let sample_work = K::needs(sample, run).map(|needs| needs.work.max(1.0));
        if smaller.peek().is_some() && sample_work.as_ref().is_ok_and(|&work| work < wanted) {
            continue;
        }
        let solve = || {
            let sample_work = sample_work?;
            K::generate(&Job::temporary(sample, run))?;
            Ok(sample_work)
        };
        let (seconds, sample_work) = match timed(solve) {
            Ok(solved) => solved,
            // A larger sample may need a temporary folder that the job does not.
            Err(error) => return scaled.ok_or(error),
        };
        scaled = Some(seconds * work / sample_work);
        wanted = 2.0 * sample_work;
        if seconds >= SAMPLE_TIME.as_secs_f64() {
            break;
        }
    }
    Ok(scaled.unwrap_or_default())
}
