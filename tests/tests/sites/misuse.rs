//! The compiler's messages for each misuse.
//!
//! `TAGTONE_TEST_FULL=1 TRYBUILD=overwrite` writes the snapshots anew.

#[test]
fn each_misuse_is_told_at_its_token() {
    if !tagtone_tests::is_full_run() {
        return;
    }
    trybuild::TestCases::new().compile_fail("tests/sites/ui/*.rs");
}
