//! The tiles of a solver, and the order in which they are solved and written.

use std::ops::Range;

/// Tiles in the order of their ranks. It must depend on no setting, since it decides the bytes of the table.
pub(crate) struct Tiling {
    /// The first rank and the first piece of each tile, and then the ends of all.
    ranks: Vec<u64>,
    pieces: Vec<usize>,
    layers: Vec<u32>,
}

/// Some tiles of one layer, in the order of their blocks in the table.
pub(super) struct TileBatch {
    pub tiles: Vec<usize>,
    /// The layer, if these are its last.
    pub layer_ended: Option<usize>,
}

impl Tiling {
    /// What a tile takes here and in [`Self::batches`].
    pub const TILE_BYTES: usize = 28;

    pub fn with_capacity(tiles: usize) -> Self {
        let mut ranks = Vec::with_capacity(tiles + 1);
        let mut pieces = Vec::with_capacity(tiles + 1);
        ranks.push(0);
        pieces.push(0);
        Self { ranks, pieces, layers: Vec::with_capacity(tiles) }
    }

    /// Adds the next tile, which has so many `pieces`, and ends before the rank `end`.
    pub fn push(&mut self, end: u64, pieces: usize, layer: usize) {
        self.pieces.push(self.piece_count() + pieces);
        self.ranks.push(end);
        self.layers.push(layer as u32);
    }

    pub fn len(&self) -> usize {
        self.layers.len()
    }

    pub fn positions(&self) -> u64 {
        self.ranks[self.len()]
    }

    pub fn piece_count(&self) -> usize {
        self.pieces[self.len()]
    }

    #[inline]
    pub fn ranks(&self, tile: usize) -> Range<u64> {
        self.ranks[tile]..self.ranks[tile + 1]
    }

    #[inline]
    pub fn pieces(&self, tile: usize) -> Range<usize> {
        self.pieces[tile]..self.pieces[tile + 1]
    }

    pub fn layer(&self, tile: usize) -> usize {
        self.layers[tile] as usize
    }

    pub fn tile_of_piece(&self, piece: usize) -> usize {
        self.pieces.partition_point(|&first| first <= piece) - 1
    }

    /// The tiles of each layer, in the order of their ranks.
    pub(super) fn by_layer(&self) -> Vec<Vec<u32>> {
        let mut layers = vec![Vec::new(); self.layers.iter().max().map_or(0, |&last| last as usize + 1)];
        for (tile, &layer) in self.layers.iter().enumerate() {
            layers[layer as usize].push(tile as u32);
        }
        layers
    }

    /// All the tiles, layer by layer, at `most` so many at a time.
    ///
    /// Within a layer they go by their index there with its bits reversed. So a batch of any size is spread evenly over
    /// its layer, and has work for every process.
    pub(super) fn batches(&self, most: usize) -> impl Iterator<Item = TileBatch> + use<> {
        self.by_layer().into_iter().enumerate().flat_map(move |(layer, tiles)| {
            let bits = tiles.len().next_power_of_two().ilog2();
            let indices = (0..1usize << bits).map(|index| index.reverse_bits().unbounded_shr(usize::BITS - bits));
            let order = Vec::from_iter(indices.filter_map(|index| Some(*tiles.get(index)? as usize)));
            let count = order.len().div_ceil(most);
            (0..count).map(move |batch| TileBatch {
                tiles: order[batch * order.len() / count..(batch + 1) * order.len() / count].to_vec(),
                layer_ended: (batch + 1 == count).then_some(layer),
            })
        })
    }
}
