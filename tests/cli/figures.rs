//! Figures: their files, their blocks, overlays, and awkward data.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use crate::lab::Lab;

const LINE: &str = "x = 'width'\ny = 'diameter'\n";
const MAP: &str = "type = 'heat-map'\nx = 'width'\ny = 'height'\nvalue = 'diameter'\n";

/// The colour of a chart's first series.
const FIRST_COLOUR: &str = "#0072B2";

/// A small experiment with these blocks, and without default figures.
pub fn experiment(blocks: &str) -> Lab {
    let lab = Lab::new();
    edit(&lab, blocks);
    lab
}

/// Writes the small experiment's file with these blocks.
fn edit(lab: &Lab, blocks: &str) {
    let head = "kind = 'distances'\nboards = '4..9'\nfigures = { defaults = false }\n";
    lab.write("e.toml", format!("{head}{blocks}"));
}

/// A block for the figure `f`.
fn figure(keys: &str) -> String {
    format!("[[figure]]\nname = 'f'\n{keys}\n")
}

/// Runs an experiment, and then replaces the rows of its table.
pub fn with_rows(blocks: &str, rows: &str) -> Lab {
    let lab = experiment("");
    lab.run("run e.toml").exits(0);
    edit(&lab, blocks);
    lab.write("results/e/distances.csv", format!("board,width,height,diameter\n{rows}"));
    lab
}

/// The SVG of a figure with these `keys`, for a table with these `rows`.
fn drawn(keys: &str, rows: &str) -> String {
    let lab = with_rows(&figure(keys), rows);
    lab.run("plot results/e").exits(0);
    lab.read("results/e/f.svg")
}

/// Each line of text in an SVG, and then its closing tag.
fn texts(svg: &str) -> Vec<&str> {
    svg.split("\n</text>").filter_map(|part| part.lines().last()).collect()
}

/// A point of an SVG, in its own units. Its y grows downwards.
#[derive(Clone, Copy, Debug)]
struct SvgPoint {
    x: i32,
    y: i32,
}

/// The points of each line in the first series' colour.
fn lines(svg: &str) -> Vec<Vec<SvgPoint>> {
    let point = |word: &str| {
        let (x, y) = word.split_once(',')?;
        Some(SvgPoint { x: x.parse().unwrap(), y: y.parse().unwrap() })
    };
    let lines =
        svg.lines().filter(|line| line.starts_with("<polyline") && line.contains(FIRST_COLOUR));
    lines.map(|line| line.split(['"', ' ']).filter_map(point).collect()).collect()
}

#[cfg(feature = "convert")]
#[test]
fn every_format_has_its_physical_size_and_the_same_bytes_each_time() {
    let lab = experiment(&figure(&format!("{LINE}size = '127x50.8 mm'\ndpi = 100")));
    let files = ["one", "two"].map(|out| {
        lab.run(&format!("run e.toml --out {out}")).exits(0);
        lab.run(&format!("plot {out}/e --format pdf,PNG")).exits(0);
        ["svg", "pdf", "png"].map(|end| fs::read(lab.path(&format!("{out}/e/f.{end}"))).unwrap())
    });
    assert!(files[0] == files[1]);
    // The size is 5 by 2 inches, and an inch is 72 points.
    let [svg, pdf, _] = files[0].each_ref().map(|bytes| String::from_utf8_lossy(bytes));
    assert!(svg.contains(r#"width="360pt" height="144pt""#));
    assert!(pdf.replace(" [", "[").contains("/MediaBox[0 0 360 144]"));
    assert!(pdf.contains("/FontFile2") && pdf.contains("DejaVuSans") && !pdf.contains("/Type3"));
    let png = png::Decoder::new(std::io::Cursor::new(&files[0][2])).read_info().unwrap();
    assert_eq!(png.info().size(), (500, 200));
    assert_eq!(png.info().pixel_dims.unwrap().xppu, 3937, "100 dpi in pixels per metre");
}

#[cfg(feature = "convert")]
#[test]
fn editing_a_block_redraws_every_format_and_removes_what_is_gone() {
    let lab = experiment(&figure(LINE));
    lab.run("run e.toml").exits(0);
    lab.run("plot results/e --format pdf").exits(0);
    let old = fs::read(lab.path("results/e/f.pdf")).unwrap();
    edit(&lab, &figure(&format!("{LINE}x_label = 'Side'")));
    lab.run("plot results/e").exits(0);
    assert!(texts(&lab.read("results/e/f.svg")).contains(&"Side"));
    assert_ne!(fs::read(lab.path("results/e/f.pdf")).unwrap(), old);
    edit(&lab, "");
    lab.run("plot results/e").exits(0);
    assert!(!lab.path("results/e/f.pdf").exists() && !lab.path("results/e/f.svg").exists());
}

#[test]
fn a_block_with_only_a_default_figures_name_adjusts_it() {
    let lab = experiment("[[figure]]\nname = 'diameter'\ntitle = 'Mine'\ny_range = [0, 50]");
    lab.run("run e.toml").exits(0);
    let svg = lab.read("results/e/diameter.svg");
    assert!(["Mine", "50", "Board side"].iter().all(|text| texts(&svg).contains(text)));
    edit(&lab, "[[figure]]\nname = 'diametre'");
    lab.run("plot results/e").exits(2).says("did you mean `diameter`?");
}

#[test]
fn points_lie_where_their_values_say_and_a_missing_one_leaves_a_gap() {
    let svg = drawn(LINE, "a,2,0,10\na,1,0,0\na,4,0,40\na,5,0,\na,6,0,0\na,7,0,0\n");
    let [first, second] = &lines(&svg)[..] else { panic!("{svg}") };
    let across = first[1].x - first[0].x;
    let up = first[0].y - first[1].y;
    assert!(across > 0 && up > 0);
    // The third point is three times as far across as the second, and four times as far up. Each
    // coordinate is rounded to a whole number.
    assert!((first[2].x - first[0].x - 3 * across).abs() <= 3, "{first:?}");
    assert!((first[0].y - first[2].y - 4 * up).abs() <= 4, "{first:?}");
    assert_eq!((second.len(), second[0].y), (2, first[0].y));
}

#[test]
fn a_line_that_leaves_its_range_is_cut_and_keeps_its_slope() {
    let svg = drawn(&format!("{LINE}y_range = [0, 10]"), "a,0,0,0\na,1,0,5\na,2,0,25\n");
    let [line] = &lines(&svg)[..] else { panic!("{svg}") };
    let [first, second, cut] = line[..] else { panic!("{line:?}") };
    // The line rises from 5 to 25, so it reaches 10 a quarter of the way along.
    assert!((4 * (cut.x - second.x) - (second.x - first.x)).abs() <= 4, "{line:?}");
    assert!(((second.y - cut.y) - (first.y - second.y)).abs() <= 1, "{line:?}");
}

#[test]
fn twice_the_size_with_twice_the_font_is_the_same_figure_enlarged() {
    let rows = "a,1,0,3\na,2,0,5\n";
    let small = drawn(&format!("{LINE}size = [127, 50.8]"), rows);
    let large = drawn(&format!("{LINE}size = [254, 101.6]\nfont = 16"), rows);
    assert_ne!(small, large);
    assert_eq!(small.replace(r#"360pt" height="144pt"#, r#"720pt" height="288pt"#), large);
}

#[test]
fn one_point_and_all_zeros_get_axes_with_round_ticks() {
    let svg = drawn(LINE, "a,8,0,0.5\n");
    assert!(["7", "8", "9", "0.50"].iter().all(|tick| texts(&svg).contains(tick)), "{svg}");
    for form in ["line", "scatter", "bars", "intervals"] {
        let svg = drawn(&format!("{LINE}type = '{form}'"), "a,5,0,0\na,6,0,0\n");
        assert!(texts(&svg).contains(&"1.0") && !svg.contains('−'), "{form}");
    }
    assert!(
        texts(&drawn("type = 'histogram'\nx = 'diameter'", "a,5,0,0\na,6,0,0\n")).contains(&"2")
    );
}

#[test]
fn bars_and_bins_are_as_high_as_their_values_and_a_rare_bin_is_marked() {
    let heights = |svg: &str| -> Vec<f64> {
        let bars =
            svg.lines().filter(|line| line.starts_with("<rect") && line.contains(FIRST_COLOUR));
        // A rectangle's height is its fourth attribute.
        bars.map(|bar| bar.split('"').nth(7).unwrap().parse().unwrap()).collect()
    };
    let rows = "a,1,0,2000\na,2,0,1\na,3,0,9\na,4,0,400\n";
    let note = "A cross marks a bin";
    for form in ["histogram", "bars"] {
        let svg = drawn(&format!("{LINE}type = '{form}'"), rows);
        let heights = heights(&svg);
        assert_eq!(heights.len(), 4);
        for (height, value) in heights.iter().zip([2000.0, 1.0, 9.0, 400.0]) {
            assert!((height - heights[0] * value / 2000.0).abs() <= 1.0, "{form}: {heights:?}");
        }
        assert_eq!(svg.contains(note), form == "histogram");
    }
    assert!(!drawn(&format!("{LINE}type = 'histogram'\nlog_y = true"), rows).contains(note));
}

#[test]
fn a_column_of_text_is_the_fault_of_the_block_and_a_stray_word_that_of_its_cell() {
    for (keys, key) in [
        (MAP.replace("'width'", "'board'"), "x"),
        (MAP.replace("'height'", "'board'"), "y"),
        (MAP.replace("'diameter'", "'board'"), "value"),
        (LINE.replace("'width'", "'board'"), "x"),
        (LINE.replace("'diameter'", "'board'") + "type = 'bars'", "y"),
        (format!("{LINE}band = ['height', 'board']"), "band"),
        ("type = 'histogram'\nx = 'board'".into(), "x"),
    ] {
        let message =
            format!("figure f: `{key}` needs numbers, but `board` is text, such as `4x4`");
        let run = experiment(&figure(&keys)).run("run e.toml").exits(2).says(&message);
        assert!(
            run.stderr.contains("e.toml:4:") && !run.stderr.contains(".csv:"),
            "{}",
            run.stderr
        );
    }
    for (rows, location) in [("a,x,1,1\na,2,1,1\n", "csv:2: "), ("a,1,1,1\na,x,1,1\n", "csv:3: ")] {
        with_rows(&figure(MAP), rows)
            .run("plot results/e")
            .exits(2)
            .says(location)
            .says("`x` in the");
    }
}

#[test]
fn a_missing_experiment_file_is_named_in_plain_words() {
    let lab = Lab::new();
    lab.run("run nosuch.toml").exits(2).says("cannot read nosuch.toml: No such file");
    lab.run("run tours.toml").exits(2).says("name the built-in experiment as `tours`");
}

#[test]
fn no_rows_give_an_empty_figure_and_a_notice() {
    let lab = with_rows(&figure(LINE), "");
    lab.run("plot results/e --quiet").exits(0).says("the figure f has no data");
    assert!(texts(&lab.read("results/e/f.svg")).contains(&"No data"));
}

#[test]
fn a_log_axis_marks_a_zero_and_says_that_it_leaves_out_what_is_less() {
    let svg = drawn(&format!("{LINE}log_y = true"), "a,0,0,-1\na,1,0,0\na,2,0,10\na,3,0,1000\n");
    assert!(svg.contains("1 value of 0 or less") && svg.contains("An arrow marks a value of 0."));
}

/// What a legend draws before a name, without its coordinates.
#[derive(Debug, PartialEq)]
struct LegendSample {
    colour: String,
    /// Its dashes, the number of its marker's corners, and how many heights those have.
    in_grey: String,
}

/// The sample of each name in a legend that begins with `s`.
fn legend_samples(svg: &str) -> Vec<LegendSample> {
    let sample = |entry: &str| {
        let drawn = entry.split("fill=\"#FFFFFF\"/>").last().unwrap();
        let dashes = drawn.lines().find(|line| line.starts_with("<g ")).unwrap_or_default();
        let marker = drawn.lines().rev().nth(2).unwrap();
        let corners =
            marker.split('"').filter(|part| part.contains(',')).flat_map(str::split_whitespace);
        let heights: BTreeSet<_> = corners.clone().map(|corner| corner.split(',').nth(1)).collect();
        LegendSample {
            colour: drawn.split('#').nth(1).unwrap()[..6].to_owned(),
            in_grey: format!("{dashes} {} {}", corners.count(), heights.len()),
        }
    };
    let entries = svg.split("\n</text>");
    entries.filter(|entry| entry.lines().last().unwrap().starts_with('s')).map(sample).collect()
}

#[test]
fn twelve_series_differ_in_greyscale_and_keep_their_styles_across_figures() {
    let rows: String = (0..24).map(|row| format!("s{},{},0,{row}\n", row % 12, row / 12)).collect();
    let keys = format!("{LINE}series = 'board'\n");
    let blocks =
        format!("{}[[figure]]\nname = 'g'\n{keys}where = \"board == 's7'\"", figure(&keys));
    let lab = with_rows(&blocks, &rows);
    lab.run("plot results/e").exits(0);

    let all = legend_samples(&lab.read("results/e/f.svg"));
    let in_grey: BTreeSet<_> = all.iter().map(|sample| &sample.in_grey).collect();
    assert_eq!(in_grey.len(), 12);
    assert_eq!(legend_samples(&lab.read("results/e/g.svg")), all[7..8]);
}

#[test]
fn long_and_foreign_names_stay_text_on_a_page_of_the_usual_size() {
    let rows = format!("{}end,1,0,1\nKlešč 中,1,0,2\n\"<b>&\u{1}\",1,0,3\n", "long".repeat(5000));
    let svg = drawn(&format!("{LINE}series = 'board'"), &rows);
    assert!(svg.len() < 10_000 && svg.contains("width=\"218.25pt\""));
    assert!(["longend\n", "Klešč 中", "&lt;b&gt;&amp;\n"].iter().all(|text| svg.contains(text)));
    if cfg!(feature = "convert") {
        let lab = with_rows(&figure(&format!("{LINE}series = 'board'")), &rows);
        lab.run("plot results/e --format pdf").exits(0).says("the font lacks `中`");
    }
}

#[test]
fn a_million_cells_or_points_make_a_small_file() {
    let mut rows = String::new();
    for x in 1..=1000 {
        for y in 1..=1000 {
            writeln!(rows, "a,{x},{y},{}", (x * y) % 97).unwrap();
        }
    }
    let line = "[[figure]]\nname = 'g'\nx = '1000 * width + height'\ny = 'diameter'";
    let lab = with_rows(&(figure(MAP) + line), &rows);
    lab.run("plot results/e").exits(0);
    assert!((1000..2_000_000).contains(&lab.read("results/e/f.svg").len()));
    assert!((1000..2000).contains(&lines(&lab.read("results/e/g.svg")).concat().len()));
}

#[test]
fn rows_on_one_cell_are_refused_unless_combined() {
    let rows = "a,1,1,10\nb,1,1,30\nc,2,1,77\n";
    with_rows(&figure(MAP), rows).run("plot results/e").exits(2).says("width = 1, height = 1");
    for (combine, value) in [("mean", "20"), ("sum", "40"), ("min", "10"), ("max", "30")] {
        let svg = drawn(&format!("{MAP}combine = '{combine}'"), rows);
        assert!(texts(&svg).ends_with(&[value, "77", "</svg>"]), "{combine}");
    }
}

#[test]
fn a_figure_that_cannot_be_drawn_does_not_hold_back_the_others() {
    let lab =
        experiment(&(figure(LINE) + "[[figure]]\nname = 'g'\nx = 'width'\ny = '1 / (width - 5)'"));
    lab.run("run e.toml").exits(2).says("distances.csv:3: figure g").says("division by zero");
    assert!(lab.path("results/e/f.svg").exists() && lab.path("results/e/report.html").exists());
}

#[test]
fn a_mistake_in_a_block_is_named_before_anything_is_computed() {
    for (keys, message) in [
        ("x = 'widht'\ny = 'diameter'", "did you mean `width`?"),
        ("fit = true", "unknown key `fit`\n  fix: use one of"),
        ("x = 'width'", "the key `y` is missing"),
        ("type = 'pie'", "unknown type of figure"),
        ("table = 'sqares'\nx = 'x'\ny = 'y'", "did you mean `squares`?"),
        ("y_range = [1, 0]", "is empty"),
        ("log_y = true\ny_range = [0, 1]", "cannot reach 0"),
        ("size = 5000", "out of range"),
        ("formats = 'jpeg'", "unknown format"),
        ("x = 'width'\ny = 'height'\nbins = 3", "no use for `bins`"),
        ("x = 'width'\ny = 'height'\nwhere = 'width + 1'", "true or false"),
        ("x = 'width'\ny = 'height'\noverlay = { formula = 'q' }", "unknown name `q`"),
        ("overlay = { file = 'absent.csv' }", "cannot read absent.csv"),
    ] {
        let lab = experiment(&figure(keys));
        lab.run("run e.toml").exits(2).says(message).says("e.toml:");
        assert!(!lab.path("results").exists());
    }
}

#[test]
fn a_name_cannot_leave_the_folder_or_take_another_files_place() {
    for block in ["figure", "table"] {
        for name in ["../f", "/f", "a\\b", "journal/f", "..", ".gitignore", "", "Compare", "nul"] {
            let lab = experiment(&format!("[[{block}]]\nname = '{name}'"));
            lab.run("run e.toml").exits(2).says("the name `");
            assert!(!lab.path("results").exists());
        }
    }
    experiment(&(figure(LINE) + "[[figure]]\nname = 'F'")).run("run e.toml").exits(2).says("twice");
    let lab = experiment(&format!(
        "[[figure]]\nname = 'distances.csv'\n{LINE}[[table]]\nname = 'manifest.toml'"
    ));
    lab.run("run e.toml").exits(0);
    assert_eq!(lab.rows("results/e/distances.csv").len(), 6);
    assert!(lab.read("results/e/manifest.toml").contains("distances.csv.svg"));
}

const OVERLAY: &str = "overlay = { file = 'my données.csv', x = 'n', y = 'percent / 10' }";

#[test]
fn an_overlay_is_the_same_however_it_was_saved() {
    let lab = experiment(&figure(&format!("{LINE}{OVERLAY}")));
    let windows = "\u{feff}Published;;\r\n\r\nPercent ;note; N\r\n55,5;a;5\r\n70;;6\r\n";
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files =
        [b"n,percent\n5,55.5\n6,70\n", windows.as_bytes(), &utf16, b"n,percent\n5,55\n6,70"];
    let [clean, windows, utf16, other] = files.map(|bytes| {
        lab.write("my données.csv", bytes);
        lab.run("run e.toml").exits(0);
        lab.read("results/e/f.svg")
    });
    assert_eq!(windows, clean);
    assert_eq!(utf16, clean);
    assert_ne!(other, clean);
    for (text, message) in [
        ("n;percent\n6;950\n7;39.024\n", "csv:3: `39.024` in the column `percent` may have"),
        ("n,percent\n5,n/a\n", "csv:2"),
        ("n,percent\n", "no points"),
        ("5,1\n6,2\n", "header"),
    ] {
        lab.write("my données.csv", text);
        lab.run("run e.toml").exits(2).says(message);
    }
}

#[test]
fn a_fresh_clone_redraws_its_overlay_without_the_original_file() {
    let lab = experiment(&figure(&format!("{LINE}{OVERLAY}")));
    lab.write("my données.csv", "n,percent\n5,55.5\n6,70\n");
    lab.run("run e.toml").exits(0);
    let clone = Lab::new();
    for entry in fs::read_dir(lab.path("results/e")).unwrap() {
        let name = format!("results/e/{}", entry.unwrap().file_name().display());
        if ["csv", "manifest.toml", "experiment.toml"].iter().any(|end| name.ends_with(end)) {
            clone.write(&name, lab.read(&name));
        }
    }
    clone.run("plot results/e").exits(0);
    assert_eq!(clone.read("results/e/f.svg"), lab.read("results/e/f.svg"));
}

#[test]
fn a_single_drawing_is_written_in_the_format_of_its_name() {
    let lab = Lab::new();
    lab.run("route 8 --figure r.SVG").exits(0);
    let svg = lab.read("r.SVG");
    assert!(svg.starts_with("<svg"));
    assert_eq!(
        texts(&svg).iter().filter(|&&text| text == "8").count(),
        2,
        "the last number on each axis"
    );
    lab.run("route 8 --figure r.jpg").exits(2).says(".svg, .pdf or .png");
}
