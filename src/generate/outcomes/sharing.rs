//! A sweep for outcomes by several processes: the order that the first gives, and what the others do with it.

use super::{OutcomePlan, openings::sift_for_openings};
use crate::{
    generate::Generator,
    run::{
        Error, Result, Run, Settings,
        cluster::{
            Link, Team, dismissed,
            wire::{Message, Reader, garbled},
        },
        temporary_folder,
    },
    sweep::outcomes::{OutcomeSweep, Packing},
    table::{Engine, Spec, TableWriter, Tally, Values},
};

/// Refuses a table that a team would only wait for.
pub(in crate::generate) fn require_shareable(spec: Spec, run: &Run) -> Result<()> {
    let what = match (spec.engine, spec.values) {
        (Engine::Tails, _) => "tails".to_owned(),
        (_, Values::Outcome) => return Ok(()),
        (_, values) => format!("{values} values"),
    };
    let refusal = Error::input(format!("several processes share only the outcomes of a board or a box, not {what}"));
    run.team().map_or(Ok(()), |_| Err(refusal))
}

/// Says that a team, if there is one, has no part in solving `shape`.
pub(in crate::generate) fn announce_alone(shape: impl std::fmt::Display, run: &Run) {
    if run.team().is_some() {
        run.observer().notice(&format!("the first process solves {shape} alone: it is too thin or too small to share"));
    }
}

/// How many workers run at once in all the processes of `team`, and the memory of each process. `None` if the first
/// works alone.
pub(in crate::generate) fn spread(spec: Spec, team: &Team, run: &Run) -> Result<Option<(f64, Vec<u64>)>> {
    let is_sieve = matches!((spec.engine, spec.values), (Engine::Sieve | Engine::Box, Values::Outcome));
    let plan = is_sieve.then(|| OutcomePlan::new(spec, run)).transpose()?;
    Ok(plan.filter(OutcomePlan::is_shared).map(|OutcomePlan { shares, .. }| {
        let at_once = shares.iter().zip(&team.cores).map(|(shares, cores)| cores.min(shares.workers as f64)).sum();
        (at_once, shares.iter().map(|shares| shares.memory_bytes).collect())
    }))
}

/// In the first process: has the others [`follow`], while it does its own `part`.
pub(super) fn lead(
    spec: Spec,
    is_sifted: bool,
    run: &Run,
    part: impl FnOnce(&mut Link) -> Result<Tally>,
) -> Result<Tally> {
    let team = run.team().ok_or_else(dismissed)?;
    let threads: usize = team.members.iter().map(|member| member.threads).sum();
    let processes = team.members.len();
    let shape = spec.shape();
    run.observer().notice(&format!("sharing {shape} among {processes} processes, with {threads} threads in all"));
    let order = Message::default().text(&shape).number(spec.sides.is_some().into()).number(is_sifted.into()).take();
    team.lead(order, part)
}

/// The part of any other. What passes its budget goes to its own temporary folder.
pub(in crate::generate) fn follow(order: &[u8], link: &mut Link, settings: &Settings) -> Result<()> {
    let run = &Run::new(settings)?;
    let mut order = Reader(order);
    let shape = order.text()?;
    let table = match order.number()? {
        0 => Generator::new(shape.parse()?).engine(Engine::Sieve),
        _ => Generator::for_box(shape.parse()?),
    };
    let plan = OutcomePlan::new(table.spec()?, run)?;
    let sift = (order.number()? != 0).then(|| sift_for_openings(plan.spec, run)).transpose()?;
    let packing = sift.as_deref().map_or(Packing::Blocks { written: None }, Packing::Sifted);
    let shares = *plan.shares.get(link.me()).ok_or_else(garbled)?;
    let scratch_folder = &temporary_folder();
    run.require_memory_for_files(shape, scratch_folder, shares.memory_bytes, shares.scratch_bytes)?;
    TableWriter::temporary(plan.spec)?.require_disk(shares.scratch_bytes)?;
    let sweep = OutcomeSweep { shares, stored: &[], packing, write: &mut |_| Ok(()), scratch_folder, run };
    plan.take_part(sweep, Some(link)).map(drop)
}
