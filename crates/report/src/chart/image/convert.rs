//! Converting SVG to PDF and PNG. No font but the figure's is used, so every machine gives the same
//! bytes.

use std::sync::Arc;

use ab_glyph::Font;
use knightlab_base::{Error, Result, text};
use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::usvg::fontdb;
use resvg::{tiny_skia, usvg};

use crate::chart::Picture;
use crate::chart::lettering::typeface::Face;

const MAX_PIXELS: f64 = 1e8;
const POINTS_PER_INCH: f64 = 72.0;

pub(crate) fn pdf(picture: &Picture) -> Result<Vec<u8>> {
    let size = krilla::geom::Size::from_wh(picture.width as f32, picture.height as f32);
    let size = size.expect("a page has an area");
    // pdfLaTeX warns of a figure whose version is later than its own, which may be 1.4.
    let configuration = ConfigurationBuilder::new().with_version(PdfVersion::Pdf14).finish();
    let configuration = configuration.expect("no validator is asked for");
    let mut document = krilla::Document::new_with(krilla::SerializeSettings {
        configuration,
        ..Default::default()
    });

    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&parse(picture)?, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(|error| Error::new(format!("cannot make the PDF: {error:?}")))
}

pub(crate) fn png(picture: &Picture, dpi: u32) -> Result<Vec<u8>> {
    let to_pixels = |points: f64| (points / POINTS_PER_INCH * f64::from(dpi)).round();
    let width = to_pixels(picture.width);
    let height = to_pixels(picture.height);
    if width * height > MAX_PIXELS {
        let limit = text::grouped(MAX_PIXELS);
        let cause = format!("a PNG has at most {limit} pixels, not {width} by {height}");
        return Err(Error::limit(cause).fix("lower the dpi or the size"));
    }

    let tree = parse(picture)?;
    let mut pixmap = tiny_skia::Pixmap::new(width as u32, height as u32).expect("it has an area");
    pixmap.fill(tiny_skia::Color::WHITE);
    let scale = tiny_skia::Transform::from_scale(
        width as f32 / tree.size().width(),
        height as f32 / tree.size().height(),
    );
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    let pixels: Vec<u8> = pixmap
        .pixels()
        .iter()
        .flat_map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
        .collect();
    Ok(super::picture::encode_png(&pixels, pixmap.width(), pixmap.height(), Some(dpi)))
}

/// Reads the picture's SVG, with no fonts but its own.
fn parse(picture: &Picture) -> Result<usvg::Tree> {
    let mut options = usvg::Options::default();
    for face in picture.typeface.faces.iter() {
        options.fontdb_mut().push_face_info(describe(face));
    }
    usvg::Tree::from_str(&picture.svg, &options)
        .map_err(|error| Error::new(format!("cannot convert the figure: {error}")))
}

impl AsRef<[u8]> for Face {
    fn as_ref(&self) -> &[u8] {
        self.font.font_data()
    }
}

/// A face under just the name and style by which the SVG asks for it, whatever its file says.
fn describe(face: &Face) -> fontdb::FaceInfo {
    fontdb::FaceInfo {
        id: fontdb::ID::dummy(),
        source: fontdb::Source::Binary(Arc::new(face.clone())),
        index: 0,
        families: vec![(face.family.clone(), fontdb::Language::English_UnitedStates)],
        post_script_name: face.family.clone(),
        style: if face.is_italic { fontdb::Style::Italic } else { fontdb::Style::Normal },
        weight: fontdb::Weight::NORMAL,
        stretch: fontdb::Stretch::Normal,
        monospaced: false,
    }
}
