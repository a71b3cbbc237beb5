//! Keeping a user's text as text in each markup language, and their mathematics as mathematics.

use knightlab_base::text::{replace, xml};

use super::digits::TextCell;
use crate::math::{self, LabelPart, Setting};

/// Each character that LaTeX's default font encoding lacks, followed by its command in T1.
const IN_T1: &str = "ąk{a} ęk{e} įk{i} ųk{u} ǫk{o} Ąk{A} Ęk{E} Įk{I} Ųk{U} Ǫk{O} ðdh ÐDH þth ÞTH đdj ĐDJ ŋng ŊNG \
    «guillemotleft »guillemotright ‹guilsinglleft ›guilsinglright ‚quotesinglbase „quotedblbase";

/// Of the letters from U+00A0 to U+017F, pdfLaTeX knows all but the first; and of others, the second.
const UNKNOWN_LATIN: &str = "ĦħĸĿŀŉŦŧſ";
const KNOWN_OTHERS: &str = "ȘșȚțǍǎǏǐǑǒǓǔỲỳẞ‐‑‒–—―‖‘’“”†‡•‰€№™℃↑↓";

/// The characters of a `.tex` file at which pdfLaTeX will stop.
pub(super) fn beyond_pdflatex(latex: &str) -> String {
    let is_known = |c: char| {
        c.is_ascii() || c <= 'ſ' && !UNKNOWN_LATIN.contains(c) || KNOWN_OTHERS.contains(c)
    };
    std::collections::BTreeSet::from_iter(latex.chars().filter(|&c| !is_known(c)))
        .into_iter()
        .collect()
}

/// Spells labels. If it `has_math`, what stands between dollar signs is mathematics.
#[derive(Clone, Copy)]
pub(super) struct Escaper {
    pub has_math: bool,
}

impl Escaper {
    /// Spells the runs of text in one way, and the mathematics in another.
    fn spell(self, label: &str, text: fn(&str) -> String, math: fn(&str) -> String) -> String {
        let mut spelt = String::new();
        let mut run = String::new();
        for (part, _) in math::parts(label, self.has_math) {
            match part {
                LabelPart::Character(character) => run.push(character),
                LabelPart::Math(source) => {
                    spelt.extend([text(&std::mem::take(&mut run)), math(source)])
                }
            }
        }
        spelt + &text(&run)
    }

    pub fn markdown(self, label: &str) -> String {
        let text = |text: &str| {
            replace(text, |c| "\\`*_[]<>|&~$^@#!".contains(c).then(|| format!("\\{c}")))
        };
        self.spell(label, text, |source| {
            let commands = [('|', "\\vert "), ('<', "\\lt "), ('>', "\\gt ")];
            format!(
                "${}$",
                replace(source, |c| commands.iter().find(|it| it.0 == c).map(|it| it.1.into()))
                    .trim()
            )
        })
    }

    pub fn html(self, label: &str) -> String {
        self.spell(label, xml, |source| {
            let Ok(set) = math::runs(source) else {
                return format!("<code>{}</code>", xml(source));
            };
            let run = |run: &[(char, Setting)]| {
                let (Setting { is_italic, rise, .. }, text) =
                    (run[0].1, String::from_iter(run.iter().map(|it| it.0)));
                let tags = [("i", is_italic), ("sup", rise > 0.0), ("sub", rise < 0.0)].into_iter();
                tags.filter(|it| it.1)
                    .fold(xml(&text), |inner, (tag, _)| format!("<{tag}>{inner}</{tag}>"))
            };
            set.chunk_by(|a, b| a.1 == b.1).map(run).collect()
        })
    }

    pub fn latex(self, label: &str) -> String {
        self.spell(label, latex_text, |source| {
            // Left bare, these would end the line or the cell.
            let source = ["%", "#", "&"].iter().fold(source.to_owned(), |source, sign| {
                source.replace(&format!("\\{sign}"), sign).replace(sign, &format!("\\{sign}"))
            });
            format!("${}$", with_scripts(&source, |text| replace(text, latex_in_math)))
        })
    }

    /// A number is mathematics, wherever it stands.
    pub fn latex_cell(self, cell: &TextCell) -> String {
        match cell {
            TextCell::Empty => "--".into(),
            TextCell::Text(text) => self.latex(text),
            TextCell::Number(number) => format!("${}$", latex_number(number)),
            TextCell::Estimate([value, low, high]) => {
                format!("${}\\ {}$", latex_number(value), latex_interval(low, high))
            }
        }
    }
}

/// The number of a [`TextCell`], for mathematics.
pub(super) fn latex_number(number: &str) -> String {
    let (number, unit) = number.strip_suffix('%').map_or((number, ""), |number| (number, "\\%"));
    let (digits, power) = match number.split_once('e') {
        Some((digits, exponent)) => (digits, format!("\\times10^{{{exponent}}}")),
        None => (number, String::new()),
    };
    // Braces keep LaTeX from spacing these as punctuation or as operators.
    replace(digits, |c| ",<>-?".contains(c).then(|| format!("{{{c}}}"))) + &power + unit
}

pub(super) fn latex_interval(low: &str, high: &str) -> String {
    format!("[{}, {}]", latex_number(low), latex_number(high))
}

fn formula(formula: &str) -> String {
    format!("\\ensuremath{{{formula}}}")
}

/// The spelling of a character within `$...$`, where an accented letter must be set as text.
fn latex_in_math(c: char) -> Option<String> {
    let as_text = || format!("\\mbox{{{}}}", latex_text(&c.to_string()));
    latex_sign(c).or_else(|| (!c.is_ascii()).then(as_text))
}

fn latex_text(text: &str) -> String {
    let plain = |text: &str| {
        replace(text, |c| {
            Some(match c {
                '&' | '%' | '#' | '_' | '{' | '}' => format!("\\{c}"),
                // After the `\\` that ends a row, the first two would be read as its options.
                '[' | '*' | ']' => format!("{{{c}}}"),
                '\\' => "\\textbackslash{}".into(),
                '~' | '^' | '`' => format!("\\{c}{{}}"),
                '"' => "\\texttt{\\char34}".into(),
                // In text, a plain TeX installation takes the dollar from a Type 3 font.
                '$' => formula("\\$"),
                '<' | '>' | '|' => formula(&c.to_string()),
                _ => match IN_T1
                    .split(' ')
                    .find_map(|entry| entry.strip_prefix(c))
                    .filter(|_| !c.is_ascii())
                {
                    Some(command) => format!("{{\\fontencoding{{T1}}\\selectfont\\{command}}}"),
                    None => return latex_sign(c),
                },
            })
        })
    };
    with_scripts(text, plain).replace("--", "-{}-")
}

/// A sign that pdfLaTeX does not take as it is, spelt so that it does in text and in mathematics.
fn latex_sign(sign: char) -> Option<String> {
    Some(match sign {
        _ if sign.is_ascii() => return None,
        '−' => formula("-"),
        '′' => formula("{}'"),
        '″' => formula("{}''"),
        '°' => formula("{}^\\circ"),
        'µ' => formula("\\mu"),
        '\u{2009}' | '\u{202f}' => "\\,".into(),
        _ => formula(&format!("\\{}", math::command_for(sign)?)),
    })
}

/// Spells each run of raised or lowered characters as one script, and the rest as `plain` does.
fn with_scripts(text: &str, plain: impl Fn(&str) -> String) -> String {
    let characters: Vec<_> = text
        .chars()
        .map(|c| math::script_of(c).map_or((None, c), |it| (Some(it.0), it.1)))
        .collect();
    let run = |run: &[(Option<bool>, char)]| {
        let text = String::from_iter(run.iter().map(|it| it.1));
        match run[0].0 {
            Some(is_raised) => formula(&format!(
                "{{}}{}{{{}}}",
                if is_raised { '^' } else { '_' },
                text.replace('−', "-")
            )),
            None => plain(&text),
        }
    };
    characters.chunk_by(|a, b| a.0 == b.0).map(run).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: Escaper = Escaper { has_math: false };
    const MATH: Escaper = Escaper { has_math: true };

    #[test]
    fn markup_in_a_name_is_spelt_as_text() {
        assert_eq!(TEXT.html("<b>\"a\" & b"), "&#60;b&#62;&#34;a&#34; &#38; b");
        assert_eq!(TEXT.markdown("a|b\n[c](d) <i>"), r"a\|b \[c\](d) \<i\>");
        assert_eq!(TEXT.latex(r"[\bf{a}] 5% x^2"), r"{[}\textbackslash{}bf\{a\}{]} 5\% x\^{}2");
        assert_eq!(
            TEXT.latex("α≤é $a$"),
            r"\ensuremath{\alpha}\ensuremath{\leq}é \ensuremath{\$}a\ensuremath{\$}"
        );
    }

    #[test]
    fn what_pdflatex_lacks_is_spelt_out_or_named() {
        let latex = TEXT.latex("10⁻³ p₁′ Dą 中Ж");
        let expected = r"10\ensuremath{{}^{-3}} p\ensuremath{{}_{1}}\ensuremath{{}'} D{\fontencoding{T1}\selectfont\k{a}} 中Ж";
        assert_eq!((latex.as_str(), beyond_pdflatex(&latex).as_str()), (expected, "Ж中"));
    }

    #[test]
    fn mathematics_passes_through_and_cannot_end_its_cell() {
        assert_eq!(
            MATH.latex(r"a_b $\frac{a_b}2 % \&$ \$"),
            r"a\_b $\frac{a_b}2 \% \&$ \ensuremath{\$}"
        );
        assert_eq!(MATH.latex("$é≤α$"), r"$\mbox{é}\ensuremath{\leq}\ensuremath{\alpha}$");
        assert_eq!(MATH.markdown("_ $|a|<b_1$"), r"\_ $\vert a\vert \lt b_1$");
        assert_eq!(MATH.html("$p_1<2$"), "<i>p</i><sub>1</sub> &#60; 2");
    }
}
