//! Talking to Slurm's `sbatch`, `squeue` and `scancel`.

use std::ffi::OsString;
use std::process::{Command, Stdio};
use std::{env, fmt, io};

use knightlab_base::{Error, Result, text};

/// A job as `sbatch --parsable` names it: its number, and its cluster if there are several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct JobId {
    pub number: u64,
    cluster: Option<String>,
}

impl JobId {
    /// Reads `4711` or `4711;east`.
    pub fn parse(line: &str) -> Option<JobId> {
        let mut parts = line.trim().splitn(2, ';');
        let number = parts.next()?.parse().ok()?;
        let cluster = parts.next().map(String::from);
        Some(JobId { number, cluster })
    }

    /// Whether any of its tasks is waiting or running, whatever its name, user or partition.
    pub fn is_in_queue(&self) -> Result<bool> {
        // With --jobs, a job that Slurm has forgotten would be an error like any other.
        let listing = output(self.command("squeue").args(["--all", "--noheader", "--format=%F"]))?;
        Ok(listing.lines().any(|line| line.trim().parse() == Ok(self.number)))
    }

    /// The option that aims one of Slurm's programs at the job's cluster, if there are several.
    pub fn cluster_option(&self) -> Option<String> {
        self.cluster.as_ref().map(|cluster| format!("--clusters={cluster}"))
    }

    /// The job's name in a sentence. A number alone may be that of another job on the local
    /// cluster.
    pub fn in_words(&self) -> String {
        match &self.cluster {
            Some(cluster) => format!("job {} on the cluster {cluster}", self.number),
            None => format!("job {}", self.number),
        }
    }

    /// One of Slurm's programs, aimed at the job's cluster.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // Variables such as SQUEUE_STATES hold a user's favourite filters, which would hide the job.
        for (name, _) in env::vars_os() {
            if name.to_string_lossy().starts_with(&format!("{}_", program.to_uppercase())) {
                command.env_remove(name);
            }
        }
        command.args(self.cluster_option());
        command
    }
}

impl fmt::Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cluster {
            Some(cluster) => write!(f, "{};{cluster}", self.number),
            None => write!(f, "{}", self.number),
        }
    }
}

/// The line of shell that cancels these jobs, each on its own cluster.
pub(super) fn cancel_command(jobs: &[JobId]) -> String {
    let mut commands = Vec::new();
    for jobs in jobs.chunk_by(|first, second| first.cluster == second.cluster) {
        let mut words = vec!["scancel".to_owned()];
        if let Some(cluster) = &jobs[0].cluster {
            words.extend(["-M".into(), text::shell_word(cluster)]);
        }
        words.extend(jobs.iter().map(|job| job.number.to_string()));
        commands.push(words.join(" "));
    }
    commands.join("; ")
}

/// A job that is yet to be submitted.
pub(super) struct Sbatch {
    /// The options for `sbatch`, of which the later overrule the earlier.
    pub options: Vec<OsString>,
}

impl Sbatch {
    /// Finds out whether Slurm would take the job, and runs nothing.
    pub fn test(&self) -> Result<()> {
        if output(self.command().arg("--test-only").args(&self.options)).is_ok() {
            return Ok(());
        }
        // The test also fails while the nodes are down, when a real job would be taken and wait. So
        // a held job is submitted, and cancelled at once.
        let held_job = submit_with(self.command().arg("--hold").args(&self.options))?;
        output(held_job.command("scancel").arg(held_job.number.to_string()))?;
        Ok(())
    }

    pub fn submit(&self) -> Result<JobId> {
        submit_with(self.command().args(&self.options).stderr(Stdio::inherit()))
    }

    fn command(&self) -> Command {
        let mut sbatch = Command::new("sbatch");
        // Inside another job these give that job's memory and CPUs, which the new jobs would inherit.
        for name in ["SLURM_MEM_PER_NODE", "SLURM_MEM_PER_CPU", "SLURM_CPUS_PER_TASK"] {
            sbatch.env_remove(name);
        }
        sbatch.arg("--parsable");
        sbatch
    }
}

/// Runs `sbatch`, and reads the job that it names.
fn submit_with(sbatch: &mut Command) -> Result<JobId> {
    let printed = output(sbatch)?;
    printed.lines().find_map(JobId::parse).ok_or_else(|| {
        Error::new(format!("sbatch gave no job number, but `{}`", text::excerpt(&printed)))
            .fix("see with squeue whether a job was submitted")
    })
}

/// What a program prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stdin(Stdio::null()).output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::new(format!("cannot find {program}")).fix("run this on a cluster's login node")
        }
        _ => Error::new(format!("cannot run {program}: {error}")),
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let printed: String = complaint.lines().map(|line| format!("\n  {line}")).collect();
    let fix = if printed.contains("job array specification") {
        "use no more shards than the MaxArraySize that `scontrol show config` gives"
    } else {
        "mend what Slurm says, and submit again"
    };
    Err(Error::new(format!("{program} failed{printed}")).fix(fix))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_job_reads_back_with_its_cluster(number: u64, cluster in prop::option::of("[a-z0-9_]{1,9}")) {
            let job = JobId { number, cluster };
            prop_assert_eq!(JobId::parse(&format!("{job}\n")), Some(job));
        }
    }
}
