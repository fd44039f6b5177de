//! Defines the arguments of `run`, `tune` and `cache`. The doc comments are the help text.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use crate::{Effort, Objective};

#[derive(Args)]
pub struct RunArguments {
    /// Use only the code that `tune` found faster, and leave every other kernel as the driver built it
    #[arg(long)]
    pub winners_only: bool,
    /// What the kernels that were never tuned should be fast at
    #[arg(long, default_value = "full-unit")]
    pub objective: Objective,
    #[command(flatten)]
    pub application: Application,
}

#[derive(Args)]
pub struct TuneArguments {
    /// Write the table as JSON to this file, as well as into the cache
    #[arg(long, value_name = "FILE.json")]
    pub json: Option<PathBuf>,
    #[command(flatten)]
    pub application: Application,
}

#[derive(Args)]
pub struct Application {
    /// Only reorder instructions, and keep the driver's registers
    #[arg(long, overrides_with = "rename")]
    pub no_rename: bool,
    /// Also change registers, where that is faster [default]
    #[arg(long)]
    rename: bool,
    /// How long to look for a better order
    #[arg(long, default_value = "default")]
    pub effort: Effort,
    /// How many threads work on the kernels [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// At the end, print only the problems
    #[arg(short, long)]
    pub quiet: bool,
    #[command(flatten)]
    pub folder: CacheFolder,
    /// The most that the cache may hold, in bytes or with K, M or G
    #[arg(long, value_name = "SIZE", default_value = "1G", value_parser = size)]
    pub cache_size: u64,
    /// The application and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "COMMAND")]
    pub command: Vec<OsString>,
}

#[derive(Args)]
pub struct CacheFolder {
    /// The folder of the cache [default: gensched in $XDG_CACHE_HOME, or in ~/.cache]
    #[arg(long, value_name = "DIR", global = true)]
    cache: Option<PathBuf>,
}

impl CacheFolder {
    pub fn path(&self) -> Result<PathBuf, String> {
        let usual = || Some(dirs::cache_dir()?.join("gensched"));
        self.cache
            .clone()
            .or_else(usual)
            .ok_or_else(|| "there is no home folder; pass --cache".into())
    }
}

#[derive(Args)]
pub struct CacheArguments {
    #[command(subcommand)]
    pub action: Option<CacheAction>,
    #[command(flatten)]
    pub folder: CacheFolder,
}

#[derive(Subcommand)]
pub enum CacheAction {
    /// List what is stored [default]
    List,
    /// Remove what is stored
    Clear {
        /// Keep the results of `tune`
        #[arg(long)]
        keep_winners: bool,
    },
}

fn size(text: &str) -> Result<u64, &'static str> {
    let (number, unit) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    let power = ["", "K", "M", "G"].iter().position(|it| it.eq_ignore_ascii_case(unit));
    let bytes =
        number.parse::<u64>().ok().zip(power).and_then(|it| it.0.checked_mul(1 << (10 * it.1)));
    bytes.ok_or("expected a whole number of bytes, or one with K, M or G, as in 500M")
}
