//! Commands: every call that changes the engine, on its way from a game thread.

mod batches;
mod handle;
mod monitoring;
mod overflow;
mod pose;
mod progress;
mod queue;
mod received;
mod world;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

pub(crate) use handle::{Handle, Timeline, Whereabouts};
#[cfg(feature = "tools")]
pub(crate) use monitoring::Audition;
pub(crate) use monitoring::{Monitoring, Switch};
pub use pose::Pose;
pub use progress::Progress;
pub(crate) use queue::{Group, Queue};
pub(crate) use received::{Backlog, Received};
use tagtone_registry::{Mode, Site, Tag};
pub(crate) use world::{BlocksChange, GeometryChange};

use crate::assets::media::Supply;
use crate::catalog::Catalog;
use crate::diagnostic::Error;
use crate::fire::event::{BareEvent, EmitterId, Event, Line};
use crate::fire::firing::Firing;
use crate::fire::sound::SoundChange;
use crate::notice::Inbox;
use crate::spatial::Layout;
use crate::units::Decibels;

/// Holds as many tags as a call is likely to have without allocating.
pub(crate) type TagList = smallvec::SmallVec<[Tag; 16]>;

/// A change to the player's controls of a bus. What is left out keeps its value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BusChange {
    pub volume: Option<Decibels>,
    pub muted: Option<bool>,
    pub paused: Option<bool>,
    pub speed: Option<f32>,
    pub stop: bool,
}

/// A new value for a param of an emitter, or else of the game.
pub(crate) struct ParamChange {
    pub on: Option<EmitterId>,
    pub name: Arc<str>,
    /// None if it was not a number.
    pub value: Option<f32>,
}

/// What is left out keeps its value. An empty name stands for the default.
#[derive(Default)]
pub(crate) struct LocaleChange {
    pub voices: Option<String>,
    pub subtitles: Option<String>,
}

/// A catalog that was loaded off the engine's thread.
pub(crate) struct Reloaded {
    /// The packs that it was loaded with.
    pub packs: Vec<PathBuf>,
    pub catalog: Result<Catalog, Error>,
}

pub(crate) enum Command {
    Event(BareEvent),
    /// Goes ahead of the event that has this ticket and this mode.
    Line(u32, Line, Mode),
    /// An event that does not come from a site of this program.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the tools make one")
    )]
    Firing(Box<Firing>),
    /// An event of `audio_play!`.
    Play(Box<Event>, Handle),
    /// For the sound with this handle's number. None if it was not a number. The last keeps the
    /// handle from being abandoned.
    Sound(
        u64,
        Option<SoundChange>,
        #[expect(dead_code, reason = "it is only held")] Option<Arc<Whereabouts>>,
    ),
    Suspend(bool),
    Packet(Received),
    /// Ends the loops that packets started.
    StopRemote,
    /// Ends the loop with this event's key, as `Despawn` would.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the tools make one")
    )]
    Dismiss(Box<Firing>),
    /// With its index. Those before it that are not there yet are put where it is.
    Listener(u8, Pose),
    /// Removes the listeners past this many.
    Listeners(usize),
    Layout(Layout),
    Emitter(EmitterId, Pose),
    EmitterTags(EmitterId, TagList),
    Despawn(EmitterId),
    Context(TagList),
    /// Adds a tag to the context, or removes it.
    ContextTag(Tag, bool),
    Param(ParamChange),
    Bus(Arc<str>, BusChange),
    Geometry(Arc<str>, GeometryChange),
    Blocks(EmitterId, &'static Site, BlocksChange),
    /// Blocks whose ship, tags and ID are those of an event.
    #[cfg_attr(
        not(feature = "tools"),
        expect(dead_code, reason = "only the tools make one")
    )]
    BlocksAs(Box<Firing>, BlocksChange),
    /// An empty name only unloads.
    Level(String, Progress),
    Trigger(String),
    Locale(LocaleChange, Progress),
    Packs(Vec<PathBuf>),
    #[cfg_attr(not(feature = "reload"), expect(dead_code))]
    Reloaded(Box<Reloaded>),
    Preload(TagList, Progress),
    Unload(TagList),
    /// For `game:NAME`, or why the game's samples will not do.
    Supply(Arc<str>, Result<Supply, String>),
    /// The game has dropped an input.
    InputClosed,
    Subscribe(Arc<Inbox>),
    Monitor(Monitoring),
    /// Applies the commands that were sent in this group, all in one tick.
    Release(Group),
    /// Stops loops and music, and lets one-shots ring out.
    Finish,
    /// Stops everything at once.
    Close,
}

impl Queue {
    /// Sends an event with its line.
    #[inline(never)]
    pub fn send_spoken(&self, event: &BareEvent, line: &Line) {
        /// Odd, and so never 0.
        static TICKET: AtomicU32 = AtomicU32::new(1);
        let mut event = event.clone();
        event.line_ticket = TICKET.fetch_add(2, Ordering::Relaxed);
        self.send(Command::Line(event.line_ticket, *line, event.mode));
        self.send(Command::Event(event));
    }
}

impl Command {
    /// Whether the loss of this command to a full queue is soon made good, or soon over.
    fn is_expendable(&self) -> bool {
        match self {
            Self::Event(BareEvent { mode, .. }) | Self::Line(_, _, mode) => {
                matches!(mode, Mode::Once | Mode::Update)
            }
            Self::Play(event, _) => event.mode() == Mode::Once,
            Self::Packet(packet) => !packet.is_essential,
            _ => false,
        }
    }

    /// For a command that will never be applied. Returns whether that is a loss to the game.
    fn give_up(self) -> bool {
        match self {
            Self::Preload(_, progress) | Self::Level(_, progress) | Self::Locale(_, progress) => {
                progress.set(0, 0)
            }
            Self::Finish | Self::Close | Self::Release(_) | Self::Reloaded(_) => {}
            Self::Monitor(_) | Self::InputClosed | Self::Line(..) => {}
            _ => return true,
        }
        false
    }

    /// Leaves out every number that is NaN or infinite, and returns how many there were.
    pub fn sanitise(&mut self) -> u64 {
        match self {
            Self::Firing(firing) => firing.sanitise(),
            Self::Listener(_, pose) | Self::Emitter(_, pose) => pose.sanitise(),
            Self::Geometry(_, change) => change.sanitise(),
            Self::Blocks(_, _, change) | Self::BlocksAs(_, change) => change.sanitise(),
            Self::Bus(_, change) => {
                let is_bad = change
                    .volume
                    .take_if(|volume| volume.0.is_nan() || volume.0 == f32::INFINITY)
                    .is_some();
                // A slider at zero gives minus infinity, and means silence.
                change.volume = change.volume.map(|volume| Decibels(volume.0.max(-200.0)));
                let is_bad_speed = change.speed.take_if(|speed| !speed.is_finite()).is_some();
                change.speed = change.speed.map(|speed| speed.clamp(1.0 / 16.0, 4.0));
                u64::from(is_bad) + u64::from(is_bad_speed)
            }
            Self::Sound(_, change, _) => {
                let is_bad = |change: &mut _| match *change {
                    SoundChange::Seek(seconds) => !seconds.is_finite(),
                    SoundChange::Param(_, value) => !value.is_finite(),
                    _ => false,
                };
                change.take_if(is_bad).is_some().into()
            }
            Self::Param(change) => change
                .value
                .take_if(|value| !value.is_finite())
                .is_some()
                .into(),
            _ => 0,
        }
    }
}
