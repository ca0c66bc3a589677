//! What the tests of each release's fixtures share.

use std::f64::consts::FRAC_1_SQRT_2;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tagtone::Audio;
use tagtone::tools::{Program, Project, Question, Rendering};
use tagtone_tests::rig::TONE;
use tagtone_tests::signal::{self, RATE, Stereo, assert_level};

/// A tone's hertz, and its share of its file's level. None is silence.
pub type Tone = Option<(f64, f64)>;

pub fn gain(decibels: f64) -> f64 {
    10_f64.powf(decibels / 20.0)
}

/// The right side holds this tone, and nothing else.
#[track_caller]
fn assert_tone(heard: &Stereo, tone: Tone) {
    let Some((hertz, gain)) = tone else {
        return assert!(heard.is_silent());
    };
    assert_level(signal::amplitude(&heard.right, hertz), TONE * gain, 0.1);
    assert_level(signal::rms(&heard.right), TONE * gain * FRAC_1_SQRT_2, 0.1);
}

/// A folder of fixtures, by its name.
pub struct Fixtures(pub &'static str);

impl Fixtures {
    pub fn path(&self, name: &str) -> PathBuf {
        let frozen = tagtone_tests::root().join("tests/tests/frozen");
        frozen.join(self.0).join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn assert_unchanged(&self, crc: u32) {
        fn contents(path: &Path) -> Vec<u8> {
            let Ok(entries) = path.read_dir() else {
                return std::fs::read(path).unwrap();
            };
            let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
            paths.sort();
            paths.iter().flat_map(|path| contents(path)).collect()
        }
        let sealed = tagtone_tests::packets::sealed(&contents(&self.path("")));
        let found = u32::from_le_bytes(*sealed.last_chunk().unwrap());
        assert_eq!(found, crc, "a frozen file has changed");
    }

    pub fn assert_sites_keep_their_ids(&self) {
        let folder = tempfile::tempdir().unwrap();
        let today = folder.path().join("events.toml");
        tagtone_tests::write(&today, tagtone::registry().to_toml());
        let stored = Program::read(self.path("audio/events.toml")).unwrap();
        let mut changes = Program::read(today).unwrap().changes_since(&stored);
        // A later release may have more standard tags.
        changes.retain(|change| !change.starts_with("added the tag"));
        assert_eq!(changes, [""; 0]);

        let table = |text: String| text.parse::<toml::Table>().unwrap();
        let written = table(self.read("audio/events.toml"));
        assert_eq!(table(stored.to_toml())["site"], written["site"]);
    }

    pub fn assert_keys_keep_their_values(&self) {
        let project = Project::new(self.path("audio"));
        let explained = project.explain(&Question::new("EXPLOSION")).unwrap();
        let mut found = json!({});
        for setting in &explained.rules()[0].keys {
            assert_eq!(setting.loses, None);
            let place = (setting.path.iter()).fold(&mut found, |table, key| &mut table[key]);
            *place = json!(setting.value);
        }
        let written: Value = toml::from_str(&self.read("audio/keys.toml")).unwrap();
        assert_eq!(found, written["on"]["EXPLOSION"]);
    }

    /// The capture plays these tones, a second each. Returns the render's warnings.
    pub fn assert_capture_plays(&self, seconds: &[Tone]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        let wav = folder.path().join("out.wav");
        let project = Project::new(self.path("audio"));
        let outcome = project.render(&self.path("capture.jsonl"), &wav, &Rendering::default());
        let warnings = outcome.unwrap().warnings;
        let heard = Stereo::read(wav);
        assert_eq!(heard.right.len(), signal::frames(seconds.len() as f64));
        for (second, &tone) in seconds.iter().enumerate() {
            println!("second {second}");
            let second = second as f64;
            assert_tone(&heard.between(second + 0.55, second + 0.65), tone);
        }
        warnings.iter().map(ToString::to_string).collect()
    }

    /// A file with a packet on each line, in hexadecimal.
    pub fn packets(&self, name: &str) -> Vec<Vec<u8>> {
        let byte = |hex: &str| u8::from_str_radix(hex, 16).unwrap();
        let packet = |line: &str| line.split(' ').map(byte).collect();
        self.read(name).lines().map(packet).collect()
    }

    /// One of these tones is heard after each packet.
    pub fn assert_packets_play(&self, packets: &[Vec<u8>], tones: &[Tone]) {
        let builder = Audio::builder().catalog(self.path("audio"));
        let (audio, mut renderer) = builder.hot_reload(false).offline(RATE).unwrap();
        assert_eq!(packets.len(), tones.len());
        for (packet, &tone) in packets.iter().zip(tones) {
            audio.receive(packet).unwrap();
            let mut samples = vec![0.0; 2 * signal::frames(0.3)];
            renderer.render(&mut samples);
            assert_tone(
                &Stereo::from_interleaved(&samples).between(0.08, 0.18),
                tone,
            );
        }
    }
}
