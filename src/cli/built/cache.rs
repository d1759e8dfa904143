//! Folders of build results, which any number of processes may share.
//!
//! An entry is filled under another name, sealed with a checksum of its files and then renamed.
//! So a reader needs no lock, and takes whatever has no fitting seal for absent.

use super::notice::Notice;
use super::place::{cache_folder, make_private, ADVICE};
use bnfkiln::console::Failure;
use rustc_hash::FxHasher;
use std::cmp::Reverse;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// Past this many bytes, the entries that have gone unused for longest are removed.
const LARGEST: u64 = 512 << 20;
/// Another process may be about to use an entry that it has found within this time.
const IN_USE: Duration = Duration::from_secs(60);
const SEAL: &str = "seal";
const UNFINISHED: &str = "unfinished";
const KINDS: [&str; 5] = ["library", "jobs", "code", "program", UNFINISHED];

pub struct Cache {
    folder: PathBuf,
}

/// The name of an entry, of one of the `KINDS`.
pub fn key(kind: &str, contents: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    format!("{kind}-{:016x}", hasher.finish())
}

impl Cache {
    pub fn open() -> Result<Cache, Failure> {
        let mut cache = Cache { folder: cache_folder()? };
        make_private(&cache.folder).map_err(|error| cache.failure(error))?;
        cache.folder = std::path::absolute(&cache.folder).map_err(|error| cache.failure(error))?;
        Ok(cache)
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn failure(&self, error: io::Error) -> Failure {
        Failure::new(format!(
            "cannot use the cache in {}: {error}; {ADVICE}",
            self.folder.display()
        ))
    }

    pub fn find(&self, key: &str) -> Option<PathBuf> {
        let entry = self.folder.join(key);
        (fs::read_to_string(entry.join(SEAL)).ok()? == checksum(&entry).ok()?).then(|| {
            // A cache that cannot be written to can still be used.
            let _ = File::options()
                .write(true)
                .open(entry.join(SEAL))
                .and_then(|seal| seal.set_modified(SystemTime::now()));
            entry
        })
    }

    /// The checksum of an entry that was found or made.
    pub fn seal_of(&self, entry: &Path) -> Result<String, Failure> {
        fs::read_to_string(entry.join(SEAL)).map_err(|error| self.failure(error))
    }

    /// Lets `fill` write the entry's files, unless another process has just done so.
    pub fn make(
        &self,
        key: &str,
        fill: impl FnOnce(&Path) -> Result<(), Failure>,
    ) -> Result<PathBuf, Failure> {
        let failure = |error| self.failure(error);
        let lock = File::create(self.folder.join("lock")).map_err(failure)?;
        if lock.try_lock().is_err() {
            Notice::during("waiting for another bnfkiln to finish a build", || lock.lock())
                .map_err(failure)?;
        }
        if let Some(entry) = self.find(key) {
            return Ok(entry);
        }
        self.trim(LARGEST).map_err(failure)?;
        // The `rustc` of a process that was killed may still be writing to that one's folder.
        let entry = self.folder.join(key);
        let unfinished = self.folder.join(format!("{UNFINISHED}-{}", std::process::id()));
        fs::create_dir(&unfinished).map_err(failure)?;
        fill(&unfinished)?;
        checksum(&unfinished)
            .and_then(|sum| fs::write(unfinished.join(SEAL), sum))
            .map_err(failure)?;
        remove(&entry);
        fs::rename(&unfinished, &entry).map_err(failure)?;
        Ok(entry)
    }

    /// The caller has the lock, so whatever is unfinished has been given up.
    fn trim(&self, largest: u64) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.folder)? {
            let (path, name) = entry.map(|entry| (entry.path(), entry.file_name()))?;
            // Whatever else has come to lie here is not ours to remove.
            let kind = name
                .to_str()
                .and_then(|name| name.split_once('-'))
                .filter(|parts| u64::from_str_radix(parts.1, 16).is_ok());
            let Some((kind, _)) = kind.filter(|(kind, _)| KINDS.contains(kind)) else { continue };
            match fs::metadata(path.join(SEAL)).and_then(|seal| seal.modified()) {
                Ok(used) if kind != UNFINISHED => entries.push((Reverse(used), path)),
                _ => remove(&path),
            }
        }
        entries.sort();
        let mut size = 0;
        for (Reverse(used), entry) in entries {
            size += files_in(&entry)
                .unwrap_or_default()
                .iter()
                .filter_map(|file| Some(fs::metadata(file).ok()?.len()))
                .sum::<u64>();
            if size > largest && !used.elapsed().is_ok_and(|idle| idle < IN_USE) {
                remove(&entry);
            }
        }
        Ok(())
    }
}

/// What stays is found out by the next step.
fn remove(path: &Path) {
    let _ = fs::remove_dir_all(path).or_else(|_| fs::remove_file(path));
}

/// At any depth, in order.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.extend(if entry.file_type()?.is_dir() {
            files_in(&entry.path())?
        } else {
            vec![entry.path()]
        });
    }
    files.sort();
    Ok(files)
}

fn checksum(entry: &Path) -> io::Result<String> {
    let mut hasher = FxHasher::default();
    for file in files_in(entry)?.iter().filter(|&file| *file != entry.join(SEAL)) {
        (file.file_name(), fs::read(file)?).hash(&mut hasher);
        #[cfg(unix)]
        (std::os::unix::fs::MetadataExt::mode(&fs::metadata(file)?) & 0o100).hash(&mut hasher);
    }
    Ok(hasher.finish().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make(cache: &Cache, key: &str, idle: u64) -> PathBuf {
        let entry = cache
            .make(key, |folder| fs::write(folder.join("file"), [0; 1000]).map_err(Failure::new))
            .unwrap();
        let seal = File::options().write(true).open(entry.join(SEAL)).unwrap();
        seal.set_modified(SystemTime::now() - Duration::from_secs(idle)).unwrap();
        entry
    }

    #[test]
    fn the_entries_unused_for_longest_go_first_and_none_that_is_in_use_or_not_ours() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned() };
        let entries = [
            ("code-f", 400),
            ("code-3", 300),
            ("code-2", 200),
            ("code-0", 0),
            ("code-of-mine", 900),
        ]
        .map(|(key, idle)| make(&cache, key, idle));
        cache.find("code-f").unwrap();
        cache.trim(3500).unwrap();
        assert_eq!(entries.each_ref().map(|entry| entry.exists()), [true, false, true, true, true]);
        cache.trim(0).unwrap();
        assert_eq!(entries.map(|entry| entry.exists()), [true, false, false, true, true]);
    }

    #[test]
    fn a_failed_entry_is_never_found_and_is_cleared_by_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache { folder: folder.path().to_owned() };
        assert!(cache.make("failed", |_| Err(Failure::new("stopped"))).is_err());
        assert_eq!(cache.find("failed"), None);
        make(&cache, "next", 0);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), ["lock", "next"].len());
    }
}
