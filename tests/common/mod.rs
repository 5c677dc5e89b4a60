//! What the tests of the binary share.
#![allow(dead_code, unused_imports)]

mod oracle;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

pub use oracle::{cpus, oracle};
use serde_json::Value;
use tempfile::TempDir;

/// An empty folder to run `chomp` in. Arguments are split at spaces.
pub struct Desk(TempDir);

/// How a run of `chomp` ended.
#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn of(command: Command, input: impl Into<Vec<u8>>) -> Self {
        let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), bytes).unwrap();
    }

    /// The names of the files on the desk, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell line of `before`, such as `ulimit -f 8 && exec`, then `chomp`, then `args`.
    pub fn command_in_shell(&self, before: &str, args: &str) -> Command {
        let mut command = Command::new("sh");
        let line = format!("{before} \"$0\" {args}");
        command.current_dir(self.0.path()).args(["-c", &line, env!("CARGO_BIN_EXE_chomp")]);
        command
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_chomp"));
        command.current_dir(self.0.path()).args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Ran {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &str, input: impl Into<Vec<u8>>) -> Ran {
        Ran::of(self.command(args), input)
    }

    /// The output of a run that must succeed.
    #[track_caller]
    pub fn text(&self, args: &str) -> String {
        let ran = self.run(args);
        assert_eq!(ran.code, Some(0), "chomp {args}: {}", ran.stderr);
        ran.stdout
    }

    /// The objects that a run with `--json` prints.
    #[track_caller]
    pub fn json(&self, args: &str) -> Vec<Value> {
        self.text(&format!("{args} --json")).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Checks that a run fails with this exit code and names `cause`.
    #[track_caller]
    pub fn fails(&self, args: &str, code: i32, cause: &str) {
        let ran = self.run(args);
        assert!(ran.code == Some(code) && ran.stderr.contains(cause), "chomp {args}: {ran:?}");
    }
}

/// The path of a file in tests/fixtures.
pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}
