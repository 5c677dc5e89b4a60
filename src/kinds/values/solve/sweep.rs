//! One pass over an array of codes, on the layer loop.

use std::ops::Range;

use super::{
    algebra::Code,
    measure::Measure,
    rectangle::Rectangle,
    split::{Earlier, split},
};
use crate::{
    run::{Result, Run},
    sweep::{
        Workers,
        agenda::{Agenda, LayerWork, Tile},
        in_layers,
    },
};

/// The values in every batch that is packed, but the last.
pub(crate) const BATCH_VALUES: usize = 1 << 17;

/// A tile, and the part of the array that it fills.
pub(super) struct OwnedTile<'a, C> {
    pub first_rank: usize,
    /// What the rows under its top rows must fit, in its last position.
    pub lower_rows: Rectangle,
    pub codes: &'a mut [C],
}

/// A way to solve tiles. Each worker has a clone, with its own scratch space.
pub(super) trait TileMethod: Clone + Send + Sync {
    type Code: Code;
    /// What tiles hand on to later ones, besides their codes.
    type Carries: Send;
    /// What one worker takes at a time.
    type Task<'t>: Send;

    fn no_carries(&self) -> Self::Carries;

    /// Makes tasks of the `tiles` of one layer, which are in rank order.
    fn share_out<'t>(tiles: Vec<OwnedTile<'t, Self::Code>>, carries: &'t mut Self::Carries) -> Vec<Self::Task<'t>>;

    fn solve(&mut self, task: Self::Task<'_>, earlier: &Earlier<'_, Self::Code>);
}

/// What a sweep does, whatever its method.
pub(super) struct ValueSweep<'a, PackedBatch> {
    pub agenda: Agenda<'a, Rectangle>,
    pub codes: &'a mut [u8],
    pub measure: Measure,
    pub workers: usize,
    pub pack: &'a (dyn Fn(usize, &[u16]) -> Result<PackedBatch> + Sync),
    pub write: &'a mut (dyn FnMut(PackedBatch) -> Result<()> + Send),
    pub run: &'a Run,
}

/// What a worker does next. Packing shares the workers with solving.
enum Chore<Task> {
    Solve(Task),
    Pack(Range<usize>),
}

struct Workspace<M> {
    method: M,
    /// The batch that is being packed.
    values: Vec<u16>,
}

impl<PackedBatch: Send> ValueSweep<'_, PackedBatch> {
    pub fn follow<M: TileMethod>(mut self, method: M) -> Result<()> {
        let codes: &mut [M::Code] = bytemuck::cast_slice_mut(self.codes);
        let mut carries = method.no_carries();
        let next_layer = |workers: &Workers<'_, Workspace<M>>| {
            let Some(LayerWork { tiles, batches }) = self.agenda.next() else { return Ok(None) };
            let (own_codes, earlier) = split(codes, tiles.iter().map(|tile| tile.ranks.clone()));
            let tasks = M::share_out(tiles.iter().zip(own_codes).map(OwnedTile::new).collect(), &mut carries);
            let work = Vec::from_iter(batches.into_iter().map(Chore::Pack).chain(tasks.into_iter().map(Chore::Solve)));
            let packed = workers.solve(work, |work, Workspace { method, values }| match work {
                Chore::Solve(task) => {
                    method.solve(task, &earlier);
                    Ok(None)
                }
                Chore::Pack(ranks) => {
                    self.measure.decode(earlier.get(ranks.clone()), values);
                    (self.pack)(ranks.start, values).map(Some)
                }
            })?;
            self.run.observer().advance(tiles.iter().map(|tile| tile.ranks.len() as u64).sum());
            Ok(Some(packed))
        };
        let new_workspace = || Ok(Workspace { method: method.clone(), values: Vec::new() });
        let write = |packed: Vec<Option<PackedBatch>>| packed.into_iter().flatten().try_for_each(&mut *self.write);
        in_layers(self.run, self.workers, new_workspace, next_layer, write)
    }
}

impl<'a, C> OwnedTile<'a, C> {
    fn new((tile, codes): (&Tile<Rectangle>, &'a mut [C])) -> Self {
        Self { first_rank: tile.ranks.start, lower_rows: tile.detail, codes }
    }
}
