use std::io::Cursor;

use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::format::table::Reader;

fn gather(chart: Chart, table: &str) -> Result<Data> {
    Collector::read(chart, Reader::new("t.csv", Cursor::new(table.to_owned()), &["x"])?)
}

fn draw(data: Vec<Data>, arrangement: Arrangement, size: Size) -> Result<Picture> {
    let mut palette = Palette::default();
    data.iter().for_each(|data| data.add_to(&mut palette));
    let subjects = data.into_iter().map(|data| Subject::Chart(data.into())).collect();
    Sheet { subjects, arrangement }.draw(size, &Typeface::default(), &palette, None)
}

fn svg_of(charts: Vec<Chart>, table: &str) -> String {
    let data = charts.into_iter().map(|chart| gather(chart, table).unwrap()).collect();
    draw(data, Arrangement::default(), Size::PAGE).unwrap().svg
}

fn count(svg: &str, text: &str) -> usize {
    svg.lines().filter(|&line| line == text).count()
}

#[test]
fn a_named_series_has_its_style_everywhere_and_no_other_has_its_colour() {
    let named = crate::walk::HEURISTIC_NAMES;
    let mut palette = Palette::new(named.into(), &["s", "t"]);
    let others = Vec::from_iter((0..40).map(|number| format!("mine {number}")));
    others.iter().for_each(|name| palette.add("s", name));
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
