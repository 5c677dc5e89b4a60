//! The sample that an estimate of a box solves.

use super::{Generator, Job, outcomes};
use crate::{
    position::boxes::{BoxRanker, Sides},
    run::{Result, Run, pace::timed},
    solve::boxes::expected_p_positions,
    table::Container,
};

/// The most P-positions of a sample, which take about a tenth of a second.
const SAMPLE_P_POSITIONS: f64 = 1.2e6;

/// The pace of this machine, in the unit of [`Needs::work`](super::Needs::work).
pub(super) fn seconds_for_a_unit(sides: Sides, run: &Run) -> Result<f64> {
    let spec = Generator::for_box(sample_of(sides)).spec()?;
    let (run, announce) = (&run.with_memory(u64::MAX), &|_: &[&Container]| {});
    let (seconds, _) =
        timed(|| outcomes::generate(&Job { spec, run, from: None, output: None, force: false, announce }))?;
    Ok(seconds / outcomes::needs(spec, run)?.work)
}

/// A box within `sides` that is quickly solved. Its short sides are the same if they can be.
pub(crate) fn sample_of(sides: Sides) -> Sides {
    let is_quick =
        |sample: &Sides| BoxRanker::new(*sample).is_ok_and(|it| expected_p_positions(&it) <= SAMPLE_P_POSITIONS);
    sides.rising().growing().take_while(is_quick).last().unwrap_or(sides)
}
