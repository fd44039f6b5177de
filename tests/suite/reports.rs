//! `report`, `graph` and `--blocks`.

use std::process::Command;

use pretty_assertions::assert_eq;

use crate::command_line::{FAST, Folder, SLOW};
use crate::support::{is_installed, repository};

const HOSTILE_NAME: &str = r#"</script><img/src=x/onerror=alert(1)>"\N&amp;'é"#;

fn hostile() -> Folder {
    let text = format!(
        "machine gen7\nkernel {HOSTILE_NAME} simd 8\nblock {HOSTILE_NAME}\nr2 = MOV(8) r1 @note={HOSTILE_NAME}\nr3 = MOV(8) r2\nr4 = MOV(8) r3\n"
    );
    Folder::with(&[("k.sched", &text)])
}

#[test]
fn the_report_names_the_critical_path_and_each_stall() {
    let expected = "\
kernel k, on gen7: 185 -> 161 modelled cycles, lower bound 161
  registers: 5 -> 5 in use, of 128

block 0, k/b: 185 -> 161 modelled cycles, lower bound 161, optimal
  3 -> 3 registers live at once
  critical path, by earliest cycle:
        0  r4 = UNTYPED_READ(8) r5
  stalls, by cycle of issue:
       23  `r3 = MUL(8) r2, r2` waits 20 for r2[0:32] (RAW) of `r2 = ADD(8) r1, 1`
";
    assert_eq!(Folder::with(&[("k.sched", SLOW)]).ok("report k.sched"), expected);
}

fn titles(report: &str) -> Vec<&str> {
    report.lines().filter_map(|line| line.strip_prefix("block ")?.split(',').next()).collect()
}

#[test]
fn the_report_opens_with_the_few_blocks_that_count_most() {
    let block = |at: usize| {
        let header = match at {
            2 => "-> b2 b3".into(),
            4 => "weight 3 -> b5".into(),
            _ => format!("-> b{}", at + 1),
        };
        format!("block b{at} {header}\n{}", "r2 = ADD(8) r2, 1\n".repeat(at + 1))
    };
    let text =
        format!("machine gen7\nkernel k simd 8\n{}block b7", String::from_iter((0..7).map(block)));
    let folder = Folder::with(&[("k.sched", &text)]);
    let report = folder.ok("report k.sched");
    assert_eq!(titles(&report), ["2", "4", "6", "5", "3"]);
    let opening = "\
kernel k, on gen7: 616 -> 616 modelled cycles, lower bound 616
  with each block weighted by how often it runs: 1298 -> 1298
  loops: block 2 (depth 1)
  registers: 1 -> 1 in use, of 128
  the 5 of 8 blocks that count most; --all shows the others:
      41%  block 2, k/b2
";
    assert_eq!(&report[..opening.len()], opening);
    assert_eq!(titles(&folder.ok("report k.sched --all")).len(), 8);
}

#[test]
fn the_report_shows_the_code_that_schedule_writes() {
    let words = |line: &str| {
        line.split("//").next().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    for (file, flag) in
        [("xe-hpg/spills", ""), ("xe-hpg/spills", " --rename"), ("xe-hpc/calls", " --rename")]
    {
        let text =
            std::fs::read_to_string(repository(&format!("tests/assembly/{file}.asm"))).unwrap();
        let folder = Folder::with(&[("k.asm", &text)]);
        let written: Vec<String> =
            folder.ok(&format!("schedule k.asm{flag}")).lines().map(words).collect();
        let report = folder.ok(&format!("report k.asm --all{flag}"));
        let quoted: Vec<&str> = report.split('`').skip(1).step_by(2).collect();
        assert!(quoted.iter().any(|code| code.contains(".dst")));
        assert_eq!(quoted.iter().find(|code| !written.iter().any(|line| line == **code)), None);
        assert!(report.contains("in use, of 128, for 8 threads"), "{report}");
        let count =
            |kind: &str| text.lines().filter(|it| it.contains("send") && it.contains(kind)).count();
        let spills = format!(
            "spill code: {} stores, {} loads",
            count("scratch block write"),
            count("scratch block read")
        );
        assert_eq!(report.contains(&spills), file.ends_with("spills"));
    }
}

#[test]
fn the_report_counts_bank_conflicts_and_what_would_spill() {
    let conflict =
        "machine gen9\nkernel k simd 8\nblock b\nr9 = mad(8) r2, r4, r6\nr10 = mad(8) r2, r3, r5";
    let values = "machine xe-hpg\nkernel k simd 8\nvalue %a 320\nblock b\n%a = load.global(8) r1";
    let folder = Folder::with(&[("a.sched", conflict), ("b.sched", values)]);
    assert!(
        folder.ok("report a.sched").contains("bank conflicts, by cycle of issue:\n        0  r9 =")
    );
    assert!(
        folder
            .ok("report b.sched --registers 8")
            .contains("10 -> 10 live at once, of 8, for 8 threads; 2 would spill")
    );
}

#[test]
fn the_report_names_source_lines() {
    let intel = "//.platform SKL\n// File: /src/k.cl\n// Line 7: a\nadd (8|M0) r2:d r3:d 1:w\n// Line 9: b\nadd (8|M0) r4:d r2:d 1:w\n";
    let sparc = ".file 1 \"k.cl\"\nf:\n.loc 1 7 0\nld [%o0], %o1\n.loc 1 9 3\nadd %o1, 1, %o0\n";
    let mir = "--- |\n  !1 = !DIFile(filename: \"k.cl\")\n  !2 = distinct !DISubprogram(file: !1)\n  \
               !3 = !DILocation(line: 7, scope: !2)\n...\n---\nname: f\nbody: |\n  bb.0:\n    \
               $x5 = LW $x6, 0, debug-location !3\n    $x7 = ADD $x5, $x5, debug-location !DILocation(line: 9, scope: !2)\n...\n";
    let folder = Folder::with(&[("k.asm", intel), ("k.s", sparc), ("k.mir", mir)]);
    for input in ["k.asm", "k.s -m sparc-v9", "k.mir -m sifive-u74"] {
        let report = folder.ok(&format!("report {input}"));
        assert!(report.contains("  k.cl:7-9") && report.contains("  [k.cl:9]"), "{report}");
    }
}

#[test]
fn the_graph_has_an_entry_an_exit_and_labelled_edges() {
    let expected = "\
block 0, k/b
  entry
    -> 0: control, 0
    -> 2: control, 0
  0: r2 = ADD(8) r1, 1
    -> 1: RAW r2[0:32], 22
  1: r3 = MUL(8) r2, r2
    -> exit: control, 22
  2: r4 = UNTYPED_READ(8) r5
    -> exit: control, 161
  exit
";
    assert_eq!(Folder::with(&[("k.sched", SLOW)]).ok("graph k.sched --format text"), expected);
}

#[test]
fn only_the_chosen_blocks_change() {
    let folder = Folder::with(&[("k.sched", &SLOW.repeat(4))]);
    assert_eq!(folder.ok("schedule k.sched --blocks 1-2"), [SLOW, FAST, FAST, SLOW].concat());
    assert!(folder.ok("report k.sched --blocks 3").starts_with("block 3, k/b: 185 -> 161"));
    assert_eq!(folder.run("schedule k.sched --blocks 2-1").status.code(), Some(2));
}

#[test]
fn a_report_never_takes_the_place_of_its_input() {
    let folder = Folder::with(&[("k.sched", SLOW)]);
    for command in [
        "report k.sched -o k.sched",
        "graph k.sched -o ./k.sched",
        "schedule k.sched --stats k.sched",
    ] {
        assert!(folder.fails(command).contains("would overwrite a kernel"));
    }
    assert_eq!(folder.read("k.sched"), SLOW);
}

#[test]
fn text_stays_text_in_json_and_dot() {
    let folder = hostile();
    folder.ok("schedule k.sched --stats s.json");
    assert_eq!(folder.json("s.json")["kernels"][0]["kernel"], HOSTILE_NAME);
    if !is_installed("dot") {
        return;
    }
    folder.ok("graph k.sched -o k.dot");
    let drawn = Command::new("dot")
        .args(["-Tjson", "k.dot"])
        .current_dir(folder.0.path())
        .output()
        .unwrap();
    let drawn: serde_json::Value = serde_json::from_slice(&drawn.stdout).unwrap();
    let operations = drawn["objects"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["_ldraw_"].as_array().unwrap());
    let texts: Vec<_> = operations.filter_map(|operation| operation["text"].as_str()).collect();
    assert!(texts.contains(&format!("r2 = MOV(8) r1 @note={HOSTILE_NAME}").as_str()), "{texts:?}");
}

/// Opens the page in Chromium with `probe` appended, and returns what that evaluates to.
fn in_browser(folder: &Folder, probe: &str) -> serde_json::Value {
    let page = folder.read("k.html")
        + &format!("<script>document.body.textContent = JSON.stringify({probe})</script>");
    std::fs::write(folder.0.path().join("probe.html"), page).unwrap();
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                 --disable-component-update --disable-sync --user-data-dir=profile --dump-dom probe.html";
    let is_root = Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n");
    let mut browser = Command::new("chromium");
    browser
        .args(is_root.then_some("--no-sandbox"))
        .args(flags.split(' '))
        .current_dir(folder.0.path());
    let dom = String::from_utf8(browser.output().unwrap().stdout).unwrap();
    let body = dom.split_once("<body>").unwrap().1.split_once("</body>").unwrap().0;
    serde_json::from_str(&body.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
        .unwrap()
}

#[test]
fn the_page_lights_dependences_and_keeps_text_as_text() {
    if !is_installed("chromium") {
        return;
    }
    let folder = hostile();
    folder.ok("report k.sched -o k.html");
    let probe = "(() => {
        document.querySelector('g[data-index=\"1\"] text').dispatchEvent(new MouseEvent('mouseover', {bubbles: true}));
        const marked = (mark) => [...document.querySelectorAll('g.' + mark)].map((row) => row.dataset.index).join();
        const title = document.querySelector('summary b').textContent;
        return [marked('needs'), marked('pointed'), marked('feeds'), document.images.length, title];
    })()";
    let expected = serde_json::json!([
        "0,0",
        "1,1",
        "2,2",
        0,
        format!("block 0, {HOSTILE_NAME}/{HOSTILE_NAME}")
    ]);
    assert_eq!(in_browser(&folder, probe), expected);
}

#[test]
fn the_page_ranks_blocks_and_draws_a_long_one_whole() {
    if !is_installed("chromium") {
        return;
    }
    let pair =
        |at| format!("value %x{at} 64\n%x{at} = load.global(16) %a\n%s = add(16) %s, %x{at}\n");
    let long: String = (0..2000).map(pair).collect();
    let text = format!(
        "machine gen9\nkernel k simd 16\nvalue %a 64\nvalue %s 64\nblock short -> long\n%s = mov(16) 0\nblock long\n{long}"
    );
    let folder = Folder::with(&[("k.sched", &text)]);
    folder.ok("report k.sched -o k.html --registers 16");
    let probe = "[document.querySelector('td a').textContent, document.querySelectorAll('details[open] g').length,
                  document.querySelector('details[open] .pressure').textContent.includes('limit 16')]";
    assert_eq!(in_browser(&folder, probe), serde_json::json!(["block 1, k/long", 8000, true]));
}
