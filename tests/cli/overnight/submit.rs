//! What `submit` asks of a Slurm with several clusters, which `scripts/test-slurm.sh` does not have.

use super::*;

/// Runs the program with stand-ins for Slurm's, which put every job on the cluster `east`.
fn with_slurm(lab: &Lab, line: &str) -> Outcome {
    // This logs its arguments, and numbers each job by its line in the log.
    lab.write("bin/sbatch", "#!/bin/sh\necho \"$*\" >>asked\necho \"$(($(wc -l <asked)));east\"\n");
    lab.write(
        "bin/squeue",
        "#!/bin/sh\ncase $* in *=east*) printf 'CLUSTER: east\\n2\\n3\\n';; esac\n",
    );
    shell(lab, &format!("chmod +x bin/* && PATH=$PWD/bin:$PATH exec \"$0\" {line}"))
}

#[test]
fn the_merge_and_the_advice_to_cancel_go_to_the_cluster_that_took_the_shards() {
    let lab = lab_with(RACE);
    lab.write("paper.toml", "kind = 'paper'\nfrom = 'race.toml'");
    with_slurm(&lab, "submit paper.toml 2 -- -M west,east")
        .exits(0)
        .says("job 2 on the cluster east");
    let asked = lab.read("asked");
    let merge = asked.lines().last().unwrap();
    assert!(merge.contains("-M west,east --dependency=afterany:2 --clusters=east "), "{merge}");
    for file in ["paper.toml", "race.toml"] {
        with_slurm(&lab, &format!("submit {file} 2")).exits(2).says("scancel -M east 2 3\n");
    }
}
