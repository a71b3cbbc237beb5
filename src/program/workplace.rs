//! What the programs of one experiment share: their folder, the permission to run, and the files
//! of their graphs.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, SystemTime};

use knightlab_base::scratch::Scratch;
use knightlab_base::{Error, Result, files, text};
use knightlab_graphs::board::Graph;
use knightlab_graphs::format::graph::GraphFormat;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::export;

/// A file that a command names, whose content is part of the keys of its work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CommandFile {
    /// The path from the folder in which commands run.
    pub name: String,
    pub sha256: String,
}

/// What the file system says of a file. While that stays the same, the file is not read again.
#[derive(Clone, PartialEq, Eq)]
struct FileStamp {
    bytes: u64,
    modified: Option<SystemTime>,
}

impl FileStamp {
    /// Gives `None` if there is no plain file at the `path`.
    fn of(path: &Path) -> Option<FileStamp> {
        let metadata = path.metadata().ok().filter(|metadata| metadata.is_file())?;
        Some(FileStamp { bytes: metadata.len(), modified: metadata.modified().ok() })
    }
}

/// The file of a graph, which many calls read.
#[derive(Clone)]
pub(super) struct GraphFile {
    pub path: PathBuf,
    stamp: Option<FileStamp>,
}

impl GraphFile {
    /// Fails if a program has changed the file, since other calls may then have read another graph.
    pub fn require_unchanged(&self, graph: &Graph) -> Result<()> {
        if FileStamp::of(&self.path) == self.stamp {
            return Ok(());
        }
        Err(Error::new(format!("a command has changed or removed the file {{graph}} of {graph}"))
            .fix("every call shares that file, so let the program work on a copy of it"))
    }
}

/// A graph's file, once the first thread that needs it has written it.
type WrittenOnce = Arc<OnceLock<Result<GraphFile>>>;

pub(crate) struct Workplace {
    /// Where the commands run.
    folder: PathBuf,
    /// Whether the user has allowed commands.
    is_allowed: bool,
    /// The stamp and the checksum of each file, when it was last read.
    checksums: Mutex<FxHashMap<String, (FileStamp, String)>>,
    /// The folder of the graphs and answers, once one is needed.
    scratch: OnceLock<Result<Scratch>>,
    /// The file of each graph in each format, under the graph's key and name.
    graph_files: Mutex<FxHashMap<String, WrittenOnce>>,
    temporary_count: AtomicU64,
}

impl Workplace {
    pub fn new(folder: PathBuf, is_allowed: bool) -> Workplace {
        Workplace {
            folder: Path::new(".").join(folder).components().collect(),
            is_allowed,
            checksums: Mutex::default(),
            scratch: OnceLock::new(),
            graph_files: Mutex::default(),
            temporary_count: AtomicU64::new(0),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn is_allowed(&self) -> bool {
        self.is_allowed
    }

    /// The file of this `name` as it is now, if there is one.
    pub fn find(&self, name: &str) -> Result<Option<CommandFile>> {
        let path = self.folder.join(name);
        let Some(stamp) = FileStamp::of(&path) else { return Ok(None) };
        let mut checksums = self.checksums.lock().unwrap_or_else(PoisonError::into_inner);
        if checksums.get(name).is_none_or(|(known, _)| *known != stamp) {
            checksums.insert(name.into(), (stamp, files::sha256(&path)?));
        }
        let (_, sha256) = &checksums[name];
        Ok(Some(CommandFile { name: name.into(), sha256: sha256.clone() }))
    }

    /// Fails unless each of the `files` is there, with the content that its checksum says.
    pub(super) fn require_unchanged(&self, files: &[CommandFile]) -> Result<()> {
        for file in files {
            let fault = match self.find(&file.name)? {
                Some(found) if found == *file => continue,
                Some(_) => "has changed since the experiment was read",
                None => "is missing",
            };
            let path = text::escaped(&self.folder.join(&file.name).to_string_lossy());
            return Err(Error::new(format!("{path}, which a command needs, {fault}")).fix(
                "restore it, or name its folder with --commands-in; to use a new version, run the \
                 experiment's own file",
            ));
        }
        Ok(())
    }

    /// A graph's file, which is written only the first time.
    pub(super) fn graph_file(&self, graph: &Graph, format: GraphFormat) -> Result<GraphFile> {
        // TSPLIB's format holds the name.
        let key = format!("{format} {} {graph}", graph.key());
        let mut graph_files = self.graph_files.lock().unwrap_or_else(PoisonError::into_inner);
        let written = graph_files.entry(key).or_default().clone();
        drop(graph_files);
        written.get_or_init(|| self.write_graph(graph, format)).clone()
    }

    fn write_graph(&self, graph: &Graph, format: GraphFormat) -> Result<GraphFile> {
        let path = self.temporary_path(format.ending())?;
        let failed = |error: io::Error| Error::io("write", &path, &error);
        let mut text = Vec::new();
        export::write_numbered(graph, format, &mut text)?;
        let mut file = File::create(&path).map_err(failed)?;
        file.write_all(&text).map_err(failed)?;

        // File times are coarse, so a quick change would not show against the present time.
        file.set_modified(SystemTime::now() - Duration::from_secs(60)).map_err(failed)?;
        let mut permissions = file.metadata().map_err(failed)?.permissions();
        permissions.set_readonly(true);
        file.set_permissions(permissions).map_err(failed)?;
        Ok(GraphFile { stamp: FileStamp::of(&path), path })
    }

    /// An absolute path with this `ending` that no file has had.
    pub(super) fn temporary_path(&self, ending: &str) -> Result<PathBuf> {
        let scratch = self.scratch.get_or_init(Scratch::new).as_ref().map_err(Error::clone)?;
        let number = self.temporary_count.fetch_add(1, Ordering::Relaxed);
        Ok(std::path::absolute(scratch.path().join(format!("{number}.{ending}")))?)
    }
}
