//! Where an experiment comes from: a file, a folder of files, or the program itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};
use knightlab_base::keys::Keys;
use knightlab_base::{Error, Result, files, parse};

/// The name of the experiment's copy in a result folder.
pub(crate) const RESOLVED_FILE: &str = "experiment.toml";

/// The `.gitignore` of a result folder.
pub(crate) const IGNORED: &str = "/journal/\n/partial/\n/provenance.toml\n/report.html\n";

const MAX_BYTES: u64 = 4 << 20;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/experiments");

/// An experiment's keys, read once, so that editing its file later changes nothing.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The name of its result folder.
    pub name: String,
    /// A built-in experiment has none.
    pub path: Option<PathBuf>,
    pub keys: Keys,
    /// The folder with the copies of the files that it names, if that is not its own.
    pub(super) home: Option<PathBuf>,
    /// The absolute path behind each [stand-in](super::paths) in its keys.
    pub(super) originals: BTreeMap<String, PathBuf>,
}

impl Source {
    pub(super) fn new(name: String, path: Option<PathBuf>, keys: Keys) -> Source {
        Source { name, path, keys, home: None, originals: BTreeMap::new() }
    }

    /// The experiments that a command-line argument names.
    pub fn find(argument: &Path) -> Result<Vec<Source>> {
        if argument.exists() && !argument.is_dir() {
            return Ok(vec![Source::read(argument)?]);
        }
        let paths = if argument.is_dir() { experiment_files(argument)? } else { Vec::new() };
        if !paths.is_empty() {
            return paths.iter().map(|path| Source::read(path)).collect();
        }
        Source::built_in(&argument.to_string_lossy()).map(|source| vec![source]).map_err(
            |unknown| {
                let with_extension = argument.with_added_extension("toml");
                if argument.is_dir() {
                    Error::new(format!("the folder {} holds no .toml file", argument.display()))
                        .fix("name the folder that does; the folders inside are not searched")
                } else if with_extension.is_file() {
                    unknown.fix(format!("did you mean the file {}?", with_extension.display()))
                } else if let Err(error) = fs::metadata(argument)
                    && (argument.extension().is_some() || argument.components().count() > 1)
                {
                    let missing = Error::io("read", argument, &error);
                    let name = stem(argument);
                    match Source::built_in(&name) {
                        Ok(_) => missing.fix(format!(
                            "check the path, or name the built-in experiment as `{name}`"
                        )),
                        Err(_) => missing,
                    }
                } else {
                    unknown
                }
            },
        )
    }

    pub fn read(path: &Path) -> Result<Source> {
        let keys = Keys::parse(&path.display().to_string(), &files::read_text(path, MAX_BYTES)?)?;
        let folder = path.parent().unwrap_or(path);
        let name = if path.ends_with(RESOLVED_FILE) && is_result_folder(folder) {
            let folder = fs::canonicalize(Path::new(".").join(folder)).unwrap_or_default();
            folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
        } else {
            stem(path)
        };
        Ok(Source::new(name, Some(path.into()), keys))
    }

    pub fn built_in(name: &str) -> Result<Source> {
        let files: Vec<_> = built_in_files().map(|file| (stem(file.path()), file)).collect();
        let options: Vec<_> = files.iter().map(|(name, file)| (name.as_str(), *file)).collect();
        let file = parse::choice("file or built-in experiment", name, &options)?;
        let origin = format!("built-in {}", file.path().display());
        let keys =
            Keys::parse(&origin, &files::read_text_from(file.contents(), file.path(), MAX_BYTES)?)?;
        Ok(Source::new(stem(file.path()), None, keys))
    }

    /// The names of the built-in experiments, each with whether it is meant to run overnight.
    pub fn built_in_names() -> impl Iterator<Item = (String, bool)> {
        built_in_files().map(|file| (stem(file.path()), file.path().starts_with("overnight")))
    }

    /// A file that is built into the program beside this experiment, if that is built in too.
    pub(super) fn built_in_file(&self, path: &str) -> Option<&'static [u8]> {
        let is_built_in = self.path.is_none() && !self.originals.contains_key(path);
        BUILT_IN.get_file(path).filter(|_| is_built_in).map(include_dir::File::contents)
    }

    pub(super) fn home(&self) -> &Path {
        self.home.as_deref().unwrap_or(self.base())
    }

    /// The folder that paths in the experiment are relative to.
    pub fn base(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}

fn built_in_files() -> impl Iterator<Item = &'static include_dir::File<'static>> {
    let overnight = BUILT_IN.get_dir("overnight").into_iter().flat_map(Dir::files);
    BUILT_IN.files().chain(overnight).filter(|file| is_experiment(file.path()))
}

/// Whether knightlab has finished an experiment in a folder, even if its copy or its manifest is gone.
pub(crate) fn is_result_folder(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    let has_our_ignore = || {
        files::read_text(&folder.join(".gitignore"), MAX_BYTES).is_ok_and(|text| text == IGNORED)
    };
    match [RESOLVED_FILE, "manifest.toml"].map(has) {
        [true, true] => true,
        [false, false] => false,
        _ => has("journal/lock") || has_our_ignore(),
    }
}

/// Editors and file managers leave hidden files with the same extension.
fn is_experiment(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        && !stem(path).starts_with('.')
}

fn experiment_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::list(folder)?;
    paths.retain(|path| is_experiment(path) && !path.is_dir());
    Ok(paths)
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
