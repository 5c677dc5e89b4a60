//! How large a picture is.

use std::str::FromStr;

/// Figures are laid out in hundredths of an inch. This many span a page's text.
const PAGE_WIDTH: f64 = 660.0;
/// Each unit, in hundredths of an inch.
const UNITS: [(&str, f64); 3] = [("in", 100.0), ("cm", 100.0 / 2.54), ("mm", 10.0 / 2.54)];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureSize {
    pub width: f64,
    /// `None` leaves it to the figure.
    pub height: Option<f64>,
    /// Pixels to a unit of the layout, if the size was given in pixels.
    pub pixels: Option<f64>,
}

impl Default for PictureSize {
    fn default() -> Self {
        Self { width: PAGE_WIDTH, height: None, pixels: None }
    }
}

impl FromStr for PictureSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim().to_lowercase();
        let unit = UNITS.into_iter().find(|unit| text.ends_with(unit.0));
        let sides = text.replace(unit.map_or("px", |unit| unit.0), "");
        let sides: Result<Vec<f64>, _> = sides.split(['x', '×']).map(|side| side.trim().parse()).collect();
        let Ok(sides @ ([_] | [_, _])) = sides.as_deref() else {
            return Err("write WIDTHxHEIGHT or a width alone, in pixels or with in, cm or mm, like 1200x800 or 8x6cm");
        };
        let per_unit = unit.map_or(1.0, |unit| unit.1);
        let most = if unit.is_some() { 2000.0 } else { 6000.0 };
        if !sides.iter().all(|side| (200.0..=most).contains(&(side * per_unit))) {
            return Err("each side must be from 200 to 6000 pixels, or from 2 to 20 inches with a unit: in, cm or mm");
        }
        // More pixels show the same page more finely, while more inches make more room for the same type.
        let pixels = unit
            .is_none()
            .then(|| (sides[0] / PAGE_WIDTH).min(sides.get(1).map_or(f64::MAX, |height| height / 400.0)).max(1.0));
        let length = |side: &f64| side * per_unit / pixels.unwrap_or(1.0);
        Ok(Self { width: length(&sides[0]), height: sides.get(1).map(length), pixels })
    }
}
