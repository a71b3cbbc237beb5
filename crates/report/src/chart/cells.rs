//! A grid of coloured cells: rectangles when they are few, and one image when they are many.

use plotters::prelude::{ChartBuilder, Color, Rectangle};

use super::Colour;
use super::picture::encode_png;
use super::plot::Plot;
use super::scale::Scale;
use super::svg::{self, Area};

const MOST_RECTANGLES: usize = 1600;

/// An image is enlarged to about this side, since some viewers blur small ones.
const LEAST_PIXELS: usize = 600;

/// Beyond this side, a pixel is the mean colour of a block of cells.
const MOST_PIXELS: usize = 1200;

/// Fills `area` with a `size` of columns and rows, which `colour` counts from the bottom left.
pub(super) fn draw(area: &Area, size: (usize, usize), colour: impl Fn(usize, usize) -> Colour) {
    let (columns, rows) = size;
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
    let [width, height] = [columns, rows].map(|cells| (cells * zoom).min(MOST_PIXELS));
    let block = |pixel: usize, pixels: usize, cells: usize| {
        let first = pixel * cells / pixels;
        first..((pixel + 1) * cells / pixels).max(first + 1)
    };
    let mut bytes = Vec::with_capacity(3 * width * height);
    for (y, x) in (0..height).rev().flat_map(|y| (0..width).map(move |x| (y, x))) {
        let mut sums = [0; 3];
        let mut count = 0;
        for row in block(y, height, rows) {
            for column in block(x, width, columns) {
                let Colour(red, green, blue) = colour(column, row);
                for (s, c) in sums.iter_mut().zip([red, green, blue]) {
                    *s += usize::from(c);
                }
                count += 1;
            }
        }
        bytes.extend(sums.map(|sum| (sum / count) as u8));
    }
    svg::image(area, &encode_png(&bytes, width as u32, height as u32, None), zoom > 2);
}
