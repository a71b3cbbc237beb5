//! Experiments of millions of units, or of starts.

use super::*;

const TRIALS: &str = "kind = 'walks'\nboards = 5\ntrials = 1e12";

#[test]
fn millions_of_units_are_planned_begun_stopped_and_resumed() {
    let lab = lab_with(TRIALS);
    lab.run("run race.toml --dry-run").exits(0).prints("work: 6,146,890 units, 6,146,890 left");
    lab.run("run race.toml --dry-run --shard 1/4").exits(0).prints("work: about 1,5");
    let journal = || fs::metadata(lab.path(JOURNAL)).map_or(0, |file| file.len());
    for first_words in ["computing", "under 1% of the work is already"] {
        let before = journal();
        let run = Background::start(&lab, "run race.toml --threads 1");
        eventually(|| journal() > before);
        run.signal("INT").exits(INTERRUPTED).says(first_words).says("run the same command again");
    }
    let status =
        lab.run("status results/race").exits(3).prints("of 6,146,890 units, 0% of the work");
    assert!(!status.stdout.contains("at least"), "{}", status.stdout);
    // Nothing quick tells the first seed's records from those of units far ahead.
    lab.run("run race.toml --set seed=2 --prepare").exits(0);
    lab.run("status results/race").exits(3).prints("at least 0 of 6,146,890 units");
}

#[test]
fn large_experiments_that_differ_only_in_their_last_unit_are_not_merged() {
    let lab = lab_with(TRIALS);
    lab.run("run race.toml --prepare").exits(0);
    lab.run("run race.toml --prepare --name same --set title=Same").exits(0);
    lab.run("run race.toml --prepare --name other --set trials=999999999999").exits(0);
    lab.run("merge results/race results/same").exits(3);
    lab.run("merge results/race results/other").exits(2).says("a different experiment");
}

#[test]
fn starts_that_do_not_fit_in_memory_are_refused_by_name() {
    for keys in
        ["kind = 'walks'\nheuristics = 'random'", "kind = 'orders'\norders = { sample = 1 }"]
    {
        let lab = lab_with(&format!("{keys}\nboards = 4000\nstarts = {{ sample = 10_000_000 }}"));
        let refusal = lab.run("run race.toml --memory 80M").exits(2);
        refusal.says("because of its 10,000,000 starts").says("use fewer starts");
        assert!(!lab.path("results").exists());
        lab.run("run race.toml --memory 80M --set starts={sample=1000} --prepare").exits(0);
    }
}
