//! `gensched run`, `tune` and `cache`, with the applications and drivers of `tests/application/`.

mod cache;
mod drivers;
mod process;
mod tuning;

use std::process::{Command, Output};

use crate::binaries::Compiler;
use crate::command_line::Folder;
use crate::support::{is_installed, repository};

/// A folder with programs that were built from `tests/application/`, and with its own cache.
struct Bench {
    folder: Folder,
    variables: Vec<(&'static str, String)>,
}

/// What a run that succeeded printed.
#[derive(Debug)]
struct Printed {
    out: String,
    said: String,
}

impl Printed {
    fn of(Output { status, stdout, stderr }: Output) -> Self {
        let [out, said] = [stdout, stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(status.success(), "{status}\n{out}{said}");
        Self { out, said }
    }

    /// The code that the scripted device ran.
    fn ran(&self) -> Vec<&str> {
        assert!(self.out.contains(" 0 wrong arguments, 0 objects left"), "{self:?}");
        self.out.lines().filter_map(|it| it.strip_prefix("ran ")).collect()
    }

    fn ran_only(&self, kind: &str) -> bool {
        matches!(self.ran()[..], [only] if only.starts_with(kind))
    }
}

impl Bench {
    /// `k.bin` is `blend.cl` for Tiger Lake. `None` if a tool is missing.
    fn new() -> Option<Self> {
        is_installed("clinfo").then_some(())?;
        let program = Compiler::Stable
            .compile("../tests/application/blend", "-device tgllp --format zebin")?;
        std::fs::copy(repository("tests/application/blend.cl"), program.folder.path("blend.cl"))
            .unwrap();
        let cache = program.folder.path("home").display().to_string();
        Some(Self { folder: program.folder, variables: vec![("XDG_CACHE_HOME", cache)] })
    }

    /// With `./launcher` for OpenCL, on the scripted device.
    fn scripted() -> Option<Self> {
        let bench = Self::new()?.building("opencl_driver", "driver.so -shared -fPIC -lm");
        let driver = bench.folder.path("driver.so").display().to_string();
        Some(
            bench.building("opencl_launcher", "launcher -lOpenCL").with("OCL_ICD_VENDORS", &driver),
        )
    }

    /// With `./linked` and `./opening`, which reach Level Zero in the two ways.
    fn for_level_zero(self) -> Self {
        self.building("level_zero_launcher", "linked -lze_loader")
            .building("level_zero_launcher", "opening -DOPENS")
    }

    fn building(self, source: &str, output_and_flags: &str) -> Self {
        let mut compiler = Command::new("cc");
        compiler.arg(repository(&format!("tests/application/{source}.c"))).arg("-o");
        Printed::of(
            compiler
                .args(output_and_flags.split(' '))
                .current_dir(&self.folder.0)
                .output()
                .unwrap(),
        );
        self
    }

    fn with(mut self, variable: &'static str, value: &str) -> Self {
        self.variables.push((variable, value.into()));
        self
    }

    /// Takes a line as a shell would, with variables in front, but without quotes.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ').peekable();
        let own: Vec<_> =
            std::iter::from_fn(|| words.next_if(|it| it.contains('='))?.split_once('=')).collect();
        let mut command =
            Command::new(words.next().unwrap().replace("gensched", env!("CARGO_BIN_EXE_gensched")));
        command.args(words).envs(self.variables.clone()).envs(own).current_dir(&self.folder.0);
        command
    }

    fn ok(&self, line: &str) -> Printed {
        Printed::of(self.command(line).output().unwrap())
    }

    /// The files in one of the cache's folders.
    fn stored(&self, shelf: &str) -> Vec<std::path::PathBuf> {
        let entries =
            std::fs::read_dir(self.folder.path(&format!("home/gensched/{shelf}"))).unwrap();
        entries.map(|it| it.unwrap().path()).collect()
    }
}
