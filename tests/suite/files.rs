//! No command destroys a file that it was not asked to replace.

use pretty_assertions::assert_eq;

use crate::command_line::Folder;

const KERNEL: &str =
    "machine gen9\nkernel k simd 8\nblock b\nr2 = add(8) r1\nr4 = load.global(8) r3\n";

fn folder() -> Folder {
    Folder::with(&[
        ("a.sched", KERNEL),
        ("b.sched", KERNEL),
        ("kernel", KERNEL),
        ("empty.sched", "\n"),
        ("m.toml", "name = 'm'\nextends = 'parent'"),
        ("parent.toml", "name = 'parent'\nextends = 'gen9'"),
    ])
}

#[test]
fn output_does_not_replace_a_kernel_or_a_description() {
    let cases = [
        ("schedule --stats a.sched b.sched", "a.sched", "overwrite a kernel"),
        ("schedule --stats kernel b.sched", "kernel", "holds no statistics"),
        ("schedule a.sched -m m.toml -o m.toml", "m.toml", "a machine description"),
        ("schedule a.sched -m m.toml --stats parent.toml", "parent.toml", "a machine description"),
        ("coalesce a.sched -m m.toml -o ./parent.toml", "parent.toml", "a machine description"),
        ("graph a.sched -m m.toml -o m.toml", "m.toml", "a machine description"),
        ("report a.sched -o b.sched", "b.sched", "overwrite a kernel"),
        ("schedule a.sched -o new --stats missing/../new", "a.sched", "overwrite a kernel"),
        ("schedule empty.sched -o b.sched", "b.sched", "it is empty, so b.sched is left"),
        ("coalesce empty.sched -o b.sched", "b.sched", "it is empty"),
    ];
    for (command, file, expected) in cases {
        let folder = folder();
        let (before, message) = (folder.read(file), folder.fails(command));
        assert!(message.contains(expected), "{command}: {message}");
        assert_eq!(folder.read(file), before);
    }
    let folder = folder();
    (0..2).for_each(|_| _ = folder.ok("schedule a.sched -o a.sched --stats figures"));
    assert_eq!(folder.json("figures")["cycles_before"], folder.json("figures")["cycles_after"]);
}

#[cfg(unix)]
#[test]
fn links_and_modes_count_as_they_do_for_cp() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = folder();
    let path = |name: &str| folder.0.path().join(name);
    std::fs::create_dir(path("out")).unwrap();
    for (target, link) in
        [("nowhere", "dangling"), ("out", "linked"), ("../b.sched", "out/a.sched")]
    {
        symlink(target, path(link)).unwrap();
    }
    assert!(
        folder
            .fails("schedule a.sched -o dangling")
            .contains("a link to a file that does not exist")
    );
    assert!(path("dangling").is_symlink() && !path("nowhere").exists());
    assert!(
        folder
            .fails("schedule a.sched -o out/new --stats linked/new")
            .contains("overwrite a kernel")
    );
    assert!(folder.fails("schedule a.sched b.sched -o out").contains("overwrite another input"));

    std::fs::set_permissions(path("kernel"), PermissionsExt::from_mode(0o444)).unwrap();
    // The superuser may write any file.
    let may_write = std::fs::OpenOptions::new().write(true).open(path("kernel")).is_ok();
    assert_eq!(folder.run("schedule a.sched -o kernel").status.success(), may_write);
    assert_eq!(folder.read("kernel") != KERNEL, may_write);
    assert!(path("kernel").metadata().unwrap().permissions().readonly());
}

#[test]
fn an_option_that_does_nothing_gets_a_warning() {
    let cases = [
        ("schedule a.sched --blocks 9", "a.sched: --blocks names no block: the file has 1"),
        ("graph a.sched --blocks 1-2", "--blocks names no block"),
        ("schedule a.sched -q --registers 50", "--registers has no effect"),
        ("report a.sched --goal pressure", "--goal has no effect"),
        ("schedule a.sched --strategy sethi-ullman", "critical-path runs in its place"),
    ];
    let said = |command: &str| String::from_utf8(folder().run(command).stderr).unwrap();
    for (command, expected) in cases {
        assert!(
            said(command).starts_with("warning: ") && said(command).contains(expected),
            "{command}"
        );
    }
    assert!(!said("schedule a.sched --blocks 9").contains("bound"));
    assert_eq!(said("schedule a.sched -q --blocks 0 --strategy lifo"), "");
}
