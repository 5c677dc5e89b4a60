//! What a paper must cite with a picture. It travels in the file's metadata.

use std::fmt::Display;

use chomp_tablebase::{Result, Table};

use super::canvas::escape;

/// The program and its version.
pub(super) const CREATOR: &str = concat!("chomp ", env!("CARGO_PKG_VERSION"));

pub struct Citation {
    /// The board, the box or the position that was solved.
    source: String,
    /// Each with its name in `info`.
    digests: Vec<String>,
}

impl Citation {
    pub fn of_table(table: &Table) -> Result<Self> {
        let info = table.info()?;
        let all = [("digest", info.digest), ("values_digest", info.values_digest), ("rows_digest", info.rows_digest)];
        let digests = all.into_iter().filter_map(|(name, digest)| Some(format!("{name} {:016x}", digest?)));
        Ok(Self { source: info.shape.to_string(), digests: digests.collect() })
    }

    /// Only a table has a digest.
    pub fn without_table(source: impl Display) -> Self {
        Self { source: source.to_string(), digests: Vec::new() }
    }

    /// As in `source 4x7, digest 7aed5abf65468368`.
    pub(super) fn line(&self) -> String {
        let digests = String::from_iter(self.digests.iter().map(|digest| format!(", {digest}")));
        format!("source {}{digests}", self.source)
    }

    /// The `metadata` element of an SVG, in the terms of Dublin Core and XMP.
    pub(super) fn svg_element(&self) -> String {
        let source = escape(&self.source);
        let digests = String::from_iter(self.digests.iter().map(|it| format!("<dc:identifier>{it}</dc:identifier>")));
        format!(
            "<metadata><rdf:RDF xmlns:rdf=\"http://www.w3.org/1999/02/22-rdf-syntax-ns#\" \
             xmlns:dc=\"http://purl.org/dc/elements/1.1/\" xmlns:xmp=\"http://ns.adobe.com/xap/1.0/\">\
             <rdf:Description rdf:about=\"\"><xmp:CreatorTool>{CREATOR}</xmp:CreatorTool>\
             <dc:source>{source}</dc:source>{digests}</rdf:Description></rdf:RDF></metadata>"
        )
    }
}
