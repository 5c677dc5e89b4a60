//! Where a command's output goes. A file appears only when it is whole.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use bytesize::ByteSize;
use chomp_tablebase::{Error, ErrorKind, Estimate, Result, Table};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::{output, refusal, signals};

const DRAFT_SUFFIX: &str = ".part";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// An output that may be written to.
pub struct Destination {
    /// As the user gave it.
    name: PathBuf,
    target: Target,
    force: bool,
}

/// What a name leads to, through any links.
pub enum Target {
    Stdout,
    /// A pipe, a terminal, or a file that the shell has opened. It is written as it stands.
    Stream(PathBuf),
    /// A regular file, which may not exist yet.
    File(PathBuf),
}

impl Target {
    pub fn of(name: &Path) -> Result<Self> {
        let found = match fs::metadata(name) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(Error::file("write", name, error)),
            found => found.ok(),
        };
        if name.to_string_lossy().ends_with(std::path::is_separator) || found.as_ref().is_some_and(is_never_output) {
            return Err(refusal(name, "is not a regular file; name a file to write"));
        }
        let mut path = name.to_owned();
        for _ in 0..MOST_LINKS {
            if is_descriptor(&path) {
                return Ok(if path.ends_with("1") { Self::Stdout } else { Self::Stream(path) });
            }
            let Ok(link) = fs::read_link(&path) else { break };
            path = folder(&path).join(link);
        }
        Ok(if found.is_none_or(|found| found.is_file()) { Self::File(path) } else { Self::Stream(path) })
    }

    /// The `estimate`, refused if its bytes are known not to fit here. A pipe takes none of the disk.
    pub fn hold(&self, job: &str, mut estimate: Estimate) -> Estimate {
        let free = match self {
            Self::File(path) => return estimate.within_disk(job, folder(path)),
            Self::Stdout => free_space_of_stdout(),
            Self::Stream(_) => None,
        };
        match free {
            None => estimate.disk_bytes = 0,
            Some(free) if free < estimate.disk_bytes => {
                let [needs, has] = [estimate.disk_bytes, free].map(ByteSize);
                let why = format!("{job} needs about {needs} of disk, and {has} is free where standard output goes");
                estimate.refusal.get_or_insert(refusal::limit(why + "; make room, or write elsewhere"));
            }
            Some(_) => {}
        }
        estimate
    }
}

impl Destination {
    pub fn stdout() -> Self {
        Self { name: "to standard output".into(), target: Target::Stdout, force: false }
    }

    /// Checks `name` now, so that no long solve ends in a refusal. Even `force` spares the `source`.
    pub fn new(name: &Path, force: bool, source: Option<&Table>) -> Result<Self> {
        let target = Target::of(name)?;
        // Comparing opens both files, and a pipe would wait for a writer.
        if name.is_file() && source.is_some_and(|table| same_file::is_same_file(table.path(), name).unwrap_or(false)) {
            return Err(refusal(name, "is the table being read; choose another output"));
        }
        let destination = Self { name: name.to_owned(), target, force };
        if let Target::File(path) = &destination.target {
            if !force && path.exists() {
                return Err(Error::exists(name));
            }
            clear_dead_drafts(path);
            draft(path).map_err(|error| destination.failure(error))?;
        }
        Ok(destination)
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Lets `fill` write. For a file it writes a draft, which takes the file's name only if all went well.
    pub fn write(&self, fill: impl FnOnce(&mut (dyn Write + Send)) -> Result<()>) -> Result<()> {
        let failure = |error| self.failure(error);
        let path = match &self.target {
            Target::Stdout => return fill(&mut output::Stdout),
            Target::Stream(path) => return fill(&mut File::options().append(true).open(path).map_err(failure)?),
            Target::File(path) => path,
        };
        let mut draft = draft(path).map_err(failure)?;
        let _removal = signals::remove_on_exit(draft.path());
        fill(draft.as_file_mut())?;
        draft.as_file().sync_all().map_err(failure)?;
        let named = if self.force { draft.persist(path) } else { draft.persist_noclobber(path) };
        named.map(drop).map_err(|failed| match failed.error.kind() {
            io::ErrorKind::AlreadyExists => Error::exists(&self.name),
            _ => failure(failed.error),
        })
    }

    pub fn failure(&self, error: io::Error) -> Error {
        Error::file("write", &self.name, error)
    }
}

/// A hidden file beside `path`, with its mode. It is locked while its run lives.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    // Made here and not by `tempfile`, whose files only their owner may read.
    let create = |path: &Path| File::create_new(path);
    let prefix = draft_prefix(path);
    let draft = tempfile::Builder::new().prefix(&prefix).suffix(DRAFT_SUFFIX).make_in(folder(path), create)?;
    // Some file systems have no locks or no modes. There no draft is cleared, and there is no mode to keep.
    let _ = draft.as_file().try_lock();
    let _ = fs::metadata(path).and_then(|old| draft.as_file().set_permissions(old.permissions()));
    Ok(draft)
}

/// Removes what killed runs have left of `path`. The drafts of other outputs are spared, since a lock that another
/// machine holds may not show here.
fn clear_dead_drafts(path: &Path) {
    let prefix = draft_prefix(path);
    for entry in fs::read_dir(folder(path)).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_str().is_some_and(|it| it.starts_with(&prefix) && it.ends_with(DRAFT_SUFFIX));
        let is_dead = || File::open(entry.path()).is_ok_and(|draft| draft.try_lock_shared().is_ok());
        if is_draft && entry.file_type().is_ok_and(|kind| kind.is_file()) && is_dead() {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A hash stands for the name, which may be as long as a name can be.
fn draft_prefix(path: &Path) -> String {
    format!(".chomp-{:016x}-", xxh3_64(path.file_name().unwrap_or_default().as_encoded_bytes()))
}

/// Whether `path` names one of this process's open files, as `/dev/fd/1` does.
fn is_descriptor(path: &Path) -> bool {
    let folder = fs::canonicalize(folder(path)).ok();
    ["/dev/fd", "/proc/self/fd"].iter().any(|own| folder.is_some() && fs::canonicalize(own).ok() == folder)
}

fn is_never_output(found: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::FileTypeExt::is_block_device(&found.file_type()) {
        return true;
    }
    found.is_dir()
}

/// If the shell has sent it to a file. The open file is asked: on macOS, `/dev/stdout` tells of the devices' own disk.
#[cfg(unix)]
fn free_space_of_stdout() -> Option<u64> {
    use rustix::fs::{FileType, fstat, fstatvfs};
    let is_file = FileType::from_raw_mode(fstat(io::stdout()).ok()?.st_mode).is_file();
    let disk = fstatvfs(io::stdout()).ok().filter(|_| is_file)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_space_of_stdout() -> Option<u64> {
    None
}

/// Where a file of this `path` lies.
fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

fn refusal(name: &Path, why: &str) -> Error {
    Error::new(ErrorKind::File, format!("{} {why}", name.display()))
}
