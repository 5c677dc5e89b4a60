//! Makes a header's counts and digests match its blocks, so that a changed block reaches the
//! checks by the rules.

use std::path::Path;

use chomp_tablebase::{
    Engine, Values,
    internal::{
        position::three_rows::{Row, last_row},
        table::{
            Container, RankedTable, Tally,
            three_rows::{Index, digest, rows},
            values,
        },
    },
};

use crate::image::{Image, word};

/// `None` if the blocks cannot be read.
pub fn digests(image: &mut Image) -> Option<()> {
    let container = Container::from_bytes(image.to_bytes(), Path::new("input")).ok()?;
    let totals = match container.spec().engine {
        Engine::Sieve => of_ranks(&RankedTable::new(container).ok()?)?,
        _ => [0, 0, of_rows(&container)?],
    };
    image.header[word::P_POSITIONS..].copy_from_slice(&totals);
    Some(())
}

fn of_ranks(table: &RankedTable) -> Option<[u64; 3]> {
    let (container, mut tally, mut values_digest) = (table.container(), Tally::default(), 0u64);
    for block in 0..container.blocks() {
        let (mut ranks, mut stored) = (Vec::new(), Vec::new());
        table.p_ranks(block, &mut ranks).ok()?;
        tally = tally.merge(Tally::of(&ranks));
        if container.spec().values != Values::Outcome {
            values::decode(container.payload(block).ok()?, table.span(block), &mut stored).ok()?;
            values_digest = values_digest.wrapping_add(values::digest(container.key(block), &stored));
        }
    }
    Some([tally.count, tally.digest, values_digest])
}

fn of_rows(container: &Container) -> Option<u64> {
    let index = Index::read(container, last_row(container.spec().board).ok()?).ok()?;
    let (mut firsts, mut endings) = (Vec::new(), Vec::new());
    for piece in index.firsts {
        firsts.extend(rows::decode_firsts(container.payload(piece.block).ok()?, piece.rows).ok()?);
    }
    for piece in index.endings {
        endings.extend(rows::decode_endings(container.payload(piece.block).ok()?, piece.rows).ok()?);
    }
    let row = |(r, (first, (ending, reach))): (u64, (u32, _))| digest(&Row { r, first: first.into(), ending, reach });
    Some((0..).zip(firsts.into_iter().zip(endings)).map(row).fold(0, u64::wrapping_add))
}
