//! The memory that Linux's control groups leave to this process.
//!
//! `sysinfo` cannot answer this. It reads only the topmost group, whereas Slurm and systemd put
//! their limits on groups further down, and it counts cached files as used.

use std::fs;
use std::path::Path;

/// The bytes that this process may still take, or `None` if none of its groups has a limit.
pub(super) fn free_memory() -> Option<u64> {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    least_room(Path::new("/sys/fs/cgroup"), &memberships)
}

/// The names that one version of Linux's control groups gives to a group's memory.
struct CgroupFiles {
    /// The folder of the hierarchy, within the one where all are mounted.
    hierarchy: &'static str,
    limit: &'static str,
    usage: &'static str,
    /// The lines of `memory.stat` for cached files, which count as used but are given up on demand.
    cache: [&'static str; 2],
}

const VERSION_1: CgroupFiles = CgroupFiles {
    hierarchy: "memory",
    limit: "memory.limit_in_bytes",
    usage: "memory.usage_in_bytes",
    cache: ["total_active_file", "total_inactive_file"],
};

const VERSION_2: CgroupFiles = CgroupFiles {
    hierarchy: "",
    limit: "memory.max",
    usage: "memory.current",
    cache: ["active_file", "inactive_file"],
};

/// The least room in the groups that `memberships`, the text of `/proc/self/cgroup`, lists.
fn least_room(mount: &Path, memberships: &str) -> Option<u64> {
    memberships.lines().filter_map(|line| room_in_hierarchy(mount, line)).min()
}

/// The least room in the group that a line `number:controllers:group` names, and in the groups
/// above it. A container sees only its own group, as the topmost.
fn room_in_hierarchy(mount: &Path, membership: &str) -> Option<u64> {
    let (_number, rest) = membership.split_once(':')?;
    let (controllers, group) = rest.split_once(':')?;
    let files = if controllers.is_empty() {
        VERSION_2
    } else if controllers.split(',').any(|name| name == "memory") {
        VERSION_1
    } else {
        return None;
    };
    let hierarchy = mount.join(files.hierarchy);
    let groups = Path::new(group.trim_start_matches('/')).ancestors();
    groups.filter_map(|group| files.room(&hierarchy.join(group))).min()
}

impl CgroupFiles {
    /// The limit of the group in this folder, less what it uses. It is `None` if the group has no
    /// limit.
    fn room(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        // Without a limit the file says `max`, or is absent.
        let limit: u64 = read(self.limit).trim().parse().ok()?;
        let usage: u64 = read(self.usage).trim().parse().unwrap_or(0);

        let mut cached_bytes = 0;
        for line in read("memory.stat").lines() {
            if let Some((name, bytes)) = line.split_once(' ')
                && self.cache.contains(&name)
            {
                cached_bytes += bytes.parse::<u64>().unwrap_or(0);
            }
        }
        Some(limit.saturating_sub(usage.saturating_sub(cached_bytes)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(memberships: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        least_room(mount.path(), memberships)
    }

    #[test]
    fn a_parent_groups_limit_counts_and_cached_files_are_free() {
        let files = [
            ("slurm/memory.max", "5000"),
            ("slurm/job/memory.max", "1000"),
            ("slurm/job/memory.current", "900"),
            ("slurm/job/memory.stat", "anon 300\nfile 650\ninactive_file 400\nactive_file 200"),
            ("slurm/job/task/memory.max", "max"),
            ("other/memory.max", "10"),
        ];
        // The job may have 1000 bytes and uses 900, of which 400 + 200 are cached files.
        assert_eq!(room("0::/slurm/job/task\n", &files), Some(700));
        assert_eq!(room("0::/\n", &files), None);
    }

    #[test]
    fn version_1_is_read_from_its_own_hierarchy_also_in_a_container() {
        let files = [
            ("memory/memory.limit_in_bytes", "9000"),
            ("memory/job/memory.limit_in_bytes", "1000"),
            ("memory/job/memory.usage_in_bytes", "500"),
            ("memory/job/memory.stat", "inactive_file 1\ntotal_inactive_file 100"),
        ];
        // The job may have 1000 bytes and uses 500, of which 100 are cached files.
        assert_eq!(room("5:cpu:/other\n4:memory:/job\n0::/\n", &files), Some(600));
        assert_eq!(room("4:memory:/docker/unseen\n", &files), Some(9000));
    }
}
