//! Every command gives the same answer to whether two experiments are the same.

use super::*;
use crate::lab::{number, source};

#[test]
fn reordering_keys_is_no_edit_and_hides_no_later_one() {
    let lab = finished();
    let reordered = format!("trials = 4\n{}", RACE.replace("trials = 4\n", ""));
    lab.write("race.toml", &reordered);
    lab.run("status results/race").exits(0);
    lab.run("plot results/race").exits(0);
    lab.write("race.toml", reordered.replace("trials = 4", "trials = 5"));
    lab.run("status results/race").exits(3).prints("asks for other tables, by its `trials`");
}

#[test]
fn a_figure_that_reads_a_new_file_hides_no_later_edit() {
    let lab = lab_with("kind = 'tours'\nboards = 5\n");
    lab.run("run race.toml").exits(0);
    lab.write("shape.txt", "###\n###\n###\n###\n");
    let figure = "figure = { name = 'shape', type = 'degrees', board = 'shape.txt' }";
    lab.write("race.toml", format!("kind = 'tours'\nboards = 5\n{figure}"));
    lab.run("plot results/race").exits(0);
    lab.run("status results/race").exits(0);
    lab.write("race.toml", format!("kind = 'tours'\nboards = 6\n{figure}"));
    lab.run("status results/race").exits(3).prints("asks for other tables, by its `boards`");
}

#[test]
fn a_merge_names_the_key_or_the_input_that_differs() {
    let lab = lab_with("kind = 'walks'\nboards = 'ring.edges'");
    lab.write("ring.edges", "a b\nb c\nc d\nd a\n");
    lab.run("run race.toml --prepare").exits(0);
    lab.run("run race.toml --prepare --name seeded --set seed=2").exits(0);
    lab.run("merge results/race results/seeded").exits(2).says("they differ in `seed`");

    lab.write("ring.edges", "a b\nb c\nc d\nd a\na c\n");
    lab.run("run race.toml --prepare --name edited").exits(0);
    lab.run("merge results/race results/edited").exits(2).says("they differ in input `ring.edges`");
}

#[test]
fn a_job_runs_only_the_work_that_it_was_submitted_for() {
    let lab = lab_with("kind = 'diagonal'\nboards = 4");
    // The second release named the work by the checksum of its keys, in their written order.
    let digest = &sha256("kind = \"diagonal\"\nboards = 4\n")[..16];
    lab.run(&format!("run race.toml --submitted {digest} --set title=Same")).exits(0);
    lab.run(&format!("run race.toml --submitted {digest} --set boards=5"))
        .exits(2)
        .says("another experiment since this job was submitted");
}

#[test]
fn plot_takes_blocks_from_a_named_file_only_if_it_asks_for_the_same_tables() {
    let lab = finished();
    as_cloned(&lab);
    let before = reproducible(&lab, "results/race");
    let value = "value = { name = 'n', value = 'sum(walks)' }";
    lab.write("elsewhere/other.toml", format!("{RACE}seed = 2\n{value}"));
    lab.run("plot results/race --from elsewhere/other.toml").exits(2).says("differ in `seed`");
    assert!(reproducible(&lab, "results/race") == before);

    lab.write("elsewhere/same.toml", format!("{RACE}{value}"));
    lab.run("plot results/race --from elsewhere/same.toml").exits(0);
    // Two heuristics make four trials from each of 255 squares.
    assert_eq!(number(&lab.rows("results/race/values.csv")[0], "value"), 2040.0);
    assert!(!lab.path(JOURNAL).exists());
    lab.write("elsewhere/same.toml", format!("{RACE}seed = 2\n{value}"));
    lab.run("status results/race").exits(3).prints("elsewhere/same.toml asks for other tables");
}

#[test]
fn a_paper_takes_no_value_from_before_an_edit_to_the_copy_in_a_sources_folder() {
    let lab = lab_with(&format!("{RACE}value = {{ name = 'n', value = 'sum(walks)' }}"));
    let value = "value = { name = 'n', table = 'values', value = 'sum(value)' }";
    lab.write("paper.toml", format!("kind = 'paper'\nfrom = 'race.toml'\n{value}"));
    lab.run("run paper.toml").exits(0);
    let stored = "results/race/experiment.toml";
    lab.write(stored, lab.read(stored).replace("sum(walks)", "sum(starts)"));
    lab.run("run results/paper").exits(0);
    // Two heuristics start from each of 255 squares.
    assert_eq!(number(&lab.rows("results/paper/values.csv")[0], "value"), 510.0);
}

#[test]
fn a_paper_reads_a_stored_list_of_edges_that_a_new_run_would_refuse() {
    let lab = Lab::new();
    copy_folder(&source("tests/data/wrong-verdicts/mixed"), &lab.path("results/mixed"));
    let value = "value = { name = 'n', value = 'sum(open_undirected)' }";
    lab.write("paper.toml", format!("kind = 'paper'\nfrom = 'results/mixed'\n{value}"));
    lab.run("run paper.toml --no-figures").exits(0);
    assert_eq!(number(&lab.rows("results/paper/values.csv")[0], "value"), 6.0);
}

#[test]
fn reordering_the_parameters_of_a_rule_is_an_edit() {
    let keys = "kind = 'walks'\nboards = 5\n[[heuristics]]\nname = 'm'\n\
                rule = 'degree+least(a*x+b*y)'\nparams = { b = [0, 1], a = [0, 1] }";
    let lab = lab_with(keys);
    lab.run("run race.toml --no-figures").exits(0);
    lab.run("status results/race").exits(0);
    lab.write("race.toml", keys.replace("b = [0, 1], a", "a = [0, 1], b"));
    lab.run("status results/race").exits(3).prints("asks for other tables, by its `heuristics`");
}

#[test]
fn a_named_file_has_the_overrides_of_the_run_or_those_that_are_given() {
    let lab = lab_with(RACE);
    lab.run("run race.toml --set trials=5").exits(0);
    fs::rename(lab.path("race.toml"), lab.path("moved.toml")).unwrap();
    lab.run("status results/race").exits(0).prints("its experiment's file is not known here");
    lab.run("plot results/race --from moved.toml").exits(0);
    lab.run("status results/race").exits(0);

    as_cloned(&lab);
    lab.run("plot results/race --from moved.toml").exits(2).says("differ in `trials`");
    lab.run("plot results/race --from moved.toml --set trials=5").exits(0);
    lab.run("status results/race").exits(0);
}

#[test]
fn a_clone_without_its_manifest_is_not_run_as_a_folder_of_experiments() {
    let lab = finished();
    as_cloned(&lab);
    fs::remove_file(lab.path("results/race/manifest.toml")).unwrap();
    lab.run("run results/race").exits(2).says("but no manifest.toml").says("`format = 1`");
    assert!(!lab.path("results/experiment").exists());

    lab.write("queue/experiment.toml", RACE);
    lab.run("run queue --no-figures").exits(0);
    assert!(lab.path("results/experiment/rates.csv").exists());
}

#[test]
fn shards_of_two_spellings_merge_once_one_file_is_prepared_in_both() {
    let lab = lab_with("kind = 'diagonal'\nboards = '4..7'");
    lab.run("run race.toml --shard 0/2").exits(0);
    lab.run("run race.toml --shard 1/2 --out other --set boards=[4,5,6,7]").exits(0);
    lab.run("merge results/race other/race").exits(2).says("differ in `boards`").says("--prepare");
    lab.run("run race.toml --out other --prepare").exits(0);
    lab.run("merge results/race other/race").exits(0);
    assert_eq!(lab.rows("results/race/diagonal.csv").len(), 4);
}
