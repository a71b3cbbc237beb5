//! Mathematics between dollar signs in a label: finding it, and reading the part of LaTeX that a
//! figure can set.

use std::iter::Peekable;
use std::str::Chars;

use knightlab_base::{Error, Result, text};

/// Each sign, followed by its command. A sign's first command is the one that is written.
const SYMBOLS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa \
    λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta \
    ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ϵepsilon ϕphi ϑvartheta ςvarsigma \
    ϖvarpi ϱvarrho ℏhbar ℵaleph ℜRe ℑIm ℘wp ∇nabla ≤leq ≤le \
    ≥geq ≥ge ≠neq ≠ne ≈approx ∼sim ≡equiv ∝propto ≪ll ≫gg →to →rightarrow ←leftarrow ∞infty ∈in \
    √surd ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ⟨langle ⟩rangle ×times ·cdot ⋅cdot ±pm ∓mp ÷div ∘circ \
    ∑sum ∏prod ∂partial ℓell ′prime …ldots …dots";

const FUNCTIONS: &str = "log ln exp sin cos tan min max lim det Pr";
const RELATIONS: &str = "=<>≤≥≠≈∼≡∝≪≫→←∈";
const OPERATORS: &str = "+−×·±∓÷";

/// Raised and lowered characters, each followed by the plain one.
const RAISED: &str = "⁰0¹1²2³3⁴4⁵5⁶6⁷7⁸8⁹9⁺+⁻−⁼=⁽(⁾)ⁿnⁱi";
const LOWERED: &str = "₀0₁1₂2₃3₄4₅5₆6₇7₈8₉9₊+₋−₌=₍(₎)ₐaₑeₒoₓxₕhₖkₗlₘmₙnₚpₛsₜtᵢiⱼj";

/// The most groups that can be open at once.
const DEEPEST: usize = 20;

/// The command for a Greek letter or a sign, without its backslash.
pub(crate) fn command_for(sign: char) -> Option<&'static str> {
    SYMBOLS.split(' ').find_map(|entry| entry.strip_prefix(sign))
}

fn sign_for(command: &str) -> Option<char> {
    let mut entries = SYMBOLS.split(' ').map(str::chars);
    entries.find_map(|mut entry| entry.next().filter(|_| entry.as_str() == command))
}

/// For a character such as `⁻` or `₁`: whether it is raised, and the plain one.
pub(crate) fn script_of(character: char) -> Option<(bool, char)> {
    [(true, RAISED), (false, LOWERED)].into_iter().find_map(|(is_raised, list)| {
        let mut pairs = list.chars().step_by(2).zip(list.chars().skip(1).step_by(2));
        pairs.find(|pair| pair.0 == character).map(|pair| (is_raised, pair.1))
    })
}

/// A number such as `-2.5e-7` as people write it: `−2.5×10⁻⁷`.
pub(crate) fn with_power(number: &str) -> String {
    let number = number.replace('-', "−");
    let Some((digits, exponent)) = number.split_once('e') else { return number };
    let raised =
        |plain| RAISED.chars().zip(RAISED.chars().skip(1)).step_by(2).find(|it| it.1 == plain);
    let exponent = exponent.chars().map(|plain| raised(plain).map_or(plain, |it| it.0));
    format!("{digits}×10{}", String::from_iter(exponent))
}

/// A part of a label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LabelPart<'a> {
    Character(char),
    /// Without its dollar signs.
    Math(&'a str),
}

/// The parts of a label, each with its spelling there. Unless it `has_math`, all are characters.
/// Otherwise `\$`, and a dollar that has no partner, are dollars.
pub(crate) fn parts(
    mut label: &str,
    has_math: bool,
) -> impl Iterator<Item = (LabelPart<'_>, &str)> {
    std::iter::from_fn(move || {
        let first = label.chars().next()?;
        let close = || {
            (2..label.len())
                .find(|&at| label.as_bytes()[at] == b'$' && label.as_bytes()[at - 1] != b'\\')
        };
        let (part, length) = match first {
            '\\' if has_math && label.starts_with("\\$") => (LabelPart::Character('$'), 2),
            '$' if has_math && !label.starts_with("$$") => match close() {
                Some(end) => (LabelPart::Math(&label[1..end]), end + 1),
                None => (LabelPart::Character('$'), 1),
            },
            _ => (LabelPart::Character(first), first.len_utf8()),
        };
        let spelling;
        (spelling, label) = label.split_at(length);
        Some((part, spelling))
    })
}

/// Refuses a label with a stray dollar, or one that `is_drawn` with mathematics that figures lack.
pub(crate) fn check(label: &str, is_drawn: bool) -> Result<()> {
    let checked = parts(label, true).try_for_each(|part| match part {
        (LabelPart::Math(math), _) if is_drawn => runs(math).map(drop),
        (_, "$") => Err(Error::new("a $ has no partner")
            .fix("close the mathematics, or write \\$ for a dollar")),
        // In a TOML string, the `\t` of `\theta` is a tab.
        (LabelPart::Math(math), _) => require_no_control(math),
        _ => Ok(()),
    });
    checked.map_err(|error| error.within(format!("in `{}`", text::excerpt(label))))
}

fn require_no_control(math: &str) -> Result<()> {
    if !math.contains(char::is_control) {
        return Ok(());
    }
    Err(Error::new("the mathematics has a tab or another control character")
        .fix("put the label in 'single quotes', where a backslash stays one, on one line"))
}

/// How some characters are set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub is_italic: bool,
    /// Its size and the height of its baseline, in type sizes.
    pub scale: f64,
    pub rise: f64,
}

impl Setting {
    pub const TEXT: Setting = Setting { is_italic: false, scale: 1.0, rise: 0.0 };

    /// That of a superscript or a subscript of this.
    pub fn script(self, is_raised: bool) -> Setting {
        let rise = self.rise + self.scale * if is_raised { 0.38 } else { -0.18 };
        Setting { scale: (0.72 * self.scale).max(0.55), rise, ..self }
    }
}

/// The characters of some mathematics, each with how it is set.
pub(crate) fn runs(math: &str) -> Result<Vec<(char, Setting)>> {
    require_no_control(math)?;
    let mut reader = MathReader { rest: math.chars().peekable(), set: Vec::new(), depth: 0 };
    while reader.rest.peek().is_some() {
        reader.item(Setting { is_italic: true, ..Setting::TEXT })?;
    }
    Ok(reader.set)
}

struct MathReader<'a> {
    rest: Peekable<Chars<'a>>,
    set: Vec<(char, Setting)>,
    depth: usize,
}

impl MathReader<'_> {
    /// Reads a character, a command or a group. Only letters take the `setting`'s italics.
    fn item(&mut self, setting: Setting) -> Result<()> {
        let unmatched = || Error::new("the braces do not match").fix("close each { with a }");
        self.depth += 1;
        if self.depth > DEEPEST {
            return Err(Error::new(format!("mathematics is nested at most {DEEPEST} deep"))
                .fix("simplify it"));
        }
        match self.rest.next().ok_or_else(unmatched)? {
            ' ' => {}
            '}' => return Err(unmatched()),
            '{' => {
                while self.rest.next_if_eq(&'}').is_none() {
                    self.item(setting)?;
                }
            }
            mark @ ('^' | '_') => self.argument(setting.script(mark == '^'))?,
            '\\' => self.command(setting)?,
            '-' => self.push('−', setting),
            '\'' => self.push('′', setting),
            '~' => self.space(setting),
            other => self.push(other, setting),
        }
        self.depth -= 1;
        Ok(())
    }

    fn argument(&mut self, setting: Setting) -> Result<()> {
        while self.rest.next_if_eq(&' ').is_some() {}
        match self.rest.peek() {
            None => {
                Err(Error::new("the mathematics ends too soon")
                    .fix("write it as in $x^2$ or $p_{10}$"))
            }
            Some(_) => self.item(setting),
        }
    }

    fn command(&mut self, setting: Setting) -> Result<()> {
        let mut name =
            String::from_iter(std::iter::from_fn(|| self.rest.next_if(char::is_ascii_alphabetic)));
        if name.is_empty() {
            name.extend(self.rest.next());
        }
        let upright = Setting { is_italic: false, ..setting };
        let slanted_capital =
            name.strip_prefix("var").and_then(sign_for).filter(|it| ('Γ'..='Ω').contains(it));
        match (name.as_str(), sign_for(&name)) {
            (_, Some('′')) if setting.rise > 0.0 => self.push('′', Setting::TEXT),
            (_, Some(sign)) => self.push(sign, setting),
            // These need the AMS packages, so a typeset table cannot spell its letters with them.
            ("varkappa", _) => self.push('ϰ', setting),
            _ if slanted_capital.is_some() => {
                self.set.extend(slanted_capital.map(|it| (it, setting)))
            }
            ("left" | "right" | "!", _) => {}
            ("," | ":" | ";" | " " | "quad", _) => self.space(setting),
            ("%" | "$" | "#" | "&" | "_" | "{" | "}", _) => {
                self.set.extend(name.chars().map(|it| (it, upright)))
            }
            ("mathrm" | "operatorname", _) => self.argument(upright)?,
            ("mathit", _) => self.argument(Setting { is_italic: true, ..setting })?,
            ("text" | "textrm" | "mbox", _) if self.rest.next_if_eq(&'{').is_some() => {
                self.set
                    .extend(self.rest.by_ref().take_while(|&it| it != '}').map(|it| (it, upright)));
            }
            ("sqrt", _) => {
                self.push('√', setting);
                let first = self.set.len();
                self.argument(setting)?;
                // There is no bar to show how far it reaches.
                if self.set.len() > first + 1 {
                    self.set.insert(first, ('(', upright));
                    self.push(')', setting);
                }
            }
            _ if FUNCTIONS.split(' ').any(|known| known == name) => {
                self.set.extend(name.chars().map(|it| (it, upright)));
                if !matches!(self.rest.peek(), Some('(' | '_' | '^') | None) {
                    self.space(setting);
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

    fn space(&mut self, setting: Setting) {
        self.set.push((' ', Setting { is_italic: false, scale: 0.7 * setting.scale, ..setting }));
    }

    /// Adds a character, with space round a relation, and round an operator between two things.
    fn push(&mut self, character: char, setting: Setting) {
        let follows_a_value = self.set.last().is_some_and(|last| !" ([{⌊⌈,/".contains(last.0));
        let is_spaced = setting.scale == 1.0
            && (RELATIONS.contains(character) || OPERATORS.contains(character) && follows_a_value);
        if is_spaced && follows_a_value {
            self.space(setting);
        }
        let is_letter = character.is_ascii_alphabetic() || character.is_lowercase();
        self.set
            .push((character, Setting { is_italic: setting.is_italic && is_letter, ..setting }));
        if (is_spaced || character == ',') && self.rest.peek().is_some() {
            self.space(setting);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Italics come after `/`, and raised and lowered characters after `^` and `_`.
    fn shown(math: &str) -> String {
        let show = |(character, setting): (char, Setting)| {
            let mark = if setting.rise > 0.0 {
                "^"
            } else if setting.rise < 0.0 {
                "_"
            } else {
                ""
            };
            format!("{mark}{}{character}", if setting.is_italic { "/" } else { "" })
        };
        runs(math).unwrap().into_iter().map(show).collect()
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
        assert_eq!(String::from_iter(written), commands);
        assert_eq!(shown(r"\Gamma\varGamma\varkappa"), "Γ/Γ/ϰ");
    }

    #[test]
    fn a_dollar_is_mathematics_only_with_a_partner_and_if_asked_for() {
        let maths = |label, has_math| {
            parts(label, has_math).filter(|it| matches!(it.0, LabelPart::Math(_))).count()
        };
        assert_eq!([maths(r"$a$ \$5 $b\$$ $", true), maths("$a$", false)], [2, 0]);
        for (label, cause) in [
            ("5$", "no partner"),
            (r"$\frac12$", "`\\frac`"),
            ("$a^$", "too soon"),
            ("$\theta$", "a tab"),
            ("${a$", "braces"),
        ] {
            assert!(check(label, true).unwrap_err().cause().contains(cause), "{label}");
        }
        assert_eq!(check(r"$\frac12$", false), Ok(()));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_label_is_the_sum_of_its_parts_and_is_set_or_refused(
            label in r"([$^_{}\\ aé2+-]|\\sqrt|\\text|\\alpha|\\log){0,30}"
        ) {
            prop_assert_eq!(&String::from_iter(parts(&label, true).map(|it| it.1)), &label);
            for (_, setting) in runs(&label).unwrap_or_default() {
                prop_assert!(setting.scale > 0.3 && setting.rise.abs() < 8.0);
            }
        }
    }
}
