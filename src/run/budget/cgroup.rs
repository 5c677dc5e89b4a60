//! The limits that Linux sets on this process's memory through its control groups.
//!
//! A batch job or a container is often a group within a group, and any level may hold the limit.
//! `sysinfo` reads only the top one, and `procfs` leaves the paths of mounts escaped. On other systems these files
//! are absent, and so are the limits.

use std::{
    cmp::Reverse,
    path::{Path, PathBuf},
};

use super::system_files::{number_after, read};

/// How one version of control groups names things.
struct Version {
    file_system: &'static str,
    /// Empty in version 2, which has one hierarchy for all controllers.
    controller: &'static str,
    limit_files: &'static [&'static str],
    /// The lines of `memory.stat` that count as spent. File pages do not: they can be dropped.
    spent: [&'static str; 2],
}

const VERSIONS: [Version; 2] = [
    Version {
        file_system: "cgroup",
        controller: "memory",
        limit_files: &["memory.limit_in_bytes"],
        spent: ["total_rss ", "total_shmem "],
    },
    Version {
        file_system: "cgroup2",
        controller: "",
        limit_files: &["memory.max", "memory.high"],
        spent: ["anon ", "shmem "],
    },
];

/// The bytes left under the tightest limit, if there is one. `root` is `/`, except in tests.
pub(super) fn room(root: &Path) -> Option<u64> {
    VERSIONS.iter().filter_map(|version| version.room(root)).min()
}

impl Version {
    fn room(&self, root: &Path) -> Option<u64> {
        let (mount, group) = self.locate(root)?;
        let rooms = group.ancestors().filter_map(|level| {
            let folder = mount.join(level);
            let limits = self.limit_files.iter().filter_map(|name| number_after(&read(&folder.join(name)), ""));
            let stat = read(&folder.join("memory.stat"));
            // Version 1 tells the least limit of all the levels above, even those that a container hides.
            let limits = limits.chain(number_after(&stat, "hierarchical_memory_limit "));
            let spent = self.spent.iter().filter_map(|name| number_after(&stat, name)).sum();
            Some(limits.min()?.saturating_sub(spent))
        });
        rooms.min()
    }

    /// Where the hierarchy is mounted, and this process's group within that mount.
    fn locate(&self, root: &Path) -> Option<(PathBuf, PathBuf)> {
        let is_listed = |list: &str| list.split(',').any(|name| name == self.controller);
        let groups = read(&root.join("proc/self/cgroup"));
        let (_, group) = groups
            .lines()
            .filter_map(|line| line.split_once(':')?.1.split_once(':'))
            .find(|(controllers, _)| is_listed(controllers))?;
        let mounts = read(&root.join("proc/self/mountinfo"));
        let mounts = mounts.lines().filter_map(|line| {
            let (place, kind) = line.split_once(" - ")?;
            let mut place = place.split(' ').skip(3).map(unescape);
            let mut kind = kind.split(' ');
            let mounted_group = place.next()?;
            let mount = root.join(place.next()?.trim_start_matches('/'));
            let matches = kind.next()? == self.file_system && (self.controller.is_empty() || is_listed(kind.nth(1)?));
            matches.then(|| (mount, Path::new(group).strip_prefix(mounted_group).ok()))
        });
        // The mount that shows the most levels above the group. If none names it, a container has its own at the top.
        let (mount, within) = mounts.min_by_key(|(_, within)| Reverse(within.map(|path| path.iter().count())))?;
        Some((mount, within.unwrap_or(Path::new("")).to_owned()))
    }
}

/// A path of mountinfo, which has four characters in octal. The backslash goes last, so that it starts no escape.
fn unescape(path: &str) -> String {
    path.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n").replace(r"\134", "\\")
}

#[cfg(test)]
mod tests {
    use super::{super::system_files::root_with, *};

    const UNIFIED: (&str, &str) = ("proc/self/mountinfo", "30 23 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw\n");

    fn room_with(files: &[(&str, &str)]) -> Option<u64> {
        room(root_with(files).path())
    }

    #[test]
    fn the_tightest_level_of_nested_groups_decides() {
        let files = [
            UNIFIED,
            ("proc/self/cgroup", "0::/batch/job/step\n"),
            ("cg/batch/job/step/memory.max", "max\n"),
            ("cg/batch/job/memory.max", "5000\n"),
            ("cg/batch/job/memory.stat", "anon_thp 7\nanon 900\nfile 3000\nshmem 100\n"),
            ("cg/batch/memory.max", "9000\n"),
            ("cg/other/memory.max", "10\n"),
        ];
        assert_eq!(room_with(&files), Some(4000));
        assert_eq!(room_with(&[&files[..], &[("cg/batch/memory.stat", "anon 8000\n")]].concat()), Some(1000));
        assert_eq!(room_with(&[&files[..], &[("cg/batch/job/step/memory.high", "2000\n")]].concat()), Some(2000));
    }

    #[test]
    fn a_container_sees_its_own_group_at_the_top() {
        assert_eq!(room_with(&[UNIFIED, ("proc/self/cgroup", "0::/\n"), ("cg/memory.max", "700\n")]), Some(700));
        let mounts = "37 36 0:33 /box /cg/cpu rw - cgroup cgroup rw,cpu\n\
                      40 36 0:36 /box /cg/memory rw - cgroup cgroup rw,memory\n";
        let version_1 = [
            ("proc/self/mountinfo", mounts),
            ("proc/self/cgroup", "5:cpu:/box\n4:memory:/box/inner\n0::/\n"),
            ("cg/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("cg/memory/inner/memory.limit_in_bytes", "800\n"),
            ("cg/memory/inner/memory.stat", "rss 1\ntotal_rss_huge 9\ntotal_rss 50\n"),
        ];
        assert_eq!(room_with(&version_1), Some(750));
    }

    #[test]
    fn the_limit_of_a_hidden_parent_counts() {
        let files = [
            ("proc/self/mountinfo", "40 36 0:36 /job/box /cg rw - cgroup cgroup rw,memory\n"),
            ("proc/self/cgroup", "4:memory:/job/box\n"),
            ("cg/memory.limit_in_bytes", "9223372036854771712\n"),
            ("cg/memory.stat", "hierarchical_memory_limit 800\nhierarchical_memsw_limit 900\ntotal_rss 50\n"),
        ];
        assert_eq!(room_with(&files), Some(750));
    }

    #[test]
    fn escaped_paths_are_followed() {
        let files = [
            ("proc/self/mountinfo", r"30 23 0:26 /a\134x2db /my\040groups rw - cgroup2 cgroup2 rw"),
            ("proc/self/cgroup", r"0::/a\x2db/job"),
            ("my groups/job/memory.max", "700\n"),
        ];
        assert_eq!(room_with(&files), Some(700));
    }

    #[test]
    fn a_mount_of_another_subtree_is_passed_over() {
        let mounts = format!("29 23 0:26 /other /first rw - cgroup2 cgroup2 rw\n{}", UNIFIED.1);
        let files = [
            (UNIFIED.0, &*mounts),
            ("proc/self/cgroup", "0::/job\n"),
            ("first/memory.max", "10\n"),
            ("cg/job/memory.max", "700\n"),
        ];
        assert_eq!(room_with(&files), Some(700));
    }

    #[test]
    fn no_limit_is_none() {
        assert_eq!(room_with(&[UNIFIED, ("proc/self/cgroup", "0::/\n"), ("cg/memory.max", "max\n")]), None);
        assert_eq!(room_with(&[]), None);
    }
}
