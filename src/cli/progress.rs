//! A progress bar that appears only on a terminal, and only once a run proves to be long.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_millis(700);

/// Runs `work` with a bar that counts to `total`.
pub fn with_progress<T>(total: usize, is_wanted: bool, work: impl FnOnce(&ProgressBar) -> T) -> T {
    let bar = &ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::hidden());
    if !is_wanted || !std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        return work(bar);
    }
    if let Ok(style) =
        ProgressStyle::with_template("{spinner} {wide_bar} {pos}/{len} kernels, {elapsed}")
    {
        bar.set_style(style);
    }
    let (finished, watcher) = channel::<()>();
    let result = std::thread::scope(|scope| {
        scope.spawn(move || {
            if watcher.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(120));
            }
        });
        let _until_done = finished;
        work(bar)
    });
    bar.finish_and_clear();
    result
}
