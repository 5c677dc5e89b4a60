//! Grundy values by the rules alone, for the tests of both solvers.

use std::collections::HashMap;

use super::terms::Tails;

/// That of each position over these `tails` whose first row is at most `longest`, by its p, q and the rank of its tail.
pub(super) fn grundy_values(tails: &Tails, longest: usize) -> HashMap<[usize; 3], u32> {
    let side = longest + 1;
    let mut values = vec![vec![u32::MAX; side * side]; tails.count()];
    let mut found = HashMap::new();
    for rank in 0..tails.count() {
        let tail = tails.rows(rank);
        let cut = |row: usize, left: u64| {
            let rows = tail.iter().enumerate().map(|(at, &length)| if at < row { length } else { length.min(left) });
            tails.rank(&Vec::from_iter(rows))
        };
        let cuts = Vec::from_iter((0..side).map(|left| cut(0, left as u64)));
        let children = Vec::from_iter((0..tail.len()).flat_map(|row| (0..tail[row]).map(move |left| cut(row, left))));
        for q in tail[0] as usize..side {
            for p in q.max(1)..side {
                let mut is_reached = vec![false; p + q + children.len() + 1];
                let first_row = (1..p).map(|left| values[cuts[left]][left * side + q.min(left)]);
                let second_row = (0..q).map(|left| values[cuts[left]][p * side + left]);
                for value in
                    first_row.chain(second_row).chain(children.iter().map(|&child| values[child][p * side + q]))
                {
                    is_reached[value as usize] = true;
                }
                let value = is_reached.iter().position(|&is_reached| !is_reached).unwrap() as u32;
                values[rank][p * side + q] = value;
                found.insert([p, q, rank], value);
            }
        }
    }
    found
}
