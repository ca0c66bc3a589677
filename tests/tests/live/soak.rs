//! Short runs of `scripts/soak`'s program, which checks the engine itself.

use std::process::Command;

use tagtone_tests::succeed;

/// Returns what the soak prints.
fn soak(simulated: &str, device: &str) -> String {
    let _turn = crate::take_turn();
    let options = ["--simulated", simulated, "--device", device, "--seed", "1"];
    let (told, _) = succeed(Command::new(env!("CARGO_BIN_EXE_soak")).args(options));
    assert!(told.ends_with("the soak has passed\n"), "{told}");
    told
}

#[track_caller]
fn assert_some(told: &str, kinds: &[&str]) {
    for kind in kinds {
        let mut figures = told.split([',', '\n']);
        let count = figures.find_map(|figure| figure.strip_suffix(kind)?.trim().parse().ok());
        assert!(count > Some(0_u64), "no {kind} in\n{told}");
    }
}

#[test]
#[ignore = "slow"]
fn a_short_simulated_soak_meets_every_trouble_and_passes() {
    let kinds = [
        "loops audited",
        "files broken",
        "levels loaded",
        "commands dropped",
        "sounds failed",
        "reloads",
        "beats",
        "readings of stems in step",
        "lines",
        "handles",
        "samples pushed",
    ];
    assert_some(&soak("20", "0"), &kinds);
}

#[test]
#[ignore = "slow"]
fn a_short_soak_on_a_device_outlives_its_servers() {
    assert_some(&soak("0", "12"), &["servers killed", "loops audited"]);
}
