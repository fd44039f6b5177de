//! The stored results of `tune`: one JSON file for each program and device.
//!
//! A winner is stored as its assembly, and not as the options that made it, so that a later release still loads the
//! very code that was measured.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cache::Cache;
use super::entry::Code;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Winners {
    format: u32,
    pub device: String,
    /// Each kernel that has been timed, by its name. One without a winner keeps the driver's code.
    pub kernels: BTreeMap<String, Option<Winner>>,
}

#[derive(Serialize, Deserialize)]
pub struct Winner {
    pub version: String,
    /// The measured change of its time, as a share of the driver's.
    pub change: f64,
    pub code: Vec<Code>,
}

pub enum Unusable {
    Damaged(serde_json::Error),
    /// A later release wrote the file, in this format. It must be left as it is.
    Newer(u32),
    /// The file cannot be read, or others can write it. It must be left as it is too.
    Untrusted,
}

impl std::fmt::Display for Unusable {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Damaged(error) => {
                write!(out, "these tuning results are damaged, and not used: {error}")
            }
            Self::Untrusted => write!(
                out,
                "these tuning results are not used, unless you can read them and only you can write them"
            ),
            Self::Newer(format) => write!(
                out,
                "these tuning results have format {format}, which needs a newer gensched"
            ),
        }
    }
}

impl Winners {
    pub fn new(device: &str) -> Self {
        Self { format: FORMAT, device: device.into(), kernels: BTreeMap::new() }
    }

    /// Returns the content of a file of winners, if there is such a file.
    pub fn read(path: &Path) -> Option<Result<Vec<u8>, Unusable>> {
        path.exists().then(|| Cache::read(path).ok_or(Unusable::Untrusted))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Unusable> {
        #[derive(Deserialize)]
        struct Header {
            format: u32,
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        match serde_json::from_slice(bytes).map_err(Unusable::Damaged)? {
            Header { format: ..=FORMAT } => {
                serde_json::from_slice(bytes).map_err(Unusable::Damaged)
            }
            Header { format } => Err(Unusable::Newer(format)),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        (serde_json::to_string_pretty(self).unwrap_or_default() + "\n").into_bytes()
    }
}
