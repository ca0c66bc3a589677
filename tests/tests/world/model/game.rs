//! Takes the steps on a real engine.

use tagtone::prelude::*;
use tagtone::{Audio, Cue, Packet, Pose, Relay, Renderer, Service, audio_play};
use tagtone_tests::rig::Folder;
use tagtone_tests::signal::RATE;

use super::prediction::{Heard, heard_line};
use super::step::{Handling, Key, Kind, Step, Verb};

/// With so few voices, many loops are virtual.
const CATALOG: &str = r#"
    world = { voices = 4, echoes = true, lines = "lines.csv" }
    defaults.bus = "game"
    param.heat.smooth = 0.05
    bus.game.when.COMBAT = { lowpass_hz = 2000, fade = 0.05 }
    bus.game.effects = ["echo"]
    bus.game.send.music = -20
    effect.echo = { type = "delay", time = 0.002, feedback = 0.3, mix = 0.5, when.COMBAT.mix = 0 }
    bus.music.duck.game = { volume_db = -6 }
    on.BEAM = { play = "beam.wav", fade_out = 0.03, play_on_stop = "shot.wav", by.param.heat.pitch_semitones = [[0, 0], [8, 12]] }
    on."BEAM METAL".play = "metal.wav"
    on.ENGINE = { play = "engine.wav", stream = true, fade_in = 0.02 }
    on.ALARM.layer = { low.play = "low.wav", high = { play = "high.wav", delay = 0.02 } }
    on.SHIP = { play = "ship.wav", limit = 2 }
    on.HIT = { play = "shot.wav", loop = false, delay = [0, 0.05], cooldown = 0.01, shake = 1 }
    on.ERROR.play = "broken.wav"
    on.CHARACTER.play = "game:drone"
    on.VOICE = { play = "vo/{locale}/{line}.wav", limit = 1, limit_per = "emitter", steal = "wait" }
    on."VOICE GUI" = { limit = 1, loop = false, max_wait = 0.15, quantize = "beat" }
    on.VEHICLE.play = "block.wav"
    on.WOOD.volume_db = -6
    music.COMBAT = { play = "fight.wav", crossfade = 0.02 }
    music."COMBAT INDOORS" = { play = "brawl.wav", crossfade = 0.02 }
    tags.INDOORS = 50
"#;

const CAVE: &str = r#"
    geometry = "cave.obj"
    preload = ["BEAM"]
    speaker.hum = { play = "hum.wav", loop = true, at = [3, 0, 0] }
    speaker.siren = { play = "siren.wav", loop = true, triggered = true }
    speaker.drip = { play = "shot.wav", every = [0.02, 0.1], at = [0, 0, 2] }
    zone.hall = { box = [[-4, -4, -4], [4, 4, 4]], decay = 0.1, tags = ["INDOORS"] }
    zone.yard.box = [[4, -4, -4], [7, 4, 4]]
    portal.gate = { between = ["hall", "yard"], at = [4, 0, 0], piece = "wall" }
    portal.out = { between = "yard", at = [7, 0, 3] }
"#;

pub fn folder() -> Folder {
    let folder = Folder::new(CATALOG);
    let names = "beam metal engine low high ship shot block fight brawl hum siren wind .pack/door";
    for name in names.split(' ') {
        folder.tone(&format!("{name}.wav"), 500.0, 0.1);
    }
    for name in ["en/halt", "en/go", "fr/halt"] {
        folder.tone(&format!("vo/{name}.wav"), 500.0, 0.1);
    }
    folder.write(
        "lines.csv",
        "line,en,fr\nhalt,Halt!,Halte !\nunrecorded,Wait.,",
    );
    folder.write("broken.wav", "no sound");
    folder.write(".pack/door.toml", "on.DOOR.play = 'door.wav'");
    folder.write("levels/cave.toml", CAVE);
    folder.write("levels/cave.obj", "v 6 -9 -9\nv 6 9 -9\nv 6 0 9\nf 1 2 3");
    folder.write(
        "levels/field.toml",
        "speaker.hum = { play = 'wind.wav', loop = true }",
    );
    folder
}

struct Drone;

impl tagtone::Generator for Drone {
    fn fill(&mut self, channels: &mut [&mut [f32]]) -> usize {
        channels[0].fill(0.1);
        channels[0].len()
    }
}

pub struct Game<'a> {
    pub audio: Audio,
    pub renderer: Renderer,
    folder: &'a Folder,
    relay: Relay,
    packets: Vec<Packet>,
}

fn fire(service: &dyn Service, verb: Verb, key: Key, is_metal: bool, value: Option<f32>) {
    // `Audio` plays a remote event as any other.
    let site = match key.kind {
        Kind::Beam => audio_site!(remote BEAM; params(heat)),
        Kind::Streamed => audio_site!(remote ENGINE; params(heat)),
        Kind::Layered => audio_site!(remote ALARM; params(heat)),
        Kind::Limited => audio_site!(remote SHIP; params(heat)),
        Kind::InThePack => audio_site!(remote DOOR; params(heat)),
        Kind::NotLooping => audio_site!(remote HIT; params(heat)),
        Kind::Broken => audio_site!(remote ERROR; params(heat)),
        Kind::Generated => audio_site!(remote CHARACTER; params(heat)),
        Kind::Spoken => audio_site!(remote VOICE; params(heat)),
        Kind::Barked => audio_site!(remote VOICE, GUI; params(heat)),
    };
    let with = (is_metal && key.kind == Kind::Beam).then_some(METAL);
    let line = match (key.kind, is_metal, verb) {
        (Kind::Spoken, true, _) => "go",
        (Kind::Spoken | Kind::Barked, false, Verb::Fire | Verb::Start) => "halt",
        (Kind::Barked, true, _) => ["unrecorded", "unknown"][key.sub as usize],
        _ => "",
    };
    let mut cue = Cue::new(site).sub(key.sub).with(with).line(line);
    if let Some(on) = key.on {
        cue = cue.on(on);
    }
    if let Some(value) = value {
        cue = cue.at([value, 0.0, 1.0]).param("heat", value);
    }
    tagtone::scoped(service, || match verb {
        Verb::Fire => cue.fire(),
        Verb::Start => cue.start(),
        Verb::Update => cue.update(),
        Verb::Stop => cue.stop(),
    });
}

impl<'a> Game<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        let builder = folder.builder().workers(0).generator("drone", |_| Drone);
        let (audio, renderer) = builder.offline(RATE).unwrap();
        Self {
            audio,
            renderer,
            folder,
            relay: Relay::new(),
            packets: Vec::new(),
        }
    }

    pub fn render(&mut self, frames: usize) -> Vec<f32> {
        let mut samples = vec![f32::NAN; 2 * frames];
        self.renderer.render(&mut samples);
        assert!(samples.iter().all(|sample| sample.abs() <= 1.0));
        samples
    }

    /// The loops that play, mixed or not, but none that is paused: that may be in mid-fade.
    pub fn heard(&self) -> Vec<Heard> {
        let voices = self.audio.voices().into_iter();
        let loops = voices.filter(|voice| voice.is_looping && !voice.is_paused);
        let loops = loops.map(|voice| {
            let on = voice.cause.on().map(|on| on.as_u64() as u8);
            let file = voice.file.replace(".wav", "");
            match file.rsplit_once('/') {
                Some((_, line)) => heard_line(line, on),
                None => (file, on, voice.cause.sub()),
            }
        });
        let mut loops: Vec<_> = loops.collect();
        loops.sort();
        loops
    }

    fn handle(&mut self, key: Key, handling: Handling) {
        let (audio, ship) = (&self.audio, key.on.unwrap());
        let sound = match key.kind {
            Kind::Beam => audio_play!(start BEAM; on = ship, to = audio),
            Kind::Streamed => audio_play!(start ENGINE; on = ship, to = audio),
            Kind::Layered => audio_play!(start ALARM; on = ship, to = audio),
            _ => audio_play!(start CHARACTER; on = ship, to = audio),
        };
        match handling {
            Handling::Seek(time) => sound.seek(time.into()),
            Handling::Param(value) => sound.set_param("heat", value),
            Handling::Pause(frames) => {
                sound.set_paused(true);
                self.render(frames);
                sound.set_paused(false);
            }
            Handling::Stop => sound.stop(),
        }
    }

    pub fn take(&mut self, step: &Step) {
        let (audio, known) = (self.audio.clone(), self.packets.len());
        let wall = || audio.geometry("wall");
        match *step {
            Step::Event(verb, key, is_metal, value) => fire(&audio, verb, key, is_metal, value),
            Step::Remote(verb, key, value) => {
                fire(&self.relay, verb, key, key.kind == Kind::Spoken, value)
            }
            Step::Handle(key, handling) => self.handle(key, handling),
            Step::Suspend(frames) => {
                audio.set_suspended(true);
                self.render(frames);
                audio.set_suspended(false);
            }
            Step::StopBus(bus) => audio.bus(bus).stop(),
            Step::RemoteDespawn(ship) => self.relay.despawn(ship),
            Step::Join => self.packets.extend(self.relay.running()),
            Step::Repeat(_) if known == 0 => {}
            Step::Repeat(index) => audio.receive(index.get(&self.packets).bytes()).unwrap(),
            Step::Disconnect => audio.stop_remote(),
            Step::Listener(x) => audio.set_listener(Pose::at([x, 0.0, 0.0]).facing([x, 0.0, -1.0])),
            Step::Others(ref places) => {
                let others = places
                    .iter()
                    .map(|&x| Pose::at([x, 0.0, 1.0]).focus([0.0, x, x]));
                audio.set_listeners(&Vec::from_iter([Pose::default()].into_iter().chain(others)));
            }
            Step::Layout(name) => audio.set_layout(name.parse().unwrap()),
            Step::Emitter(ship, x) => {
                audio.set_emitter(ship, Pose::at([x, 0.0, 2.0]).velocity([x, x, 0.0]))
            }
            Step::EmitterTags(ship, is_wood) => {
                audio.set_emitter_tags(ship, is_wood.then_some(WOOD).as_slice())
            }
            Step::Despawn(ship) => audio.despawn(ship),
            Step::Combat(is_on) => audio.set_context(is_on.then_some(COMBAT).as_slice()),
            Step::Volume(bus, volume) => audio.bus(bus).set_volume_db(volume),
            Step::Speed(bus, speed) => audio.bus(bus).set_speed(speed),
            Step::Param(None, value) => audio.set_param("heat", value),
            Step::Param(Some(ship), value) => audio.set_emitter_param(ship, "heat", value),
            Step::Mute(bus, is_on) => audio.bus(bus).set_muted(is_on),
            Step::Pause(bus, is_on) => audio.bus(bus).set_paused(is_on),
            Step::Wall(x) => crate::wall(&audio, "wall", "stone", x),
            Step::OpenWall(open) => wall().set_open(open),
            Step::MoveWall(x) => wall().set_transform(std::array::from_fn(|at| match at {
                0 | 12 => x,
                5 | 10 | 15 => 1.0,
                _ => 0.0,
            })),
            Step::RemoveWall => wall().remove(),
            Step::Level(name) => drop(audio.load_level(name)),
            Step::Trigger(name) => audio.trigger(name),
            Step::Block(ship, x, is_added) => {
                let blocks = audio.blocks(ship, audio_site!(VEHICLE));
                match is_added {
                    true => blocks.add([x.into(), 0.0, 0.0]),
                    false => blocks.remove([x.into(), 0.0, 0.0]),
                }
            }
            Step::Pack(is_on) => audio.set_packs(is_on.then(|| self.folder.join(".pack"))),
            Step::Locale(name) => drop(audio.set_locale(name)),
            Step::Subtitles(name) => audio.set_subtitle_locale(name),
            Step::Preload => drop(audio.preload(&[])),
            Step::Together(ref steps) => {
                return audio.together(|| steps.iter().for_each(|step| self.take(step)));
            }
            Step::Render(frames) => drop(self.render(frames)),
            Step::Compare => drop(self.render(7_200)),
        }
        self.packets.extend(self.relay.drain());
        for packet in &self.packets[known..] {
            audio.receive(packet.bytes()).unwrap();
        }
    }
}
