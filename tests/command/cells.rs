//! Positions by cells through every command, and `chomp counts`.

use serde_json::json;

use crate::common::Desk;

#[test]
fn a_table_by_cells_serves_every_command() {
    let desk = Desk::new();
    let info = &desk.json("generate 60cells")[0];
    assert_eq!((&info["cells"], &info["engine"], &info["format_version"]), (&json!(60), &json!("cells"), &json!(4)));
    // By an independent solver.
    assert_eq!(info["digest"], "1666bcb60a49dedb");
    assert!(info.get("rows").is_none() && desk.text("info 60cells.chomp").contains("at most 60"));
    assert!(desk.text("verify 60cells.chomp --full").contains("is OK"));

    desk.text("generate 3x4 --engine sieve");
    assert_eq!(desk.text("explain 3x4 -t 60cells.chomp"), desk.text("explain 3x4 -t 3x4.chomp"));
    assert_eq!(desk.json("probe 5,4,2 20,9,9,1 6x10 -t 60cells.chomp"), desk.json("probe 5,4,2 20,9,9,1 6x10"));
    desk.fails("probe 31,30 -t 60cells.chomp", 3, "it has 61 cells");
    desk.fails("probe inf,2 -t 60cells.chomp", 3, "infinite");

    let openings = desk.json("openings 60cells.chomp");
    assert_eq!(openings.len(), (1..=60).map(|rows| 60 / rows).sum::<usize>());
    assert!(desk.json("openings 6x10").iter().all(|board| openings.contains(board)));
    assert_eq!(desk.json("openings 60cells"), openings);

    assert_eq!(desk.text("export 60cells.chomp --within 3cells"), "row1,row2,row3\n1,0,0\n2,1,0\n");
    assert_eq!(
        desk.text("export 20cells --format jsonl"),
        desk.text("export 60cells.chomp --within 20cells --format jsonl")
    );
    assert_eq!(desk.text("export 60cells.chomp --within 10x6"), desk.text("export 10x6"));

    let counts = desk.json("counts 60cells.chomp");
    assert_eq!(counts[39], json!({"cells": 40, "positions": 37338, "p_positions": 1022}));
    assert_eq!(desk.json("counts 60cells"), counts);
    assert!(desk.text("sequence A112470 60cells.chomp").ends_with("\n60 20106\n"));
    for source in ["60cells.chomp", "12cells", "4x7", "2x2x3"] {
        desk.text(&format!("plot counts {source} -o counts.svg --force"));
        assert!(String::from_utf8(desk.read("counts.svg")).unwrap().contains("Share of P-positions"));
    }
    for job in
        ["generate 70cells", "verify 60cells.chomp --full", "counts 70cells", "export 50cells", "openings 50cells"]
    {
        assert_eq!(desk.json(&format!("{job} --dry-run"))[0]["fits"], true, "{job}");
    }
}

#[test]
fn counts_have_grundy_values_if_asked_or_held() {
    let desk = Desk::new();
    let counts = desk.json("counts 8cells --values grundy");
    assert_eq!(counts[7], json!({"cells": 8, "positions": 22, "p_positions": 2, "grundy": [2, 2, 0, 0, 2, 2, 4, 10]}));
    desk.text("generate 8cells --values grundy");
    assert_eq!(desk.json("counts 8cells.grundy.chomp"), counts);
    assert_eq!(
        desk.text("counts 2x2 --values grundy --csv"),
        "cells,positions,p_positions,grundy\n1,1,1,1\n2,2,0,0 2\n3,1,1,1\n4,1,0,0 0 1\n"
    );
    desk.text("generate 8cells");
    desk.fails("counts 8cells.chomp --values grundy", 3, "chomp generate 8cells --values grundy");
    desk.fails("counts 8cells --values depth", 2, "layers");
}

#[test]
fn a_table_grows_from_one_of_any_size_with_the_same_values() {
    let desk = Desk::new();
    for values in ["outcome", "grundy"] {
        for most in [1, 33, 45, 50] {
            desk.text(&format!("generate {most}cells --values {values} -o {values}{most}"));
        }
        for most in [1, 33, 50] {
            desk.text(&format!("generate 45cells --values {values} --from {values}{most} -o grown --force"));
            assert!(desk.read("grown") == desk.read(&format!("{values}45")), "{values} from {most}");
        }
    }
    desk.fails("generate 45cells --from grundy33", 2, "cannot grow");
    desk.fails("generate 33x40 --from outcome33", 2, "cannot grow");
}

#[test]
fn cells_are_read_as_people_write_them() {
    let desk = Desk::new();
    let counts = desk.text("counts 12cells");
    for source in ["12Cells", "12 cells", "12CELLS"] {
        assert_eq!(desk.text(&format!("counts {source}")), counts);
    }
    assert_eq!(desk.command("counts").arg("12 cells").output().unwrap().stdout, counts.as_bytes());
    for command in ["counts", "generate", "export", "openings", "sequence A112470"] {
        desk.fails(&format!("{command} 0cells"), 2, "no position");
        desk.fails(&format!("{command} 1.5cells"), 2, "whole number");
        desk.fails(&format!("{command} 9999cells"), 3, "e108 positions");
        desk.fails(&format!("{command} 99999999999999999999cells"), 3, "limit");
    }
    desk.fails("generate 201cells", 3, "limit of 200 cells");
    desk.fails("counts 129cells --values grundy", 3, "limit of 128 cells");
    desk.fails("counts 150cells --memory 100M", 3, "memory");
    assert_eq!(desk.json("counts 9999cells --dry-run")[0]["fits"], false);
    assert!(desk.names().is_empty());
}

/// None of these may take it for the board that holds it.
#[test]
fn what_needs_a_board_refuses_cells() {
    let desk = Desk::new();
    desk.text("generate 4cells");
    for source in ["3cells", "4cells", "4cells.chomp"] {
        for command in ["periods", "sequence A029900", "sequence A225366", "export --r 0..1", "plot openings -o x.svg"]
        {
            desk.fails(&format!("{command} {source}"), 3, "needs a board");
        }
        desk.fails(&format!("layers {source}"), 3, "a board or a box");
    }
    desk.fails("plot position 4cells.chomp -o x.svg", 2, "not one position");
    desk.fails("game box 4cells", 3, "4cells");
    desk.fails("sequence A112470 4x7", 2, "like 60cells");
    for choice in ["--values depth", "--layout dense", "--engine sieve"] {
        desk.fails(&format!("generate 5cells {choice}"), 2, "5cells");
    }
    desk.fails("generate 4x7 --engine cells", 2, "like 60cells");
}
