//! Panels, type, and the default charts that choose their axes.

use std::fs;

use crate::lab::{Lab, source};

const WALKS: &str = "kind = 'walks'\nboards = [8, 10, 12]\ntrials = 4\n";

/// The SVG of one figure of an experiment with these `keys`.
fn drawn(keys: &str, figure: &str) -> String {
    let lab = Lab::new();
    lab.write("e.toml", keys);
    lab.run("run e.toml").exits(0);
    lab.read(&format!("results/e/{figure}.svg"))
}

/// The PDF of the figure `rate`, as text in which the names of its fonts can be found.
fn rate_pdf(lab: &Lab) -> String {
    String::from_utf8_lossy(&fs::read(lab.path("results/e/rate.pdf")).unwrap()).into_owned()
}

#[test]
fn panels_are_named_figures_or_blocks_of_their_own() {
    let keys = "figure = [{ name = 'all', title = 'Whole', panels = ['rate', 'own', { name = 'starts-8x8-warnsdorff', title = 'Map' }] },\n\
                { name = 'own', title = 'Own', x = 'width', y = 'tours' }]";
    let svg = drawn(&format!("{WALKS}{keys}"), "all");
    for title in ["Whole", "(a)", "(b) Own", "(c) Map"] {
        assert!(svg.contains(&format!("\n{title}\n")), "{title}");
    }
    assert!(svg.contains("width=\"447.85pt\""));

    let lab = Lab::new();
    for (panels, cause) in [("'f'", "has panels itself"), ("'rat'", "did you mean `rate`")] {
        lab.write("e.toml", format!("{WALKS}figure = {{ name = 'f', panels = [{panels}] }}"));
        lab.run("run e.toml").exits(2).says(cause);
    }
    lab.refuses(
        &format!("{WALKS}figure = {{ name = 'f', panels = ['rate'], x = 'width' }}"),
        "no data of its own",
    );
    lab.refuses(
        &format!("{WALKS}figure = {{ name = 'f', panels = ['race/rate'] }}"),
        "only a paper",
    );
}

#[test]
fn a_default_chart_shows_failures_near_100_percent_unless_a_block_adjusts_its_axis() {
    assert!(drawn(WALKS, "rate").contains("Share of walks that fail"));
    let adjusted = drawn(
        &format!("{WALKS}figure = {{ name = 'rate', overlay = {{ formula = '0.5' }} }}"),
        "rate",
    );
    assert!(adjusted.contains("Share of tours") && adjusted.contains("\n0.0\n"));
    let many = "heuristics = ['warnsdorff', 'pohl', 'roth', 'quadrants', 'outside-in', 'random']";
    assert!(drawn(&format!("{WALKS}{many}"), "rate").contains("\n(f) random\n"));
}

#[test]
fn a_users_rule_never_has_the_colour_of_a_named_heuristic_even_under_its_name() {
    for name in ["mine", "warnsdorff"] {
        let svg = drawn(
            &format!("{WALKS}heuristics = [{{ name = '{name}', rule = 'degree+near-edge' }}]"),
            "rate",
        );
        let unnamed_rules_colour = "#EE3377";
        let warnsdorffs_colour = "#0072B2";
        assert!(svg.contains(unnamed_rules_colour), "{name}");
        assert!(!svg.contains(warnsdorffs_colour), "{name}");
    }
}

#[test]
fn mathematics_is_set_in_italics_and_scripts_or_refused() {
    let keys = format!(
        "{WALKS}figures = {{ math = true, family = 'serif' }}\nfigure = {{ name = 'rate', x_label = '$\\alpha_1$' }}"
    );
    let svg = drawn(&keys, "rate");
    let label = svg.lines().find(|line| line.contains('α')).unwrap();
    for markup in ["'KaTeX_Math'", "italic\">α</tspan>", " dy="] {
        assert!(label.contains(markup), "{markup} is not in {label}");
    }
    assert!(drawn(&keys.replace("true", "false"), "rate").contains("\n$\\alpha_1$\n"));
    if cfg!(feature = "convert") {
        // A sign from another font must not take the letters with it.
        let lab = Lab::new();
        lab.write("e.toml", keys.replace("_1", " \\leq 1"));
        lab.run("run e.toml").exits(0);
        lab.run("plot results/e --format pdf").exits(0);
        let pdf = rate_pdf(&lab);
        assert!(pdf.contains("KaTeX_Math-Italic") && pdf.contains("KaTeX_Main"));
    }
    Lab::new().refuses(&keys.replace("alpha", "frac"), "cannot set `\\frac`");
}

#[test]
fn a_font_file_is_used_and_kept_with_the_results() {
    let lab = Lab::new();
    lab.write("type/mine.ttf", fs::read(source("crates/report/fonts/cmunti.ttf")).unwrap());
    lab.write(
        "e.toml",
        format!("{WALKS}figures = {{ family = 'type/mine.ttf', formats = ['svg', 'pdf'] }}"),
    );
    lab.run("run e.toml").exits(0);
    let svg = lab.read("results/e/rate.svg");
    fs::remove_dir_all(lab.path("type")).unwrap();
    lab.run("run e.toml").exits(2).says("cannot read type/mine.ttf");
    lab.run("run results/e --fresh").exits(0);
    assert_eq!(lab.read("results/e/rate.svg"), svg);
    if cfg!(feature = "convert") {
        let pdf = rate_pdf(&lab);
        assert!(pdf.starts_with("%PDF-1.4"));
        assert!(pdf.contains("CMUSerif-Italic"));
        assert!(!pdf.contains("DejaVu"));
    }
    lab.write("text.ttf", "not a font");
    lab.refuses(&format!("{WALKS}figures.family = 'text.ttf'"), "the font cannot be used");
    lab.refuses(&format!("{WALKS}figures.family = 'Times'"), "unknown family");
}
