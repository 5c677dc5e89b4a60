use std::ops::Range;

use super::{windows::Margins, *};
use crate::{
    position::three_rows::{Ending, Row, RowStates},
    run::{CpuPath, Run, Settings, vector::Portable},
};

const LAST_ROW: u32 = 1500;

fn run(path: CpuPath, threads: usize) -> Run {
    Run::new(&Settings::new().cpu(path.cpu()).threads(threads)).unwrap()
}

fn fastest() -> Run {
    Run::new(&Settings::new().threads(1)).unwrap()
}

/// f(q, r) as `[r][q]`, straight from the recurrence; 0 where there is none.
fn recurrence(last_row: u32, columns: u32) -> Vec<Vec<u32>> {
    let size = 3 * columns as usize;
    let (mut taken, mut diagonal) = (vec![vec![false; size]; columns as usize], vec![false; size]);
    diagonal[0] = true;
    let row = |r: u32| {
        let (mut used, mut values) = (diagonal.clone(), vec![0; columns as usize]);
        for q in r as usize..columns as usize {
            let p = (q..).find(|&p| !used[p] && !taken[q][p]).unwrap();
            (used[p], taken[q][p], values[q]) = (true, true, p as u32);
            if p == q {
                break;
            }
        }
        diagonal[values[r as usize] as usize] = true;
        values
    };
    (0..=last_row).map(row).collect()
}

struct EveryNthRow(u32);

impl Watch for EveryNthRow {
    fn next_row(&self, _: Range<u32>, from: u32) -> u32 {
        from.next_multiple_of(self.0)
    }

    fn wants(&self, _: Cell) -> bool {
        true
    }
}

fn finish(mut sweep: Sweep, run: &Run) -> (Vec<Row>, u64) {
    while !sweep.is_done() {
        sweep.advance(sweep.column() + 1024, None, run).unwrap();
    }
    (sweep.take_proved(), sweep.fallbacks())
}

fn standard_rows() -> Vec<Row> {
    finish(Sweep::new(LAST_ROW, Tuning::default()), &fastest()).0
}

#[test]
fn values_and_endings_follow_the_recurrence() {
    let (columns, watch) = (1536, EveryNthRow(61));
    let expected = recurrence(900, columns);
    for path in CpuPath::available() {
        let mut sweep = Sweep::new(900, Tuning::default());
        let seen = sweep.advance(columns, Some(&watch), &run(path, 1)).unwrap();
        assert!(sweep.is_done() && seen.len() > 2000);
        seen.into_iter().for_each(|[p, q, r]| assert_eq!(p, expected[r as usize][q as usize], "f({q}, {r})"));
        for (row, values) in sweep.take_proved().into_iter().zip(&expected) {
            let (from, period) = (row.ending.column() as usize, row.ending.offsets().len());
            assert_eq!(row.first, u64::from(values[row.r as usize]));
            (from..columns as usize)
                .for_each(|q| assert_eq!(row.ending.value(q as u64).unwrap_or(0), u64::from(values[q])));
            assert!(values[..from].iter().all(|&value| u64::from(value) < row.reach));
            let starts_sooner = from > row.r as usize && values[from - 1] + period as u32 == values[from - 1 + period];
            assert!(period == 0 || !starts_sooner, "{row:?}");
        }
    }
}

#[test]
fn windows_that_are_too_narrow_fall_back_to_the_exact_step() {
    let (expected, Margins { lower, upper }) = (standard_rows(), Margins::STANDARD);
    // Each cuts off another tail: below the lower line, above it, below the upper line, above it.
    for (lower, upper) in [(1, upper), (20, upper), (lower, 2), (lower, 32)] {
        for path in CpuPath::available() {
            let tuning = Tuning { margins: Margins { lower, upper }, ..Tuning::default() };
            let (rows, fallbacks) = finish(Sweep::new(LAST_ROW, tuning), &run(path, 1));
            assert!(rows == expected && fallbacks > 0, "{tuning:?} {path:?} {fallbacks}");
        }
    }
}

#[test]
fn no_tuning_or_number_of_threads_changes_a_row() {
    let (expected, mut random) = (standard_rows(), fastrand::Rng::with_seed(4));
    for _ in 0..24 {
        let margins = Margins { lower: random.u32(..20), upper: random.u32(..36) };
        let tuning = Tuning { margins, segment_rows: 4 * random.u32(1..40), diagonal_slack: random.u32(4..40) };
        let run = run(random.choice(CpuPath::available()).unwrap(), random.usize(1..5));
        assert!(finish(Sweep::new(LAST_ROW, tuning), &run).0 == expected, "{tuning:?}");
    }
}

#[test]
fn a_diagonal_value_among_the_settled_ones_is_still_exact() {
    let mut sweep = Sweep::new(400, Tuning { diagonal_slack: 0, ..Tuning::default() });
    sweep.advance(384, None, &fastest()).unwrap();
    let highest_so_far = |a: usize| sweep.firsts()[..a].iter().all(|&first| first < sweep.firsts()[a]);
    assert!(!(0..384).all(highest_so_far), "no value strayed");
    assert!(sweep.states().words.iter().all(|&word| word == RowStates::LISTED));
    assert_eq!(finish(sweep, &fastest()).0, standard_rows()[..=400]);
}

#[test]
fn eight_lanes_and_the_exact_step_reach_the_same_states() {
    let states = |pass: &dyn Fn(&mut Sweep)| {
        let mut sweep = Sweep::new(LAST_ROW, Tuning::default());
        pass(&mut sweep);
        sweep.states()
    };
    let exact = states(&|sweep| _ = sweep.advance(1440, Some(&EveryNthRow(1)), &fastest()).unwrap());
    assert!(exact.words.len() > 2 * exact.listed.len());
    assert_eq!(states(&|sweep| _ = sweep.advance(1440, None, &fastest()).unwrap()), exact);
    let eight_lanes =
        |sweep: &mut Sweep| sweep.advance_by(1440, None, &fastest(), |all| all.run(Portable::<8>)).unwrap();
    assert_eq!(states(&|sweep| _ = eight_lanes(sweep)), exact);
}

#[test]
fn the_bits_under_a_mask_close_up() {
    let mut random = fastrand::Rng::with_seed(5);
    for mask in [0, !0].into_iter().chain((0..200).map(|_| random.u64(..)).collect::<Vec<_>>()) {
        let word = random.u64(..);
        let expected =
            (0..64).rev().filter(|bit| mask >> bit & 1 == 1).fold(0, |bits, bit| bits << 1 | word >> bit & 1);
        assert_eq!(stretch::extract(word, mask), expected);
    }
}

/// G. Nivasch's list, on A. E. Brouwer's Chomp page.
#[test]
fn the_periods_up_to_ten_thousand_are_the_published_ones() {
    let rows = finish(Sweep::new(10_000, Tuning::default()), &fastest()).0;
    let with_period = |period| -> Vec<u64> {
        rows.iter().filter(|row| row.ending.offsets().len() == period).map(|row| row.r).collect()
    };
    assert_eq!((with_period(2).len(), &with_period(2)[..3]), (141, &[120, 400, 422][..]));
    assert_eq!(with_period(3), [2027, 2751, 6539, 6746, 7693, 7961, 8765]);
    assert_eq!((with_period(4).len(), &with_period(4)[..3]), (54, &[402, 424, 585][..]));
    assert_eq!(with_period(9), [6541, 8767]);
    assert!(rows[782].ending.offsets().len() == 1 && matches!(rows[7751].ending, Ending::Ends { .. }));
}

/// Computed by this solver, and proved again by `verify --full`.
#[test]
fn the_first_period_above_nine_is_27() {
    let rows = finish(Sweep::new(112_742, Tuning::default()), &fastest()).0;
    let periods = rows.iter().map(|row| (row.r, row.ending.offsets().len()));
    assert_eq!(periods.filter(|&(_, period)| period > 9).collect::<Vec<_>>(), [(112_742, 27)]);
}
