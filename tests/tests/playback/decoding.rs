//! Files of every format, whole and damaged.

use std::path::Path;

use tagtone::prelude::*;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;

use crate::convert;

/// Renders `sound` of the folder at `rate`, twelve decibels down and up again so that no limiter acts.
/// Returns up to its last sample that is not zero, and the warnings.
fn play(folder: &Folder, keys: &str, rate: u32) -> (Stereo, Vec<String>) {
    folder.write(
        "catalog.toml",
        format!("[on.GUI]\nplay = 'sound'\nvolume_db = -12\n{keys}"),
    );
    let before = folder.warnings().len();
    let (audio, mut renderer) = folder.builder().offline(rate).unwrap();
    audio_event!(GUI; to = &audio);
    let (mut samples, mut buffer) = (Vec::new(), [0.0; 4096]);
    while !renderer.is_silent() {
        renderer.render(&mut buffer);
        samples.extend(buffer.map(|sample| sample * 10_f32.powf(12.0 / 20.0)));
    }
    samples.truncate(
        samples
            .iter()
            .rposition(|&sample| sample != 0.0)
            .map_or(0, |last| last / 2 * 2 + 2),
    );
    (
        Stereo::from_interleaved(&samples),
        folder.warnings().split_off(before),
    )
}

/// A folder whose `sound`, with no extension, is two seconds of a tone in this format.
fn encoded(options: &[&str]) -> Folder {
    let folder = Folder::new("");
    let tone = format!("aevalsrc={TONE}*sin(2*PI*440*t):s={RATE}:d=2:n=480");
    let mut ffmpeg = std::process::Command::new("ffmpeg");
    tagtone_tests::succeed(
        ffmpeg
            .args(["-v", "error", "-f", "lavfi", "-i", &tone])
            .arg(folder.join("source.wav")),
    );
    convert(&folder.join("source.wav"), options, &folder.join("sound"));
    folder
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = std::fs::read(path).unwrap();
    change(&mut bytes);
    std::fs::write(path, bytes).unwrap();
}

#[test]
fn each_format_is_known_by_its_content_and_plays_whole() {
    for (options, slack) in [
        (&["-f", "wav", "-c:a", "pcm_s16le"][..], 0),
        (&["-f", "wav", "-c:a", "pcm_s24le", "-rf64", "always"], 0),
        (&["-f", "wav", "-c:a", "pcm_alaw"], 0),
        (&["-f", "wav", "-c:a", "adpcm_ms"], 2048),
        (&["-f", "wav", "-c:a", "adpcm_ima_wav"], 2048),
        (&["-f", "aiff"], 0),
        (&["-f", "flac"], 0),
        (&["-f", "ogg", "-c:a", "libvorbis"], 0),
        (&["-f", "ogg", "-c:a", "flac"], 0),
        (&["-f", "mp3"], 0),
        (&["-f", "mp3", "-q:a", "4", "-write_xing", "0"], 2304),
    ] {
        let folder = encoded(options);
        for keys in ["", "stream = true"] {
            let (sound, warnings) = play(&folder, keys, RATE);
            assert_eq!(warnings, [""; 0], "{options:?}");
            assert!(
                (frames(2.0)..=frames(2.0) + slack).contains(&sound.left.len()),
                "{options:?}: {}",
                sound.left.len()
            );
            assert_level(amplitude(&sound.between(0.5, 1.5).left, 440.0), TONE, 0.5);
        }
    }
}

#[test]
fn a_stream_that_starts_midway_equals_the_clip() {
    for format in ["wav", "flac", "ogg", "mp3"] {
        let folder = Folder::new("");
        write_wav(
            folder.join("source.wav"),
            RATE,
            &[&crate::noise(frames(3.0), 1), &crate::noise(frames(3.0), 2)],
        );
        convert(
            &folder.join("source.wav"),
            &["-f", format],
            &folder.join("sound"),
        );
        for offset in [0.01, 0.1, 0.5, 1.2345, 2.9, 2.995] {
            let [clip, stream] = [false, true].map(|stream| {
                play(
                    &folder,
                    &format!("offset = {offset}\nstream = {stream}"),
                    RATE,
                )
            });
            assert!(
                clip == stream && clip.0.left.len() == frames(3.0 - offset),
                "{format} from {offset}: {:?}",
                stream.1
            );
        }
    }
}

#[test]
fn a_wav_with_wrong_sizes_in_its_header_plays_whole() {
    let data_size = |bytes: &[u8]| bytes.windows(4).position(|tag| tag == b"data").unwrap() + 4;
    type Change<'a> = &'a dyn Fn(&mut Vec<u8>);
    let changes: [Change; 3] = [
        &|bytes| {
            let short = (bytes.len() as u32 - 16).to_le_bytes();
            bytes[4..8].copy_from_slice(&short);
        },
        &|bytes| {
            [4, data_size(bytes)]
                .into_iter()
                .for_each(|at| bytes[at..at + 4].fill(0))
        },
        &|bytes| {
            [4, data_size(bytes)]
                .into_iter()
                .for_each(|at| bytes[at..at + 4].fill(0xff))
        },
    ];
    for change in changes {
        let folder = encoded(&["-f", "wav"]);
        edit(&folder.join("sound"), change);
        let (sound, warnings) = play(&folder, "", RATE);
        assert_eq!((sound.left.len(), warnings), (frames(2.0), vec![]));
    }
}

#[test]
fn a_file_with_a_bad_packet_plays_on_with_one_warning() {
    for options in [
        &["-f", "ogg", "-page_duration", "100000"][..],
        &["-f", "mp3"],
        &["-f", "flac"],
    ] {
        let folder = encoded(options);
        edit(&folder.join("sound"), |bytes| {
            let at = bytes.len() * 3 / 4;
            bytes[at..at + 220].fill(0x55);
        });
        for keys in ["", "stream = true"] {
            let (sound, warnings) = play(&folder, keys, RATE);
            assert!(
                warnings.len() == 1 && warnings[0].contains("damaged"),
                "{options:?} {keys}: {warnings:?}"
            );
            assert!(sound.left.len() > frames(1.7), "{options:?}");
            assert_level(
                amplitude(&sound.left[sound.left.len() - frames(0.1)..], 440.0),
                TONE,
                1.0,
            );
        }
    }
}

#[test]
fn a_file_that_is_cut_off_plays_what_is_there_with_one_warning() {
    for options in [
        &["-f", "wav"][..],
        &["-f", "flac"],
        &["-f", "mp3"],
        &["-f", "ogg", "-page_duration", "100000"],
    ] {
        let folder = encoded(options);
        edit(&folder.join("sound"), |bytes| {
            bytes.truncate(bytes.len() * 7 / 8)
        });
        for keys in ["", "stream = true"] {
            let (sound, warnings) = play(&folder, keys, RATE);
            assert!(
                warnings.len() == 1 && warnings[0].contains("cut off"),
                "{options:?} {keys}: {warnings:?}"
            );
            assert!(
                (frames(1.0)..frames(1.9)).contains(&sound.left.len()),
                "{options:?}: {}",
                sound.left.len()
            );
        }
    }
}

#[test]
fn what_cannot_play_is_named_with_the_way_to_convert_it() {
    for (options, name) in [
        (
            &["-f", "ogg", "-c:a", "libopus", "-mapping_family", "255"][..],
            "Opus",
        ),
        (&["-f", "mp4"], "AAC"),
        (&["-f", "adts"], "AAC"),
        (&["-f", "wav", "-c:a", "adpcm_yamaha"], "encoding 0x0020"),
    ] {
        let (sound, warnings) = play(&encoded(options), "", RATE);
        assert!(sound.left.is_empty() && warnings.len() == 1, "{options:?}");
        assert!(
            warnings[0].contains(name) && warnings[0].contains("ffmpeg -i"),
            "{}",
            warnings[0]
        );
    }
}

#[test]
fn no_damage_to_a_file_stops_the_engine() {
    let mut random = fastrand::Rng::with_seed(1);
    for format in ["wav", "flac", "ogg", "mp3", "opus"] {
        let folder = encoded(&["-t", "0.2", "-f", format]);
        let whole = std::fs::read(folder.join("sound")).unwrap();
        for round in 0..40 {
            let mut bytes = whole[..if round % 4 == 0 {
                random.usize(..whole.len())
            } else {
                whole.len()
            }]
                .to_vec();
            for _ in 0..bytes.len().min(3) {
                let at = random.usize(..bytes.len().min(if round % 2 == 0 { 64 } else { 4096 }));
                bytes[at] = random.u8(..);
            }
            folder.write("sound", bytes);
            let (sound, warnings) = play(
                &folder,
                if round % 3 == 0 { "stream = true" } else { "" },
                RATE,
            );
            assert!(
                !sound.left.is_empty() || !warnings.is_empty(),
                "{format} {round} is silent with no warning"
            );
        }
    }
}

#[test]
fn surround_is_mixed_down_with_only_the_lfe_lost() {
    let half = 0.5_f64.sqrt();
    let expected = [
        [1.0, 0.0],
        [0.0, 1.0],
        [half, half],
        [0.0, 0.0],
        [half, 0.0],
        [0.0, half],
    ];
    let tones: Vec<_> = (1..=6)
        .map(|channel| sine(f64::from(channel) * 100.0, 0.1, 1.0, RATE))
        .collect();
    for format in ["wav", "flac", "ogg"] {
        let folder = Folder::new("");
        write_wav(
            folder.join("source.wav"),
            RATE,
            &tones.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        );
        convert(
            &folder.join("source.wav"),
            &["-f", format, "-q:a", "9"],
            &folder.join("sound"),
        );
        let sound = play(&folder, "", RATE).0.between(0.2, 0.8);
        for (channel, gains) in (1..).zip(expected) {
            let found = [&sound.left, &sound.right]
                .map(|side| amplitude(side, f64::from(channel) * 100.0) / 0.1);
            assert!(
                (found[0] - gains[0]).abs() + (found[1] - gains[1]).abs() < 0.03,
                "{format}, channel {channel}: {found:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_every_file_plays_as_ffmpeg_decodes_it() {
    let data = tagtone_tests::outside_data("formats");
    let table = std::fs::read_to_string(data.join("expected.tsv")).unwrap();
    for row in table.lines().skip(1) {
        let [name, _, channels, rate, length, ..] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let folder = Folder::new("");
        std::fs::copy(data.join(name), folder.join("sound")).unwrap();
        let (sound, warnings) = play(&folder, "", rate.parse().unwrap());
        assert_eq!(warnings, [""; 0], "{name}");
        assert!(
            !sound.left.is_empty() && sound.left.len() <= length.parse().unwrap(),
            "{name}"
        );
        // ffmpeg's own mixing down is another; `media::decode` tests all channels before that.
        if ["1", "2"].contains(&channels) {
            convert(
                &data.join(name),
                &[
                    "-af",
                    &format!("pan=stereo|c0=c0|c1=c{}", u8::from(channels == "2")),
                    "-c:a",
                    "pcm_f32le",
                ],
                &folder.join("reference.wav"),
            );
            let reference = Stereo::read(folder.join("reference.wav"));
            for (ours, theirs) in [
                (&sound.left, &reference.left),
                (&sound.right, &reference.right),
            ] {
                let difference: Vec<_> = ours
                    .iter()
                    .zip(theirs)
                    .map(|(a, b)| a - b.clamp(-1.0, 1.0))
                    .collect();
                assert!(
                    rms(&difference) <= rms(theirs) / 100.0,
                    "{name}: {} of {}",
                    rms(&difference),
                    rms(theirs)
                );
            }
        }
    }
}
