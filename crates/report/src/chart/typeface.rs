//! The fonts of a figure, and how a line of text is set in them.

use std::fmt;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontArc};
use knightlab_base::{Error, Result};

use crate::math::{self, LabelPart, Setting};

/// One font file.
#[derive(Clone)]
pub(super) struct Face {
    pub family: String,
    /// What a viewer of an SVG takes if it lacks the family: something about as wide.
    pub substitutes: &'static str,
    pub is_italic: bool,
    pub font: FontArc,
}

static SANS: LazyLock<Face> =
    LazyLock::new(|| Face::built_in("DejaVu Sans", SANS_SUBSTITUTES, dejavu::sans::regular()));

const SANS_SUBSTITUTES: &str = "Verdana, sans-serif";
const SERIF_SUBSTITUTES: &str = "Latin Modern Roman, Times New Roman, serif";

/// TeX's mathematical italic, and then the italic of text for letters that it lacks. The Greek of
/// the second is made for words, and its α can pass for an a.
fn serif_italics() -> [Face; 2] {
    let math = include_bytes!("../../fonts/KaTeX_Math-Italic.ttf");
    let text = include_bytes!("../../fonts/cmunti.ttf");
    [
        Face::built_in("KaTeX_Math", SERIF_SUBSTITUTES, math).italic(),
        Face::built_in("CMU Serif", SERIF_SUBSTITUTES, text).italic(),
    ]
}

impl Face {
    fn built_in(family: &str, substitutes: &'static str, file: &'static [u8]) -> Face {
        let font = FontArc::try_from_slice(file).expect("the built-in fonts are sound");
        Face { family: family.into(), substitutes, is_italic: false, font }
    }

    fn italic(self) -> Face {
        Face { is_italic: true, ..self }
    }

    /// How far a character leans beyond its width, in type sizes.
    fn overhang(&self, character: char) -> f64 {
        let outline = self.font.outline(self.font.glyph_id(character));
        let Some((outline, em)) = outline.zip(self.font.units_per_em()) else { return 0.0 };
        (f64::from(outline.bounds.max.x / em) - self.advance(character)).max(0.0)
    }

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
    /// That of upright text, and then the others in the order in which a character is looked for.
    pub(super) faces: Arc<[Face]>,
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
    /// The space before it, in type sizes, which keeps it clear of a letter that leans.
    pub gap: f64,
}

impl Default for Typeface {
    fn default() -> Typeface {
        static DEFAULT: LazyLock<Typeface> = LazyLock::new(|| {
            let italic = Face::built_in("DejaVu Sans", SANS_SUBSTITUTES, dejavu::sans::oblique());
            Typeface::new([SANS.clone(), italic.italic()])
        });
        DEFAULT.clone()
    }
}

impl fmt::Debug for Typeface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.faces[0].family)
    }
}

impl Typeface {
    fn new(faces: impl IntoIterator<Item = Face>) -> Typeface {
        Typeface { faces: faces.into_iter().collect(), has_math: false, looks_small: false }
    }

    /// Computer Modern, as LaTeX has by default.
    pub fn serif() -> Typeface {
        let text = include_bytes!("../../fonts/cmunrm.ttf");
        let signs = include_bytes!("../../fonts/KaTeX_Main-Regular.ttf");
        let mut faces = vec![Face::built_in("CMU Serif", SERIF_SUBSTITUTES, text)];
        faces.push(Face::built_in("KaTeX_Main", SERIF_SUBSTITUTES, signs));
        faces.extend(serif_italics());
        faces.push(SANS.clone());
        Typeface { looks_small: true, ..Typeface::new(faces) }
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
        let own = Face { family, substitutes: "serif", is_italic: false, font };
        Ok(Typeface::new([own, SANS.clone()].into_iter().chain(serif_italics())))
    }

    pub(super) fn has(&self, character: char) -> bool {
        self.faces.iter().any(|face| face.has(character))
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
        for place in 1..glyphs.len() {
            let previous = glyphs[place - 1];
            // As in TeX, a subscript tucks under its letter.
            if previous.setting.is_italic && glyphs[place].setting.rise >= previous.setting.rise {
                let overhang = self.faces[previous.face].overhang(previous.character);
                glyphs[place].gap = overhang * previous.setting.scale;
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
        let choices = (0..self.faces.len()).filter(|&face| self.faces[face].has(character));
        let face = choices.min_by_key(|&face| self.faces[face].is_italic != setting.is_italic);
        Glyph { character, face: face.unwrap_or(0), setting, gap: 0.0 }
    }

    /// The width of some glyphs, in type sizes.
    pub(super) fn advance(&self, glyphs: &[Glyph]) -> f64 {
        let width =
            |it: &Glyph| it.gap + self.faces[it.face].advance(it.character) * it.setting.scale;
        glyphs.iter().map(width).sum()
    }

    /// The width of the longest line of `text` in type of this `size`.
    pub(super) fn width(&self, text: &str, size: f64) -> f64 {
        size * text.lines().map(|line| self.advance(&self.glyphs(line))).fold(0.0, f64::max)
    }
}
