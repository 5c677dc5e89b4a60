//! What the checks of all kinds share.

use std::fmt::Display;

use crate::{
    file::Container,
    run::{Error, Result, Run},
    shape::Outcome,
    sweep::in_one_layer,
};

/// Checksums are tried so many bytes at a time.
const CHECKED_BYTES: u64 = 4 << 20;

/// How much [`verify`](crate::verify) checks by the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Check {
    /// A random sample of positions.
    Sample,
    /// Every position.
    Full,
}

/// The header and the index were checked on opening, and the blocks are the rest of the file.
pub(crate) fn check_checksums(container: &Container, run: &Run) -> Result<()> {
    let blocks = container.blocks();
    let parts = container.file_bytes().div_ceil(CHECKED_BYTES) as usize;
    let check_part =
        |part: usize| (part * blocks / parts..(part + 1) * blocks / parts).try_for_each(|block| container.check(block));
    stage(run, "checking checksums", parts, |part| check_part(part).map(|()| 0)).map(drop)
}

/// Does `steps` on every thread, as one stage of progress, and adds up what they give, modulo 2^64.
pub(crate) fn stage(run: &Run, name: &str, steps: usize, step: impl Fn(usize) -> Result<u64> + Sync) -> Result<u64> {
    uneven_stage(run, name, steps, &|_| 1, &step)
}

/// The same, for steps that each have their own `weight` in the progress.
pub(crate) fn uneven_stage(
    run: &Run,
    name: &str,
    steps: usize,
    weight: &(dyn Fn(usize) -> u64 + Sync),
    step: &(dyn Fn(usize) -> Result<u64> + Sync),
) -> Result<u64> {
    let take_step = |index, (): &mut ()| {
        let term = step(index)?;
        run.observer().advance(weight(index));
        Ok(term)
    };
    run.observer().begin(name, (0..steps).map(weight).sum());
    let terms = in_one_layer(run, run.threads(), steps, || Ok(()), take_step)?;
    Ok(terms.into_iter().fold(0, u64::wrapping_add))
}

/// The error for a position whose `stored` outcome does not follow from those of its moves.
pub(crate) fn breaks_the_rules(container: &Container, position: impl Display, stored: Outcome) -> Error {
    let moves = if stored == Outcome::P { "one of its moves" } else { "none of its moves" };
    container.damaged(format_args!("it holds {position} as {stored}, but {moves} leads to a P-position"))
}
