//! Starship: a small terminal game that uses all of Tagtone. This file sets it up and runs its loop.
//!
//! The code says what happens; `audio/*.toml` says how that sounds. Open the editor's address, or
//! edit the files, while you play.

mod app;
mod autopilot;
mod captions;
mod deck;
mod flight;
mod input;
mod menu;
mod messages;
mod options;
mod screen;
mod tags;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use app::App;
use autopilot::Autopilot;
use options::{Options, Task, USAGE};
use screen::Terminal;
use tagtone::Audio;

/// Seconds from one frame to the next.
const FRAME: f32 = 1.0 / 30.0;

fn main() -> ExitCode {
    messages::install();
    let outcome = match options::parse(std::env::args_os().skip(1)) {
        Ok(Task::Play(options)) => play(&options),
        Ok(Task::CheckDevice) => check_device(),
        Ok(Task::Help) => writeln!(io::stdout(), "{USAGE}").map_err(Into::into),
        Err(mistake) => {
            eprintln!("starship: {mistake}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("starship: {error}");
            ExitCode::FAILURE
        }
    }
}

fn play(options: &Options) -> Result<(), Box<dyn Error>> {
    if options.auto.is_none() && !Terminal::is_available() {
        return Err("there is no terminal to play in; with `--auto 10` it plays itself".into());
    }
    let audio = tagtone::init(options.catalog.clone())?;
    let editor = options.has_editor.then(|| tagtone_editor::serve(&audio));
    match &editor {
        Some(Ok(editor)) => messages::announce(format!("Editor: {}", editor.address()))?,
        Some(Err(error)) => messages::announce(error.to_string())?,
        None => {}
    }
    let ran = run(&audio, options.auto.map(Autopilot::new));
    audio.finish();
    let (best_score, stats) = (ran?, audio.stats());
    writeln!(
        io::stdout(),
        "Best score {best_score}. {} events started {} sounds; {} had no sound.",
        stats.fired,
        stats.started,
        stats.unbound
    )?;
    Ok(())
}

/// Gives the best score.
fn run(audio: &Audio, mut autopilot: Option<Autopilot>) -> io::Result<u32> {
    let mut terminal = Terminal::is_available().then(Terminal::open).transpose()?;
    // The autopilot plays the same game each time.
    let seed = match autopilot {
        Some(_) => 1,
        None => u64::from(std::process::id()),
    };
    let mut app = App::new(audio.clone(), seed);
    let mut due = Instant::now();
    while !app.has_quit() {
        if let Some(pilot) = &mut autopilot {
            pilot.play(&mut app, FRAME);
        }
        let news = app.update(FRAME);
        match &mut terminal {
            Some(terminal) => {
                terminal.show(&screen::draw(&app))?;
                while let Some(input) = terminal.input()? {
                    app.handle(input);
                }
            }
            None => news
                .iter()
                .try_for_each(|caption| writeln!(io::stdout(), "{caption}"))?,
        }
        // After a stall, the game goes on at its own pace and does not race to catch up.
        due = (due + Duration::from_secs_f32(FRAME)).max(Instant::now());
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    Ok(app.best_score())
}

/// ALSA lists devices that cannot be opened, so only opening one tells. With the starter catalog,
/// Tagtone has nothing else to warn of.
fn check_device() -> Result<(), Box<dyn Error>> {
    let audio = Audio::builder().build()?;
    audio.bus("master").set_muted(true);
    match messages::warnings() {
        0 => Ok(()),
        _ => Err("no sound card could be opened".into()),
    }
}
