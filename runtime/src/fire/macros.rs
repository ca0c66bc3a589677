//! The public macros. Each hands `$crate` to a procedural macro, so that users may rename the
//! crate and need no other dependency.

/// Says that something happened.
///
/// ```
/// use tagtone::prelude::*;
/// # let (muzzle, player, ship, slot, heat, surface) = ([0.0; 3], 1, 2, 0, 0.5, GRASS);
/// # let service = tagtone::Null;
///
/// audio_event!(GUI, BUTTON, OK);
/// audio_event!(WEAPON, CANNON, FIRE; at = muzzle, params(charge = 0.7));
/// audio_event!(FOOTSTEP; on = player, with = surface);
/// audio_event!(start WEAPON, BEAM; on = ship, sub = slot);
/// audio_event!(update WEAPON, BEAM; on = ship, sub = slot, params(heat = heat));
/// audio_event!(stop WEAPON, BEAM; on = ship, sub = slot);
/// audio_event!(VOICE; on = player, line = "player.hello");
/// audio_event!(remote DOOR, OPEN; on = 7);
/// audio_event!(GUI, OK; name = "menu.confirm", to = &service);
/// ```
///
/// | argument | takes | means |
/// |---|---|---|
/// | `at` | `impl Into<[f32; 3]>` | a fixed place in the world |
/// | `on` | an integer or an [`EmitterId`](crate::EmitterId) | the game object that makes the sound |
/// | `sub` | `u32` | tells apart sounds with the same tags on one emitter |
/// | `with` | a [`Tag`](crate::Tag), or [several](crate::AsTags) | tags known only at run time |
/// | `line` | a `&str` of up to 100 bytes | the line of dialogue that is spoken |
/// | `params(..)` | up to 8 `name = f32` | inputs of the catalog's curves |
/// | `name` | a string literal | pins the site's ID |
/// | `to` | `&impl Service` | this service, not the installed one |
///
/// The arguments are evaluated once, in order, whatever service is installed. A sound is keyed by
/// its written tags, `on` and `sub`, so its `start` and `stop` may stand anywhere.
#[macro_export]
macro_rules! audio_event {
    ($($input:tt)*) => {
        $crate::__private::event!([$crate] $($input)*)
    };
}

/// As [`audio_event!`], and gives a [`Sound`](crate::Sound) with which to follow and steer what it
/// plays. It takes the mode `start` or none, and no `remote`. It allocates.
///
/// ```
/// use tagtone::prelude::*;
/// # let guard = 7;
///
/// let line = tagtone::audio_play!(VOICE; on = guard);
/// if !line.is_done() {
///     line.stop();
/// }
/// ```
#[macro_export]
macro_rules! audio_play {
    ($($input:tt)*) => {
        $crate::__private::play!([$crate] $($input)*)
    };
}

/// Registers a site without firing it, and gives its `&'static` [`Site`](crate::Site), for a
/// [`Cue`](crate::Cue), a [watcher](crate::watch) or blocks. It takes `remote`, tags, `name`, and the
/// names of its params, as `params(speed, load)`.
///
/// ```
/// use tagtone::prelude::*;
///
/// static ENGINE_HUM: &tagtone::Site = audio_site!(SHIP, ENGINE; name = "ship.hum");
/// assert_eq!(ENGINE_HUM.tags(), [SHIP, ENGINE]);
/// ```
#[macro_export]
macro_rules! audio_site {
    ($($input:tt)*) => {
        $crate::__private::site!([$crate] $($input)*)
    };
}

/// Declares tags, each with its weight: the heavier, the broader.
///
/// ```
/// tagtone::tags! {
///     /// The ship's power plant.
///     pub REACTOR = 70;
///     pub HUM = 20;
/// }
///
/// assert_eq!(tagtone::audio_site!(HUM, REACTOR).tags(), [REACTOR, HUM]);
/// ```
#[macro_export]
macro_rules! tags {
    ($($input:tt)*) => {
        $crate::__private::tags! { [$crate] $($input)* }
    };
}

pub use tags;

/// Builds a catalog's folder into the program. The path is relative to the crate's `Cargo.toml`.
///
/// ```text
/// let audio = tagtone::init(tagtone::embed!("audio"))?;
/// ```
///
/// Cargo rebuilds when an embedded file changes. To have it notice added files too, give the crate
/// this `build.rs`:
///
/// ```text
/// fn main() { println!("cargo::rerun-if-changed=audio"); }
/// ```
#[cfg(feature = "playback")]
#[macro_export]
macro_rules! embed {
    ($($input:tt)*) => {
        $crate::__private::embed!([$crate] $($input)*)
    };
}
