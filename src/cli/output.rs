//! Writes results: whole, or not at all.

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::input::is_standard_stream;
use super::messages::Failure;

static PIPE_WAS_CLOSED: AtomicBool = AtomicBool::new(false);

/// A reader that has gone away is not an error.
pub fn print(text: &str) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            PIPE_WAS_CLOSED.store(true, Ordering::Relaxed)
        }
        outcome => outcome.map_err(|error| Failure::at(Path::new("<stdout>"), error))?,
    }
    Ok(())
}

pub fn pipe_was_closed() -> bool {
    PIPE_WAS_CLOSED.load(Ordering::Relaxed)
}

/// For output that is not a kernel, and so must not take the place of one.
pub fn refuse_to_overwrite<'a>(
    path: &Path,
    kernels: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<(), Failure> {
    let resolve = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    let target = resolve(path)
        .filter(|target| !is_standard_stream(path) && (target.is_file() || !target.exists()));
    match target.is_some() && kernels.into_iter().any(|kernel| resolve(kernel) == target) {
        true => {
            Err(Failure::at(path, "writing this would overwrite a kernel; choose another name"))
        }
        false => Ok(()),
    }
}

/// To standard output if there is no path.
pub fn write(path: Option<&Path>, text: &str) -> Result<(), Failure> {
    match path.filter(|path| !is_standard_stream(path)) {
        Some(path) => {
            replace(path, text).map_err(|error| Failure::at(path, format!("cannot write: {error}")))
        }
        None => print(text),
    }
}

/// The old file stays as it was until the new one is complete.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    // Write through a symbolic link, not over it.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    fs::create_dir_all(folder)?;
    // Unlike the default, `create_new` gives the permissions of any new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
        file.as_file().sync_data()?;
    }
    file.persist(&target).map(drop).map_err(|error| error.error)
}

/// Where each input's result goes.
pub fn destinations(
    inputs: &[PathBuf],
    output: Option<&Path>,
) -> Result<Vec<Option<PathBuf>>, Failure> {
    let Some(output) = output.filter(|path| !is_standard_stream(path)) else {
        return Ok(vec![None; inputs.len()]);
    };
    let ends_in_separator = output.to_string_lossy().ends_with(std::path::is_separator);
    if inputs.len() == 1 && !output.is_dir() && !ends_in_separator {
        return Ok(vec![Some(output.to_owned())]);
    } else if output.exists() && !output.is_dir() {
        return Err(Failure::at(output, "several inputs need a folder to be written to"));
    }
    let mut taken = HashSet::new();
    let destination = |input: &PathBuf| {
        let name = input.file_name().filter(|_| !is_standard_stream(input));
        let path = output
            .join(name.ok_or_else(|| Failure::at(input, "it has no name to keep in the folder"))?);
        match taken.insert(path.clone()) {
            true => Ok(Some(path)),
            false => {
                Err(Failure::at(&path, "two inputs have this name, and one result would be lost"))
            }
        }
    };
    inputs.iter().map(destination).collect()
}
