use std::sync::Arc;

use super::{listing, openings, table::BoxTable};
use crate::{
    file::Container,
    kinds::common::{Batches, Filter, OpeningList, Stored, turned_batches},
    run::{Result, Run},
    shape::Shape,
};

impl Stored for BoxTable {
    fn container(&self) -> &Container {
        self.ranked().container()
    }

    fn openings(self: Arc<Self>, run: &Run) -> Result<OpeningList> {
        Ok(Box::new(openings::by_box(self.shape(), openings::of_table(self.ranked(), run)?).map(Ok)))
    }

    fn positions(self: Arc<Self>, within: Shape, filter: Filter, run: &Run) -> Result<Batches> {
        self.container().spec().require_holds(within)?;
        Ok(turned_batches(self.shape().rising(), within, run, listing::within(self, within, filter, run.clone())?))
    }

    fn seconds_to_read(&self) -> Result<f64> {
        self.ranked().seconds_to_unpack()
    }

    fn seconds_to_gather(&self, within: Shape, _filter: Filter, _run: &Run) -> Result<f64> {
        listing::seconds_to_gather(self, within)
    }
}
