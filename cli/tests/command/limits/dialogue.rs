//! Tables of lines, and the paths of their recordings.

use super::{LITTLE, MIB, numbered, sparse, within};
use crate::desk::Desk;

fn desk() -> Desk {
    Desk::with_catalog("world.lines = '*.csv'")
}

#[test]
fn tables_that_are_too_large_are_refused_unread() {
    for (count, bytes) in [(1, 64 * MIB + 1), (5, 13 * MIB)] {
        let desk = desk();
        (0..count).for_each(|n| sparse(&desk, &format!("audio/{n}.csv"), "line,en\n", bytes));
        let ran = within(LITTLE, &desk, "explain VOICE").exits(1);
        ran.says("tables of lines are larger than 64 MiB");
    }
}

#[test]
fn a_table_at_a_limit_loads_and_one_past_it_is_refused() {
    let columns: fn(usize) -> String = |count| format!("line{}", numbered(",c#", count - 1));
    let row = |bytes: usize| format!("line,en\na,{}\n", "x".repeat(bytes - 3));
    let title = |bytes: usize| format!("{}line,en\n", "\n".repeat(bytes));
    for (table, most, past, cause) in [
        (columns, 16_384, 16_385, "more than 16384 columns"),
        (row, 1 << 20, (1 << 20) + 2, "longer than 1 MiB"),
        (title, (64 << 10) - 8, 64 << 10, "header"),
    ] {
        let desk = desk();
        let [at_most, one_more] = [most, past].map(|count| {
            desk.write("audio/a.csv", table(count));
            within(LITTLE, &desk, "explain VOICE")
        });
        at_most.exits(0);
        one_more.exits(1).says(cause).says("a.csv");
    }
}

#[test]
#[ignore = "slow"]
fn too_many_texts_are_refused() {
    let desk = desk();
    let row = format!("l#{}\n", ",x".repeat(1_000));
    let table = format!("line{}\n{}", numbered(",c#", 1_000), numbered(&row, 2_000));
    desk.write("audio/a.csv", table);
    let ran = within(512, &desk, "explain VOICE").exits(1);
    ran.says("more than 2000000 texts");
}

#[test]
fn a_line_has_only_so_many_takes() {
    let desk = Desk::with_catalog("on.VOICE.play = '{line}_*.wav'");
    (0..1_100).for_each(|n| desk.write(&format!("audio/halt_{n}.wav"), ""));
    let ran = within(LITTLE, &desk, "explain VOICE --line halt --json").exits(0);
    assert_eq!(ran.json()["files"].as_array().unwrap().len(), 1_024);
}

#[test]
#[ignore = "slow"]
fn paths_that_take_too_many_steps_to_match_count_as_missing() {
    // This takes some 15,000 steps for each file.
    let path = "on.T#.play = '*{line}-#.wav'\n";
    let desk = Desk::with_catalog("");
    // Each path has its file.
    (0..2_000).for_each(|n| desk.write(&format!("audio/{}-{n}.wav", "a".repeat(200)), ""));
    for (paths, are_missing) in [(2, false), (100, true)] {
        desk.write("audio/catalog.toml", numbered(path, paths));
        let ran = within(256, &desk, "check");
        assert_eq!(ran.out.contains("[missing-file]"), are_missing, "{paths}");
    }
}
