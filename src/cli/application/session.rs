//! Answers the layer for as long as the application runs, and remembers what it was told.

use std::collections::BTreeSet;
use std::os::unix::net::{UnixListener, UnixStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{env, thread};

use super::cache::{Cache, Shelf, failure};
use super::entry::{self, Entry, Program};
use super::times::Times;
use super::versions::{Purpose, Settings, prepare, unreadable};
use super::winners::Winners;
use super::wire::{self, Offer, Request};
use crate::report::count;
use crate::targets::intel::zebin::ASSEMBLER;

pub struct Session {
    pub cache: Cache,
    settings: Settings,
    /// All that an entry depends on, apart from its program and its winners.
    maker: String,
    assembler: String,
    seen: Mutex<Vec<Seen>>,
    problems: Mutex<BTreeSet<String>>,
}

/// A program that the application has built, however often.
pub struct Seen {
    /// The hash of the device and the binary.
    pub identity: blake3::Hash,
    key: blake3::Hash,
    pub program: Program,
    is_loaded: bool,
    /// The launches of each kernel.
    pub times: Vec<Times>,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn hash_of(parts: &[&[u8]]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize()
}

/// Returns words that change when a program's file is replaced.
fn stamp(program: &Path) -> Option<String> {
    let found = program.metadata().ok()?;
    Some(format!("{} bytes of {:?}", found.len(), found.modified().ok()?))
}

impl Session {
    pub fn start(
        listener: UnixListener,
        cache: Cache,
        settings: Settings,
    ) -> Result<Arc<Self>, String> {
        // Builds between two releases have the same version, but may schedule differently.
        let build = env::current_exe().ok().and_then(|it| stamp(&it));
        let maker = format!("{} {build:?} {settings:?}", env!("CARGO_PKG_VERSION"));
        let folders = env::var_os("PATH").unwrap_or_default();
        let assembler = env::split_paths(&folders)
            .find_map(|it| stamp(&it.join(ASSEMBLER)))
            .unwrap_or_default();
        let (seen, problems) = Default::default();
        let session = Arc::new(Self { cache, settings, maker, assembler, seen, problems });
        let (hooked, serving) = (session.clone(), session.clone());
        std::panic::set_hook(Box::new(move |panic| {
            hooked.note_problem(format!("a fault in gensched: {panic}"))
        }));
        let serve = move || {
            for stream in listener.incoming().flatten() {
                let session = serving.clone();
                // If there is no answer, the layer uses the driver's code.
                _ = thread::Builder::new().spawn(move || session.answer(&stream));
            }
        };
        thread::Builder::new()
            .spawn(serve)
            .map_err(|error| format!("no thread starts: {error}"))?;
        Ok(session)
    }

    pub fn note_problem(&self, problem: String) {
        locked(&self.problems).insert(problem);
    }

    pub fn problems(&self) -> Vec<String> {
        locked(&self.problems).iter().cloned().collect()
    }

    pub fn seen(&self) -> MutexGuard<'_, Vec<Seen>> {
        locked(&self.seen)
    }

    /// Returns the line that `run` prints at the end, if the application built any program.
    pub fn summary(&self) -> Vec<String> {
        let seen = self.seen();
        let total: usize = seen.iter().map(|it| it.program.kernels.len()).sum();
        let loaded = seen.iter().filter(|it| it.is_loaded).flat_map(|it| &it.program.kernels);
        let changed: Vec<_> = loaded.filter(|it| !it.versions.is_empty()).collect();
        let tuned = changed.iter().filter(|it| it.is_tuned).count();
        Vec::from_iter((total > 0).then(|| {
            let (kernels, programs) = (count(total, "kernel"), count(seen.len(), "program"));
            format!(
                "gensched: new code for {} of {kernels} in {programs}, {tuned} of them tuned",
                changed.len()
            )
        }))
    }

    fn answer(&self, stream: &UnixStream) -> std::io::Result<()> {
        let Request { programs, problems, loaded, launches } = wire::receive(stream)?;
        locked(&self.problems).extend(problems);
        let mut seen = self.seen();
        for number in loaded {
            seen.get_mut(number as usize).into_iter().for_each(|it| it.is_loaded = true);
        }
        for launch in launches {
            let program = seen.get_mut(launch.program as usize);
            program
                .and_then(|it| it.times.get_mut(launch.kernel as usize))
                .into_iter()
                .for_each(|it| it.add(&launch));
        }
        drop(seen);
        let offers =
            catch_unwind(AssertUnwindSafe(|| programs.iter().map(|it| self.offer(it)).collect()));
        wire::send(stream, &offers.unwrap_or_else(|_| Vec::<Offer>::new()))
    }

    fn offer(&self, wire::Program { device, binary }: &wire::Program) -> Offer {
        let (identity, tunes) =
            (hash_of(&[device.as_bytes(), binary]), self.settings.purpose == Purpose::Tune);
        let winners_path = self.cache.path(Shelf::Winners, &identity);
        let winners = (!tunes).then(|| Winners::read(&winners_path)).flatten().and_then(|bytes| {
            bytes.map_err(|cause| self.note_problem(failure(&winners_path, cause))).ok()
        });
        let key = hash_of(&[
            entry::FORMAT,
            self.maker.as_bytes(),
            identity.as_bytes(),
            winners.as_deref().unwrap_or_default(),
        ]);
        let Entry { program, binaries } = self.stored(&key).unwrap_or_else(|| {
            let winners = winners.map(|it| Winners::from_bytes(&it)).transpose();
            let made = prepare(
                device,
                binary,
                self.settings,
                winners.as_ref().ok().and_then(Option::as_ref),
            );
            let made = made.map(|mut entry| {
                entry
                    .program
                    .problems
                    .extend(winners.err().map(|cause| failure(&winners_path, cause)));
                self.store(&key, entry)
            });
            made.unwrap_or_else(|error| {
                let program =
                    Program { problems: vec![unreadable(device, &error)], ..Program::default() };
                Entry { program, binaries: Vec::new() }
            })
        });
        locked(&self.problems).extend(program.problems.iter().cloned());
        let kernels =
            program.kernels.iter().filter(|it| tunes || !it.versions.is_empty()).map(|it| {
                wire::Kernel {
                    name: it.name.clone(),
                    versions: it.versions.iter().map(|it| it.number).collect(),
                }
            });
        let (kernels, variable_bytes) = (kernels.collect(), program.variable_bytes);
        let mut seen = self.seen();
        let is_same =
            |it: &Seen| it.key == key && it.program.kernels.len() == program.kernels.len();
        let number = seen.iter().position(is_same).unwrap_or(seen.len());
        if number == seen.len() {
            let times = program.kernels.iter().map(|_| Times::default()).collect();
            seen.push(Seen { identity, key, program, is_loaded: false, times });
        }
        Offer { number: number as u64, binaries, kernels, variable_bytes }
    }

    fn stored(&self, key: &blake3::Hash) -> Option<Entry> {
        let path = self.cache.path(Shelf::Programs, key);
        let entry = Entry::from_bytes(&Cache::read(&path)?);
        let entry = entry
            .filter(|it| it.program.problems.is_empty() || it.program.assembler == self.assembler);
        match entry {
            Some(_) => Cache::touch(&path),
            None => _ = std::fs::remove_file(path),
        }
        entry
    }

    fn store(&self, key: &blake3::Hash, mut entry: Entry) -> Entry {
        entry.program.assembler.clone_from(&self.assembler);
        if let Err(cause) =
            self.cache.write(&self.cache.path(Shelf::Programs, key), &entry.to_bytes())
        {
            self.note_problem(format!("a program is not stored: {cause}"));
        }
        entry
    }
}
