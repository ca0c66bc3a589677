//! Catalogs, levels, `events.toml` and programs.

use std::os::unix::fs::symlink;

use super::{LITTLE, MIB, numbered, sparse, within};
use crate::desk::Desk;

#[test]
fn a_file_that_is_too_large_is_refused_unread() {
    for (path, most, words) in [
        ("audio/more.toml", 16, "explain GUI"),
        ("audio/levels/cave.toml", 16, "explain GUI"),
        ("audio/events.toml", 64, "explain GUI"),
        ("game", 8192, "dump game"),
    ] {
        let desk = Desk::with_catalog("");
        sparse(&desk, path, "", most * MIB + 1);
        let ran = within(LITTLE, &desk, words).exits(1);
        ran.says(path).says(&format!("larger than {most} MiB"));
    }

    let desk = Desk::with_catalog("#");
    (0..4).for_each(|n| sparse(&desk, &format!("audio/levels/{n}.toml"), "", 16 * MIB));
    let ran = within(LITTLE, &desk, "explain GUI");
    ran.exits(1).says("together are larger than 64 MiB");
}

#[test]
fn as_many_as_the_limit_load_and_one_more_is_refused_on_its_line() {
    let level = "levels/cave.toml";
    for (file, around, item, most, cause) in [
        ("a.toml", "@", "bus.b# = {}\n", 127, "at most 128 buses"),
        (
            "a.toml",
            "@",
            "on.A.layer.l#.play = []\n",
            32,
            "at most 32 layers",
        ),
        (
            "a.toml",
            "@",
            "on.A.by.param.p#.fade = false\n",
            64,
            "at most 64 params",
        ),
        ("a.toml", "on.'@' = {}", "T# ", 1024, "more than 1024 tags"),
        ("a.toml", "on.A.play = '@'", "a", 1024, "too long"),
        (
            level,
            "@",
            "speaker.s#.play = []\n",
            10_000,
            "at most 10000 speakers",
        ),
        (
            level,
            "@",
            "zone.z#.box = [[0,0,0],[1,1,1]]\n",
            10_000,
            "at most 10000 zones",
        ),
        (
            "a.toml",
            "@",
            "music.A.layer.l#.play = []\n",
            32,
            "at most 32 layers",
        ),
        (
            level,
            "zone.a.box = [[0,0,0],[1,1,1]]\n@",
            "portal.p# = { between = ['a'], at = [0,0,0] }\n",
            10_000,
            "at most 10000 portals",
        ),
        (
            level,
            "@",
            "zone.z# = { box = [[0,0,0],[1,1,1]], response = '#.wav' }\n",
            16,
            "at most 16 different responses",
        ),
        (level, "preload = [@]", "'A',", 10_000, "at most 10000 sets"),
    ] {
        let desk = Desk::with_catalog("");
        let [at_most, one_more] = [most, most + 1].map(|count| {
            let text = around.replace('@', &numbered(item, count));
            desk.write(&format!("audio/{file}"), text);
            within(128, &desk, "explain GUI")
        });
        at_most.exits(0);
        one_more.exits(1).says(cause).says(&format!("{file}:"));
    }
}

#[test]
fn toml_nests_eighty_deep() {
    let forms: [fn(usize) -> String; 2] = [
        |depth| format!("on.A.data.a = {}{}", "[".repeat(depth), "]".repeat(depth)),
        |depth| format!("on.A.data{} = 1", ".a".repeat(depth - 3)),
    ];
    for form in forms {
        let load = |depth| within(LITTLE, &Desk::with_catalog(&form(depth)), "explain GUI");
        load(80).exits(0);
        load(81).exits(1).says("catalog.toml:1");
        load(100_000).exits(1).says("catalog.toml:1");
    }
}

#[test]
fn too_many_rules_are_refused() {
    let desk = Desk::with_catalog("");
    for file in 0..21 {
        let rules = numbered(&format!("[on.T{file}_#]\n"), 10_000);
        desk.write(&format!("audio/{file:02}.toml"), rules);
    }
    let ran = within(384, &desk, "explain GUI").exits(1);
    ran.says("more than 200000 rules").says("20.toml:1:");
}

#[test]
fn globs_are_counted_before_they_are_expanded() {
    let desk = Desk::with_catalog(&format!("on.A.play = [\n{}]", "'*',\n".repeat(20_001)));
    (1..1_000).for_each(|n| desk.write(&format!("audio/{n}.wav"), ""));
    let ran = within(LITTLE, &desk, "explain GUI").exits(1);
    ran.says("over 20000000 files to try")
        .says("catalog.toml:20002");
}

#[test]
#[ignore = "slow"]
fn links_that_multiply_the_files_are_followed_only_so_far() {
    let desk = Desk::with_catalog("");
    (0..1_000).for_each(|n| desk.write(&format!("many/{n}"), ""));
    (0..1_000).for_each(|n| symlink("../many", desk.path(&format!("audio/{n}"))).unwrap());
    let ran = within(128, &desk, "explain GUI");
    ran.exits(1).says("more than 500000 files");
}

#[test]
fn only_so_many_mistakes_are_told() {
    let desk = Desk::with_catalog(&numbered("on.T#.offset = 1\n", 600));
    assert_eq!(desk.codes().len(), 500);
    (0..600).for_each(|n| desk.write(&format!("audio/{n}.toml"), "?"));
    assert_eq!(desk.codes().len(), 500);
}

#[test]
fn a_message_costs_no_pass_over_a_large_file() {
    let rules = "\n".repeat(1_000_000) + &numbered("on.T#.play = 'gone#.wav'\n", 5_000);
    let ran = within(256, &Desk::with_catalog(&rules), "check").exits(1);
    ran.prints("1005000 | on.T4999.play = 'gone4999.wav'");
}

#[test]
fn a_huge_name_is_not_compared_for_a_suggestion() {
    let name = "a".repeat(400_000);
    let desk = Desk::with_catalog(&format!("bus.{name}x = {{}}\non.A.bus = 'x{name}'"));
    let ran = within(LITTLE, &desk, "explain GUI").exits(1);
    ran.says("is not declared").says("catalog.toml:2");
}

#[test]
fn sites_that_share_a_long_text_do_not_fill_the_memory() {
    let desk = Desk::with_catalog("");
    let text =
        |kind, fields: &[&str]| format!("\x1dtagtone-{kind}-1\x1f{}\x1e", fields.join("\x1f"));
    let item = "a".repeat(60_000);
    let site = [
        "ok", &item, "0", "once", "false", "", "a.rs", "1", "1", "", "",
    ];
    let mut program = (text("tag", &["ok", "GUI", "1"]) + &text("site", &site)).into_bytes();
    // The hash of the module's name, by `docs/events.md`.
    let link = 0x33b166b80f425a58;
    for id in 0..10_000 {
        program.extend(b"\x1dtgtn-1\x1f");
        program.extend(
            [id, link, 0, 0, 0, 0, 0, 0, 0, 0]
                .map(u64::to_le_bytes)
                .as_flattened(),
        );
    }
    desk.write("game", program);
    within(128, &desk, "dump game")
        .exits(1)
        .says("take more than 64 MiB");
}
