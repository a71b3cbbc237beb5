//! Tests that draw whole charts, and read the result from their SVG.

use std::collections::{BTreeSet, HashSet};
use std::io::Cursor;

use knightlab_base::table::Reader;
use knightlab_base::{Error, Result};
use proptest::prelude::*;

use crate::chart::forms::Canvas;
use crate::chart::image::svg::units;
use crate::chart::page::legend::LegendEntry;
use crate::chart::style::palette::SeriesStyle;
use crate::chart::{
    Arrangement, Axis, Chart, Collector, Combine, Dash, Data, FIXED_COLOURS, Form, MarkerShape,
    NameCell, Overlay, Palette, Picture, Sheet, SheetItem, Size, Typeface, Y,
};

/// The data of a chart, from the text of a CSV table.
fn collect_data(chart: Chart, table: &str) -> Result<Data> {
    Collector::read(chart, Reader::new("t.csv", Cursor::new(table.to_owned()), &["x"])?)
}

fn draw(data: Vec<Data>, arrangement: Arrangement, size: Size) -> Result<Picture> {
    let mut palette = Palette::default();
    for data in &data {
        data.add_to(&mut palette);
    }
    let items = data.into_iter().map(|data| SheetItem::Chart(data.into())).collect();
    Sheet { items, arrangement }.draw(size, &Typeface::default(), &palette, None)
}

/// The SVG of a page-wide figure with a panel for each chart.
fn svg_of(charts: Vec<Chart>, table: &str) -> String {
    let data = charts.into_iter().map(|chart| collect_data(chart, table).unwrap()).collect();
    draw(data, Arrangement::default(), Size::PAGE).unwrap().svg
}

/// As many names with fixed styles as a palette has colours for.
fn fixed_names() -> Vec<&'static str> {
    let name = |number| &*format!("fixed-{number}").leak();
    (1..=FIXED_COLOURS).map(name).collect()
}

/// How many times a line of text stands in an SVG.
fn count_lines(svg: &str, text: &str) -> usize {
    svg.lines().filter(|&line| line == text).count()
}

/// A point of an SVG, in its own units.
#[derive(Clone, Copy, Debug)]
struct SvgVertex {
    x: i32,
    y: i32,
}

/// The vertices of every line and polygon.
fn vertices(svg: &str) -> Vec<SvgVertex> {
    let lists = svg.split("points=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let pairs = lists.flat_map(str::split_whitespace).filter_map(|pair| pair.split_once(','));
    pairs.map(|(x, y)| SvgVertex { x: x.parse().unwrap(), y: y.parse().unwrap() }).collect()
}

#[test]
fn a_fixed_name_has_its_style_everywhere_and_no_other_name_has_its_colour() {
    let others: Vec<_> = (0..40).map(|number| format!("mine {number}")).collect();
    for fixed_count in 1..=FIXED_COLOURS {
        let fixed = &fixed_names()[..fixed_count];
        let mut palette = Palette::new(fixed.into(), &["s", "t"]);
        for name in &others {
            palette.add(NameCell { column: "s", name });
        }

        let mut colours = HashSet::new();
        for (number, name) in fixed.iter().enumerate() {
            let style = SeriesStyle::numbered(number);
            for column in ["s", "t"] {
                assert_eq!(palette.style(NameCell { column, name }), Some(style));
            }
            assert!(colours.insert(style.colour), "{name} repeats a colour");
        }
        for name in &others {
            let style = palette.style(NameCell { column: "t", name }).unwrap();
            assert!(!colours.contains(&style.colour), "{name}");
        }
    }
}

#[test]
fn facets_are_lettered_and_share_their_axes_and_one_legend() {
    let chart = Chart { facet: Some("f".into()), ..Chart::line("t", "x").y("y").series("s") };
    let svg = svg_of(vec![chart], "x,y,s,f\n1,1,one,8x8\n2,2,one,8x8\n1,50,one,b\n2,90,two,b\n");
    // Each panel labels its x axis, but the y axis and the legend are shown once for both.
    for text in ["(a) 8×8", "(b) b", "one", "two", "y", "80"] {
        assert_eq!(count_lines(&svg, text), 1, "{text}");
    }
    assert_eq!(count_lines(&svg, "x"), 2);
}

#[test]
fn panels_line_up_and_share_only_the_axes_that_fit() {
    let chart = |y: &str| Chart::line("t", "x").y(y).labels("side", "rate");
    let table = "x,y\n1,1\n2,9\n";
    assert_eq!(count_lines(&svg_of(vec![chart("y"), chart("y + 1")], table), "rate"), 1);
    let charts = ["y", "y * 1e6", "y * 1000", "y / 100"].map(chart);
    let svg = svg_of(charts.into(), table);
    assert_eq!([count_lines(&svg, "rate"), count_lines(&svg, "side")], [4, 2]);
    // The data's line has the first colour of the palette.
    let lines =
        svg.lines().filter(|line| line.starts_with("<polyline") && line.contains("#0072B2"));
    let lines: Vec<_> = lines.map(vertices).collect();
    let [top_left, top_right, bottom_left, bottom_right] = &lines[..] else { panic!("{lines:?}") };
    let is_near = |a: i32, b: i32| (a - b).abs() <= 2;
    for end in 0..2 {
        assert!(is_near(top_left[end].x, bottom_left[end].x));
        assert!(is_near(top_right[end].x, bottom_right[end].x));
        assert!(is_near(top_left[end].y, top_right[end].y));
        assert!(is_near(bottom_left[end].y, bottom_right[end].y));
    }
    assert!(is_near(top_left[1].x - top_left[0].x, top_right[1].x - top_right[0].x));
}

#[test]
fn a_zero_on_a_log_axis_is_an_arrow_and_its_limit_is_on_the_axis() {
    for chart in [Chart::line("t", "x"), Chart::intervals("t", "x")] {
        let svg =
            svg_of(vec![chart.y(Y::new("y").band("0", "z")).log_y()], "x,y,z\n1,5,9\n2,0,0.01\n");
        assert_eq!(
            count_lines(&svg, "An arrow marks a value of 0, and begins at its upper limit."),
            1
        );
        assert!(count_lines(&svg, "0.01") == 1 && !svg.contains("Not shown"));
    }
}

/// The rows count as independent because they differ in a column that `SampleColumns` reads.
#[test]
fn a_mean_of_rows_has_the_interval_of_their_mean() {
    let chart =
        Chart::intervals("t", "x").y(Y::new("y").band("y - z", "y + z")).combine(Combine::Mean);
    assert_eq!(
        count_lines(&svg_of(vec![chart], "x,y,z,board\na,10,3,5\na,20,4,6\n"), "15 (12.5 to 17.5)"),
        1
    );
}

/// The second row is open above, the third below, and the fourth on both sides.
const OPEN_ROWS: &str = "x,y,low,high\n1,5,4,6\n2,5,3,\n3,5,,7\n4,5,,\n5,5,4,6\n6,5,4,6\n";

/// The ends of each whisker, and of each stroke of its caps and arrows.
fn whisker_strokes(svg: &str) -> Vec<[SvgVertex; 2]> {
    // Only a whisker is 0.7 points wide, which is 14 of the SVG's units.
    let strokes = svg.lines().filter(|line| line.ends_with("stroke-width=\"14\"/>"));
    strokes.filter_map(|line| vertices(line).try_into().ok()).collect()
}

#[test]
fn an_open_end_is_an_arrow_and_the_other_end_keeps_its_cap() {
    for chart in [Chart::line, Chart::scatter, Chart::bars, Chart::intervals] {
        let chart = chart("t", "x").y(Y::new("y").band("low", "high"));
        let is_line = chart.form == Form::Line;
        for chart in [chart.clone(), chart.log_y()] {
            let svg = svg_of(vec![chart], OPEN_ROWS);
            let strokes = whisker_strokes(&svg);
            let slanting =
                strokes.iter().filter(|[from, to]| from.x != to.x && from.y != to.y).count();
            assert_eq!(slanting, 2 * 4, "two strokes for each of four arrows");
            // On a line the last two rows are shaded, and the first stands alone.
            let whiskers_and_caps = if is_line { 4 + 4 } else { 6 + 8 };
            assert_eq!(strokes.len() - slanting, whiskers_and_caps);
            let shaded = svg.lines().filter(|line| line.contains("opacity")).map(vertices);
            assert_eq!(shaded.flatten().count(), if is_line { 4 } else { 0 });
            assert!(svg.contains("ends in an arrow"));
        }
    }
}

#[test]
fn a_mean_is_open_where_one_of_its_rows_is() {
    let chart = Chart::intervals("t", "x").y(Y::new("y").band("a", "b")).combine(Combine::Mean);
    let svg = svg_of(vec![chart], "x,y,a,b,board\na,10,7,13,5\na,20,16,,6\n");
    assert_eq!(count_lines(&svg, "15 (12.5 to ?)"), 1);
}

/// A dash and a marker must tell the series apart where colour is lost.
#[test]
fn other_names_differ_in_dash_and_marker_from_any_fixed_name_beside_them() {
    let fixed = fixed_names();
    for &beside in &fixed {
        let cells =
            ["mine", beside, "yours", "theirs"].map(|name| NameCell { column: "method", name });
        let mut palette = Palette::new(fixed.clone(), &["method"]);
        for cell in cells {
            palette.add(cell);
        }
        let patterns = cells.map(|cell| palette.style(cell).unwrap().pattern);
        for period in [Dash::SERIES.len(), MarkerShape::ALL.len()] {
            let distinct = BTreeSet::from(patterns.map(|pattern| pattern % period));
            assert_eq!(distinct.len(), cells.len(), "{beside}: {patterns:?}");
        }
    }
}

/// The legend of a chart, in a palette that has these `fixed` names for the column `method`.
fn legend_of(chart: Chart, table: &str, fixed: &[&'static str]) -> Vec<LegendEntry> {
    let data = collect_data(chart, table).unwrap();
    let mut palette = Palette::new(fixed.into(), &["method"]);
    data.add_to(&mut palette);
    let canvas = Canvas { palette: &palette, typeface: &Typeface::default(), width: 200.0 };
    data.content(0, data.chart(), &data.styles(canvas), canvas).unwrap().legend
}

#[test]
fn no_two_series_of_a_chart_look_alike() {
    for fixed_count in 1..=FIXED_COLOURS {
        // The palette numbers the fixed names and the others separately.
        let fixed = &fixed_names()[..fixed_count];
        let methods = [fixed, &["mine", "yours"]].concat();
        let mut table = String::from("x,y,site,method\n");
        for method in &methods {
            for site in ["north", "south"] {
                table.extend((0..100).map(|x| format!("{x},1,{site},{method}\n")));
            }
        }

        for form in [Chart::line, Chart::scatter, Chart::bars] {
            for (series, quantities, entries, last_label) in [
                (&["site", "method"][..], 1, 2 * methods.len(), "south, yours"),
                (&["method", "site"], 1, 2 * methods.len(), "yours, south"),
                (&["method"], 3, 3 * methods.len(), "yours: y"),
                (&["site", "method == 'mine'"], 2, 8, "south, true: y"),
            ] {
                let mut chart = form("t", "x").combine(Combine::Mean);
                chart.series = series.iter().map(|&column| column.into()).collect();
                chart.ys = vec![Y::new("y"); quantities];
                let legend = legend_of(chart, &table, fixed);
                assert_eq!(legend.len(), entries);
                assert_eq!(legend[entries - 1].label, last_label);
                for (index, entry) in legend.iter().enumerate() {
                    let is_new =
                        legend[..index].iter().all(|earlier| earlier.swatch != entry.swatch);
                    assert!(is_new, "{}", entry.label);
                }
            }
        }
    }
}

#[test]
fn a_heat_map_invents_no_digits_for_a_large_count() {
    let svg = svg_of(vec![Chart::heat_map("t", "x", "y", "z")], "x,y,z\n1,1,9007199254740993\n");
    assert!(svg.contains("9.01×10¹⁵") && !svg.contains("9007199"));
}

#[test]
fn a_line_is_marked_at_every_point_or_at_none() {
    // There are two lines, and the legend has a marker for each.
    for (points, markers) in [(20, 2 * 20 + 2), (300, 0)] {
        let rows: String = (0..points).map(|x| format!("{x},a\n")).collect();
        let svg =
            svg_of(vec![Chart::line("t", "x").y("x").y("2 * x + 9")], &format!("x,s\n{rows}"));
        assert_eq!(svg.matches("<circle").count() + svg.matches("<polygon").count(), markers);
    }
}

/// A chart of each form, for a table with the columns `x`, `y`, `z` and `s`.
fn charts_of_each_form() -> Vec<Chart> {
    let banded = || Y::new("y").band("y - 1", "z");
    let faceted = Chart { facet: Some("s".into()), ..Chart::line("t", "x") };
    vec![
        Chart::line("t", "x").y(banded()).series("s").overlay(Overlay::formula("1 / x", "f")),
        Chart::scatter("t", "x").y(banded()).y("z"),
        Chart::bars("t", "x").y(banded()).series("s").combine(Combine::Sum),
        Chart::intervals("t", "x").y(banded()).overlay(Overlay::formula("0", "")),
        Chart::histogram("t", "x"),
        faceted.y(banded()).combine(Combine::Mean),
        Chart::histogram("t", "x").y("y").series("s"),
        Chart::heat_map("t", "x", "y", "z").mark("s == 'a'", "a").combine(Combine::Mean),
    ]
}

#[test]
fn each_form_shows_the_values_of_its_table() {
    let table = "x,y,z,s\n1,2,3,a\n2,4,6,a\n3,5,7,b\n";
    let expected: [&[f64]; 8] = [
        &[2.0, 4.0, 5.0],
        &[2.0, 4.0, 5.0, 3.0, 6.0, 7.0],
        &[2.0, 4.0, 5.0],
        &[2.0, 4.0, 5.0],
        &[1.0, 1.0, 1.0],
        &[2.0, 4.0, 5.0],
        &[2.0, 4.0, 5.0],
        &[3.0, 6.0, 7.0],
    ];
    for (chart, expected) in charts_of_each_form().into_iter().zip(expected) {
        let data = collect_data(chart.clone(), table).unwrap();
        let values: Vec<_> = data.values().map(|plotted| plotted.value).collect();
        assert_eq!(values, expected, "{:?}", chart.form);
        // Each panel labels its x axis.
        let panels = if chart.facet.is_some() { 2 } else { 1 };
        assert_eq!(count_lines(&svg_of(vec![chart], table), "x"), panels);
    }
}

fn any_axis() -> impl Strategy<Value = Axis> {
    let end = || prop::option::weighted(0.2, prop::sample::select(&[-1.0, 0.0, 0.5, 2.0, 1e9][..]));
    (end(), end(), any::<bool>()).prop_map(|(low, high, log)| Axis {
        low,
        high,
        log,
        ..Axis::default()
    })
}

fn any_chart() -> impl Strategy<Value = Chart> {
    (prop::sample::select(charts_of_each_form()), any_axis(), any_axis(), any_axis()).prop_map(
        |(chart, x_axis, y_axis, value_axis)| Chart { x_axis, y_axis, value_axis, ..chart },
    )
}

/// Whether a chart of this `size` has good reason to be refused with this `error`.
fn is_justified(error: &Error, chart: &Chart, rows: &str, size: Size) -> bool {
    let says = |words: &str| error.cause().contains(words);
    let axes = [&chart.x_axis, &chart.y_axis, &chart.value_axis];
    if axes.iter().any(|axis| axis.check().as_ref() == Err(error)) {
        return true;
    }
    let has_extremes = rows.contains('e');
    has_extremes && says("an axis cannot run from")
        || size.height.is_some() && says("leave no room for the data")
        || chart.form == Form::Intervals && says("several rows give a value")
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_chart_of_any_numbers_stays_on_its_page_or_is_refused_for_a_reason(
        chart in any_chart(),
        rows in "(((|-?[0-3]|[0-3]|0\\.5|1e-?(9|140|308)|1\\.0000000000001),){3}[ab]\n){0,5}",
        height in prop::option::of(20.0..60.0),
    ) {
        let size = Size { height, ..Size::SINGLE };
        let data = collect_data(chart.clone(), &format!("x,y,z,s\n{rows}"));
        match data.and_then(|data| draw(vec![data], Arrangement::default(), size)) {
            Err(error) => prop_assert!(is_justified(&error, &chart, &rows, size), "{error}"),
            Ok(picture) => {
                // The page is 85 mm wide, to the nearest twentieth of a point.
                prop_assert_eq!(picture.width, 240.95);
                match size.drawn_height() {
                    Some(height) => prop_assert!((picture.height - height).abs() < 0.03),
                    None => prop_assert!(picture.height < 400.0),
                }
                prop_assert!(picture.svg.len() < 200_000);

                let vertices = vertices(&picture.svg);
                prop_assert!(vertices.len() >= 4, "each of the two axes has two ends");
                for SvgVertex { x, y } in vertices {
                    prop_assert!((1..units(picture.width)).contains(&x), "{x},{y}");
                    prop_assert!((1..units(picture.height)).contains(&y), "{x},{y}");
                }
            }
        }
    }
}
