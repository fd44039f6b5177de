//! Talks to the command that started the application.
//!
//! Each request has a connection of its own, so the application may fork, or close its files, at any time. If
//! the command has gone, requests fail and the driver's own code stays in use.

use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::sync::LazyLock;

use crate::wire::{self, Offer, Program, Request};

unsafe extern "C" {
    safe fn geteuid() -> u32;
}

static SOCKET: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    // This hook is the library's own. The application's standard error is not ours to write to.
    std::panic::set_hook(Box::new(|panic| tell_problem("the layer", &panic.to_string())));
    std::env::var_os(wire::SOCKET).map(PathBuf::from)
});

pub static TUNES: LazyLock<bool> =
    LazyLock::new(|| std::env::var_os(wire::TUNES).is_some_and(|it| it == "1"));

pub fn ask(request: &Request) -> Option<Vec<Offer>> {
    let path = SOCKET.as_ref()?;
    // Once the command has ended, another user could put a socket there and hand out code.
    path.parent()?.symlink_metadata().ok().filter(|it| it.uid() == geteuid())?;
    let stream = UnixStream::connect(path).ok()?;
    wire::send(&stream, request).ok()?;
    wire::receive(&stream).ok()
}

/// Returns an offer for each program.
pub fn offers(programs: Vec<Program>) -> Option<(Vec<Program>, Vec<Offer>)> {
    let request = Request { programs, ..Request::default() };
    let offers = ask(&request).filter(|it| it.len() == request.programs.len())?;
    Some((request.programs, offers))
}

pub fn tell_problem(device: &str, cause: &str) {
    ask(&Request { problems: vec![format!("{device}: {cause}")], ..Request::default() });
}

pub fn tell_loaded(loaded: Vec<u64>) {
    ask(&Request { loaded, ..Request::default() });
}
