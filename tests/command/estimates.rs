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
        "plot layers 6x8 -o p.svg",
        "layers 3x3x4",
        "explain 5x7",
        "play 5x7",
        "game box 3x3x4",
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
