//! The `fauxzone` command.

/// Requests build and drop many small JSON values, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    fauxzone::main()
}
