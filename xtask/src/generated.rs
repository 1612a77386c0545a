//! Keeps the repository's generated files current.

/// Asserts that a generated file is current. With `UPDATE_GENERATED=1` it makes it so.
#[track_caller]
pub fn assert_current(path: &str, content: &str) {
    let file = crate::process::repository().join(path);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&file, content).unwrap();
    }
    let current =
        std::fs::read_to_string(file).is_ok_and(|present| present.replace("\r\n", "\n") == content);
    assert!(
        current,
        "{path} is out of date; run `UPDATE_GENERATED=1 cargo test`"
    );
}
