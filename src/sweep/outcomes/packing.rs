//! How a worker readies the P ranks of its tile for the table.

use std::ops::Range;

use super::tiling::Tiling;
use crate::{
    file::{
        DenseFile, DensePart, StoredRanks, Tally,
        compressed::{self, Block},
    },
    run::{Result, Run, cluster::wire::garbled, vector::dispatch},
    sweep::layers::Workers,
};

/// Keeps only some of the rising ranks.
type Sift<'a> = &'a (dyn Fn(&mut Vec<u64>) + Sync);

/// What becomes of the P ranks.
pub(crate) enum Packing<'a> {
    /// They are packed into blocks, but for those that the work file has.
    Blocks {
        written: Option<&'a StoredRanks<'a>>,
    },
    /// Some are packed into blocks.
    Sifted(Sift<'a>),
    Dense(&'a mut DenseFile),
}

/// What a tile adds to the results.
pub(super) struct PackedTile {
    pub tile: usize,
    pub tally: Tally,
    pub blocks: Vec<Block>,
    /// In a dense table, the P ranks in the bytes that the tile shares with its neighbours.
    pub shared: Vec<u64>,
}

/// All that it takes to pack one tile.
pub(super) struct Packer<'a> {
    pub tile: usize,
    pub span: Range<u64>,
    way: Way<'a>,
}

enum Way<'a> {
    Blocks { written: Option<&'a StoredRanks<'a>> },
    Sifted(Sift<'a>),
    Dense(DensePart<'a>),
}

impl Packing<'_> {
    /// One for each of the rising `tiles`.
    pub(super) fn packers(&mut self, tiling: &Tiling, tiles: &[usize]) -> Vec<Packer<'_>> {
        let packer = |(&tile, way)| Packer { tile, span: tiling.ranks(tile), way };
        match self {
            &mut Self::Blocks { written } => {
                tiles.iter().map(|tile| (tile, Way::Blocks { written })).map(packer).collect()
            }
            &mut Self::Sifted(sift) => tiles.iter().map(|tile| (tile, Way::Sifted(sift))).map(packer).collect(),
            Self::Dense(file) => {
                let parts = file.parts(tiles.iter().map(|&tile| tiling.ranks(tile)));
                tiles.iter().zip(parts.into_iter().map(Way::Dense)).map(packer).collect()
            }
        }
    }

    /// Takes the tiles that other processes have packed whole into blocks, and packs again those that need another form.
    pub(super) fn adopt<W: Send>(
        &mut self,
        tiling: &Tiling,
        packed: Vec<PackedTile>,
        workers: &Workers<'_, W>,
        run: &Run,
    ) -> Result<Vec<PackedTile>> {
        let (mut ready, mut unready): (Vec<_>, Vec<_>) = packed.into_iter().partition(|packed| match self {
            Self::Blocks { written } => written.is_none_or(|written| !written.covers_any(&tiling.ranks(packed.tile))),
            Self::Sifted(_) => true,
            Self::Dense(_) => false,
        });
        unready.sort_unstable_by_key(|packed| packed.tile);
        let tiles = Vec::from_iter(unready.iter().map(|packed| packed.tile));
        let jobs = Vec::from_iter(self.packers(tiling, &tiles).into_iter().zip(unready));
        ready.extend(workers.solve(jobs, |(packer, packed), _| {
            let mut ranks = Vec::new();
            for block in packed.blocks {
                block.unpack(&mut ranks).map_err(|_| garbled())?;
            }
            packer.pack(&mut ranks, run)
        })?);
        Ok(ready)
    }

    /// In a dense table, fills in the bytes that tiles share, and gives each block that is now whole its checksum.
    pub(super) fn merge<W: Send>(
        &mut self,
        tiling: &Tiling,
        packed: &[PackedTile],
        workers: &Workers<'_, W>,
    ) -> Result<()> {
        let Self::Dense(file) = self else { return Ok(()) };
        let whole =
            Vec::from_iter(packed.iter().flat_map(|packed| file.merge(tiling.ranks(packed.tile), &packed.shared)));
        workers.solve(file.unsealed(&whole), |block, _| {
            block.seal();
            Ok(())
        })?;
        Ok(())
    }
}

impl Packer<'_> {
    pub fn pack(self, ranks: &mut Vec<u64>, run: &Run) -> Result<PackedTile> {
        let Self { tile, span, way } = self;
        let mut blocks = Vec::new();
        let mut shared = Vec::new();
        let unwritten = match way {
            Way::Blocks { written: Some(written) } => written.gaps(span),
            Way::Blocks { written: None } => vec![span],
            Way::Sifted(sift) => {
                sift(ranks);
                vec![span]
            }
            Way::Dense(part) => {
                shared = part.fill(ranks);
                Vec::new()
            }
        };
        dispatch(
            run.cpu(),
            #[inline(always)]
            || {
                for span in unwritten {
                    compressed::pack(span, ranks, &mut blocks)?;
                }
                Ok(PackedTile { tile, tally: Tally::of(ranks), blocks, shared })
            },
        )
    }
}
