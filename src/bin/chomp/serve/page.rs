//! The page's files, which are built into the program.

macro_rules! files {
    ($($path:literal)*) => {
        [$((concat!("/", $path), include_str!(concat!("../../../../web/page/", $path)))),*]
    };
}

/// The media type and the text of the file at `path`.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    let files = files! {
        "icon.svg"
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
