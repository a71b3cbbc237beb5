use std::io::Cursor;

use proptest::prelude::*;

use super::*;
use crate::error::Result;
use crate::format::table::Reader;

fn gather(chart: Chart, table: &str) -> Result<Data> {
    let mut table = Reader::new("t.csv", Cursor::new(table.to_owned()), &["x"])?;
    let mut collector = Collector::new(chart, &table)?;
    while let Some(row) = table.next_row()? {
        collector.add(row)?;
    }
    Ok(collector.finish())
}

#[test]
fn a_named_series_has_its_style_whatever_else_the_folder_holds() {
    let numbers = |table: &str, names: [&str; 2]| {
        let data = gather(Chart::line("t", "x").y("x").series("s"), table).unwrap();
        let palette = Palette::new(&["first", "second"], data.series());
        names.map(|name| palette.number("s", name).unwrap())
    };
    assert_eq!(numbers("x,s\n1,mine\n1,second\n", ["second", "mine"]), [1, 0]);
    assert_eq!(numbers("x,s\n1,mine\n1,second\n1,first\n", ["second", "mine"]), [1, 2]);
}

#[test]
fn a_panel_is_the_same_on_any_area_of_its_size() {
    let data = gather(Chart::line("t", "x").y("x").series("s"), "x,s\n1,a\n2,a\n").unwrap();
    let panel = data.panel(Size::SINGLE, &Palette::default(), Some("note")).unwrap();
    let [width, height] = panel.size;
    let [left, right] = [0, 1].map(|half| {
        let draw = |page: &svg::Area| panel.draw(&page.split_evenly((1, 2))[half]);
        vertices(&svg::document([2.0 * width, height], [1.0; 2], draw))
    });
    let moved: Vec<_> = left.iter().map(|(x, y)| (x + svg::units(width), *y)).collect();
    assert!(!left.is_empty() && moved == right);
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
        Chart::histogram("t", "x").y("y").series("s"),
        Chart::heat_map("t", "x", "y", "z").mark("s == 'a'", "a").combine(Combine::Mean),
    ];
    let end = || prop::option::weighted(0.2, prop::sample::select(&[-1.0, 0.0, 0.5, 2.0, 1e9][..]));
    let axis = || {
        (end(), end(), any::<bool>()).prop_map(|(low, high, log)| Axis {
            label: None,
            low,
            high,
            log,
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
        if let Ok(picture) = data.and_then(|data| data.draw(size, &Palette::default(), None)) {
            prop_assert!(picture.height < 400.0 && picture.svg.len() < 200_000);
            let (across, down) = (1..svg::units(picture.width), 1..svg::units(picture.height));
            for (x, y) in vertices(&picture.svg) {
                prop_assert!(across.contains(&x) && down.contains(&y), "{x},{y}");
            }
        }
    }
}
