//! `run` and `check`.

use std::process::Stdio;

use rustix::process::{Pid, Signal, test_kill_process};
use serde_json::json;

use crate::support::binary::{Folder, Ran, finish, signal};
use crate::support::{assert_current, eventually};

const VERSION_1: &str = include_str!("version-1.yaml");
const NETWORKS: &str = "/compute/v1/projects/demo/global/networks";

/// Runs a command on a scenario whose text follows `version: 1`.
fn on(command: &str, text: &str) -> Ran {
    Folder::with(&[("s.yaml", &format!("version: 1\n{text}"))]).run(&[command, "s.yaml"])
}

#[test]
fn the_version_1_fixture_passes_however_it_is_saved_and_leaves_its_folder_alone() {
    for text in [
        VERSION_1.to_owned(),
        format!("\u{feff}---\r\n{}", VERSION_1.replace('\n', "\r\n")),
    ] {
        let folder = Folder::with(&[("case/scenario.yaml", &text)]);
        let report = &folder.run(&["run", "case", "--json"]).expect(0, &[]).json()[0];
        assert_eq!(
            [&report["name"], &report["passed"], &report["symptom"]],
            [&json!("case"), &json!(true), &json!(false)]
        );
        assert_eq!(report["steps"].as_array().unwrap().len(), 14);
        assert_eq!(std::fs::read_dir(folder.path("case")).unwrap().count(), 1);
    }
}

#[test]
fn the_schema_file_is_current() {
    assert_current(
        "docs/scenario.schema.json",
        &Folder::with(&[])
            .run(&["check", "--schema"])
            .expect(0, &[])
            .stdout,
    );
}

#[test]
fn every_built_in_scenario_is_sound_and_described() {
    let listed = Folder::with(&[])
        .run(&["run", "--list", "--json"])
        .expect(0, &[])
        .json();
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")).unwrap();
    assert_eq!(
        listed.as_array().unwrap().len(),
        folders
            .filter(|entry| entry.as_ref().unwrap().path().is_dir())
            .count()
    );
    assert!(
        listed
            .as_array()
            .unwrap()
            .iter()
            .all(|scenario| scenario["description"] != "")
    );
}

#[test]
fn the_documented_sweep_findings_are_sound_scenarios() {
    let docs = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");
    let page = std::fs::read_to_string(format!("{docs}/sweep.md")).unwrap();
    let links = page
        .split(['(', ')'])
        .filter(|link| link.ends_with(".yaml"))
        .map(|link| format!("{docs}/{link}"));
    finish(Folder::with(&[]).command(&["check"]).args(links)).expect(0, &["legacy-abac.yaml"]);
}

#[test]
fn mistakes_get_a_place_and_a_suggestion() {
    for (text, expected) in [
        (
            "stpes: []",
            &["s.yaml:2:1: unknown key `stpes`; did you mean `steps`?"][..],
        ),
        (
            "steps:\n  - run: x\n    expect: {exti: 1}",
            &["s.yaml:4:14:", "did you mean `exit`?"],
        ),
        (
            "timing: {mode: manuel}",
            &["s.yaml:2:10:", "did you mean `manual`?"],
        ),
        (
            "timing: {durations: {compute.netwrks.insert: 1s}}",
            &["s.yaml:2:22:", "compute.networks.insert"],
        ),
        (
            "faults:\n  - preset: dangling-img",
            &["s.yaml:3:5:", "dangling-igm"],
        ),
        (
            "faults:\n  - when: {method: container.cluster.get}\n    delay: 1s",
            &["s.yaml:3:12:", "container.clusters.get"],
        ),
        (
            "faults:\n  - when: {resource: '**/clusters/*'}\n    view: {remove: [shieldedNode]}",
            &["s.yaml:4:", "shieldedNodes"],
        ),
        ("catalogue: {asOf: 2025-13-01}", &["s.yaml:2:1:", "asOf"]),
        ("catalogue: {regoins: {}}", &["s.yaml:2:1:", "regoins"]),
        (
            "steps: [{run: x, clock: 1s}]",
            &["s.yaml:2:9:", "both `run` and `clock`"],
        ),
        ("steps: [{name: idle}]", &["a step needs one of"]),
        ("steps: [{run: ''}]", &["the command is empty"]),
        ("steps: [{clock: 5}]", &["s.yaml:2:10:", "not a duration"]),
        (
            "steps: [{clock: 1s, expect: {exit: 0}}]",
            &["`expect.exit` belongs to a `run` step"],
        ),
        (
            "steps: [{call: FETCH /x}, {call: 'GET https://example.com/'}]",
            &["s.yaml:2:10:", "s.yaml:2:28:"],
        ),
        (
            "steps: [{copy: {from: a, to: ../b}}]",
            &["must stay inside"],
        ),
        (
            "steps: [{fault: {preset: ghost-igm}}, {clear: gost-igm}]",
            &["did you mean `ghost-igm`?"],
        ),
        (
            "steps: [{run: x, interrupt: {}}]",
            &["needs `after`, `call` or both"],
        ),
        (
            "steps: [{expect: {state: [{resource: a, count: {min: 2, max: 1}}]}}]",
            &["no smaller"],
        ),
    ] {
        on("check", text).expect(2, expected);
    }
    let folder = Folder::with(&[
        ("new.yaml", "version: 2\nnovel: 1"),
        ("bare.yaml", "steps: []"),
    ]);
    folder
        .run(&["check", "new.yaml", "bare.yaml", "dangling-img"])
        .expect(2, &["upgrade", "`version`", "mean `dangling-igm`"]);
}

#[test]
fn nothing_runs_unless_every_scenario_is_sound() {
    let folder = Folder::with(&[("bad.yaml", "version: 1\nsteps: 3")]);
    let touch =
        json!({"version": 1, "steps": [{"run": format!("touch {}", folder.path("ran").display())}]}).to_string();
    folder
        .run(&["run", &touch, "bad.yaml"])
        .expect(2, &["bad.yaml:2:1:"]);
    folder
        .run(&["exec", "--scenario", &touch, "--", "true"])
        .expect(0, &[]);
    assert!(!folder.path("ran").exists());
    folder.run(&["run", &touch]).expect(0, &["1 passed"]);
    assert!(folder.path("ran").exists());
}

#[test]
fn a_long_output_is_cut_to_what_matters_and_kept_whole_in_a_file() {
    let script = "seq 1000 1100; echo 'Error: it broke'; echo because; seq 2000 2100; echo oops; seq 3000 3100; exit 1";
    let steps = json!([{"run": "echo earlier"}, {"run": script, "name": "long", "expect": {"lacks": "oops"}}]);
    let refused = json!([{"call": format!("GET {NETWORKS}"), "expect": {"status": 200}}]);
    let fault = json!([{"name": "outage", "when": {}, "reply": {"status": 503}}]);
    let folder = Folder::with(&[
        (
            "long.json",
            &json!({"version": 1, "steps": steps}).to_string(),
        ),
        (
            "refused.json",
            &json!({"version": 1, "faults": fault, "steps": refused}).to_string(),
        ),
    ]);
    let run = |name| {
        finish(
            folder
                .command(&["run", name])
                .env("TMPDIR", folder.path("")),
        )
    };
    let text = run("long.json")
        .expect(
            1,
            &["  …\n  Error: it broke\n  because\n", "  …\n  oops\n  …\n"],
        )
        .text;
    assert!(
        text.lines().count() < 30 && !text.contains("1050"),
        "{text}"
    );
    let log = text
        .lines()
        .find_map(|line| line.strip_prefix("The whole log is in "))
        .unwrap();
    assert!(
        ["earlier\n", "=== step 2: long\n", "1050\n"]
            .iter()
            .all(|part| folder.read(log).contains(part))
    );
    run("refused.json").expect(
        1,
        &[
            "Calls that went wrong:",
            "503 compute.networks.list",
            "outage",
        ],
    );
}

#[test]
fn a_failure_shows_the_step_the_expectation_the_output_and_the_calls() {
    let text = format!(
        "version: 1\nincident: {{symptom: it <broke>}}\nsteps:\n  - call: GET {NETWORKS}\n  - run: printf 'it\\n <broke>' >&2; exit 4\n  - run: never"
    );
    let folder = Folder::with(&[("bad.yaml", &text), ("good.yaml", "version: 1")]);
    let ran = folder.run(&[
        "run",
        "bad.yaml",
        "good.yaml",
        "--junit",
        "out.xml",
        "--json",
    ]);
    let ran = ran.expect(
        1,
        &[
            "step 2 (printf",
            "expected success, but got exit status 4",
            "   <broke>",
            "200 compute.networks.list",
        ],
    );
    let report = &ran.json()[0];
    assert_eq!(
        (
            &report["symptom"],
            report["steps"].as_array().unwrap().len()
        ),
        (&json!(true), 2)
    );
    let junit = folder.read("out.xml");
    assert!(
        junit.contains(r#"tests="2""#)
            && junit.contains(r#"failures="1""#)
            && junit.contains("&lt;broke&gt;"),
        "{junit}"
    );
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let call = format!("call: GET {NETWORKS}/default");
    for (step, expected) in [
        (
            "run: 'true', expect: {exit: failure}".into(),
            "expected a failure, but got exit status 0",
        ),
        (
            "run: echo a, expect: {contains: b}".into(),
            "expected the output to contain `b`",
        ),
        (
            "run: echo a, expect: {lacks: a}".into(),
            "expected the output to lack `a`",
        ),
        (
            format!("{call}x"),
            "expected success, but got HTTP status 404",
        ),
        (
            format!("{call}, expect: {{body: {{name: other}}}}"),
            "expected the reply's `name` to be \"other\"",
        ),
        (
            format!("{call}, expect: {{state: [{{resource: '**/networks/*', count: 0}}]}}"),
            "expected none of the resources",
        ),
        (
            format!("{call}, expect: {{journal: [{{status: 404}}]}}"),
            r#"at least 1 of the calls to match {"status":404}, but 0 did"#,
        ),
        (
            "run: 'true', interrupt: {after: 1h}".into(),
            "before it could be interrupted",
        ),
        ("copy: {from: a, to: b}".into(), "cannot copy a to b"),
    ] {
        on("run", &format!("steps: [{{{step}}}]")).expect(1, &[expected]);
    }
    on(
        "run",
        &format!("setup: [{{call: POST {NETWORKS}, body: {{name: default}}}}]"),
    )
    .expect(1, &["set-up call", "409"]);
}

#[test]
fn a_fault_that_never_fired_fails_the_run_unless_optional() {
    let fault = "name: idle, when: {method: compute.disks.get}, delay: 1s";
    on(
        "run",
        &format!("faults: [{{{fault}}}]\nsteps: [{{clear: idle}}]"),
    )
    .expect(1, &["the fault idle never fired"]);
    on("run", &format!("faults: [{{{fault}, optional: true}}]"))
        .expect(0, &["The fault idle never fired"]);
}

#[test]
fn an_interrupt_can_wait_for_a_call_and_lets_the_command_wind_down() {
    let client = format!(
        "trap 'sleep 0.2; echo saved; exit 5' INT\nexec 3<>/dev/tcp/127.0.0.1/${{FAUXZONE_URL##*:}}\n\
         printf 'GET {NETWORKS} HTTP/1.0\\r\\n\\r\\n' >&3\nwhile :; do sleep 0.05; done"
    );
    let scenario = "version: 1\nsteps:\n  - run: bash client; echo carried on\n    interrupt: {call: {method: compute.networks.list}}\n    \
        expect: {exit: 5, contains: saved, lacks: carried on}";
    Folder::with(&[("client", &client), ("s.yaml", scenario)])
        .run(&["run", "s.yaml"])
        .expect(0, &[]);
}

/// An orphan that has been killed may linger unreaped, so this asks for its state.
fn is_running(pid: &str) -> bool {
    let exists = test_kill_process(Pid::from_raw(pid.trim().parse().unwrap()).unwrap()).is_ok();
    exists
        && !std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()))
            .is_ok_and(|stat| stat.contains(") Z "))
}

#[test]
fn a_timeout_or_ctrl_c_kills_all_that_the_command_started() {
    for timeout in ["2s", "10m"] {
        let folder = Folder::with(&[]);
        let script = format!(
            "sleep 600 & echo $! > {}; wait",
            folder.path("pid").display()
        );
        let scenario =
            json!({"version": 1, "steps": [{"run": script, "timeout": timeout}]}).to_string();
        let runner = folder
            .command(&["run", &scenario])
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        eventually(|| folder.path("pid").exists() && folder.read("pid").ends_with('\n'));
        if timeout == "10m" {
            signal(&runner, Signal::INT);
        }
        let output = runner.wait_with_output().unwrap();
        let timed_out = String::from_utf8_lossy(&output.stderr).contains("timed out after 2s");
        assert_eq!(
            (output.status.code(), timed_out),
            if timeout == "2s" {
                (Some(1), true)
            } else {
                (Some(130), false)
            }
        );
        eventually(|| !is_running(&folder.read("pid")));
    }
}

#[test]
fn junit_holds_only_characters_that_xml_allows() {
    let scenario = r#"{version: 1, steps: [{name: "a\uFFFEb", run: "printf 'c\\357\\277\\277\\001]]>d'; exit 1"}]}"#;
    let folder = Folder::with(&[("e\u{ffff}f.yaml", scenario)]);
    folder
        .run(&["run", "e\u{ffff}f.yaml", "--junit", "out.xml"])
        .expect(1, &[]);
    let junit = folder.read("out.xml");
    assert!(
        !junit.contains(['\u{1}', '\u{fffe}', '\u{ffff}']),
        "{junit}"
    );
    for text in ["a\u{fffd}b", "c\u{fffd}]]&gt;d", "e\u{fffd}f"] {
        assert!(junit.contains(text), "{text}: {junit}");
    }
}
