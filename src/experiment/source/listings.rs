//! The files that patterns such as `graphs/*.col` stand for.
//!
//! A checked experiment records them under the key `listings`. A stored one therefore keeps its boards
//! when the folder is gone, or has gained a file.

use std::path::PathBuf;

use knightlab_base::Result;
use knightlab_graphs::format::pattern::FilePattern;
use serde::{Deserialize, Serialize};

use super::Source;

pub(crate) const LISTINGS_KEY: &str = "listings";

/// The names of the files that one pattern matched.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub pattern: String,
    pub names: Vec<String>,
}

impl Source {
    /// The listing of a `pattern` with this `spelling`: the one that its keys record, or else that of
    /// the folder as it is.
    pub fn listing(&self, spelling: &str, pattern: FilePattern<'_>) -> Result<Listing> {
        let recorded = self.records::<Listing>(LISTINGS_KEY);
        if let Some(listing) = recorded.into_iter().find(|listing| listing.pattern == spelling) {
            return Ok(listing);
        }
        Ok(Listing {
            pattern: spelling.into(),
            names: pattern.names_in(&self.original(pattern.folder))?,
        })
    }

    /// The names that a recorded pattern matches today. There are none if its folder is gone.
    fn names_today(&self, listing: &Listing) -> Vec<String> {
        let names = FilePattern::of(&listing.pattern)
            .map(|pattern| pattern.names_in(&self.original(pattern.folder)));
        names.and_then(Result::ok).unwrap_or_default()
    }

    /// The recorded patterns that match other files today. A folder that is gone is no edit.
    pub(super) fn edited_listings(&self) -> Vec<PathBuf> {
        let mut edited = Vec::new();
        for listing in self.records::<Listing>(LISTINGS_KEY) {
            let names = self.names_today(&listing);
            if !names.is_empty() && names != listing.names {
                edited.push(self.original(&listing.pattern));
            }
        }
        edited
    }

    /// Forgets the listings of the folders that are still there.
    pub(super) fn keep_only_lost_listings(&mut self) -> Result<()> {
        let mut listings = self.records::<Listing>(LISTINGS_KEY);
        listings.retain(|listing| self.names_today(listing).is_empty());
        self.set_records(LISTINGS_KEY, &listings)
    }
}
