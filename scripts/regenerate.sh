#!/usr/bin/env bash
# Makes the committed results again.
#
#   scripts/regenerate.sh              every quick experiment, and redraws the long ones' figures
#   scripts/regenerate.sh --all        computes the long ones too, in about 3 hours of one core
#   scripts/regenerate.sh --check      changes nothing; fails unless every quick experiment,
#                                      computed afresh, gives the committed files
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked
knightlab=${CARGO_TARGET_DIR:-target}/release/knightlab

long_results=()
for file in experiments/overnight/*.toml; do
    name=$(basename "$file" .toml)
    if [[ -d results/$name ]]; then long_results+=("$name"); fi
done

# Draws a long experiment again in a folder of results, with the blocks that its file has today.
redraw() {
    "$knightlab" plot "$1/$2" --from "experiments/overnight/$2.toml"
}

# The paper is among the quick experiments, and takes its long sources from their tables.
case ${1:-} in
"")
    for name in "${long_results[@]}"; do redraw results "$name"; done
    "$knightlab" run experiments --fresh
    ;;
--all)
    # Without --fresh, so that a run that was stopped carries on. A contest's times will differ.
    "$knightlab" run "${long_results[@]}"
    "$knightlab" run experiments --fresh
    ;;
--check)
    fresh=$(mktemp -d)
    trap 'rm -rf "$fresh"' EXIT
    mkdir "$fresh/results"
    for name in "${long_results[@]}"; do
        cp -R "results/$name" "$fresh/results"
        rm -rf "$fresh/results/$name/journal"
        redraw "$fresh/results" "$name"
    done
    "$knightlab" run experiments --out "$fresh/results"
    diff -rq -x journal -x provenance.toml -x report.html -x 'set-aside-*' results "$fresh/results"
    echo "results/ is what the code produces."
    ;;
*)
    echo "usage: $0 [--all | --check]" >&2
    exit 2
    ;;
esac
