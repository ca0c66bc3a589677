//! Prints every site of this program, fired or not: first as a list, then as `events.toml`.
//!
//! The registry needs none of Tagtone's features, and so no sound card and no system library.

use std::io::{self, Write};

use tagtone::Site;
use tagtone::prelude::*;

tags! {
    /// The ship's power plant.
    REACTOR = 70;
    /// A steady, low sound.
    HUM = 20;
}

/// Registered, not fired: a value to hand on.
static REACTOR_HUM: &Site = audio_site!(REACTOR, HUM);

struct Menu;

impl Menu {
    /// With a `name`, the ID survives even a move to another function.
    fn confirm(&self) {
        audio_event!(GUI, BUTTON, OK; name = "menu.confirm");
    }

    #[fires(GUI, MENU, CLOSE)]
    fn close(self) {}
}

fn hold_beam(ship: u32, heat: f32) {
    audio_event!(start WEAPON, BEAM; on = ship);
    audio_event!(update WEAPON, BEAM; on = ship, params(heat = heat));
    audio_event!(stop WEAPON, BEAM; on = ship);
}

/// One site, however many types it is used with.
fn step(at: impl Into<[f32; 3]>, surface: tagtone::Tag) {
    audio_event!(FOOTSTEP; at = at, with = surface);
}

fn main() -> io::Result<()> {
    let gate = None::<u32>;
    let fired = tagtone::record(|| {
        Menu.confirm();
        Menu.close();
        hold_beam(7, 0.5);
        step([0.0, 0.0, 1.0], GRASS);
        step((0.0, 0.0, 2.0), STONE);
        // There is no gate, and this is listed all the same.
        if let Some(gate) = gate {
            audio_event!(remote DOOR, OPEN; on = gate);
        }
    });

    let (registry, mut out) = (tagtone::registry(), io::stdout().lock());
    // As comments, so that the whole output is TOML.
    for site in registry.sites() {
        let tags: Vec<_> = site.tags().iter().map(|tag| tag.name()).collect();
        let firings = fired.iter().filter(|event| event.site().id() == site.id());
        writeln!(
            out,
            "# {}  {:6}  {:14}  fired: {}  {}",
            site.id(),
            site.mode().as_str(),
            tags.join(" "),
            firings.count(),
            site.item(),
        )?;
    }
    writeln!(out, "#")?;
    writeln!(out, "# With GUI: {}", registry.with_tags(&[GUI]).count())?;
    writeln!(out, "# The reactor's hum: {}\n", REACTOR_HUM.id())?;
    write!(out, "{}", registry.to_toml())
}
