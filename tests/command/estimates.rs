//! `--dry-run` of the commands that solve on the spot, and the figures of refusals.

use crate::common::Desk;

#[test]
fn a_command_that_solves_has_a_dry_run() {
    let desk = Desk::new();
    let jobs = [
        "probe 9x12 5,4,2",
        "probe 30,2,2,1^27 --values grundy",
        "probe inf,inf,9,4 500,400,300",
        "probe [[30,30,1],[29,29,1],[2,0,0]]",
        "probe [[30,30,1],[29,29,1],[2,0,0]] --values depth",
        "sequence A029899 3x500",
        "sequence A029900 3x500",
        "sequence A069001 3x50",
        "sequence A152004 4x60",
        "sequence A395126 4x60",
        "plot position 8x10 -o p.svg",
        "plot openings 8x10 -o p.svg",
        "plot sheet 3x500 -o p.svg",
        "plot periods 4x12 -o p.svg",
        "plot grundy 3x12 -o p.svg",
        "periods 4x9 --values grundy",
        "probe inf,inf,9,4 --values grundy",
        "probe inf,700,690,5 --values grundy",
        "plot layers 6x8 -o p.svg",
        "layers 3x3x4",
        "explain 5x7",
        "play 5x7",
        "game box 3x3x4",
        "game heap --moves=-3,-5,/4 --win-at-most 10 47",
        "game heap --moves=+1,x2 --win-at-least 77 --with 7 --range 1..69 --layers",
    ];
    for job in jobs {
        let estimate = &desk.json(&format!("{job} --dry-run"))[0];
        assert!(estimate["fits"] == true && estimate["seconds"].as_f64() > Some(0.0), "{job}: {estimate}");
        assert_eq!(desk.json(&format!("{job} --dry-run --memory 100"))[0]["fits"], false, "{job}");
    }
    assert_eq!(desk.json("probe 9x9x9 --dry-run")[0]["fits"], false);
    assert!(desk.names().is_empty());
}

#[test]
fn going_through_the_boards_counts_towards_the_time_of_openings() {
    let estimate = &Desk::new().json("openings 1x1000000000000000000 --min-count 2 --dry-run")[0];
    assert!(estimate["seconds"].as_f64() > Some(1e8), "{estimate}");
}

#[test]
fn the_figure_in_a_refusal_for_memory_is_one_that_works() {
    let desk = Desk::new();
    let mut random = fastrand::Rng::with_seed(23);
    for _ in 0..4 {
        let side = random.u64(6..11);
        let jobs = [
            format!("generate 3x3x{side} --force"),
            format!("generate {side}x13 --force"),
            format!("generate {side}x9 --values depth --force"),
            format!("generate 3x{side}00 --force"),
            format!("openings 2x2x3x{}", side / 2),
            format!("layers 2x3x{side}"),
            format!("probe [[{side}0,{side},1],[{side},{side},1],[2,0,0]]"),
        ];
        for job in jobs {
            let job = format!("{job} --threads {}", random.u8(1..5));
            let refused = desk.run(&format!("{job} --memory {}", random.u64(1..4000)));
            let figure = refused.stderr.split_once(" needs ").and_then(|(_, rest)| rest.split_once(" of memory"));
            let figure = figure.unwrap_or_else(|| panic!("{job}: {refused:?}")).0.replace(' ', "");
            desk.text(&format!("{job} --memory {figure}"));
        }
    }
}

#[test]
fn the_memory_of_a_heap_game_is_estimated_from_smaller_ones() {
    let desk = Desk::new();
    let estimate = |game: &str| desk.json(&format!("game heap {game} --memory 1G --dry-run")).remove(0);
    // Both have about 2.8 million positions, and so a table of 2^22 slots.
    for game in ["--moves=-3,-5 --win-at-most 0 2800000", "--moves=-2,-4 --win-at-most 100 5600000"] {
        assert_eq!(estimate(game)["memory_bytes"], 207_618_048, "{game}");
    }
    assert_eq!(estimate("--moves=/2,/3 --win-at-most 0 1000000000")["fits"], true);
    assert_eq!(estimate("--moves=-1 --win-at-most 0 9000,9000,9000")["fits"], false);
    assert_eq!(estimate("--moves=-1 --win-at-most 0 2000000000")["fits"], false);
}

#[test]
fn the_size_of_a_table_with_few_p_positions_counts_its_blocks() {
    let desk = Desk::new();
    let estimated = desk.json("generate 2x2x150 --dry-run")[0]["disk_bytes"].as_f64().unwrap();
    let written = desk.json("generate 2x2x150")[0]["bytes"].as_f64().unwrap();
    assert!((written / 1.5..written * 1.5).contains(&estimated), "{estimated} for {written}");
}
