//! Terraform's `gcs` backend, and `gcloud storage`.

use std::fs;

use anyhow::Result;
use xtask::package::{GCLOUD, Package};
use xtask::process::{capture, path_with};
use xtask::toolchain::Toolchain;

use crate::support::{assert_contains, command, copy_example, example};

#[test]
fn a_cluster_keeps_its_state_in_a_bucket_whose_lock_refuses_a_second_apply() -> Result<()> {
    let copy = tempfile::tempdir()?;
    copy_example("gke-cluster", copy.path())?;
    fs::write(
        copy.path().join("backend.tf"),
        "terraform {\n  backend \"gcs\" {\n    bucket = \"state\"\n  }\n}\n",
    )?;
    let script = "terraform init
        echo '{when: {method: compute.networks.insert}, hold: forever}' | fauxzone fault add --file -
        terraform apply -auto-approve & first=$!
        until fauxzone journal | grep -q networks.insert; do kill -0 $first; sleep 0.2; done
        terraform apply -auto-approve 2>&1 && exit 1
        fauxzone fault rm --all
        wait $first
        terraform plan -detailed-exitcode
        terraform destroy -auto-approve";
    let mut exec = command("fauxzone", copy.path(), Toolchain::default().pinned()?)?;
    let output = capture(exec.args(["exec", "--bucket", "state", "--", "sh", "-ec", script]))?;
    assert_contains(&output, "Error acquiring the state lock");
    assert_contains(&output, "Destroy complete");
    assert!(!copy.path().join("terraform.tfstate").exists());
    Ok(())
}

#[test]
fn a_lost_write_and_a_stuck_lock_are_a_scenario() -> Result<()> {
    let mut run = command(
        "fauxzone",
        &example("gcs-backend"),
        Toolchain::default().pinned()?,
    )?;
    capture(run.args(["run", "--via", "endpoints", "."])).map(drop)
}

#[test]
fn gcloud_copies_a_large_object_there_and_back() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = path_with([Package::gcloud(GCLOUD).bin()?])?;
    let script = "head -c 100000000 /dev/urandom > large; echo small > small
        gcloud storage buckets create gs://data
        gcloud storage cp large small gs://data/in/
        mkdir back; gcloud storage cp 'gs://data/in/*' back
        cmp large back/large; cmp small back/small
        gcloud storage rm --recursive gs://data 2>&1";
    let mut exec = command("fauxzone", folder.path(), vec![("PATH", path)])?;
    assert_contains(
        &capture(exec.args(["exec", "--", "sh", "-ec", script]))?,
        "Removing gs://data/...",
    );
    Ok(())
}
