//! Programs that must not compile, each beside the errors it must give.

#[test]
fn mistakes_show_under_cargo_check() {
    // With no passing case among them, trybuild only checks.
    let cases = trybuild::TestCases::new();
    for kind in ["matching", "schema", "derives", "systems", "queries", "soundness"] {
        cases.compile_fail(format!("tests/compile_fail/{kind}/*.rs"));
    }
}
