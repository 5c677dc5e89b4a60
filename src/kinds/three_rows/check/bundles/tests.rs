//! Vectors give what the plain step gives, from true states and from ones with values far off the lines.

use std::ops::Range;

use fastrand::Rng;

use super::*;
use crate::{
    kinds::three_rows::check::{panel::ClosedRows, states::same_values},
    run::{
        CpuPath,
        vector::{Portable, with_lanes},
    },
    shape::Shape,
    tablebase::Generator,
};

const COLUMN: u32 = 1536;
/// None of these has its ending near the two panels from that column on.
const ROWS: Range<u32> = 1200..1320;
const PANELS: u32 = 2;

/// Some panels that the earlier rows have passed, and the rows that come next.
#[derive(Clone)]
struct Scene {
    panels: Vec<Panel>,
    states: Vec<FreeValues>,
}

fn pass_plainly(r: u32, free: &mut FreeValues, panel: &mut Panel, firsts: &Firsts) {
    for q in panel.start.max(r)..panel.end() {
        panel.step(q, r, free, firsts);
    }
}

fn true_scene(rows: &[Row], firsts: &Firsts) -> Scene {
    let mut panels = vec![Panel::default(); COLUMN as usize / WIDTH + PANELS as usize];
    for (panel, start) in panels.iter_mut().zip((0..).step_by(WIDTH)) {
        panel.begin(start, &ClosedRows::default());
    }
    let mut states = Vec::new();
    let mut above = 1;
    for (r, row) in (0..ROWS.end).zip(rows) {
        let mut free = FreeValues { low: above, high: above, holes: Vec::new() };
        above = above.max(row.first as u32 + 1);
        let end = if ROWS.contains(&r) { COLUMN } else { COLUMN + PANELS * WIDTH as u32 };
        let end = if row.ending.offsets().is_empty() { end.min(row.ending.column() as u32 + 1) } else { end };
        for q in r..end {
            panels[q as usize / WIDTH].step(q, r, &mut free, firsts);
        }
        states.extend(ROWS.contains(&r).then_some(free));
    }
    Scene { panels: panels.split_off(COLUMN as usize / WIDTH), states }
}

/// Makes some neighbouring rows, or the columns of a panel, unlike any that have been seen.
fn disturb(scene: &mut Scene, firsts: &Firsts, random: &mut Rng) {
    let first = random.usize(..ROWS.len());
    let count = 1 << random.u32(..6);
    let far = random.u32(1..48);
    let kind = random.u8(..5);
    for (r, free) in ROWS.zip(&mut scene.states).skip(first).take(count) {
        match kind {
            0 => free.high += far,
            1 => free.low -= far,
            2 => add_lasting_hole(free.low + far, r, free, &mut scene.panels[0], firsts),
            3 => add_lasting_hole(free.high - far, r, free, &mut scene.panels[0], firsts),
            _ => scene.panels[0].take_window(0, free.high, [(1 << far) - 1]),
        }
    }
}

/// No column of the `panel` lets the row take it.
fn add_lasting_hole(hole: u32, r: u32, free: &mut FreeValues, panel: &mut Panel, firsts: &Firsts) {
    if let Some(index) = free.holes.binary_search(&hole).err().filter(|_| !firsts.bars(hole, r)) {
        free.holes.insert(index, hole);
        panel.take_window(0, hole, [1; WIDTH]);
    }
}

/// Returns how many values the vectors took.
fn assert_agrees<L: Lanes>(lanes: L, mut scene: Scene, expected: &Scene, rows: &[Row], firsts: &Firsts) -> u64 {
    let mut open = OpenRows::new(COLUMN, firsts);
    for (r, free) in ROWS.zip(scene.states) {
        open.push(&rows[r as usize], free);
    }
    let mut plainly = |r, free: &mut _, panel: &mut _| {
        pass_plainly(r, free, panel, firsts);
        Ok(())
    };
    let values = scene.panels.chunks_mut(L::COUNT).map(|panels| open.pass(lanes, panels, &mut plainly).unwrap()).sum();
    for expected in expected.states.iter().rev() {
        let (r, free) = open.pop().unwrap();
        assert!(same_values(&free, expected, r, COLUMN, firsts), "row {r}: {free:?} for {expected:?}");
    }
    for (panel, mut expected) in scene.panels.iter_mut().zip(expected.panels.clone()) {
        for q in panel.start..panel.end() {
            // A row that has used nothing takes each value that the column has left, in turn.
            let next = |panel: &mut Panel| {
                let low = panel.least_off_diagonal(q, ROWS.end, firsts) + 1;
                panel.step(q, ROWS.end, &mut FreeValues { low, high: low, holes: Vec::new() }, firsts)
            };
            for _ in 0..40 {
                assert_eq!(next(panel), next(&mut expected), "column {q}");
            }
        }
    }
    values
}

#[test]
fn vectors_agree_with_the_plain_step_or_leave_it_the_patch() {
    let table = Generator::new(Shape::board(3, COLUMN.into()).unwrap()).solve().unwrap();
    let rows = table.three_rows().unwrap().stored().rows(0..COLUMN).unwrap();
    let firsts = Firsts::new(&rows);
    let truth = true_scene(&rows, &firsts);
    let all_values = u64::from(PANELS) * (ROWS.len() * WIDTH) as u64;
    for seed in 0..100 {
        let mut scene = truth.clone();
        if seed > 0 {
            disturb(&mut scene, &firsts, &mut Rng::with_seed(seed));
        }
        let mut expected = scene.clone();
        for panel in &mut expected.panels {
            for (r, free) in ROWS.zip(&mut expected.states) {
                pass_plainly(r, free, panel, &firsts);
            }
        }
        let values = assert_agrees(Portable::<8>, scene.clone(), &expected, &rows, &firsts);
        assert!(seed > 0 || values >= all_values * 9 / 10, "vectors took {values} of {all_values} true values");
        for path in CpuPath::available() {
            assert_eq!(
                with_lanes!(path, |lanes| assert_agrees(lanes, scene.clone(), &expected, &rows, &firsts)),
                values
            );
        }
    }
}
