//! A live engine on a slow disk. Only here can the catalog's files be given a reader that delays.

mod panics;

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::*;
use crate::assets::files::{Files, Listed, Reader};
use crate::catalog::Recipe;
use crate::host::output::{Destination, WavFile};
use crate::prelude::*;
use crate::units::Rate;
use crate::{Ending, Notice};

/// Files whose names start with "slow" do not answer while the disk is stalled.
struct Disk {
    inner: Arc<dyn Files>,
    is_stalled: Arc<AtomicBool>,
}

struct Stalling(Box<dyn Reader>, Arc<AtomicBool>);

impl Read for Stalling {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        wait_until(|| !self.1.load(Ordering::SeqCst));
        self.0.read(buffer)
    }
}

impl Seek for Stalling {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

impl Files for Disk {
    fn list(&self) -> Result<Vec<Listed>, String> {
        self.inner.list()
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        let is_stalled = if path.starts_with("slow") {
            self.is_stalled.clone()
        } else {
            Arc::default()
        };
        Ok(Box::new(Stalling(self.inner.open(path)?, is_stalled)))
    }

    fn show(&self, path: &str) -> String {
        self.inner.show(path)
    }
}

#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let since = Instant::now();
    while !condition() {
        assert!(since.elapsed() < Duration::from_secs(60));
        std::thread::sleep(Duration::from_millis(2));
    }
}

struct Scene {
    folder: tempfile::TempDir,
    is_stalled: Arc<AtomicBool>,
    audio: Audio,
}

impl Scene {
    /// `fast.wav` is a steady level on the left, and each `slow*.wav` one on the right.
    fn new(catalog: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("catalog.toml"), catalog).unwrap();
        for (name, frame) in [
            ("fast.wav", [0.25, 0.0]),
            ("slow1.wav", [0.0, 0.25]),
            ("slow2.wav", [0.0, 0.25]),
            ("slow3.wav", [0.0, 0.25]),
        ] {
            WavFile::create(&folder.path().join(name), name.as_ref(), Rate::STANDARD, 2)
                .unwrap()
                .write(&frame.repeat(24_000))
                .unwrap();
        }
        let mut recipe = Recipe::new(folder.path().into(), Default::default()).unwrap();
        let is_stalled = Arc::<AtomicBool>::default();
        recipe.files = Arc::new(Disk {
            inner: recipe.files,
            is_stalled: is_stalled.clone(),
        });
        let assembly = Audio::builder()
            .hot_reload(false)
            .workers(4)
            .assemble(recipe, Rate::STANDARD)
            .unwrap();
        let audio = live::start(
            assembly,
            Destination::Wav(folder.path().join("out.wav")),
            None,
        )
        .unwrap();
        Self {
            folder,
            is_stalled,
            audio,
        }
    }

    fn recording(&self) -> [Vec<f32>; 2] {
        self.audio.finish();
        let reader = hound::WavReader::open(self.folder.path().join("out.wav")).unwrap();
        let samples: Vec<f32> = reader.into_samples().map(Result::unwrap).collect();
        [0, 1].map(|side| samples.iter().skip(side).step_by(2).copied().collect())
    }
}

/// How often the level comes up to full.
fn rises(side: &[f32]) -> usize {
    side.windows(2)
        .filter(|pair| pair[0] < 0.25 && pair[1] == 0.25)
        .count()
        + usize::from(side[0] == 0.25)
}

#[test]
fn stalled_loads_hold_up_no_other_voice_and_their_one_shots_are_dropped_as_late() {
    let scene = Scene::new(
        "on.MUSIC = { play = 'fast.wav', stream = true }
        on.HIT = { play = 'slow*.wav', pick = 'sequence' }",
    );
    let (audio, hits) = (&scene.audio, scene.audio.subscribe(&[HIT]));
    audio_event!(start MUSIC; to = audio);
    wait_until(|| audio.stats().real_voices == 1);
    scene.is_stalled.store(true, Ordering::SeqCst);
    (0..3).for_each(|_| audio_event!(HIT; to = audio));
    audio_event!(start HIT; to = audio);
    // Longer than a stream's ring lasts.
    std::thread::sleep(Duration::from_secs(3));
    assert_eq!(audio.stats().fired, 5);
    scene.is_stalled.store(false, Ordering::SeqCst);
    wait_until(|| audio.stats().late == 3 && audio.stats().real_voices == 2);
    std::thread::sleep(Duration::from_millis(50));

    let [left, right] = scene.recording();
    assert_eq!((rises(&left), audio.stats().stream_underruns), (1, 0));
    assert_eq!(
        right.iter().copied().reduce(f32::max),
        Some(0.25),
        "only the loop plays late"
    );
    assert_eq!(
        hits.drain()
            .filter(|notice| matches!(
                notice,
                Notice::Ended {
                    why: Ending::Late,
                    ..
                }
            ))
            .count(),
        3
    );
}

#[test]
fn a_stream_that_runs_dry_fades_out_and_in_and_leaves_the_others_alone() {
    let scene = Scene::new(
        "on.MUSIC = { play = 'fast.wav', stream = true }
        on.AMBIENCE = { play = 'slow1.wav', stream = true, fade_in = 0.01 }",
    );
    let audio = &scene.audio;
    audio_event!(start MUSIC; to = audio);
    audio_event!(start AMBIENCE; to = audio);
    wait_until(|| audio.stats().real_voices == 2);
    scene.is_stalled.store(true, Ordering::SeqCst);
    wait_until(|| audio.stats().stream_underruns == 1);
    std::thread::sleep(Duration::from_millis(100));
    scene.is_stalled.store(false, Ordering::SeqCst);
    std::thread::sleep(Duration::from_millis(700));

    let [left, right] = scene.recording();
    assert_eq!((rises(&left), rises(&right)), (1, 2));
    assert!(
        right
            .windows(2)
            .all(|pair| (pair[0] - pair[1]).abs() < 0.002)
    );
}

#[test]
fn stalled_preloads_leave_room_for_a_sound_that_is_needed_now() {
    let scene = Scene::new("on.GUI.play = 'fast.wav'\non.HIT.play = 'slow*.wav'");
    scene.is_stalled.store(true, Ordering::SeqCst);
    let loads = [(); 3].map(|()| scene.audio.preload(&[HIT]));
    std::thread::sleep(Duration::from_millis(20));
    audio_event!(start GUI; to = &scene.audio);
    wait_until(|| scene.audio.stats().started == 1);
    assert!(!loads[0].is_done());
    scene.is_stalled.store(false, Ordering::SeqCst);
    wait_until(|| loads.iter().all(Progress::is_done));
}
