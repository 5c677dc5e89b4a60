//! `chomp play`, with piped input.

use chomp_tablebase::{Generator, Move, Position, Prober, Settings, Values};

use crate::common::Desk;

#[track_caller]
fn play(args: &str, input: impl Into<Vec<u8>>) -> String {
    let ran = Desk::new().run_with_input(&format!("play {args}"), input);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    ran.stdout
}

fn positions(transcript: &str) -> Vec<&str> {
    transcript.lines().filter_map(|line| line.strip_prefix("Position: ")).collect()
}

#[test]
fn perfect_play_wins_and_a_slip_loses() {
    let won = play("2x3", "2 3\n(2,2)\n2,1\n");
    assert_eq!(positions(&won), ["3,3", "3,2", "2,2", "2,1", "1,1", "1"]);
    assert!(won.ends_with("You win!\n"), "{won}");
    assert!(play("2x3", "2 1\n").ends_with("The computer wins.\n"));
}

#[test]
fn the_computer_may_move_first() {
    let transcript = play("4x7 --first computer", "");
    assert!(
        transcript.contains("The computer plays (3,4).\n\n     1 2 3 4 5 6 7\n   1 X # # # # # #\n"),
        "{transcript}"
    );
    assert!(transcript.contains("   3 # # # . . . .\n") && transcript.ends_with("The game is left unfinished.\n"));
    assert!(play("1x1 --first computer", "").ends_with("You win!\n"));
    assert!(play("500x500 --first computer", "1 100\n").contains("The computer plays (100,1)."));
}

#[test]
fn an_illegal_move_gets_another_try() {
    let mut input = b"1 1\n5 1\n0 0\n2\nchocolate\n1 99999999999999999999\n\xff\xfe\n\n".to_vec();
    input.extend(format!("2 2{}3\n3 4\r\nquit\n1 2\n", " ".repeat(5000)).bytes());
    let transcript = play("4x7", input);
    assert_eq!(transcript.matches("Try again.").count(), 8, "{transcript}");
    assert!(transcript.contains("(1,1) is the poison") && transcript.contains("there is no cell at (5,1)"));
    assert_eq!(positions(&transcript)[..2], ["7,7,7,7", "7,7,3,3"]);
    assert!(transcript.ends_with("Your move: quit\nThe game is left unfinished.\n"));
}

#[test]
fn hints_give_the_winning_moves_or_the_longest_defence() {
    let winning = play("5,4,2", "hint\n");
    assert!(winning.contains("   2 # # # *\n   3 * #\n"), "{winning}");
    assert!(winning.contains("Winning moves: (2,4) (3,1)\nFastest win: (2,4), 9 plies (W5)"), "{winning}");
    let losing = play("5,5,3", "h\n");
    assert!(
        losing.contains("Every move loses") && losing.contains("Longest defence: (2,5), 10 plies (L5)"),
        "{losing}"
    );
}

#[test]
fn undo_takes_back_a_move_and_its_reply() {
    let transcript = play("2x4", "undo\n2 3\nundo\nundo\n");
    assert_eq!(positions(&transcript), ["4,4", "4,2", "3,2", "4,4"]);
    assert_eq!(transcript.matches("no move to take back").count(), 2);
    assert_eq!(positions(&play("2x4 --first computer", "u\n2 3\nu\n")), ["4,4", "4,3", "4,2", "3,2", "4,3"]);
}

#[test]
fn the_board_is_coloured_when_asked_and_not_in_a_pipe() {
    assert!(play("2x2 --color always", "").contains("\x1b[1;97;41m X\x1b[0m"));
    assert!(!play("2x2", "\x1b[2J\n").contains('\x1b'));
}

#[test]
fn a_game_that_cannot_be_played_is_refused_before_it_starts() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    assert!(desk.text("play 7x4 -t 4x7.chomp --first computer").contains("The computer plays (4,3)."));
    for (args, code, cause) in [
        ("5x8 -t 4x7.chomp", 3, "outside the 4x7 table"),
        ("40x40", 3, "cannot be ranked"),
        ("2xinf", 3, "infinite"),
        ("4y7", 2, "4y7"),
    ] {
        let ran = desk.run(&format!("play {args}"));
        assert!(ran.code == Some(code) && ran.stderr.contains(cause) && ran.stdout.is_empty(), "{ran:?}");
    }
}

#[test]
fn the_computer_wins_every_won_game_against_random_moves() {
    let mut random = fastrand::Rng::with_seed(5);
    for game in 0..60 {
        let board = format!("{}x{}", random.u64(2..=6), random.u64(2..=7));
        let values = [None, Some(Values::Depth), Some(Values::Grundy)][game % 3];
        let table = values.map(|values| Generator::new(board.parse().unwrap()).values(values).solve().unwrap());
        let mut position: Position = board.parse().unwrap();
        let mut prober =
            table.map_or_else(|| Prober::for_strategy(&position, &Settings::new()).unwrap(), Prober::with_table);
        loop {
            position = position.after(prober.choose_move(&position).unwrap().expect("the computer has lost")).unwrap();
            let moves: Vec<Move> = position.moves().collect();
            let Some(bite) = random.choice(moves) else { break };
            position = position.after(bite).unwrap();
        }
    }
}
