//! What a kind of table must provide, and what several kinds share.

mod answers;
mod batch;
pub(crate) mod checks;
pub(crate) mod fallible;
mod filter;
mod job;
mod kind;
pub(crate) mod outcomes;
pub(crate) mod periods;
pub(crate) mod ranked;
mod sampling;

pub use answers::{Answer, Evaluation, GrundyValue};
pub(crate) use answers::{Answers, OpeningList, Stored, VisitOpenings};
pub use batch::Batch;
pub(crate) use batch::{Batches, Fill, batches, turned_batches};
pub use checks::Check;
pub use filter::Filter;
pub(crate) use job::{Finished, Job, Needs};
pub(crate) use kind::Kind;
pub(crate) use sampling::{FIRST_SAMPLE_WORK, seconds_by_sample};
