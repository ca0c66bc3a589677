//! Files that decoders get wrong. Most hold *the steps*: tones of 300 to 800 Hz, 0.5 s each.

use std::path::Path;

use tagtone::Pose;
use tagtone::prelude::*;
use tagtone::tools::Project;
use tagtone_tests::outside_data;
use tagtone_tests::rig::{Folder, Rig, TONE};
use tagtone_tests::signal::*;

use crate::convert;

const STEPS: [f64; 6] = [300.0, 400.0, 500.0, 600.0, 700.0, 800.0];

fn rig_for(file: &Path, keys: &str) -> Rig {
    let folder = Folder::new(&format!("[on.HIT]\nplay = 'sound'\n{keys}"));
    std::fs::copy(file, folder.join("sound")).unwrap();
    folder.rig()
}

#[track_caller]
fn assert_steps(sound: &Stereo, steps: &[f64], what: &str) {
    for (index, &hertz) in steps.iter().enumerate() {
        let part = sound.between(0.5 * index as f64 + 0.2, 0.5 * index as f64 + 0.4);
        for side in [part.left, part.right] {
            let off = db(amplitude(&side, hertz) / TONE);
            assert!(off.abs() < 1.0, "{what}: {hertz} Hz is {off:+.1} dB");
        }
    }
}

/// The file plays these steps and no more, as a clip and as a stream, and from any of them on.
#[track_caller]
fn assert_plays(file: &Path, steps: &[f64]) {
    for (stream, skipped) in [false, true]
        .into_iter()
        .flat_map(|stream| [(stream, 0), (stream, 1), (stream, 3)])
    {
        let keys = format!("stream = {stream}\noffset = {}", 0.5 * skipped as f64);
        let (mut rig, what) = (rig_for(file, &keys), format!("{file:?}, {keys}"));
        audio_event!(HIT; to = &rig);
        let sound = rig.render(0.5 * (steps.len() - skipped) as f64 + 0.15);
        assert_steps(&sound, &steps[skipped..], &what);
        assert!(rig.render(0.1).is_silent(), "{what}");
        assert_eq!(rig.folder.warnings(), [""; 0], "{what}");
        let findings = Project::new(rig.folder.path()).check().findings;
        assert!(findings.is_empty(), "{what}: {findings:?}");
    }
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_files_with_odd_headers_pages_and_joins_play_whole() {
    let data = outside_data("faults");
    for (names, steps) in [
        (
            "ima-adpcm.wav ms-adpcm.wav no-granule.ogg two-streams.ogg xing-0-frames.mp3",
            0..6,
        ),
        (
            "late-start.ogg long-form.aiff min-block-0.flac id3v1.flac tag-674f.wav mpeg-audio.mpa",
            0..6,
        ),
        (
            "chained.ogg chained-other-format.ogg joined.mp3 mono-then-stereo.mp3",
            0..4,
        ),
        ("cuesheet.flac", 0..5),
        ("trimmed-start.ogg", 1..6),
    ] {
        names
            .split(' ')
            .for_each(|name| assert_plays(&data.join(name), &STEPS[steps.clone()]));
    }
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_an_ogg_that_was_cut_has_the_frames_that_its_pages_state() {
    let data = outside_data("faults");
    for (name, length) in [("cut-start.ogg", 99_980), ("trimmed-start.ogg", 110_250)] {
        let rig = rig_for(&data.join(name), "");
        let (audio, mut renderer) = rig.folder.builder().offline(44_100).unwrap();
        audio_event!(HIT; to = &audio);
        let mut samples = vec![0.0; 2 * 132_300];
        renderer.render(&mut samples);
        let last = samples.iter().rposition(|&sample| sample != 0.0).unwrap();
        assert_eq!((last / 2 + 1, rig.folder.warnings()), (length, vec![]));
    }
}

/// Writes some of the steps in the format that the name and ffmpeg's options give.
fn encode(folder: &Folder, name: &str, steps: &[f64], channels: usize, options: &str) -> Vec<u8> {
    let tones = steps.iter().flat_map(|&hertz| sine(hertz, TONE, 0.5, RATE));
    let tones: Vec<_> = tones.collect();
    write_wav(folder.join("steps.wav"), RATE, &[&tones]);
    let layout = ["pan=mono|c0=c0", "pan=stereo|c0=c0|c1=c0"][channels - 1];
    let options: Vec<_> = options.split(' ').chain(["-af", layout]).collect();
    convert(&folder.join("steps.wav"), &options, &folder.join(name));
    std::fs::read(folder.join(name)).unwrap()
}

#[test]
fn joined_files_play_each_part_at_its_own_rate_and_with_its_own_channels() {
    let folder = Folder::new("");
    for (name, codec) in [("part.ogg", "libvorbis"), ("part.mp3", "libmp3lame")] {
        let formats = [(1, 22_050), (2, 48_000), (2, 32_000)];
        let parts = STEPS
            .chunks(2)
            .zip(formats)
            .map(|(steps, (channels, rate))| {
                // With `bitexact`, every part of the Ogg has the same serial number.
                let options = format!("-c:a {codec} -ar {rate} -fflags bitexact");
                encode(&folder, name, steps, channels, &options)
            });
        folder.write("joined", parts.collect::<Vec<_>>().concat());
        assert_plays(&folder.join("joined"), &STEPS);
    }
}

#[test]
fn streamed_adpcm_seeks_loops_and_keeps_its_place_at_any_block_size() {
    let folder = Folder::new("");
    let file = folder.join("adpcm.wav");
    for (codec, channels, block) in [
        ("ima_wav", 1, 256),
        ("ima_wav", 2, 4096),
        ("ms", 1, 2048),
        ("ms", 2, 128),
    ] {
        let options = format!("-c:a adpcm_{codec} -block_size {block} -ar 44100");
        encode(&folder, "adpcm.wav", &STEPS, channels, &options);
        assert_plays(&file, &STEPS);

        let mut rig = rig_for(&file, "stream = true\nloop_region = [1.0, 2.0]");
        audio_event!(start HIT; to = &rig);
        assert_steps(
            &rig.render(4.0),
            &[0, 1, 2, 3, 2, 3, 2, 3].map(|at| STEPS[at]),
            &options,
        );

        let mut rig = rig_for(&file, "stream = true\ndistance = [5, 10]");
        audio_event!(start HIT; at = [0.0, 0.0, -1.0], to = &rig);
        for (seconds, z) in [(0.3, 50.0), (1.6, 0.0)] {
            rig.render(seconds);
            rig.audio.set_listener(Pose::at([0.0, 0.0, z]));
        }
        assert_level(
            rig.render(0.4).between(0.2, 0.4).amplitude(700.0),
            TONE,
            0.5,
        );
    }
}

#[test]
fn surround_vorbis_plays_as_ffmpegs_decode_does() {
    let folder = Folder::new("");
    let tones = [300.0, 500.0, 700.0, 60.0, 1100.0, 1300.0, 1500.0, 1700.0];
    let channels = tones.map(|hertz| sine(hertz, 0.1, 1.0, RATE));
    let [wav, ogg, decoded] = ["a.wav", "a.ogg", "b.wav"].map(|name| folder.join(name));
    for (count, layout) in [(3, "3.0"), (4, "quad"), (6, "5.1"), (8, "7.1")] {
        write_wav(
            &wav,
            RATE,
            &Vec::from_iter(channels[..count].iter().map(|channel| &channel[..])),
        );
        let layout = format!("channelmap=channel_layout={layout}");
        convert(&wav, &["-af", &layout, "-c:a", "libvorbis"], &ogg);
        convert(&ogg, &["-c:a", "pcm_f32le"], &decoded);
        for keys in ["", "stream = true\noffset = 0.5"] {
            let [ours, theirs] = [&ogg, &decoded].map(|file| {
                let mut rig = rig_for(file, keys);
                audio_event!(HIT; to = &rig);
                let sound = rig.render(0.45);
                [sound.left, sound.right].concat()
            });
            let apart = Vec::from_iter(ours.iter().zip(&theirs).map(|(a, b)| a - b));
            assert!(
                peak(&theirs) > 0.1 && peak(&apart) < 1e-4,
                "{layout}: {}",
                peak(&apart)
            );
        }
    }
}

/// What plays of these bytes in three seconds, with the one warning.
fn play_damaged(folder: &Folder, bytes: &[u8]) -> (Stereo, String) {
    folder.write("damaged", bytes);
    let mut rig = rig_for(&folder.join("damaged"), "");
    audio_event!(HIT; to = &rig);
    let sound = rig.render(3.0);
    let [warning] = rig.folder.warnings().try_into().unwrap();
    (sound, warning)
}

#[test]
fn a_link_whose_first_page_is_lost_is_not_decoded_by_the_headers_of_another() {
    let folder = Folder::new("");
    let [first, mut second] = [(&STEPS[..2], 1), (&STEPS[2..], 2)].map(|(steps, channels)| {
        encode(
            &folder,
            "part.ogg",
            steps,
            channels,
            "-c:a libvorbis -fflags bitexact -page_duration 200000",
        )
    });
    second[40] ^= 1;
    let (sound, warning) = play_damaged(&folder, &[first, second].concat());
    assert_steps(&sound, &STEPS[..2], "the first link");
    assert!(sound.between(1.01, 3.0).is_silent() && warning.contains("damaged"));
}

#[test]
fn sound_that_is_skipped_or_left_out_is_told() {
    let folder = Folder::new("");
    let mut mp2 = encode(&folder, "a.mp2", &STEPS, 2, "-c:a mp2");
    mp2[20_000..25_000].fill(0);
    assert!(
        play_damaged(&folder, &mp2)
            .1
            .contains("a part of it is skipped")
    );

    let mut wav = encode(&folder, "a.wav", &STEPS, 1, "-c:a pcm_s16le");
    let size = wav.windows(4).position(|name| name == b"data").unwrap() + 4;
    wav[size..size + 4].copy_from_slice(&48_000_u32.to_le_bytes());
    assert!(
        play_damaged(&folder, &wav)
            .1
            .contains("goes on past the end")
    );
}

#[test]
fn a_count_that_is_too_small_or_a_stray_frame_loses_nothing() {
    let folder = Folder::new("");
    let mut flac = encode(&folder, "a.flac", &STEPS, 1, "-c:a flac");
    flac[22..26].copy_from_slice(&10_000_u32.to_be_bytes());
    let mut rf64 = encode(&folder, "a.wav", &STEPS, 1, "-c:a pcm_s16le -rf64 always");
    rf64[20..44].fill(0);
    // The header of an MP1 frame of 32 bytes.
    let stray = [&[0xff, 0xff, 0x14, 0][..], &[0; 28]].concat();
    let mp3 = [
        encode(&folder, "a.mp3", &STEPS, 1, "-c:a libmp3lame"),
        stray,
    ]
    .concat();
    for bytes in [flac, rf64, mp3] {
        folder.write("odd", bytes);
        assert_plays(&folder.join("odd"), &STEPS);
    }
}
