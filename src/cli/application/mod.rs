//! The commands that work inside an application: `run`, `tune`, and `cache` for what they store.
//!
//! The command starts the application (`process`) with the layer in it, and stays beside it. The layer sends each
//! program binary over a socket (`session`). The command makes its versions (`versions`), or finds them in the
//! cache (`cache`, `entry`), and sends them back. Under `tune` the layer also sends the time of each launch. At
//! the end the times are compared (`times`), the winners are stored (`winners`), and both are shown (`results`).

mod arguments;
mod cache;
mod entry;
mod manage;
mod process;
mod results;
mod session;
mod times;
mod versions;
mod winners;
// Each side leaves some of this unused.
#[allow(dead_code)]
#[path = "../../../layer/wire.rs"]
mod wire;

use std::env;
use std::ffi::{OsStr, OsString};
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use tempfile::TempDir;

use super::messages::tell;
use arguments::Application;
pub use arguments::{CacheArguments, RunArguments, TuneArguments};
use cache::Cache;
pub use manage::manage_cache;
use process::Signals;
use session::Session;
use versions::{Purpose, Settings};

/// Beyond this many problems, only their number is told.
const MOST_PROBLEMS: usize = 20;

type Variables = Vec<(&'static str, OsString)>;

pub fn run(arguments: &RunArguments) -> ExitCode {
    let RunArguments { winners_only, objective, application } = arguments;
    let purpose = if *winners_only { Purpose::RunWinners } else { Purpose::Run(*objective) };
    accompany(application, purpose, Session::summary)
}

pub fn tune(TuneArguments { json, application }: &TuneArguments) -> ExitCode {
    accompany(application, Purpose::Tune, |session| results::conclude(session, json.as_deref()))
}

/// Runs the application to its end, and then prints the lines from `conclude` and the problems.
fn accompany(
    application: &Application,
    purpose: Purpose,
    conclude: impl FnOnce(&Session) -> Vec<String>,
) -> ExitCode {
    // This comes before any thread starts, as each inherits the blocked signals.
    let signals = Signals::block();
    let settings =
        Settings { purpose, renames: !application.no_rename, effort: application.effort };
    let served = serve(application, settings);
    let variables = served.as_ref().map_or(&[][..], |it| &it.variables);
    let ending = match signals.and_then(|it| it.run(&application.command, variables)) {
        Ok(ending) => ending,
        Err(error) => return process::cannot_start(&application.command[0], error),
    };
    let (lines, problems) = match served {
        Ok(Served { session, .. }) => (conclude(&session), session.problems()),
        Err(cause) => (Vec::new(), vec![format!("the application ran as it is, because {cause}")]),
    };
    lines.iter().filter(|_| !application.quiet).for_each(|line| tell(line));
    problems.iter().take(MOST_PROBLEMS).for_each(|it| tell(&format!("gensched: warning: {it}")));
    if problems.len() > MOST_PROBLEMS {
        tell(&format!("gensched: warning: and {} more", problems.len() - MOST_PROBLEMS));
    }
    ending.pass_on()
}

/// A session that answers the layer.
struct Served {
    session: Arc<Session>,
    /// The environment variables that bring the layer into an application, and lead it to the session.
    variables: Variables,
    /// The socket is in here, where no other user can reach it.
    _folder: TempDir,
}

fn serve(application: &Application, settings: Settings) -> Result<Served, String> {
    let folder = tempfile::Builder::new()
        .prefix("gensched-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir();
    let folder = folder.map_err(|error| format!("there is no temporary folder: {error}"))?;
    let temporary = || Cache::open(folder.path(), u64::MAX);
    let lasting = application.folder.path().and_then(|it| Cache::open(&it, application.cache_size));
    let problem = lasting.as_ref().err().map(|cause| format!("nothing is stored, because {cause}"));
    let cache = lasting.or_else(|_| temporary())?;
    let layer = cache.layer().ok().filter(|it| fits_in_lists(it));
    let layer = layer.map_or_else(|| temporary()?.layer(), Ok)?;
    if !fits_in_lists(&layer) {
        return Err(format!("the path {} has a space or a colon; set TMPDIR", layer.display()));
    }
    let socket = folder.path().join("socket");
    let listener = UnixListener::bind(&socket).map_err(|error| cache::failure(&socket, error))?;
    let threads =
        rayon::ThreadPoolBuilder::new().num_threads(application.jobs.map_or(0, usize::from));
    threads.build_global().map_err(|error| format!("no threads start: {error}"))?;
    let session = Session::start(listener, cache, settings)?;
    problem.into_iter().for_each(|it| session.note_problem(it));
    // The first of the OpenCL layers is the nearest to the driver, so any others see the application's own calls.
    let variables = vec![
        (wire::SOCKET, socket.into()),
        (wire::TUNES, if settings.purpose == Purpose::Tune { "1" } else { "0" }.into()),
        in_front("OPENCL_LAYERS", layer.as_ref()),
        in_front("LD_PRELOAD", layer.as_ref()),
        // AddressSanitizer otherwise stops an application that has a library preloaded.
        in_front("ASAN_OPTIONS", "verify_asan_link_order=0".as_ref()),
    ];
    Ok(Served { session, variables, _folder: folder })
}

/// Says whether a path can be an item of `LD_PRELOAD`, which has no way to quote.
fn fits_in_lists(path: &Path) -> bool {
    !path.to_string_lossy().contains([' ', ':', '$'])
}

/// Returns a variable whose value is a list, with `item` put before the items that it has.
fn in_front(name: &'static str, item: &OsStr) -> (&'static str, OsString) {
    let old = env::var_os(name).filter(|it| !it.is_empty());
    (name, [item].into_iter().chain(old.as_deref()).collect::<Vec<_>>().join(":".as_ref()))
}
