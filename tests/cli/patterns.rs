//! Folders and patterns among the boards.

use std::fs;

use crate::lab::Lab;

const TRIANGLE: &str = "p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n";

fn boards(lab: &Lab, folder: &str) -> Vec<String> {
    lab.rows(&format!("{folder}/counts.csv")).into_iter().map(|row| row["board"].clone()).collect()
}

#[test]
fn a_stored_experiment_keeps_the_files_that_its_pattern_matched() {
    for is_absolute in [false, true] {
        let lab = Lab::new();
        for name in ["g10.col", "g2.col", "other.dimacs", "README.txt", "solve.py"] {
            lab.write(&format!("graphs/{name}"), TRIANGLE);
        }
        let folder =
            if is_absolute { lab.path("graphs").display().to_string() } else { "graphs".into() };
        lab.write("all.toml", format!("kind = 'count'\nboards = '{folder}/'"));
        lab.write(
            "some.toml",
            format!("kind = 'count'\nboards = ['{folder}/*.col', '{folder}/g2.col']"),
        );
        lab.run("run all.toml some.toml").exits(0);
        assert_eq!(boards(&lab, "results/all"), ["g2.col", "g10.col", "other.dimacs"]);
        assert_eq!(boards(&lab, "results/some"), ["g2.col", "g10.col"]);
        assert!(lab.read("results/some/experiment.toml").contains("\"graphs/*.col\""));
        lab.run("status results/some").exits(0);

        lab.write("graphs/g3.col", TRIANGLE);
        lab.run("status results/some").exits(3).prints("*.col has been edited");
        lab.run("run some.toml").exits(0);
        assert_eq!(boards(&lab, "results/some"), ["g2.col", "g3.col", "g10.col"]);

        fs::remove_dir_all(lab.path("graphs")).unwrap();
        for line in ["status results/some", "plot results/some", "verify results/some --all"] {
            lab.run(line).exits(0);
        }
        lab.run("run results/some --out again").exits(0);
        assert_eq!(boards(&lab, "again/some"), boards(&lab, "results/some"));
    }
}

#[test]
fn a_pattern_that_gives_no_board_is_refused() {
    let lab = Lab::new();
    lab.write("graphs/a.col", TRIANGLE);
    lab.refuses("kind = 'count'\nboards = 'absent/'", "matches no file");
    lab.refuses("kind = 'count'\nboards = 'graphs/*.g6'", "matches no file");
    lab.refuses("kind = 'count'\nboards = '*/a.col'", "not its folder");
}
