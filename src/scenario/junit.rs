//! Results as JUnit XML, which CI systems display.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

/// A test case, failed if it has a message and details.
pub(crate) fn case(name: &str, seconds: f64, failure: Option<(&str, String)>) -> TestCase {
    let status = failure.map_or_else(TestCaseStatus::success, |(message, details)| {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status
            .set_message(legal(message))
            .set_description(legal(&details));
        status
    });
    let mut case = TestCase::new(legal(name), status);
    case.set_classname("fauxzone")
        .set_time(Duration::from_secs_f64(seconds));
    case
}

pub(crate) fn document(
    name: &str,
    cases: impl IntoIterator<Item = TestCase>,
) -> Result<String, String> {
    let (mut report, mut suite) = (quick_junit::Report::new("fauxzone"), TestSuite::new(name));
    suite.add_test_cases(cases);
    report
        .add_test_suite(suite)
        .to_string()
        .map_err(|error| format!("cannot write JUnit XML: {error}"))
}

pub(crate) fn skipped(name: &str, reason: &str) -> TestCase {
    let mut skipped = case(name, 0.0, None);
    skipped.status = TestCaseStatus::skipped();
    skipped.status.set_message(legal(reason));
    skipped
}

/// XML forbids these two even when they are escaped. The library removes only the control characters that it forbids.
fn legal(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
