//! The plugin's choices, and the order of its systems.

use std::collections::BTreeMap;
use std::io::Write;

use bevy_app::{App, Last, Plugin, PreUpdate};
use bevy_ecs::prelude::*;
use tagtone::{Audio, Builder, CatalogSource, Error, Relay, Tag};

use crate::handle::Tagtone;
use crate::pace::{self, Follows};
use crate::track::Space;
use crate::{arrival, emitter, listener, loops, notice, params, parting};

/// Loads the catalog, opens the sound card, and plays the app's events until the app is dropped.
/// The default plays the starter catalog.
///
/// A catalog that does not load is logged, and the game runs silent: see [`Tagtone::error`].
///
/// ```no_run
/// # use bevy_app::App;
/// use tagtone_bevy::TagtonePlugin;
///
/// App::new().add_plugins(TagtonePlugin::new("audio").pause_with_time("world"));
/// ```
#[derive(Debug)]
#[must_use]
pub struct TagtonePlugin {
    source: Source,
    is_installed: bool,
    relay: Option<Relay>,
    space: Space,
    seats: listener::Seats,
    timed_buses: BTreeMap<String, Follows>,
    #[cfg(feature = "lifecycle")]
    suspends_with_app: bool,
    notice_tags: Vec<Tag>,
}

#[derive(Debug)]
enum Source {
    Builder(Box<Builder>),
    Audio(Audio),
}

/// The systems, in `Last`, that send the frame's poses and params, and then its events. An event `on` an entity
/// that is fired after them waits for the next frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TagtoneSystems;

impl TagtonePlugin {
    /// Plays this catalog: a folder, or what [`tagtone::embed!`] gives.
    pub fn new(catalog: impl Into<CatalogSource>) -> Self {
        Self::from_builder(Audio::builder().catalog(catalog))
    }

    /// Plays with these choices, such as packs or a device.
    pub fn from_builder(builder: Builder) -> Self {
        Self::of(Source::Builder(Box::new(builder)))
    }

    /// Plays through an `Audio` that is already built, such as an offline one.
    pub fn from_audio(audio: Audio) -> Self {
        Self::of(Source::Audio(audio))
    }

    fn of(source: Source) -> Self {
        Self {
            source,
            is_installed: true,
            relay: None,
            space: Space::Solid,
            seats: listener::Seats(1),
            timed_buses: BTreeMap::new(),
            #[cfg(feature = "lifecycle")]
            suspends_with_app: false,
            notice_tags: Vec::new(),
        }
    }

    /// Leaves the global service alone, so that the apps of parallel tests do not hear each other.
    /// Components still play; events go `to` the [`Tagtone`] resource, or are
    /// [`scoped`](tagtone::scoped) to it.
    pub fn without_install(mut self) -> Self {
        self.is_installed = false;
        self
    }

    /// For a host who also plays: hands this relay the app's events and its despawns. Keep a clone
    /// to drain.
    ///
    /// ```
    /// let relay = tagtone::Relay::new();
    /// let plugin = tagtone_bevy::TagtonePlugin::new("audio").relay(relay.clone());
    /// ```
    pub fn relay(mut self, relay: Relay) -> Self {
        self.relay = Some(relay);
        self
    }

    /// For a 2D game: Z is ignored, emitters face their +Y, and the listener is `distance` in front
    /// of the screen. The further that is, the more gently a sound pans.
    pub fn in_2d(mut self, distance: f32) -> Self {
        self.space = Space::Flat { distance };
        self
    }

    /// Has the newest four [`AudioListener`](crate::AudioListener)s all hear, and not the newest alone. The
    /// oldest of them gives the zone.
    pub fn split_screen(mut self) -> Self {
        self.seats = listener::Seats(4);
        self
    }

    /// Pauses this bus while `Time<Virtual>` is paused. Call it again for another.
    pub fn pause_with_time(mut self, bus: impl Into<String>) -> Self {
        self.timed_buses.entry(bus.into()).or_insert(Follows::Pause);
        self
    }

    /// Gives this bus the relative speed of `Time<Virtual>`, within 1/16 to 4, and pauses it while
    /// that time is paused or has no speed. Call it again for another, but not for one below it:
    /// the speeds down a tree multiply.
    pub fn follow_time(mut self, bus: impl Into<String>) -> Self {
        self.timed_buses.insert(bus.into(), Follows::PauseAndSpeed);
        self
    }

    /// [Suspends](Audio::set_suspended) the sound while Bevy's `AppLifecycle` says that the app is
    /// suspended, as on a phone that shows another.
    #[cfg(feature = "lifecycle")]
    pub fn suspend_with_app(mut self) -> Self {
        self.suspends_with_app = true;
        self
    }

    /// Writes an [`AudioNotice`](crate::AudioNotice) only for events that have at least these tags,
    /// and not for all.
    pub fn notices(mut self, tags: &[Tag]) -> Self {
        self.notice_tags = tags.to_vec();
        self
    }
}

impl Default for TagtonePlugin {
    fn default() -> Self {
        Self::from_builder(Audio::builder())
    }
}

impl Plugin for TagtonePlugin {
    fn build(&self, app: &mut App) {
        let audio = match &self.source {
            Source::Builder(builder) => Builder::clone(builder).build().inspect_err(report),
            Source::Audio(audio) => Ok(audio.clone()),
        };
        let audio = Tagtone::new(audio, self.is_installed, self.relay.clone());
        app.add_observer(arrival::note_place)
            .add_observer(arrival::note_params);
        // A paused bus drops new one-shots, so it resumes before the frame's events and pauses after.
        let end_of_frame = (
            arrival::forget,
            listener::follow,
            emitter::follow,
            params::follow,
            pace::follow_speed,
            pace::follow_pause::<false>,
            loops::hold,
            emitter::release,
            params::outlast_emitter,
            loops::outlast_emitter,
            pace::follow_pause::<true>,
            parting::forget_parents,
        );
        app.insert_resource(self.space)
            .insert_resource(self.seats)
            .insert_resource(pace::Followers::new(&audio, &self.timed_buses))
            .insert_resource(notice::Notices(audio.subscribe(&self.notice_tags)))
            .insert_resource(audio)
            .init_resource::<emitter::Emitters>()
            .init_resource::<loops::Loops>()
            .init_resource::<params::Sent>()
            .init_resource::<parting::LateParents>()
            .add_message::<notice::AudioNotice>()
            .add_observer(params::send_removed)
            .add_observer(params::send_disabled)
            .add_observer(parting::place_removed)
            .add_observer(parting::place_disabled)
            .add_observer(parting::remember_parent)
            .add_systems(PreUpdate, notice::write)
            .add_systems(Last, end_of_frame.chain().in_set(TagtoneSystems));
        #[cfg(feature = "gizmos")]
        crate::gizmos::add(app);
        #[cfg(feature = "lifecycle")]
        if self.suspends_with_app {
            crate::lifecycle::add(app);
        }
        // Here, and not by `auto_register`, which an app may lack.
        #[cfg(feature = "reflect")]
        app.register_type::<crate::AudioEmitter>()
            .register_type::<crate::AudioListener>()
            .register_type::<crate::AudioLoop>()
            .register_type::<crate::AudioParams>();
    }
}

/// To stderr if there is no logger, as when this plugin is added before Bevy's own.
fn report(error: &Error) {
    let message = format!("the game runs silent\n{error}");
    if log::max_level() == log::LevelFilter::Off {
        let _ = writeln!(std::io::stderr(), "tagtone: {message}");
    } else {
        log::error!(target: "tagtone", "{message}");
    }
}
