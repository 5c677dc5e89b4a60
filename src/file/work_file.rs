//! The file that a table grows in: claimed, flushed in the background, and renamed when whole.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use same_file::Handle;
use tempfile::TempPath;

use super::{
    Container,
    claim::{Claim, SMALL_STACK},
    header::HEADER_BYTES,
    paths::{aside_path, folder_of, link_target, with_ending, work_path},
    storage::{self, Storage},
};
use crate::run::{Error, ErrorKind, Result, Run};

/// A power cut loses at most this much of what was written.
const FLUSH_INTERVAL: Duration = Duration::from_secs(5);
/// A run that was held up may have lost its claim. It writes nothing on an older look at it than this.
const CLAIM_TRUSTED: Duration = Duration::from_millis(500);
/// The next run must be able to open the work file of a read-only table.
const OWNER_MAY_WRITE: u32 = 0o600;

/// Checks every block of a table against its checksum.
pub(super) type ReadBack = fn(&Container, &Run) -> Result<()>;

pub(super) struct WorkFile {
    pub file: File,
    pub path: PathBuf,
    /// As the user named it.
    pub output: PathBuf,
    pub run: Run,
    pub read_back: ReadBack,
    /// The file that `output` stands for.
    target: PathBuf,
    force: bool,
    /// Whether this run has changed the file.
    is_changed: bool,
    flusher: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
    claim: Claim,
    claim_seen: Instant,
}

impl WorkFile {
    /// Opens or makes the work file of `output`, unless another run holds it.
    pub fn claim(output: &Path, force: bool, read_back: ReadBack, run: &Run) -> Result<Self> {
        check_output(output, force)?;
        let target = link_target(output);
        let path = work_path(&target);
        if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(Error::new(
                ErrorKind::File,
                format!("{} is in the way and is no work file; move it", path.display()),
            ));
        }
        let is_locked = || File::options().read(true).write(true).open(&path).is_ok_and(|file| !lock(&file));
        let claim = Claim::take(&with_ending(&path, ".claim"), &is_locked, run)?.ok_or_else(|| in_use(output))?;
        // The other run may have published while we waited for its claim.
        check_output(output, force)?;
        if same_file::is_same_file(&path, &target).unwrap_or(false) {
            // Where publishing is a link and an unlink, a run stopped between the two.
            fs::remove_file(&path).map_err(|error| Error::file("write", &path, error))?;
        }
        Ok(Self {
            file: open(&path, output)?,
            path,
            output: output.to_owned(),
            run: run.clone(),
            read_back,
            target,
            force,
            is_changed: false,
            flusher: None,
            claim,
            claim_seen: Instant::now(),
        })
    }

    /// The file, for reading.
    pub fn storage(&self) -> Result<Storage> {
        self.file.try_clone().map(Storage::File).map_err(|error| Error::file("read", &self.path, error))
    }

    /// Puts a new file in the place of another job's, whose run may yet wake up and write into the old one.
    pub fn start_afresh(&mut self) -> Result<()> {
        self.check_owner()?;
        self.run.observer().notice(&format!("{} is not from this job; starting afresh", self.path.display()));
        self.stop_flusher()?;
        fs::remove_file(&self.path).map_err(|error| self.write_error(error))?;
        self.remove_aside();
        self.file = open(&self.path, &self.output)?;
        Ok(())
    }

    /// Moves the file to its [`aside_path`], and puts a new one in its place.
    pub fn set_aside(&mut self) -> Result<()> {
        self.check_owner()?;
        fs::rename(&self.path, aside_path(&self.path)).map_err(|error| self.write_error(error))?;
        self.file = open(&self.path, &self.output)?;
        Ok(())
    }

    /// There is seldom any such file, and one that stays does no harm.
    fn remove_aside(&self) {
        let _ = fs::remove_file(aside_path(&self.path));
    }

    pub fn set_len(&mut self, length: u64) -> Result<()> {
        self.before_change()?;
        self.file.set_len(length).map_err(|error| self.write_error(error))
    }

    pub fn write_at(&mut self, offset: u64, bytes: &[u8]) -> Result<()> {
        self.before_change()?;
        storage::write_at(&self.file, offset, bytes).map_err(|error| self.write_error(error))
    }

    /// Fails if the file is no longer this run's, or if a flush has failed, so that a run does not go on for hours
    /// with no checkpoint.
    pub fn before_change(&mut self) -> Result<()> {
        if self.claim_seen.elapsed() > CLAIM_TRUSTED {
            self.check_owner()?;
        }
        if !self.is_changed {
            self.is_changed = true;
            self.copy_access(OWNER_MAY_WRITE);
            self.flusher = Some(start_flusher(&self.file).map_err(|error| self.write_error(error))?);
            sync_folder(&self.path);
        }
        if self.flusher.as_ref().is_some_and(|(_, thread)| thread.is_finished()) {
            self.stop_flusher()?;
        }
        Ok(())
    }

    /// Fails unless this run still holds the claim, and the work file's name is still that of its file.
    fn check_owner(&mut self) -> Result<()> {
        let now = Instant::now();
        let ours = self.file.try_clone().and_then(Handle::from_file).map_err(|error| self.write_error(error))?;
        if !self.claim.is_held()? || !Handle::from_path(&self.path).is_ok_and(|named| named == ours) {
            let message = format!("{} was removed, or taken over by another run", self.path.display());
            return Err(Error::new(ErrorKind::File, message));
        }
        self.claim_seen = now;
        Ok(())
    }

    /// Gives the file the group and mode of the one that it will replace, with `more_mode`. Not every file system can.
    #[cfg_attr(not(unix), allow(unused_variables))]
    fn copy_access(&self, more_mode: u32) {
        #[cfg(unix)]
        if let Ok(old) = fs::metadata(&self.target) {
            use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
            let _ = fchown(&self.file, None, Some(old.gid()));
            let _ = self.file.set_permissions(fs::Permissions::from_mode(old.mode() & 0o777 | more_mode));
        }
    }

    fn write_error(&self, error: io::Error) -> Error {
        Error::file("write", &self.path, error)
    }

    /// Starts a flush to disk now, so that the last one is short.
    pub fn flush_soon(&self) {
        if let Some((wake, _)) = &self.flusher {
            // A full channel means that a flush is already due.
            let _ = wake.try_send(());
        }
    }

    /// Makes the file durable, then gives it the output's name.
    pub fn publish(&mut self) -> Result<()> {
        self.stop_flusher()?;
        self.file.sync_all().map_err(|error| self.write_error(error))?;
        self.check_owner()?;
        self.copy_access(0);
        let rename = || {
            let mut name = TempPath::try_from_path(&self.path)?;
            name.disable_cleanup(true);
            if self.force { name.persist(&self.target) } else { name.persist_noclobber(&self.target) }
                .map_err(io::Error::from)
        };
        if let Err(error) = rename() {
            self.copy_access(OWNER_MAY_WRITE);
            check_output(&self.output, self.force)?;
            return Err(Error::file("write", &self.output, error));
        }
        sync_folder(&self.target);
        self.remove_aside();
        Ok(())
    }

    fn stop_flusher(&mut self) -> Result<()> {
        let Some((wake, thread)) = self.flusher.take() else { return Ok(()) };
        drop(wake);
        let flushed = thread.join().unwrap_or_else(|_| Err(io::Error::other("flushing failed")));
        flushed.map_err(|error| self.write_error(error))
    }
}

impl Drop for WorkFile {
    fn drop(&mut self) {
        // A run that gets here unpublished has failed already, and the next one checks every block.
        let _ = self.stop_flusher();
        // A header with no block is only litter.
        let litter = if self.is_changed { HEADER_BYTES as u64 } else { 0 };
        if self.file.metadata().is_ok_and(|found| found.len() <= litter) && self.check_owner().is_ok() {
            let _ = fs::remove_file(&self.path);
        }
        // Closing is not enough: an open table, or a child that is being forked, keeps the lock.
        let _ = self.file.unlock();
    }
}

fn open(path: &Path, output: &Path) -> Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path);
    let file = file.map_err(|error| Error::file("write", path, error))?;
    if lock(&file) { Ok(file) } else { Err(in_use(output)) }
}

/// False if another run has the lock: one of a release that makes no claims, or one that is held up on another
/// machine. Where locks fail, as on NFS without its lock service, the claim alone decides.
fn lock(file: &File) -> bool {
    !matches!(file.try_lock(), Err(TryLockError::WouldBlock))
}

fn in_use(output: &Path) -> Error {
    let message = format!("another run is writing {}; wait for it, or choose another output", output.display());
    Error::new(ErrorKind::File, message)
}

fn check_output(output: &Path, force: bool) -> Result<()> {
    let refuse = |why| Err(Error::new(ErrorKind::File, format!("{} {why}", output.display())));
    let ends_in_slash =
        output.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into()));
    if ends_in_slash || output.file_name().is_none() || fs::metadata(output).is_ok_and(|found| !found.is_file()) {
        return refuse("is not a regular file; name a file for the table");
    }
    match fs::metadata(output) {
        Ok(_) if !force => Err(Error::exists(output)),
        // As for a loop of links, or a link that the system forbids this user to follow.
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::file("write", output, error)),
        _ => Ok(()),
    }
}

/// The system reports a failed flush only once, so the thread's result must reach `publish`.
fn start_flusher(file: &File) -> io::Result<(SyncSender<()>, JoinHandle<io::Result<()>>)> {
    let file = file.try_clone()?;
    let (wake, woken) = mpsc::sync_channel(1);
    let thread = thread::Builder::new().stack_size(SMALL_STACK).spawn(move || {
        while woken.recv_timeout(FLUSH_INTERVAL) != Err(RecvTimeoutError::Disconnected) {
            file.sync_data()?;
        }
        Ok(())
    })?;
    Ok((wake, thread))
}

/// Makes a new name durable where the system allows a folder to be flushed.
fn sync_folder(path: &Path) {
    let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}
