//! `plot`.

use std::io::Cursor;

use chomp_tablebase::{Engine, Generator, Position};

use crate::common::{Desk, Ran};

const BLUE: &str = "#0072b2";
const SKY: &str = "#56b4e9";
const RED: &str = "#d55e00";
const ORANGE: &str = "#e69f00";

fn svg(options: &str) -> String {
    let desk = Desk::new();
    desk.text(&format!("plot {options} -o out.svg"));
    String::from_utf8(desk.read("out.svg")).unwrap()
}

/// What an SVG shows: all but its metadata.
fn drawn(svg: impl Into<Vec<u8>>) -> String {
    String::from_utf8(svg.into()).unwrap().lines().filter(|line| !line.starts_with("<metadata>")).collect()
}

/// Where each mark of this colour starts, but for its sample in the legend.
fn marks(svg: &str, colour: &str) -> Vec<[f64; 2]> {
    let paths = svg.lines().filter(|line| line.starts_with("<path") && line.contains(colour)).skip(1);
    let start = |mark: &str| {
        let mut numbers = mark.split([' ', 'h', 'H', 'L']).map(|number| number.parse().unwrap());
        [(); 2].map(|()| numbers.next().unwrap())
    };
    paths.flat_map(|path| path.split('M').skip(1).map(start)).collect()
}

/// The place of the tick with this label on the horizontal axis.
fn tick(svg: &str, label: &str) -> f64 {
    let line = svg.lines().find(|line| line.contains("middle") && line.contains(&format!(">{label}<"))).unwrap();
    line.split('"').nth(1).unwrap().parse().unwrap()
}

#[test]
fn a_position_shows_its_winning_moves_in_their_columns() {
    let picture = svg("position 8x10");
    assert!(picture.contains("8×10 is N") && picture.contains("winning moves (4,9) (5,6)"));
    let [first, second] = marks(&picture, RED)[..] else { panic!("{picture}") };
    assert!(first[0] == tick(&picture, "9") && second[0] == tick(&picture, "6") && first[1] < second[1]);
    assert!(svg("position infx3").contains("winning move (1,3)"));
    assert!(marks(&svg("position 5,5,3"), RED).is_empty());
    let desk = Desk::new();
    desk.text("generate 8x10");
    desk.text("plot position 8x10.chomp -o whole.svg");
    desk.text("plot position 8x10.chomp --position 5,4,2 -o part.svg");
    assert_eq!(drawn(desk.read("whole.svg")), drawn(picture));
    assert_eq!(drawn(desk.read("part.svg")), drawn(svg("position 5,4,2")));
}

#[test]
fn the_map_marks_the_boards_with_two_openings() {
    // Ekhad and Zeilberger: within 9×10, these are 8×10 and 9×10.
    assert_eq!(marks(&svg("openings 9x10"), ORANGE).len(), 2);
}

#[test]
fn three_rows_have_one_opening_for_each_n_by_either_engine() {
    let desk = Desk::new();
    let picture = svg("openings 3x60");
    assert_eq!(marks(&picture, BLUE).len() + marks(&picture, RED).len(), 60);
    desk.text("generate 60x3 --engine sieve");
    desk.text("plot openings 60x3.chomp -o out.svg");
    assert_eq!(drawn(desk.read("out.svg")), drawn(picture.clone()));
    assert_eq!(drawn(svg("openings 60x3")), drawn(picture));
}

#[test]
fn a_thin_board_has_its_openings_coloured_by_row() {
    let boards = Desk::new().json("openings 4x40");
    let openings = boards.iter().filter(|board| board["rows"] == 4).flat_map(|it| it["openings"].as_array().unwrap());
    let picture = svg("openings 4x40");
    for (row, colour) in [(2, BLUE), (3, RED)] {
        assert_eq!(marks(&picture, colour).len(), openings.clone().filter(|bite| bite[0] == row).count());
    }
    assert!(picture.contains("openings of 4×n") && picture.contains("in row 4"));
    assert_eq!(drawn(svg("openings 40x4")), drawn(picture));
}

#[test]
fn distances_have_a_dot_for_each_extreme_and_a_bar_for_each_floor() {
    let summary = Desk::new().json("periods 3x999 --summary --every-position").remove(0);
    let falling = summary["distances"].as_array().unwrap().last().unwrap();
    let floors = falling["histogram"].as_array().unwrap().iter().filter(|&count| count != 0).count();
    let picture = svg("distances 3x999");
    let red = |style: &'static str| picture.lines().filter(move |line| line.contains(RED) && line.contains(style));
    let count = |style| red(style).map(|line| line.matches('M').count()).sum::<usize>();
    assert_eq!(count("crispEdges"), floors);
    // Two for each of three decades, and one in the legend.
    assert_eq!(count("square"), 7);
}

#[test]
fn a_picture_cites_the_version_the_source_and_its_digest() {
    let version = concat!("chomp ", env!("CARGO_PKG_VERSION"));
    for (kind, board, options, name) in [
        ("openings", "4x7", "", "digest"),
        ("layers", "4x7", "--values depth", "values_digest"),
        ("distances", "3x50", "", "rows_digest"),
        ("sheet", "3x50", "", "rows_digest"),
        ("periods", "4x9", "--engine tails", "rows_digest"),
        ("grundy", "3x9", "--engine tails --values grundy", "rows_digest"),
    ] {
        let desk = Desk::new();
        let info = desk.json(&format!("generate {board} -o table.chomp {options}")).remove(0);
        let digest = format!("{name} {}", info[name].as_str().unwrap());
        for (source, output) in [("table.chomp", "out.pdf"), (board, "out.svg")] {
            desk.text(&format!("plot {kind} {source} -o {output}"));
            let file = String::from_utf8_lossy(&desk.read(output)).into_owned();
            assert!(file.contains(version) && file.contains(board) && file.contains(&digest), "{kind} {output}");
        }
    }
    assert!(svg("position 5,4,2").contains("<dc:source>5,4,2</dc:source></rdf:Description>"));
}

#[test]
fn a_sheet_shows_each_p_position_and_how_its_row_ends() {
    let picture = svg("sheet 3x100000000 --r 120 --q 120..199");
    assert!(picture.rfind("stroke-dasharray") > picture.rfind(SKY), "the lines are drawn over the dots");
    assert_eq!(marks(&picture, SKY).len() + marks(&picture, RED).len(), 80);
    assert!(picture.contains("period 2 from q = ") && picture.contains("p = r + q/√2"));
    assert!(svg("sheet 3x3").contains("end, at q = 5"));
}

#[test]
fn residuals_and_layers_have_a_mark_for_each_row_and_depth() {
    assert_eq!(svg("residuals 3x40").lines().find(|line| line.contains(BLUE)).unwrap().matches('M').count(), 41);
    assert!(svg("residuals 3x10001").contains("rows in a bin"));
    // The positions within 3×5 last from 0 to 11 plies.
    assert_eq!(marks(&svg("layers 3x5"), RED).len(), 6);
}

#[test]
fn a_png_has_the_marks_where_the_svg_has_them() {
    let desk = Desk::new();
    desk.text("plot position 8x10 -o out.PNG");
    let mut reader = png::Decoder::new(Cursor::new(desk.read("out.PNG"))).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let pixel = |[x, y]: [f64; 2]| pixels.as_chunks::<3>().0[(3.0 * y) as usize * width + (3.0 * x) as usize];
    let found: Vec<[u8; 3]> = marks(&svg("position 8x10"), RED).into_iter().map(pixel).collect();
    assert_eq!(found, [[0xd5, 0x5e, 0x00]; 2]);
}

#[test]
fn winners_are_the_positions_with_a_winning_move_in_the_third_row() {
    let r = 7;
    let picture = svg("winners 3x100000000 --r 7");
    let table = Generator::new("3x40".parse().unwrap()).engine(Engine::Sieve).solve().unwrap();
    let path = picture.lines().rfind(|line| line.contains(BLUE)).unwrap();
    let numbers = |text: &str| text.split([' ', 'H', 'V', 'z']).take(4).map(|it| it.parse().unwrap()).collect();
    let boxes: Vec<Vec<f64>> = path.split('M').skip(1).map(numbers).collect();
    let (left, bottom, high) = (tick(&picture, "0"), boxes[0][1], boxes[0][1] - boxes[0][3]);
    let wide = tick(&picture, "1") - left;
    for (x, y) in (0..=8).flat_map(|x| (0..20).map(move |y| (x, y))) {
        let moves = table.winning_moves(&Position::new([r + x + y, r + x, r]).unwrap()).unwrap();
        let (across, up) = (left + wide * x as f64, bottom - high * (y as f64 + 0.5));
        let is_drawn = boxes.iter().any(|it| (it[0]..it[2]).contains(&across) && (it[3]..it[1]).contains(&up));
        assert_eq!(is_drawn, moves.iter().any(|bite| bite.row == 3), "{x} {y}");
    }
}

#[test]
fn each_format_has_the_size_that_was_asked() {
    let desk = Desk::new();
    for (size, pixels) in [("801x533", (801, 533)), ("300x900", (300, 900)), ("3x2.5in", (900, 750))] {
        desk.text(&format!("plot layers 3x4 --size {size} -o out.png --force"));
        assert_eq!(png::Decoder::new(Cursor::new(desk.read("out.png"))).read_info().unwrap().info().size(), pixels);
    }
    assert!(svg("layers 3x4 --size 127x76.2mm").contains(r#"width="5.000in" height="3.000in""#));
    desk.text("plot layers 3x4 --size 5x3in -o out.pdf");
    let pdf = String::from_utf8_lossy(&desk.read("out.pdf")).into_owned();
    assert!(pdf.starts_with("%PDF") && pdf.contains("/MediaBox [0 0 360 216]") && pdf.contains("DejaVuSans"));
}

#[test]
fn large_sources_give_small_files() {
    for options in ["position 1e18,1^99999", "position inf,inf,3", "openings 2x20000", "sheet 3x5 --q 0..900000"] {
        assert!((1000..60_000).contains(&svg(options).len()), "{options}");
    }
}

#[test]
fn a_title_stays_text() {
    assert!(svg("position 2x2 --title <b>&\u{1}x").contains(">&lt;b&gt;&amp; x</text>"));
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    desk.fails("plot position 2x2 -o out.gif", 2, ".png or .pdf");
    for (options, code, cause) in [
        ("position 3,5", 2, "rows grow"),
        ("position missing.chomp", 1, "missing.chomp"),
        ("position 4x7 --position 2,1", 2, "needs a table"),
        ("position 4x7.chomp --position 9,9", 3, "outside"),
        ("openings 4x7 --r 3", 2, "only with `plot sheet`"),
        ("layers 4x7 --position 3", 2, "only with `plot position`"),
        ("layers 4x7.chomp", 3, "no depth values"),
        ("residuals 30x30", 2, "three-row board"),
        ("distances 30x30", 2, "three-row board"),
        ("winners 3x9 --r 0", 2, "no third row"),
        ("layers 4x7 --size 6x4", 2, "with a unit"),
        ("layers 4x7 --size 6x4x2in", 2, "WIDTHxHEIGHT"),
        ("sheet 3x9 --r 10", 3, "3x10"),
        ("sheet 3x9 --r 3 --q 6..9", 2, "ends at q = 5"),
        ("sheet 3x9 --q 0..99999999", 3, "limit"),
    ] {
        desk.fails(&format!("plot {options} -o out.svg"), code, cause);
    }
    assert_eq!(desk.names().len(), 1);
    desk.write("out.svg", "mine");
    desk.fails("plot position 2x2 -o out.svg", 1, "--force");
    desk.text("plot position 2x2 -o out.svg --force");
}

#[test]
fn a_crowded_figure_shrinks_to_its_size_until_it_could_not_be_read() {
    assert!(svg("residuals 3x10001 --size 8x6cm").contains(r#"width="3.150in" height="2.362in""#));
    let desk = Desk::new();
    let mut command = desk.command("plot residuals 3x10001 --size 200x200 -o out.svg --title");
    command.arg("WWWWWWWWWWWWWW ".repeat(8));
    assert!(Ran::of(command, "").stderr.contains("no room"));
}

#[test]
fn a_title_that_the_font_lacks_needs_svg() {
    for name in ["out.png", "out.pdf"] {
        Desk::new().fails(&format!("plot position 2x2 --title 毒 -o {name}"), 2, "write an .svg");
    }
    assert!(svg("position 2x2 --title 毒").contains(">毒</text>"));
}

#[test]
fn a_picture_past_the_budget_is_refused() {
    let desk = Desk::new();
    let args = "plot position 5,4,2 --size 6000x6000 -o out.png";
    desk.fails(&format!("{args} --memory 100M"), 3, "--memory");
    if cfg!(target_os = "linux") {
        let ran = Ran::of(desk.command_in_shell("ulimit -v 120000 && exec", args), "");
        assert!(ran.code == Some(3) && desk.names().is_empty(), "{ran:?}");
    }
}
