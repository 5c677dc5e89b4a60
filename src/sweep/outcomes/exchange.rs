//! What several processes tell one another between two batches.
//!
//! Each layer is divided among them by rank, so that a tile's *owner* follows from its first rows, and most moves stay
//! with one owner. The owner solves the tile and keeps its lists. Only the first process has any file, so that one
//! reads the tiles that are stored already, and hands their lists to their owners.

use std::mem::take;

use super::{
    lists::{List, LiveLists},
    packing::PackedTile,
    tiling::Tiling,
};
use crate::{
    file::{Tally, compressed::Block},
    run::{
        Result,
        cluster::{
            Link,
            wire::{Message, Reader, garbled},
        },
    },
};

/// A list on its way is copied twice, so only a part of them is on its way at once.
const ANSWER_ROUNDS: usize = 5;

/// The processes that share a sweep.
pub(crate) struct Peers<'a> {
    pub link: &'a mut Link,
    /// How many each has. All must give the same counts, since the owners follow from them.
    pub workers: Vec<usize>,
}

pub(super) struct Exchange<'a> {
    link: &'a mut Link,
    tiling: &'a Tiling,
    /// By tile.
    owners: Vec<u32>,
    is_stored: Vec<u8>,
    /// The pieces of other owners whose lists the present batch reads here, in order.
    borrowed: Vec<usize>,
}

impl<'a> Exchange<'a> {
    /// Every process has the same `tiling`, but only the first knows which tiles are stored.
    pub fn start(peers: Peers<'a>, tiling: &'a Tiling, is_stored: impl Fn(usize) -> bool) -> Result<Self> {
        let Peers { link, workers } = peers;
        let mut messages = link.blank_messages();
        if link.me() == 0 {
            let flags = Vec::from_iter((0..tiling.len()).map(|tile| u8::from(is_stored(tile))));
            messages.iter_mut().for_each(|message| message.0.extend(&flags));
        }
        let is_stored = link.swap(messages)?.swap_remove(0);
        if is_stored.len() != tiling.len() {
            return Err(garbled());
        }
        Ok(Self { link, tiling, owners: owners(tiling, &workers), is_stored, borrowed: Vec::new() })
    }

    fn owner_of_piece(&self, piece: usize) -> usize {
        self.owners[self.tiling.tile_of_piece(piece)] as usize
    }

    /// Leaves in `tiles` those of a batch that this process solves, and borrows the lists that they read.
    pub fn borrow_lists(
        &mut self,
        tiles: &mut Vec<usize>,
        for_each_read: impl Fn(usize, &mut dyn FnMut(usize)),
        lists: &mut LiveLists,
    ) -> Result<()> {
        let me = self.link.me();
        tiles.retain(|&tile| me == if self.is_stored[tile] == 0 { self.owners[tile] as usize } else { 0 });
        let mut wanted = Vec::new();
        for &tile in tiles.iter().filter(|&&tile| self.is_stored[tile] == 0) {
            for_each_read(tile, &mut |piece| wanted.push(piece));
        }
        wanted.sort_unstable();
        wanted.dedup();
        wanted.retain(|&piece| self.owner_of_piece(piece) != me);
        // Every batch reads the lists that deep bites lead to. Keeping them saves over half of the traffic.
        for piece in self.borrowed.iter().filter(|piece| wanted.binary_search(piece).is_err()) {
            lists.borrow(*piece, None);
        }
        self.borrowed = wanted;

        let mut requests = self.link.blank_messages();
        for &piece in self.borrowed.iter().filter(|&&piece| !lists.has(piece)) {
            requests[self.owner_of_piece(piece)].number(piece as u64);
        }
        let requests = self.link.swap(requests)?;
        (0..ANSWER_ROUNDS).try_for_each(|round| self.answer(&requests, round, lists))
    }

    /// Lends the lists that the others' `requests` name for this `round`, and takes those that are lent in turn.
    fn answer(&mut self, requests: &[Vec<u8>], round: usize, lists: &mut LiveLists) -> Result<()> {
        let mut answers = self.link.blank_messages();
        for (request, answer) in requests.iter().zip(&mut answers) {
            let mut request = Reader(request);
            while !request.is_empty() {
                let piece = request.number()? as usize;
                if !lists.has(piece) {
                    return Err(garbled());
                }
                if piece % ANSWER_ROUNDS == round {
                    answer.number(piece as u64).words(lists.get(piece));
                }
            }
        }
        for answer in self.link.swap(answers)? {
            let mut answer = Reader(&answer);
            while !answer.is_empty() {
                lists.borrow(answer.number()? as usize, Some(answer.words()?));
            }
        }
        Ok(())
    }

    /// Ends a batch: sends what is `packed` to the first process, and each of the `new_lists` to its owner. Returns what
    /// the others have packed.
    pub fn deliver(
        &mut self,
        packed: &mut Vec<PackedTile>,
        new_lists: &mut Vec<(usize, List)>,
    ) -> Result<Vec<PackedTile>> {
        let mut messages = self.link.blank_messages();
        if self.link.me() > 0 {
            take(packed).iter().for_each(|packed| write_packed(packed, &mut messages[0]));
            let from_first = self.link.swap(messages)?.swap_remove(0);
            let mut from_first = Reader(&from_first);
            while !from_first.is_empty() {
                new_lists.push((from_first.number()? as usize, from_first.words()?));
            }
            return Ok(Vec::new());
        }
        for (piece, list) in new_lists.extract_if(.., |&mut (piece, _)| self.owner_of_piece(piece) > 0) {
            messages[self.owner_of_piece(piece)].number(piece as u64).words(&list);
        }
        let mut from_others = Vec::new();
        for message in self.link.swap(messages)? {
            let mut message = Reader(&message);
            while !message.is_empty() {
                from_others.push(read_packed(&mut message)?);
            }
        }
        Ok(from_others)
    }
}

/// Gives each process a run of each layer, with a share of its ranks that matches its share of the `threads`.
fn owners(tiling: &Tiling, threads: &[usize]) -> Vec<u32> {
    let size = |tile: u32| tiling.ranks(tile as usize).end - tiling.ranks(tile as usize).start;
    let by_thread =
        Vec::from_iter((0..).zip(threads).flat_map(|(process, &count)| std::iter::repeat_n(process, count)));
    let mut owners = vec![0; tiling.len()];
    for tiles in tiling.by_layer() {
        let total: u64 = tiles.iter().copied().map(size).sum();
        let mut before = 0;
        for tile in tiles {
            let middle = u128::from(before + size(tile) / 2);
            owners[tile as usize] = by_thread[(middle * by_thread.len() as u128 / u128::from(total)) as usize];
            before += size(tile);
        }
    }
    owners
}

fn write_packed(packed: &PackedTile, message: &mut Message) {
    message.number(packed.tile as u64).number(packed.tally.count).number(packed.tally.digest);
    message.number(packed.blocks.len() as u64);
    for block in &packed.blocks {
        message.number(block.key).bytes(&block.payload);
    }
}

fn read_packed(message: &mut Reader<'_>) -> Result<PackedTile> {
    let tile = message.number()? as usize;
    let tally = Tally { count: message.number()?, digest: message.number()? };
    let mut blocks = Vec::new();
    for _ in 0..message.number()? {
        blocks.push(Block { key: message.number()?, payload: message.bytes()?.to_vec() });
    }
    Ok(PackedTile { tile, tally, blocks, shared: Vec::new() })
}
