//! A canvas as PNG. A pixel takes a shape's colour by how much of it the shape covers.

use std::io;

use ab_glyph::{Font, point};

use super::{
    Anchor, BASELINE, CROSS_STROKE, Canvas, Colour, FONT, Marker, Point, Shape, Text, advance, cross, text_width,
    units_per_em,
};

/// Pixels to a unit of the canvas: 300 to the inch.
const SCALE: f64 = 3.0;
const PIXELS_PER_METRE: u32 = 11_811;

struct Image {
    size: [usize; 2],
    pixels: Vec<[u8; 3]>,
    pen: Colour,
}

impl Canvas {
    pub fn png(&self) -> io::Result<Vec<u8>> {
        let size = [self.width, self.height].map(|length| (length * SCALE) as usize);
        let mut image = Image { size, pixels: vec![Colour::WHITE.0; size[0] * size[1]], pen: Colour::INK };
        for (colour, shape) in &self.shapes {
            image.pen = *colour;
            image.draw(shape);
        }
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, size[0] as u32, size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        let (xppu, yppu, unit) = (PIXELS_PER_METRE, PIXELS_PER_METRE, png::Unit::Meter);
        encoder.set_pixel_dims(Some(png::PixelDimensions { xppu, yppu, unit }));
        let mut writer = encoder.write_header()?;
        writer.write_image_data(image.pixels.as_flattened())?;
        writer.finish()?;
        Ok(bytes)
    }
}

impl Image {
    fn draw(&mut self, shape: &Shape) {
        match *shape {
            Shape::Boxes(ref corners) => corners.iter().for_each(|&corners| self.fill(corners)),
            Shape::Lines { width, ref ends } => ends.iter().for_each(|&ends| self.stroke(ends, width)),
            Shape::Dots { marker, size, ref centres } => centres.iter().for_each(|&at| self.mark(marker, at, size)),
            Shape::Text(ref text) => self.write(text),
        }
    }

    fn mark(&mut self, marker: Marker, at: Point, size: f64) {
        match marker {
            Marker::Disc => self.stroke([at, at], size),
            Marker::Square => self.fill([-0.5, 0.5].map(|side| at.map(|along| along + side * size))),
            Marker::Cross => cross(at, size).into_iter().for_each(|ends| self.stroke(ends, CROSS_STROKE * size)),
        }
    }

    /// Whole pixels only, so that boxes side by side show no seam.
    fn fill(&mut self, [from, to]: [Point; 2]) {
        let [xs, ys] = [0, 1].map(|axis| {
            let [low, high] = [from[axis].min(to[axis]), from[axis].max(to[axis])].map(|it| (it * SCALE).round());
            low as i64..high.max(low + 1.0) as i64
        });
        ys.for_each(|y| xs.clone().for_each(|x| self.blend(x, y, 1.0)));
    }

    /// A line with round ends.
    fn stroke(&mut self, ends: [Point; 2], width: f64) {
        let ([from, to], reach) = (ends.map(|end| end.map(|along| along * SCALE)), width * SCALE / 2.0 + 0.5);
        let [xs, ys] = [0, 1].map(|i| (from[i].min(to[i]) - reach) as i64..=(from[i].max(to[i]) + reach) as i64);
        let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
        let squared_length = (dx * dx + dy * dy).max(f64::MIN_POSITIVE);
        for y in ys {
            for x in xs.clone() {
                let (px, py) = (x as f64 + 0.5 - from[0], y as f64 + 0.5 - from[1]);
                let along = ((px * dx + py * dy) / squared_length).clamp(0.0, 1.0);
                let (off_x, off_y) = (px - along * dx, py - along * dy);
                self.blend(x, y, reach - (off_x * off_x + off_y * off_y).sqrt());
            }
        }
    }

    fn write(&mut self, &Text { ref text, at, size, anchor, upright }: &Text) {
        let (size, [x, y]) = (size * SCALE, at.map(|along| (along * SCALE).round() as i64));
        let mut pen = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => -text_width(text, size) / 2.0,
            Anchor::End => -text_width(text, size),
        };
        // The font's scale is from its descender to its ascender, and a size is of one em.
        let scale = (size / units_per_em()) as f32 * FONT.height_unscaled();
        for glyph in text.chars().map(|character| FONT.glyph_id(character)) {
            let origin = point(pen as f32, (BASELINE * size).round() as f32);
            if let Some(outline) = FONT.outline_glyph(glyph.with_scale_and_position(scale, origin)) {
                let corner = outline.px_bounds().min;
                outline.draw(|along, down, cover| {
                    let (along, down) = (corner.x as i64 + i64::from(along), corner.y as i64 + i64::from(down));
                    let (dx, dy) = if upright { (down, -along) } else { (along, down) };
                    self.blend(x + dx, y + dy, cover.into());
                });
            }
            pen += advance(glyph) * size;
        }
    }

    fn blend(&mut self, x: i64, y: i64, cover: f64) {
        let [width, height] = self.size.map(|length| length as i64);
        if cover > 0.0 && (0..width).contains(&x) && (0..height).contains(&y) {
            for (old, new) in self.pixels[(y * width + x) as usize].iter_mut().zip(self.pen.0) {
                *old = (f64::from(*old) + cover.min(1.0) * (f64::from(new) - f64::from(*old)) + 0.5) as u8;
            }
        }
    }
}
