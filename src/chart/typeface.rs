//! The fonts of a figure, and how a line of text is set in them.

use std::fmt;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontArc};

use crate::error::{Error, Result};
use crate::format::math::{self, LabelPart, Setting};

/// One font file.
#[derive(Clone)]
pub(super) struct Face {
    pub family: String,
    /// What a viewer of an SVG takes if it lacks the family: something about as wide.
    pub substitutes: &'static str,
    pub is_italic: bool,
    pub font: FontArc,
}

/// Upright and italic.
static SANS: LazyLock<[Face; 2]> = LazyLock::new(|| {
    built_in(
        "DejaVu Sans",
        "Verdana, sans-serif",
        [dejavu::sans::regular(), dejavu::sans::oblique()],
    )
});
static SERIF: LazyLock<[Face; 2]> = LazyLock::new(|| {
    let files: [&[u8]; 2] =
        [include_bytes!("../../fonts/cmunrm.ttf"), include_bytes!("../../fonts/cmunti.ttf")];
    built_in("CMU Serif", "Latin Modern Roman, Times New Roman, serif", files)
});

fn built_in(family: &str, substitutes: &'static str, files: [&'static [u8]; 2]) -> [Face; 2] {
    [0, 1].map(|place| Face {
        family: family.into(),
        substitutes,
        is_italic: place == 1,
        font: FontArc::try_from_slice(files[place]).expect("the built-in fonts are sound"),
    })
}

impl Face {
    pub fn has(&self, character: char) -> bool {
        self.font.glyph_id(character).0 != 0
    }

    /// The width of a character, in type sizes. One that it lacks is taken to be wide.
    fn advance(&self, character: char) -> f64 {
        let em = self.font.units_per_em().filter(|_| self.has(character));
        em.map_or(1.0, |em| {
            f64::from(self.font.h_advance_unscaled(self.font.glyph_id(character)) / em)
        })
    }
}

/// A family of type, and whether dollar signs enclose mathematics. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Typeface {
    /// The upright, the italic, and one for what those lack.
    pub(super) faces: Arc<[Face; 3]>,
    pub has_math: bool,
    /// Its type looks smaller than the sans does at one size.
    pub looks_small: bool,
}

/// A character, ready to be drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Glyph {
    pub character: char,
    /// A place among the typeface's faces.
    pub face: usize,
    pub setting: Setting,
}

impl Default for Typeface {
    fn default() -> Typeface {
        static DEFAULT: LazyLock<Typeface> = LazyLock::new(|| Typeface::new(SANS.clone()));
        DEFAULT.clone()
    }
}

impl fmt::Debug for Typeface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.faces[0].family)
    }
}

impl Typeface {
    fn new([upright, italic]: [Face; 2]) -> Typeface {
        Typeface {
            faces: Arc::new([upright, italic, SANS[0].clone()]),
            has_math: false,
            looks_small: false,
        }
    }

    /// Computer Modern, as LaTeX has by default.
    pub fn serif() -> Typeface {
        Typeface { looks_small: true, ..Typeface::new(SERIF.clone()) }
    }

    /// The first font in a TrueType or OpenType file. Its mathematics has the serif's italics.
    pub fn from_file(bytes: &[u8]) -> Result<Typeface> {
        let unusable = |cause: &str| {
            Error::new(format!("the font cannot be used: {cause}"))
                .fix("name a TrueType or OpenType file with outlines: .ttf, .otf or .ttc")
        };
        let file =
            ttf_parser::Face::parse(bytes, 0).map_err(|error| unusable(&error.to_string()))?;
        let tables = file.tables();
        if tables.cmap.is_none()
            || tables.glyf.is_none() && tables.cff.is_none() && tables.cff2.is_none()
        {
            return Err(unusable("it has no outlines of characters, or is cut short"));
        }
        let families =
            file.names().into_iter().filter(|name| name.name_id == ttf_parser::name_id::FAMILY);
        let mut family = families.filter_map(|name| name.to_string()).next().unwrap_or_default();
        family.retain(|c| c.is_alphanumeric() || " -_.".contains(c));
        let font =
            FontArc::try_from_vec(bytes.into()).map_err(|error| unusable(&error.to_string()))?;
        let family = if family.trim().is_empty() { "Font".into() } else { family };
        Ok(Typeface::new([
            Face { family, substitutes: "serif", is_italic: false, font },
            SERIF[1].clone(),
        ]))
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.faces[0].has(character) || self.faces[2].has(character)
    }

    /// One line of text. Mathematics that cannot be set stays as it is written.
    pub(super) fn glyphs(&self, line: &str) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        for (part, spelling) in math::parts(line, self.has_math) {
            let plain = |character| self.glyph(character, Setting::TEXT);
            match part {
                LabelPart::Character(character) => glyphs.push(plain(character)),
                LabelPart::Math(math) => match math::runs(math) {
                    Ok(set) => {
                        glyphs.extend(set.into_iter().map(|(it, setting)| self.glyph(it, setting)))
                    }
                    Err(_) => glyphs.extend(spelling.chars().map(plain)),
                },
            }
        }
        glyphs
    }

    fn glyph(&self, character: char, setting: Setting) -> Glyph {
        // Few fonts have all the raised digits, and one exponent must not mix two fonts.
        let script =
            (!character.is_ascii() && !self.faces[0].has('⁻')).then(|| math::script_of(character));
        let (character, setting) = match script.flatten() {
            Some((is_raised, plain)) => (plain, setting.script(is_raised)),
            None => (character, setting),
        };
        let mut choices = [usize::from(setting.is_italic), 0, 2].into_iter();
        let face = choices.find(|&face| self.faces[face].has(character)).unwrap_or(0);
        Glyph { character, face, setting }
    }

    /// The width of some glyphs, in type sizes.
    pub(super) fn advance(&self, glyphs: &[Glyph]) -> f64 {
        glyphs.iter().map(|it| self.faces[it.face].advance(it.character) * it.setting.scale).sum()
    }

    /// The width of the longest line of `text` in type of this `size`.
    pub(super) fn width(&self, text: &str, size: f64) -> f64 {
        size * text.lines().map(|line| self.advance(&self.glyphs(line))).fold(0.0, f64::max)
    }
}
