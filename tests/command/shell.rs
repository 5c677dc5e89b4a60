//! What scripts and terminals meet: pipes, signals, odd names and progress.
#![cfg(target_os = "linux")]

use std::{
    io::{self, BufRead, BufReader, Read},
    os::unix::process::ExitStatusExt,
    process::{Child, Command, Stdio},
    thread,
    time::Duration,
};

use crate::common::{Desk, Ran};

fn signal(name: &str, child: &Child) {
    assert!(Command::new("sh").arg("-c").arg(format!("kill -s {name} {}", child.id())).status().unwrap().success());
}

#[test]
fn a_closed_pipe_is_quiet_and_keeps_the_exit_code() {
    let desk = Desk::new();
    desk.text("generate 4x7");
    desk.write("mixed.txt", "3,5\n5,5,3\n");
    for (args, code, message) in [
        ("openings 2x20000", 0, ""),
        ("export 9x9 --format csv --quiet", 0, ""),
        ("info 4x7.chomp", 0, ""),
        ("probe 3,5 5,5,3 --json", 2, ""),
        ("probe --file mixed.txt", 2, "rows grow"),
        ("probe 9,9 5,5,3 -t 4x7.chomp", 3, "outside"),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let output = desk.command(args).stdout(writer).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{args}: {stderr}");
        assert!(
            stderr.contains(message) && !stderr.contains("pipe") && (code > 0 || stderr.is_empty()),
            "{args}: {stderr}"
        );
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    const ODD: &str = "a\x1b]0;b\x07\u{9b}2J\r\u{202e}";
    let desk = Desk::new();
    for args in [
        "generate 2x3 -o @",
        "generate 2x3 -o @",
        "verify @",
        "export @ -o @.csv",
        "plot layers @ -o out.svg",
        "probe --file @.csv --columns @",
        "probe --file @.txt",
        "probe 1, @",
        "info @.chomp",
        "generate @",
        "sequence @ 3x3",
        "game box @",
        "game heap --moves @",
        "openings 2x2 --memory @",
        "--@",
        "@",
    ] {
        let mut command = desk.command("");
        // So that clap passes escapes on, as it does to a terminal. Its own are graphic renditions.
        command.env("CLICOLOR_FORCE", "1").args(args.split(' ').map(|word| word.replace('@', ODD)));
        let ran = Ran::of(command, "");
        let text = (ran.stdout + &ran.stderr).replace("\x1b[", "").replace('\n', " ");
        assert!(!text.is_empty() && !text.contains(|c: char| c.is_control() || c == '\u{202e}'), "{args}: {text:?}");
    }
}

#[test]
#[ignore = "sleeps for seconds"]
fn sigterm_and_sighup_stop_a_run_as_ctrl_c_does_unless_they_were_ignored() {
    for (before, signals, ends_by) in
        [("exec", &["TERM"][..], 15), ("exec", &["HUP"], 1), ("trap '' INT; exec nohup", &["INT", "HUP", "TERM"], 15)]
    {
        let desk = Desk::new();
        // Whoever started the tests may ignore SIGHUP.
        let before = before.replace("exec", "exec env --default-signal=HUP");
        let mut command = desk.command_in_shell(&before, "generate 3x3000000 --threads 1 --quiet");
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        while !desk.path("3x3000000.chomp.work").exists() && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_millis(5));
        }
        for name in signals {
            assert!(child.try_wait().unwrap().is_none(), "{before}: it ended before SIG{name}");
            signal(name, &child);
            thread::sleep(Duration::from_millis(if signals.len() > 1 && *name == "HUP" { 2000 } else { 0 }));
        }
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.signal(), Some(ends_by), "{output:?}");
        assert!(output.stderr.ends_with(b"interrupted; run the same command again to resume\n"), "{output:?}");
    }
}

#[test]
fn a_long_job_shows_progress_with_no_terminal_to_draw_on() {
    let desk = Desk::new();
    let mut command = desk.command("periods 3x50000000 --summary --threads 1");
    let mut child = command.env("TERM", "dumb").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).take(1 << 16).lines();
    let line = lines.map(Result::unwrap).find(|line| line.contains("%, "));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(line.as_ref().is_some_and(|line| line.ends_with(" left")), "{line:?}");
}

#[test]
fn the_openings_of_two_rows_keep_a_small_budget() {
    let desk = Desk::new();
    desk.text("generate 2x3000000");
    for source in ["2x3000000", "2x3000000.chomp"] {
        // The data segment is what the process allocates. Three million openings would take 120 MB.
        let args = format!("openings {source} --memory 32M --threads 1 --min-count 2");
        let ran = Ran::of(desk.command_in_shell("ulimit -d 49152 && exec", &args), "");
        assert_eq!((ran.code, ran.stdout.as_str()), (Some(0), ""), "{ran:?}");
    }
}

#[test]
fn a_dry_run_of_openings_or_periods_only_estimates() {
    let desk = Desk::new();
    desk.text("generate 3x300");
    desk.text("generate 6x9");
    for (args, fits) in [
        ("openings 18x18", true),
        ("openings 30x30 --memory 1G", false),
        ("openings 6x9.chomp", true),
        ("openings 3x300.chomp", true),
        ("periods 3x1000000", true),
        ("periods 3x1000000 --summary --memory 1M", false),
        ("periods 3x300.chomp", true),
    ] {
        let lines = desk.json(&format!("{args} --dry-run"));
        assert!(
            lines.len() == 1 && lines[0]["fits"] == fits && lines[0]["memory_bytes"].as_u64() > Some(0),
            "{args}: {lines:?}"
        );
    }
    let unranked = &desk.json("openings 40x40 --dry-run")[0];
    assert!(unranked["fits"] == false && unranked["seconds"].is_null(), "{unranked}");
    desk.fails("periods 2x7 --dry-run", 2, "takes 3 to 16 rows");
    desk.fails("periods 6x9.chomp --dry-run", 3, "three-rows engine");
    assert_eq!(desk.names(), ["3x300.chomp", "6x9.chomp"]);
}
