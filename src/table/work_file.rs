//! The file that a table grows in: locked, flushed in the background, and renamed when whole.

use std::{
    fs::{self, File, OpenOptions, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError, SyncSender},
    thread::{self, JoinHandle},
    time::Duration,
};

use same_file::Handle;
use tempfile::TempPath;

use crate::run::{Error, ErrorKind, Result, Run};

/// A power cut loses at most this much of what was written.
const FLUSH_INTERVAL: Duration = Duration::from_secs(5);

/// Where the table for `output` is built.
pub fn work_path(output: &Path) -> PathBuf {
    let mut name = output.as_os_str().to_owned();
    name.push(".work");
    name.into()
}

/// The folder that holds `path`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) struct WorkFile {
    pub file: File,
    pub path: PathBuf,
    pub output: PathBuf,
    force: bool,
    flusher: Option<(SyncSender<()>, JoinHandle<io::Result<()>>)>,
}

impl WorkFile {
    /// Opens or makes the work file of `output`, unless another run holds it.
    pub fn lock(output: &Path, force: bool, run: &Run) -> Result<Self> {
        check_output(output, force)?;
        let path = work_path(output);
        let failed = |error| Error::file("write", &path, error);
        if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_file()) {
            return Err(Error::new(
                ErrorKind::File,
                format!("{} is in the way and is no work file; move it", path.display()),
            ));
        }
        let file =
            OpenOptions::new().read(true).write(true).create(true).truncate(false).open(&path).map_err(failed)?;
        let locked = match file.try_lock() {
            Ok(()) => true,
            Err(TryLockError::WouldBlock) => false,
            // NFS without its lock service, and Lustre without `flock`, each fail in their own way.
            Err(TryLockError::Error(error)) => {
                let name = path.display();
                run.observer().notice(&format!("cannot lock {name}: {error}; going on, so let no other run write it"));
                true
            }
        };
        // The other run may have published this very file between our opening and our locking.
        let handle = file.try_clone().and_then(Handle::from_file).map_err(failed)?;
        let is_ours = |name: &Path| Handle::from_path(name).is_ok_and(|other| other == handle);
        if !locked || !is_ours(&path) {
            let message = format!("another run is writing {}; wait for it, or choose another output", output.display());
            return Err(Error::new(ErrorKind::File, message));
        }
        if is_ours(output) {
            // Where publishing is a link and an unlink, a run stopped between the two.
            fs::remove_file(&path).map_err(failed)?;
            return Self::lock(output, force, run);
        }
        let mut work = Self { file, path, output: output.to_owned(), force, flusher: None };
        // The other run may also have published before we made a new work file.
        check_output(output, force)?;
        work.flusher = Some(start_flusher(&work.file).map_err(|error| Error::file("write", &work.path, error))?);
        sync_folder(&work.path);
        Ok(work)
    }

    /// Starts a flush to disk now, so that the last one is short.
    pub fn flush_soon(&self) {
        if let Some((wake, _)) = &self.flusher {
            // A full channel means that a flush is already due.
            let _ = wake.try_send(());
        }
    }

    /// Fails if a flush has failed, so that a run does not go on for hours with no checkpoint.
    pub fn check_flushes(&mut self) -> io::Result<()> {
        if self.flusher.as_ref().is_some_and(|(_, thread)| thread.is_finished()) { self.stop_flusher() } else { Ok(()) }
    }

    /// Makes the file durable, then gives it the output's name.
    pub fn publish(&mut self) -> Result<()> {
        self.stop_flusher()
            .and_then(|()| self.file.sync_all())
            .map_err(|error| Error::file("write", &self.path, error))?;
        let rename = || {
            let mut name = TempPath::try_from_path(&self.path)?;
            name.disable_cleanup(true);
            if self.force { name.persist(&self.output) } else { name.persist_noclobber(&self.output) }
                .map_err(io::Error::from)
        };
        if let Err(error) = rename() {
            check_output(&self.output, self.force)?;
            return Err(Error::file("write", &self.output, error));
        }
        sync_folder(&self.output);
        Ok(())
    }

    fn stop_flusher(&mut self) -> io::Result<()> {
        let Some((wake, thread)) = self.flusher.take() else { return Ok(()) };
        drop(wake);
        thread.join().unwrap_or_else(|_| Err(io::Error::other("flushing failed")))
    }
}

impl Drop for WorkFile {
    fn drop(&mut self) {
        // A run that gets here unpublished has failed already, and the next one checks every block.
        let _ = self.stop_flusher();
        if self.file.metadata().is_ok_and(|found| found.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
        // Closing is not enough: a map of the file, or a child that is being forked, keeps the lock.
        let _ = self.file.unlock();
    }
}

fn check_output(output: &Path, force: bool) -> Result<()> {
    let refuse = |why| Err(Error::new(ErrorKind::File, format!("{} {why}", output.display())));
    let ends_in_slash =
        output.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into()));
    if ends_in_slash || output.file_name().is_none() || fs::metadata(output).is_ok_and(|found| !found.is_file()) {
        return refuse("is not a regular file; name a file for the table");
    }
    if !force && fs::symlink_metadata(output).is_ok() {
        return Err(Error::exists(output));
    }
    Ok(())
}

/// The system reports a failed flush only once, so the thread's result must reach `publish`.
fn start_flusher(file: &File) -> io::Result<(SyncSender<()>, JoinHandle<io::Result<()>>)> {
    let (file, (wake, woken)) = (file.try_clone()?, mpsc::sync_channel(1));
    let thread = thread::Builder::new().spawn(move || {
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
