//! Verifying the stored result of a unit that need not give the same bytes twice, such as one that
//! holds a time.

use knightlab_base::Result;

use super::unit::decode;
use crate::{AnyUnit, Stored, Unit};

type Inspect<'a> = Box<dyn Fn(&[u8]) -> Result<Option<bool>> + Send + Sync + 'a>;
type Compare<'a> = Box<dyn Fn(&[u8], &[u8]) -> Result<bool> + Send + Sync + 'a>;

/// How a unit's encoded result is verified. By default it is computed again, and must be equal.
#[derive(Default)]
pub(crate) struct Audit<'a> {
    inspect: Option<Inspect<'a>>,
    compare: Option<Compare<'a>>,
}

impl<'a, T: Stored + 'a> Unit<'a, T> {
    /// Lets a stored result be judged as it stands. `inspect` says whether it is right, or gives
    /// `None` if it must be computed again.
    #[must_use]
    pub fn inspected_by(mut self, inspect: impl Fn(&T) -> Option<bool> + Send + Sync + 'a) -> Self {
        self.audit.inspect = Some(Box::new(move |stored| Ok(inspect(&decode(stored)?))));
        self
    }

    /// Lets a stored result pass although it differs from a fresh one. `agree` is given them in
    /// that order.
    #[must_use]
    pub fn compared_by(mut self, agree: impl Fn(&T, &T) -> bool + Send + Sync + 'a) -> Self {
        self.audit.compare =
            Some(Box::new(move |stored, fresh| Ok(agree(&decode(stored)?, &decode(fresh)?))));
        self
    }
}

impl AnyUnit<'_> {
    /// Whether the unit's stored result is right, if that can be told without computing it again.
    pub fn inspect(&self, stored: &crate::Results) -> Result<Option<bool>> {
        let Some(inspect) = &self.audit.inspect else { return Ok(None) };
        match stored.result_bytes(&self.label)? {
            Some(bytes) => inspect(&bytes),
            None => Ok(None),
        }
    }

    /// Whether a `fresh` result bears out a `stored` one.
    pub fn results_agree(&self, stored: &[u8], fresh: &[u8]) -> Result<bool> {
        match &self.audit.compare {
            Some(compare) if stored != fresh => compare(stored, fresh),
            _ => Ok(stored == fresh),
        }
    }
}
