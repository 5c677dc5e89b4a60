use std::{collections::BTreeMap, ops::Range, sync::Mutex};

use super::{
    columns::Columns,
    diagonal::Diagonal,
    gather::gather,
    layout::{ColumnWords, SLOTS},
    pipeline::Leg,
    plan::Plan,
    retired::Pattern,
    windows::Margins,
    *,
};
use crate::{
    kinds::{
        common::periods::{Ending, Row},
        three_rows::{
            distances::{DistanceTally, Distances, LoserLine},
            terms::{RowStates, over_root_two},
        },
    },
    run::{
        CpuPath, Run, Settings,
        vector::{Lanes, Portable, with_lanes},
    },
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
    let mut taken = vec![vec![false; size]; columns as usize];
    let mut diagonal = vec![false; size];
    diagonal[0] = true;
    let row = |r: u32| {
        let mut used = diagonal.clone();
        let mut values = vec![0; columns as usize];
        for q in r as usize..columns as usize {
            let p = (q..).find(|&p| !used[p] && !taken[q][p]).unwrap();
            used[p] = true;
            taken[q][p] = true;
            values[q] = p as u32;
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

    fn wants(&self, _: PPosition) -> bool {
        true
    }
}

/// The rows that are left to prove, and how often a check of the kernel failed.
fn finish(mut solver: ThreeRowSolver, run: &Run) -> (Vec<Row>, u64) {
    let mut rows = Vec::new();
    let receive = &mut |report: Report| {
        rows.extend(report.proved);
        Ok(())
    };
    solver.finish(Reporting { next_stop: |column| column + 1024, encoder: None, receive }, None, run).unwrap();
    (rows, solver.fallbacks)
}

fn standard_rows() -> Vec<Row> {
    finish(ThreeRowSolver::new(LAST_ROW, Tuning::default()), &fastest()).0
}

const ONE_TILE: Plan = Plan { workers: 1, strip_columns: BAND, fewest_rows: 2048 };

/// Sweeps to the last of `stops` by this `plan`. Returns the rows that it proved, and the states at each stop.
fn sweep(
    solver: &mut ThreeRowSolver,
    lanes: impl Lanes,
    plan: Plan,
    stops: &[u32],
    watch: Option<&dyn Watch>,
    run: &Run,
) -> (Vec<Row>, Vec<RowStates>) {
    let blocks = Mutex::new(Vec::new());
    let mut rows = Vec::new();
    let mut all_states = Vec::new();
    let encode = &|states: &RowStates, _| {
        let mut blocks = blocks.lock().unwrap();
        blocks.push(states.clone());
        Ok((blocks.len() - 1).to_le_bytes().to_vec())
    };
    let receive = &mut |report: Report| {
        let mut states = RowStates::default();
        let blocks = blocks.lock().unwrap();
        for block in report.blocks {
            states.extend(&blocks[usize::from_le_bytes(block.bytes.try_into().unwrap())]);
            assert_eq!(states.rows().end, block.rows.end);
        }
        rows.extend(report.proved);
        all_states.push(states);
        Ok(())
    };
    let leg = Leg { end: stops[stops.len() - 1], stops, encoder: Some(Encoder { block_rows: 100, encode }), plan };
    solver.sweep(lanes, leg, watch, receive, run).unwrap();
    (rows, all_states)
}

#[test]
fn values_and_endings_follow_the_recurrence() {
    let columns = 1536;
    let watch = EveryNthRow(61);
    let expected = recurrence(900, columns);
    for path in CpuPath::available() {
        let mut solver = ThreeRowSolver::new(900, Tuning::default());
        let seen = solver.advance(columns, Some(&watch), &run(path, 1)).unwrap();
        let rows = finish(ThreeRowSolver::new(900, Tuning::default()), &run(path, 1)).0;
        assert!(rows.len() == 901 && seen.len() > 2000);
        for [p, q, r] in seen {
            assert_eq!(p, expected[r as usize][q as usize], "f({q}, {r})");
        }
        for (row, values) in rows.into_iter().zip(&expected) {
            let from = row.ending.column() as usize;
            let period = row.ending.offsets().len();
            assert_eq!(row.first, u64::from(values[row.r as usize]));
            for (q, &value) in values.iter().enumerate().skip(from) {
                assert_eq!(row.ending.value(q as u64).unwrap_or(0), u64::from(value));
            }
            assert!(values[..from].iter().all(|&value| u64::from(value) < row.reach));
            let starts_sooner = from > row.r as usize && values[from - 1] + period as u32 == values[from - 1 + period];
            assert!(period == 0 || !starts_sooner, "{row:?}");
        }
    }
}

#[test]
fn windows_that_are_too_narrow_fall_back_to_the_exact_step() {
    let expected = standard_rows();
    let Margins { lower, upper } = Margins::STANDARD;
    // Each cuts off another tail: below the lower line, above it, below the upper line, above it.
    for (lower, upper) in [(1, upper), (20, upper), (lower, 2), (lower, 32)] {
        for path in CpuPath::available() {
            let tuning = Tuning { margins: Margins { lower, upper }, ..Tuning::default() };
            let (rows, fallbacks) = finish(ThreeRowSolver::new(LAST_ROW, tuning), &run(path, 1));
            assert!(rows == expected && fallbacks > 0, "{tuning:?} {path:?} {fallbacks}");
        }
    }
}

#[test]
fn no_tuning_plan_or_number_of_threads_changes_a_row() {
    let expected = standard_rows();
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..24 {
        let margins = Margins { lower: random.u32(..20), upper: random.u32(..36) };
        let tuning = Tuning { margins, diagonal_slack: random.u32(4..40) };
        let run = run(random.choice(CpuPath::available()).unwrap(), random.usize(1..9));
        let plan = any_plan(&mut random);
        let mut solver = ThreeRowSolver::new(LAST_ROW, tuning);
        let (rows, _) = with_lanes!(run.cpu(), |lanes| sweep(&mut solver, lanes, plan, &[992, 2560], None, &run));
        assert!(rows == expected, "{tuning:?} {plan:?}");
    }
}

fn any_plan(random: &mut fastrand::Rng) -> Plan {
    Plan { workers: random.usize(1..9), strip_columns: BAND * random.u32(1..5), fewest_rows: random.u32(1..150) }
}

#[test]
fn a_diagonal_value_among_the_settled_ones_is_still_exact() {
    let mut solver = ThreeRowSolver::new(400, Tuning { diagonal_slack: 0, ..Tuning::default() });
    let (rows, states) = sweep(&mut solver, Portable::<1>, ONE_TILE, &[384, 1024], None, &fastest());
    let highest_so_far = |a: usize| rows[..a].iter().all(|row| row.first < rows[a].first);
    assert!(!(0..384).all(highest_so_far), "no value strayed");
    assert!(states[0].words.len() > 100 && states[0].words.iter().all(|&word| word == RowStates::LISTED));
    assert_eq!(rows, standard_rows()[..=400]);
}

#[test]
fn every_path_and_plan_reaches_the_states_of_the_exact_step() {
    fn states(lanes: impl Lanes, plan: Plan, watch: Option<&dyn Watch>, threads: usize) -> Vec<RowStates> {
        let mut solver = ThreeRowSolver::new(LAST_ROW, Tuning::default());
        let run = run(fastest().cpu(), threads);
        sweep(&mut solver, lanes, plan, &[32, 256, 288, 1024, 1440, 1600], watch, &run).1
    }
    let exact = states(Portable::<1>, ONE_TILE, Some(&EveryNthRow(1)), 1);
    let mut random = fastrand::Rng::with_seed(6);
    assert!(exact[4].words.len() > 2 * exact[4].listed.len());
    assert_eq!(states(Portable::<2>, ONE_TILE, None, 1), exact);
    assert_eq!(states(Portable::<8>, ONE_TILE, None, 1), exact);
    for path in CpuPath::available() {
        for threads in 1..9 {
            let plan = any_plan(&mut random);
            assert_eq!(with_lanes!(path, |lanes| states(lanes, plan, None, threads)), exact, "{plan:?}");
        }
    }
}

/// The distances that a sweep by this `plan` tallies.
fn tallied(lanes: impl Lanes, tuning: Tuning, plan: Plan, run: &Run) -> Distances {
    let mut solver = ThreeRowSolver::new(LAST_ROW, tuning);
    solver.tally = Some(DistanceTally::default());
    sweep(&mut solver, lanes, plan, &[992, 2560], None, run);
    solver.tally.unwrap().distances(LAST_ROW)
}

#[test]
fn every_path_plan_and_tuning_tallies_the_distances_of_the_recurrence() {
    // Floats are exact enough here, and these give equal distances the same bits.
    let mut plain = BTreeMap::<_, Vec<(f64, [u64; 3])>>::new();
    for (r, values) in (0u64..).zip(recurrence(LAST_ROW, 2200)).skip(1) {
        for (q, p) in (0u64..).zip(values).filter(|&(q, p)| p > 0 && q * q <= 2 * r * r) {
            let whole = f64::from(p) - r as f64;
            let rising = whole - q as f64 / 2f64.sqrt();
            let falling = whole - (2 * r - q) as f64 / 2f64.sqrt();
            let is_rising = rising.abs() <= falling.abs();
            let line = if is_rising { LoserLine::Rising } else { LoserLine::Falling };
            let distance = if is_rising { rising } else { falling };
            plain.entry((r.ilog10(), line)).or_default().push((distance, [p.into(), q, r]));
        }
    }
    let expected = tallied(Portable::<1>, Tuning::default(), ONE_TILE, &fastest());
    assert_eq!(expected.by_decade.len(), plain.len());
    for (spread, found) in expected.by_decade.iter().zip(plain.values()) {
        let least = found.iter().min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let greatest = found.iter().min_by(|a, b| b.0.total_cmp(&a.0)).unwrap();
        let count = |bin| found.iter().filter(|found| found.0.floor() as i64 == bin).count() as u64;
        let histogram = Vec::from_iter((least.0.floor() as i64..=greatest.0.floor() as i64).map(count));
        assert_eq!(spread.histogram, histogram, "{spread:?}");
        for (extreme, plain) in [(spread.least, least), (spread.greatest, greatest)] {
            assert!(extreme.position == plain.1 && (extreme.distance - plain.0).abs() < 1e-9, "{extreme:?} {plain:?}");
        }
    }

    let mut random = fastrand::Rng::with_seed(7);
    for path in CpuPath::available() {
        for round in 0..8 {
            let margins = Margins { lower: random.u32(..20), upper: random.u32(..36) };
            let tuning =
                if round < 3 { Tuning::default() } else { Tuning { margins, diagonal_slack: random.u32(..20) } };
            let plan = any_plan(&mut random);
            let run = run(path, random.usize(1..9));
            assert_eq!(with_lanes!(path, |lanes| tallied(lanes, tuning, plan, &run)), expected, "{tuning:?} {plan:?}");
        }
    }
}

#[test]
fn distances_that_nearly_tie_are_told_apart() {
    // A convergent p/q of 1/√2 puts (r + p, q, r) very near the rising line, on the side that 2p² − q² gives.
    let convergents = std::iter::successors(Some((1u32, 1u32)), |&(p, q)| Some((p + q, 2 * p + q)));
    for (p, q) in convergents.take_while(|&(_, q)| q < 1 << 29) {
        let floor = if 2 * u64::from(p).pow(2) > u64::from(q).pow(2) { 0 } else { -1 };
        assert_eq!(LoserLine::Rising.distance([7 + p, q, 7]).floor(), floor, "{p}/{q}");
        assert_eq!(LoserLine::Falling.distance([q + p, q, q]).floor(), floor, "{p}/{q}");
    }
}

#[test]
fn every_path_gathers_the_bits_of_the_gaps() {
    let firsts: Vec<u32> = standard_rows().iter().map(|row| row.first as u32).collect();
    let diagonal = Diagonal::of(&firsts, 0, 16).0;
    let mut random = fastrand::Rng::with_seed(5);
    let mut columns = Columns::default();
    let gaps = diagonal.gaps();
    columns.begin(32, &Pattern::default());
    for index in 0..40 {
        *columns.words(index) = ColumnWords::by_slot(|_| random.u64(..));
    }
    for path in CpuPath::available().repeat(20) {
        let first = random.usize(20..200);
        let count = random.usize(1..700);
        let lead = random.usize(..64);
        let values = gaps.at(first)..gaps.at(first + count);
        let mut gathered = [ColumnWords([!0; SLOTS]); 16];
        with_lanes!(path, |lanes| gather(lanes, values, lead, &mut columns, &diagonal, &mut gathered));
        for (bit, value) in (lead..).zip((first..first + count).map(|gap| gaps.at(gap))) {
            let taken = columns.words(columns.index(value)).map(|word| word >> ((value - 32) % 64) & 1);
            assert_eq!(gathered[bit / 64].map(|word| word >> (bit % 64) & 1), taken);
        }
    }
}

#[test]
fn dividing_by_root_two_is_exact() {
    // The convergents of √2 come closest to a whole number.
    let convergents = std::iter::successors(Some((1u64, 1u64)), |&(p, q)| Some((p + 2 * q, p + q)));
    let hardest = convergents.flat_map(|(p, q)| [p, 2 * q]).map_while(|n| u32::try_from(n).ok());
    for n in hardest.chain(0..1000).chain([u32::MAX]) {
        assert_eq!(u64::from(over_root_two(n)), (u64::from(n).pow(2) / 2).isqrt(), "{n}");
    }
}

/// G. Nivasch's list, on A. E. Brouwer's Chomp page.
#[test]
fn the_periods_up_to_ten_thousand_are_the_published_ones() {
    let rows = finish(ThreeRowSolver::new(10_000, Tuning::default()), &fastest()).0;
    let with_period = |period| -> Vec<u64> {
        rows.iter().filter(|row| row.ending.offsets().len() == period).map(|row| row.r).collect()
    };
    assert_eq!(with_period(2).len(), 141);
    assert_eq!(with_period(2)[..3], [120, 400, 422]);
    assert_eq!(with_period(3), [2027, 2751, 6539, 6746, 7693, 7961, 8765]);
    assert_eq!(with_period(4).len(), 54);
    assert_eq!(with_period(4)[..3], [402, 424, 585]);
    assert_eq!(with_period(9), [6541, 8767]);
    assert!(rows[782].ending.offsets().len() == 1 && matches!(rows[7751].ending, Ending::Ends { .. }));
}

/// Computed by this solver, and proved again by `verify --full`.
#[test]
fn the_first_period_above_nine_is_27() {
    let rows = finish(ThreeRowSolver::new(112_742, Tuning::default()), &fastest()).0;
    let periods = rows.iter().map(|row| (row.r, row.ending.offsets().len()));
    assert_eq!(periods.filter(|&(_, period)| period > 9).collect::<Vec<_>>(), [(112_742, 27)]);
}
