//! One file a kind of picture.

mod counts;
mod distances;
mod grids;
mod grundy;
mod layers;
mod openings;
mod periods;
mod position;
mod residuals;
mod sheet;
mod slices;
mod window;
mod winners;

pub use counts::counts;
pub use distances::distances;
pub use grundy::{grundy, one_row};
pub use layers::layers;
pub use openings::openings;
pub use periods::{four_rows, periods};
pub use position::position;
pub use residuals::residuals;
pub use sheet::sheet;
pub use slices::slices;
pub use window::Window;
pub use winners::winners;
