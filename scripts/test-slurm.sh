#!/usr/bin/env bash
# Tests `knightlab submit`, and the GNU parallel line of the docs, against the real programs.
# Slurm runs as a one-node cluster in a network namespace of its own, where only loopback exists.
# Needs root on Debian, and installs what is missing. KNIGHTLAB names a program that is built already.
set -euo pipefail
repository=$(realpath "$(dirname "$0")/..")

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

install_tools() {
    local missing=() tool
    for tool in slurmctld:slurm-wlm munged:munge parallel:parallel ip:iproute2 cc:gcc; do
        command -v "${tool%:*}" >/dev/null || missing+=("${tool#*:}")
    done
    ((${#missing[@]})) || return 0
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Waits up to three minutes for a command to succeed.
eventually() {
    local deadline=$((SECONDS + 180))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.2
    done
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
has_ended_as() { [[ $(squeue --noheader --states=all --jobs="$1" --format=%T) == "$2" ]]; }

start_cluster() {
    local host
    host=$(hostname -s)
    ip link set lo up
    # Name lookup fails on a machine whose only address is 127.0.0.1.
    ip address add 127.0.0.2/8 dev lo
    mkdir state spool
    export SLURM_CONF=$PWD/slurm.conf
    cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=main Nodes=ALL Default=YES State=UP
END
    mungekey --create --keyfile="$PWD/munge.key"
    munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.sock" \
        --pid-file="$PWD/munged.pid" --seed-file="$PWD/munge.seed" &>munged.log &
    daemons+=($!)
    eventually test -S munge.sock
    slurmctld -D &>slurmctld.log &
    daemons+=($!)
    slurmd -D &>slurmd.log &
    daemons+=($!)
    eventually node_is_idle
}

clean_up() {
    local status=$?
    if ((status != 0)); then
        find "$scratch" -name '*.log' -exec tail --verbose --lines=15 {} + >&2
        timeout 10 scancel --user=root || true
    fi
    ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
    wait
    rm -rf "$scratch"
}

submit() { "$KNIGHTLAB" submit "$@"; }

exits() {
    local wanted=$1 status=0
    shift
    "$@" &>said.log || status=$?
    ((status == wanted)) || fail "$* exited with $status, not $wanted"
}

said() { grep --quiet --fixed-strings -- "$1" said.log || fail "nothing was said of: $1"; }

# Compares a result folder with a single run of the experiment that the other arguments give.
equals_single_run() {
    "$KNIGHTLAB" run "${@:2}" --out single --name race --quiet
    diff --recursive --exclude={journal,provenance.toml,report.html,'set-aside-*'} "$1" single/race
}

did_no_work_twice() {
    awk '$1 == "units" { left = $3 } $1 == "units_computed" { left -= $3 } END { exit left != 0 }' \
        results/race/provenance.toml || fail "some work was done twice"
}

write_experiment() {
    printf '%s\n' 'kind = "walks"' 'boards = ["20..24"]' 'trials = 20' "$@" >race.toml
}

test_an_array_and_its_merge_equal_a_single_run() {
    local folder="it's 100% here/race" jobs
    write_experiment
    jobs=$(submit race.toml 4 --out "${folder%/*}" --set seed=7 -- --hold --comment=passed-through --job-name=mine)
    [[ $(squeue --noheader --format=%k | sort -u) == passed-through ]] || fail "an sbatch option was lost"
    SQUEUE_STATES=running exits 2 submit race.toml 4 --out "${folder%/*}"
    said "still in the queue"
    write_experiment 'goal = "closed"'
    scontrol release "${jobs/ /,}"
    eventually queue_is_empty
    has_ended_as "${jobs#* }" COMPLETED || fail "the merge did not succeed"
    write_experiment
    equals_single_run "$folder" race.toml --set seed=7
    [[ $(grep '^threads' "$folder/provenance.toml" | sort -u) == "threads = 1" ]] ||
        fail "a task used more CPUs than it was given"
    exits 0 submit race.toml 4 --out "${folder%/*}" --set seed=7
    said "nothing was submitted"
}

test_submitting_again_finishes_a_cancelled_task() {
    local jobs
    write_experiment
    jobs=$(submit race.toml 2 --set trials=600)
    eventually test -s results/race/journal/shard-1-of-2.journal
    scancel "${jobs% *}_1"
    eventually queue_is_empty
    has_ended_as "${jobs#* }" FAILED || fail "the merge did not fail"
    grep --quiet "shards: 1/2." "results/race/journal/slurm-${jobs#* }.log" || fail "the merge named no shard"
    grep --quiet Interrupted "results/race/journal/slurm-${jobs% *}_1.log" || fail "the task did not stop in order"
    submit race.toml 2 --set trials=600 >/dev/null
    eventually queue_is_empty
    equals_single_run results/race race.toml --set trials=600
    did_no_work_twice
}

# With rounds, the first task does the parts of the others, which then need not succeed.
test_the_merge_runs_although_a_task_has_failed_once_the_work_is_done() {
    local jobs target='trials={ failures = 300, max = 50 }'
    write_experiment
    jobs=$(submit race.toml 2 --set "$target" -- --hold)
    scancel "${jobs% *}_1"
    scontrol release "${jobs% *}_0,${jobs#* }"
    eventually queue_is_empty
    has_ended_as "${jobs#* }" COMPLETED || fail "the merge did not succeed"
    equals_single_run results/race race.toml --set "$target"
}

test_the_warning_of_a_time_limit_saves_the_work() {
    local jobs
    write_experiment
    # Slurm looks for such jobs every half minute, and this one is due from its start.
    jobs=$(submit race.toml 1 --set trials=1000000 -- --time=5 --signal=B:USR1@300)
    eventually queue_is_empty
    grep --quiet Interrupted "results/race/journal/slurm-${jobs% *}_0.log" || fail "the task did not stop in order"
    scontrol show job "${jobs% *}_0" | grep --quiet "ExitCode=$((128 + $(kill -l USR1))):0" ||
        fail "the task was not ended by its warning"
    grep --quiet '^units_computed' results/race/journal/shard-0-of-1.runs.toml || fail "the task saved nothing"
}

test_tables_stay_while_jobs_wait_and_are_then_set_aside() {
    local jobs
    write_experiment
    "$KNIGHTLAB" run race.toml --quiet
    jobs=$(submit race.toml 2 --fresh --set seed=2 -- --hold 2>said.log)
    said "set aside in results/race/set-aside-1"
    equals_single_run results/race race.toml
    scontrol release "${jobs/ /,}"
    eventually queue_is_empty
    equals_single_run results/race/set-aside-1 race.toml
    exits 0 "$KNIGHTLAB" status results/race
}

# Writes a program that runs knightlab as if on a file system without locks.
write_program_without_locks() {
    printf '%s\n' '#include <errno.h>' \
        'int flock(int file, int operation) { errno = ENOSYS; return -1; }' >no-locks.c
    cc -shared -fPIC -o no-locks.so no-locks.c
    printf '#!/bin/bash\nLD_PRELOAD=%q exec %q "$@"\n' "$PWD/no-locks.so" "$KNIGHTLAB" >without-locks
    chmod +x without-locks
}

test_shards_keep_step_and_keep_others_out_on_a_file_system_without_locks() {
    local jobs target='trials={ failures = 3000, max = 500 }'
    write_program_without_locks
    write_experiment
    # The jobs inherit the environment, and with it the library.
    jobs=$(./without-locks submit race.toml 2 --set trials=1000000)
    eventually test -s results/race/journal/shard-0-of-2.journal
    [[ -n $(ls results/race/journal/lock-claims) ]] || fail "the file system still has locks"
    exits 2 ./without-locks run results/race --shard 0/2
    said "another knightlab is running"
    exits 2 ./without-locks run race.toml --fresh
    said "another knightlab is running"
    scancel --signal=KILL "${jobs% *}"
    eventually queue_is_empty
    ./without-locks submit race.toml 2 --fresh --set "$target" >/dev/null
    eventually queue_is_empty
    equals_single_run results/race race.toml --set "$target"
    did_no_work_twice
}

test_an_experiment_that_is_slow_to_check_replaces_the_old_one() {
    write_experiment
    "$KNIGHTLAB" run race.toml --quiet
    # Reading a named pipe takes as long as its writer likes.
    mkfifo slow.toml
    (sleep 3 && cat race.toml >slow.toml) &
    submit slow.toml 2 --name race --set trials=30 --fresh >/dev/null
    eventually queue_is_empty
    equals_single_run results/race race.toml --set trials=30
}

test_waiting_jobs_refuse_an_experiment_that_has_replaced_theirs() {
    local jobs
    write_experiment
    jobs=$(submit race.toml 2 --set trials=30 -- --hold)
    "$KNIGHTLAB" run race.toml --quiet
    scontrol release "${jobs/ /,}"
    eventually queue_is_empty
    has_ended_as "${jobs#* }" FAILED || fail "the merge did not refuse"
    grep --quiet "another experiment" "results/race/journal/slurm-${jobs% *}_0.log" || fail "the task gave no reason"
}

test_what_slurm_refuses_discards_nothing() {
    write_experiment
    "$KNIGHTLAB" run race.toml --quiet
    exits 2 submit race.toml 1002 --fresh
    said MaxArraySize
    exits 2 submit race.toml 2 --fresh -- --partition=absent
    said "invalid partition"
    exits 0 "$KNIGHTLAB" status results/race
    equals_single_run results/race race.toml
}

test_jobs_wait_for_a_drained_node_and_inherit_no_grant() {
    write_experiment
    scontrol update NodeName=ALL State=DRAIN Reason=test
    SLURM_MEM_PER_NODE=1 submit race.toml 2 --set boards=1500 --set starts=corner --memory 1G >/dev/null
    scontrol update NodeName=ALL State=RESUME
    eventually queue_is_empty
    exits 0 "$KNIGHTLAB" status results/race
}

# With one task at a time, the first must not wait for the others.
test_one_submission_carries_all_the_rounds_through() {
    local at_once
    write_experiment
    for at_once in 1 3; do
        submit race.toml 3 --fresh --at-once "$at_once" --set 'trials={ failures = 300, max = 50 }' >/dev/null
        eventually queue_is_empty
        equals_single_run results/race race.toml --set 'trials={ failures = 300, max = 50 }'
    done
}

test_one_submission_makes_a_paper_and_its_source() {
    write_experiment
    printf '%s\n' 'kind = "paper"' 'from = "race.toml"' 'value = { name = "n", value = "sum(tours)" }' >paper.toml
    submit paper.toml 2 >/dev/null
    eventually queue_is_empty
    exits 0 "$KNIGHTLAB" status results/paper
    [[ -s results/paper/values.tex ]] || fail "the paper has no values"
    equals_single_run results/race race.toml
}

test_a_bad_experiment_is_not_submitted() {
    write_experiment 'trails = 3'
    exits 2 submit race.toml 2
    said "did you mean"
    queue_is_empty || fail "a job was submitted"
}

test_the_parallel_line_of_the_docs_equals_a_single_run() {
    write_experiment
    mkdir bin
    ln -s "$KNIGHTLAB" bin/knightlab
    PATH=$PWD/bin:$PATH HOME=$PWD sh -ec "$(sed -n 's/^\$ \(parallel .*\)/\1/p' "$repository/docs/overnight.md")"
    equals_single_run results/race race.toml
}

if [[ ${1-} != --inside ]]; then
    ((EUID == 0)) || fail "this test needs root, to start Slurm in a network namespace"
    PATH=$PATH:/usr/sbin
    install_tools
    if [[ -z ${KNIGHTLAB-} ]]; then
        (cd "$repository" && cargo build --locked --quiet)
        KNIGHTLAB=$(cd "$repository" && realpath "${CARGO_TARGET_DIR:-target}/debug/knightlab")
    fi
    KNIGHTLAB=$(realpath "$KNIGHTLAB") exec unshare --net "$0" --inside
fi

scratch=$(mktemp --directory) daemons=()
trap clean_up EXIT
cd "$scratch"
start_cluster
for test in $(compgen -A function test_); do
    mkdir "$scratch/$test"
    cd "$scratch/$test"
    "$test"
    echo "ok: $test"
done
