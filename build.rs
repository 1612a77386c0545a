//! Rebuilds the command when a built-in scenario changes, which `include_dir!` does not do by itself.

fn main() {
    println!("cargo::rerun-if-changed=scenarios");
}
