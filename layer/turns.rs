//! Decides which version of a kernel each launch gets under `gensched tune`, and sends the times to the command.
//!
//! The launches of one kernel and size come in rounds. Each round gives every version one turn, in a new random
//! order, so that neither drift nor a pattern in the application's work can favour a version.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::wire::{Launch, Request};
use crate::{link, locked};

/// Times are sent once the oldest has waited this long, so that few are lost if the application is killed.
const PATIENCE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct Round {
    number: u64,
    /// The versions that have not had their turn yet.
    waiting: Vec<u64>,
}

/// The present round for each program, kernel and size.
static ROUNDS: Mutex<BTreeMap<[u64; 3], Round>> = Mutex::new(BTreeMap::new());
/// The launches that have not been sent, and the time of the latest sending.
static UNSENT: Mutex<(Vec<Launch>, Option<Instant>)> = Mutex::new((Vec::new(), None));

fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

/// Returns the next launch of a kernel, without its time. Version 0 takes turns with `versions`.
pub fn next(program: u64, kernel: u64, size: impl Hash, versions: &[u64]) -> Launch {
    let mut hasher = DefaultHasher::new();
    size.hash(&mut hasher);
    let (size, mut rounds) = (hasher.finish(), locked(&ROUNDS));
    let round = rounds.entry([program, kernel, size]).or_default();
    if round.waiting.is_empty() {
        round.number = random();
        round.waiting.extend([0].iter().chain(versions));
    }
    let version = round.waiting.swap_remove(random() as usize % round.waiting.len());
    Launch { program, kernel, size, round: round.number, version, nanoseconds: 0 }
}

/// Takes timed launches. They are sent now if this may be the last chance, and else in their own time.
pub fn report(timed: Vec<Launch>, is_last_chance: bool) {
    let launches = {
        let (unsent, sent_at) = &mut *locked(&UNSENT);
        unsent.extend(timed);
        if unsent.is_empty()
            || !(is_last_chance || sent_at.is_none_or(|it| it.elapsed() > PATIENCE))
        {
            return;
        }
        *sent_at = Some(Instant::now());
        std::mem::take(unsent)
    };
    link::ask(&Request { launches, ..Request::default() });
}

/// Has `work` called when this process exits, but not when a forked copy of it does. Handlers run in the reverse
/// of their order, so one that is added after the driver has started runs before the driver shuts down.
pub fn at_exit(work: fn()) {
    /// The process that asked for the work, and the work.
    type Asked = (u32, fn());
    static WORK: Mutex<Vec<Asked>> = Mutex::new(Vec::new());
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn handler() {
        let latest = WORK.try_lock().ok().and_then(|mut it| it.pop());
        crate::guarded(|| latest.filter(|it| it.0 == std::process::id()).map(|it| it.1()));
    }
    locked(&WORK).push((std::process::id(), work));
    atexit(handler);
}
