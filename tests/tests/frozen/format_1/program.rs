//! A game, written against the first release.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use tagtone::prelude::*;
use tagtone::watch::{Every, OnChange, While};
use tagtone::{
    AsTags, Audio, Cue, EmitterId, Ending, Error, Event, Fanout, Logging, Mode, Notice, Null, Pose,
    Recorder, Relay, Service, Shape, Site, SiteId, Tag,
};

tagtone::tags! {
    /// The ship's power plant.
    pub REACTOR = 70;
    HUM = 20;
}

static PLANT: &Site = audio_site!(REACTOR, HUM);

fn confirm() {
    audio_event!(GUI, BUTTON, OK; name = "menu.confirm");
}

#[fires(GUI, BUTTON, BACK)]
fn back() {}

struct Ship(u64);

impl From<&Ship> for EmitterId {
    fn from(ship: &Ship) -> Self {
        Self::new(ship.0)
    }
}

impl AsTags for Ship {
    fn as_tags(&self) -> &[Tag] {
        &[METAL]
    }
}

impl Ship {
    fn fly(&self) {
        audio_event!(start SHIP, ENGINE; on = self, sub = 2, with = self, params(rpm = 6000.0));
        audio_event!(update SHIP, ENGINE; on = self, sub = 2, params(rpm = 0.0));
        audio_event!(stop SHIP, ENGINE; on = self, sub = 2);
    }
}

#[derive(Default)]
struct Starts(AtomicUsize);

impl Service for Starts {
    fn fire(&self, event: &Event) {
        if event.mode() == Mode::Start && event.has(&[ENGINE]) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }
}

pub fn services() {
    let fired = tagtone::record(|| {
        confirm();
        back();
        Ship(7).fly();
        audio_event!(FOOTSTEP; at = (1.0, 2.0, 3.0), with = [Tag::named("grass")]);
    });
    assert!(fired.contains(&[GUI, OK]) && fired.contains(&[FOOTSTEP, GRASS]));
    assert_eq!((fired.len(), fired.count(&[ENGINE])), (6, 3));
    let start = &fired[2];
    assert_eq!((start.on(), start.sub()), (Some(7.into()), 2));
    assert_eq!((start.with(), start.param("rpm")), (&[METAL][..], Some(6000.0)));
    assert_eq!(fired[5].at(), Some([1.0, 2.0, 3.0]));

    let starts = Starts::default();
    tagtone::scoped(&starts, || Ship(7).fly());
    assert_eq!(starts.0.into_inner(), 1);

    let recorder = Recorder::new();
    tagtone::install(Fanout::new().and(Logging::new(Null)).and(recorder.clone()));
    confirm();
    tagtone::install(Null);
    assert_eq!(recorder.take().len(), 1);
}

pub fn registry() {
    let registry = tagtone::registry();
    let site = registry.get(SiteId::named("menu.confirm")).unwrap();
    assert_eq!((site.tags(), site.mode()), (&[GUI, BUTTON, OK][..], Mode::Once));
    assert_eq!((site.name(), site.is_remote()), (Some("menu.confirm"), false));
    assert_eq!((site.item(), site.line()), ("frozen::program::confirm", 22));
    assert!(site.file().ends_with("program.rs"));
    assert_eq!(site.id().to_string().parse(), Ok(site.id()));
    assert_eq!(registry.with_tags(&[GUI]).count(), 2);
    assert!(registry.sites().any(|site| site.id() == PLANT.id()));
    assert_eq!(registry.weight(REACTOR), Some(70));
}

pub fn watchers() {
    let mut health = OnChange::new(audio_site!(PLAYER, HURT));
    let mut gliding = While::new(audio_site!(PLAYER, JUMP));
    let mut steps = Every::new(1.0, audio_site!(PLAYER, FOOTSTEP));
    let fired = tagtone::record(|| {
        for frame in 0..3 {
            health.watch(1, &(frame / 2));
            gliding.watch(1, frame == 1);
            steps.watch_with(1, [0.6 * frame as f32, 0.0, 0.0], |cue| cue.with(SAND));
        }
        health.forget(1);
        steps.sweep();
        Cue::new(audio_site!(WEAPON; params(charge))).on(1).param("charge", 0.5).fire();
    });
    let counts = [HURT, JUMP, SAND, WEAPON].map(|tag| fired.count(&[tag]));
    assert_eq!(counts, [1, 2, 1, 1]);
}

/// The packets of a server: a start, an update, a late joiner's copy, a stop, a one-shot, and a
/// start that a despawn ends.
pub fn server() -> Vec<Vec<u8>> {
    let relay = Relay::new();
    let raise = |on: u32| audio_event!(remote start ALARM; on = on, to = &relay);
    raise(300);
    audio_event!(remote update ALARM; on = 300, params(level = 0.5), to = &relay);
    let mut packets: Vec<_> = relay.drain().chain(relay.running()).collect();
    audio_event!(remote stop ALARM; on = 300, to = &relay);
    audio_event!(remote ALARM; at = [1.0, 0.0, 0.0], with = METAL, sub = 1, to = &relay);
    raise(301);
    relay.despawn(301);
    packets.extend(relay.drain());
    assert!(packets[0].is_essential() && packets[0].on() == Some(300.into()));
    packets.iter().map(|packet| packet.bytes().to_vec()).collect()
}

pub fn engine(catalog: &Path, pack: &Path) -> Result<(), Error> {
    let builder = Audio::builder().catalog(catalog).seed(1).workers(0);
    let (audio, mut renderer) = builder.hot_reload(false).offline(48_000)?;
    let mut buffer = vec![0.0; 48_000];
    let buttons = audio.subscribe(&[BUTTON]);

    audio.set_listener(Pose::at([0.0; 3]).facing([0.0, 0.0, -1.0]).up([0.0, 1.0, 0.0]));
    audio.set_emitter(8, Pose::at([0.0, 0.0, -2.0]).velocity([0.0; 3]));
    audio.set_emitter_tags(8, &[METAL]);
    audio.set_context(&[COMBAT]);
    audio.set_packs([pack]);
    let music = audio.bus("music");
    music.set_volume_db(-6.0);
    music.set_muted(false);
    music.set_paused(false);
    audio.blocks(8, PLANT).add([0.0; 3]);
    let door = audio.geometry("door");
    door.set_mesh("glass", &[[5.0, 0.0, 0.0], [5.0, 1.0, 0.0], [5.0, 0.0, 1.0]], &[[0, 1, 2]]);
    door.set_open(0.5);
    let (level, clips) = (audio.load_level("cave"), audio.preload(&[GUI]));
    audio.trigger("siren");
    audio.together(|| tagtone::scoped(&audio, confirm));
    renderer.render(&mut buffer);

    assert!(level.is_done() && clips.fraction() == 1.0);
    assert!(matches!(
        &buttons.drain().collect::<Vec<_>>()[..],
        [
            Notice::Fired { is_bound: true, data: None, .. },
            Notice::Started { file, subtitle: None, .. },
            Notice::Ended { why: Ending::Finished, cause, .. },
        ] if file == "tones/300.flac" && cause.tags() == [GUI, BUTTON, OK]
    ));
    let mut files: Vec<_> = audio.voices().into_iter().map(|voice| voice.file).collect();
    files.sort();
    assert_eq!(files, ["tones/1100.flac", "tones/1700.flac", "tones/200.flac"]);
    assert_eq!((audio.stats().real_voices, audio.shake()), (3, 0.0));
    assert!(matches!(audio.debug_shapes()[0], Shape::Listener { .. }));
    assert_eq!(audio.debug_geometry().len(), 2);
    assert_eq!(audio.monitor().buses()[0].name, "master");
    assert!(audio.receive(b"not a packet").is_err());

    audio.despawn(8);
    audio.unload_level();
    audio.set_context(&[]);
    renderer.render(&mut buffer);
    assert!(renderer.is_silent());
    audio.finish();
    Ok(())
}
