//! `status` and `verify` after edits and failures, and projects that are copied.

use super::*;
use crate::lab::source;

const SHAPE: &str = "#####\n#####\n####.\n#####\n";
const FONT: &str = "crates/report/fonts/cmunrm.ttf";

/// An experiment with a shape, a font and an overlay, whose paths all begin with `folder`.
fn with_files(folder: &str) -> String {
    format!(
        "kind = 'walks'\nboards = [5, 6, '{folder}shape.txt']\nper_start = ['{folder}shape.txt']\n\
         [figures]\nfamily = '{folder}type.ttf'\ndefaults = false\n\
         [[figure]]\nname = 'mine'\nx = 'squares'\ny = 'rate'\noverlay = {{ file = '{folder}xy.csv' }}\n\
         [[claim]]\nsays = 'It walks'\nholds = 'walks > 0'\n"
    )
}

/// A lab with the experiment of [`with_files`], its files, and a paper that reads it.
fn lab_with_files() -> Lab {
    let lab = lab_with(&with_files("in/"));
    lab.write("in/shape.txt", SHAPE);
    lab.write("in/xy.csv", "x,y\n25,0.5\n");
    lab.write("in/type.ttf", fs::read(source(FONT)).unwrap());
    lab.write(
        "paper.toml",
        "kind = 'paper'\nfrom = 'race.toml'\nvalue = { name = 'n', value = 'sum(walks)' }",
    );
    lab
}

#[test]
fn status_exits_3_for_as_long_as_any_input_or_table_is_edited() {
    let lab = lab_with_files();
    lab.run("run paper.toml").exits(0);
    let manifest = lab.read("results/race/manifest.toml");
    let copy_name = manifest.split('"').find(|word| word.starts_with("board-")).unwrap();
    let copy = format!("results/race/{copy_name}");
    let edited =
        |name: &str, old: &str, new: &str| lab.read(name).replacen(old, new, 1).into_bytes();
    let edits = [
        ("in/shape.txt", edited("in/shape.txt", ".", "#")),
        ("in/xy.csv", edited("in/xy.csv", "0.5", "0.6")),
        ("in/type.ttf", [fs::read(source(FONT)).unwrap(), vec![0; 4]].concat()),
        ("race.toml", edited("race.toml", "[5, 6,", "[5, 7,")),
        ("race.toml", edited("race.toml", "walks > 0", "walks < 0")),
        ("race.toml", b"broken".into()),
        (&copy, edited(&copy, ".", "#")),
        ("results/race/rates.csv", edited("results/race/rates.csv", ",25,", ",26,")),
        ("results/race/claims.csv", edited("results/race/claims.csv", "true", "false")),
        ("results/race/experiment.toml", edited("results/race/experiment.toml", "> 0", "< 0")),
    ];
    for is_cloned in [false, true] {
        if is_cloned {
            as_cloned(&lab);
            fs::remove_dir_all(lab.path("results/paper/journal")).unwrap();
        }
        for (name, bytes) in &edits {
            let before = fs::read(lab.path(name)).unwrap();
            lab.write(name, bytes);
            println!("{name}, cloned: {is_cloned}");
            // A clone cannot tell other keys from a `--set`, and says so.
            if is_cloned && bytes.starts_with(b"kind = 'walks'\nboards = [5, 7,") {
                lab.run("status results/race").exits(0).prints("or was run with --set");
            } else {
                lab.run("status results/race").exits(3).prints("out of date");
            }
            if !name.ends_with("claims.csv") {
                lab.run("status results/paper").exits(3);
            }
            lab.write(name, before);
        }
        lab.run("status results/race").exits(0);
        lab.run("status results/paper").exits(0);
    }
}

#[test]
fn what_status_advises_brings_the_folder_up_to_date() {
    let lab = lab_with_files();
    lab.run("run race.toml --out elsewhere --name variant --set trials=2").exits(0);
    for (name, text) in
        [("in/shape.txt", SHAPE.replace('.', "#")), ("in/xy.csv", "x,y\n9,1".into())]
    {
        lab.write(name, text);
        let said = lab.run("status elsewhere/variant").exits(3).stdout;
        let advice = said.split_once(": knightlab ").unwrap().1.lines().next().unwrap();
        shell(&lab, &format!("\"$0\" {advice}")).exits(0);
        lab.run("status elsewhere/variant").exits(0);
    }
    // The mended shape has 20 squares, each with two trials.
    assert_eq!(lab.rows("elsewhere/variant/rates.csv")[2]["walks"], "40");
}

#[test]
fn figures_of_an_edited_table_are_out_of_date_once_it_is_restored() {
    let lab = finished();
    let rates = lab.read("results/race/rates.csv");
    // The 49 starts of 7x7 have four trials each.
    lab.write("results/race/rates.csv", rates.replacen(",196,", ",197,", 1));
    lab.run("plot results/race").exits(0);
    lab.write("results/race/rates.csv", rates);
    lab.run("status results/race").exits(3).prints("knightlab plot results/race");
    lab.run("plot results/race").exits(0);
    lab.run("status results/race").exits(0);
}

#[test]
fn options_are_forgotten_when_git_restores_the_results_of_before() {
    let lab = finished();
    let committed = reproducible(&lab, "results/race");
    lab.run("run race.toml --set seed=2").exits(0);
    for (name, bytes) in committed {
        lab.write(&format!("results/race/{name}"), bytes);
    }
    lab.run("status results/race").exits(0);
}

#[test]
fn neither_status_nor_verify_exits_0_after_a_failure() {
    // Each has a failing block, the exit status of `run`, and that of `status`.
    let failures = [
        ("[[claim]]\nsays = 'Never'\nholds = 'tours == 0'", 1, 1),
        ("[[fit]]\nname = 'f'\nmodel = 'a * b'\nparams = { a = 1, b = 1 }\ny = 'rate'", 1, 1),
        ("[[value]]\nname = 'v'\nvalue = 'rate'", 2, 3),
        ("[[figure]]\nname = 'f'\nx = 'width'\ny = 'rule'", 2, 3),
    ];
    for (block, run_status, status) in failures {
        let lab = lab_with(&format!("{RACE}{block}"));
        lab.write("paper.toml", "kind = 'paper'\nfrom = 'race.toml'");
        lab.run("run paper.toml").exits(run_status);
        lab.run("run race.toml --no-figures");
        for folder in ["results/race", "results/paper"] {
            lab.run(&format!("status {folder}")).exits(status);
            lab.run(&format!("verify {folder}")).exits(1).says("FAILED");
        }
        // The second release recorded no failures.
        let mut manifest: toml::Table = lab.read("results/race/manifest.toml").parse().unwrap();
        manifest.retain(|key, _| key != "failures" && key != "lacks_parts");
        lab.write("results/race/manifest.toml", manifest.to_string());
        lab.run("status results/race").exits(status);
        lab.write("race.toml", RACE);
        lab.run("plot results/race").exits(0);
        lab.run("status results/race").exits(0);
    }
}

#[test]
fn a_kinds_own_false_check_outlasts_a_plot() {
    let lab = lab_with("kind = 'diagonal'\nboards = '4..9'\nformula = 'n'");
    lab.run("run race.toml").exits(1);
    as_cloned(&lab);
    lab.run("plot results/race");
    lab.run("status results/race").exits(1).prints("FAILED");
    lab.run("verify results/race").exits(1);
}

#[test]
fn a_copied_project_reads_its_own_file_from_any_working_directory() {
    let titled = |title: &str| format!("title = '{title}'\n{RACE}");
    for launch in ["its own", "absolute", "none"] {
        let lab = Lab::new();
        lab.write("experiments/race.toml", RACE);
        lab.run("run experiments/race.toml").exits(0);
        if launch == "absolute" {
            let file = lab.path("experiments/race.toml");
            lab.write(
                "results/race/journal/launch.toml",
                format!("file = {file:?}\noverrides = []"),
            );
        } else if launch == "none" {
            as_cloned(&lab);
        }
        shell(&lab, "mkdir copy && cp -R experiments results copy").exits(0);
        lab.write("experiments/race.toml", titled("Original"));
        if launch == "none" {
            lab.run("status copy/results/race").exits(0).prints("--from FILE");
            lab.run("plot copy/results/race --from copy/experiments/race.toml").exits(0);
        }
        lab.run("status copy/results/race").exits(0);
        lab.write("copy/experiments/race.toml", titled("Copy"));
        lab.run("status copy/results/race").exits(3).prints("titles or blocks");
        lab.run("plot copy/results/race").exits(0);
        assert!(lab.read("copy/results/race/experiment.toml").contains("Copy"), "{launch}");
    }
}

#[test]
fn an_older_folder_far_from_its_project_still_finds_its_file() {
    let lab = lab_with(RACE);
    lab.run("run race.toml --out results/june").exits(0);
    let launch = format!("file = {:?}\noverrides = []", lab.path("race.toml"));
    lab.write("results/june/race/journal/launch.toml", launch);
    lab.write("race.toml", format!("title = 'New'\n{RACE}"));
    lab.run("status results/june/race").exits(3).prints("titles or blocks");
}

#[test]
fn absolute_paths_reach_no_file_that_is_committed_and_their_edits_are_still_seen() {
    let lab = lab_with_files();
    let root = lab.path("").display().to_string();
    lab.write("race.toml", with_files(&format!("{root}in/")));
    lab.write("paper.toml", format!("kind = 'paper'\nfrom = '{root}race.toml'"));
    lab.run("run paper.toml").exits(0);
    for folder in ["results/race", "results/paper"] {
        for (name, bytes) in reproducible(&lab, folder) {
            assert!(!String::from_utf8_lossy(&bytes).contains(&root), "{folder}/{name}");
        }
        lab.run(&format!("status {folder}")).exits(0);
    }
    lab.write("in/shape.txt", SHAPE.replace('.', "#"));
    lab.run("status results/race").exits(3).prints("shape.txt has been edited");
    lab.run("status results/paper").exits(3);
    shell(&lab, "rm -r in *.toml && mv results moved").exits(0);
    lab.run("run moved/paper").exits(0);
    lab.run("verify moved/race --all").exits(0);
}

#[test]
fn a_paper_whose_source_was_stored_with_absolute_paths_is_sound_and_plot_removes_them() {
    let lab = Lab::new();
    let board = lab.path("shape.txt").display().to_string();
    lab.write("shape.txt", SHAPE);
    lab.write("race.toml", format!("kind = 'count'\nboards = '{board}'"));
    lab.write("paper.toml", "kind = 'paper'\nfrom = 'race.toml'");
    lab.run("run paper.toml").exits(0);
    // The second release stored the path as it was written, and each checksum follows from that.
    let stored = "results/race/experiment.toml";
    let with_path = |text: &str| text.replace("\"shape.txt\"", &format!("{board:?}"));
    let with_checksum = |list: &str, old: &str, new: &str| {
        assert!(lab.read(list).contains(&sha256(old)), "{list}");
        lab.read(list).replace(&sha256(old), &sha256(new))
    };
    let experiment = lab.read(stored);
    let old_experiment = with_path(&experiment);
    assert_ne!(old_experiment, experiment);
    let manifest = with_checksum("results/race/manifest.toml", &experiment, &old_experiment);
    let sources = lab.read("results/paper/sources.csv");
    let old_sources = with_checksum("results/paper/sources.csv", &experiment, &old_experiment);
    let papers_manifest = with_checksum("results/paper/manifest.toml", &sources, &old_sources);
    lab.write(stored, old_experiment);
    lab.write("results/race/manifest.toml", with_path(&manifest));
    lab.write("results/paper/sources.csv", old_sources);
    lab.write("results/paper/manifest.toml", papers_manifest);

    lab.run("status results/paper").exits(0);
    lab.run("verify results/paper --all").exits(0);
    lab.run("plot results/paper").exits(0);
    assert_eq!(lab.read(stored), experiment);
    assert!(!lab.read("results/race/manifest.toml").contains(&board));
}

#[test]
fn the_folders_copies_stand_in_for_a_font_an_overlay_and_a_board_that_are_gone() {
    let lab = lab_with_files();
    lab.run("run paper.toml").exits(0);
    let figure = lab.read("results/race/mine.svg");
    fs::remove_dir_all(lab.path("in")).unwrap();
    lab.write("race.toml", format!("title = 'Later'\n{}", with_files("in/")));
    for folder in ["results/race", "results/paper"] {
        lab.run(&format!("plot {folder}")).exits(0);
        lab.run(&format!("status {folder}")).exits(0);
    }
    assert!(lab.read("results/race/experiment.toml").contains("Later"));
    assert_eq!(lab.read("results/race/mine.svg"), figure);
}

#[test]
fn fits_from_before_a_correction_are_made_again_by_plot_and_by_a_paper() {
    let fit = "[[fit]]\nname = 'f'\nmodel = 'a'\nparams = { a = 0.5 }\ny = 'rate'";
    let lab = lab_with(&format!("{RACE}{fit}"));
    lab.write("paper.toml", "kind = 'paper'\nfrom = 'race.toml'");
    lab.run("run paper.toml").exits(0);
    let mut manifest: toml::Table = lab.read("results/race/manifest.toml").parse().unwrap();
    manifest["block_revision"] = 0.into();
    lab.write("results/race/manifest.toml", manifest.to_string());
    lab.run("status results/race").exits(0).prints("typeset tables were made before a correction");
    lab.run("status results/paper").exits(3);
    lab.run("plot results/paper").exits(0);
    assert!(!lab.run("status results/race").exits(0).stdout.contains("correction"));
}

#[test]
fn a_paper_takes_no_value_from_before_a_correction() {
    let lab = lab_with(&format!("{RACE}[[value]]\nname = 'v'\nvalue = 'sum(walks)'"));
    lab.write("paper.toml", "kind = 'paper'\nfrom = 'race.toml'");
    lab.run("run paper.toml").exits(0);
    let mut manifest: toml::Table = lab.read("results/race/manifest.toml").parse().unwrap();
    manifest.remove("block_revision").unwrap();
    lab.write("results/race/manifest.toml", manifest.to_string());
    lab.run("status results/paper").exits(3);
    lab.run("run paper.toml").exits(0);
    assert!(lab.read("results/race/manifest.toml").contains("block_revision"));
}
