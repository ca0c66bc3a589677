//! Ogg Opus, against what libopus decodes through ffmpeg.

use std::f64::consts::FRAC_1_SQRT_2;

use tagtone::prelude::*;
use tagtone::tools::Project;
use tagtone_tests::ogg;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;

use crate::{convert, noise};

/// No whole number of packets.
const LENGTH: usize = 123_457;

/// A folder whose `sound` is these channels in Opus.
fn encoded(channels: &[Vec<f32>], options: &str) -> Folder {
    let folder = Folder::new("");
    let channels = Vec::from_iter(channels.iter().map(Vec::as_slice));
    write_wav(folder.join("source.wav"), RATE, &channels);
    // The WAV calls a sole channel the left one.
    let mono = if channels.len() == 1 {
        "-af pan=mono|c0=c0"
    } else {
        ""
    };
    let options = format!("-f ogg -c:a libopus {mono} {options}");
    let options = Vec::from_iter(options.split_whitespace());
    convert(&folder.join("source.wav"), &options, &folder.join("sound"));
    folder
}

/// A tone in noise for each channel, so that a shift by one frame shows.
fn rough(channels: u64) -> Vec<Vec<f32>> {
    let channel = |index| {
        let tone = sine(300.0 + 170.0 * index as f64, 0.1, 3.0, RATE);
        let samples = noise(LENGTH, index).into_iter().zip(tone);
        samples.map(|(noise, tone)| noise * 0.05 + tone).collect()
    };
    (0..channels).map(channel).collect()
}

fn by_ffmpeg(folder: &Folder, filter: &str) -> Stereo {
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    ffmpeg.args(["-y", "-request_sample_fmt", "flt", "-c:a", "libopus"]);
    ffmpeg.args(["-i", "sound", "-af", filter, "-c:a", "pcm_f32le", "out.wav"]);
    tagtone_tests::succeed(ffmpeg.current_dir(folder.path()));
    Stereo::read(folder.join("out.wav"))
}

const MONO: &str = "pan=stereo|c0=c0|c1=c0";

/// The first so many seconds, and the warnings.
fn play(folder: &Folder, keys: &str, seconds: f64) -> (Stereo, Vec<String>) {
    folder.write("catalog.toml", format!("[on.GUI]\nplay = 'sound'\n{keys}"));
    let before = folder.warnings().len();
    let (audio, mut renderer) = folder.builder().offline(RATE).unwrap();
    audio_event!(start GUI; to = &audio);
    let mut samples = vec![0.0; 2 * frames(seconds)];
    renderer.render(&mut samples);
    let warnings = folder.warnings().split_off(before);
    (Stereo::from_interleaved(&samples), warnings)
}

#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], most_db: f64, what: &str) {
    let error = Vec::from_iter(found.iter().zip(expected).map(|(a, b)| a - b));
    let level = db(rms(&error) / rms(expected));
    assert!(
        found.len() >= expected.len() && level < most_db,
        "{what}: {level:.1} dB"
    );
}

/// As a clip and as a stream, it gives these samples and then none.
#[track_caller]
fn assert_plays(folder: &Folder, expected: &Stereo, what: &str) {
    for stream in [false, true] {
        let (keys, length) = (
            format!("loop = false\nstream = {stream}"),
            expected.left.len(),
        );
        let (sound, warnings) = play(folder, &keys, length as f64 / f64::from(RATE) + 0.1);
        assert_eq!(warnings, [""; 0], "{what}");
        for (found, expected) in [(sound.left, &expected.left), (sound.right, &expected.right)] {
            assert_close(&found, expected, -120.0, what);
            assert_eq!(peak(&found[length..]), 0.0, "{what}");
        }
    }
    assert!(
        Project::new(folder.path())
            .check()
            .findings
            .iter()
            .all(|finding| !finding.to_string().contains("`sound`"))
    );
}

/// With the number of channels: CELT, SILK and both at once, in short and long packets.
const ENCODINGS: [(u64, &str); 7] = [
    (1, ""),
    (2, "-b:a 128k"),
    (2, "-frame_duration 2.5"),
    (2, "-frame_duration 120 -vbr off"),
    (1, "-application voip -b:a 8k -frame_duration 60"),
    (1, "-application voip -b:a 24k"),
    (2, "-application voip -b:a 20k"),
];

#[test]
fn mono_and_stereo_are_as_ffmpeg_decodes_them_and_as_long_as_their_original() {
    for (channels, options) in ENCODINGS {
        let folder = encoded(&rough(channels), options);
        let expected = by_ffmpeg(&folder, if channels == 1 { MONO } else { "anull" });
        assert_eq!(expected.left.len(), LENGTH);
        assert_plays(&folder, &expected, options);
    }
}

#[test]
fn surround_is_mixed_down_as_any_file_is() {
    let half = FRAC_1_SQRT_2;
    for (layout, channels, sum) in [
        ("3.0", 3, format!("FX+{half}*FC")),
        ("quad", 4, format!("FX+{half}*BX")),
        ("5.1", 6, format!("FX+{half}*FC+{half}*BX")),
        ("7.1", 8, format!("FX+{half}*FC+{half}*BX+{half}*SX")),
    ] {
        for duration in [20, 60] {
            let options = format!(
                "-af channelmap=channel_layout={layout} -mapping_family 1 -frame_duration {duration}"
            );
            let folder = encoded(&rough(channels), &options);
            let [left, right] = ["L", "R"].map(|side| sum.replace('X', side));
            let expected = by_ffmpeg(&folder, &format!("pan=stereo|c0={left}|c1={right}"));
            assert_plays(&folder, &expected, &options);
        }
    }
}

/// Changes the content of the file's page of this number.
fn edit_page(folder: &Folder, number: usize, change: impl FnOnce(&mut [u8])) {
    let mut bytes = std::fs::read(folder.join("sound")).unwrap();
    ogg::edit_page(&mut bytes, number, change);
    folder.write("sound", bytes);
}

#[test]
fn the_header_gives_the_gain_the_pre_skip_and_the_order_of_the_channels() {
    let folder = encoded(&rough(2), "-mapping_family 1");
    let plain = by_ffmpeg(&folder, "anull");
    edit_page(&folder, 0, |head| {
        let longer = u16::from_le_bytes([head[10], head[11]]) + 3000;
        head[10..12].copy_from_slice(&longer.to_le_bytes());
        head[16..18].copy_from_slice(&(-6 * 256 - 128_i16).to_le_bytes());
        head.swap(21, 22);
    });
    let gain = 10_f32.powf(-6.5 / 20.0);
    let changed = |side: &[f32]| side[3000..].iter().map(|sample| sample * gain).collect();
    let (left, right) = (changed(&plain.right), changed(&plain.left));
    assert_plays(&folder, &Stereo { left, right }, "edited");
}

#[test]
fn each_link_of_a_chain_has_its_own_channels_pre_skip_and_end() {
    let (mono, stereo) = (
        encoded(&rough(1), "-application lowdelay"),
        encoded(&rough(2), ""),
    );
    let mut expected = by_ffmpeg(&mono, MONO);
    expected.append(by_ffmpeg(&stereo, "anull"));
    let links = [&mono, &stereo].map(|link| std::fs::read(link.join("sound")).unwrap());
    mono.write("sound", links.concat());
    assert_plays(&mono, &expected, "chained");
    let (sound, _) = play(&mono, "stream = true\noffset = 4", 0.5);
    let expected = expected.between(4.1, 4.5);
    assert_close(
        &sound.between(0.1, 0.5).right,
        &expected.right,
        -80.0,
        "sought",
    );
}

#[test]
fn a_stream_that_loops_a_region_has_settled_by_its_first_frame() {
    for (channels, options) in ENCODINGS {
        // Short pages let a seek land as late as it may.
        let folder = encoded(&rough(channels), &format!("{options} -page_duration 20000"));
        let whole = by_ffmpeg(&folder, if channels == 1 { MONO } else { "anull" });
        for stream in [false, true] {
            let keys = format!("loop_region = [1.503, 2]\nstream = {stream}");
            let (sound, warnings) = play(&folder, &keys, 2.1);
            let (found, expected) = (sound.between(2.0, 2.05), whole.between(1.503, 1.553));
            // SILK rounds inside its feedback, so after a seek it may never settle.
            let is_silk_sought = stream && options.contains("voip");
            let most_db = if is_silk_sought { -45.0 } else { -80.0 };
            assert_close(&found.left, &expected.left, most_db, options);
            assert_eq!(warnings, [""; 0]);
        }
    }
}

#[test]
fn a_loop_repeats_with_the_period_of_its_original() {
    let folder = encoded(&[sine(500.0, TONE, 0.25, RATE)], "-b:a 128k");
    let once = by_ffmpeg(&folder, MONO).left;
    assert_eq!(once.len(), frames(0.25));
    for stream in [false, true] {
        let (sound, _) = play(&folder, &format!("stream = {stream}"), 1.25);
        let later = sound.between(0.25, 1.25).left;
        assert_close(&later, &once.repeat(4), -120.0, "looped");
        assert_level(amplitude(&later, 500.0), TONE, 0.1);
    }
}

#[test]
fn a_damaged_packet_warns_once_and_the_rest_keeps_its_time() {
    // Each page holds one packet, of two Opus frames.
    let folder = encoded(&rough(2), "-frame_duration 40 -page_duration 1");
    let whole = by_ffmpeg(&folder, "anull").between(1.5, 2.5);
    // The first frame now claims more bytes than the packet has.
    edit_page(&folder, 20, |packet| {
        let kind = packet[0] & !3 | 2;
        packet[..3].copy_from_slice(&[kind, 255, 255]);
    });
    for stream in [false, true] {
        let (sound, warnings) = play(&folder, &format!("loop = false\nstream = {stream}"), 3.0);
        assert_close(&sound.between(1.5, 2.5).left, &whole.left, -80.0, "after");
        assert!(
            warnings.len() == 1 && warnings[0].contains("is damaged"),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_header_that_cannot_be_right_is_refused() {
    // The version, the channels, the streams, the stereo streams and a channel's place.
    for (at, value) in [(8, 16), (9, 0), (9, 9), (19, 0), (20, 2), (21, 2)] {
        let folder = encoded(&rough(2), "-t 0.1 -mapping_family 1");
        edit_page(&folder, 0, |head| head[at] = value);
        let (sound, warnings) = play(&folder, "loop = false", 0.1);
        assert!(sound.is_silent(), "{at}");
        assert!(
            warnings.len() == 1 && warnings[0].contains("Opus"),
            "{warnings:?}"
        );
    }
}
