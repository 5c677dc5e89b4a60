//! The page's files, which are built into the program.

macro_rules! files {
    ($($path:literal)*) => {
        [$((concat!("/", $path), include_str!(concat!("../../../../web/page/", $path)))),*]
    };
}

/// The media type and the text of the file at `path`.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let files = files! {
        "index.html" "style.css" "icon.svg"
        "address.js" "api.js" "dom.js" "list.js" "main.js" "save.js" "shape.js" "status.js" "theme.js"
        "board/ask.js" "board/axis.js" "board/board.css" "board/board.js" "board/drawing.js" "board/hints.js"
        "board/stage.js" "board/verdict.js"
        "maps/chart.js" "maps/gestures.js" "maps/map.js" "maps/paint.js" "maps/viewport.js"
        "views/openings.js" "views/periods.js" "views/play.js" "views/position.js" "views/sheet.js"
        "views/tables.js" "views/tails.js"
    };
    let path = if path == "/" { "/index.html" } else { path };
    let (name, text) = files.into_iter().find(|file| file.0 == path)?;
    let media_type = match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some((media_type, text))
}
