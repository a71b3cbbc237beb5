#!/usr/bin/env bash
# Compiles values and long tables with pdfLaTeX, in three layouts, and reads the text of each PDF.
# Installs what is missing, which needs root on Debian. KNIGHTLAB names a program that is built already.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

if ! command -v pdflatex >/dev/null || ! command -v pdftotext >/dev/null ||
    ! kpsewhich booktabs.sty >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
        texlive-latex-recommended poppler-utils
fi

if [[ -z ${KNIGHTLAB:-} ]]; then
    cargo build --release --locked
    KNIGHTLAB=${CARGO_TARGET_DIR:-target}/release/knightlab
fi
knightlab=$(realpath "$KNIGHTLAB")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Each table has a row for each of the 100 starts.
cat >e.toml <<'END'
kind = "walks"
boards = 10
heuristics = ["warnsdorff"]
trials = 1
value = [
  { name = "all-Walks", value = "walks" },
  { name = "p", value = "walks / 1e9", digits = 3 },
]
table = [
  { name = "captioned", table = "starts", columns = ["board", "x", "y"], caption = "Starts" },
  { name = "bare", table = "starts", columns = ["board", "x", "y"] },
]
END
"$knightlab" run e.toml --no-figures >/dev/null

cat >body.tex <<'END'
\usepackage{booktabs,hyperref}
\input{results/e/values}
\begin{document}
\title{Of \knightlab{all-Walks} walks}\author{}\maketitle
\section{In \knightlab{all-Walks} walks}
Bound $p=\knightlab{p}$.\par Spaced $p = \knightlab{p}$.\par Equal $n=\knightlab{all-Walks}$.\par
\input{results/e/captioned}
\input{results/e/bare}
\begin{table}\centering\caption{Own}\input{results/e/bare}\end{table}
\end{document}
END

# amsart sets its title in capitals.
for class in '{article}' '[twocolumn]{article}' '[12pt]{amsart}'; do
    printf '%s\n' "\\documentclass$class" '\input{body}' >paper.tex
    rm -f paper.aux paper.out
    for _ in 1 2; do
        pdflatex -interaction=batchmode -halt-on-error paper.tex >/dev/null ||
            fail "$class: $(grep -A4 '^!' paper.log)"
    done
    if grep -E '^Overfull \\vbox|Float too large|Token not allowed' paper.log >&2; then
        fail "$class: LaTeX warns"
    fi
    text=$(pdftotext -raw paper.pdf - | tr -d ' ')
    for phrase in 'Of100walks' 'In100walks' 'Boundp<0.001' 'Spacedp<0.001' 'Equaln=100'; do
        grep -q -i -F "$phrase" <<<"$text" || fail "$class: the PDF lacks $phrase"
    done
    # Text that has run off the page is not extracted.
    rows=$(grep -o 10x10 <<<"$text" | wc -l)
    ((rows == 300)) || fail "$class: the PDF shows $rows rows of 300"
done
echo "Values and long tables are set as they should be."
