//! Files as people save them sound the same as clean ones.

use tagtone_tests::rig::Folder;

use crate::listening::{assert_one_warning, assert_tone, button, refusal};

const CLEAN: &str = "# Menü\n[on.\"GUI BUTTON\"]\nplay = [\"ui/new café.wav\"]\nvolume_db = -6.0\n";

fn saved(text: impl AsRef<[u8]>, sound: &str) -> Folder {
    let folder = Folder::new("");
    folder.write("catalog.toml", text);
    folder.tone(sound, 400.0, 1.0);
    folder
}

#[track_caller]
fn assert_clean(text: impl AsRef<[u8]>, sound: &str) {
    let mut rig = saved(text, sound).rig();
    assert_eq!(rig.folder.warnings(), [""; 0]);
    assert_tone(&button(&mut rig), 400.0, -6.0);
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn any_unicode_encoding_and_line_ending_is_read() {
    for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}{}", CLEAN.replace('\n', ending));
            assert_clean(&text, "ui/new café.wav");
            assert_clean(utf16(&text, u16::to_le_bytes), "ui/new café.wav");
            assert_clean(utf16(&text, u16::to_be_bytes), "ui/new café.wav");
        }
    }
}

#[test]
fn a_mistake_has_the_same_line_in_any_encoding() {
    let text = format!("\u{feff}{CLEAN}volume = 1\n").replace('\n', "\r\n");
    assert_eq!(refusal(&saved(&text, "a.wav")).line(), Some(5));
    assert_eq!(
        refusal(&saved(utf16(&text, u16::to_le_bytes), "a.wav")).line(),
        Some(5)
    );
}

#[test]
fn a_legacy_encoding_is_not_guessed() {
    let problem = refusal(&saved(b"[on.GUI]\nplay = \"caf\xe9.wav\"", "café.wav"));
    assert_eq!(problem.line(), Some(2));
    assert!(problem.mends()[0].contains("UTF-8"), "{problem}");
}

#[test]
fn other_spellings_mean_the_same() {
    for (clean, other) in [
        ("ui/new", r"ui\new"),
        ("ui/new", r"ui\\new"),
        ("ui/new", r".\ui\new"),
        ("\"ui/new café.wav\"", r"'ui\new café.wav'"),
        ("play = [\"ui/", "\"play\" = [\"ui\\"),
        ("[\"ui/", "[ # it's here\n  \"ui\\"),
        ("café", "caf\\u00e9"),
        ("café", "caf\\U000000e9"),
        ("café", "cafe\u{301}"),
        ("café", "caf?"),
        ("GUI BUTTON", "button,Gui"),
        ("GUI BUTTON", " gui + BUTTON "),
        ("-6.0", "-6"),
        ("[\"ui/new café.wav\"]", "\"ui/new café.wav\""),
    ] {
        assert!(CLEAN.contains(clean));
        for sound in ["ui/new café.wav", "ui/new cafe\u{301}.wav"] {
            assert_clean(CLEAN.replace(clean, other), sound);
        }
    }
}

#[test]
fn a_backslash_outside_a_path_keeps_its_meaning() {
    let text = format!("{}subtitle = \"one\\ntwo\"", CLEAN.replace('/', "\\"));
    let mut rig = saved(text, "ui/new café.wav").rig();
    let notices = rig.audio.subscribe(&[]);
    button(&mut rig);
    let subtitle = notices.drain().find_map(|notice| match notice {
        tagtone::Notice::Started { subtitle, .. } => subtitle,
        _ => None,
    });
    assert_eq!(subtitle.as_deref(), Some("one\ntwo"));
}

#[test]
fn a_path_in_another_case_plays_and_warns() {
    for text in [CLEAN.to_owned(), CLEAN.replace("café", "*")] {
        let mut rig = saved(text, "UI/New CAFÉ.WAV").rig();
        assert_tone(&button(&mut rig), 400.0, -6.0);
        assert_one_warning(
            &rig.folder,
            &["case-mismatch", "catalog.toml:3", "UI/New CAFÉ.WAV"],
        );
    }
}
