#!/bin/sh
# Runs `knightlab submit`; give --help for its arguments. KNIGHTLAB names the program, which is
# otherwise the one in PATH, or else this repository's release build.
set -eu

program=$(command -v "${KNIGHTLAB:-knightlab}") ||
    program=${KNIGHTLAB:-$(dirname "$0")/../target/release/knightlab}
if [ ! -x "$program" ]; then
    echo "error: cannot find the program $program" >&2
    echo "  fix: run \`cargo build --release\`, or set KNIGHTLAB" >&2
    exit 2
fi
exec "$program" submit "$@"
