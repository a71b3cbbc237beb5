#!/usr/bin/env bash
# Runs the Python and R lines of docs/other-tools.md on the committed results, and the Python
# heuristic of docs/programs.md, and checks all the Python files.
# It installs pandas and the checkers under target/, and Debian's R, which needs root.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v Rscript >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends r-base-core
fi
tools=${CARGO_TARGET_DIR:-target}/python
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check pandas==3.1.2 numpy==2.4.6 ruff==0.17.8 mypy==2.5.0

# The blocks of a page that have this label.
blocks() {
    sed -n "/^\`\`\`$2\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "docs/$1.md" | grep .
}

blocks other-tools python | "$tools/bin/python" -
blocks other-tools r | R --no-echo --vanilla >/dev/null

cargo build --release --locked
trial=$(mktemp -d)
trap 'rm -rf "$trial"' EXIT
blocks programs 'python file=lookahead.py' | diff - <(grep . examples/lookahead.py)
cp examples/lookahead.py "$trial"
blocks programs toml | sed -n '/^# mine.toml$/,/^baseline/p' >"$trial/mine.toml"
"${CARGO_TARGET_DIR:-target}/release/knightlab" run "$trial/mine.toml" --out "$trial/results" --allow-commands
grep -q ',mine,.*,instances,' "$trial/results/mine/compare.csv"
test -s "$trial/results/mine/family-pocked.svg"

"$tools/bin/ruff" check --quiet --no-cache scripts examples
"$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir "$tools/mypy" scripts/*.py examples/*.py
echo "The lines for pandas and R, and the Python heuristic, work."
