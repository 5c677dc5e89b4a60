use super::*;
use crate::{
    file::{TableWriter, Tally, Totals, compressed},
    games::oracle,
    run::{CpuPath, ErrorKind, Settings},
    shape::{Shape, boxes::BoxRanker},
    tablebase::Generator,
};

/// A table of these P ranks, with checksums, count and digest to match.
fn table_of(shape: Shape, p_ranks: &[u64], run: &Run) -> BoxTable {
    let mut writer = TableWriter::temporary(Generator::new(shape).spec().unwrap()).unwrap();
    let mut blocks = Vec::new();
    compressed::pack(0..u64::MAX, p_ranks, &mut blocks).unwrap();
    writer.append_all(blocks.iter().map(|block| (block.key, &block.payload))).unwrap();
    let Tally { count, digest } = Tally::of(p_ranks);
    let positions = BoxRanker::new(shape).unwrap().positions();
    let container = writer.finish(Totals { positions, p_positions: count, digest, extra_digest: 0 }).unwrap();
    BoxTable::new(container, run).unwrap()
}

/// Checks with parts and a CPU path that are drawn at random.
fn check_any_way(shape: Shape, p_ranks: &[u64], random: &mut Rng) -> Result<u64> {
    let run = Run::new(&Settings::new().threads(1).cpu(random.choice(CpuPath::available()).unwrap().cpu())).unwrap();
    let table = table_of(shape, p_ranks, &run);
    let base = table.ranked().ranker().base();
    let most_bits = random.u64(..1500);
    let most_rows = random.u64(..500);
    let last = BoxRanker::longest_part(base, base.columns(), |part| part.positions() <= most_bits).unwrap();
    let inner = BoxRanker::longest_part(base, last.columns().start, |part| part.positions() <= most_rows).unwrap();
    check_blocks(&table, &Rules::of_parts(inner, last).unwrap(), &run)
}

#[test]
fn the_naive_solver_passes_and_a_single_change_to_it_is_found() {
    let mut random = Rng::with_seed(18);
    for text in ["2x2x3", "3x3x3", "2x2x16", "2x3x6", "2x2x2x3", "2x2x2x2x2"] {
        let shape = text.parse().unwrap();
        let solved = oracle(text.parse().unwrap()).unwrap();
        let is_p = |rank: u64| solved[rank as usize - 1].1.is_p();
        let all = 1..=solved.len() as u64;
        let count = solved.len() as u64;
        let p_ranks = Vec::from_iter(all.clone().filter(|&rank| is_p(rank)));
        for round in 0..24 {
            assert_eq!(check_any_way(shape, &p_ranks, &mut random).unwrap(), count, "{shape}");
            let changed = if round % 2 == 0 { random.u64(2..=count) } else { p_ranks[random.usize(1..p_ranks.len())] };
            let wrong = Vec::from_iter(all.clone().filter(|&rank| is_p(rank) != (rank == changed)));
            let error = check_any_way(shape, &wrong, &mut random).unwrap_err();
            let named = format!("it holds {} as", solved[changed as usize - 1].0);
            assert!(error.kind() == ErrorKind::Damaged && error.to_string().contains(&named), "{error}");
            let run = Run::new(&Settings::new()).unwrap();
            assert!(check_rank(&table_of(shape, &wrong, &run), &Moves::new(shape), changed).is_err());
        }
    }
}
