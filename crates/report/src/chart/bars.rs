//! Charts of categories: bars, and points with their intervals.

use std::mem::replace;

use knightlab_base::{Error, Result, text};

use super::axes::{Aspect, Axes, AxisStyle};
use super::data::Datum;
use super::font::{self, NORMAL, SMALL};
use super::legend::Swatch;
use super::panel::{MARGIN, PanelContent};
use super::plot::Plot;
use super::scale::{Extent, Scale, TickValues};
use super::series::{Canvas, PADDING, Series, shown, unshown_note};
use super::whiskers::{self, Pen};
use super::{Band, Chart, Colour, Dash, Form, Stroke, zeros};
use crate::math;

/// The most bars that are turned on their side to make room for their names.
const MOST_SIDEWAYS: usize = 60;

/// The share of a category's room that its bars fill.
const FILLED: f64 = 0.78;

/// If the categories have `looks` of their own, each a swatch and a colour, those replace the series'.
pub(super) fn content(
    chart: &Chart,
    names: &[String],
    (all, looks): (Vec<Series>, Vec<(Swatch, Colour)>),
    Canvas { typeface, width, .. }: Canvas<'_>,
) -> Result<PanelContent> {
    all.iter().try_for_each(|series| refuse_repeats(series, names))?;
    let axis = &chart.y_axis;
    let is_bars = chart.form == Form::Bars;
    let data = || all.iter().flat_map(|series| &series.data);
    let limits = || data().filter(|datum| axis.limits(datum));
    let mut notes = unshown_note(data().filter(|datum| axis.log && datum.value < 0.0).count());
    notes.extend(zeros::note(limits()));
    notes.extend(whiskers::note(data()));
    let names = &names.iter().map(|name| shown(name)).collect::<Vec<_>>();

    let width = width - 2.0 * MARGIN;
    let slot = 0.8 * width / names.len() as f64;
    let fit_upright = typeface.widest(names.iter().flat_map(|n| n.split(' ')), SMALL)
        < slot - SMALL
        && typeface.widest(names, SMALL) < 1.6 * slot;
    let sideways = !is_bars || !fit_upright && names.len() * all.len() <= MOST_SIDEWAYS;
    let room = if fit_upright && !sideways { slot - SMALL } else { 0.42 * width };
    let labels: Vec<_> = names.iter().map(|name| typeface.wrap(name, SMALL, room, 3)).collect();
    let tallest = labels.iter().map(|label| font::height(label, SMALL)).fold(0.0, f64::max);
    let padding = if names.len() < 3 && !sideways { 1.0 } else { 0.6 };
    let first = -padding;
    let last = names.len() as f64 - 1.0 + padding;
    // Sideways, the first category is at the top.
    let (low, high) = if sideways { (last, first) } else { (first, last) };
    let categories = Scale::fixed(&chart.x_axis, low, high, TickValues::Names(labels));

    let mut curves = chart.curves(&categories, false)?;
    let levels = curves.iter().flat_map(|curve| &curve.points).map(|&(_, level)| level);
    let mut heights: Vec<_> = data().flat_map(Datum::heights).chain(levels).collect();
    heights.extend(zeros::room(limits(), &heights));
    heights.extend(whiskers::room(data(), &heights, axis));
    let values = if is_bars {
        chart.scale_from_zero(heights.into_iter())?
    } else {
        Scale::fit(axis, Extent::of(heights, axis), 2.0 * PADDING)?
    };
    let axes = if sideways {
        for at in curves.iter_mut().flat_map(|curve| &mut curve.points) {
            *at = (at.1, at.0);
        }
        let row = (tallest + 0.5 * SMALL).max(0.9 * SMALL * all.len() as f64);
        let aspect = Aspect::Height((row * (last - first)).max(5.0 * NORMAL));
        Axes { aspect, style: AxisStyle::VerticalGrid, ..Axes::new(values, categories) }
    } else {
        Axes::new(categories, values)
    };

    let axis = axis.clone();
    let count = names.len();
    let content = PanelContent::new(axes, notes, move |plot| {
        if !is_bars && all.len() > 1 {
            // Without lines between them, a point could be taken for one of the next category.
            for y in (1..count).map(|index| index as f64 - 0.5) {
                plot.line([(plot.x.low, y), (plot.x.high, y)], Stroke::new(Colour::GREY, 0.3));
            }
        }
        let thickness = FILLED / all.len() as f64;
        for (index, series) in all.iter().enumerate() {
            for datum in series.data.iter().filter(|it| axis.can_show(it.value) || axis.limits(it))
            {
                let x = datum.x - FILLED / 2.0 + (index as f64 + 0.5) * thickness;
                let look = looks
                    .get(datum.x as usize)
                    .copied()
                    .unwrap_or((series.swatch, series.marker.colour));
                draw_datum(plot, Datum { x, ..*datum }, look, thickness, sideways);
            }
        }
        // With nothing to compare it with, the number says more than the point.
        if let ([only], false, 1) = (&all[..], is_bars, count) {
            let middle = (plot.x.value(0.5), 0.0);
            for datum in &only.data {
                plot.text(middle, 1.2 * SMALL, &spell(datum), SMALL, Colour::BLACK)
            }
        }
    });
    Ok(content.with_overlays(curves))
}

/// A value and its interval, to two digits of the interval's width.
fn spell(datum: &Datum) -> String {
    let band = datum.band().filter(|band| band.has_width());
    let width = band.and_then(Band::closed).map(|[low, high]| high - low);
    let scale = width.unwrap_or(datum.value.abs() / 100.0);
    let spell = |real: f64| {
        let digits = (libm::log10(real.abs()).floor() - libm::log10(scale).floor() + 1.0)
            .clamp(0.0, 11.0) as usize;
        let rounded = format!("{real:.digits$e}");
        if real == 0.0 || (1e-4..1e7).contains(&real.abs()) {
            math::with_power(&rounded.parse().unwrap_or(real).to_string())
        } else {
            math::with_power(&rounded)
        }
    };
    let end = |end: Option<f64>| end.map_or("?".into(), spell);
    let interval = band.map(|band| format!(" ({} to {})", end(band.low), end(band.high)));
    spell(datum.value) + &interval.unwrap_or_default()
}

fn refuse_repeats(series: &Series, names: &[String]) -> Result<()> {
    let mut seen = vec![false; names.len()];
    let mut places = series.data.iter().map(|datum| datum.x as usize);
    let Some(place) = places.find(|&at| replace(&mut seen[at], true)) else { return Ok(()) };
    Err(Error::new(format!("several rows give a value for `{}`", text::excerpt(&names[place])))
        .fix("keep one with a filter, part them with series, or set combine = \"mean\""))
}

/// Draws a bar that is `thickness` categories thick, or a point, with its interval.
fn draw_datum(
    plot: &mut Plot<'_>,
    datum: Datum,
    (swatch, colour): (Swatch, Colour),
    thickness: f64,
    sideways: bool,
) {
    let (categories, values) = if sideways { (plot.y, plot.x) } else { (plot.x, plot.y) };
    let point = |offset: f64, value: f64| {
        let category = datum.x + offset;
        let value = values.or_below(value);
        if sideways { (value, category) } else { (category, value) }
    };
    if values.log && datum.value == 0.0 {
        return zeros::draw(plot, &datum, values, colour, |value| point(0.0, value));
    }
    let mut cap = 1.6_f64;
    if let Some((colour, hatching)) = swatch.fill {
        let on_page = thickness * categories.length / (categories.high - categories.low).abs();
        let corners = [point(-thickness / 2.0, 0.0), point(thickness / 2.0, datum.value)];
        plot.bar(corners, colour, if on_page > 2.5 { hatching } else { Dash::Solid });
        cap = cap.min(on_page / 3.0);
    }
    let pen = Pen { colour: swatch.marker.map_or(Colour::BLACK, |marker| marker.colour), cap };
    whiskers::draw(plot, &datum, values, pen, |value| point(0.0, value));
    if let Some(marker) = swatch.marker {
        plot.markers([point(0.0, datum.value)], marker);
    }
}
