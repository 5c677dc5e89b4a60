//! The open rows, in *bundles* of consecutive ones, and their way through some panels.

use std::collections::VecDeque;

use super::{
    masks::{HEIGHT, Masks, drift},
    panel::{Panel, WIDTH},
    patches::{Drifts, Patches},
    states::Firsts,
};
use crate::{
    kinds::{common::periods::Row, three_rows::terms::FreeValues},
    run::{Result, vector::Lanes},
};

struct Bundle {
    first_row: u32,
    /// The first column that any of its endings speaks of. The plain step takes the one before it, and all later ones.
    first_ending: u32,
    /// The state of each row, unless it has `masks`.
    listed: Vec<FreeValues>,
    masks: Option<Masks>,
}

impl Bundle {
    fn mask(&mut self, drift: u32, firsts: &Firsts) {
        let Ok(states) = self.listed[..].try_into() else { return };
        self.masks = Masks::new(self.first_row, states, drift, firsts);
        if self.masks.is_some() {
            self.listed = Vec::new();
        }
    }

    fn list(&mut self, drift: u32, firsts: &Firsts) -> &mut Vec<FreeValues> {
        if let Some(masks) = self.masks.take() {
            self.listed = masks.states(self.first_row, drift, firsts).into();
        }
        &mut self.listed
    }
}

/// The consecutive rows whose endings are not yet confirmed, in their states before some column.
pub(super) struct OpenRows<'a> {
    firsts: &'a Firsts,
    /// That column, a multiple of [`WIDTH`].
    column: u32,
    drift: u32,
    bundles: VecDeque<Bundle>,
    patches: Box<Patches>,
}

impl<'a> OpenRows<'a> {
    pub fn new(column: u32, firsts: &'a Firsts) -> Self {
        Self { firsts, column, drift: drift(column), bundles: VecDeque::new(), patches: Box::default() }
    }

    pub fn column(&self) -> u32 {
        self.column
    }

    pub fn is_empty(&self) -> bool {
        self.bundles.is_empty()
    }

    /// Adds the next row.
    pub fn push(&mut self, row: &Row, free: FreeValues) {
        if self.bundles.back().is_none_or(|last| last.masks.is_some() || last.listed.len() == HEIGHT) {
            let listed = Vec::with_capacity(HEIGHT);
            self.bundles.push_back(Bundle { first_row: row.r as u32, first_ending: u32::MAX, listed, masks: None });
        }
        let last = self.bundles.back_mut().expect("one was added");
        last.first_ending = last.first_ending.min(row.ending.column() as u32);
        last.listed.push(free);
        // At once, since lists take several times the memory.
        last.mask(self.drift, self.firsts);
    }

    /// The oldest row, and its state.
    pub fn first(&mut self) -> Option<(u32, &FreeValues)> {
        let bundle = self.bundles.front_mut()?;
        Some((bundle.first_row, &bundle.list(self.drift, self.firsts)[0]))
    }

    pub fn remove_first(&mut self) {
        let Some(bundle) = self.bundles.front_mut() else { return };
        bundle.list(self.drift, self.firsts).remove(0);
        bundle.first_row += 1;
        if bundle.listed.is_empty() {
            self.bundles.pop_front();
        }
    }

    /// Takes out the newest row, with its state.
    pub fn pop(&mut self) -> Option<(u32, FreeValues)> {
        let bundle = self.bundles.back_mut()?;
        let free = bundle.list(self.drift, self.firsts).pop()?;
        let r = bundle.first_row + bundle.listed.len() as u32;
        if bundle.listed.is_empty() {
            self.bundles.pop_back();
        }
        Some((r, free))
    }

    /// Takes the rows through `panels`, which are the next ones, and no more than there are lanes. Where vectors cannot,
    /// `plainly` takes one row through one panel. Returns how many values the vectors took.
    pub fn pass<L: Lanes>(
        &mut self,
        lanes: L,
        panels: &mut [Panel],
        plainly: &mut dyn FnMut(u32, &mut FreeValues, &mut Panel) -> Result<()>,
    ) -> Result<u64> {
        let Self { firsts, bundles, patches, .. } = self;
        let drifts: Vec<_> = panels.iter().map(Drifts::of).collect();
        let mut values = 0;
        // Each panel is one bundle behind the one before it, so no patch of a turn needs another.
        for turn in 0..bundles.len() + panels.len() - 1 {
            let busy = (turn + 1).saturating_sub(bundles.len())..panels.len().min(turn + 1);
            let done = lanes.enter(
                #[inline(always)]
                || {
                    let mut loaded = 0;
                    for lane in busy.clone() {
                        let bundle = &mut bundles[turn - lane];
                        if bundle.first_ending <= panels[lane].end() {
                            continue;
                        }
                        if bundle.masks.is_none() {
                            bundle.mask(drifts[lane].0[0], firsts);
                        }
                        let Some(masks) = &bundle.masks else { continue };
                        loaded |=
                            u32::from(patches.load(lane, masks, &mut panels[lane], &drifts[lane], firsts)) << lane;
                    }
                    let done = if loaded == 0 { 0 } else { loaded & patches.run(lanes) };
                    for lane in busy.clone().filter(|lane| done >> lane & 1 == 1) {
                        let masks = bundles[turn - lane].masks.as_mut().expect("they were loaded");
                        patches.store(lane, masks, &mut panels[lane], &drifts[lane]);
                    }
                    done
                },
            );
            values += u64::from(done.count_ones()) * (HEIGHT * WIDTH) as u64;
            for lane in busy.filter(|lane| done >> lane & 1 == 0) {
                let bundle = &mut bundles[turn - lane];
                for (r, free) in (bundle.first_row..).zip(bundle.list(drifts[lane].0[0], firsts)) {
                    plainly(r, free, &mut panels[lane])?;
                }
            }
        }
        self.column += (panels.len() * WIDTH) as u32;
        self.drift = drift(self.column);
        Ok(values)
    }
}

#[cfg(test)]
mod tests;
