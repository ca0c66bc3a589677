//! Panics inside the decoders and the parsers, from a reader that panics under them.

use std::panic::resume_unwind;

use super::*;
use crate::host::Assembly;

/// Files with "bad" in their paths panic, while it is armed.
struct Mine {
    inner: Arc<dyn Files>,
    is_armed: Arc<AtomicBool>,
}

struct Mined {
    inner: Box<dyn Reader>,
    is_armed: Arc<AtomicBool>,
}

impl Read for Mined {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_armed.load(Ordering::SeqCst) {
            resume_unwind(Box::new("a mine"));
        }
        self.inner.read(buffer)
    }
}

impl Seek for Mined {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.inner.seek(to)
    }
}

/// A live engine drops the decoders of streams itself, so this is a way to make it panic.
impl Drop for Mined {
    fn drop(&mut self) {
        if std::thread::current().name() == Some("tagtone-engine") {
            resume_unwind(Box::new("a mine"));
        }
    }
}

impl Files for Mine {
    fn list(&self) -> Result<Vec<Listed>, String> {
        self.inner.list()
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        let (inner, is_armed) = (self.inner.open(path)?, self.is_armed.clone());
        Ok(match path.contains("bad") {
            true => Box::new(Mined { inner, is_armed }),
            false => inner,
        })
    }

    fn show(&self, path: &str) -> String {
        self.inner.show(path)
    }
}

struct Field {
    folder: tempfile::TempDir,
    is_armed: Arc<AtomicBool>,
}

impl Field {
    /// `good.wav` is a steady level on the left, and each `bad*.wav` one on the right.
    fn new() -> Self {
        let field = Self {
            folder: tempfile::tempdir().unwrap(),
            is_armed: Arc::default(),
        };
        std::fs::create_dir(field.folder.path().join("levels")).unwrap();
        field.write("levels/cave.toml", "geometry = 'bad.obj'");
        field.write("levels/bad.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3");
        field.write(
            "bad.toml",
            "on.MUSIC = { play = 'good.wav', stream = true }
            on.GUI.play = 'good.wav'
            on.HIT = { play = 'bad?.wav', pick = 'sequence' }
            on.BEAM = { play = 'bad.wav', stream = true }",
        );
        let bad = ["", "1", "2", "3", "4", "5"].map(|n| (format!("bad{n}.wav"), [0.0, 0.25]));
        for (name, frame) in bad.into_iter().chain([("good.wav".into(), [0.25, 0.0])]) {
            let file = WavFile::create(
                &field.folder.path().join(&name),
                name.as_ref(),
                Rate::STANDARD,
                2,
            );
            file.unwrap().write(&frame.repeat(24_000)).unwrap();
        }
        field
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn arm(&self, is_armed: bool) {
        self.is_armed.store(is_armed, Ordering::SeqCst);
    }

    fn assemble(&self, builder: Builder) -> Result<Assembly, Error> {
        let mut recipe = Recipe::new(self.folder.path().into(), Default::default()).unwrap();
        recipe.files = Arc::new(Mine {
            inner: recipe.files,
            is_armed: self.is_armed.clone(),
        });
        builder.assemble(recipe, Rate::STANDARD)
    }

    fn live(&self, builder: Builder) -> Audio {
        let assembly = self.assemble(builder).unwrap();
        live::start(assembly, Destination::Nowhere, None).unwrap()
    }
}

/// Runs `trouble` while a stream plays on the left, with and without workers. That stream must not
/// lose a sample, and a file must still load afterwards. `trouble` renders, and gets the right side.
fn beside_a_stream(trouble: impl Fn(&Field, &Audio, &mut dyn FnMut(usize) -> Vec<f32>)) {
    for workers in [0, 1, 4] {
        let field = Field::new();
        let builder = Audio::builder().hot_reload(false).workers(workers);
        let (audio, mut renderer) = Renderer::new(field.assemble(builder).unwrap());
        audio_event!(start MUSIC; to = &audio);
        trouble(&field, &audio, &mut |frames| {
            let mut frames = vec![[f32::NAN; 2]; frames];
            renderer.render(frames.as_flattened_mut());
            assert!(frames.iter().all(|frame| frame[0] == 0.25));
            frames.iter().map(|frame| frame[1]).collect()
        });
        audio_event!(GUI; to = &audio);
        let mut frames = [[0.0; 2]; 100];
        renderer.render(frames.as_flattened_mut());
        assert_eq!(frames, [[0.5, 0.0]; 100]);
    }
}

#[test]
fn a_decoder_that_panics_as_it_loads_fails_its_own_sound_alone() {
    beside_a_stream(|field, audio, render| {
        field.arm(true);
        // More than there are workers.
        (0..5).for_each(|_| audio_event!(HIT; to = audio));
        let preload = audio.preload(&[BEAM]);
        assert_eq!(render(1_000), [0.0; 1_000]);
        assert_eq!((audio.stats().failed, audio.voices().len()), (5, 1));
        assert!(preload.is_done());
    });
}

#[test]
fn a_decoder_that_panics_as_its_stream_opens_fails_its_own_sound_alone() {
    beside_a_stream(|field, audio, render| {
        audio.preload(&[BEAM]);
        render(1_000);
        field.arm(true);
        audio_event!(start BEAM; to = audio);
        assert_eq!(render(1_000), [0.0; 1_000]);
        assert_eq!((audio.stats().failed, audio.voices().len()), (1, 1));
    });
}

#[test]
fn a_decoder_that_panics_in_mid_stream_ends_its_own_loop_alone() {
    beside_a_stream(|field, audio, render| {
        audio_event!(start BEAM; to = audio);
        assert_eq!(render(1_000), [0.25; 1_000]);
        field.arm(true);
        // Longer than a stream's ring lasts.
        assert_eq!(render(4 * 48_000).last(), Some(&0.0));
        assert_eq!(audio.voices().len(), 1);
    });
}

#[test]
fn a_worker_that_panics_at_a_level_or_a_catalog_leaves_the_last_good_one() {
    beside_a_stream(|field, audio, render| {
        field.arm(true);
        let level = audio.load_level("cave");
        audio.clear_packs();
        render(1_000);
        assert!(level.is_done() && audio.debug_geometry().is_empty());
        assert_eq!(audio.stats().failed_reloads, 1);
    });
}

#[test]
fn a_parser_that_panics_at_the_start_is_an_error() {
    let field = Field::new();
    field.arm(true);
    let error = field.assemble(Audio::builder()).err().unwrap();
    assert!(error.to_string().contains("panicked: a mine"), "{error}");
}

#[test]
fn hot_reload_outlives_a_parser_that_panics() {
    let field = Field::new();
    let audio = field.live(Audio::builder().hot_reload(true));
    field.arm(true);
    field.write("more.toml", "on.DOOR.play = 'good.wav'");
    wait_until(|| audio.stats().failed_reloads == 1);
    field.arm(false);
    field.write("more.toml", "on.DOOR.play = ['good.wav']");
    wait_until(|| audio.stats().reloads > 0);
}

#[test]
fn an_engine_that_panics_closes_and_keeps_no_call_of_the_game_waiting() {
    let field = Field::new();
    let audio = field.live(Audio::builder().hot_reload(false));
    audio_event!(start BEAM; to = &audio);
    wait_until(|| audio.stats().real_voices == 1);
    audio_event!(stop BEAM; to = &audio);
    let mut loads = Vec::new();
    wait_until(|| {
        loads.extend([audio.load_level("cave"), audio.preload(&[GUI])]);
        audio_event!(start GUI; to = &audio);
        audio.stats().dropped > 0
    });
    audio.finish();
    assert!(loads.iter().all(Progress::is_done) && audio.voices().is_empty());
}
