//! How deep a proof goes, and how it is printed.

use std::fmt::Display;

use chomp_tablebase::{Observer, Outcome, Proof, Result};
use clap::ValueEnum;

use super::{
    graph,
    notation::Notation,
    text::{self, plies_text},
};
use crate::{output, progress::Progress};

const WHOLE: usize = usize::MAX;

#[derive(clap::Args)]
pub struct ProofOptions {
    /// The plies to follow, or all [default: as text, to the answer to each first reply; otherwise all]
    #[arg(long, value_name = "PLIES", value_parser = parse_depth)]
    depth: Option<usize>,
    /// How to print
    #[arg(long, value_enum, group = "form")]
    format: Option<ProofFormat>,
    /// Print one JSON object a line
    #[arg(long, group = "form")]
    json: bool,
    /// Print the proof as a Graphviz graph
    #[arg(long, group = "form")]
    dot: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ProofFormat {
    Text,
    #[value(name = "jsonl", alias = "json")]
    Json,
    Dot,
}

fn parse_depth(text: &str) -> Result<usize, &'static str> {
    if text == "all" { Ok(WHOLE) } else { text.parse().map_err(|_| "write a number of plies, or all") }
}

impl ProofOptions {
    fn form(&self) -> ProofFormat {
        match *self {
            Self { json: true, .. } => ProofFormat::Json,
            Self { dot: true, .. } => ProofFormat::Dot,
            Self { format, .. } => format.unwrap_or(ProofFormat::Text),
        }
    }

    pub fn is_json(&self) -> bool {
        self.form() == ProofFormat::Json
    }

    /// Whether an option was given that means nothing without a proof.
    pub fn needs_proof(&self) -> bool {
        self.depth.is_some() || self.form() == ProofFormat::Dot
    }

    /// The plies to follow from a root with this outcome.
    pub fn depth(&self, root: Outcome) -> usize {
        self.depth.unwrap_or(match (self.form(), root) {
            (ProofFormat::Text, Outcome::N) => 3,
            (ProofFormat::Text, Outcome::P) => 2,
            _ => WHOLE,
        })
    }

    pub fn print<P, M: Display>(
        &self,
        proof: &Proof<P, M>,
        notation: &impl Notation<P, M>,
        progress: &Progress,
    ) -> Result<()> {
        progress.clear();
        let depth = self.depth(proof.nodes()[0].outcome);
        match self.form() {
            ProofFormat::Text => text::print(proof, depth, notation)?,
            ProofFormat::Json => graph::print_json(proof, notation)?,
            ProofFormat::Dot => graph::print_dot(proof, notation)?,
        }
        let Some(cut) = proof.cut_at() else { return Ok(()) };
        let why = if cut < depth {
            "the rest is too large, and follows the known strategy"
        } else {
            "a larger --depth shows more"
        };
        let note = format!("The proof stops after {}: {why}.", plies_text(cut as u64));
        if self.form() == ProofFormat::Text {
            return output::line(note);
        }
        if cut < depth {
            progress.notice(&note);
        }
        Ok(())
    }
}
