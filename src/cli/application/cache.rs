//! Keeps the files of the cache: privately, whole, and within a size.
//!
//! A file is written under a temporary name and then renamed, so other processes see all of it or none.

use std::fs::{self, DirBuilder, File, Metadata};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use nix::fcntl::{Flock, FlockArg};
use nix::sys::statvfs::{FsFlags, statvfs};
use nix::unistd::{getegid, geteuid};

const LAYER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libgensched_layer.so"));
const TEMPORARY: &str = ".unfinished-";
const GROUP_WRITES: u32 = 0o020;
const OTHERS_WRITE: u32 = 0o002;
/// In a folder with this bit, only a file's owner can remove or rename it.
const STICKY: u32 = 0o1000;

/// One of the cache's folders.
#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Programs,
    /// The results of `tune`. They cannot be made again, so they are never removed to make room.
    Winners,
    Layers,
}

impl Shelf {
    pub const ALL: [Self; 3] = [Self::Programs, Self::Winners, Self::Layers];

    fn folder(self) -> &'static str {
        ["programs", "winners", "layers"][self as usize]
    }

    fn extension(self) -> &'static str {
        ["entry", "json", "so"][self as usize]
    }
}

pub struct Cache {
    pub root: PathBuf,
    most_bytes: u64,
}

pub struct Stored {
    pub path: PathBuf,
    pub bytes: u64,
    used: Option<SystemTime>,
}

pub fn failure(path: &Path, cause: impl std::fmt::Display) -> String {
    format!("{}: {cause}", path.display())
}

fn is_private(it: &Metadata) -> bool {
    it.uid() == geteuid().as_raw() && it.mode() & (GROUP_WRITES | OTHERS_WRITE) == 0
}

/// Says whether another user could replace a folder that is in this one.
fn is_open_to_others(it: &Metadata) -> bool {
    let writers =
        if it.gid() == getegid().as_raw() { OTHERS_WRITE } else { GROUP_WRITES | OTHERS_WRITE };
    ![0, geteuid().as_raw()].contains(&it.uid())
        || (it.mode() & writers != 0 && it.mode() & STICKY == 0)
}

impl Cache {
    /// Creates the folders that are missing. The cache holds code that applications will run, so it refuses
    /// folders that another user can write to.
    pub fn open(root: &Path, most_bytes: u64) -> Result<Self, String> {
        let root = std::path::absolute(root).map_err(|error| failure(root, error))?;
        let shelves = Shelf::ALL.map(|it| root.join(it.folder()));
        for folder in [&root].into_iter().chain(&shelves) {
            let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
            let found =
                made.and_then(|()| folder.metadata()).map_err(|error| failure(folder, error))?;
            if if *folder == root { is_open_to_others(&found) } else { !is_private(&found) } {
                return Err(failure(folder, "other users can write to it"));
            }
        }
        Ok(Self { root, most_bytes })
    }

    pub fn path(&self, shelf: Shelf, key: &blake3::Hash) -> PathBuf {
        self.root.join(shelf.folder()).join(key.to_hex().as_str()).with_extension(shelf.extension())
    }

    /// Returns the content of a file, if it is there and is this user's alone.
    pub fn read(path: &Path) -> Option<Vec<u8>> {
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.metadata().ok().filter(is_private)?;
        file.read_to_end(&mut bytes).ok().map(|_| bytes)
    }

    /// Records that a file has been used, so that others are removed before it.
    pub fn touch(path: &Path) {
        _ = File::open(path).and_then(|it| it.set_modified(SystemTime::now()));
    }

    /// Stores a file, after it has removed those that were used longest ago to make room.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), String> {
        let size = |files: &[Stored]| {
            files.iter().filter(|it| it.path != path).map(|it| it.bytes).sum::<u64>()
        };
        let kept = size(&self.files(Shelf::Winners)) + bytes.len() as u64;
        let Some(room) = self.most_bytes.checked_sub(kept) else {
            return Err(failure(&self.root, "the cache has no room; raise --cache-size"));
        };
        let mut removable = self.files(Shelf::Programs);
        removable.extend(self.files(Shelf::Layers));
        removable.sort_by_key(|it| std::cmp::Reverse(it.used));
        let mut held = size(&removable);
        while let Some(oldest) = removable.pop_if(|_| held > room) {
            held -= size(std::slice::from_ref(&oldest));
            _ = fs::remove_file(oldest.path);
        }
        self.replace(path, bytes).map_err(|error| failure(&self.root, error))
    }

    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // What a killed process leaves here is in time removed like any entry.
        let folder = self.root.join(Shelf::Programs.folder());
        let mut file = tempfile::Builder::new().prefix(TEMPORARY).tempfile_in(folder)?;
        file.write_all(bytes)?;
        if path.parent().is_some_and(|it| it.ends_with(Shelf::Winners.folder())) {
            file.as_file().sync_data()?;
        }
        Ok(file.persist(path).map(drop)?)
    }

    /// Lists a shelf's files, but for this build's own layer, which a running application may need at any time.
    pub fn files(&self, shelf: Shelf) -> Vec<Stored> {
        let own_layer = (shelf == Shelf::Layers).then(|| self.layer_path());
        let stored = |entry: fs::DirEntry| {
            let (path, found) = (entry.path(), entry.metadata().ok()?);
            let name = path.file_stem()?.to_str()?;
            let is_ours = name.starts_with(TEMPORARY)
                || blake3::Hash::from_hex(name).is_ok_and(|key| self.path(shelf, &key) == path);
            (is_ours && own_layer.as_ref() != Some(&path)).then(|| Stored {
                path,
                bytes: found.len(),
                used: found.modified().ok(),
            })
        };
        let entries = fs::read_dir(self.root.join(shelf.folder())).into_iter().flatten().flatten();
        entries.filter_map(stored).collect()
    }

    /// Keeps other processes from changing the winners until the result is dropped.
    pub fn lock_winners(&self) -> Option<Flock<File>> {
        Flock::lock(
            File::open(self.root.join(Shelf::Winners.folder())).ok()?,
            FlockArg::LockExclusive,
        )
        .ok()
    }

    fn layer_path(&self) -> PathBuf {
        self.path(Shelf::Layers, &blake3::hash(LAYER))
    }

    /// Returns the path of the layer's library, which it writes if need be.
    pub fn layer(&self) -> Result<PathBuf, String> {
        let path = self.layer_path();
        if statvfs(&self.root).is_ok_and(|it| it.flags().contains(FsFlags::ST_NOEXEC)) {
            return Err(failure(&self.root, "its file system lets no library be loaded"));
        } else if Self::read(&path).as_deref() != Some(LAYER) {
            self.replace(&path, LAYER).map_err(|error| failure(&self.root, error))?;
        }
        Self::touch(&path);
        Ok(path)
    }
}
