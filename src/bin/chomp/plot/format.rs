//! The kinds of picture file. Each is made from the SVG.

use std::{io, path::Path};

use chomp_tablebase::Result;
use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, TextStr};
use resvg::{
    tiny_skia::{Pixmap, Transform},
    usvg::{Options, Tree},
};
use svg2pdf::ConversionOptions;

use super::{
    canvas,
    citation::{CREATOR, Citation},
    layout::Drawing,
};
use crate::refusal;

/// The pixels of a PNG to a unit of the layout: 300 to the inch.
const PRINT_PIXELS: f64 = 3.0;
/// A pixel takes four bytes as it is drawn, and under one in the file.
const PIXEL_BYTES: u64 = 5;
const POINTS_PER_INCH: f32 = 72.0;
const UNITS_PER_METRE: f64 = 10_000.0 / 2.54;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PictureFormat {
    Svg,
    Png,
    Pdf,
}

impl PictureFormat {
    /// The format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("svg") => Ok(Self::Svg),
            Some("png") => Ok(Self::Png),
            Some("pdf") => Ok(Self::Pdf),
            _ => {
                Err(refusal::input(format!("cannot draw into {}: end its name in .svg, .png or .pdf", path.display())))
            }
        }
    }

    /// Refuses a `title` that would be drawn as empty boxes. An SVG leaves the choice of a font to its viewer.
    pub fn check_title(self, title: &str) -> Result<()> {
        match title.chars().find(|&letter| self != Self::Svg && !canvas::has_glyph(letter)) {
            Some(letter) => Err(refusal::input(format!(
                "the font of PNG and PDF, DejaVu Sans, has no `{letter}` for the title; write an .svg, or change the title"
            ))),
            None => Ok(()),
        }
    }

    /// What drawing `drawing` takes, beyond its elements.
    pub(super) fn memory_bytes(self, drawing: &Drawing) -> u64 {
        let pixels =
            drawing.extent.iter().map(|length| length * drawing.scale * drawing.pixels.unwrap_or(PRINT_PIXELS));
        if self == Self::Png { pixels.product::<f64>() as u64 * PIXEL_BYTES } else { 0 }
    }

    pub(super) fn encode(self, drawing: &Drawing, citation: &Citation) -> io::Result<Vec<u8>> {
        let [width, height] = drawing.extent;
        let pixels = drawing.pixels.unwrap_or(PRINT_PIXELS);
        let [across, down] = drawing.extent.map(|length| match drawing.pixels {
            None if self != Self::Png => format!("{:.3}in", length * drawing.scale / 100.0),
            _ => (length * drawing.scale * pixels).round().to_string(),
        });
        let metadata = citation.svg_element();
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across}\" height=\"{down}\" \
             viewBox=\"0 0 {width:.1} {height:.1}\" font-family=\"DejaVu Sans, Helvetica, Arial, sans-serif\">\n\
             {metadata}\n\
             <rect x=\"-1\" y=\"-1\" width=\"102%\" height=\"102%\" fill=\"#ffffff\"/>\n{}</svg>\n",
            drawing.canvas.elements
        );
        match self {
            Self::Svg => Ok(svg.into_bytes()),
            Self::Png => png(&parse(&svg)?, pixels),
            Self::Pdf => pdf(&parse(&svg)?, citation),
        }
    }
}

/// With the built-in font alone, so that a picture is the same on every machine.
fn parse(svg: &str) -> io::Result<Tree> {
    let mut options = Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    Tree::from_str(svg, &options).map_err(io::Error::other)
}

/// With its resolution, so that a document shows it at the size that it was laid out for.
fn png(tree: &Tree, pixels: f64) -> io::Result<Vec<u8>> {
    let (width, height) = tree.size().to_int_size().dimensions();
    let mut image = Pixmap::new(width, height).ok_or(io::ErrorKind::InvalidInput)?;
    resvg::render(tree, Transform::identity(), &mut image.as_mut());
    let mut bytes = Vec::new();
    let density = (pixels * UNITS_PER_METRE).round() as u32;
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Default);
    encoder.set_pixel_dims(Some(png::PixelDimensions { xppu: density, yppu: density, unit: png::Unit::Meter }));
    // The fourth byte of each pixel, its opacity, is dropped in place.
    let mut opaque = image.take();
    let mut is_colour = [true, true, true, false].into_iter().cycle();
    opaque.retain(|_| is_colour.next() == Some(true));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&opaque)?;
    writer.finish()?;
    Ok(bytes)
}

/// One page with the picture as its only object, since svg2pdf's own page takes no metadata.
fn pdf(tree: &Tree, citation: &Citation) -> io::Result<Vec<u8>> {
    const PICTURE: Name<'_> = Name(b"Picture");
    const CATALOG: Ref = Ref::new(1);
    const PAGES: Ref = Ref::new(2);
    const PAGE: Ref = Ref::new(3);
    const CONTENT: Ref = Ref::new(4);
    const INFO: Ref = Ref::new(5);
    let converted = svg2pdf::to_chunk(tree, ConversionOptions::default());
    let (objects, picture) = converted.map_err(|error| io::Error::other(error.to_string()))?;
    let after_ours = |number: Ref| Ref::new(INFO.get() + number.get());
    let width = tree.size().width() * POINTS_PER_INCH / Options::default().dpi;
    let height = tree.size().height() * POINTS_PER_INCH / Options::default().dpi;

    let mut pdf = Pdf::new();
    pdf.catalog(CATALOG).pages(PAGES);
    pdf.pages(PAGES).kids([PAGE]).count(1);
    let mut page = pdf.page(PAGE);
    page.parent(PAGES).media_box(Rect::new(0.0, 0.0, width, height)).contents(CONTENT);
    page.resources().x_objects().pair(PICTURE, after_ours(picture));
    page.finish();
    // The picture is a unit square.
    let mut content = Content::new();
    content.transform([width, 0.0, 0.0, height, 0.0, 0.0]).x_object(PICTURE);
    pdf.stream(CONTENT, &content.finish());
    pdf.document_info(INFO).creator(TextStr(CREATOR)).subject(TextStr(&citation.line()));
    pdf.extend(&objects.renumber(after_ours));
    Ok(pdf.finish())
}
