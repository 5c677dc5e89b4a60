//! Runs the shell examples of the README and the guides. Those in Python are run by python/tests.
//!
//! - In a `console` block, a line that starts with `$ ` is run, and the lines below it are what it
//!   prints on both streams. `...` stands for any text within a line, or alone, for any lines.
//! - In an `sh` block, each line is run, and must succeed.
//! - The commands of one page share a folder. Those that start with a word of `SETUP` are not run.
//! - `<!-- test: skip -->` above a block leaves it out.
//! - `<!-- test: 10x42=4x7 42,30=7,3 -->` above a block runs it with these words replaced, and then
//!   checks only that it succeeds.
#![cfg(unix)]

use std::{env, fs, path::Path, process::Command};

use crate::common::Desk;

/// What installs, builds or tests the project, which CI does by itself.
const SETUP: [&str; 7] = ["cargo ", "pip ", "python", "git ", "cd ", ".ci/", "scripts/"];

struct Example {
    command: String,
    printed: Option<Vec<String>>,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut found, mut lines, mut mark) = (Vec::<Example>::new(), page.lines(), None);
    while let Some(line) = lines.next() {
        let Some(language) = line.strip_prefix("```") else {
            mark = line.strip_prefix("<!-- test:").map(|rest| rest.trim_end_matches("-->").trim()).or(mark);
            continue;
        };
        let (block, mark): (Vec<&str>, _) = (lines.by_ref().take_while(|&line| line != "```").collect(), mark.take());
        if mark == Some("skip") || !["console", "sh"].contains(&language) {
            continue;
        }
        for line in block {
            if let Some(command) = if language == "sh" { Some(line) } else { line.strip_prefix("$ ") } {
                let swaps = mark.unwrap_or_default().split_whitespace().map(|swap| swap.split_once('=').unwrap());
                let command = swaps.fold(command.to_owned(), |command, (large, small)| command.replace(large, small));
                found.push(Example { command, printed: (language == "console" && mark.is_none()).then(Vec::new) });
            } else if let Some(printed) = &mut found.last_mut().unwrap().printed {
                printed.push(line.to_owned());
            }
        }
    }
    found.retain(|example| !SETUP.iter().any(|start| example.command.starts_with(start)));
    found
}

fn fits(shown: &str, line: &str) -> bool {
    let Some((start, rest)) = shown.split_once("...") else { return shown.trim_end() == line.trim_end() };
    line.strip_prefix(start)
        .is_some_and(|line| (0..=line.len()).filter_map(|at| line.get(at..)).any(|it| fits(rest, it)))
}

fn all_fit(shown: &[String], lines: &[&str]) -> bool {
    match shown.split_first() {
        None => lines.is_empty(),
        Some((first, rest)) if first == "..." => (0..=lines.len()).any(|skipped| all_fit(rest, &lines[skipped..])),
        Some((first, rest)) => lines.first().is_some_and(|line| fits(first, line)) && all_fit(rest, &lines[1..]),
    }
}

#[test]
fn examples_do_what_their_pages_show() {
    let program = Path::new(env!("CARGO_BIN_EXE_chomp"));
    let path = format!("{}:{}", program.parent().unwrap().display(), env::var("PATH").unwrap());
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    for name in [
        "README.md",
        "docs/guide.md",
        "docs/input.md",
        "docs/export.md",
        "docs/two-rows.md",
        "docs/tails.md",
        "docs/grundy-tails.md",
        "docs/boxes.md",
        "docs/cells.md",
    ] {
        let page = fs::read_to_string(root.join(name)).expect(name);
        let (desk, examples) = (Desk::new(), examples(&page));
        assert!(!examples.is_empty(), "{name} has no example");
        for Example { command, printed } in examples {
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(format!("exec 2>&1\n{command}")).env("PATH", &path).current_dir(desk.path(""));
            let output = shell.output().unwrap();
            let text = String::from_utf8_lossy(&output.stdout);
            // Progress shows only on a slow machine.
            let lines: Vec<&str> =
                text.lines().filter(|line| !(line.contains("/s, ") && line.ends_with(" left"))).collect();
            let fails = printed.iter().flatten().any(|line| line.starts_with("error:"));
            let as_shown = output.status.success() != fails && printed.is_none_or(|shown| all_fit(&shown, &lines));
            assert!(as_shown, "{name}: `{command}` ended with {} and printed:\n{text}", output.status);
        }
    }
}
