use std::collections::HashMap;

use super::{Goal, Solution, TailSweep};
use crate::{
    kinds::tails::{
        terms::{Pair, Tails},
        testing::grundy_values,
    },
    run::{CpuPath, ErrorKind, Result, Run, Settings},
};

fn solve(sweep: TailSweep<'_>, settings: &Settings) -> Result<Solution> {
    sweep.solve_in_memory("tails", &Run::new(settings)?)
}

/// The P-positions (p, q, tail) with q up to `last`, by the rules alone: for each q and tail, the p.
fn by_the_rules(tails: &Tails, last: u64) -> HashMap<(u64, Vec<u64>), u64> {
    let mut found = HashMap::from([((0, tails.rows(0)), 1)]);
    for tail in (0..tails.count()).map(|rank| tails.rows(rank)) {
        let cut = |row: usize, left: u64| {
            Vec::from_iter(
                tail.iter().enumerate().map(|(at, &length)| if at < row { length } else { length.min(left) }),
            )
        };
        for q in tail[0].max(1)..=last {
            let second_row = Vec::from_iter((0..q).filter_map(|left| Some((left, *found.get(&(left, cut(0, left)))?))));
            let bites = (0..tail.len()).flat_map(|row| (0..tail[row]).map(move |left| (row, left)));
            let mut won = Vec::from_iter(bites.filter_map(|(row, left)| found.get(&(q, cut(row, left))).copied()));
            won.extend(second_row.iter().map(|&(_, p)| p));
            if second_row.iter().all(|&(left, p)| p != left) {
                found.insert((q, tail.clone()), (q..).find(|p| !won.contains(p)).unwrap());
            }
        }
    }
    found
}

#[test]
fn every_cpu_path_follows_the_rules() {
    for (outline, last) in [(&[130][..], 300), (&[12, 9], 300), (&[70, 1], 200), (&[5, 4, 4, 2], 150), (&[1; 14], 40)] {
        let tails = Tails::within(outline).unwrap();
        let expected = by_the_rules(&tails, last);
        for cpu in CpuPath::available().into_iter().map(CpuPath::cpu) {
            let solved = solve(TailSweep::new(&tails, Goal::OUTCOMES), &Settings::new().cpu(cpu).threads(3)).unwrap();
            for rank in 0..tails.count() {
                let offsets = solved.offsets(Pair::outcomes(rank));
                for q in 0..=last {
                    let p = offsets.at(q).map(|offset| q + offset);
                    assert_eq!(p, expected.get(&(q, tails.rows(rank))).copied(), "{q} over {:?}", tails.rows(rank));
                }
            }
        }
    }
}

#[test]
fn every_cpu_path_gives_each_position_its_grundy_value() {
    // The first has offsets past one byte.
    for (outline, longest, greatest) in
        [(&[3][..], 460, 450), (&[14], 150, 40), (&[5, 3], 140, 30), (&[2, 2, 1], 70, 60)]
    {
        let tails = Tails::within(outline).unwrap();
        let expected = grundy_values(&tails, longest);
        for cpu in CpuPath::available().into_iter().map(CpuPath::cpu) {
            let solved =
                solve(TailSweep::new(&tails, Goal::UpTo(greatest)), &Settings::new().cpu(cpu).threads(3)).unwrap();
            let mut found = 0;
            for pair in (0..=greatest).flat_map(|value| (0..tails.count()).map(move |rank| Pair { value, rank })) {
                for q in 0..=longest {
                    let Some(p) = solved.offsets(pair).first_row(q as u64).filter(|&p| p <= longest as u64) else {
                        continue;
                    };
                    assert_eq!(expected[&[p as usize, q, pair.rank]] as usize, pair.value, "{p},{q} over {pair:?}");
                    found += 1;
                }
            }
            assert_eq!(found, expected.values().filter(|&&value| value as usize <= greatest).count());
        }
    }
}

#[test]
fn a_sweep_for_every_tail_stops_at_the_last_value_that_one_needs() {
    for outline in [&[1][..], &[17], &[6, 6], &[3, 2, 2]] {
        let tails = Tails::within(outline).unwrap();
        for threads in [1, 3] {
            let solved = solve(TailSweep::new(&tails, Goal::EveryTail), &Settings::new().threads(threads)).unwrap();
            let greatest = (0..tails.count()).map(|rank| solved.infinite.get(rank).unwrap()).max().unwrap();
            assert_eq!(solved.values(), greatest as usize + 1);
        }
    }
}

#[test]
fn a_sweep_that_stops_at_a_column_is_right_up_to_it() {
    let tails = Tails::within(&[30, 22]).unwrap();
    let whole = solve(TailSweep::new(&tails, Goal::OUTCOMES), &Settings::new()).unwrap();
    for last_column in [30, 127, 128, 157, 158, 159, 400] {
        let cut = solve(TailSweep { last_column, ..TailSweep::new(&tails, Goal::OUTCOMES) }, &Settings::new()).unwrap();
        for [cut, whole] in (0..tails.count()).map(|rank| [&cut, &whole].map(|it| it.offsets(Pair::outcomes(rank)))) {
            assert!((0..=last_column).all(|q| cut.at(q) == whole.at(q)), "to column {last_column}");
        }
    }
}

#[test]
fn a_tail_past_the_limit_of_columns_is_refused() {
    let tails = Tails::within(&[30, 22]).unwrap();
    let error = solve(TailSweep { most_columns: 128, ..TailSweep::new(&tails, Goal::OUTCOMES) }, &Settings::new())
        .err()
        .unwrap();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.to_string().ends_with("neither ends nor repeats within the limit of 128 columns"), "{error}");
}
