//! The `fauxzone` command.

fn main() -> std::process::ExitCode {
    fauxzone::main()
}
