//! The full check catches three-row tables with one wrong fact, whose checksums and digest match.

use fastrand::Rng;

use crate::{
    file::{TableWriter, Totals},
    kinds::{
        common::{
            Check,
            periods::{Ending, Row},
        },
        three_rows::{
            codec::{digest, rows, states},
            query::StoredRows,
            terms::RowStates,
        },
    },
    run::{CpuPath, Result, Run, Settings},
    shape::Shape,
    tablebase::{Generator, Table, verify},
};

/// A sound table, taken apart.
struct Parts {
    table: Table,
    /// What checks its forgeries.
    run: Run,
    payloads: Vec<Vec<u8>>,
    rows: Vec<Row>,
}

impl Parts {
    fn new(last_row: u32) -> Self {
        let table = Generator::new(Shape::board(3, last_row.into()).unwrap()).solve().unwrap();
        let payloads = (0..table.container().blocks()).map(|block| table.container().payload(block).unwrap().to_vec());
        let payloads = payloads.collect();
        let rows = table.three_rows().unwrap().stored().rows(0..last_row + 1);
        Self { run: table.run().clone(), table, payloads, rows: rows.unwrap() }
    }

    fn stored(&self) -> &StoredRows {
        self.table.three_rows().unwrap().stored()
    }

    /// A table of these payloads, with the digest of these rows.
    fn with(&self, payloads: Vec<Vec<u8>>, rows: &[Row]) -> Result<Table> {
        let container = self.table.container();
        let extra_digest = rows.iter().map(digest).fold(0, u64::wrapping_add);
        let mut writer = TableWriter::temporary(container.spec())?;
        writer.append_all(payloads.iter().enumerate().map(|(block, payload)| (container.key(block), payload)))?;
        Table::new(writer.finish(Totals { extra_digest, ..Totals::default() })?, self.run.clone())
    }

    /// The table with one row changed, and all else made to match.
    fn with_row(&self, r: usize, edit: impl FnOnce(&mut Row)) -> Result<Table> {
        let mut payloads = self.payloads.clone();
        let mut all = self.rows.clone();
        edit(&mut all[r]);
        let among = |rows: &std::ops::Range<u32>| &all[rows.start as usize..rows.end as usize];
        for piece in &self.stored().index.firsts {
            let firsts: Vec<u32> = among(&piece.rows).iter().map(|row| row.first as u32).collect();
            payloads[piece.block] = rows::encode_firsts(&firsts).unwrap();
        }
        for piece in &self.stored().index.endings {
            payloads[piece.block] = rows::encode_endings(among(&piece.rows)).unwrap();
        }
        self.with(payloads, &all)
    }
}

#[track_caller]
fn assert_caught(forged: Result<Table>, how: &str) {
    let message = forged.and_then(|table| verify(&table, Check::Full)).expect_err(how).to_string();
    let by_the_rules = message.contains("is damaged") && !message.contains("checksum") && !message.contains("digest");
    assert!(by_the_rules, "{how}: {message}");
}

/// Other endings that a row might have had.
fn wrong_endings(ending: &Ending) -> Vec<Ending> {
    match ending.clone() {
        Ending::Ends { q } => vec![Ending::Ends { q: q + 1 }, Ending::Periodic { start: q, offsets: vec![1] }],
        Ending::Periodic { start, offsets } => {
            let last = offsets[offsets.len() - 1];
            let mut raised = offsets.clone();
            raised[0] += 1;
            vec![
                Ending::Ends { q: start },
                Ending::Periodic { start, offsets: raised },
                // Right for some periods, and wrong only long after the last column that was solved.
                Ending::Periodic { start, offsets: [offsets.repeat(200), vec![last + 1]].concat() },
                Ending::Periodic {
                    start: start.max(1) - 1,
                    offsets: [&[last], &offsets[..offsets.len() - 1]].concat(),
                },
            ]
        }
    }
}

#[test]
fn any_one_wrong_first_value_or_ending_is_caught() {
    // Row 120 has the period 2.
    let parts = Parts::new(125);
    verify(&parts.with_row(0, |_| {}).unwrap(), Check::Full).expect("a forgery must differ by its edit alone");
    for Row { r, ending, .. } in &parts.rows {
        assert_caught(parts.with_row(*r as usize, |row| row.first += 1), &format!("the first value of row {r}"));
        for wrong in wrong_endings(ending).into_iter().filter(|wrong| wrong != ending) {
            let how = format!("row {r} with {wrong:?} for {ending:?}");
            assert_caught(parts.with_row(*r as usize, |row| row.ending = wrong), &how);
        }
    }
}

#[test]
fn a_wrong_row_or_checkpoint_is_caught_on_every_cpu_path() {
    let mut parts = Parts::new(1500);
    let mut random = Rng::with_seed(10);
    let values: u64 = parts.rows.iter().map(|row| row.ending.column() + 1 - row.r).sum();
    for path in CpuPath::available() {
        parts.run = Run::new(&Settings::new().cpu(path.cpu())).unwrap();
        assert_eq!(verify(&parts.with_row(0, |_| {}).unwrap(), Check::Full).unwrap().positions, values);
        assert_wrong_rows_are_caught(&parts, &mut random);
        assert_wrong_checkpoints_are_caught(&parts, &mut random);
    }
}

/// These rows are long enough for vectors to take most of their columns.
fn assert_wrong_rows_are_caught(parts: &Parts, random: &mut Rng) {
    let ending_row = (random.usize(1000..1400)..).find(|&r| parts.rows[r].ending.offsets().is_empty()).unwrap();
    assert_caught(parts.with_row(ending_row, |row| row.reach -= 1), "a short reach");
    for shift in [-150, 150] {
        let moved = |row: &mut Row| row.ending = Ending::Ends { q: row.ending.column().wrapping_add_signed(shift) };
        assert_caught(parts.with_row(ending_row, moved), "an ending that is far off");
    }
    for r in [random.usize(1000..1500), 1500] {
        assert_caught(parts.with_row(r, |row| row.first -= 1), &format!("the first value of row {r}"));
        assert_caught(parts.with_row(r, |row| row.ending = wrong_endings(&row.ending).remove(0)), &format!("row {r}"));
    }
}

fn assert_wrong_checkpoints_are_caught(parts: &Parts, random: &mut Rng) {
    assert!(!parts.stored().index.checkpoints.is_empty());
    for checkpoint in &parts.stored().index.checkpoints {
        let piece = random.choice(&checkpoint.pieces).unwrap();
        let mut payloads = parts.payloads.clone();
        let payload = &mut payloads[piece.block];
        let mut stored = states::decode(payload, piece.rows.clone(), checkpoint.column).unwrap();
        let packed: Vec<_> = stored.words.iter_mut().filter(|word| **word != RowStates::LISTED).collect();
        *random.choice(packed).unwrap() ^= 1 << random.u32(..64);
        *payload = states::encode(&stored, states::horizon(payload).unwrap()).unwrap();
        assert_caught(parts.with(payloads, &parts.rows), &format!("the checkpoint at column {}", checkpoint.column));
    }
}

#[test]
fn a_wrong_horizon_is_caught() {
    let parts = Parts::new(12);
    let mut payloads = parts.payloads.clone();
    payloads.last_mut().unwrap()[0] += 1;
    assert_caught(parts.with(payloads, &parts.rows), "the horizon");
}
