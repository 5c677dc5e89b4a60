//! The sample that an estimate of a box solves.

use super::solve::expected_p_positions;
use crate::shape::{Shape, boxes::BoxRanker};

/// The most P-positions of a sample, which take about a tenth of a second.
const SAMPLE_P_POSITIONS: f64 = 1.2e6;

/// A box within `shape` that is quickly solved. Its short sides are the same if they can be.
pub(super) fn sample_of(shape: Shape) -> Shape {
    let is_quick =
        |sample: &Shape| BoxRanker::new(*sample).is_ok_and(|it| expected_p_positions(&it) <= SAMPLE_P_POSITIONS);
    shape.growing().take_while(is_quick).last().unwrap_or(shape)
}
