//! A sweep for outcomes by several processes: the order that the first gives, and what the others do with it.

use std::path::Path;

use super::{Keeps, OutcomePlan};
use crate::{
    generate::{Generator, estimate},
    position::{Ranker, boxes::BoxRanker},
    query::{boxes::openings::OpeningSearch, openings::examine},
    run::{
        Error, Result, Run, Settings,
        cluster::{
            Link, Team,
            wire::{Message, Reader},
        },
        temporary_folder,
    },
    solve::{
        ranked::{
            SolvedPrefix,
            shared::{Part, RelayedPrefix, Role, Start},
        },
        sink::Sink,
    },
    table::{Engine, Spec, TableWriter, Values},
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
    if !is_sieve || !OutcomePlan::new(spec, run)?.is_shared() {
        return Ok(None);
    }
    let (mut at_once, mut memory) = (0.0, Vec::new());
    for (process, cores) in team.cores.iter().enumerate() {
        let needs = OutcomePlan::of_process(spec, process, run)?.needs();
        at_once += cores.min(needs.workers as f64);
        memory.push(needs.memory_bytes);
    }
    Ok(Some((at_once, memory)))
}

/// The first process's part.
pub(super) fn lead(
    (team, plan): (&Team, &OutcomePlan),
    solved: Option<&dyn SolvedPrefix>,
    (sink, keeps): (&impl Sink<u64>, Keeps),
    folder: &Path,
    run: &Run,
) -> Result<()> {
    let (spec, mut order) = (plan.spec, Message::default());
    order.text(&spec.shape()).number(spec.sides.is_some().into());
    order.number((keeps == Keeps::Openings).into()).number(solved.map_or(0, SolvedPrefix::end));
    let threads: usize = team.members.iter().map(|member| member.threads).sum();
    let processes = team.members.len();
    run.observer()
        .notice(&format!("sharing {} among {processes} processes, with {threads} threads in all", spec.shape()));
    team.lead(order.0, |link| take_part(plan, link, Start::Stored(solved), (sink, keeps), folder, run))
}

/// The part of any other. What passes its budget goes to its own temporary folder.
pub(in crate::generate) fn follow(order: &[u8], link: &mut Link, settings: &Settings) -> Result<()> {
    let (mut order, run) = (Reader(order), &Run::new(settings)?);
    let (shape, is_box) = (order.text()?, order.number()? != 0);
    let table =
        if is_box { Generator::for_box(shape.parse()?) } else { Generator::new(shape.parse()?).engine(Engine::Sieve) };
    let keeps = if order.number()? == 0 { Keeps::All } else { Keeps::Openings };
    let (plan, solved) = (OutcomePlan::new(table.spec()?, run)?, RelayedPrefix::new(order.number()?));
    estimate::require_memory_for_files(plan.spec, estimate::Destination::Visitor, run)?;
    TableWriter::temporary(plan.spec)?.require_disk(plan.needs().scratch_bytes)?;
    take_part(&plan, link, Start::Relayed(&solved), (&NoSink, keeps), &temporary_folder(), run)
}

fn take_part(
    plan: &OutcomePlan,
    link: &mut Link,
    start: Start<'_>,
    (sink, keeps): (&impl Sink<u64>, Keeps),
    folder: &Path,
    run: &Run,
) -> Result<()> {
    let sift = (keeps == Keeps::Openings).then(|| sift_for_openings(plan.spec)).transpose()?;
    plan.sweep_as(Role::Sharing(Part { link, start, sift: sift.as_deref() }), sink, folder, run)
}

type Sifter = Box<dyn Fn(&mut Vec<u64>) + Sync>;

/// Keeps only the ranks of the positions that one bite leaves, so that no others are sent.
fn sift_for_openings(spec: Spec) -> Result<Sifter> {
    /// `examine` says whether to keep a rank, and which is the next that is worth a look.
    fn sift(ranks: &mut Vec<u64>, mut examine: impl FnMut(u64) -> (bool, u64)) {
        let (mut is_kept, mut next) = (false, 0);
        ranks.retain(|&rank| {
            (is_kept, next) = if rank < next { (false, next) } else { examine(rank) };
            is_kept
        });
    }
    if let Some(sides) = spec.sides {
        let ranker = BoxRanker::new(sides)?;
        return Ok(Box::new(move |ranks| {
            let mut search = OpeningSearch::new(&ranker);
            sift(ranks, |rank| {
                let next = search.examine(rank);
                (search.found.pop().is_some(), next)
            });
        }));
    }
    let ranker = Ranker::new(spec.board)?;
    Ok(Box::new(move |ranks| {
        let mut rows = vec![0; ranker.rows()];
        sift(ranks, |rank| {
            let (opening, next) = examine(&ranker, rank, &mut rows);
            (opening.is_some(), next)
        });
    }))
}

/// Only the first process is given any ranks.
struct NoSink;

impl Sink<u64> for NoSink {
    type Part = ();

    fn prepare(&self, _number: usize, _ranks: &[u64]) -> Result<()> {
        Ok(())
    }

    fn commit(&self, _parts: Vec<()>) -> Result<()> {
        Ok(())
    }
}
