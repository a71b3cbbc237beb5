//! The keys that say how a figure is put on paper: its size, its type and its formats.

use crate::chart::{DEFAULT_DPI, ImageFormat, Size};
use crate::error::Result;
use crate::format::keys::{Keys, Node};
use crate::parse;
use crate::text;

pub(super) const KEYS: &[&str] = &["size", "font", "formats", "dpi"];

const PRESETS: [(&str, Size); 3] =
    [("single", Size::SINGLE), ("double", Size::DOUBLE), ("slide", Size::SLIDE)];

/// The `[figures]` table of an experiment.
pub(super) fn general_keys(experiment: &Keys) -> Result<Option<&Keys>> {
    experiment.read("figures", |node| {
        node.any_table().map_err(|error| {
            error.fix("write [[figure]] for one figure, and [figures] for the settings of all")
        })?;
        node.table(&[KEYS, &["defaults"]].concat())
    })
}

#[derive(Clone, Default)]
pub(crate) struct Print {
    size: Option<Size>,
    font: Option<f64>,
    formats: Option<Vec<ImageFormat>>,
    dpi: Option<u32>,
}

impl Print {
    /// What an experiment's `[figures]` table says.
    pub fn for_all_figures(experiment: &Keys) -> Result<Print> {
        general_keys(experiment)?.map_or(Ok(Print::default()), Print::parse)
    }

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
    pub fn size(&self, natural: Size) -> Size {
        let size = self.size.unwrap_or(natural);
        Size { font: self.font.unwrap_or(size.font), ..size }
    }
}

/// A preset, a width, or a width and a height: `120`, `[120, 80]` or `"120x80 mm"`.
fn size(node: &Node) -> Result<Size> {
    let parts: Vec<String> = node.items().iter().map(Node::text).collect::<Result<_>>()?;
    let spelt = parts.join("x").to_lowercase();
    let hint = "use \"single\", \"double\", \"slide\", or millimetres, as in 120 or [120, 80]";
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
    Ok(Size { width, height, ..Size::SINGLE })
}

fn within(node: &Node, value: f64, least: f64, most: f64, unit: &str) -> Result<f64> {
    if (least..=most).contains(&value) {
        return Ok(value);
    }
    Err(node.error(format!("{value} {unit} is out of range")).fix(format!("use {least} to {most}")))
}
