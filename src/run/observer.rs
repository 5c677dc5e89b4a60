/// Watches a long job, and may stop it. Any thread may call its methods, and often.
///
/// ```
/// use std::{sync::Arc, time::Instant};
/// use chomp_tablebase::{ErrorKind, Generator, Observer, Settings};
///
/// struct Deadline(Instant);
///
/// impl Observer for Deadline {
///     fn cancelled(&self) -> bool {
///         Instant::now() >= self.0
///     }
/// }
///
/// let settings = Settings::new().observer(Arc::new(Deadline(Instant::now())));
/// let stopped = Generator::new("12x12".parse()?).settings(settings).solve();
/// assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
/// # Ok::<(), chomp_tablebase::Error>(())
/// ```
pub trait Observer: Send + Sync {
    /// A stage of `total` units of work begins, and the one before it is over.
    fn begin(&self, _stage: &str, _total: u64) {}

    /// `units` more of the current stage are done.
    fn advance(&self, _units: u64) {}

    /// Something that the user should read: a plan, an estimate, or that a run is resumed.
    fn notice(&self, _message: &str) {}

    /// Once this is true, the job saves its work and fails with
    /// [`ErrorKind::Interrupted`](crate::ErrorKind::Interrupted).
    fn cancelled(&self) -> bool {
        false
    }
}

pub(super) struct Silent;

impl Observer for Silent {}
