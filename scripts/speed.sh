#!/usr/bin/env bash
# Times whole runs of the release build beside baselines measured in the same minute.
#
#   scripts/speed.sh [YARDSTICK]
#
# The baseline is knightlab's own plain walker. YARDSTICK is an optional program to compare with:
# `YARDSTICK lanes N MOVES`, `YARDSTICK textbook N MOVES` and `YARDSTICK bfs N` must each begin
# their output with nanoseconds of processor time for a move or a square.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

yardstick=${1:-}
repeats=${REPEATS:-11}
cargo build --quiet --release --locked
knightlab=${CARGO_TARGET_DIR:-target}/release/knightlab
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The seconds that a command takes, by a format of bash's `time`; several fields are summed.
seconds() {
    local TIMEFORMAT=$1
    shift
    { time "$@" >/dev/null 2>&3; } 3>&2 2>&1 | awk '{ print $1 + $2 }'
}

run() {
    "$knightlab" run --quiet --fresh --no-figures --out "$scratch" "$@" 2>"$scratch/log" ||
        { cat "$scratch/log" >&2 && exit 1; }
}

# Writes an experiment of this rule on this side, with about this many squares in all.
write_walks() {
    local rule=$1 side=$2 walks=$(($3 / $2 / $2 + 1)) starts trials=1 boards="\"$2${shape:-}\""
    if [[ $rule == squirrel-cull ]]; then
        # It has one walk on a board, so the boards come in a range that has as many squares.
        starts='"corner"'
        boards=$(awk -v side="$side" -v squares="$3" '
            BEGIN { printf "\"%d..%d\"", side, (side ^ 3 + 3 * squares) ^ (1 / 3) }')
    elif [[ $rule == *order:* ]]; then
        # A rule that never draws walks once from each start, so small boards come in a range.
        starts="{ sample = $walks }"
        if ((side == 8)); then boards='"5..50"'; fi
    else
        starts='"corner"' trials=$walks
        # Its walks there die after a ninth of the board.
        if [[ $rule == warnsdorff ]] && ((side == 1000)); then trials=$((5 * walks)); fi
    fi
    printf 'kind = "walks"\nboards = %s\nstarts = %s\ntrials = %s\nheuristics = "%s"\n%s\n' \
        "$boards" "$starts" "$trials" "$rule" "per_start = false" >"$scratch/walks.toml"
}

nanoseconds_per_move() {
    local time
    time=$(seconds '%3U %3S' run --threads 1 "$scratch/walks.toml")
    awk -F, -v time="$time" '
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == "squares_visited") column = i; next }
        { moves += $column }
        END { printf "%.2f\n", 1e9 * time / moves }' "$scratch/walks/rates.csv"
}

# Each measurement is a line: its row, its column and its value, with tabs between.
note() {
    printf '%s\t%s\t%s\n' "$@"
}

walk_row() {
    local label=$1 kernel=$2 rule=$3 squares=$4
    for side in 8 100 300 1000; do
        write_walks "$rule" "$side" "$squares"
        note "$label" "$side" "$(KNIGHTLAB_KERNEL=$kernel nanoseconds_per_move)"
    done
}

yardstick_row() {
    [[ -n $yardstick ]] || return 0
    for side in 8 100 300 1000; do
        note "yardstick $1" "$side" "$("$yardstick" "$1" "$side" "$2" | awk '{ print $1 }')"
    done
}

two_processes() {
    run --threads 1 --name first "$scratch/walks.toml" &
    run --threads 1 --name second "$scratch/walks.toml"
    wait
}

measure() {
    yardstick_row textbook 5e6
    walk_row "warnsdorff, plain walker" plain warnsdorff 300000
    yardstick_row lanes 7e7
    walk_row "warnsdorff" "" warnsdorff 100000000
    walk_row "warnsdorff, portable kernel" portable warnsdorff 70000000
    for rule in degree+order:12345678 roth 'degree+least(x*y)' pohl; do
        walk_row "$rule" "" "$rule" 100000000
    done
    walk_row "an expression of the last move" "" 'degree+most(dx*last_dx+dy*last_dy)' 10000000
    walk_row squirrel-cull "" squirrel-cull 100000000
    shape=:torus walk_row "warnsdorff on a torus" "" warnsdorff 3000000

    printf 'kind = "walks"\nboards = 3000\nstarts = "corner"\nheuristics = "squirrel-cull"\n' \
        >"$scratch/walks.toml"
    note "a lone walk, of 3000x3000" ns "$(nanoseconds_per_move)"
    note "diagonal to 2,000" s "$(seconds '%3U %3S' run diagonal --threads 1 --set boards=1..2000)"
    for side in 500 1000; do
        note "king's graph of side $side" s "$(seconds '%3U %3S' "$knightlab" king "$side")"
    done
    write_walks warnsdorff 100 400000000
    note "two processes (clock)" s "$(seconds %3R two_processes)"
    write_walks warnsdorff 100 800000000
    note "two threads, same work (clock)" s "$(seconds %3R run --threads 2 "$scratch/walks.toml")"
}

# Whole rounds are repeated, so that a busy moment cannot spoil every timing of one row.
{
    for _ in $(seq "$repeats"); do measure; done
    if [[ -n $yardstick ]]; then note "yardstick bfs" s "$(seconds '%3U %3S' "$yardstick" bfs 2000)"; fi
} | awk -F'\t' '
    !($1 in seen) { seen[$1]; rows[++count] = $1 }
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    END {
        format = "%-32s%10s%10s%10s%10s\n"
        printf format, "ns of processor time a move", "8x8", "100x100", "300x300", "1000x1000"
        for (i = 1; i <= count; i++) {
            row = rows[i]
            if ((row, "s") in best) printf "%-32s%10s s\n", row, best[row, "s"]
            else if ((row, "ns") in best) printf "%-32s%10s ns\n", row, best[row, "ns"]
            else printf format, row, best[row, 8], best[row, 100], best[row, 300], best[row, 1000]
        }
    }'
