//! Finding and loading the experiments that a paper names.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use knightlab_base::keys::Node;
use knightlab_base::table::ImpliedColumn;
use knightlab_base::{Error, Result, text};

use super::{Experiment, RESOLVED_FILE, ResultFolder, Source, implied};
use crate::kind::Machine;
use crate::kind::paper::FROM;

/// Those of other papers among them count too.
const MAX_SOURCES: usize = 100;

/// An experiment whose tables a paper reads. Its results are in the folder beside the paper's.
pub(crate) struct PaperSource {
    /// Its keys as they were read, from which it is loaded again if it has to be computed.
    pub(super) written: Source,
    pub(super) experiment: Experiment,
    pub(super) implied: Arc<[ImpliedColumn]>,
}

impl PaperSource {
    pub(super) fn name(&self) -> &str {
        &self.written.name
    }
}

/// Loads each source once, however many papers name it.
#[derive(Default)]
pub(super) struct SourceLoader {
    /// The papers that are being loaded, each named by the one before it.
    chain: Vec<Source>,
    loaded: Vec<Rc<PaperSource>>,
}

impl SourceLoader {
    /// The sources of a `paper`. One that is itself a paper comes after its own.
    pub fn sources_of(&mut self, paper: &Source) -> Result<Vec<Rc<PaperSource>>> {
        let entries = paper.keys.read(FROM, |node| node.some_items("sources"))?.unwrap_or_default();
        let mut sources: Vec<Rc<PaperSource>> = Vec::new();
        self.chain.push(paper.clone());
        for entry in entries {
            let source = entry.locate(self.load(entry, paper))?;
            for source in source.experiment.sources.iter().chain([&source]) {
                if !sources.iter().any(|known| Rc::ptr_eq(known, source)) {
                    sources.push(source.clone());
                }
            }
        }
        self.chain.pop();
        Ok(sources)
    }

    fn load(&mut self, entry: &Node, paper: &Source) -> Result<Rc<PaperSource>> {
        let entry = entry.text()?;
        let written = find(entry.trim(), paper)
            .map_err(|error| error.within(format!("the source `{}`", text::excerpt(&entry))))?;
        let is_namesake = |other: &Source| other.name.to_lowercase() == written.name.to_lowercase();
        let is_same = |other: &Source| other.keys.plain() == written.keys.plain();
        if let Some(first) = self.chain.iter().position(|it| {
            is_namesake(it) && it.keys.get(FROM).is_some() == written.keys.get(FROM).is_some()
        }) {
            let circle: Vec<_> =
                self.chain[first..].iter().chain([&written]).map(|it| it.name.as_str()).collect();
            return Err(Error::new(format!("the sources are circular: {}", circle.join(" → ")))
                .fix("take one of them out of its `from`"));
        }
        let known = self.loaded.iter().find(|known| is_namesake(&known.written));
        if let Some(known) = known.filter(|known| is_same(&known.written)) {
            return Ok(known.clone());
        } else if known.is_some() || self.chain.iter().any(is_namesake) {
            return Err(Error::new(format!(
                "two experiments would share the result folder `{}`",
                written.name
            ))
            .fix("rename one of their files"));
        } else if self.loaded.len() + self.chain.len() > MAX_SOURCES {
            return Err(
                Error::new(format!("a paper has at most {MAX_SOURCES} sources")).fix("split it")
            );
        }
        let experiment = Experiment::load(written.clone(), &[], Machine::FOR_READING, self)?;
        let implied = implied::columns(&experiment)?;
        self.loaded.push(PaperSource { written, experiment, implied }.into());
        Ok(self.loaded[self.loaded.len() - 1].clone())
    }
}

/// The experiment that an `entry` of a paper's `from` names.
fn find(entry: &str, paper: &Source) -> Result<Source> {
    let path = Path::new(entry);
    let name =
        match path.parent().filter(|_| path.ends_with(RESOLVED_FILE)).and_then(Path::file_name) {
            Some(folder) => folder.to_string_lossy(),
            None if entry.to_lowercase().ends_with(".toml") => {
                path.file_stem().unwrap_or_default().to_string_lossy()
            }
            None => path.file_name().unwrap_or_default().to_string_lossy(),
        };
    let Some(own_path) = &paper.path else { return Source::built_in(&name) };
    // The copy of a paper in its result folder reads the copies in the folders beside it.
    if let Some(own) = ResultFolder::at(paper.base())?.filter(|_| own_path.ends_with(RESOLVED_FILE))
    {
        let folder = own.sibling(&name);
        let missing = || {
            Error::new(format!("{} is missing", folder.path().display()))
                .fix("run the paper's own file, which makes it again")
        };
        return ResultFolder::at(folder.path())?.ok_or_else(missing)?.source();
    }
    // A paper that is only drawn again has a result folder, whose siblings have copies of all the
    // files that may be gone.
    let home = paper.home.as_deref().map(ResultFolder::at).transpose()?.flatten();
    let stored = home.and_then(|home| home.sibling(&name).stored().ok());
    let path = paper.original(entry);
    let file =
        [path.clone(), path.with_added_extension("toml")].into_iter().find(|path| path.is_file());
    if let Some(file) = file {
        let mut source = Source { name: name.into(), ..Source::read(&file)? };
        if let Some(stored) = stored {
            source.take_copies_of_lost_files(&stored)?;
        }
        return Ok(source);
    }
    if let Some(folder) = ResultFolder::at(&path)? {
        return folder.source();
    }
    let found = if *name == *entry && !paper.originals.contains_key(entry) {
        Source::built_in(entry)
    } else {
        Err(Error::new(format!("{} is missing", path.display()))
            .fix("give the path from the paper's own file, or a built-in name"))
    };
    found.or_else(|error| stored.ok_or(error))
}
