//! A stage in real time: one private sound server after another, each recorded and then killed.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use fastrand::Rng;

use crate::stage::{FRAMES, RATE, Samples, Stage};

/// Against hangs: how long a new server may stay silent.
const PATIENCE: Duration = Duration::from_secs(90);

/// Keeps this process from any sound card or server but those that it starts itself.
///
/// # Safety
/// No other thread may run.
#[allow(unsafe_code)]
pub unsafe fn confine_sound_to(folder: &Path) {
    tagtone_tests::write(folder.join("alsa.conf"), "");
    tagtone_tests::write(
        folder.join("client.conf"),
        "autospawn = no\nenable-shm = no\n",
    );
    // SAFETY: nothing else reads the environment.
    unsafe {
        std::env::set_var("ALSA_CONFIG_PATH", folder.join("alsa.conf"));
        std::env::set_var("PULSE_CLIENTCONFIG", folder.join("client.conf"));
        std::env::set_var("PULSE_COOKIE", folder.join("cookie"));
        for name in ["PULSE_SINK", "TAGTONE_OUTPUT", "TAGTONE_CAPTURE"] {
            std::env::remove_var(name);
        }
    }
}

struct Server {
    script: Child,
    /// Read as it grows.
    recording: File,
    unread: Vec<u8>,
    since: Instant,
    is_heard: bool,
    /// How many of the latest samples are zero.
    zeros: u32,
}

impl Server {
    fn start(folder: &Path) -> Self {
        // The end of its input kills the server, so none outlives this program.
        let shell = r#"echo "$PULSE_SERVER"; read -r _; kill -9 "$VIRTUAL_DEVICE_PID""#;
        let wav = folder.join("device.wav");
        let mut script = tagtone_tests::on_virtual_device(&wav, "sh".as_ref());
        let script = script.args(["-c", shell]).stdin(Stdio::piped());
        let mut script = script
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(script.stdout.take().unwrap()).lines();
        let address = lines
            .next()
            .expect("scripts/with-virtual-device has failed");
        // ALSA reads this anew at each opening.
        let config = format!(
            "pcm.!default {{ type pulse server \"{}\" }}",
            address.unwrap()
        );
        tagtone_tests::write(folder.join("alsa.conf"), config);

        let (mut recording, mut unread) = (File::open(wav).unwrap(), Vec::new());
        recording.read_to_end(&mut unread).unwrap();
        let data = unread.windows(4).position(|name| name == b"data").unwrap();
        unread.drain(..data + 8);
        Self {
            script,
            recording,
            unread,
            since: Instant::now(),
            is_heard: false,
            zeros: 0,
        }
    }

    fn listen(&mut self, samples: &mut Samples) {
        while (&self.recording)
            .take(1 << 16)
            .read_to_end(&mut self.unread)
            .unwrap()
            > 0
        {
            let (whole, rest) = self.unread.as_chunks();
            for sample in whole.iter().copied().map(f32::from_le_bytes) {
                samples.check(sample);
                self.is_heard |= sample != 0.0;
                self.zeros = if sample == 0.0 { self.zeros + 1 } else { 0 };
            }
            self.unread = rest.to_vec();
        }
    }

    fn kill(mut self) {
        drop(self.script.stdin.take());
        assert!(self.script.wait().unwrap().success());
    }
}

pub struct Device {
    folder: PathBuf,
    random: Rng,
    /// The most seconds that a server lives.
    longest: f64,
    server: Option<Server>,
    /// When the server is killed, or the next starts.
    change: Instant,
    next_frame: Instant,
    kills: u32,
    samples: Samples,
}

impl Device {
    pub fn new(folder: &Path, seconds: u64, seed: u64) -> Self {
        let mut device = Self {
            folder: folder.into(),
            random: Rng::with_seed(seed),
            longest: (seconds as f64 / 4.0).min(40.0),
            server: None,
            change: Instant::now(),
            next_frame: Instant::now(),
            kills: 0,
            samples: Samples::default(),
        };
        device.start();
        device
    }

    fn start(&mut self) {
        self.server = Some(Server::start(&self.folder));
        self.change_within(self.longest);
    }

    fn change_within(&mut self, seconds: f64) {
        self.change = Instant::now() + Duration::from_secs_f64(seconds * self.random.f64());
    }
}

impl Stage for Device {
    fn pass(&mut self) {
        let now = Instant::now();
        std::thread::sleep(self.next_frame.saturating_duration_since(now));
        self.next_frame = self.next_frame.max(now) + Duration::from_secs(1) / FRAMES as u32;
        let is_due = now > self.change;
        match &mut self.server {
            Some(server) => {
                server.listen(&mut self.samples);
                let is_late = server.since.elapsed() > PATIENCE;
                assert!(server.is_heard || !is_late, "the sound has not returned");
            }
            None if is_due => return self.start(),
            None => {}
        }
        if let Some(server) = self.server.take_if(|server| is_due && server.is_heard) {
            server.kill();
            self.kills += 1;
            self.change_within(self.longest / 8.0);
        }
    }

    /// A server is not killed while this is being asked.
    fn is_silent(&mut self) -> bool {
        let Some(server) = &self.server else {
            return true;
        };
        self.change = self.change.max(Instant::now() + Duration::from_secs(1));
        server.zeros > RATE / 4
    }

    fn close(self) -> String {
        assert!(self.kills > 0, "the run was too short to kill a server");
        self.server.into_iter().for_each(Server::kill);
        format!("{} servers killed, {}", self.kills, self.samples.summary())
    }
}
