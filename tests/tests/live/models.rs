//! Runs `tests/models`, which is outside the workspace.

use std::process::Command;

use tagtone_tests::{project, root, succeed};

#[test]
#[ignore = "slow"]
fn the_queue_the_wake_up_and_the_swap_hold_in_every_order_of_their_threads() {
    let _turn = crate::take_turn();
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["run", "--locked"])
        .current_dir(root().join("tests/models"))
        .env("CARGO_TARGET_DIR", project::target());
    let (_, told) = succeed(&mut cargo);
    assert_eq!(told.matches(": holds in ").count(), 12, "{told}");
}
