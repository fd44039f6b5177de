//! Makes the versions of a program: one for `run`, and several for `tune`.

use std::path::Path;

use indicatif::ProgressBar;

use super::entry::{Code, Entry, Kernel, Model, Program, Version};
use super::winners::Winners;
use crate::cli::arguments::Tuning;
use crate::cli::job::Job;
use crate::cli::program::{Plan, Scheduled, schedule_by};
use crate::report::pace::relative_change;
use crate::schedule::Loads;
use crate::targets::intel::zebin::{Assembler, Container, PATCH_TOKENS};
use crate::{Effort, Error, Objective, Pace};

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub purpose: Purpose,
    pub renames: bool,
    pub effort: Effort,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Use the winners, and for a kernel that was never tuned, the model's choice at this objective.
    Run(Objective),
    RunWinners,
    Tune,
}

impl Settings {
    /// Lists the name and the options of each version. The first is the model's own choice.
    fn recipes(self) -> Vec<(String, Tuning)> {
        let Self { purpose, renames, effort } = self;
        let objective =
            if let Purpose::Run(objective) = purpose { objective } else { Objective::FullUnit };
        let mut recipes =
            vec![("the model's choice".into(), Tuning::of(renames, effort, objective, None))];
        if purpose != Purpose::Tune {
            return recipes;
        }
        for (registers, rename) in
            [("renamed", true), ("reordered", false)].into_iter().skip(usize::from(!renames))
        {
            for (aim, objective) in
                [("full unit", Objective::FullUnit), ("one thread", Objective::OneThread)]
            {
                for (caches, loads) in [("hits", Loads::Hit), ("misses", Loads::Miss)] {
                    let tuning = Tuning::of(rename, effort, objective, Some(loads));
                    recipes.push((format!("{registers}, {aim}, {caches}"), tuning));
                }
            }
        }
        recipes
    }
}

/// Returns the versions of a binary. An error is one that a second attempt might not have.
pub fn prepare(
    device: &str,
    binary: &[u8],
    settings: Settings,
    winners: Option<&Winners>,
) -> Result<Entry, Error> {
    let program = Program { device: device.into(), ..Program::default() };
    let mut entry = Entry { program, binaries: Vec::new() };
    match Container::read(binary, None) {
        Ok(container) => add_versions(&mut entry, &container, settings, winners)?,
        Err(error) => entry.program.problems.push(unreadable(device, &error)),
    }
    Ok(entry)
}

pub fn unreadable(device: &str, error: &Error) -> String {
    let cause = error.to_string().replace(
        PATCH_TOKENS,
        "the driver built it in the older patch-token container; set IGC_EnableZEBinary=1, or use a newer driver",
    );
    format!("{device}: a program is unchanged: {cause}")
}

fn add_versions(
    Entry { program, binaries }: &mut Entry,
    container: &Container<'_>,
    settings: Settings,
    winners: Option<&Winners>,
) -> Result<(), Error> {
    let zebins = || container.members.iter().map(|it| &it.zebin);
    program.variable_bytes = zebins().map(|it| it.variable_bytes()).max().unwrap_or(0);
    let tuned = |name: &str| winners?.kernels.get(name);
    // For each section, the index of its kernel.
    let mut owners = Vec::new();
    for (code, machine) in
        zebins().flat_map(|it| it.code.iter().map(|code| (code, it.machine.name())))
    {
        owners.push(program.kernels.iter().position(|it| it.name == code.name).unwrap_or_else(
            || {
                let (name, is_tuned) = (code.name.clone(), tuned(&code.name).is_some());
                program.kernels.push(Kernel {
                    name,
                    machine: machine.into(),
                    is_tuned,
                    versions: Vec::new(),
                });
                program.kernels.len() - 1
            },
        ));
    }
    let stored = |(section, &owner): (usize, &usize)| {
        let codes = &tuned(&program.kernels[owner].name)?.as_ref()?.code;
        codes.iter().find(|it| it.section == section).map(Code::text)
    };
    let texts: Vec<_> = owners.iter().enumerate().map(stored).collect();
    let plans = texts.iter().zip(&owners).map(|(text, &owner)| match text {
        Some(text) => Plan::Use(text),
        None if program.kernels[owner].is_tuned || settings.purpose == Purpose::RunWinners => {
            Plan::Keep
        }
        None => Plan::Schedule,
    });
    let (plans, assembler): (Vec<_>, _) = (plans.collect(), &Assembler::default());
    if !plans.is_empty() && plans.iter().all(|it| matches!(it, Plan::Keep)) {
        return Ok(());
    }
    for (at, (name, tuning)) in settings.recipes().iter().enumerate() {
        let job = Job {
            label: Path::new(&program.device),
            machine: None,
            tuning,
            bar: &ProgressBar::hidden(),
        };
        let Scheduled { done, sections, .. } = schedule_by(job, assembler, container, &plans)?;
        if at == 0 {
            program.problems = [done.left_alone, done.warnings].concat();
        }
        let number = binaries.len() as u64 + 1;
        let mut versions =
            vec![
                Version { number, name: name.clone(), model: None, code: Vec::new() };
                program.kernels.len()
            ];
        for (section, (new, &owner)) in sections.iter().zip(&owners).enumerate() {
            let Some((text, paces)) = new else { continue };
            versions[owner].code.push(Code::new(section, text));
            versions[owner].model = paces.map(model_of);
        }
        let mut is_needed = false;
        for (kernel, mut version) in program.kernels.iter_mut().zip(versions) {
            if !version.code.is_empty() && kernel.versions.iter().all(|it| it.code != version.code)
            {
                version.code.retain(|_| settings.purpose == Purpose::Tune);
                kernel.versions.push(version);
                is_needed = true;
            }
        }
        binaries.extend(is_needed.then(|| done.bytes.into()));
    }
    Ok(())
}

fn model_of([before, after]: [Pace; 2]) -> Model {
    let [full_unit, full_unit_missing, one_thread] =
        [Pace::full_unit, Pace::full_unit_missing, Pace::one_thread]
            .map(|of| relative_change(of(&before), of(&after)));
    Model { full_unit, full_unit_missing, one_thread }
}
