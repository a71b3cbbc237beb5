//! All that exists only so that the folders of earlier releases open.
//!
//! Each function turns something that an earlier release stored into today's form, in memory, or
//! works out what that release did not store. No file is changed here.
//!
//! | release | what differs | see |
//! | --- | --- | --- |
//! | 1 | The manifest has no `[work]`, `drawn_from` or `[checksums]`. | [`manifest`], [`journal`] |
//! | 1, 2 | The manifest has no revisions, and some boards were misread. | [`journal`] |
//! | 1, 2 | The manifest has no failures. | [`failures`] |
//! | 1, 2 | The experiment and the record of its launch hold absolute paths. | [`absolute_paths`] |
//! | 1, 2 | Logs and jobs name the work in other ways. | [`work_names`] |
//! | 2 | Starts on graphs were read differently. | [`board_files`] |
//! | 2 | A list of edges could mix its separators. | [`edge_lists`] |

mod absolute_paths;
mod board_files;
mod edge_lists;
mod failures;
mod journal;
mod manifest;
mod work_names;

pub(crate) use absolute_paths::{
    checksum_as_papers_list_it, find_launched_file, former_spellings, holds_absolute_paths,
};
pub(crate) use board_files::{STARTS_BY_NAME, marks_for_inputs, read_as_stored};
pub(crate) use edge_lists::accept_stored_edge_lists;
pub(crate) use failures::find_unrecorded_failures;
pub(crate) use journal::{JournalVerdicts, judge_edit_by_journal, revisions_of_tables};
pub(crate) use manifest::{RecordedParts, upgrade_manifest};
pub(crate) use work_names::{is_digest_of, is_logged_work_of};
