//! Keeping a user's text as text in each markup language.

use crate::text::replace;
pub(super) use crate::text::xml as html;

/// Greek letters and signs that pdfLaTeX does not take as they are, with their names in formulas.
const SYMBOLS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa \
    λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta \
    ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega ≤leq ≥geq ≠neq ≈approx ∞infty ∈in √surd ⌊lfloor ⌋rfloor \
    ⌈lceil ⌉rceil ×times ±pm";

pub(super) fn markdown(text: &str) -> String {
    replace(text, |c| "\\`*_[]<>|&~$^@#!".contains(c).then(|| format!("\\{c}")))
}

pub(super) fn latex(text: &str) -> String {
    let formula = |formula: &str| format!("\\ensuremath{{{formula}}}");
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
            '−' => formula("-"),
            _ if c.is_ascii() => return None,
            _ => formula(&format!("\\{}", SYMBOLS.split(' ').find_map(|s| s.strip_prefix(c))?)),
        })
    })
    .replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_name_is_spelt_as_text() {
        assert_eq!(html("<b>\"a\" & b"), "&#60;b&#62;&#34;a&#34; &#38; b");
        assert_eq!(markdown("a|b\n[c](d) <i>"), r"a\|b \[c\](d) \<i\>");
        assert_eq!(latex(r"[\bf{a}] 5% x^2"), r"{[}\textbackslash{}bf\{a\}{]} 5\% x\^{}2");
        assert_eq!(latex("α≤é"), r"\ensuremath{\alpha}\ensuremath{\leq}é");
    }
}
