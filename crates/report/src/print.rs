//! The keys that say how a figure is put on paper: its size, its type and its formats.

use std::path::Path;

use knightlab_base::keys::{Keys, Node};
use knightlab_base::{Error, Result, files, parse, text};

use super::context::{CopyNaming, FileCopy};
use crate::chart::{DEFAULT_DPI, ImageFormat, Size, Typeface};

pub(super) const KEYS: &[&str] = &["size", "font", "formats", "dpi"];

const PRESETS: [(&str, Size); 5] = [
    ("column", Size::COLUMN),
    ("page", Size::PAGE),
    ("single", Size::SINGLE),
    ("double", Size::DOUBLE),
    ("slide", Size::SLIDE),
];

const MAX_FONT_BYTES: u64 = 100 << 20;

/// The `[figures]` table of an experiment.
#[derive(Clone, Default)]
pub(super) struct FigureSettings {
    pub print: Print,
    pub omits_defaults: bool,
    pub typeface: Typeface,
    pub font_copy: Option<FileCopy>,
}

impl FigureSettings {
    /// The path of a font is relative to `base`.
    pub fn parse(experiment: &Keys, base: &Path) -> Result<FigureSettings> {
        let Some(node) = experiment.get("figures") else { return Ok(FigureSettings::default()) };
        node.any_table().map_err(|error| {
            error.fix("write [[figure]] for one figure, and [figures] for the settings of all")
        })?;
        let keys = node.table(&[KEYS, &["defaults", "family", "math"]].concat())?;
        let family = keys.read("family", |node| node.locate(family(node, base)))?;
        let (mut typeface, font_copy) = family.unwrap_or_default();
        typeface.has_math = keys.read("math", Node::boolean)?.unwrap_or(false);
        let omits_defaults = keys.read("defaults", Node::boolean)? == Some(false);
        Ok(FigureSettings { print: Print::parse(keys)?, omits_defaults, typeface, font_copy })
    }
}

/// If a font's file is gone, its copy in the result folder `base` stands in for it.
fn family(node: &Node, base: &Path) -> Result<(Typeface, Option<FileCopy>)> {
    let file = node.file(base)?;
    let name = file.spelling.trim();
    let Some(extension) = Path::new(name).extension() else {
        let families = [("sans", Typeface::default as fn() -> _), ("serif", Typeface::serif)];
        let fix = "use \"sans\", \"serif\", or the path of a font's file, as in \"fonts/mine.otf\"";
        return Ok((
            parse::choice("family", name, &families).map_err(|error| error.fix(fix))?(),
            None,
        ));
    };
    let extension = &super::plain_name(&extension.to_string_lossy());
    let naming = CopyNaming { sort: "font", details: &[], extension };
    let copy = naming.find(name, &file.path, base);
    let path = copy.filter(|_| !file.path.is_file()).unwrap_or(file.path);
    let bytes = files::read_bytes(&path, MAX_FONT_BYTES)?;
    let typeface =
        Typeface::from_file(&bytes).map_err(|error: Error| error.within(path.display()))?;
    Ok((typeface, Some(FileCopy { name: naming.name(name), bytes: bytes.into() })))
}

#[derive(Clone, Default)]
pub(super) struct Print {
    size: Option<Size>,
    font: Option<f64>,
    formats: Option<Vec<ImageFormat>>,
    dpi: Option<u32>,
}

impl Print {
    pub fn parse(keys: &Keys) -> Result<Print> {
        let formats = |node: &Node| {
            node.some_items("formats")?
                .iter()
                .map(|n| n.choice("format", &ImageFormat::NAMED))
                .collect()
        };
        Ok(Print {
            size: keys.read("size", size)?,
            font: keys.read("font", |node| within(node, node.real()?, 4.0, 72.0, "points"))?,
            formats: keys.read("formats", formats)?,
            dpi: keys.read("dpi", |node| node.count("the dpi", 30..=2400))?.map(|dpi| dpi as u32),
        })
    }

    /// These settings, with the `general` ones where they are silent.
    pub fn or(&self, general: &Print) -> Print {
        Print {
            size: self.size.or(general.size),
            font: self.font.or(general.font),
            formats: self.formats.clone().or_else(|| general.formats.clone()),
            dpi: self.dpi.or(general.dpi),
        }
    }

    pub fn formats(&self) -> &[ImageFormat] {
        self.formats.as_deref().unwrap_or(&[ImageFormat::Svg])
    }

    pub fn dpi(&self) -> u32 {
        self.dpi.unwrap_or(DEFAULT_DPI)
    }

    /// The size of a figure that would otherwise have its `natural` one.
    pub fn size(&self, natural: Size, typeface: &Typeface) -> Size {
        let size = self.size.unwrap_or(natural);
        let usual = if typeface.looks_small { size.font * 9.0 / 8.0 } else { size.font };
        Size { font: self.font.unwrap_or(usual), ..size }
    }
}

/// A preset, a width, or a width and a height: `120`, `[120, 80]` or `"120x80 mm"`.
fn size(node: &Node) -> Result<Size> {
    let parts: Vec<String> = node.items().iter().map(Node::text).collect::<Result<_>>()?;
    let spelt = parts.join("x").to_lowercase();
    let hint = "use \"column\", \"page\", \"single\", \"double\", \"slide\", or millimetres, as in 120 or [120, 80]";
    if spelt.starts_with(char::is_alphabetic) {
        return node
            .locate(parse::choice("size", &spelt, &PRESETS).map_err(|error| error.fix(hint)));
    }
    let millimetres = |part: &str| part.trim().trim_end_matches("mm").trim().parse::<f64>().ok();
    let lengths: Option<Vec<f64>> = spelt.split(['x', '×']).map(millimetres).collect();
    let length = |length| within(node, length, 20.0, 1200.0, "millimetres");
    let (width, height) = match lengths.as_deref() {
        Some(&[width]) => (length(width)?, None),
        Some(&[width, height]) => (length(width)?, Some(length(height)?)),
        _ => {
            return Err(node.error(format!("`{}` is not a size", text::excerpt(&spelt))).fix(hint));
        }
    };
    Ok(Size { width, height, ..Size::COLUMN })
}

fn within(node: &Node, value: f64, least: f64, most: f64, unit: &str) -> Result<f64> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err(node.error(format!("{value} {unit} is out of range")).fix(format!("use {least} to {most}")))
}
