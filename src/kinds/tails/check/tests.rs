//! Tables whose checksums and digest were made to fit a fault.

use std::sync::Arc;

use crate::{
    Check, Engine, ErrorKind, Generator, Table,
    file::{TableWriter, Totals},
    kinds::tails::{
        codec::{BLOCK_TAILS, encode},
        terms::Offsets,
    },
    run::Result,
    tablebase::verify,
};

/// Checks a copy of `table` in which one `tail` has the lead and the period that `change` makes of its own.
fn check_forged(table: &Table, tail: &[u64], change: impl Fn(&mut Vec<u16>, &mut Vec<u16>)) -> Result<()> {
    let stored = table.tails()?.stored();
    let mut all = Vec::from_iter((0..stored.count()).map(|rank| Arc::new(stored.offsets(rank).unwrap())));
    let forged = &mut all[stored.tails.rank(tail)];
    let mut lead = forged.lead().to_vec();
    let mut cycle = forged.cycle().to_vec();
    change(&mut lead, &mut cycle);
    *forged = Arc::new(Offsets::new(tail[0], [lead, cycle.clone()].concat(), cycle.len()));
    let mut writer = TableWriter::temporary(stored.container.spec())?;
    let mut totals = Totals::default();
    for (number, block) in all.chunks(BLOCK_TAILS).enumerate() {
        let (payload, digest) = encode(number, block)?;
        writer.append((number * BLOCK_TAILS) as u64, &payload)?;
        totals.extra_digest = totals.extra_digest.wrapping_add(digest);
    }
    verify(&Table::new(writer.finish(totals)?, table.run().clone())?, Check::Full).map(drop)
}

#[test]
fn the_full_check_finds_any_change_to_any_tail() {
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
    let table = Generator::new("4x7".parse().unwrap()).engine(Engine::Tails).solve().unwrap();
    check_forged(&table, &[3, 2], |_, _| {}).unwrap();
    let stored = table.tails().unwrap().stored();
    for rank in 0..stored.count() {
        let tail = stored.tails.rows(rank);
        let own = stored.offsets(rank).unwrap();
        for (number, change) in changes.iter().enumerate() {
            let mut lead = own.lead().to_vec();
            let mut cycle = own.cycle().to_vec();
            change(&mut lead, &mut cycle);
            if (&lead[..], &cycle[..]) != (own.lead(), own.cycle()) {
                let kind = check_forged(&table, &tail, change).map_err(|error| error.kind());
                assert_eq!(kind, Err(ErrorKind::Damaged), "change {number} of {tail:?}");
            }
        }
    }
}

#[test]
fn a_period_that_only_fits_a_long_stretch_is_no_proof() {
    let table = Generator::new("4x20".parse().unwrap()).engine(Engine::Tails).solve().unwrap();
    let stored = table.tails().unwrap().stored();
    // The last such tail has the fewest parents, so only its own proof can fail.
    let long = (0..stored.count()).rfind(|&rank| stored.offsets(rank).unwrap().cycle().len() > 1).unwrap();
    let forged = check_forged(&table, &stored.tails.rows(long), |lead, cycle| {
        lead.extend(cycle.repeat(5000));
        cycle.truncate(1);
        cycle[0] += u16::from(lead.last() == cycle.last());
    });
    assert!(forged.unwrap_err().to_string().contains("does not follow the rules"));
}
