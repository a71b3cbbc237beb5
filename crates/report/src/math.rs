//! Mathematics between dollar signs in a label: finding it, and reading the part of LaTeX that a
//! figure can typeset.

use std::iter::Peekable;
use std::str::Chars;

use knightlab_base::{Error, Result, text};

/// A list of signs, each directly followed by its LaTeX command. If a sign has several commands,
/// the first is the one that is written.
const SYMBOLS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa \
    λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta \
    ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ϵepsilon ϕphi ϑvartheta ςvarsigma \
    ϖvarpi ϱvarrho ℏhbar ℵaleph ℜRe ℑIm ℘wp ∇nabla ≤leq ≤le \
    ≥geq ≥ge ≠neq ≠ne ≈approx ∼sim ≡equiv ∝propto ≪ll ≫gg →to →rightarrow ←leftarrow ∞infty ∈in \
    √surd ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ×times ·cdot ⋅cdot ±pm ∓mp ÷div ∘circ \
    ∑sum ∏prod ∂partial ℓell ′prime …ldots …dots";

/// The commands that are typeset as upright words.
const FUNCTIONS: &str = "log ln exp sin cos tan min max lim det Pr";
/// The signs that always have space around them.
const RELATIONS: &str = "=<>≤≥≠≈∼≡∝≪≫→←∈";
/// The signs that have space around them when they stand between two values.
const OPERATORS: &str = "+−×·±∓÷";

/// Raised and lowered characters, each followed by the plain one.
const RAISED: &str = "⁰0¹1²2³3⁴4⁵5⁶6⁷7⁸8⁹9⁺+⁻−⁼=⁽(⁾)ⁿnⁱi";
const LOWERED: &str = "₀0₁1₂2₃3₄4₅5₆6₇7₈8₉9₊+₋−₌=₍(₎)ₐaₑeₒoₓxₕhₖkₗlₘmₙnₚpₛsₜtᵢiⱼj";

/// The most groups that can be open at once.
const MOST_DEPTH: usize = 20;

/// The command for a Greek letter or a sign, without its backslash.
pub(crate) fn command_for(sign: char) -> Option<&'static str> {
    SYMBOLS.split(' ').find_map(|entry| entry.strip_prefix(sign))
}

/// The Greek letter or sign for a command without its backslash.
fn sign_for(command: &str) -> Option<char> {
    SYMBOLS.split(' ').find_map(|entry| {
        let mut characters = entry.chars();
        let sign = characters.next()?;
        (characters.as_str() == command).then_some(sign)
    })
}

/// Where a superscript or a subscript stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ScriptPosition {
    Raised,
    Lowered,
}

impl ScriptPosition {
    /// Each character that Unicode has in this position, with its plain form.
    fn characters(self) -> impl Iterator<Item = (char, char)> {
        let mut list = match self {
            ScriptPosition::Raised => RAISED.chars(),
            ScriptPosition::Lowered => LOWERED.chars(),
        };
        std::iter::from_fn(move || Some((list.next()?, list.next()?)))
    }
}

/// The position and the plain form of a character such as `⁻` or `₁`.
pub(crate) fn script_of(character: char) -> Option<(ScriptPosition, char)> {
    for position in [ScriptPosition::Raised, ScriptPosition::Lowered] {
        if let Some((_, plain)) = position.characters().find(|&(script, _)| script == character) {
            return Some((position, plain));
        }
    }
    None
}

/// The superscript for a character, or the character itself if it has none.
fn raised(character: char) -> char {
    let pair = ScriptPosition::Raised.characters().find(|&(_, plain)| plain == character);
    pair.map_or(character, |(raised, _)| raised)
}

/// A number such as `-2.5e-7` as people write it: `−2.5×10⁻⁷`.
pub(crate) fn with_power(number: &str) -> String {
    let number = number.replace('-', "−");
    let Some((digits, exponent)) = number.split_once('e') else { return number };
    let exponent: String = exponent.chars().map(raised).collect();
    format!("{digits}×10{exponent}")
}

/// A part of a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LabelPart<'a> {
    Character(char),
    /// Without its dollar signs.
    Math(&'a str),
}

/// The parts of a label, each with the text that it has there. If `has_math` is false, every part
/// is a character.
pub(crate) fn parts(label: &str, has_math: bool) -> impl Iterator<Item = (LabelPart<'_>, &str)> {
    let mut rest = label;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let with_dollar = if has_math { part_with_dollar(rest) } else { None };
        let (part, length) = with_dollar.unwrap_or((LabelPart::Character(first), first.len_utf8()));
        let (source, later) = rest.split_at(length);
        rest = later;
        Some((part, source))
    })
}

/// The mathematics or the `\$` with which a label begins, and its length in bytes. A dollar that
/// has no partner is neither.
fn part_with_dollar(label: &str) -> Option<(LabelPart<'_>, usize)> {
    if label.starts_with("\\$") {
        return Some((LabelPart::Character('$'), 2));
    }
    if !label.starts_with('$') || label.starts_with("$$") {
        return None;
    }
    let bytes = label.as_bytes();
    let end = (2..bytes.len()).find(|&index| bytes[index] == b'$' && bytes[index - 1] != b'\\')?;
    Some((LabelPart::Math(&label[1..end]), end + 1))
}

/// What typesets the mathematics of a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LabelUse {
    /// The label is drawn in a figure by this crate, which knows only a part of LaTeX.
    Drawn,
    /// The label is written to a file for LaTeX itself to typeset.
    Typeset,
}

/// Refuses a label with a stray dollar, or with mathematics that cannot be typeset for this use.
pub(crate) fn check(label: &str, label_use: LabelUse) -> Result<()> {
    let in_label = |error: Error| error.within(format!("in `{}`", text::excerpt(label)));
    for (part, source) in parts(label, true) {
        match part {
            LabelPart::Math(math) if label_use == LabelUse::Drawn => {
                styled_chars(math).map_err(in_label)?;
            }
            LabelPart::Math(math) => require_no_control(math).map_err(in_label)?,
            LabelPart::Character(_) if source == "$" => {
                let fix = "close the mathematics, or write \\$ for a dollar";
                return Err(in_label(Error::new("a $ has no partner").fix(fix)));
            }
            LabelPart::Character(_) => {}
        }
    }
    Ok(())
}

/// Catches a command that TOML has read as an escape, such as the `\t` of `\theta`.
fn require_no_control(math: &str) -> Result<()> {
    if !math.contains(char::is_control) {
        return Ok(());
    }
    Err(Error::new("the mathematics has a tab or another control character")
        .fix("put the label in 'single quotes', where a backslash stays one, on one line"))
}

/// How some characters are typeset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GlyphStyle {
    pub is_italic: bool,
    /// The size of the characters, as a multiple of the size of the text around them.
    pub scale: f64,
    /// The height of their baseline, in type sizes.
    pub rise: f64,
}

impl GlyphStyle {
    pub const TEXT: GlyphStyle = GlyphStyle { is_italic: false, scale: 1.0, rise: 0.0 };

    /// The style of a superscript or a subscript of text in this style.
    pub fn in_script(self, position: ScriptPosition) -> GlyphStyle {
        let shift = match position {
            ScriptPosition::Raised => 0.38,
            ScriptPosition::Lowered => -0.18,
        };
        let rise = self.rise + self.scale * shift;
        GlyphStyle { scale: (0.72 * self.scale).max(0.55), rise, ..self }
    }
}

/// A character of some mathematics, and how it is typeset.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StyledChar {
    pub character: char,
    pub style: GlyphStyle,
}

/// The characters that some mathematics is typeset as.
pub(crate) fn styled_chars(math: &str) -> Result<Vec<StyledChar>> {
    require_no_control(math)?;
    let mut reader = MathReader { rest: math.chars().peekable(), output: Vec::new(), depth: 0 };
    while reader.rest.peek().is_some() {
        reader.item(GlyphStyle { is_italic: true, ..GlyphStyle::TEXT })?;
    }
    Ok(reader.output)
}

/// Reads mathematics from left to right.
struct MathReader<'a> {
    rest: Peekable<Chars<'a>>,
    output: Vec<StyledChar>,
    /// The number of items that have been begun and not finished.
    depth: usize,
}

impl MathReader<'_> {
    /// Reads a character, a command or a group. Only letters take the `style`'s italics.
    fn item(&mut self, style: GlyphStyle) -> Result<()> {
        let unmatched = || Error::new("the braces do not match").fix("close each { with a }");
        self.depth += 1;
        if self.depth > MOST_DEPTH {
            return Err(Error::new(format!("mathematics is nested at most {MOST_DEPTH} deep"))
                .fix("simplify it"));
        }
        match self.rest.next().ok_or_else(unmatched)? {
            ' ' => {}
            '}' => return Err(unmatched()),
            '{' => {
                while self.rest.next_if_eq(&'}').is_none() {
                    self.item(style)?;
                }
            }
            '^' => self.argument(style.in_script(ScriptPosition::Raised))?,
            '_' => self.argument(style.in_script(ScriptPosition::Lowered))?,
            '\\' => self.command(style)?,
            '-' => self.push('−', style),
            '\'' => self.push('′', style),
            '~' => self.space(style),
            other => self.push(other, style),
        }
        self.depth -= 1;
        Ok(())
    }

    /// Reads the item that a command or a script applies to.
    fn argument(&mut self, style: GlyphStyle) -> Result<()> {
        while self.rest.next_if_eq(&' ').is_some() {}
        if self.rest.peek().is_none() {
            return Err(
                Error::new("the mathematics ends too soon").fix("write it as in $x^2$ or $p_{10}$")
            );
        }
        self.item(style)
    }

    /// Reads what follows a backslash: some letters, or one other character.
    fn command_name(&mut self) -> String {
        let mut name = String::new();
        while let Some(letter) = self.rest.next_if(char::is_ascii_alphabetic) {
            name.push(letter);
        }
        if name.is_empty()
            && let Some(other) = self.rest.next()
        {
            name.push(other);
        }
        name
    }

    fn command(&mut self, style: GlyphStyle) -> Result<()> {
        let name = self.command_name();
        if let Some(sign) = sign_for(&name) {
            // A prime is already raised, so `^\prime` must not raise it again.
            let is_raised_prime = sign == '′' && style.rise > 0.0;
            self.push(sign, if is_raised_prime { GlyphStyle::TEXT } else { style });
            return Ok(());
        }
        // The slanted capitals and `\varkappa` need the AMS packages. They are not among the
        // symbols, so that a typeset table never writes them.
        if let Some(character @ 'Γ'..='Ω') = name.strip_prefix("var").and_then(sign_for) {
            self.output.push(StyledChar { character, style });
            return Ok(());
        }

        let upright = GlyphStyle { is_italic: false, ..style };
        match name.as_str() {
            "varkappa" => self.push('ϰ', style),
            "left" | "right" | "!" => {}
            "," | ":" | ";" | " " | "quad" => self.space(style),
            "%" | "$" | "#" | "&" | "_" | "{" | "}" => self.push_text(&name, upright),
            "mathrm" | "operatorname" => self.argument(upright)?,
            "mathit" => self.argument(GlyphStyle { is_italic: true, ..style })?,
            "text" | "textrm" | "mbox" if self.rest.next_if_eq(&'{').is_some() => {
                let words: String = self.rest.by_ref().take_while(|&next| next != '}').collect();
                self.push_text(&words, upright);
            }
            "sqrt" => self.square_root(style)?,
            _ if FUNCTIONS.split(' ').any(|known| known == name) => {
                self.push_text(&name, upright);
                if !matches!(self.rest.peek(), Some('(' | '_' | '^') | None) {
                    self.space(style);
                }
            }
            _ => {
                return Err(Error::new(format!("a figure cannot set `\\{}`", text::excerpt(&name))).fix(
                    "use letters, Greek, ^, _, signs such as \\leq and \\times, \\log, \\sqrt and \\mathrm; write a fraction as a/b",
                ));
            }
        }
        Ok(())
    }

    /// A root has no bar to show how far it reaches, so an argument of several characters gets
    /// brackets.
    fn square_root(&mut self, style: GlyphStyle) -> Result<()> {
        self.push('√', style);
        let start = self.output.len();
        self.argument(style)?;
        if self.output.len() > start + 1 {
            let upright = GlyphStyle { is_italic: false, ..style };
            self.output.insert(start, StyledChar { character: '(', style: upright });
            self.push(')', style);
        }
        Ok(())
    }

    /// Adds characters exactly as they are given.
    fn push_text(&mut self, characters: &str, style: GlyphStyle) {
        self.output.extend(characters.chars().map(|character| StyledChar { character, style }));
    }

    fn space(&mut self, style: GlyphStyle) {
        self.push_text(" ", GlyphStyle { is_italic: false, scale: 0.7 * style.scale, ..style });
    }

    /// Adds a character, with space around a relation, and around an operator between two values.
    fn push(&mut self, character: char, style: GlyphStyle) {
        let follows_a_value =
            self.output.last().is_some_and(|last| !" ([{⌊⌈,/".contains(last.character));
        let is_in_script = style.scale != 1.0;
        let is_binary_operator = OPERATORS.contains(character) && follows_a_value;
        let is_spaced = !is_in_script && (RELATIONS.contains(character) || is_binary_operator);
        if is_spaced && follows_a_value {
            self.space(style);
        }
        let is_letter = character.is_ascii_alphabetic() || character.is_lowercase();
        let is_italic = style.is_italic && is_letter;
        self.output.push(StyledChar { character, style: GlyphStyle { is_italic, ..style } });
        if (is_spaced || character == ',') && self.rest.peek().is_some() {
            self.space(style);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Italics come after `/`, and raised and lowered characters after `^` and `_`.
    fn shown(math: &str) -> String {
        let show = |StyledChar { character, style }| {
            let mark = if style.rise > 0.0 {
                "^"
            } else if style.rise < 0.0 {
                "_"
            } else {
                ""
            };
            format!("{mark}{}{character}", if style.is_italic { "/" } else { "" })
        };
        styled_chars(math).unwrap().into_iter().map(show).collect()
    }

    #[test]
    fn letters_lean_and_digits_signs_and_names_do_not() {
        assert_eq!(shown(r"p_1\le-\alpha n^{-2}"), "/p_1 ≤ −/α/n^−^2");
        assert_eq!(shown(r"\log \Delta+\mathrm{e}\sqrt{n-1}"), "log Δ + e√(/n − 1)");
    }

    #[test]
    fn each_variant_of_a_greek_letter_is_the_one_that_latex_has() {
        let commands =
            r"\epsilon\varepsilon\phi\varphi\theta\vartheta\pi\varpi\rho\varrho\sigma\varsigma";
        let letters = "ϵεϕφθϑπϖρϱσς";
        assert_eq!(shown(commands).replace('/', ""), letters);
        let written = letters.chars().map(|letter| format!("\\{}", command_for(letter).unwrap()));
        assert_eq!(written.collect::<String>(), commands);
        assert_eq!(shown(r"\Gamma\varGamma\varkappa"), "Γ/Γ/ϰ");
    }

    #[test]
    fn a_dollar_is_mathematics_only_with_a_partner_and_if_asked_for() {
        let maths = |label, has_math| {
            parts(label, has_math).filter(|(part, _)| matches!(part, LabelPart::Math(_))).count()
        };
        assert_eq!([maths(r"$a$ \$5 $b\$$ $", true), maths("$a$", false)], [2, 0]);
        for (label, cause) in [
            ("5$", "no partner"),
            (r"$\frac12$", "`\\frac`"),
            ("$a^$", "too soon"),
            ("$\theta$", "a tab"),
            ("${a$", "braces"),
        ] {
            assert!(check(label, LabelUse::Drawn).unwrap_err().cause().contains(cause), "{label}");
        }
        assert_eq!(check(r"$\frac12$", LabelUse::Typeset), Ok(()));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_label_is_the_sum_of_its_parts_and_its_scripts_stay_legible(
            label in r"([$^_{}\\ aé2+-]|\\sqrt|\\text|\\alpha|\\log){0,30}"
        ) {
            let joined: String = parts(&label, true).map(|(_, source)| source).collect();
            prop_assert_eq!(&joined, &label);
            if let Ok(styled) = styled_chars(&label) {
                for StyledChar { style, .. } in styled {
                    prop_assert!(style.scale > 0.3 && style.rise.abs() < 8.0);
                }
            }
        }
    }
}
