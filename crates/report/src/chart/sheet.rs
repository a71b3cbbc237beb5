//! All that one figure shows, and what its panels have in common: axes, a legend and notes.

use knightlab_base::{Error, Result, named_enum};

use super::axes::AxisStyle;
use super::legend::LegendEntry;
use super::page::{Page, PageContent};
use super::palette::Style;
use super::panel::PanelContent;
use super::scale::{Extent, Scale};
use super::series::Canvas;
use super::{Axis, Chart, Data, Diagram, Palette, Picture, Size, Typeface};

/// One for each letter.
pub(crate) const MAX_PANELS: usize = 26;

/// Unless asked to, panels share an axis only if the data of each would fill this much of it.
const LEAST_FILL: f64 = 0.6;

named_enum! {
    /// The axes that have one range in all the panels. A colour bar goes with y.
    pub enum Share {
        None = "none",
        X = "x",
        Y = "y",
        Both = "both",
    }
}

/// What was asked of the panels together; their number and their data decide the rest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Arrangement {
    pub title: Option<String>,
    pub columns: Option<usize>,
    pub share: Option<Share>,
}

pub(crate) enum Subject {
    /// A panel for each of its facets.
    Chart(Box<Data>),
    Diagram(Diagram),
}

pub(crate) struct Sheet {
    pub subjects: Vec<Subject>,
    pub arrangement: Arrangement,
}

/// What one panel is made from.
enum PanelSubject<'a> {
    Facet { data: &'a Data, facet: usize, chart: Box<Chart>, styles: Vec<Style> },
    Diagram(&'a Diagram),
}

#[derive(Clone, Copy, PartialEq)]
enum Dimension {
    X,
    Y,
    Value,
}

impl Dimension {
    fn axis(self, chart: &mut Chart) -> &mut Axis {
        match self {
            Dimension::X => &mut chart.x_axis,
            Dimension::Y => &mut chart.y_axis,
            Dimension::Value => &mut chart.value_axis,
        }
    }

    fn scale(self, PanelContent { axes, .. }: &PanelContent) -> Option<&Scale> {
        match (self, axes.style == AxisStyle::VerticalGrid) {
            (Dimension::X, false) | (Dimension::Y, true) => Some(&axes.x),
            (Dimension::X, true) | (Dimension::Y, false) => Some(&axes.y),
            (Dimension::Value, _) => axes.colour_bar.as_ref(),
        }
    }
}

impl Sheet {
    pub fn of(subject: Subject) -> Sheet {
        Sheet { subjects: vec![subject], arrangement: Arrangement::default() }
    }

    fn panel_count(&self) -> usize {
        let count = |subject: &Subject| match subject {
            Subject::Chart(data) => data.facets.len(),
            Subject::Diagram(_) => 1,
        };
        self.subjects.iter().map(count).sum()
    }

    fn columns(&self) -> usize {
        let count = self.panel_count();
        let natural = match count {
            4 => 2,
            ..=6 | 9 => 3,
            _ => 4,
        };
        self.arrangement.columns.unwrap_or(natural).clamp(1, count)
    }

    /// One column of a paper, or both if it needs them.
    pub fn natural_size(&self) -> Size {
        let is_wide =
            matches!(&self.subjects[..], [Subject::Diagram(only)] if only.is_cramped_in_a_column());
        if is_wide || self.columns() > 1 { Size::PAGE } else { Size::COLUMN }
    }

    /// Draws it with a `note` at the foot.
    pub fn draw(
        &self,
        size: Size,
        typeface: &Typeface,
        palette: &Palette,
        note: Option<&str>,
    ) -> Result<Picture> {
        if self.panel_count() > MAX_PANELS {
            return Err(
                Error::new(format!("a figure has at most {MAX_PANELS} panels")).fix("split it")
            );
        }
        let columns = self.columns();
        let canvas = Canvas { palette, typeface, width: size.as_drawn().0 / columns as f64 };
        let mut panels = self.panels(canvas, size)?;
        let notes = note.map(String::from).into_iter().chain(common_notes(&panels)).collect();
        let legend = take_common_legend(&mut panels);
        let mut title = self.arrangement.title.clone();
        match (&self.subjects[..], &mut panels[..]) {
            ([Subject::Chart(data)], panels) if data.chart.facet.is_some() => {
                title = title.or(data.chart.title.clone());
                letter(panels);
            }
            (_, [only]) => title = title.or(only.title.take()).inspect(|_| only.title = None),
            (_, panels) => letter(panels),
        }
        leave_out_repeated_labels(&mut panels, columns);
        let page =
            Page::new(PageContent { title, legend, panels, columns, notes }, size, typeface)?;
        Ok(Picture::of(&page, size, typeface))
    }

    /// The panels, with the axes that they share.
    fn panels(&self, canvas: Canvas<'_>, size: Size) -> Result<Vec<PanelContent>> {
        let mut subjects = Vec::new();
        for subject in &self.subjects {
            match subject {
                Subject::Chart(data) => {
                    if let Some(error) = &data.refusal {
                        return Err(error.clone());
                    }
                    let styles = data.styles(canvas);
                    for facet in 0..data.facets.len() {
                        let chart = data.chart_of(facet, canvas.palette, &styles).into();
                        subjects.push(PanelSubject::Facet {
                            data,
                            facet,
                            chart,
                            styles: styles.clone(),
                        });
                    }
                }
                Subject::Diagram(diagram) => subjects.push(PanelSubject::Diagram(diagram)),
            }
        }
        let build = |subjects: &[PanelSubject<'_>]| -> Result<Vec<PanelContent>> {
            let content = |subject: &PanelSubject<'_>| match subject {
                PanelSubject::Facet { data, facet, chart, styles } => {
                    data.content(*facet, chart, styles, canvas)
                }
                PanelSubject::Diagram(diagram) => diagram.content(size),
            };
            subjects.iter().map(content).collect()
        };
        let mut panels = build(&subjects)?;
        let share = self.arrangement.share.or((self.subjects.len() == 1).then_some(Share::Both));
        // The heights of a histogram depend on its bins, so x is settled first.
        for dimension in [Dimension::X, Dimension::Y, Dimension::Value] {
            let own = if dimension == Dimension::X { Share::X } else { Share::Y };
            if panels.len() == 1 || share.is_some_and(|share| share != own && share != Share::Both)
            {
                continue;
            }
            let scales: Vec<_> = panels.iter().map(|panel| dimension.scale(panel)).collect();
            for (subject, shared) in
                subjects.iter_mut().zip(shared_extents(&scales, share.is_some()))
            {
                if let PanelSubject::Facet { chart, .. } = subject {
                    dimension.axis(chart).shared = shared;
                }
            }
            panels = build(&subjects)?;
        }
        Ok(panels)
    }
}

/// For each scale, the extent of all that it can share with: those of its sort if that `is_asked`,
/// and otherwise those of its label whose data lie near its own.
fn shared_extents(scales: &[Option<&Scale>], is_asked: bool) -> Vec<Option<Extent>> {
    let union = |group: &[&Scale]| group.iter().filter_map(|it| it.extent).reduce(Extent::union);
    let is_fitting = |group: &[&Scale]| {
        let span = |it: Option<Extent>| {
            it.map_or(0.0, |it| group[0].transform(it.high) - group[0].transform(it.low))
        };
        let fits = |it: &&Scale| {
            it.label == group[0].label && span(it.extent) >= LEAST_FILL * span(union(group))
        };
        group.iter().all(|it| it.log == group[0].log && (is_asked || fits(it)))
    };
    let mut groups: Vec<Vec<&Scale>> = Vec::new();
    let places: Vec<_> = scales
        .iter()
        .map(|scale| {
            let scale = scale.filter(|scale| is_asked || scale.extent.is_some())?;
            let place =
                groups.iter().position(|group| is_fitting(&[&group[..], &[scale]].concat()));
            let place = place.unwrap_or_else(|| (groups.len(), groups.push(Vec::new())).0);
            groups[place].push(scale);
            Some(place)
        })
        .collect();
    places.into_iter().map(|place| union(&groups[place?])).collect()
}

fn letter(panels: &mut [PanelContent]) {
    for (letter, panel) in ('a'..='z').zip(panels) {
        panel.title = Some(format!("({letter}) {}", panel.title.as_deref().unwrap_or_default()));
    }
}

/// Each note once, with the letters of its panels unless it is true of them all.
fn common_notes(panels: &[PanelContent]) -> Vec<String> {
    let mut notes = Vec::new();
    for note in panels.iter().flat_map(|panel| &panel.notes) {
        let own = ('a'..='z').zip(panels).filter(|(_, panel)| panel.notes.contains(note));
        let letters = Vec::from_iter(own.map(|(letter, _)| letter.to_string()));
        let note = if letters.len() == panels.len() {
            note.clone()
        } else {
            format!("({}) {note}", letters.join(", "))
        };
        if !notes.contains(&note) {
            notes.push(note);
        }
    }
    notes
}

/// Moves the legends into one, if they have an entry in common and none contradicts another.
fn take_common_legend(panels: &mut [PanelContent]) -> Vec<LegendEntry> {
    let mut common: Vec<LegendEntry> = Vec::new();
    for PanelContent { legend, .. } in &*panels {
        let entries = || legend.iter().filter(|(_, label)| !label.is_empty());
        let is_known = |entry: &&LegendEntry| common.iter().any(|known| known.1 == entry.1);
        let contradicts = |(swatch, label): &LegendEntry| {
            common.iter().any(|(known, name)| {
                if name == label { known.colour() != swatch.colour() } else { known == swatch }
            })
        };
        let is_apart =
            !common.is_empty() && entries().count() > 0 && !entries().any(|it| is_known(&it));
        if is_apart || entries().any(contradicts) {
            return Vec::new();
        }
        let new: Vec<_> = entries().filter(|entry| !is_known(entry)).cloned().collect();
        common.extend(new);
    }
    // Above panels of which only one has a legend, it would seem to speak of them all.
    let with_legends = panels.iter().filter(|panel| panel.legend.iter().any(|it| !it.1.is_empty()));
    if panels.len() > 1 && with_legends.count() == 1 {
        return Vec::new();
    }
    for panel in panels.iter_mut() {
        panel.legend.clear();
    }
    common
}

/// An axis that is just like that of the panel to its left, or below it, needs no labels.
fn leave_out_repeated_labels(panels: &mut [PanelContent], columns: usize) {
    for place in 0..panels.len() {
        let is_like = |other: usize, of: fn(&PanelContent) -> &Scale| {
            let has_lines = |panel: &PanelContent| {
                !matches!(panel.axes.style, AxisStyle::Hidden | AxisStyle::Numbers)
            };
            panels
                .get(other)
                .is_some_and(|other| has_lines(other) && of(other).is_like(of(&panels[place])))
        };
        let x = is_like(place + columns, |panel| &panel.axes.x);
        let y = place % columns > 0 && is_like(place - 1, |panel| &panel.axes.y);
        (panels[place].axes.x.is_bare, panels[place].axes.y.is_bare) = (x, y);
    }
}
