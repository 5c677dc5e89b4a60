//! What stands above the first position: titles, comments, and perhaps a header.

use chomp_tablebase::{Error, Observer, Result, boxes::AnyPosition};

use super::{
    cells::{self, is_number, quoted, refusal},
    columns::{Columns, HINT},
    layout::Layout,
    lines::{Line, Lines},
};

/// With more lines of words than this, the file is not one of positions.
const MOST_TITLES: usize = 30;
/// A first column that counts this many lines is no row.
const COUNTED_LINES: usize = 30;

/// Reads up to the first record. `None` if that is neither words nor a position: a header may yet follow.
pub fn read(
    lines: &mut Lines,
    titles: &mut Vec<Line>,
    chosen: Option<&Columns>,
    observer: &dyn Observer,
) -> Result<Option<Layout>> {
    let places = chosen.and_then(|chosen| chosen.find(&[]));
    let named = chosen.filter(|_| places.is_none());
    // A header in a comment, or split at spaces, is only `possible`, until a record is split as it is.
    let mut possible: Option<(u64, Layout)> = None;
    let is_plain = |text: &str| cells::comment(text).is_none();
    let layout = loop {
        let Some((number, line)) = lines.peek_record(is_plain)?.filter(|_| titles.len() <= MOST_TITLES).cloned() else {
            return if titles.is_empty() { Ok(None) } else { Err(nothing_found(named, titles)) };
        };
        // Each number of an indented document stands on its own line, and would pass for a position.
        if ["[", "{"].contains(&line.trim()) || line.trim_start().starts_with("[{\"") {
            return Err(refusal("it is one JSON document; write JSON Lines, one position a line"));
        }
        // `#,p,q,r` is a header whose first column is named `#`.
        let comment = cells::comment(&line).filter(|text| !text.starts_with([',', ';', '\t', '|']));
        let (text, delimiter) = (comment.unwrap_or(&line), cells::delimiter(&line));
        let (cells, is_position) = (cells::split(&line, delimiter), cells::whole_line(&line, str::parse).is_ok());
        let given = places.clone().map(|places| Layout::new(delimiter, places, Vec::new()));
        let has_rows = given.as_ref().or(possible.as_ref().map(|it| &it.1)).is_some_and(|it| it.has_rows(&line));
        if let Some(layout) = Layout::below(text, named) {
            if named.is_some()
                || given.is_none() && comment.is_none() && layout.delimiter != ' ' && layout.header.len() > 1
            {
                lines.pop();
                break layout;
            }
            possible = (layout.header.len() > 1).then_some((number, layout));
        } else if !has_rows && (comment.is_some() || !is_position && is_words(&line, delimiter, &cells)) {
            titles.extend(comment.is_none().then_some((number, line)));
        } else if named.is_some() {
            return Err(nothing_found(named, titles));
        } else {
            let (above, names) = titles.last().map_or((0, Vec::new()), |it| (it.0, cells::split(&it.1, delimiter)));
            let width = |layout: &Layout| cells::split(cells::uncommented(text), layout.delimiter).len();
            break match (given, possible) {
                (Some(layout), possible) => {
                    let header =
                        possible.map(|it| it.1.header).filter(|it| it.len() >= cells.len()).unwrap_or_default();
                    let widest = cells.len().max(names.len()).max(header.len());
                    if layout.places.iter().any(|&place| place >= widest) {
                        return Err(refusal(format!("--columns goes past line {number}, which has {widest} cells")));
                    }
                    Layout::new(delimiter, layout.places, header)
                }
                // pandas and R print an index column with no name above it.
                (_, Some((above, it))) if width(&it) > it.header.len() => return Err(ambiguous(above, &it.header)),
                (_, Some((_, layout))) if width(&layout) > 1 => layout,
                _ if names_each_cell(&names, &cells, delimiter) => return Err(ambiguous(above, &names)),
                _ if is_position => Layout::WHOLE_LINES,
                _ if counts_lines(lines, delimiter)? => {
                    let why = "the columns are ambiguous, since the first counts the lines";
                    return Err(refusal(format!("line {number}: {why}; {HINT}")));
                }
                _ => return Ok(None),
            };
        }
        lines.pop();
    };
    let skipped = titles.iter().map(|(line, title)| format!("line {line} is skipped as a heading: {}", quoted(title)));
    let doubt = layout.doubt().filter(|_| chosen.is_none());
    skipped.chain(doubt).for_each(|notice| observer.notice(&notice));
    Ok(Some(layout))
}

fn nothing_found(named: Option<&Columns>, titles: &[Line]) -> Error {
    let first = titles.first().map_or(String::new(), |(number, line)| format!(" (line {number} is {})", quoted(line)));
    refusal(match named {
        Some(_) => format!("no header has each name of --columns exactly once{first}"),
        None => format!("no position was found{first}; write one a line, like 5,5,3, or {HINT}"),
    })
}

fn ambiguous(line: u64, header: &[String]) -> Error {
    refusal(format!("line {line}: the columns {} are ambiguous; {HINT}", quoted(&header.join(","))))
}

/// Whether a title is in truth a header, of unknown `names`.
fn names_each_cell(names: &[String], cells: &[String], delimiter: char) -> bool {
    let filled = |cells: &[String]| cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    match delimiter {
        ' ' => names.len() == cells.len() && cells.iter().all(|cell| is_number(cell)),
        _ => filled(names) >= filled(cells).max(2) && !cells[0].starts_with(['(', '[', '{']),
    }
}

/// Whether the first column counts the next lines from 0 or 1, and they read no worse without it.
fn counts_lines(lines: &mut Lines, delimiter: char) -> Result<bool> {
    let (mut records, mut expected) = (Vec::new(), 0..=1);
    for skipped in 0..COUNTED_LINES {
        let Some((_, line)) = lines.peek(skipped)? else { break };
        if !cells::is_blank(line) && cells::comment(line).is_none() {
            let cells = cells::split(line, delimiter);
            let Some(index) = cells[0].parse().ok().filter(|index| expected.contains(index)) else { return Ok(false) };
            expected = index + 1..=index + 1;
            records.push(cells);
        }
    }
    let bad = |from: usize| records.iter().filter(|cells| cells::position(&cells[from..], str::parse).is_err()).count();
    Ok(records.len() > 1 && bad(1) <= bad(0).min(records.len() - 1))
}

/// Whether a line that is no position is prose or names, rather than a mistyped position.
fn is_words(line: &str, delimiter: char, cells: &[String]) -> bool {
    let line = line.trim_start_matches(['$', '"', '\'', ' ', '\t']).to_lowercase();
    let starts = ["(", "[", "{", "\\", "cols:", "counts:", "inf^", "infx", "omega", "ω"];
    let is_position =
        |cell: &String| cell.parse().is_ok_and(|it| !matches!(it, AnyPosition::Board(it) if it.position.height() == 1));
    let numbers = cells.iter().filter(|cell| is_number(cell)).count();
    let holds_rows = match delimiter {
        ' ' => cells.iter().take(2).all(|cell| is_number(cell)),
        _ => is_number(&cells[0]) || numbers > 1 || cells.iter().any(is_position),
    };
    let has_word = line.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() > 3);
    let starts_with_letter = line.chars().find(|c| c.is_alphanumeric()).is_some_and(char::is_alphabetic);
    !starts.iter().any(|start| line.starts_with(start)) && !holds_rows && (has_word || starts_with_letter)
}
