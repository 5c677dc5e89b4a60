//! Folders that live in memory. The system cannot drop their files, so those count towards the budget.

use std::{
    env,
    path::{Path, PathBuf},
};

/// Where systems with `/tmp` in memory keep large temporary files.
const DISK_FOLDER: &str = "/var/tmp";

/// Whether `folder` is on a tmpfs or a ramfs. Only Linux is asked.
#[cfg(target_os = "linux")]
pub(crate) fn is_in_memory(folder: &Path) -> bool {
    const TMPFS: u32 = 0x0102_1994;
    const RAMFS: u32 = 0x8584_58f6;
    rustix::fs::statfs(folder).is_ok_and(|found| matches!(found.f_type as u32, TMPFS | RAMFS))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_in_memory(_folder: &Path) -> bool {
    false
}

/// The folder for temporary tables and scratch files: `TMPDIR`, or else one on a disk if there is one.
pub(crate) fn temporary_folder() -> PathBuf {
    if env::var_os("TMPDIR").is_some() { env::temp_dir() } else { on_a_disk(env::temp_dir(), DISK_FOLDER.into()) }
}

fn on_a_disk(usual: PathBuf, other: PathBuf) -> PathBuf {
    let other_is_better = is_in_memory(&usual) && !is_in_memory(&other) && tempfile::tempfile_in(&other).is_ok();
    if other_is_better { other } else { usual }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_disk_is_preferred_if_it_can_be_written() {
        let memory = PathBuf::from("/dev/shm");
        let disk = PathBuf::from(DISK_FOLDER);
        assert_eq!(on_a_disk(memory.clone(), disk.clone()), disk);
        assert_eq!(on_a_disk(memory.clone(), disk.join("no/such/folder")), memory);
        assert_eq!(on_a_disk(disk.clone(), memory), disk);
    }
}
