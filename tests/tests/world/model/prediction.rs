//! Which loops run, by the manual alone. It has no clock, no files and no voices.

use std::collections::BTreeSet;

use super::step::{BUSES, Handling, Key, Kind, SHIPS, Step, Verb};

/// A loop's file, `on` and `sub`.
pub type Heard = (String, Option<u8>, u32);

/// Its locale goes by when it got its turn, and so does which of ship 1's two keys has that. The
/// model has no clock to tell.
pub fn heard_line(line: &str, on: Option<u8>) -> Heard {
    (if on == Some(1) { "a line" } else { line }.into(), on, 0)
}

struct Started {
    key: Key,
    is_metal: bool,
    /// False while it waits for a pack to give it a sound.
    has_source: bool,
}

#[derive(Default)]
pub struct Model {
    /// Oldest first.
    started: Vec<Started>,
    /// The server's loops, and those of them that the client has not left.
    served: Vec<Key>,
    followed: BTreeSet<Key>,
    /// By ship and place.
    blocks: BTreeSet<(u8, u8)>,
    level: &'static str,
    speakers: BTreeSet<&'static str>,
    paused: BTreeSet<&'static str>,
    listener: f32,
    is_combat: bool,
    has_pack: bool,
}

impl Model {
    pub fn take(&mut self, step: &Step) {
        match *step {
            Step::Event(verb, key, is_metal, _) => self.event(verb, key, is_metal),
            Step::Remote(verb, key, _) => self.remote(verb, key),
            Step::Handle(key, Handling::Stop) => self.event(Verb::Stop, key, false),
            Step::Handle(key, _) => self.event(Verb::Start, key, false),
            Step::StopBus("game" | "master") => self.started.clear(),
            Step::RemoteDespawn(ship) => {
                self.served.retain(|key| key.on != Some(ship));
                self.dismiss(|key| key.on == Some(ship));
            }
            Step::Join => {
                for key in self.served.clone() {
                    // A loop that is followed already is brought up to the server's line.
                    let is_new = self.followed.insert(key);
                    let verb = if is_new { Verb::Start } else { Verb::Update };
                    self.event(verb, key, key.kind == Kind::Spoken);
                }
            }
            Step::Disconnect => self.dismiss(|_| true),
            Step::Listener(x) if x.is_finite() => self.listener = x,
            Step::Despawn(ship) => {
                self.started.retain(|started| started.key.on != Some(ship));
                self.followed.retain(|key| key.on != Some(ship));
                self.blocks.retain(|block| block.0 != ship);
            }
            Step::Combat(is_on) => self.is_combat = is_on,
            Step::Pause(bus, is_on) => put(&mut self.paused, bus, is_on),
            Step::Level(name) => (self.level, self.speakers) = (name, ["hum"].into()),
            Step::Trigger(name) => {
                let is_on = !self.speakers.contains(name);
                put(&mut self.speakers, name, is_on);
            }
            Step::Block(ship, x, is_added) => put(&mut self.blocks, (ship, x), is_added),
            Step::Pack(is_on) => {
                self.has_pack = is_on;
                for started in &mut self.started {
                    started.has_source |= is_on;
                }
            }
            Step::Together(ref steps) => steps.iter().for_each(|step| self.take(step)),
            _ => {}
        }
    }

    fn event(&mut self, verb: Verb, key: Key, is_metal: bool) {
        let known = self.started.iter_mut().find(|started| started.key == key);
        match (verb, known) {
            (Verb::Stop, _) => self.started.retain(|started| started.key != key),
            (Verb::Start, Some(started)) => started.is_metal = is_metal,
            (Verb::Update, Some(started)) => started.is_metal |= is_metal,
            (Verb::Start, None) => {
                self.started.push(Started {
                    key,
                    is_metal,
                    has_source: key.kind != Kind::InThePack || self.has_pack,
                });
            }
            _ => {}
        }
    }

    fn remote(&mut self, verb: Verb, key: Key) {
        match verb {
            Verb::Start => {
                if !self.served.contains(&key) {
                    self.served.push(key);
                }
                self.followed.insert(key);
            }
            Verb::Stop => {
                self.served.retain(|&served| served != key);
                self.followed.remove(&key);
            }
            _ => {}
        }
        self.event(verb, key, key.kind == Kind::Spoken);
    }

    fn dismiss(&mut self, is_meant: impl Fn(&Key) -> bool) {
        let left: Vec<_> = self.followed.extract_if(.., is_meant).collect();
        self.started.retain(|started| !left.contains(&started.key));
    }

    /// The loops that run and are not paused.
    pub fn heard(&self) -> Vec<Heard> {
        let runs = |bus| !self.paused.contains(bus) && !self.paused.contains("master");
        let (mut loops, mut lines) = (Vec::new(), BTreeSet::new());
        if runs("game") {
            for started in self.started.iter().filter(|started| started.has_source) {
                let files: &[_] = match started.key.kind {
                    Kind::Beam if started.is_metal => &["metal"],
                    Kind::Beam => &["beam"],
                    Kind::Streamed => &["engine"],
                    Kind::Layered => &["low", "high"],
                    // One that loses under its limit goes on, unheard.
                    Kind::Limited => &["ship"],
                    Kind::Generated => &["game:drone"],
                    Kind::InThePack => &["door"],
                    Kind::NotLooping | Kind::Broken | Kind::Barked => &[],
                    Kind::Spoken => {
                        let line = if started.is_metal { "go" } else { "halt" };
                        lines.insert(heard_line(line, started.key.on));
                        &[]
                    }
                };
                let Key { on, sub, .. } = started.key;
                loops.extend(files.iter().map(|&file| (file, on, sub)));
            }
            let clusters = self.blocks.iter().map(|&(ship, x)| (ship, x / 10));
            let clusters: BTreeSet<_> = clusters.collect();
            loops.extend(clusters.iter().map(|&(ship, _)| ("block", Some(ship), 0)));
            loops.extend(
                self.speakers
                    .iter()
                    .filter_map(|&speaker| match (self.level, speaker) {
                        ("cave", "hum" | "siren") => Some((speaker, None, 0)),
                        ("field", "hum") => Some(("wind", None, 0)),
                        _ => None,
                    }),
            );
        }
        if self.is_combat && runs("music") {
            let is_indoors = self.level == "cave" && self.listener.abs() <= 4.0;
            loops.push((if is_indoors { "brawl" } else { "fight" }, None, 0));
        }
        let owned = |(file, on, sub): (&str, _, _)| (file.to_owned(), on, sub);
        let mut loops = Vec::from_iter(loops.into_iter().map(owned).chain(lines));
        loops.sort_unstable();
        loops
    }

    /// Ends each loop that it knows by itself.
    pub fn stops(&self) -> Vec<Step> {
        let blocks = self.blocks.iter();
        let blocks = blocks.map(|&(ship, x)| Step::Block(ship, x, false));
        self.ending(|_| true).chain(blocks).collect()
    }

    /// Ends them as a game that leaves a server does.
    pub fn despawns(&self) -> Vec<Step> {
        let own = self.ending(|key| key.on.is_none() && !self.followed.contains(&key));
        let ships = SHIPS.map(Step::Despawn);
        own.chain(ships).chain([Step::Disconnect]).collect()
    }

    /// Stops these keys, the level and the music. What is paused could never ring out.
    fn ending(&self, is_meant: impl Fn(Key) -> bool) -> impl Iterator<Item = Step> {
        let keys = self.started.iter().map(|started| started.key);
        keys.filter(move |&key| is_meant(key))
            .map(|key| Step::Event(Verb::Stop, key, false, None))
            .chain([Step::Level(""), Step::Combat(false)])
            .chain(BUSES.map(|bus| Step::Pause(bus, false)))
    }
}

fn put<T: Ord>(set: &mut BTreeSet<T>, member: T, is_in: bool) {
    match is_in {
        true => set.insert(member),
        false => set.remove(&member),
    };
}
