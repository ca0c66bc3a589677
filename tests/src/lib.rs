//! What the tests share. They see Tagtone's public API only.

pub mod artifacts;
pub mod driver;
pub mod ogg;
pub mod packets;
pub mod project;
pub mod rig;
pub mod signal;
pub mod warnings;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A folder of the outside data. A test that calls this is `#[ignore]`d, and its name starts with
/// `with_outside_data`, by which `scripts/test` leaves it out where there is none.
pub fn outside_data(folder: &str) -> PathBuf {
    let data = std::env::var_os("TAGTONE_TEST_DATA").expect("TAGTONE_TEST_DATA is not set");
    Path::new(&data).join(folder)
}

/// The SOFA file of a measured head, on Linux. The name of a test that calls this starts with `with_kemar`.
pub fn kemar() -> Vec<u8> {
    let path = "/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa";
    std::fs::read(path).expect("libmysofa1 is not installed")
}

/// A command that runs `program` on a private sound device, and records that to `wav`.
///
/// The server buffers 250 ms. A shared machine pauses for longer than the 10 ms that a game asks
/// for, and the gap would make a test of the samples a test of the machine.
pub fn on_virtual_device(wav: &Path, program: &Path) -> Command {
    let mut command = Command::new(root().join("scripts/with-virtual-device"));
    command.arg(wav).arg(program).env_remove("TAGTONE_OUTPUT");
    command.env("PULSE_LATENCY_MSEC", "250");
    command
}

/// Runs a command that must succeed, and returns its stdout and stderr.
#[track_caller]
pub fn succeed(command: &mut Command) -> (String, String) {
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let [out, err] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(
        output.status.success(),
        "{command:?}: {}\n{out}\n{err}",
        output.status
    );
    (out, err)
}

/// Waits until `condition` holds. The limit is against hangs, and is no measure of speed.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let since = Instant::now();
    while !condition() {
        assert!(
            since.elapsed() < Duration::from_secs(60),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Writes a file, and the folders above it.
pub fn write(path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    std::fs::write(path, content).unwrap();
}

/// Compiles the manual's Rust snippets, and runs those that can.
macro_rules! pages {
    ($($name:ident $path:literal)*) => {$(
        #[cfg(doctest)]
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme "README.md"
    catalog "docs/catalog.md"
    cookbook "docs/cookbook.md"
    devices "docs/devices.md"
    effects "docs/effects.md"
    events "docs/events.md"
    getting_started "docs/getting-started.md"
    multiplayer "docs/multiplayer.md"
    music "docs/music.md"
    dialogue "docs/dialogue.md"
    packs "docs/packs.md"
    playback "docs/playback.md"
    space "docs/space.md"
    web "docs/web.md"
    watchers "docs/watchers.md"
    world "docs/world.md"
}
