//! The tails engine, against the sieve and the three-row engine.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use chomp_tablebase::{
    Engine, ErrorKind, Filter, Generator, Move, Observer, Outcome, Position, Prober, Settings, Table, Values,
    three_rows::Ending,
};

use crate::oracle::cpus;

const INF: u64 = Position::INFINITE;

fn generator(board: &str, engine: Engine) -> Generator {
    Generator::new(board.parse().unwrap()).engine(engine)
}

fn solve(board: &str, engine: Engine) -> Table {
    generator(board, engine).solve().unwrap()
}

fn listed(table: &Table, within: &str, filter: Filter) -> Vec<(Vec<u64>, bool)> {
    let batches = table.positions(within.parse().unwrap(), filter).unwrap().map(Result::unwrap);
    batches
        .flat_map(|it| Vec::from_iter(it.lengths().chunks(it.height()).map(Vec::from).zip(it.is_p().to_vec())))
        .collect()
}

#[test]
fn it_agrees_with_the_sieve_on_every_position_that_both_cover() {
    for (rows, third, longest) in [(4, 40, 220), (5, 16, 90), (6, 10, 45), (9, 4, 16)] {
        let wide = format!("{rows}x{longest}");
        let mut expected =
            Vec::from_iter(listed(&solve(&wide, Engine::Sieve), &wide, Filter::P).into_iter().map(|it| it.0));
        expected.retain(|position| position[2] <= third);
        for cpu in cpus() {
            let table = generator(&format!("{rows}x{third}"), Engine::Tails)
                .settings(Settings::new().cpu(cpu))
                .solve()
                .unwrap();
            let batches = table.tails().unwrap().p_positions(0..=longest, 0..=third).unwrap().map(Result::unwrap);
            let mut found =
                Vec::from_iter(batches.flat_map(|it| Vec::from_iter(it.lengths().chunks(rows).map(Vec::from))));
            found.retain(|position| position[0] <= longest);
            found.sort_unstable();
            assert!(found == expected, "{rows} rows, {cpu:?}");
        }
    }
}

#[test]
fn it_agrees_with_the_three_row_engine() {
    let (tails, rows) = (solve("3x900", Engine::Tails), solve("3x900", Engine::ThreeRows));
    for (tail, row) in tails.tails().unwrap().iter().zip(rows.three_rows().unwrap().rows()) {
        let (tail, row) = (tail.unwrap(), row.unwrap());
        assert_eq!((tail.rows, tail.ending), (vec![row.r], Some(row.ending)));
    }
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..200 {
        let r = random.u64(0..=900);
        let q = r + random.choice([0, 1 << 40]).unwrap() + random.u64(..=r);
        let p = q + random.u64(1..=r + 1);
        for position in [[p, q, r], [INF, q, r], [INF, INF, r]].map(|rows| Position::new(rows).unwrap()) {
            assert_eq!(tails.winning_moves(&position).unwrap(), rows.winning_moves(&position).unwrap(), "{position}");
            assert_eq!(tails.outcome(&position).unwrap(), rows.outcome(&position).unwrap(), "{position}");
        }
    }
}

#[test]
fn its_moves_lists_and_openings_are_those_of_the_sieve() {
    for (board, parts) in
        [("4x12", ["4x12", "12x4", "2x9", "1x5"]), ("7x4", ["7x4", "4x7", "3x4", "6x1"]), ("3x1", ["3x1"; 4])]
    {
        let (tails, sieve) = (solve(board, Engine::Tails), solve(board, Engine::Sieve));
        for part in parts {
            for filter in [Filter::P, Filter::N, Filter::All] {
                assert_eq!(listed(&tails, part, filter), listed(&sieve, part, filter), "{part} of {board}");
            }
            let positions =
                Vec::from_iter(listed(&sieve, part, Filter::All).into_iter().flat_map(|it| Position::new(it.0)));
            for (position, found) in positions.iter().zip(tails.evaluate_all(&positions)) {
                assert_eq!(found.unwrap(), sieve.evaluate(position).unwrap(), "{position}");
                assert_eq!(
                    tails.winning_moves(position).unwrap(),
                    sieve.winning_moves(position).unwrap(),
                    "{position}"
                );
            }
        }
        let openings = |table: &Table| Vec::from_iter(table.openings().unwrap().map(Result::unwrap));
        assert_eq!(openings(&tails), openings(&sieve));
        assert_eq!(tails.info().unwrap().openings, sieve.info().unwrap().openings);
    }
}

#[test]
fn a_probe_with_no_table_agrees_with_one_in_both_orientations() {
    let (table, mut random) = (solve("5x14", Engine::Tails), fastrand::Rng::with_seed(5));
    let mut kept = Prober::new(Values::Outcome, &Settings::new()).unwrap();
    for _ in 0..150 {
        let mut tail = [(); 3].map(|()| random.u64(0..=14));
        tail.sort_unstable_by(|a, b| b.cmp(a));
        let most = random.choice([60, 400, 5000]).unwrap();
        let q = 15 + random.u64(..most);
        let p = table.tails().unwrap().f(q, &tail).unwrap().filter(|_| random.bool()).unwrap_or(q + random.u64(..20));
        let position = Position::new([&[p, q], &tail[..]].concat()).unwrap();
        let endless = Position::new([&[INF, random.choice([q, INF]).unwrap()], &tail[..]].concat()).unwrap();
        for position in [position.transposed().unwrap(), position, endless] {
            let expected = table.winning_moves(&position).unwrap();
            let mut fresh = Prober::new(Values::Outcome, &Settings::new()).unwrap();
            for prober in [&mut fresh, &mut kept] {
                assert_eq!(prober.winning_moves(&position).unwrap(), expected, "{position}");
                assert_eq!(prober.evaluate(&position).unwrap().outcome == Outcome::P, expected.is_empty());
            }
            for bite in expected {
                assert_eq!(table.outcome(&position.after(bite).unwrap()).unwrap(), Outcome::P, "{position}");
            }
        }
    }
    let moves = table.winning_moves(&Position::new([INF, INF, 3, 1]).unwrap()).unwrap();
    assert_eq!(moves, [Move::new(1, 3), Move::new(3, 1)]);
}

#[test]
fn rising_tails_are_solved_once() {
    #[derive(Default)]
    struct Sweeps(AtomicUsize);
    impl Observer for Sweeps {
        fn begin(&self, _stage: &str, _total: u64) {
            self.0.fetch_add(1, Relaxed);
        }
    }
    for long in [INF, 1_000_000] {
        let sweeps = Arc::new(Sweeps::default());
        let mut prober = Prober::new(Values::Outcome, &Settings::new().observer(sweeps.clone())).unwrap();
        let positions = Vec::from_iter((1..20).map(|n| Position::new([long, long, n, n]).unwrap()));
        assert!(prober.answer_all(&positions).iter().all(Result::is_ok));
        assert_eq!(sweeps.0.load(Relaxed), 1);
    }
}

#[test]
fn a_period_that_was_published_as_4_is_384() {
    // A. Garg (2026) fits period 4 from q = 2348, to first rows of 3000. The start is from an independent solver.
    let tail = solve("4x56", Engine::Tails).tails().unwrap().tail(&[56, 55]).unwrap();
    assert!(matches!(tail.ending, Some(Ending::Periodic { start: 4140, .. })) && tail.period() == 384);
}

#[test]
fn a_run_that_outgrows_its_budget_keeps_its_tails() {
    let (folder, generator) = (tempfile::tempdir().unwrap(), || generator("4x60", Engine::Tails));
    let path = |name: &str| folder.path().join(name);
    let error = generator().settings(Settings::new().memory(7 << 19)).write(path("stopped")).unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("going on to the tail"), "{error}");
    assert!(generator().write(path("stopped")).unwrap().resumed);
    generator().write(path("fresh")).unwrap();
    for (number, start) in ["4x30", "5x12", "3x70"].into_iter().enumerate() {
        let (from, to) = (path(start), path(&number.to_string()));
        self::generator(start, Engine::Tails).write(&from).unwrap();
        generator().extend_from(from).write(&to).unwrap();
        assert!(std::fs::read(to).unwrap() == std::fs::read(path("fresh")).unwrap(), "from {start}");
    }
    assert!(std::fs::read(path("stopped")).unwrap() == std::fs::read(path("fresh")).unwrap());
}
