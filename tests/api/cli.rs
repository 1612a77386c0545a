//! `serve`, `exec`, `env`, and the commands that talk to a running emulator.

#[cfg(target_os = "linux")]
mod nohup;
mod privacy;
mod unserved;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::support::binary::{Folder, finish, signal};
use crate::support::{ok, refused};

const NETWORKS: &str = "/compute/v1/projects/demo/global/networks";

#[test]
fn exec_passes_on_the_exit_status() {
    let folder = Folder::with(&[("data", "")]);
    folder
        .run(&["exec", "--", "sh", "-c", "exit 7"])
        .expect(7, &[]);
    folder
        .run(&["exec", "sh", "-c", "kill -TERM $$"])
        .expect(143, &[]);
    folder
        .run(&["exec", "--", "./missing"])
        .expect(127, &["cannot run ./missing"]);
    folder
        .run(&["exec", "--", "./data"])
        .expect(126, &["cannot run ./data"]);
    folder
        .run(&["exec", "--speed", "0", "--", "true"])
        .expect(125, &["--speed"]);
}

#[test]
fn exec_sets_the_variables_of_a_built_in_scenario_only_and_overrides_none() {
    let folder = Folder::with(&[("own.yaml", "version: 1\nenv: {OWN: set}\n")]);
    let scenarios = [
        "--scenario",
        "provider-acceptance",
        "--scenario",
        "own.yaml",
    ];
    let mut exec = folder.command(
        &[
            &["exec"],
            &scenarios[..],
            &["sh", "-c", "echo $TF_ACC,$GOOGLE_ORG,$OWN."],
        ]
        .concat(),
    );
    finish(exec.env("GOOGLE_ORG", "7").env_remove("TF_ACC")).expect(0, &["1,7,."]);
}

#[test]
fn exec_makes_buckets_unless_the_state_has_them() {
    let folder = Folder::with(&[]);
    let show = [env!("CARGO_BIN_EXE_fauxzone"), "state", "show", "b/*"];
    let exec = |buckets| {
        folder.run(
            &[
                &["exec", "--state", "cloud.json", "--bucket", buckets],
                &show[..],
            ]
            .concat(),
        )
    };
    exec("first").expect(0, &["b/first"]);
    exec("first,second").expect(0, &["b/first", "b/second"]);
    exec("No").expect(125, &["--bucket", "No"]);
}

#[test]
fn exec_passes_on_signals_and_serves_until_its_child_ends() {
    let script = format!(
        "trap '{} health; exit 3' INT TERM; echo ready; while :; do sleep 0.05; done",
        env!("CARGO_BIN_EXE_fauxzone")
    );
    for sent in [Signal::INT, Signal::TERM] {
        let folder = Folder::with(&[]);
        let mut child = folder
            .command(&["exec", "--", "sh", "-c", &script])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "ready");
        signal(&child, sent);
        assert!(lines.next().unwrap().unwrap().contains("is up"));
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn exec_gives_its_child_none_of_the_callers_identities() {
    let folder = Folder::with(&[]);
    let mut command = folder.command(&["exec", "--direct", "git.example", "--", "env"]);
    for name in [
        "BOTO_CONFIG",
        "BOTO_PATH",
        "CLOUDSDK_AUTH_ACCESS_TOKEN",
        "CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT",
        "CLOUDSDK_AUTH_LOGIN_CONFIG_FILE",
        "CLOUDSDK_CONFIG",
        "CLOUDSDK_PROXY_ADDRESS",
        "GCE_METADATA_HOST",
        "GCLOUD_KEYFILE_JSON",
        "GOOGLE_APPLICATION_CREDENTIALS",
        "GOOGLE_BACKEND_CREDENTIALS",
        "GOOGLE_CLOUD_KEYFILE_JSON",
        "GOOGLE_CREDENTIALS",
        "GOOGLE_IMPERSONATE_SERVICE_ACCOUNT",
        "GOOGLE_OAUTH_ACCESS_TOKEN",
        "GOOGLE_PROJECT",
        "GOOGLE_SQL_CUSTOM_ENDPOINT",
        "HELM_KUBEAPISERVER",
        "HELM_KUBEASUSER",
        "HTTPS_PROXY",
        "K8S_AUTH_API_KEY",
        "KUBECACHEDIR",
        "KUBECONFIG",
        "KUBERNETES_SERVICE_HOST",
        "KUBE_CONFIG_PATHS",
        "KUBE_CTX",
        "KUBE_TOKEN",
        "PULUMI_ACCESS_TOKEN",
        "PULUMI_BACKEND_URL",
        "PULUMI_CREDENTIALS_PATH",
        "http_proxy",
        "no_proxy",
    ] {
        command.env(name, "the-callers-own");
    }
    let ran = finish(
        command
            .env("CLOUDSDK_PYTHON", "kept")
            .env("GOOGLE_ORG", "kept"),
    )
    .expect(0, &[]);
    assert!(!ran.stdout.contains("the-callers-own"), "{}", ran.stdout);
    let seen: BTreeMap<&str, &str> = ran
        .stdout
        .lines()
        .filter_map(|line| line.split_once('='))
        .collect();
    assert_eq!([seen["CLOUDSDK_PYTHON"], seen["GOOGLE_ORG"]], ["kept"; 2]);
    assert_eq!(seen["HTTPS_PROXY"], seen["FAUXZONE_URL"]);
    assert_eq!(
        format!("http://{}", seen["GCE_METADATA_HOST"]),
        seen["FAUXZONE_URL"]
    );
    assert_eq!(seen["no_proxy"], "localhost,127.0.0.1,::1");
    assert!(seen["PULUMI_BACKEND_URL"].starts_with("file:///"));
    assert!(
        !std::fs::exists(seen["GOOGLE_APPLICATION_CREDENTIALS"]).unwrap(),
        "the files outlived the command"
    );
}

#[test]
fn a_damaged_key_cache_is_replaced_and_a_sound_one_reused() {
    let folder = Folder::with(&[("cache/fauxzone/service-account-key.pem", "junk")]);
    let key = || {
        let mut command = folder.command(&[
            "exec",
            "--",
            "sh",
            "-c",
            "cat \"$GOOGLE_APPLICATION_CREDENTIALS\"",
        ]);
        finish(command.env("XDG_CACHE_HOME", folder.path("cache"))).json()["private_key"].clone()
    };
    let first = key();
    assert!(first.as_str().unwrap().len() > 1600);
    assert_eq!(key(), first);
}

#[test]
fn the_ca_file_has_the_machines_roots_and_no_earlier_emulators_ca() {
    let folder = Folder::with(&[]);
    let ca_file = |chosen: &str| {
        let mut command = folder.command(&["exec", "--", "sh", "-c", "cat \"$SSL_CERT_FILE\""]);
        command.env("SSL_CERT_FILE", folder.path(chosen));
        finish(&mut command).expect(0, &[]).stdout
    };
    std::fs::write(folder.path("roots.pem"), "# the user's roots\n").unwrap();
    let first = ca_file("roots.pem");
    std::fs::write(folder.path("first.pem"), &first).unwrap();
    let second = ca_file("first.pem");
    assert_ne!(second, first);
    assert_eq!(second.matches("BEGIN CERTIFICATE").count(), 1, "{second}");
    assert!(second.ends_with("# the user's roots\n"), "{second}");
}

#[test]
fn a_shell_can_evaluate_env() {
    let folder = Folder::with(&[]);
    let served = folder.serve(&[]);
    let script = folder
        .run(&[
            "env",
            "--url",
            &served.client.url,
            "--dir",
            "it's here",
            "--project",
            "mine",
        ])
        .expect(0, &[])
        .stdout;
    let script =
        script + "echo \"$GOOGLE_PROJECT ${GOOGLE_CREDENTIALS-unset}\"; cat \"$SSL_CERT_FILE\"";
    let ca = ok(served.client.get("/_fauxzone/v1/ca.pem"));
    let mut shell = std::process::Command::new("sh");
    finish(shell.args(["-c", &script]).env("GOOGLE_CREDENTIALS", "own"))
        .expect(0, &["mine unset\n", ca.as_str().unwrap()]);
}

#[test]
fn env_fails_closed_in_every_format() {
    let folder = Folder::with(&[]);
    for (format, proxy, end) in [
        (
            "sh",
            "export HTTPS_PROXY='http://127.0.0.1:9'\n",
            "\nfalse\n",
        ),
        (
            "fish",
            "set -gx HTTPS_PROXY 'http://127.0.0.1:9'\n",
            "\nfalse\n",
        ),
        (
            "powershell",
            "$env:HTTPS_PROXY = 'http://127.0.0.1:9'\n",
            "\nthrow 'fauxzone env failed'\n",
        ),
        ("github", "\nHTTPS_PROXY=http://127.0.0.1:9\n", "\n"),
        ("json", "\"HTTPS_PROXY\": \"http://127.0.0.1:9\"", "}\n"),
    ] {
        for mistake in ["--url=127.0.0.1:1", "--direct=googleapis.com", "--mistyped"] {
            let printed = folder
                .run(&["env", "--format", format, mistake])
                .expect(2, &[proxy])
                .stdout;
            assert!(
                printed.ends_with(end) && printed.contains("/dev/null/fauxzone/credentials.json"),
                "{printed}"
            );
        }
    }
    assert!(
        !folder
            .run(&["env", "--help"])
            .expect(0, &[])
            .stdout
            .contains("127.0.0.1:9")
    );
}

#[test]
fn a_stand_in_is_offered_only_for_a_program_that_is_installed() {
    let folder = Folder::with(&[("bin/tofu", "")]);
    let mut command = folder.command(&[
        "exec",
        "--",
        "/bin/sh",
        "-c",
        "command -v tofu; command -v terraform",
    ]);
    let found = finish(command.env("PATH", folder.path("bin"))).stdout;
    assert!(
        found.ends_with("/fauxzone-guard/tofu/tofu\n") && found.lines().count() == 1,
        "{found}"
    );
}

#[test]
fn any_folder_name_stays_text_in_env() {
    let name = "Dan’s 'a' \"b\" $(touch ran) `touch ran` \\\nB=c\r!*";
    let folder = Folder::with(&[]);
    let served = folder.serve(&[]);
    let env = |format| {
        folder
            .run(&[
                "env",
                "--url",
                &served.client.url,
                "--dir",
                name,
                "--format",
                format,
            ])
            .expect(0, &[])
    };
    let path = env("json").json()["SSL_CERT_FILE"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(path.ends_with(&format!("/{name}/ca.pem")), "{path}");

    let script = env("sh").stdout + "printf %s \"$SSL_CERT_FILE\"";
    assert_eq!(
        finish(
            Command::new("sh")
                .args(["-c", &script])
                .current_dir(folder.path(""))
        )
        .text,
        path
    );
    assert!(
        env("github")
            .stdout
            .contains(&format!("\nSSL_CERT_FILE<<END\n{path}\nEND\n"))
    );
    for line in env("powershell").stdout.lines() {
        assert!(
            line.starts_with("$env:") && line.bytes().all(|byte| (b' '..=b'~').contains(&byte)),
            "{line}"
        );
    }

    let mut command = folder.command(&["env", "--url", &served.client.url, "--dir"]);
    finish(command.arg(OsStr::from_bytes(b"\xff"))).expect(2, &["UTF-8"]);
    refused(
        served.client.get("/_fauxzone/v1/env?dir=/a%00b"),
        400,
        "cannot name the folder",
    );
}

#[test]
fn serve_logs_each_call_and_stops_on_sigterm() {
    let folder = Folder::with(&[]);
    let mut served = folder.serve(&[]);
    served.client.get(&format!("{NETWORKS}/none"));
    signal(&served.child, Signal::TERM);
    assert_eq!(served.child.wait().unwrap().code(), Some(0));
    let line: Value = serde_json::from_str(&folder.read("serve.log")).unwrap();
    assert_eq!(
        (&line["method"], &line["status"]),
        (&json!("compute.networks.get"), &json!(404))
    );
}

#[test]
fn a_taken_port_and_an_absent_emulator_say_what_to_do() {
    let folder = Folder::with(&[]);
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = taken.local_addr().unwrap().to_string();
    folder
        .run(&["serve", "--listen", &address])
        .expect(2, &["cannot listen", "--listen"]);
    std::thread::spawn(move || taken.incoming().take(2).for_each(drop));
    folder
        .run(&["health", "--url", &address])
        .expect(1, &["cannot reach", "fauxzone serve"]);
    folder
        .run(&["fault", "list", "--url", &address])
        .expect(2, &["cannot reach"]);
}

#[test]
fn the_control_token_guards_all_but_health_and_the_apis() {
    let folder = Folder::with(&[]);
    let served = folder.serve(&["--control-token", "right"]);
    let url = served.client.url.as_str();
    refused(
        served.client.get("/_fauxzone/v1/state"),
        401,
        "needs its token",
    );
    ok(served.client.get(NETWORKS));
    folder.run(&["health", "--url", url]).expect(0, &["is up"]);
    folder
        .run(&["clock", "--url", url, "--control-token", "wrong"])
        .expect(2, &["--control-token"]);
    folder
        .run(&["clock", "--url", url, "--control-token", "right"])
        .expect(0, &["instant timing"]);
}

#[test]
fn faults_the_clock_and_the_journal_are_managed_from_the_command_line() {
    let rule = "- {name: flaky, when: {method: compute.networks.list}, reply: {status: 503}}\n";
    let folder = Folder::with(&[
        ("good.yaml", rule),
        ("bad.yaml", &format!("{rule}- {{preset: gost-igm}}\n")),
    ]);
    let served = folder.serve(&[
        "--timing",
        "manual",
        "--scenario",
        "version: 1\nstart: 2026-01-01T00:00:00Z",
    ]);
    let run = |arguments: &[&str]| {
        finish(
            folder
                .command(arguments)
                .env("FAUXZONE_URL", &served.client.url),
        )
    };

    run(&["fault", "presets"]).expect(0, &["dangling-igm", "pool"]);
    run(&["fault", "add", "--file", "bad.yaml"]).expect(2, &["bad.yaml:2:4:", "ghost-igm"]);
    run(&["fault", "add", "--file", "good.yaml"]).expect(0, &["flaky"]);
    run(&["fault", "add", "ghost-igm", "pool=workers"]).expect(0, &["ghost-igm"]);
    run(&["clock", "advance", "90s"]).expect(0, &["2026-01-01T00:01:30.000Z (manual timing)"]);
    served.client.get(NETWORKS);
    run(&["journal", "--faulted"]).expect(
        0,
        &["00:01:30.000 503 compute.networks.list projects/demo/global/networks [fault flaky]"],
    );
    assert_eq!(
        run(&["journal", "--json"]).json()["response"]["error"]["code"],
        503
    );
    assert_eq!(
        run(&["journal", "--har"]).json()["log"]["entries"][0]["response"]["status"],
        503
    );

    run(&["fault", "rm", "flaky", "absent"]).expect(2, &["no fault `absent`"]);
    assert_eq!(
        run(&["fault", "list", "--json"])
            .json()
            .as_array()
            .unwrap()
            .len(),
        2
    );
    run(&["fault", "rm", "flaky", "ghost-igm"]).expect(0, &[]);
    assert_eq!(run(&["fault", "list", "--json"]).json(), json!([]));
}

#[test]
fn following_the_journal_shows_calls_as_they_come() {
    let folder = Folder::with(&[]);
    let served = folder.serve(&[]);
    let mut command = folder.command(&[
        "journal",
        "--follow",
        "--status",
        "404",
        "--url",
        &served.client.url,
    ]);
    let mut follower = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(follower.stdout.take().unwrap()).lines();
    for name in ["first", "second"] {
        served.client.get(NETWORKS);
        served.client.get(&format!("{NETWORKS}/{name}"));
        assert!(lines.next().unwrap().unwrap().contains(&format!(
            "404 compute.networks.get projects/demo/global/networks/{name}"
        )));
    }
    follower.kill().unwrap();
    follower.wait().unwrap();
}

#[test]
fn colour_is_used_only_where_it_is_wanted() {
    let folder = Folder::with(&[]);
    let coloured = |variables: &[&str]| {
        let mut command = folder.command(&["fault", "presets"]);
        finish(command.envs(variables.iter().map(|name| (name, "1"))))
            .stdout
            .contains('\x1b')
    };
    assert_eq!(
        [
            &[][..],
            &["CLICOLOR_FORCE"],
            &["CLICOLOR_FORCE", "NO_COLOR"]
        ]
        .map(coloured),
        [false, true, false]
    );
    folder
        .run(&["completions", "fish"])
        .expect(0, &["complete -c fauxzone"]);
}

#[test]
fn a_step_finds_what_it_seeks_however_much_output_follows() {
    let flood = "echo panic: boom; head -c 34000000 /dev/zero | tr '\\0' x";
    let scenario = json!({"version": 1, "steps": [{"run": flood, "expect": {"contains": "boom", "lacks": "panic:"}}]});
    let folder = Folder::with(&[("s.json", &scenario.to_string())]);
    let failure = folder
        .run(&["run", "--json", "s.json"])
        .expect(1, &[])
        .json()[0]["failure"]
        .take();
    std::fs::remove_file(failure["log"].as_str().unwrap()).unwrap();
    assert!(
        failure["message"]
            .as_str()
            .unwrap()
            .ends_with("): expected the output to lack `panic:`")
    );
}
