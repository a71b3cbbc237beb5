#!/usr/bin/env bash
# Makes the committed results again.
#
#   scripts/regenerate.sh              every quick experiment, and redraws the long ones' figures
#   scripts/regenerate.sh --all        computes the long ones too, in about 2 hours of one core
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

# The paper is among the quick experiments, and takes its long sources from their tables.
case ${1:-} in
"")
    "$knightlab" plot "${long_results[@]/#/results/}"
    "$knightlab" run experiments --fresh
    ;;
--all)
    # Without --fresh, so that a run that was stopped carries on.
    "$knightlab" run "${long_results[@]}"
    "$knightlab" run experiments --fresh
    ;;
--check)
    fresh=$(mktemp -d)
    trap 'rm -rf "$fresh"' EXIT
    # `plot` looks for an experiment's file beside the folder that holds the results.
    mkdir "$fresh/results"
    ln -s "$PWD/experiments" "$fresh/experiments"
    for name in "${long_results[@]}"; do
        cp -R "results/$name" "$fresh/results"
        rm -rf "$fresh/results/$name/journal"
        "$knightlab" plot "$fresh/results/$name"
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
