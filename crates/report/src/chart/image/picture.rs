//! A figure that has been drawn, the formats of its files, and its bytes in each.

use std::collections::BTreeSet;
use std::path::Path;

use knightlab_base::{Error, Result, named_enum, parse};

use crate::chart::image::svg::{self, Dimensions, UNITS_PER_POINT, units};
use crate::chart::page::Page;
use crate::chart::{Size, Typeface};

/// The default resolution of a PNG, in dots per inch.
pub(crate) const DEFAULT_DPI: u32 = 300;

const METRES_PER_INCH: f64 = 0.0254;

named_enum! {
    /// A figure's file format, whose name is its extension.
    #[derive(PartialOrd, Ord)]
    pub enum ImageFormat {
        Svg = "svg",
        Pdf = "pdf",
        Png = "png",
    }
}

impl ImageFormat {
    /// The format that a path's extension names. Call it before computing what is to be drawn.
    pub fn of(path: &Path) -> Result<ImageFormat> {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        let format = parse::choice("format", &extension, &ImageFormat::NAMED).map_err(|_| {
            Error::new(format!("cannot tell a figure's format from the name {}", path.display()))
                .fix("end the name in .svg, .pdf or .png")
        })?;
        format.available()
    }

    /// This format, or an error if the program was built without it.
    pub fn available(self) -> Result<ImageFormat> {
        if self == ImageFormat::Svg || cfg!(feature = "convert") {
            return Ok(self);
        }
        let name = self.name().to_uppercase();
        Err(Error::new(format!("this build of knightlab cannot write {name}"))
            .fix("use SVG, or build with the `convert` feature, which is on by default"))
    }
}

/// A figure that has been drawn.
pub(crate) struct Picture {
    pub svg: String,
    /// The width and the height on paper, in points.
    pub width: f64,
    pub height: f64,
    pub(crate) typeface: Typeface,
}

impl Picture {
    /// Draws a page that was laid out for this `size` and `typeface`.
    pub(crate) fn of(page: &Page, size: Size, typeface: &Typeface) -> Picture {
        let printed_length =
            |length| f64::from(units(length * size.enlargement())) / UNITS_PER_POINT;
        let width = printed_length(page.width);
        let height = printed_length(page.height);
        let drawn = Dimensions { width: page.width, height: page.height };
        let printed = Dimensions { width, height };
        let svg = svg::document(drawn, printed, typeface, |area| page.draw(area));
        Picture { svg, width, height, typeface: typeface.clone() }
    }

    /// The characters in the picture that none of its fonts has. The viewer of an SVG takes them
    /// from its own fonts.
    pub fn missing_characters(&self) -> String {
        let is_missing = |&character: &char| !character.is_ascii() && !self.typeface.has(character);
        let missing: BTreeSet<char> = self.svg.chars().filter(is_missing).collect();
        missing.into_iter().collect()
    }

    /// The bytes of its file, which are the same on every run. Only a PNG depends on the `dpi`.
    pub fn encode(&self, format: ImageFormat, dpi: u32) -> Result<Vec<u8>> {
        match (format.available()?, dpi) {
            #[cfg(feature = "convert")]
            (ImageFormat::Pdf, _) => super::convert::pdf(self),
            #[cfg(feature = "convert")]
            (ImageFormat::Png, dpi) => super::convert::png(self, dpi),
            _ => Ok(self.svg.clone().into_bytes()),
        }
    }
}

/// A PNG of three bytes a pixel, rows from the top.
pub(crate) fn encode_png(pixels: &[u8], width: u32, height: u32, dpi: Option<u32>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_pixel_dims(dpi.map(|dpi| {
        let per_metre = (f64::from(dpi) / METRES_PER_INCH).round() as u32;
        png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter }
    }));
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(pixels));
    written.expect("the pixels fill the image, and a Vec takes any bytes");
    bytes
}
