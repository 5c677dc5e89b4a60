//! Ctrl-C and `kill -9`, sent to the real program.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::process::ExitStatusExt,
    process::{Child, Command, Output, Stdio},
    thread,
    time::Duration,
};

use crate::{
    common::Desk,
    jobs::{CLAIM, Job, LONG, TABLE, WORK, size},
};

/// On a busy machine a run may finish before its signal comes, and is then tried again.
const ATTEMPTS: usize = 50;
const SIGKILL: i32 = 9;
/// Whoever started the tests may ignore SIGINT, and the program would too.
const HEEDING: &str = if cfg!(target_os = "linux") { "exec env --default-signal=INT" } else { "exec" };

/// A shell that is already waiting, since starting one takes about as long as a small run.
struct Signaller(Child);

impl Signaller {
    fn new(signal: &str, target: &Child) -> Self {
        let script = format!("read go && kill -s {signal} {}", target.id());
        let mut shell = Command::new("sh");
        Self(shell.args(["-c", &script]).stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap())
    }

    /// The target must not have been waited for, or its number could be another's by now.
    fn send(mut self) {
        self.0.stdin.take().unwrap().write_all(b"\n").unwrap();
        assert!(self.0.wait().unwrap().success());
    }

    fn dismiss(mut self) {
        self.0.wait().unwrap();
    }
}

/// Signals a run of `job` that has written a third of its table, and not all.
fn stop(job: Job, signal: &str, desk: &Desk) -> Output {
    let enough = job.bytes().len() as u64 / 3;
    for _ in 0..ATTEMPTS {
        // At the lowest priority, the run does not keep this thread from watching it.
        let mut command =
            desk.command_in_shell(&format!("{HEEDING} nice -n 19"), &format!("{} --threads 1", job.command()));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let signaller = Signaller::new(signal, &child);
        while job.written_bytes(&desk.path(WORK)) < enough && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        if child.try_wait().unwrap().is_none() {
            signaller.send()
        } else {
            signaller.dismiss()
        }
        let output = child.wait_with_output().unwrap();
        if fs::remove_file(desk.path(TABLE)).is_err() {
            return output;
        }
    }
    panic!("{job:?} always finished before its signal");
}

fn assert_resumes(job: Job, desk: &Desk) {
    let ran = desk.run(&format!("{} --json", job.command()));
    assert!(ran.stderr.contains("resuming") && ran.stdout.contains(r#""resumed":true"#), "{job:?}: {ran:?}");
    job.assert_done(desk);
}

#[test]
fn ctrl_c_says_how_to_resume_and_the_same_command_does() {
    for &job in LONG {
        let desk = Desk::new();
        let stopped = stop(job, "INT", &desk);
        let said = String::from_utf8_lossy(&stopped.stderr);
        assert_eq!((stopped.status.code(), &*stopped.stdout), (Some(130), &b""[..]), "{job:?}: {said}");
        assert!(said.ends_with("interrupted; run the same command again to resume\n"), "{job:?}: {said}");
        assert_eq!(desk.names(), [WORK]);
        assert_resumes(job, &desk);
    }
}

#[test]
fn a_killed_run_leaves_no_table_and_its_claim_is_taken_over() {
    for &job in LONG {
        let desk = Desk::new();
        assert_eq!(stop(job, "KILL", &desk).status.signal(), Some(SIGKILL), "{job:?}");
        assert_eq!(desk.names(), [WORK, CLAIM]);
        assert_resumes(job, &desk);
    }
}

#[test]
fn a_suspended_run_keeps_its_claim_and_a_killed_one_loses_it_before_it_is_reaped() {
    let job = LONG[0].on("16x16");
    let desk = Desk::new();
    let mut command = desk.command_in_shell("exec nice -n 19", &format!("{} --threads 1", job.command()));
    let mut child = command.spawn().unwrap();
    let suspender = Signaller::new("STOP", &child);
    while size(&desk.path(WORK)) < 1000 {
        assert!(child.try_wait().unwrap().is_none(), "the run ended too soon");
        thread::sleep(Duration::from_micros(200));
    }
    suspender.send();
    let second = desk.run(&job.command());
    child.kill().unwrap();
    let third = desk.run(&job.command());
    child.wait().unwrap();
    assert!(second.stderr.contains("another run is writing"), "{second:?}");
    assert!(third.code == Some(0) && !third.stderr.contains("waiting"), "{third:?}");
    job.assert_done(&desk);
}

#[test]
fn ctrl_c_ends_a_command_that_waits_for_input() {
    let desk = Desk::new();
    let mut command = desk.command_in_shell(HEEDING, "probe --file - --json");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    input.write_all(b"1\n").unwrap();
    answers.read_line(&mut String::new()).unwrap();
    Signaller::new("INT", &child).send();
    let stopped = child.wait_with_output().unwrap();
    assert_eq!((stopped.status.code(), &*stopped.stderr), (Some(130), &b"interrupted\n"[..]));
}
