//! Tables whose checksums and digest were made to fit a fault.

use std::sync::Arc;

use crate::{
    Check, Engine, ErrorKind, Generator, Table, Values,
    file::{TableWriter, Totals},
    kinds::tails::{
        codec::encode,
        offsets::Offsets,
        terms::{BLOCK_TAILS, Pair},
    },
    run::Result,
    tablebase::verify,
};

/// The lead and the period of `pair`.
fn parts(table: &Table, pair: Pair) -> (Vec<u16>, Vec<u16>) {
    let offsets = table.tails().unwrap().stored().offsets(pair).unwrap();
    let mut lead = Vec::new();
    offsets.append_to(0..offsets.lead(), &mut lead);
    (lead, offsets.cycle())
}

/// Checks a copy of `table` in which the `forged` pair has the lead and the period that `change` makes of its own.
fn check_forged(table: &Table, forged: Pair, change: impl Fn(&mut Vec<u16>, &mut Vec<u16>)) -> Result<()> {
    let stored = table.tails()?.stored();
    let offsets = |pair: Pair| {
        let (mut lead, mut cycle) = parts(table, pair);
        if pair == forged {
            change(&mut lead, &mut cycle);
        }
        Arc::new(Offsets::new(stored.tails.rows(pair.rank)[0], &[lead, cycle.clone()].concat(), cycle.len()))
    };
    let mut writer = TableWriter::temporary(stored.container.spec())?;
    let mut totals = Totals::default();
    for place in (0..stored.container.blocks()).map(|block| block * BLOCK_TAILS) {
        let first = stored.tails.pair_at(place);
        let (payload, digest) = encode(first, &Vec::from_iter(stored.tails.block_from(first).map(offsets)))?;
        writer.append(place as u64, &payload)?;
        totals.extra_digest = totals.extra_digest.wrapping_add(digest);
    }
    verify(&Table::new(writer.finish(totals)?, table.run().clone())?, Check::Full).map(drop)
}

#[test]
fn the_full_check_finds_any_change_to_any_pair() {
    type Change = fn(&mut Vec<u16>, &mut Vec<u16>);
    let changes: [Change; 7] = [
        |lead, cycle| lead.iter_mut().chain(cycle).take(1).for_each(|offset| *offset += 1),
        |lead, cycle| lead.iter_mut().chain(cycle).rev().take(1).for_each(|offset| *offset ^= 1),
        |lead, cycle| {
            lead.clear();
            cycle.clear();
        },
        |lead, cycle| {
            *lead = vec![0];
            cycle.clear();
        },
        |lead, _| lead.truncate(lead.len().saturating_sub(1)),
        |lead, cycle| lead.extend_from_slice(cycle),
        |_, cycle| cycle.extend_from_within(..),
    ];
    let tails = |board: &str| Generator::new(board.parse().unwrap()).engine(Engine::Tails);
    for generator in [tails("4x7"), tails("4x2").values(Values::Grundy).max_value(7)] {
        let table = generator.solve().unwrap();
        check_forged(&table, Pair::outcomes(0), |_, _| {}).unwrap();
        let stored = table.tails().unwrap().stored();
        for pair in (0..stored.count()).map(|index| stored.pair(index)) {
            for (number, change) in changes.iter().enumerate() {
                let (mut lead, mut cycle) = parts(&table, pair);
                change(&mut lead, &mut cycle);
                if (lead, cycle) != parts(&table, pair) {
                    let kind = check_forged(&table, pair, change).map_err(|error| error.kind());
                    assert_eq!(kind, Err(ErrorKind::Damaged), "change {number} of {pair:?}");
                }
            }
        }
    }
}

#[test]
fn a_period_that_only_fits_a_long_stretch_is_no_proof() {
    let table = Generator::new("4x20".parse().unwrap()).engine(Engine::Tails).solve().unwrap();
    let stored = table.tails().unwrap().stored();
    // The last such tail has the fewest parents, so only its own proof can fail.
    let long =
        (0..stored.count()).map(Pair::outcomes).rfind(|&pair| stored.offsets(pair).unwrap().period() > 1).unwrap();
    let forged = check_forged(&table, long, |lead, cycle| {
        lead.extend(cycle.repeat(5000));
        cycle.truncate(1);
        cycle[0] += u16::from(lead.last() == cycle.last());
    });
    assert!(forged.unwrap_err().to_string().contains("does not follow the rules"));
}
