//! The compiler's messages for each misuse. `TRYBUILD=overwrite` writes the snapshots anew.

#[test]
fn each_misuse_is_told_at_its_token() {
    trybuild::TestCases::new().compile_fail("tests/sites/ui/*.rs");
}
