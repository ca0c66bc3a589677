//! `loop_region = "file"`.

use tagtone::prelude::*;
use tagtone::tools::{Project, Question};
use tagtone_tests::outside_data;
use tagtone_tests::rig::{Folder, TONE};
use tagtone_tests::signal::*;

use crate::{convert, noise};

const LENGTH: usize = 30_001;
const FROM: usize = 20_003;
const TO: usize = 27_011;
const KEY: &str = "loop_region = 'file'";

/// A folder whose `sound` is noise, in the format of these options of ffmpeg's.
fn encoded(options: &str) -> Folder {
    let folder = Folder::new("");
    let quiet = Vec::from_iter(noise(LENGTH, 1).iter().map(|sample| sample / 4.0));
    write_wav(folder.join("source"), RATE, &[&quiet]);
    let options = format!("-af pan=mono|c0=c0 {options}");
    let options = Vec::from_iter(options.split_whitespace());
    convert(&folder.join("source"), &options, &folder.join("sound"));
    folder
}

fn commented(format: &str, comments: &str) -> Folder {
    let comments = comments
        .split(' ')
        .map(|comment| format!(" -metadata {comment}"));
    encoded(&(format.to_owned() + &String::from_iter(comments)))
}

/// With these chunks before its first, or else after its last.
fn with_chunks(options: &str, chunks: &[u8], is_before: bool) -> Folder {
    let folder = encoded(options);
    let mut file = std::fs::read(folder.join("sound")).unwrap();
    let at = if is_before { 12 } else { file.len() };
    file.splice(at..at, chunks.iter().copied());
    let size = file.len() as u32 - 8;
    let size = if file[0] == b'F' {
        size.to_be_bytes()
    } else {
        size.to_le_bytes()
    };
    file[4..8].copy_from_slice(&size);
    folder.write("sound", file);
    folder
}

fn smpl(loops: u32, first: usize, last: usize) -> Vec<u8> {
    let words = [
        60,
        0,
        0,
        0,
        60,
        0,
        0,
        0,
        loops,
        0,
        0,
        0,
        first as u32,
        last as u32,
        0,
        0,
    ];
    [b"smpl", words.map(u32::to_le_bytes).as_flattened()].concat()
}

/// Markers 7 and 9, with names of an odd and an even size, and a sustain loop from 7 to `end`.
fn inst(mode: u8, end: u8) -> Vec<u8> {
    let [from, to] = [FROM, TO].map(|frame| (frame as u32).to_be_bytes());
    let pieces: [&[u8]; 8] = [
        b"MARK\0\0\0\x16\0\x02\0\x09",
        &to,
        b"\x02to\0\0\x07",
        &from,
        b"\x03beg",
        b"INST\0\0\0\x14\x3c\0\0\x7f\x01\x7f\0\0",
        &[0, mode, 0, 7, 0, end],
        &[0; 6],
    ];
    pieces.concat()
}

fn set_rule(folder: &Folder, keys: &str) {
    folder.write("catalog.toml", format!("[on.GUI]\nplay = 'sound'\n{keys}"));
}

fn started(folder: &Folder, seconds: f64) -> Vec<f32> {
    let (audio, mut renderer) = folder.builder().offline(RATE).unwrap();
    audio_event!(start GUI; to = &audio);
    let mut samples = vec![0.0; 2 * frames(seconds)];
    renderer.render(&mut samples);
    Stereo::from_interleaved(&samples).left
}

/// What ffmpeg decodes up to `to`, and then from `from` over and over, as a clip and as a stream.
#[track_caller]
fn assert_loops(folder: &Folder, keys: &str, from: usize, to: usize) {
    let options = [
        "-af",
        "pan=stereo|c0=c0|c1=c0",
        "-c:a",
        "pcm_f32le",
        "-f",
        "wav",
    ];
    convert(&folder.join("sound"), &options, &folder.join("decoded"));
    let file = Stereo::read(folder.join("decoded")).left;
    for stream in [false, true] {
        set_rule(folder, &format!("{keys}\nstream = {stream}"));
        let expected = file[..from].iter().chain(file[from..to].iter().cycle());
        let found = started(folder, 1.5);
        let errors = Vec::from_iter(found.iter().zip(expected).map(|(a, b)| a - b));
        // A shift by one frame would be off by a thousand times as much.
        assert!(peak(&errors) < 1e-4, "stream = {stream}: {}", peak(&errors));
    }
}

fn errors_of_check(folder: &Folder) -> Vec<String> {
    let findings = Project::new(folder.path()).check().findings;
    let errors = findings
        .iter()
        .filter(|finding| finding.code() == "bad-file");
    errors.map(ToString::to_string).collect()
}

#[track_caller]
fn assert_loops_quietly(folder: &Folder, keys: &str, from: usize, to: usize) {
    assert_loops(folder, keys, from, to);
    assert_eq!(folder.warnings(), [""; 0]);
    assert_eq!(errors_of_check(folder), [""; 0]);
}

#[test]
fn the_chunks_of_a_wav_and_an_aiff_give_the_loop_wherever_they_stand() {
    for is_before in [true, false] {
        for (options, chunks) in [
            ("-f wav", smpl(1, FROM, TO - 1)),
            // An odd number of bytes, which is padded.
            ("-f wav -c:a pcm_s24le", smpl(1, FROM, TO - 1)),
            ("-f aiff", inst(1, 9)),
            ("-f aiff -c:a pcm_s24be", inst(2, 9)),
        ] {
            assert_loops_quietly(&with_chunks(options, &chunks, is_before), KEY, FROM, TO);
        }
    }
    let long = encoded("-f wav -rf64 always");
    let file = std::fs::read(long.join("sound")).unwrap();
    long.write("sound", [file, smpl(1, FROM, TO - 1)].concat());
    assert_loops_quietly(&long, KEY, FROM, TO);
}

#[test]
fn the_comments_of_an_ogg_and_a_flac_give_the_loop_in_any_spelling() {
    let length = TO - FROM;
    for format in [
        "-f flac",
        "-f ogg -c:a flac",
        "-f ogg -c:a libvorbis",
        "-f opus -b:a 128k",
    ] {
        for (comments, from, to) in [
            (format!("LOOPSTART={FROM} LOOPLENGTH={length}"), FROM, TO),
            (format!("title=x loop_end={TO} Loop_Start={FROM}"), FROM, TO),
            (format!("LOOPSTART={FROM}"), FROM, LENGTH),
            (format!("LOOPEND={TO}"), 0, TO),
        ] {
            assert_loops_quietly(&commented(format, &comments), KEY, from, to);
        }
    }
}

#[test]
fn a_file_with_no_points_loops_whole() {
    for folder in [
        encoded("-f wav"),
        encoded("-f flac"),
        with_chunks("-f wav", &smpl(0, FROM, TO), false),
        with_chunks("-f aiff", &inst(0, 9), false),
    ] {
        assert_loops_quietly(&folder, KEY, 0, LENGTH);
    }
}

#[test]
fn points_count_only_where_they_are_asked_for_and_within_the_length() {
    let folder = with_chunks("-f wav", &smpl(1, FROM, TO - 1), false);
    assert_loops_quietly(&folder, "", 0, LENGTH);
    assert_loops_quietly(&folder, &format!("{KEY}\nlength = 0.5"), FROM, frames(0.5));
    set_rule(&folder, KEY);
    let in_a_rule = started(&folder, 1.5);
    let explanation = Project::new(folder.path()).explain(&Question::new("GUI"));
    let explanation = explanation.unwrap().to_string();
    assert!(
        explanation.contains("loop_region = \"file\""),
        "{explanation}"
    );
    folder.write(
        "catalog.toml",
        format!("[on.GUI.layer.a]\nplay = 'sound'\n{KEY}"),
    );
    assert!(started(&folder, 1.5) == in_a_rule);
}

#[test]
fn bad_points_warn_once_where_they_are_asked_for_and_all_of_the_file_loops() {
    let flac = |comments| commented("-f flac", comments);
    for (folder, cause) in [
        (
            with_chunks("-f wav", &smpl(1, FROM, LENGTH), false),
            "ends at frame 30002",
        ),
        (
            with_chunks("-f wav", &smpl(1, FROM, TO)[..50], false),
            "cannot be read",
        ),
        (with_chunks("-f aiff", &inst(1, 8), true), "cannot be read"),
        (flac("LOOPSTART=30001"), "starts at frame 30001"),
        (flac("LOOPSTART=900 LOOPEND=100"), "empty loop"),
        (flac("LOOPSTART=0:01.5"), "cannot be read"),
        (
            flac("LOOPSTART=1 LOOPLENGTH=18446744073709551615"),
            "cannot be read",
        ),
    ] {
        assert_loops_quietly(&folder, "", 0, LENGTH);
        assert_loops(&folder, KEY, 0, LENGTH);
        let errors = errors_of_check(&folder);
        assert!(errors.len() == 1 && errors[0].contains(cause), "{errors:?}");
        assert!(errors[0].contains("catalog.toml:3"), "{errors:?}");

        let (before, mut rig) = (folder.warnings().len(), folder.rig());
        for emitter in 1..4 {
            audio_event!(start GUI; on = emitter, to = &rig);
            rig.render(0.1);
        }
        let warnings = rig.folder.warnings().split_off(before);
        assert!(
            warnings.len() == 1 && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}

#[test]
fn any_other_word_is_refused_with_what_the_key_takes() {
    let folder = encoded("-f wav");
    set_rule(&folder, "loop_region = 'fiel'");
    let error = folder.builder().offline(RATE).err().unwrap().to_string();
    assert!(
        error.contains("it takes `[low, high]`, or \"file\""),
        "{error}"
    );
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_files_play_their_intro_once_and_then_their_loop_without_a_gap() {
    let data = outside_data("faults");
    for name in [
        "loop-smpl.wav",
        "loop-length.ogg",
        "loop-end.flac",
        "loop-markers.aiff",
    ] {
        for stream in [false, true] {
            let folder = Folder::new("");
            std::fs::copy(data.join(name), folder.join("sound")).unwrap();
            set_rule(&folder, &format!("{KEY}\nstream = {stream}"));
            let sound = started(&folder, 3.5);
            assert_level(
                amplitude(&sound[frames(0.1)..frames(0.3)], 300.0),
                TONE,
                0.5,
            );
            // A seam that is one frame off would turn the phase by 8° each time.
            let looped = &sound[frames(0.5)..];
            assert!(signal_to_noise(looped, 500.0) > 30.0, "{name}");
            assert_level(amplitude(looped, 500.0), TONE, 0.5);
            assert_eq!(folder.warnings(), [""; 0]);
        }
    }
}
