//! The lists of P-positions that later layers will read. They fill memory up to a budget, and then scratch files.

use std::{
    collections::BTreeMap,
    mem::take,
    path::{Path, PathBuf},
};

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

use crate::run::{Result, mapping::map_scratch_file};

/// The least words of a scratch file.
const FILE_WORDS: usize = 1 << 14;

/// The P-positions of one piece, in a form of its solver's own.
pub(crate) type List = Box<[u32]>;

#[derive(Default)]
enum ListSlot {
    #[default]
    Empty,
    InMemory(List),
    /// In one of the files of its last reader's [`Expiring`].
    OnDisk {
        file: u32,
        start: u32,
        words: u32,
    },
}

/// The lists that one layer is the last to read. They are dropped together.
#[derive(Default)]
struct Expiring {
    pieces: Vec<usize>,
    files: Vec<MmapMut>,
    /// The words in all the files, and those that the last has left.
    words: usize,
    spare_words: usize,
}

pub(super) struct LiveLists {
    /// By piece.
    slots: Vec<ListSlot>,
    /// By piece: the last layer that reads its list, or 0 if none does.
    last_readers: Vec<u32>,
    by_last_reader: BTreeMap<u32, Expiring>,
    /// The bytes that lists may still take in memory.
    room: u64,
    scratch_folder: PathBuf,
}

impl LiveLists {
    /// What a piece takes here, besides its list.
    pub const PIECE_BYTES: usize = size_of::<ListSlot>() + 4;

    pub(super) fn new(last_readers: Vec<u32>, memory: u64, scratch_folder: &Path) -> Self {
        let slots = last_readers.iter().map(|_| ListSlot::Empty).collect();
        Self {
            slots,
            last_readers,
            by_last_reader: BTreeMap::new(),
            room: memory,
            scratch_folder: scratch_folder.into(),
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, piece: usize) -> &[u32] {
        match self.slots[piece] {
            ListSlot::InMemory(ref list) => list,
            ListSlot::OnDisk { file, start, words } => {
                let file = &self.by_last_reader[&self.last_readers[piece]].files[file as usize];
                &cast_slice(file)[start as usize..][..words as usize]
            }
            ListSlot::Empty => unreachable!("a list is kept from its own layer to that of its last reader"),
        }
    }

    pub(super) fn has(&self, piece: usize) -> bool {
        !matches!(self.slots.get(piece), Some(ListSlot::Empty) | None)
    }

    /// Keeps each of `lists` until its last reader is done.
    pub(super) fn keep(&mut self, lists: Vec<(usize, List)>) -> Result<()> {
        for (piece, list) in lists {
            let expiring = self.by_last_reader.entry(self.last_readers[piece]).or_default();
            expiring.pieces.push(piece);
            self.slots[piece] = match self.room.checked_sub(size_of_val(&*list) as u64) {
                Some(room) => {
                    self.room = room;
                    ListSlot::InMemory(list)
                }
                None => expiring.spill(&list, &self.scratch_folder)?,
            };
        }
        Ok(())
    }

    /// Drops the lists that no layer after this one reads.
    pub(super) fn drop_after(&mut self, layer: usize) {
        for piece in self.by_last_reader.remove(&(layer as u32)).map(|expiring| expiring.pieces).unwrap_or_default() {
            if let ListSlot::InMemory(list) = take(&mut self.slots[piece]) {
                self.room += size_of_val(&*list) as u64;
            }
        }
    }

    /// Holds another process's list, or with `None` lets it go.
    pub(super) fn borrow(&mut self, piece: usize, list: Option<List>) {
        self.slots[piece] = list.map_or(ListSlot::Empty, ListSlot::InMemory);
    }
}

/// The lists as one tile sees them: those of earlier layers, and those of its own pieces so far.
pub(crate) struct TileLists<'a> {
    earlier: &'a LiveLists,
    first_piece: usize,
    own: Vec<List>,
}

impl<'a> TileLists<'a> {
    pub(super) fn new(earlier: &'a LiveLists, first_piece: usize) -> Self {
        Self { earlier, first_piece, own: Vec::new() }
    }

    /// The list of a piece that the tile [reads](super::Solver::for_each_read).
    #[inline(always)]
    pub fn get(&self, piece: usize) -> &[u32] {
        piece.checked_sub(self.first_piece).map_or_else(|| self.earlier.get(piece), |index| &self.own[index])
    }

    /// Adds that of the tile's next piece.
    pub fn push(&mut self, list: List) {
        self.own.push(list);
    }

    /// The tile's pieces that a later layer reads, each with its list.
    pub(super) fn into_read(self) -> Vec<(usize, List)> {
        (self.first_piece..).zip(self.own).filter(|&(piece, _)| self.earlier.last_readers[piece] > 0).collect()
    }
}

impl Expiring {
    fn spill(&mut self, list: &[u32], folder: &Path) -> Result<ListSlot> {
        if self.spare_words < list.len().max(1) {
            // Each file adds a quarter, so there are few, and little of the last is wasted.
            let words = (self.words / 4).clamp(FILE_WORDS, u32::MAX as usize).max(list.len());
            self.files.push(map_scratch_file(folder, 4 * words)?);
            self.words += words;
            self.spare_words = words;
        }
        let file = self.files.len() - 1;
        let words: &mut [u32] = cast_slice_mut(&mut self.files[file]);
        let start = words.len() - self.spare_words;
        words[start..][..list.len()].copy_from_slice(list);
        self.spare_words -= list.len();
        Ok(ListSlot::OnDisk { file: file as u32, start: start as u32, words: list.len() as u32 })
    }
}
