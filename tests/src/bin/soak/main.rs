//! Plays a hostile game for a long time, offline and then on a device, and checks that the engine
//! holds. `scripts/soak` runs it, and `docs/stress.md` says what it does.

mod content;
mod crowd;
mod device;
mod director;
mod memory;
mod mischief;
mod own;
mod stage;
mod stems;
mod talk;
mod watchdog;

use std::process::ExitCode;

use content::Content;
use device::Device;
use stage::Offline;
use tagtone::{Audio, Layout};

const USAGE: &str = "usage: scripts/soak [--simulated SECONDS] [--device SECONDS] [--seed NUMBER]";

fn main() -> ExitCode {
    let (mut simulated, mut live, mut seed) = (3_600, 600, 0);
    let mut arguments = std::env::args().skip(1);
    while let Some(option) = arguments.next() {
        let number = arguments.next().and_then(|number| number.parse().ok());
        match (&*option, number) {
            ("--simulated", Some(number)) => simulated = number,
            ("--device", Some(number)) => live = number,
            ("--seed", Some(number)) => seed = number,
            ("-h" | "--help", _) => {
                println!("{USAGE}");
                return ExitCode::SUCCESS;
            }
            _ => {
                eprintln!("{USAGE}");
                return ExitCode::from(2);
            }
        }
    }

    let folder = tempfile::tempdir().unwrap();
    // SAFETY: there is no other thread yet.
    #[allow(unsafe_code)]
    unsafe {
        device::confine_sound_to(folder.path());
    }
    watchdog::start(folder.path());
    let content = Content::new(&folder.path().join("game"));
    let builder = || {
        let builder = own::supply(Audio::builder().catalog(content.catalog()));
        // Less than the clips take, so that they come and go.
        builder.seed(seed).hot_reload(true).memory_budget(2 << 20)
    };
    if simulated > 0 {
        println!("{simulated} s of simulated play, with seed {seed}");
        let (audio, renderer) = builder()
            .layout(Layout::Surround71)
            .offline(stage::RATE)
            .unwrap();
        director::play(audio, Offline::new(renderer), &content, simulated, seed);
    }
    if live > 0 {
        println!("{live} s on a virtual device, with seed {seed}");
        let device = Device::new(folder.path(), live, seed);
        director::play(builder().build().unwrap(), device, &content, live, seed);
    }
    println!("the soak has passed");
    ExitCode::SUCCESS
}
