#!/usr/bin/env bash
# Runs the Python and R lines of docs/other-tools.md on the committed results, and checks the one
# Python script. It installs pandas and the checkers under target/, and Debian's R, which needs root.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! command -v Rscript >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends r-base-core
fi
tools=${CARGO_TARGET_DIR:-target}/python
python3 -m venv "$tools"
"$tools/bin/pip" install --quiet --disable-pip-version-check pandas==3.1.2 numpy==2.4.6 ruff==0.17.8 mypy==2.5.0

# The page's blocks in one language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" docs/other-tools.md | grep .
}

blocks python | "$tools/bin/python" -
blocks r | R --no-echo --vanilla >/dev/null
"$tools/bin/ruff" check --quiet --no-cache scripts
"$tools/bin/mypy" --strict --ignore-missing-imports --cache-dir "$tools/mypy" scripts/*.py
echo "The lines for pandas and R work."
