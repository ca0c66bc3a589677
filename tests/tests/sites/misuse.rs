//! The compiler's messages for each misuse.
//!
//! With `TRYBUILD=overwrite`, the test writes the snapshots anew.

#[test]
#[ignore = "slow"]
fn each_misuse_is_told_at_its_token() {
    trybuild::TestCases::new().compile_fail("tests/sites/ui/*.rs");
}
