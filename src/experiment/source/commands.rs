//! Where an experiment's commands run, and the files that they name.
//!
//! Those files are not copied, since a program may be large or need what lies around it. A checked
//! experiment records their checksums under the key `command_files`, so a stored one can be read
//! without them, and cannot be run with others.

use std::path::PathBuf;
use std::sync::Arc;

use knightlab_base::Result;
use serde::{Deserialize, Serialize};

use super::Source;
use crate::experiment::ResultFolder;
use crate::experiment::folder::EXPERIMENT_FILE;
use crate::program::{CommandFile, Program, Workplace};

pub(crate) const COMMAND_FILES_KEY: &str = "command_files";

/// The files of one command.
#[derive(Serialize, Deserialize)]
struct CommandRecord {
    command: Vec<String>,
    inputs: Vec<String>,
    files: Vec<CommandFile>,
}

impl Source {
    /// The folder in which its commands run: the one that the user has named, or else that of the
    /// experiment's own file.
    pub fn commands_folder(&self) -> PathBuf {
        if let Some(folder) = &self.commands_in {
            return folder.clone();
        }
        let is_a_copy = self.path.as_ref().is_some_and(|path| path.ends_with(EXPERIMENT_FILE));
        match is_a_copy.then(|| ResultFolder::at(self.base())) {
            Some(Ok(Some(folder))) => folder.commands_folder(),
            _ => self.base().into(),
        }
    }

    /// The files that its keys record for a command with these `words` and `inputs`.
    pub fn command_files(&self, words: &[&str], inputs: &[String]) -> Option<Vec<CommandFile>> {
        let mut records = self.records::<CommandRecord>(COMMAND_FILES_KEY).into_iter();
        Some(records.find(|record| record.command == words && record.inputs == inputs)?.files)
    }

    /// Records the files of just these `programs` in its keys.
    pub fn list_command_files(&mut self, programs: &[Arc<Program>]) -> Result<()> {
        let record_of = |program: &Arc<Program>| CommandRecord {
            command: program.spellings().into_iter().map(String::from).collect(),
            inputs: program.inputs.clone(),
            files: program.files.clone(),
        };
        self.set_records(COMMAND_FILES_KEY, &programs.iter().map(record_of).collect::<Vec<_>>())
    }

    /// A workplace in which files can be looked at, and nothing can be run.
    fn workplace_for_reading(&self) -> Workplace {
        let is_allowed = false;
        Workplace::new(self.commands_folder(), is_allowed)
    }

    /// The recorded files that differ from their checksums. A file that is gone is no edit.
    pub(super) fn edited_command_files(&self) -> Vec<PathBuf> {
        let workplace = self.workplace_for_reading();
        let mut edited = Vec::new();
        for file in self
            .records::<CommandRecord>(COMMAND_FILES_KEY)
            .into_iter()
            .flat_map(|record| record.files)
        {
            let path = workplace.folder().join(&file.name);
            if matches!(workplace.find(&file.name), Ok(Some(found)) if found != file)
                && !edited.contains(&path)
            {
                edited.push(path);
            }
        }
        edited
    }

    /// Forgets the records of the commands whose files are all still there.
    pub(super) fn keep_only_lost_command_files(&mut self) -> Result<()> {
        let folder = self.commands_folder();
        let mut records = self.records::<CommandRecord>(COMMAND_FILES_KEY);
        records.retain(|record| record.files.iter().any(|file| !folder.join(&file.name).is_file()));
        self.set_records(COMMAND_FILES_KEY, &records)
    }
}
