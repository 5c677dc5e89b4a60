//! `--help` and `completions`.

use crate::common::Desk;

/// The subcommands that a page of help lists.
fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect()
}

#[test]
fn every_command_has_an_example_that_parses() {
    let (desk, mut commands, mut seen) = (Desk::new(), vec![String::new()], 0);
    while let Some(command) = commands.pop() {
        let help = desk.text(&format!("{command} --help"));
        let examples = help.lines().skip_while(|line| !line.starts_with("Example"));
        let examples: Vec<&str> = examples.filter_map(|line| line.trim().strip_prefix("chomp")).collect();
        assert!(examples.iter().any(|example| example.starts_with(&command)), "chomp{command} --help has no example");
        for example in examples {
            // The parser stops at the first option that it does not know, so it must come this far.
            let arguments = example.split(['>', '|', '#']).next().unwrap();
            desk.fails(&format!("{arguments} --end-of-example"), 2, "--end-of-example");
        }
        commands.extend(subcommands(&help).into_iter().map(|name| format!("{command} {name}")));
        seen += 1;
    }
    assert!(seen > 14);
}

#[test]
fn completions_name_every_command() {
    let desk = Desk::new();
    let help = desk.text("--help");
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = desk.text(&format!("completions {shell}"));
        assert!(subcommands(&help).iter().chain(&["no-moves"]).all(|word| script.contains(word)), "{shell}");
    }
    desk.fails("completions dos", 2, "bash");
}

#[test]
#[ignore = "needs bash 4 or later"]
fn bash_completes_a_name_with_a_space_as_one_word() {
    let desk = Desk::new();
    desk.write("big run.chomp", "");
    desk.write("script", desk.text("completions bash"));
    let ask =
        r#". ./script; COMP_WORDS=(chomp probe -t big); COMP_CWORD=3; _chomp chomp big -t; echo "${COMPREPLY[0]}""#;
    let output = std::process::Command::new("bash").args(["-c", ask]).current_dir(desk.path("")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "big run.chomp\n");
}
