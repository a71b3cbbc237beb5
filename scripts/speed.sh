#!/usr/bin/env bash
# Times whole runs of the release build beside the baselines in benches/baselines.
#
#   scripts/speed.sh [YARDSTICK]
#
# YARDSTICK is an optional further program to compare with. `YARDSTICK WAY N MOVES`, for each WAY of
# textbook, lanes and table, must begin its output with the nanoseconds of processor time for a move.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C

yardstick=${1:-}
repeats=${REPEATS:-7}
baselines=$(cargo bench --quiet --locked --bench baselines --no-run --message-format json |
    sed -n 's/.*"executable":"\([^"]*baselines-[^"]*\)".*/\1/p')
# This comes second, because `cargo bench` puts a program of its own profile in the same place.
cargo build --quiet --release --locked
knightlab=${CARGO_TARGET_DIR:-target}/release/knightlab
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

centre='sqrt((x-(w+1)/2)^2+(y-(h+1)/2)^2)'
endgame="degree+least(if(w*h-step<100, 2.25*lookahead_min-1.1*lookahead_sum, 0)-$centre)"
weighted_sum="degree+least(0.4*lookahead_min+0.3*lookahead_sum-$centre)"
every_move='least(40*degree+0.3*lookahead_sum-sqrt(from_start))'

# The seconds that a command takes, by a format of bash's `time`; several fields are summed.
seconds() {
    local TIMEFORMAT=$1
    shift
    { time "$@" >"$scratch/output" 2>&3; } 3>&2 2>&1 | awk '{ print $1 + $2 }'
}

run() {
    "$knightlab" run --quiet --fresh --no-figures --out "$scratch" "$@" 2>"$scratch/log" ||
        { cat "$scratch/log" >&2 && exit 1; }
}

# Writes an experiment of walks with these keys.
write_keys() {
    printf '%s\n' 'kind = "walks"' 'per_start = false' "$@" >"$scratch/walks.toml"
}

# Writes an experiment of this rule on this side, with about this many squares in all.
write_walks() {
    local rule=$1 side=$2 walks=$(($3 / $2 / $2 + 1)) starts='"corner"' trials=1 boards=$2
    if [[ $rule == squirrel-cull ]]; then
        # It has one walk on a board, so the boards come in a range that has as many squares.
        boards=$(awk -v side="$side" -v squares="$3" '
            BEGIN { printf "\"%d..%d\"", side, (side ^ 3 + 3 * squares) ^ (1 / 3) }')
    elif [[ $rule == *order:* ]]; then
        # A rule that makes no random choice walks once from each start, so small boards come in a range.
        starts="{ sample = $walks }"
        if ((side == 8)); then boards='"5..50"'; fi
    else
        trials=$walks
        # Its walks there die after a ninth of the board.
        if [[ $rule == warnsdorff ]] && ((side == 1000)); then trials=$((9 * walks)); fi
    fi
    write_keys "boards = $boards" "starts = $starts" "trials = $trials" "heuristics = \"$rule\""
}

# Runs the experiment, whose table counts its moves in a column.
nanoseconds_per_move() {
    local table=${1:-rates} heading=${2:-squares_visited} time
    time=$(seconds '%3U %3S' run --threads 1 "$scratch/walks.toml")
    awk -F, -v time="$time" -v heading="$heading" '
        { gsub(/"[^"]*"/, "") }
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == heading) column = i; next }
        { moves += $column }
        END { printf "%.2f\n", 1e9 * time / moves }' "$scratch/walks/$table.csv"
}

# Each measurement is a line: its row, its column and its value, with tabs between. A column that
# begins with "over" names the row to divide by.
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

baseline_rows() {
    local way=$1 moves=$2 time
    for side in 8 100 300 1000; do
        time=$(seconds '%3U %3S' "$baselines" "$way" "$side" "$moves")
        note "baseline: $way" "$side" \
            "$(awk -v time="$time" '{ printf "%.2f", 1e9 * time / $3 }' "$scratch/output")"
        [[ -n $yardstick ]] || continue
        note "yardstick: $way" "$side" "$("$yardstick" "$way" "$side" "$moves" | awk '{ print $1 }')"
    done
}

# Walks from a corner, which are compared with another row's on 100x100.
ratio_row() {
    local label=$1 base=$2 boards=$3 heuristic=$4
    write_keys "boards = [$boards]" "heuristics = [$heuristic]" 'starts = "corner"' \
        'trials = 10000' "${@:5}"
    note "$label" "over $base" "$(nanoseconds_per_move)"
}

# Splitting from a corner, with so many copies and a budget of so many moves.
rare_row() {
    local side=$1 copies=$2 budget=$3
    printf '%s\n' 'kind = "rare"' "boards = $side" 'starts = "corner"' 'precision = 0.001' \
        "copies = $copies" "budget = $budget" >"$scratch/walks.toml"
    note "rare, on ${side}x$side" "over warnsdorff" "$(nanoseconds_per_move rare moves)"
}

two_processes() {
    run --threads 1 --name first "$scratch/walks.toml" &
    run --threads 1 --name second "$scratch/walks.toml"
    wait
}

measure() {
    baseline_rows textbook 5e6
    baseline_rows table 5e7
    baseline_rows lanes 7e7
    walk_row "warnsdorff" "" warnsdorff 100000000
    walk_row "warnsdorff, portable kernel" portable warnsdorff 70000000
    walk_row "warnsdorff, plain walker" plain warnsdorff 300000
    for rule in degree+order:12345678 roth squirrel-cull pohl; do
        walk_row "$rule" "" "$rule" 100000000
    done

    ratio_row "a formula of position" roth 100 '"degree+least(x*y)"'
    ratio_row "a formula of the endgame" roth 100 "\"$endgame\""
    ratio_row "a formula of the last move" warnsdorff 100 '"degree+most(dx*last_dx+dy*last_dy)"'
    ratio_row "a weighted sum" warnsdorff 100 "\"$weighted_sum\""
    for rule in homing homing-tuned; do
        ratio_row "$rule" warnsdorff 100 "\"$rule\""
    done
    ratio_row "a formula of the offset" warnsdorff 100 '"degree+most(abs(x-start_x)+2*abs(y-start_y))"'
    ratio_row "a formula at every move" warnsdorff 100 "\"$every_move\""
    ratio_row "warnsdorff with a rescue" warnsdorff 100 \
        '{ name = "rescued", rule = "warnsdorff", rescue = "euler" }'
    ratio_row "per_walk" warnsdorff 100 '"warnsdorff"' 'per_walk = true'
    ratio_row "failures" warnsdorff 100 '"warnsdorff"' 'failures = [100]'
    rare_row 300 256 2e8
    rare_row 1000 256 2.56e8
    ratio_row "roth with a rescue" roth 100 '{ name = "rescued", rule = "roth", rescue = "euler" }'
    ratio_row "holes" warnsdorff \
        '{ name = "holes", board = "100x100", remove = ["50,50", "51,50", "9,70", "9,71"] }' \
        '"warnsdorff"'
    for shape in torus cylinder; do
        ratio_row "a $shape" warnsdorff "\"100x100:$shape\"" '"warnsdorff"'
    done
    for piece in king zebra knight+wazir knight+king; do
        ratio_row "the $piece" warnsdorff 100 '"warnsdorff"' "piece = \"$piece\""
    done
    ratio_row "a graph from a file" "baseline: table" '"torus.edges"' '"warnsdorff"'
    ratio_row "a box" warnsdorff '"22x22x22"' '"warnsdorff"'

    write_keys 'boards = 3000' 'starts = "corner"' 'heuristics = "squirrel-cull"'
    note "a lone walk, of 3000x3000" ns "$(nanoseconds_per_move)"
    note "diagonal to 2,000" s "$(seconds '%3U %3S' run diagonal --threads 1 --set boards=1..2000)"
    for side in 500 1000; do
        note "king's graph of side $side" s "$(seconds '%3U %3S' "$knightlab" king "$side")"
    done
    for side in 400 4000; do
        printf '%s\n' 'kind = "distances"' "boards = $side" 'piece = "king"' >"$scratch/walks.toml"
        note "king's distances, side $side" s "$(seconds '%3U %3S' run --threads 1 "$scratch/walks.toml")"
    done
    write_walks warnsdorff 100 400000000
    note "two processes (clock)" s "$(seconds %3R two_processes)"
    write_walks warnsdorff 100 800000000
    note "two threads, same work (clock)" s "$(seconds %3R run --threads 2 "$scratch/walks.toml")"
}

"$knightlab" export 100x100:torus --format edges >"$scratch/torus.edges"

# Whole rounds are repeated, so that a busy moment cannot spoil every timing of one row.
{
    for _ in $(seq "$repeats"); do measure; done
    note "baseline: diagonal by a queue" s "$(seconds '%3U %3S' "$baselines" bfs 2000)"
} | awk -F'\t' '
    function share(side) { return sprintf("%.2f", best["warnsdorff", side] / best["baseline: lanes", side]) }
    !($1 in column) { column[$1] = $2; rows[++count] = $1 }
    !(($1, $2) in best) || $3 < best[$1, $2] { best[$1, $2] = $3 }
    END {
        format = "%-32s%10s%10s%10s%10s\n"
        printf format, "ns of processor time a move", "8x8", "100x100", "300x300", "1000x1000"
        for (i = 1; i <= count; i++) {
            row = rows[i]
            value = best[row, column[row]]
            if (column[row] == 8) {
                printf format, row, value, best[row, 100], best[row, 300], best[row, 1000]
                if (row == "warnsdorff") {
                    printf format, "  over baseline: lanes", share(8), share(100), share(300), share(1000)
                }
            } else if (column[row] ~ /^over /) {
                base = substr(column[row], 6)
                printf "%-32s%20s  %5.2f times %s\n", row, value, value / best[base, 100], base
            } else {
                printf "%-32s%10s %s\n", row, value, column[row]
            }
        }
    }'
