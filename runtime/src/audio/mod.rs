//! The game's handle on the engine. Its calls run on game threads, and only send commands.

pub(crate) mod builder;
mod bus;
mod input;
pub(crate) mod live;
mod locale;
mod monitor;
mod offline;
mod playing;
mod remote;
mod space;
mod supplying;
#[cfg(test)]
mod tests;
#[cfg(all(feature = "card", target_family = "wasm"))]
mod web;
mod world;

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::thread::JoinHandle;

pub use builder::Builder;
pub use bus::Bus;
pub use input::Input;
pub use live::Output;
pub use monitor::Monitor;
pub use offline::Renderer;
use playing::Player;
use tagtone_registry::Tag;
pub use world::{Blocks, Geometry};

use crate::catalog::CatalogSource;
use crate::command::{Backlog, Command, Handle, ParamChange, Pose, Progress, Queue};
use crate::diagnostic::Error;
use crate::engine::{Music, Stats, Status, Views, Voice};
use crate::fire::event::{EmitterId, Event, IntoEmitter};
use crate::fire::service::{Service, install};
use crate::fire::sound::Sound;
use crate::host::Assembly;
use crate::host::output::Control;
use crate::mixer::Gauges;
use crate::notice::Subscription;
use crate::sys::lock::lock;

/// Loads the catalog, opens the sound card, and installs the result for all events.
///
/// ```no_run
/// use tagtone::prelude::*;
///
/// let audio = tagtone::init("audio")?;
/// audio_event!(GUI, BUTTON, OK);
/// audio.finish();
/// # Ok::<(), tagtone::Error>(())
/// ```
///
/// # Errors
/// As [`Builder::build`].
pub fn init(catalog: impl Into<CatalogSource>) -> Result<Audio, Error> {
    let audio = Audio::builder().catalog(catalog).build()?;
    install(audio.clone());
    Ok(audio)
}

/// The service that plays events. Clones are cheap and share one engine, which closes when the last
/// is dropped. No setter waits.
///
/// ```
/// use tagtone::prelude::*;
/// use tagtone::{Audio, Pose};
///
/// let (audio, _renderer) = Audio::builder().offline(48_000)?;
/// let ship = 7;
/// audio.set_listener(Pose::at([0.0, 2.0, 10.0]));
/// audio.set_emitter(ship, Pose::at([5.0, 0.0, 0.0]));
/// audio_event!(start SHIP, ENGINE; on = ship, to = &audio);
/// audio.bus("master").set_volume_db(-6.0);
/// audio.despawn(ship);
/// # Ok::<(), tagtone::Error>(())
/// ```
#[derive(Clone)]
pub struct Audio(Arc<Shared>);

struct Shared {
    queue: Arc<Queue>,
    backlog: Backlog,
    status: Arc<Status>,
    gauges: Arc<Gauges>,
    engine: Weak<Mutex<dyn Views>>,
    life: Weak<()>,
    output: Arc<Control>,
    /// How many sounds have had one.
    handles: AtomicU64,
    is_live: bool,
    /// The engine's, until it has closed.
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Shared {
    fn new(Assembly { engine, queue, .. }: &Assembly) -> Self {
        let (status, gauges) = lock(engine).instruments();
        Self {
            queue: queue.clone(),
            backlog: Backlog::default(),
            status,
            gauges,
            engine: Arc::downgrade(engine) as _,
            life: lock(engine).life(),
            output: Arc::default(),
            handles: AtomicU64::new(0),
            is_live: false,
            thread: Mutex::default(),
        }
    }

    /// Returns whether this thread's `audio_play!` has got its sound from this engine.
    #[cold]
    fn play(&self, event: &Event) -> bool {
        Sound::offer(|| {
            let number = self.handles.fetch_add(1, Ordering::Relaxed) + 1;
            let player = Arc::new(Player {
                number,
                whereabouts: Arc::default(),
                queue: self.queue.clone(),
                gauges: self.gauges.clone(),
                output: self.output.clone(),
                life: self.life.clone(),
                seen: Mutex::default(),
            });
            let whereabouts = Some(player.whereabouts.clone());
            (self.queue).send(Command::Play(
                Box::new(event.clone()),
                Handle {
                    number,
                    whereabouts,
                },
            ));
            player
        })
    }

    fn close_with(&self, last: Command) {
        self.queue.close_with(last);
        // Held while joining, so that a second caller waits too.
        let mut thread = lock(&self.thread);
        let _ = thread.take().map(JoinHandle::join);
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // Offline, what was fired is still the renderer's to render.
        if self.is_live {
            match crate::fire::service::is_retiring_while_firing() {
                true => self.queue.close_with(Command::Close),
                false => self.close_with(Command::Close),
            }
        }
    }
}

impl Service for Audio {
    #[inline]
    fn fire(&self, event: &Event) {
        if event.bare.wants_handle && self.0.play(event) {
            return;
        }
        match &event.line {
            None => self
                .0
                .queue
                .send_made(|| Command::Event(event.bare.clone())),
            Some(line) => self.0.queue.send_spoken(&event.bare, line),
        }
    }
}

impl Audio {
    /// Starts to describe an `Audio`.
    pub fn builder() -> Builder {
        Builder::new()
    }

    #[inline(always)]
    pub(crate) fn send(&self, command: Command) {
        self.0.queue.send(command);
    }

    /// Moves an emitter. Its sounds follow it.
    pub fn set_emitter<Via>(&self, emitter: impl IntoEmitter<Via>, pose: Pose) {
        let emitter = emitter.into_emitter();
        self.0.queue.send_made(|| Command::Emitter(emitter, pose));
    }

    /// Replaces the tags that surround all of an emitter's events, such as what it is made of.
    pub fn set_emitter_tags<Via>(&self, emitter: impl IntoEmitter<Via>, tags: &[Tag]) {
        self.send(Command::EmitterTags(emitter.into_emitter(), tags.into()));
    }

    /// Forgets an emitter. Its loops stop, and its one-shots ring out where it was.
    pub fn despawn<Via>(&self, emitter: impl IntoEmitter<Via>) {
        self.send(Command::Despawn(emitter.into_emitter()));
    }

    /// Replaces the tags that surround every event. They also choose the music, and the buses'
    /// `when` snapshots.
    pub fn set_context(&self, tags: &[Tag]) {
        self.send(Command::Context(tags.into()));
    }

    /// Adds one tag to the context, or removes it, and leaves the others.
    pub fn set_context_tag(&self, tag: Tag, is_on: bool) {
        self.send(Command::ContextTag(tag, is_on));
    }

    /// Sets a param for the whole game. The curves of buses follow it, and those of every sound whose
    /// event and emitter have no param of this name.
    pub fn set_param(&self, name: &str, value: f32) {
        self.send_param(None, name, value);
    }

    /// Sets a param for all the sounds of an emitter whose events have none of this name, until
    /// [`despawn`](Self::despawn).
    pub fn set_emitter_param<Via>(&self, emitter: impl IntoEmitter<Via>, name: &str, value: f32) {
        self.send_param(Some(emitter.into_emitter()), name, value);
    }

    fn send_param(&self, on: Option<EmitterId>, name: &str, value: f32) {
        let (name, value) = (name.into(), Some(value));
        self.send(Command::Param(ParamChange { on, name, value }));
    }

    /// The controls of a bus that the catalog declares, or of `"master"`.
    pub fn bus(&self, name: &str) -> Bus {
        Bus {
            audio: self.clone(),
            name: name.into(),
        }
    }

    /// Replaces the sound packs, folders or zips, that lie over the catalog; later ones win. They
    /// load in the background, and a pack that is missing or broken is left out with a warning.
    pub fn set_packs(&self, packs: impl IntoIterator<Item = impl Into<PathBuf>>) {
        self.send(Command::Packs(packs.into_iter().map(Into::into).collect()));
    }

    /// Removes all sound packs.
    pub fn clear_packs(&self) {
        self.send(Command::Packs(Vec::new()));
    }

    /// Moves the sound to a device of [`devices`](crate::devices), by its ID or its name. With
    /// `None`, and while the chosen device is missing, the system's default plays.
    #[cfg(feature = "card")]
    pub fn set_device(&self, device: Option<&str>) {
        self.0.output.choose(device.map(str::to_owned));
    }

    /// While suspended, the clock stands and the device is released. Calls are taken and files load,
    /// but new one-shots are dropped. All else goes on afterwards where it was.
    pub fn set_suspended(&self, suspended: bool) {
        self.send(Command::Suspend(suspended));
    }

    /// Loads, in the background, the files of every rule that has all these tags; with no tags,
    /// every file but the recordings of lines. Any other file loads on its first use.
    pub fn preload(&self, tags: &[Tag]) -> Progress {
        let progress = Progress::of(&self.0.life);
        self.send(Command::Preload(tags.into(), progress.clone()));
        progress
    }

    /// Undoes each [`preload`](Self::preload) that had all these tags, and frees the files of such
    /// rules, but for those that another preload or the level has. Sounds that play go on.
    pub fn unload(&self, tags: &[Tag]) {
        self.send(Command::Unload(tags.into()));
    }

    /// Makes the sounds that this thread fires during `body` start on the same sample, once all
    /// their files have loaded. The thread's other calls take effect with them.
    ///
    /// ```
    /// # use tagtone::prelude::*;
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// audio.together(|| {
    ///     audio_event!(WEAPON, CANNON, FIRE);
    ///     audio_event!(SHIP, IMPACT);
    /// });
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn together<T>(&self, body: impl FnOnce() -> T) -> T {
        self.0.queue.together(body)
    }

    /// Gives the notices of later events that have at least these tags; with no tags, of all.
    ///
    /// ```
    /// use tagtone::Notice;
    /// use tagtone::prelude::*;
    ///
    /// let (audio, mut renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// let blasts = audio.subscribe(&[EXPLOSION]);
    /// audio_event!(WORLD, EXPLOSION; at = [3.0, 0.0, 0.0], to = &audio);
    /// renderer.render(&mut [0.0; 512]);
    ///
    /// let Some(Notice::Fired { cause, .. }) = blasts.drain().next() else { panic!() };
    /// assert_eq!(cause.position(), Some([3.0, 0.0, 0.0]));
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn subscribe(&self, tags: &[Tag]) -> Subscription {
        let subscription = Subscription::new(tags);
        self.send(Command::Subscribe(subscription.0.clone()));
        subscription
    }

    /// Every voice that has begun, mixed or virtual, oldest first. This is for debug views: it
    /// waits for the engine to end its tick.
    pub fn voices(&self) -> Vec<Voice> {
        self.0
            .engine
            .upgrade()
            .map(|engine| lock(&engine).voices(None))
            .unwrap_or_default()
    }

    /// Counts of what has happened, and of what plays now.
    pub fn stats(&self) -> Stats {
        let stats = self.0.status.get().0;
        Stats {
            // A worklet has a second queue.
            dropped: stats.dropped + self.0.queue.dropped(),
            underruns: self.0.gauges.underruns.load(Ordering::Relaxed),
            stream_underruns: self.0.gauges.dry_streams.load(Ordering::Relaxed),
            latency: self.0.gauges.latency(),
            ..stats
        }
    }

    /// Where the music is, as it is heard now. None while none plays. It does not wait for the engine.
    ///
    /// ```
    /// # let (audio, _renderer) = tagtone::Audio::builder().offline(48_000)?;
    /// let beats = audio.music().and_then(|music| music.beats());
    /// let glow = beats.map_or(0.0, |beats| 1.0 - beats.rem_euclid(1.0));
    /// # Ok::<(), tagtone::Error>(())
    /// ```
    pub fn music(&self) -> Option<Music> {
        let Shared {
            status,
            gauges,
            output,
            ..
        } = &*self.0;
        status.music.get(gauges.heard(output.now(gauges)))
    }

    /// How much to shake the view now: the sum, over the sounds, of each one's `shake` times its
    /// loudness at the listener. The buses' volumes do not change it.
    pub fn shake(&self) -> f32 {
        self.0.status.get().1
    }

    /// Stops loops and music, waits for the one-shots to ring out, and closes. Later events are
    /// dropped. In a browser this does not wait, nor offline: render until [`Renderer::is_silent`].
    pub fn finish(&self) {
        self.0.close_with(Command::Finish);
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").finish_non_exhaustive()
    }
}
