//! Runs the steps of the tutorial, and the `machine` commands.

use pretty_assertions::assert_eq;

use crate::command_line::Folder;
use crate::support::repository;

/// A fence with a file's name writes that file, a `console` fence is a command with its output,
/// and each line of a `rust` fence must be in the code that the latest description yields.
#[test]
fn the_tutorial_is_true() {
    let page = std::fs::read_to_string(repository("docs/tutorial.md")).unwrap();
    let (folder, mut description, mut commands) = (Folder::with(&[]), "", 0);
    for fence in page.split("```").skip(1).step_by(2) {
        let (info, body) = fence.split_once('\n').unwrap();
        match info.split_once(' ').unwrap_or((info, "")) {
            ("console", _) => {
                let (command, expected) =
                    body.strip_prefix("$ gensched ").unwrap().split_once('\n').unwrap();
                let output = folder.run(command);
                assert_eq!(
                    String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
                    expected
                );
                commands += 1;
            }
            ("rust", _) => {
                let compiled =
                    sched_desc::compile(&sched_desc::Source::from_text("", description), &[])
                        .ok()
                        .unwrap();
                let code =
                    sched_desc::generate::machine(&compiled.tables, &quote::quote!(gensched))
                        .to_string();
                let squeeze = |text: &str| text.split_whitespace().collect::<String>();
                for line in
                    body.lines().flat_map(|line| line.split("//").next().unwrap().split("/* … */"))
                {
                    assert!(squeeze(&code).contains(&squeeze(line)), "{line}");
                }
            }
            (_, "") => {}
            (language, name) => {
                std::fs::write(folder.0.path().join(name), body).unwrap();
                description = if language == "toml" { body } else { description };
            }
        }
    }
    assert!(commands >= 4);
}

#[test]
fn the_shipped_schema_is_current() {
    let shipped = std::fs::read_to_string(repository("machine/schema.json")).unwrap();
    assert!(
        Folder::with(&[]).ok("machine schema") == shipped,
        "run `gensched machine schema > machine/schema.json`"
    );
}

#[test]
fn each_listed_machine_shows_as_a_description_that_stands_alone() {
    let folder = Folder::with(&[]);
    for name in folder.ok("machine list").lines().map(|line| line.split(' ').next().unwrap()) {
        let shown = folder.ok(&format!("machine show {name}"));
        assert_eq!(gensched::Machine::from_toml(&shown).ok(), gensched::Machine::built_in(name));
    }
    let shown = folder.ok("machine show xe-hpc");
    let origin = |key: &str| {
        shown
            .lines()
            .find(|line| line.starts_with(key))
            .unwrap()
            .split_once("# machine/")
            .unwrap()
            .1
    };
    assert!(
        origin("r.bytes = 64").starts_with("xe-hpc.toml:")
            && origin("r.count = 256").starts_with("xe-hpg.toml:")
    );
    assert!(folder.ok("completions bash").contains("--effort"));
}
