use std::io::Cursor;

use knightlab_base::Result;
use knightlab_base::table::Reader;
use proptest::prelude::*;

use super::*;

fn gather(chart: Chart, table: &str) -> Result<Data> {
    Collector::read(chart, Reader::new("t.csv", Cursor::new(table.to_owned()), &["x"])?)
}

fn draw(data: Vec<Data>, arrangement: Arrangement, size: Size) -> Result<Picture> {
    let mut palette = Palette::default();
    for data in &data {
        data.add_to(&mut palette);
    }
    let subjects = data.into_iter().map(|data| Subject::Chart(data.into())).collect();
    Sheet { subjects, arrangement }.draw(size, &Typeface::default(), &palette, None)
}

fn svg_of(charts: Vec<Chart>, table: &str) -> String {
    let data = charts.into_iter().map(|chart| gather(chart, table).unwrap()).collect();
    draw(data, Arrangement::default(), Size::PAGE).unwrap().svg
}

/// Series whose style is the same in every chart.
const NAMED_SERIES: [&str; 11] = [
    "named-1", "named-2", "named-3", "named-4", "named-5", "named-6", "named-7", "named-8",
    "named-9", "named-10", "named-11",
];

fn count(svg: &str, text: &str) -> usize {
    svg.lines().filter(|&line| line == text).count()
}

#[test]
fn a_named_series_has_its_style_everywhere_and_no_other_has_its_colour() {
    let named = NAMED_SERIES;
    let mut palette = Palette::new(named.into(), &["s", "t"]);
    let others: Vec<_> = (0..40).map(|number| format!("mine {number}")).collect();
    for name in &others {
        palette.add("s", name);
    }
    let styles = named.map(|name| palette.style("s", name).unwrap());
    assert_eq!(styles, std::array::from_fn(palette::Style::numbered));
    let colours = std::collections::HashSet::<_>::from_iter(styles.map(|style| style.colour));
    assert_eq!(colours.len(), named.len());
    assert!(others.iter().all(|name| !colours.contains(&palette.style("t", name).unwrap().colour)));
}

#[test]
fn facets_are_lettered_and_share_their_axes_and_one_legend() {
    let chart = Chart { facet: Some("f".into()), ..Chart::line("t", "x").y("y").series("s") };
    let svg = svg_of(vec![chart], "x,y,s,f\n1,1,one,8x8\n2,2,one,8x8\n1,50,one,b\n2,90,two,b\n");
    assert_eq!(
        ["(a) 8×8", "(b) b", "one", "two", "y", "80", "x"].map(|it| count(&svg, it)),
        [1, 1, 1, 1, 1, 1, 2]
    );
}

#[test]
fn panels_line_up_and_share_only_the_axes_that_fit() {
    let chart = |y: &str| Chart::line("t", "x").y(y).labels("side", "rate");
    let table = "x,y\n1,1\n2,9\n";
    assert_eq!(count(&svg_of(vec![chart("y"), chart("y + 1")], table), "rate"), 1);
    let charts = ["y", "y * 1e6", "y * 1000", "y / 100"].map(chart);
    let svg = svg_of(charts.into(), table);
    assert_eq!([count(&svg, "rate"), count(&svg, "side")], [4, 2]);
    let lines =
        svg.lines().filter(|line| line.starts_with("<polyline") && line.contains("#0072B2"));
    let [a, b, c, d] = <[_; 4]>::try_from(Vec::from_iter(lines.map(vertices))).unwrap();
    let is_near = |a: i32, b: i32| (a - b).abs() <= 2;
    for end in 0..2 {
        assert!(is_near(a[end].0, c[end].0) && is_near(b[end].0, d[end].0));
        assert!(is_near(a[end].1, b[end].1) && is_near(c[end].1, d[end].1));
    }
    assert!(is_near(a[1].0 - a[0].0, b[1].0 - b[0].0));
}

#[test]
fn a_zero_on_a_log_axis_is_an_arrow_and_its_limit_is_on_the_axis() {
    for chart in [Chart::line("t", "x"), Chart::intervals("t", "x")] {
        let svg =
            svg_of(vec![chart.y(Y::new("y").band("0", "z")).log_y()], "x,y,z\n1,5,9\n2,0,0.01\n");
        assert_eq!(count(&svg, "An arrow marks a value of 0, and begins at its upper limit."), 1);
        assert!(count(&svg, "0.01") == 1 && !svg.contains("Not shown"));
    }
}

#[test]
fn a_mean_of_rows_has_the_interval_of_their_mean() {
    let chart =
        Chart::intervals("t", "x").y(Y::new("y").band("y - z", "y + z")).combine(Combine::Mean);
    assert_eq!(
        count(&svg_of(vec![chart], "x,y,z,board\na,10,3,5\na,20,4,6\n"), "15 (12.5 to 17.5)"),
        1
    );
}

/// The second row is open above, the third below, and the fourth on both sides.
const OPEN_ROWS: &str = "x,y,low,high\n1,5,4,6\n2,5,3,\n3,5,,7\n4,5,,\n5,5,4,6\n6,5,4,6\n";

/// The ends of each whisker, and of each stroke of its caps and arrows.
fn whisker_strokes(svg: &str) -> Vec<[(i32, i32); 2]> {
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
            let slanting = strokes.iter().filter(|[a, b]| a.0 != b.0 && a.1 != b.1).count();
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
    assert_eq!(count(&svg, "15 (12.5 to ?)"), 1);
}

#[test]
fn a_renamed_heuristic_differs_from_the_named_ones_beside_it_without_colour() {
    let named = NAMED_SERIES;
    for beside in named {
        let names = ["mine", beside, "yours", "theirs"];
        let mut palette = Palette::new(named.into(), &["heuristic"]);
        for name in names {
            palette.add("heuristic", name);
        }
        let patterns = names.map(|name| palette.style("heuristic", name).unwrap().pattern);
        for period in [Dash::SERIES.len(), MarkerShape::ALL.len()] {
            let distinct = std::collections::BTreeSet::from(patterns.map(|it| it % period));
            assert_eq!(distinct.len(), names.len(), "{beside}: {patterns:?}");
        }
    }
}

#[test]
fn no_two_series_of_a_chart_look_alike() {
    // Named heuristics and others, which the palette numbers apart, on two pieces.
    let named = NAMED_SERIES;
    let names: Vec<_> = named.into_iter().chain(["mine", "yours"]).collect();
    let mut table = String::from("x,y,piece,heuristic\n");
    for name in &names {
        for piece in ["knight", "zebra"] {
            table.extend((0..100).map(|x| format!("{x},1,{piece},{name}\n")));
        }
    }
    for form in [Chart::line, Chart::scatter, Chart::bars] {
        for (series, quantities) in [
            (&["piece", "heuristic"][..], 1),
            (&["heuristic", "piece"], 1),
            (&["heuristic"], 3),
            (&["piece", "heuristic == 'mine'"], 2),
        ] {
            let mut chart = form("t", "x").combine(Combine::Mean);
            chart.series = series.iter().map(|&column| column.into()).collect::<Vec<_>>();
            chart.ys = vec![Y::new("y"); quantities];
            let data = gather(chart, &table).unwrap();
            let mut palette = Palette::new(named.into(), &["heuristic"]);
            data.add_to(&mut palette);
            let typeface = Typeface::default();
            let canvas = series::Canvas { palette: &palette, typeface: &typeface, width: 200.0 };
            let legend =
                data.content(0, data.chart(), &data.styles(canvas), canvas).unwrap().legend;
            assert_eq!(legend.len(), data.series_count() * quantities);
            for (place, (swatch, label)) in legend.iter().enumerate() {
                assert!(legend[..place].iter().all(|earlier| earlier.0 != *swatch), "{label}");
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
    for (points, markers) in [(20, 2 * 20 + 2), (300, 0)] {
        let rows = String::from_iter((0..points).map(|x| format!("{x},a\n")));
        let svg =
            svg_of(vec![Chart::line("t", "x").y("x").y("2 * x + 9")], &format!("x,s\n{rows}"));
        assert_eq!(svg.matches("<circle").count() + svg.matches("<polygon").count(), markers);
    }
}

/// Those of every line and polygon.
fn vertices(svg: &str) -> Vec<(i32, i32)> {
    let lists = svg.split("points=\"").skip(1).filter_map(|rest| rest.split('"').next());
    let pairs = lists.flat_map(str::split_whitespace).filter_map(|at| at.split_once(','));
    pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
}

fn chart() -> impl Strategy<Value = Chart> {
    let banded = || Y::new("y").band("y - 1", "z");
    let forms = vec![
        Chart::line("t", "x").y(banded()).series("s").overlay(Overlay::formula("1 / x", "f")),
        Chart::scatter("t", "x").y(banded()).y("z"),
        Chart::bars("t", "x").y(banded()).series("s").combine(Combine::Sum),
        Chart::intervals("t", "x").y(banded()).overlay(Overlay::formula("0", "")),
        Chart::histogram("t", "x"),
        Chart {
            facet: Some("s".into()),
            ..Chart::line("t", "x").y(banded()).combine(Combine::Mean)
        },
        Chart::histogram("t", "x").y("y").series("s"),
        Chart::heat_map("t", "x", "y", "z").mark("s == 'a'", "a").combine(Combine::Mean),
    ];
    let end = || prop::option::weighted(0.2, prop::sample::select(&[-1.0, 0.0, 0.5, 2.0, 1e9][..]));
    let axis = || {
        (end(), end(), any::<bool>()).prop_map(|(low, high, log)| Axis {
            low,
            high,
            log,
            ..Axis::default()
        })
    };
    (prop::sample::select(forms), axis(), axis(), axis()).prop_map(
        |(chart, x_axis, y_axis, value_axis)| Chart { x_axis, y_axis, value_axis, ..chart },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_chart_of_any_numbers_stays_on_its_page_or_is_refused(
        chart in chart(),
        rows in "(((|-?[0-3]|[0-3]|0\\.5|1e-?(9|140|308)|1\\.0000000000001),){3}[ab]\n){0,5}",
        height in prop::option::of(20.0..60.0),
    ) {
        let size = Size { height, ..Size::SINGLE };
        let data = gather(chart, &format!("x,y,z,s\n{rows}"));
        if let Ok(picture) = data.and_then(|data| draw(vec![data], Arrangement::default(), size)) {
            prop_assert!(picture.height < 400.0 && picture.svg.len() < 200_000);
            let (across, down) = (1..svg::units(picture.width), 1..svg::units(picture.height));
            for (x, y) in vertices(&picture.svg) {
                prop_assert!(across.contains(&x) && down.contains(&y), "{x},{y}");
            }
        }
    }
}
