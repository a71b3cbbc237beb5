//! The fonts of a figure, and how a line of text is typeset in them.

use std::fmt;
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font, FontArc, GlyphId};
use knightlab_base::{Error, Result};

use crate::math::{self, GlyphStyle, LabelPart, StyledChar};

/// One font file.
#[derive(Clone)]
pub(crate) struct Face {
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

/// What a font gives for a character that it lacks.
const MISSING_GLYPH: GlyphId = GlyphId(0);

/// TeX's mathematical italic, and then the italic of text for letters that it lacks. The Greek of
/// the second is made for words, and its α can pass for an a.
fn serif_italics() -> [Face; 2] {
    let math = include_bytes!("../../../fonts/KaTeX_Math-Italic.ttf");
    let text = include_bytes!("../../../fonts/cmunti.ttf");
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
        let Some(outline) = self.font.outline(self.font.glyph_id(character)) else { return 0.0 };
        let Some(em) = self.font.units_per_em() else { return 0.0 };
        (f64::from(outline.bounds.max.x / em) - self.advance(character)).max(0.0)
    }

    /// Whether the font has a glyph for this character.
    pub fn has(&self, character: char) -> bool {
        self.font.glyph_id(character) != MISSING_GLYPH
    }

    /// The width of a character, in type sizes. One that it lacks is taken to be wide.
    fn advance(&self, character: char) -> f64 {
        match self.font.units_per_em() {
            Some(em) if self.has(character) => {
                f64::from(self.font.h_advance_unscaled(self.font.glyph_id(character)) / em)
            }
            _ => 1.0,
        }
    }
}

/// A family of type, and whether dollar signs enclose mathematics. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Typeface {
    /// The face of upright text, and then the others in the order in which a character is looked
    /// for.
    pub(crate) faces: Arc<[Face]>,
    pub has_math: bool,
    /// Whether its type looks smaller than the sans does at the same size.
    pub looks_small: bool,
}

/// A character, ready to be drawn.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Glyph {
    pub character: char,
    /// An index into the typeface's faces.
    pub face: usize,
    pub style: GlyphStyle,
    /// The space before it, in type sizes, which keeps it clear of a letter that leans.
    pub gap: f64,
}

/// The name of a font's family, without the characters that could break out of an SVG attribute.
fn family_name(file: &ttf_parser::Face<'_>) -> String {
    let mut names =
        file.names().into_iter().filter(|name| name.name_id == ttf_parser::name_id::FAMILY);
    let mut family = names.find_map(|name| name.to_string()).unwrap_or_default();
    family.retain(|character| character.is_alphanumeric() || " -_.".contains(character));
    if family.trim().is_empty() { "Font".into() } else { family }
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
        let text = include_bytes!("../../../fonts/cmunrm.ttf");
        let signs = include_bytes!("../../../fonts/KaTeX_Main-Regular.ttf");
        let mut faces = vec![Face::built_in("CMU Serif", SERIF_SUBSTITUTES, text)];
        faces.push(Face::built_in("KaTeX_Main", SERIF_SUBSTITUTES, signs));
        faces.extend(serif_italics());
        faces.push(SANS.clone());
        Typeface { looks_small: true, ..Typeface::new(faces) }
    }

    /// The first font in a TrueType or OpenType file. Mathematics takes its italics from the
    /// built-in serif.
    pub fn from_file(bytes: &[u8]) -> Result<Typeface> {
        let unusable = |cause: &str| {
            Error::new(format!("the font cannot be used: {cause}"))
                .fix("name a TrueType or OpenType file with outlines: .ttf, .otf or .ttc")
        };
        let file =
            ttf_parser::Face::parse(bytes, 0).map_err(|error| unusable(&error.to_string()))?;
        let tables = file.tables();
        let has_outlines = tables.glyf.is_some() || tables.cff.is_some() || tables.cff2.is_some();
        if tables.cmap.is_none() || !has_outlines {
            return Err(unusable("it has no outlines of characters, or is cut short"));
        }
        let font =
            FontArc::try_from_vec(bytes.into()).map_err(|error| unusable(&error.to_string()))?;
        let upright =
            Face { family: family_name(&file), substitutes: "serif", is_italic: false, font };
        Ok(Typeface::new([upright, SANS.clone()].into_iter().chain(serif_italics())))
    }

    pub(crate) fn has(&self, character: char) -> bool {
        self.faces.iter().any(|face| face.has(character))
    }

    /// One line of text. Mathematics that cannot be typeset stays as it is written.
    pub(crate) fn glyphs(&self, line: &str) -> Vec<Glyph> {
        let mut glyphs = Vec::new();
        for (part, source) in math::parts(line, self.has_math) {
            let plain = |character| self.glyph(character, GlyphStyle::TEXT);
            match part {
                LabelPart::Character(character) => glyphs.push(plain(character)),
                LabelPart::Math(math) => match math::styled_chars(math) {
                    Ok(styled) => {
                        for StyledChar { character, style } in styled {
                            glyphs.push(self.glyph(character, style));
                        }
                    }
                    Err(_) => glyphs.extend(source.chars().map(plain)),
                },
            }
        }

        for index in 1..glyphs.len() {
            let previous = glyphs[index - 1];
            // As in TeX, a subscript tucks under its letter.
            if previous.style.is_italic && glyphs[index].style.rise >= previous.style.rise {
                let overhang = self.faces[previous.face].overhang(previous.character);
                glyphs[index].gap = overhang * previous.style.scale;
            }
        }
        glyphs
    }

    /// A character in the first face that has it, preferring one that is italic if the `style` is.
    fn glyph(&self, mut character: char, mut style: GlyphStyle) -> Glyph {
        // Few fonts have all the raised digits, and one exponent must not mix two fonts.
        if !character.is_ascii()
            && !self.faces[0].has('⁻')
            && let Some((script, plain)) = math::script_of(character)
        {
            character = plain;
            style = style.in_script(script);
        }
        let choices = (0..self.faces.len()).filter(|&face| self.faces[face].has(character));
        let face = choices.min_by_key(|&face| self.faces[face].is_italic != style.is_italic);
        Glyph { character, face: face.unwrap_or(0), style, gap: 0.0 }
    }

    /// The width of some glyphs, in type sizes.
    pub(crate) fn advance(&self, glyphs: &[Glyph]) -> f64 {
        let width = |glyph: &Glyph| {
            glyph.gap + self.faces[glyph.face].advance(glyph.character) * glyph.style.scale
        };
        glyphs.iter().map(width).sum()
    }

    /// The width of the longest line of `text` in type of this `size`.
    pub(crate) fn width(&self, text: &str, size: f64) -> f64 {
        size * text.lines().map(|line| self.advance(&self.glyphs(line))).fold(0.0, f64::max)
    }
}
