//! Sound files and geometry. Past a limit they warn, and all else plays.

use tagtone_tests::signal::Stereo;

use super::{LITTLE, MIB, numbered, sparse, within};
use crate::desk::{Desk, Ran};

/// A mono WAV file of 8 bits, which declares so many frames and has as many as `held`.
fn wav(desk: &Desk, path: &str, rate: u32, declared: u32, held: u32) {
    let format = [16, 0x0001_0001, rate, rate, 0x0008_0001].map(u32::to_le_bytes);
    let size = declared.to_le_bytes();
    let head = [
        b"RIFF\0\0\0\0WAVEfmt ",
        format.as_flattened(),
        b"data",
        &size,
    ];
    sparse(desk, path, head.concat(), 44 + u64::from(held));
}

/// Renders a tenth of a second in which the level `cave` is loaded and `GUI` is fired.
#[track_caller]
fn render(mebibytes: u64, desk: &Desk) -> (Ran, Stereo) {
    let capture = r#"{"t": 0, "do": "level", "name": "cave"}
        {"t": 0, "do": "fire", "tags": "GUI"}
        {"t": 0.1, "do": "end"}"#;
    desk.write("run.jsonl", capture);
    let ran = within(mebibytes, desk, "render run.jsonl -o run.wav --workers 0");
    (ran.exits(0), Stereo::read(desk.path("run.wav")))
}

#[test]
fn a_sound_of_more_than_twelve_hours_is_refused() {
    let desk = Desk::with_catalog("on.GUI = { play = 'a.wav', stream = false }");
    let frames = 12 * 3600 * 8000;
    for held in [8000, frames + 1] {
        wav(&desk, "audio/a.wav", 8000, frames + 1, held);
        let (ran, sound) = render(LITTLE, &desk);
        ran.says("`a.wav` is longer than 12 hours");
        assert!(sound.is_silent());
        within(256, &desk, "check")
            .exits(1)
            .prints("longer than 12 hours");
    }

    // Its samples would take 1.3 GiB, so it is streamed.
    wav(&desk, "audio/a.wav", 8000, frames, frames);
    assert!(!render(LITTLE, &desk).1.is_silent());
}

#[test]
fn a_response_of_more_than_twenty_seconds_is_refused_unread() {
    let desk = Desk::with_catalog(
        "effect.hall = { type = 'convolution', response = 'a.wav', mix = 0.5 }
        bus.master.effects = ['hall']
        on.GUI.play = 'builtin:click'",
    );
    for frames in [20 * 8000 + 1, 3600 * 8000] {
        wav(&desk, "audio/a.wav", 8000, frames, frames);
        let (ran, sound) = render(LITTLE, &desk);
        ran.says("`a.wav` is longer than the 20 s");
        assert!(!sound.is_silent());
    }
}

/// `make` writes `head.sofa`.
#[track_caller]
fn assert_head_is_refused(cause: &str, make: impl FnOnce(&Desk)) {
    let desk = Desk::with_catalog("on.GUI.play = 'builtin:click'");
    desk.write(
        "run.jsonl",
        r#"{"t": 0, "do": "fire", "tags": "GUI", "at": [1, 0, 0]}"#,
    );
    make(&desk);
    let words = "render run.jsonl -o run.wav --workers 0 --layout headphones --hrtf head.sofa";
    let ran = within(LITTLE, &desk, words).exits(0);
    ran.says("the built-in HRTF plays").says(cause);
    assert!(!Stereo::read(desk.path("run.wav")).is_silent());
}

#[test]
fn a_sofa_file_that_is_too_large_is_refused_unread() {
    assert_head_is_refused("larger than 128 MiB", |desk| {
        sparse(desk, "head.sofa", b"\x89HDF\r\n\x1a\n", 128 * MIB + 1);
    });
}

#[test]
fn with_kemar_a_sofa_file_with_too_many_directions_is_refused_before_its_responses_are_read() {
    let mut bytes = tagtone_tests::kemar();
    // Each size that counts its 710 directions. The responses would take 390 MiB.
    let (old, new) = (710_u64.to_le_bytes(), 50_001_u64.to_le_bytes());
    while let Some(at) = bytes[..10_000].windows(8).position(|size| size == old) {
        bytes[at..at + 8].copy_from_slice(&new);
    }
    assert_head_is_refused("has 50001 directions", |desk| {
        desk.write("head.sofa", bytes)
    });
}

#[test]
fn an_ogg_that_chains_too_many_streams_is_refused() {
    let page = |flags: u8, content: &[u8]| {
        let mut page = [
            &b"OggS\0"[..],
            &[flags],
            &[0; 20],
            &[1, content.len() as u8],
            content,
        ]
        .concat();
        tagtone_tests::ogg::seal(&mut page);
        page
    };
    let link = [
        page(2, b"OpusHead\x01\x01\0\0\x80\xbb\0\0\0\0\0"),
        page(4, b"OpusTags"),
    ];
    let desk = Desk::with_catalog("on.GUI.play = 'a.opus'");
    desk.write("audio/a.opus", link.concat().repeat(200_000));
    let (ran, _) = render(LITTLE, &desk);
    ran.says("`a.opus` chains more than 10000 streams");
}

#[test]
fn loop_points_in_a_huge_chunk_are_read_without_it() {
    let desk = Desk::with_catalog("on.GUI = { play = 'a.wav', loop_region = 'file' }");
    let sound = {
        wav(&desk, "audio/a.wav", 8000, 8000, 8000);
        desk.bytes("audio/a.wav")
    };
    // Its first loop, of four thousand million, ends past the sound.
    let chunk = [1 << 30, 0, 0, 0, 0, 0, 0, 0, u32::MAX, 0, 0, 0, 0, 9000].map(u32::to_le_bytes);
    let head = [&sound[..], b"smpl", chunk.as_flattened()].concat();
    sparse(&desk, "audio/a.wav", head, 8052 + 1024 * MIB);
    let ran = within(2 * LITTLE, &desk, "check").exits(1);
    ran.prints("its loop ends at frame 9001");
}

#[test]
#[ignore = "slow"]
fn clips_that_play_together_fill_only_so_much_memory() {
    let layers = numbered("on.GUI.layer.l# = { play = '#.wav', stream = false }\n", 32);
    let desk = Desk::with_catalog(&layers);
    (0..32).for_each(|n| wav(&desk, &format!("audio/{n}.wav"), 48_000, 1 << 25, 1 << 25));
    assert!(!render(2560, &desk).1.is_silent());
}

#[test]
fn speakers_that_share_many_files_list_them_once() {
    let variations = "'builtin:click',".repeat(10_000);
    let desk = Desk::with_catalog(&format!("on.GUI.play = [{variations}]"));
    let speakers = numbered("speaker.s# = { tags = 'GUI', triggered = true }\n", 2_000);
    let preload = "'GUI',".repeat(2_000);
    desk.write(
        "audio/levels/cave.toml",
        format!("preload = [{preload}]\n{speakers}"),
    );
    assert!(!render(LITTLE, &desk).1.is_silent());
}

#[track_caller]
fn assert_plays_without(mebibytes: u64, file: &str, cause: &str, make: impl Fn(&Desk, &str)) {
    let desk = Desk::with_catalog("on.GUI.play = 'builtin:click'");
    desk.write("audio/levels/cave.toml", format!("geometry = '{file}'"));
    make(&desk, &format!("audio/levels/{file}"));
    let (ran, sound) = render(mebibytes, &desk);
    ran.says(file).says(cause);
    assert!(!sound.is_silent());
}

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

#[test]
fn a_level_plays_without_geometry_that_is_too_large() {
    for file in ["cave.obj", "cave.glb"] {
        assert_plays_without(LITTLE, file, "larger than 256 MiB", |desk, path| {
            sparse(desk, path, "", 256 * MIB + 1)
        });
    }
    for (mebibytes, file, content, cause) in [
        (
            LITTLE,
            "cave.gltf",
            format!("{{\"nodes\":[{}{{}}]}}", "{},".repeat(5_000_001)),
            "more than 5000000 values",
        ),
        (
            LITTLE,
            "cave.gltf",
            format!("{{\"a\":{}", "[".repeat(1_000_000)),
            "cut off",
        ),
        (
            LITTLE,
            "cave.obj",
            format!("{CORNERS}o {}\nf 1 2 3", "a".repeat(1025)),
            "longer than 1024 bytes",
        ),
        (
            LITTLE,
            "cave.obj",
            format!("\r{}", "\n".repeat(3_000_000)),
            "without any face",
        ),
        (
            256,
            "cave.obj",
            CORNERS.to_owned() + &numbered("o #\nf 1 2 3\n", 200_001),
            "more than 200000 pairs",
        ),
    ] {
        assert_plays_without(mebibytes, file, cause, |desk, path| {
            desk.write(path, &content)
        });
    }
}

#[test]
#[ignore = "slow"]
fn a_face_that_takes_too_much_work_is_given_up() {
    let teeth = numbered("v # 1 0\nv #.5 2 0\n", 20_000) + "v 20000 0 0\nv 0 0 0\nf";
    let saw: String = (1..=40_002).map(|n| format!(" {n}")).collect();
    for (content, cause) in [
        (teeth + &saw, "takes too long to cut"),
        (
            format!("{CORNERS}f{}", " 1".repeat(8_000_003)),
            "more than 8 million triangles",
        ),
    ] {
        assert_plays_without(256, "cave.obj", cause, |desk, path| {
            desk.write(path, &content)
        });
    }
}
