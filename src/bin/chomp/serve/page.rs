//! The page's files, which are built into the program.

use axum::{
    http::{StatusCode, Uri, header},
    response::IntoResponse,
};

use super::reply::Failure;

macro_rules! files {
    ($($path:literal)*) => {
        [$((concat!("/", $path), include_str!(concat!("../../../../web/page/", $path)))),*]
    };
}

pub async fn file(url: Uri) -> Result<impl IntoResponse, Failure> {
    let files = files! {
        "index.html" "style.css" "icon.svg"
        "address.js" "api.js" "dom.js" "list.js" "main.js" "save.js" "shape.js" "status.js" "theme.js"
        "board/ask.js" "board/axis.js" "board/board.css" "board/board.js" "board/cell.js" "board/drawing.js"
        "board/hints.js" "board/moves.js" "board/stage.js" "board/verdict.js"
        "maps/chart.js" "maps/gestures.js" "maps/map.js" "maps/paint.js" "maps/viewport.js"
        "views/openings.js" "views/periods.js" "views/play.js" "views/position.js" "views/search.js"
        "views/sheet.js" "views/tables.js" "views/tails.js"
    };
    let path = if url.path() == "/" { "/index.html" } else { url.path() };
    let Some((_, text)) = files.into_iter().find(|file| file.0 == path) else {
        return Err(Failure::new(StatusCode::NOT_FOUND, "there is no such route"));
    };
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Ok(([(header::CONTENT_TYPE, media_type)], text))
}
