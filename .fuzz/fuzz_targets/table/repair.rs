//! Makes a header's counts and digests match its blocks, so that a changed block reaches the
//! checks by the rules. The digests are those of docs/format.md and the pages that it links to.

use chomp_tablebase::{Filter, Position, Ranks, Result, Table, Values};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::image::{Image, word};

const VALUES_IN_A_BLOCK: usize = 16_384;

pub fn digests(image: &mut Image, table: &Table) -> Result<()> {
    let totals = if table.three_rows().is_ok() { [0, 0, of_rows(table)?] } else { of_ranks(table)? };
    image.header[word::P_POSITIONS..].copy_from_slice(&totals);
    Ok(())
}

fn mix(x: u64) -> u64 {
    let x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

fn of_ranks(table: &Table) -> Result<[u64; 3]> {
    let board = table.shape().min(table.shape().transposed());
    let (ranks, mut count, mut digest) = (Ranks::new(board)?, 0, 0u64);
    for batch in table.positions(board, Filter::P)? {
        for rows in batch?.lengths().chunks(board.rows() as usize) {
            (count, digest) = (count + 1, digest.wrapping_add(mix(ranks.rank(&Position::new(rows)?)?)));
        }
    }
    if table.values() == Values::Outcome {
        return Ok([count, digest, 0]);
    }
    // Rank 0 has the value 0.
    let mut bytes = vec![0; 2];
    for batch in table.positions(board, Filter::All)? {
        bytes.extend(batch?.values().iter().flat_map(|&value| (value as u16).to_le_bytes()));
    }
    let blocks = bytes.chunks(2 * VALUES_IN_A_BLOCK).zip((0..).step_by(VALUES_IN_A_BLOCK));
    Ok([count, digest, blocks.map(|(block, key)| xxh3_64_with_seed(block, key)).fold(0, u64::wrapping_add)])
}

fn of_rows(table: &Table) -> Result<u64> {
    table.three_rows()?.rows().try_fold(0u64, |sum, row| {
        let row = row?;
        let head = [row.r, row.first, row.ending.offsets().len() as u64, row.ending.column()];
        let numbers = head.iter().chain(row.ending.offsets());
        Ok(sum.wrapping_add(numbers.fold(0, |hash: u64, &number| mix(hash.wrapping_add(number).wrapping_add(1)))))
    })
}
