//! The memory that this process may still take: the least of what each of its limits leaves.

use std::fs;
use std::path::Path;

use sysinfo::System;

/// Nine tenths of what is free, or of what is `granted` if that is less, in bytes.
pub(super) fn free(granted: Option<u64>) -> u64 {
    const WHEN_UNKNOWN: u64 = 4 << 30;
    let mut system = System::new();
    system.refresh_memory();
    let own_cgroups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    let limits = [
        Some(system.available_memory()).filter(|&bytes| bytes > 0),
        cgroup_room(Path::new("/sys/fs/cgroup"), &own_cgroups),
        address_space_limit(),
        granted,
    ];
    limits.into_iter().flatten().min().map_or(WHEN_UNKNOWN, |bytes| bytes / 10 * 9)
}

/// What `ulimit -v` allows on Linux, less room for the program and its threads' stacks and heaps.
fn address_space_limit() -> Option<u64> {
    let limits = fs::read_to_string("/proc/self/limits").ok()?;
    let line = limits.lines().find_map(|line| line.strip_prefix("Max address space"))?;
    let bytes: u64 = line.split_whitespace().next()?.parse().ok()?;
    Some(bytes - (bytes / 2).min(256 << 20))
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

/// The least room in the groups that `/proc/self/cgroup` lists and in those above them, where Slurm
/// and systemd put their limits. A container sees only its own group, as the topmost.
fn cgroup_room(mount: &Path, own_cgroups: &str) -> Option<u64> {
    let room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let files = match controllers {
            "" => VERSION_2,
            _ if controllers.split(',').any(|name| name == "memory") => VERSION_1,
            _ => return None,
        };
        let groups = Path::new(group.trim_start_matches('/')).ancestors();
        groups.filter_map(|group| files.room(&mount.join(files.hierarchy).join(group))).min()
    };
    own_cgroups.lines().filter_map(room).min()
}

impl CgroupFiles {
    fn room(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        let number = |file: &str| read(file).trim().parse::<u64>().ok();
        // Without a limit the file says `max`, or is absent.
        let limit = number(self.limit)?;
        let statistics = read("memory.stat");
        let lines = statistics.lines().filter_map(|line| line.split_once(' '));
        let cache = lines.filter(|(name, _)| self.cache.contains(name));
        let cache: u64 = cache.filter_map(|(_, bytes)| bytes.parse::<u64>().ok()).sum();
        Some(limit.saturating_sub(number(self.usage).unwrap_or(0).saturating_sub(cache)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(own_cgroups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{text}\n")).unwrap();
        }
        cgroup_room(mount.path(), own_cgroups)
    }

    #[test]
    fn a_limit_above_the_process_counts_less_what_is_used_and_is_no_cache() {
        let files = [
            ("slurm/memory.max", "5000"),
            ("slurm/job/memory.max", "1000"),
            ("slurm/job/memory.current", "900"),
            ("slurm/job/memory.stat", "anon 300\nfile 650\ninactive_file 400\nactive_file 200"),
            ("slurm/job/task/memory.max", "max"),
            ("other/memory.max", "10"),
        ];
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
        assert_eq!(room("5:cpu:/other\n4:memory:/job\n0::/\n", &files), Some(600));
        assert_eq!(room("4:memory:/docker/unseen\n", &files), Some(9000));
    }
}
