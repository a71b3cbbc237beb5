use super::*;
use crate::ErrorKind;

const LONG: Duration = Duration::from_secs(60);
const BRIEF: Duration = Duration::from_millis(100);

fn run_script(script: &str, time: Duration, stop: &Stop) -> Result<EndedProcess> {
    let allowance = Allowance { time, output_bytes: 300_000, output_file: None };
    run(Command::new("sh").args(["-c", script]), allowance, stop)
}

fn ended(script: &str, time: Duration) -> EndedProcess {
    run_script(script, time, &Stop::default()).unwrap()
}

#[test]
fn all_the_output_is_read_and_the_end_of_the_errors() {
    let script = "yes e | head -c 200000 >&2; yes | head -c 200000; printf last >&2; exit 3";
    let process = ended(script, LONG);
    assert!(matches!(process.end, ProcessEnd::Exited(status) if status.code() == Some(3)));
    assert_eq!(process.output, b"y\n".repeat(100_000));
    assert_eq!(process.last_errors.len(), 2000);
    assert!(process.last_errors.ends_with(b"e\nlast"));
}

#[test]
fn no_program_can_stall_its_caller() {
    assert_eq!(ended("yes", LONG).end, ProcessEnd::TooMuchOutput);
    assert_eq!(ended("yes >&2", BRIEF).end, ProcessEnd::TimedOut);
    assert_eq!(ended("exec >&- 2>&-; sleep 600", BRIEF).end, ProcessEnd::TimedOut);
    assert_eq!(ended("cat; echo read", LONG).output, b"read\n");
    assert_eq!(ended("sleep 600 & echo left", LONG).output, b"left\n");
    let stopped = run_script("sleep 600", LONG, &Stop::after(BRIEF));
    assert_eq!(stopped.err().map(|error| error.kind()), Some(ErrorKind::Stopped));
}

#[test]
fn a_file_for_the_output_has_the_same_limit() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("out");
    let allowance = Allowance { time: LONG, output_bytes: 1000, output_file: Some(&file) };
    let mut command = Command::new("sh");
    command.args(["-c", "yes > out"]).current_dir(folder.path());
    assert_eq!(
        run(&mut command, allowance, &Stop::default()).unwrap().end,
        ProcessEnd::TooMuchOutput
    );
}
