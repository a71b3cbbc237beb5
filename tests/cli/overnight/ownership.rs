//! Nothing of the user's in a result folder is ever lost.

use super::format::fixture;
use super::*;

const BLOCKS: &str = "
[[table]]
name = 'summary'
columns = ['board', 'rate']

[[claim]]
says = 'Each start is walked four times'
holds = 'walks == 4 * starts'
";

/// A lab in which [`RACE`] has been run with a typeset table and a claim.
fn published() -> Lab {
    let lab = lab_with(&format!("{RACE}{BLOCKS}"));
    lab.run("run race.toml").exits(0);
    lab
}

#[test]
fn a_file_of_the_users_is_not_replaced_when_its_name_is_first_needed() {
    let mut cases = vec![
        ("success.svg", "run more.toml --name race"),
        ("claims.csv", "run more.toml --name race"),
        ("summary.tex", "run more.toml --name race"),
        ("effort.csv", "run race.toml --set heuristics=[{rule='roth',rescue='euler'}]"),
        ("compare.csv", "compare results/race"),
        ("compare-boards.svg", "compare results/race"),
    ];
    if cfg!(feature = "convert") {
        cases.push(("rate.pdf", "plot results/race --format pdf"));
    }
    for (name, command) in cases {
        let lab = finished();
        let path = format!("results/race/{name}");
        let figure = "[[figure]]\nname = 'success'\nx = 'width'\ny = 'rate'";
        lab.write("more.toml", format!("{RACE}{BLOCKS}{figure}"));
        lab.write(&path, "mine");
        for _ in 0..2 {
            lab.run(command).exits(2).says(&format!("{path} was not written by knightlab"));
        }
        lab.run("run race.toml --fresh").exits(0);
        assert_eq!(lab.read(&path), "mine");
        fs::remove_file(lab.path(&path)).unwrap();
        lab.run(command).exits(0);
        assert!(lab.path(&path).exists());
    }
}

#[test]
fn a_file_that_was_edited_by_hand_is_told_of_and_kept_before_it_is_replaced_or_removed() {
    let names =
        ["rate.svg", "claims.csv", "summary.tex", "report.html", "compare.csv", "rates.csv"];
    for command in ["run race.toml --set seed=2", "run race.toml --fresh --no-figures --set seed=2"]
    {
        let lab = published();
        lab.run("compare results/race").exits(0);
        let edited = names.map(|name| lab.read(&format!("results/race/{name}")) + "\n");
        for (name, text) in names.iter().zip(&edited) {
            lab.write(&format!("results/race/{name}"), text);
        }
        lab.run("status results/race").exits(3).prints("rate.svg has been edited");
        lab.run("verify results/race").exits(0).says("claims.csv has been edited");
        let said = lab.run(command).exits(0).stderr;
        for (name, text) in names.iter().zip(&edited) {
            assert!(said.contains(&format!("{name} had been edited by hand")), "{said}");
            assert_eq!(lab.read(&format!("results/race/{name}.edited-1")), *text);
        }
        assert!(!lab.run(command).exits(0).stderr.contains("edited"));
    }
}

#[test]
fn comments_in_the_folders_experiment_are_kept() {
    let lab = finished();
    let commented = format!("# For the paper.\n{}", lab.read("results/race/experiment.toml"));
    lab.write("results/race/experiment.toml", &commented);
    lab.run("run results/race").exits(0);
    assert_eq!(lab.read("results/race/experiment.toml"), commented);
    lab.run("run race.toml --set seed=2").exits(0).says("experiment.toml.edited-1");
    assert_eq!(lab.read("results/race/experiment.toml.edited-1"), commented);
}

#[test]
fn the_figures_of_the_first_release_are_still_knightlabs_own() {
    let lab = fixture("published/finished");
    lab.write("results/race/other.svg", "mine");
    let run = lab.run("run results/race --set trials=4").exits(0);
    assert!(!run.stderr.contains("edited") && !lab.path("results/race/compare.svg").exists());
    let lab = fixture("published/finished");
    lab.write("results/race/other.svg", "mine");
    let figure = "--set figure=[{name='other',x='width',y='rate'}]";
    lab.run(&format!("run results/race {figure}")).exits(2).says("other.svg was not written");
}

#[test]
fn a_damaged_manifest_is_refused_and_its_advice_works_with_or_without_the_journal() {
    for (is_cloned, options) in [(false, ""), (true, ""), (true, "--set seed=2")] {
        let lab = published();
        lab.run("compare results/race").exits(0);
        if is_cloned {
            as_cloned(&lab);
        }
        for damage in ["", "<<<<<<< HEAD", "format = 1\nderived = ['../../race.toml']"] {
            lab.write("results/race/manifest.toml", damage);
            let refusal = lab.run("run race.toml --fresh").exits(2).says("the manifest is damaged");
            refusal.says("make it the one line `format = 1` and run `knightlab run results/race`");
        }
        fs::remove_file(lab.path("results/race/manifest.toml")).unwrap();
        for command in ["status", "plot", "verify", "compare", "merge"] {
            lab.run(&format!("{command} results/race")).exits(2).says("knightlab run results/race");
        }
        // With a journal the folder is known for knightlab's, even without a manifest.
        if is_cloned {
            let before = reproducible(&lab, "results/race");
            lab.run("run race.toml").exits(2).says("could be overwritten").says("`format = 1`");
            assert!(reproducible(&lab, "results/race") == before);
            lab.write("results/race/manifest.toml", "format = 1");
        }
        let rebuilt = lab.run(&format!("run results/race {options}")).exits(0);
        let rebuilt = rebuilt.says("does not list compare-boards.csv");
        assert_eq!(rebuilt.stderr.contains("100% of the work"), !is_cloned);
        if options.is_empty() {
            lab.run("compare results/race").exits(0);
            lab.run("run race.toml --out single").exits(0);
            lab.run("compare single/race").exits(0);
            assert_same(&lab, "results/race", "single/race");
        } else {
            rebuilt.says("the old one is kept as results/race/rates.csv.edited-1");
            lab.run("verify results/race").exits(0);
        }
    }
}

#[test]
#[cfg(feature = "convert")]
fn compare_keeps_its_earlier_formats_and_follows_the_settings_of_all_figures() {
    let lab = finished();
    lab.run("compare results/race --format pdf").exits(0);
    let first = fs::read(lab.path("results/race/compare.pdf")).unwrap();
    lab.run("compare results/race --baseline pohl").exits(0).prints("compare.pdf");
    assert_ne!(fs::read(lab.path("results/race/compare.pdf")).unwrap(), first);
    lab.write("race.toml", format!("{RACE}[figures]\nsize = [127, 60]\nformats = 'png'\ndpi = 50"));
    lab.run("run race.toml").exits(0);
    lab.run("compare results/race").exits(0).prints("compare.pdf");
    let png = fs::read(lab.path("results/race/compare.png")).unwrap();
    assert_eq!(png[16..20], 250u32.to_be_bytes(), "the width in pixels");
}

#[test]
fn a_claim_added_in_the_folder_lasts_until_another_file_is_run_and_is_then_kept() {
    let lab = finished();
    let stored = "results/race/experiment.toml";
    lab.write(stored, lab.read(stored) + "\n[[claim]]\nsays = \"Mine\"\nholds = \"tours < 0\"\n");
    for options in ["", "--set trials=5"] {
        lab.run(&format!("run results/race {options}")).exits(1);
        lab.run("plot results/race").exits(1).says("Mine");
        lab.run("status results/race").exits(1).prints("Mine");
    }
    lab.run("run race.toml").exits(0).says("experiment.toml.edited-2");
    assert!(lab.read(&format!("{stored}.edited-2")).contains("Mine"));
}

#[test]
fn the_files_of_an_unfinished_folder_are_protected_too() {
    let lab = lab_with(RACE);
    lab.run("run race.toml --prepare").exits(0);
    lab.write("results/race/experiment.toml", RACE);
    let names = ["provenance.toml", "rates.csv", "report.html", "rate.svg"];
    for name in &names {
        lab.write(&format!("results/race/{name}"), "mine");
    }
    for name in names {
        let options = if name == "rate.svg" { "" } else { "--no-figures" };
        lab.run(&format!("run race.toml {options}"))
            .exits(2)
            .says(&format!("{name} was not written"));
        assert_eq!(lab.read(&format!("results/race/{name}")), "mine");
        fs::remove_file(lab.path("results/race").join(name)).unwrap();
    }
    lab.run("run race.toml").exits(0);
}

#[test]
fn a_manifest_that_is_cut_short_or_a_missing_experiment_is_named() {
    let lab = finished();
    lab.write("results/race/manifest.toml", "format = 1\n");
    lab.run("status results/race").exits(2).says("manifest.toml is missing, or lists no table");
    lab.run("run results/race").exits(0);
    assert_like_one_run(&lab, "");
    fs::remove_file(lab.path("results/race/experiment.toml")).unwrap();
    lab.run("run results/race").exits(2).says("cannot read results/race/experiment.toml");
    lab.run("run race.toml").exits(0);
    assert_like_one_run(&lab, "");
}

#[test]
fn compare_needs_no_experiment() {
    let lab = finished();
    fs::remove_file(lab.path("results/race/experiment.toml")).unwrap();
    lab.run("compare results/race").exits(0).says("ignore [figures]").prints("compare.svg");
}

#[test]
fn a_folder_is_known_by_its_manifest_and_not_by_its_gitignore() {
    let lab = finished();
    as_cloned(&lab);
    lab.write("results/mine/.gitignore", lab.read("results/race/.gitignore"));
    lab.write("results/mine/experiment.toml", RACE);
    lab.write("results/mine/rates.csv", "mine");
    lab.run("run race.toml --name mine").exits(2).says("was not written by knightlab");
    assert_eq!(lab.read("results/mine/rates.csv"), "mine");

    for name in [".gitignore", "experiment.toml"] {
        fs::remove_file(lab.path("results/race").join(name)).unwrap();
    }
    lab.run("run results/race").exits(2).says("cannot read results/race/experiment.toml");
    lab.run("run race.toml").exits(0);
    assert_like_one_run(&lab, "");
}
