//! A sweep by several threads that stand for processes.

use super::{Part, RelayedPrefix, Role, Start};
use crate::{
    run::{
        Result, Settings,
        cluster::{Link, Team, channels::on_threads},
    },
    solve::{ranked::SolvedPrefix, sink::Collected},
};

/// The P ranks that reach the first of so many `processes`. Each calls `sweep`
/// with its own number.
pub(in crate::solve) fn swept_by(
    processes: usize,
    solved: Option<&dyn SolvedPrefix>,
    sweep: impl Fn(usize, Role<'_>, &Collected<u64>) -> Result<()> + Sync,
) -> Vec<u64> {
    let process = |transport| {
        let (team, sink) =
            (Team::join(transport, "", &Settings::new().threads(1).memory(1)).unwrap(), Collected::default());
        let relayed = RelayedPrefix::new(solved.map_or(0, SolvedPrefix::end));
        let start = if team.me == 0 { Start::Stored(solved) } else { Start::Relayed(&relayed) };
        let part = |link: &mut Link| sweep(team.me, Role::Sharing(Part { link, start, sift: None }), &sink);
        if team.me == 0 {
            let result = team.lead(vec![1], part);
            team.dismiss();
            result.unwrap();
        } else {
            team.follow(|_, link| part(link));
        }
        sink.0.into_inner().unwrap()
    };
    let mut all = on_threads(processes, process);
    assert!(all[1..].iter().all(Vec::is_empty));
    all.swap_remove(0)
}
