//! The level of an experiment's intervals and tests.

use std::f64::consts::{PI, SQRT_2};
use std::fmt;

use libm::{erfc, exp, log};

use crate::{Error, Result};

/// A level of confidence. It displays as a percentage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Confidence {
    /// How often an interval may miss.
    pub tail: f64,
    /// The point that a standard normal variable exceeds in size that often.
    pub z: f64,
}

/// A level is rounded to twelve places, so that 1 - 0.95 is exactly the tail of
/// [`Confidence::USUAL`].
const PLACES_SCALE: f64 = 1e12;

impl Default for Confidence {
    fn default() -> Confidence {
        Confidence::USUAL
    }
}

impl Confidence {
    /// The default level, which is 95%.
    pub const USUAL: Confidence = Confidence { tail: 0.05, z: 1.959_963_984_540_054 };

    /// The confidence for a level such as 0.99.
    pub fn new(level: f64) -> Result<Confidence> {
        if !(0.5..=0.999_999).contains(&level) {
            return Err(Error::new(format!("the confidence cannot be {level}"))
                .fix("use a share from 0.5 to 0.999999, as in 0.99 for 99%"));
        }
        let tail = ((1.0 - level) * PLACES_SCALE).round() / PLACES_SCALE;
        Ok(Confidence { tail, z: normal_point(tail) })
    }

    /// How often an interval should hold the truth.
    pub fn level(self) -> f64 {
        1.0 - self.tail
    }
}

/// The point that a standard normal variable exceeds in size with the probability `tail`. It is
/// found by Newton's method on the logarithm of the tail, which is concave.
fn normal_point(tail: f64) -> f64 {
    const MOST_STEPS: usize = 50;
    const NEGLIGIBLE_STEP: f64 = 1e-14;
    let mut z = Confidence::USUAL.z;
    for _ in 0..MOST_STEPS {
        let beyond = erfc(z / SQRT_2);
        let density = (2.0 / PI).sqrt() * exp(-z * z / 2.0);
        let step = log(beyond / tail) * beyond / density;
        if step.abs() < NEGLIGIBLE_STEP {
            break;
        }
        z += step;
    }
    z
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", (self.level() * PLACES_SCALE).round() / (PLACES_SCALE / 100.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_points_are_those_of_the_normal_tables() {
        for (level, z) in
            [(0.5, 0.674_49), (0.9, 1.644_85), (0.99, 2.575_83), (0.999_999, 4.891_64)]
        {
            assert!((Confidence::new(level).unwrap().z - z).abs() < 1e-5, "{level}");
        }
        assert_eq!(Confidence::new(0.95), Ok(Confidence::USUAL));
        assert_eq!(Confidence::new(0.999).unwrap().to_string(), "99.9%");
        assert!([0.0, 1.0, 95.0].into_iter().all(|level| Confidence::new(level).is_err()));
    }
}
