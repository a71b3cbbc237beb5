//! A grid of coloured cells: rectangles when they are few, and one image when they are many.

use std::ops::Range;

use plotters::prelude::{ChartBuilder, Color, Rectangle};

use crate::chart::Colour;
use crate::chart::image::picture;
use crate::chart::image::svg::{self, Area, ImageScaling};
use crate::chart::page::plot::Plot;
use crate::chart::page::scale::Scale;

/// A grid of more cells than this is drawn as one image.
const MOST_RECTANGLES: usize = 1600;

/// An image is enlarged to about this side, since some viewers blur small ones.
const LEAST_PIXELS: usize = 600;

/// Beyond this side, a pixel is the mean colour of a block of cells.
const MOST_PIXELS: usize = 1200;

/// Fills `area` with cells. `colour` takes a column and a row, counted from the bottom left.
pub(crate) fn draw(
    area: &Area,
    columns: usize,
    rows: usize,
    colour: impl Fn(usize, usize) -> Colour,
) {
    if columns * rows > MOST_RECTANGLES {
        return draw_image(area, columns, rows, colour);
    }
    let [x, y] = svg::size(area).map(|side| Scale::linear(0.0, side));
    let width = x.high / columns as f64;
    let height = y.high / rows as f64;
    let mut plot = Plot::new(&mut ChartBuilder::on(area), &x, &y);
    for row in 0..rows {
        let colours: Vec<Colour> = (0..columns).map(|column| colour(column, row)).collect();
        let mut right = 0.0;
        let bottom = row as f64 * height;
        plot.draw(colours.chunk_by(|a, b| a == b).map(|run| {
            let left = right;
            right += run.len() as f64 * width;
            // It reaches half a point under the cells that are drawn later, so that no seam shows.
            Rectangle::new([(left, bottom), (right + 0.5, bottom + height + 0.5)], run[0].filled())
        }));
    }
}

fn draw_image(area: &Area, columns: usize, rows: usize, colour: impl Fn(usize, usize) -> Colour) {
    let zoom = LEAST_PIXELS.div_ceil(columns.max(rows));
    let width = (columns * zoom).min(MOST_PIXELS);
    let height = (rows * zoom).min(MOST_PIXELS);
    let mut bytes = Vec::with_capacity(3 * width * height);
    for y in (0..height).rev() {
        for x in 0..width {
            bytes.extend(mean_colour(
                cells_under(x, width, columns),
                cells_under(y, height, rows),
                &colour,
            ));
        }
    }
    let scaling = if zoom > 2 { ImageScaling::Crisp } else { ImageScaling::Smooth };
    svg::image(area, &picture::encode_png(&bytes, width as u32, height as u32, None), scaling);
}

/// The cells that one pixel covers, along a side that has so many `pixels` and `cells`.
fn cells_under(pixel: usize, pixels: usize, cells: usize) -> Range<usize> {
    let first = pixel * cells / pixels;
    first..((pixel + 1) * cells / pixels).max(first + 1)
}

/// The mean red, green and blue of a block of cells.
fn mean_colour(
    columns: Range<usize>,
    rows: Range<usize>,
    colour: impl Fn(usize, usize) -> Colour,
) -> [u8; 3] {
    let count = columns.len() * rows.len();
    let mut sums = [0; 3];
    for row in rows {
        for column in columns.clone() {
            let Colour(red, green, blue) = colour(column, row);
            for (sum, channel) in sums.iter_mut().zip([red, green, blue]) {
                *sum += usize::from(channel);
            }
        }
    }
    sums.map(|sum| (sum / count) as u8)
}
