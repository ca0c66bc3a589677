//! What happens to the game from outside: saves, broken files, packs, levels, and the player's menus.

use fastrand::Rng;
use tagtone::prelude::*;
use tagtone::{Audio, Fanout, Layout, Null, Pose, Progress};
use tagtone_tests::write;

use crate::content::Content;
use crate::stems;

pub struct Mischief<'a> {
    audio: &'a Audio,
    content: &'a Content,
    random: Rng,
    /// Each is done once before any is done again, so a short run has all.
    deck: Vec<fn(&mut Self)>,
    /// By their places among the content's fragile files, oldest first.
    broken: Vec<usize>,
    loads: Vec<Progress>,
    /// Until the next strike.
    is_suspended: bool,
    pub files_broken: u64,
    pub levels: u64,
}

impl<'a> Mischief<'a> {
    pub fn new(audio: &'a Audio, content: &'a Content, random: Rng) -> Self {
        Self {
            audio,
            content,
            random,
            deck: Vec::new(),
            broken: Vec::new(),
            loads: Vec::new(),
            is_suspended: false,
            files_broken: 0,
            levels: 0,
        }
    }

    pub fn strike(&mut self) {
        self.resume();
        if self.deck.is_empty() {
            self.deck = vec![
                Self::break_a_file,
                Self::break_a_file,
                Self::save_the_rules,
                Self::change_packs,
                Self::change_level,
                Self::change_context,
                Self::work_the_level,
                Self::work_the_buses,
                Self::swap_the_service,
                Self::work_the_music,
                Self::change_the_options,
                Self::supply_sounds,
            ];
            self.random.shuffle(&mut self.deck);
        }
        self.deck.pop().unwrap()(self);
    }

    fn break_a_file(&mut self) {
        if self.broken.len() == 4 {
            let oldest = self.broken.remove(0);
            self.mend(oldest);
        }
        let (fragile, random) = (&self.content.fragile, &mut self.random);
        let index = random.usize(..fragile.len());
        let (path, mut bytes) = fragile[index].clone();
        self.broken.push(index);
        self.files_broken += 1;
        let mut overwrite = |random: &mut Rng, within: usize, count: usize| {
            for _ in 0..count {
                let at = random.usize(..within.min(bytes.len()));
                bytes[at] = [0, 0xff, b'9', random.u8(..)][random.usize(..4)];
            }
        };
        match random.u8(..7) {
            0 => return drop(std::fs::remove_file(path)),
            1 => overwrite(random, 100, 3),
            2 => overwrite(random, usize::MAX, 1),
            3 => overwrite(random, usize::MAX, 200),
            4 => bytes.truncate(random.usize(..bytes.len())),
            5 => bytes.clear(),
            _ => bytes.clone_from(&fragile[random.usize(..fragile.len())].1),
        }
        write(path, bytes);
    }

    fn mend(&self, index: usize) {
        let (path, bytes) = &self.content.fragile[index];
        write(path, bytes);
    }

    /// As an editor saves: by a rename.
    fn save_the_rules(&mut self) {
        let (path, rules) = &self.content.fragile[0];
        let volume = self.random.i8(-20..10);
        let time = self.random.f32() / 2.0 + 0.01;
        let rule = format!(
            "[on.GRASS]\nvolume_db = {volume}\n[effect.saved]\ntype = 'delay'\ntime = {time}\n\
             [bus.saved]\neffects = ['saved']\n[on.SAND]\nbus = 'saved'\n"
        );
        let draft = path.with_file_name(".draft");
        write(&draft, [rules, rule.as_bytes()].concat());
        std::fs::rename(draft, path).unwrap();
    }

    fn change_packs(&mut self) {
        let mut packs = self.content.packs();
        self.random.shuffle(&mut packs);
        self.audio.set_packs(&packs[..self.random.usize(..=3)]);
    }

    fn change_level(&mut self) {
        let name = self.random.choice(["cave", "cave", "field", "missing", ""]);
        self.loads.push(self.audio.load_level(name.unwrap()));
        self.levels += 1;
    }

    fn change_context(&mut self) {
        let tags = [COMBAT, UNDERWATER, MENU].into_iter();
        let tags: Vec<_> = tags.filter(|_| self.random.bool()).collect();
        self.audio.set_context(&[&tags[..], &[WORLD]].concat());
        self.loads.push(self.audio.preload(&tags));
    }

    fn work_the_level(&mut self) {
        self.audio
            .trigger(if self.random.bool() { "siren" } else { "drip" });
        let (gate, x) = (self.audio.geometry("gate"), self.random.f32() * 100.0);
        let corners = [[x, -9.0, -99.0], [x, 9.0, 0.0], [x, -9.0, 99.0]];
        match self.random.u8(..3) {
            0 => gate.set_mesh("wood", &corners, &[[0, 1, 2]]),
            1 => gate.set_open(self.random.f32()),
            _ => gate.remove(),
        }
    }

    fn work_the_buses(&mut self) {
        let bus = self
            .audio
            .bus(if self.random.bool() { "game" } else { "music" });
        bus.set_volume_db(self.random.i8(-20..20).into());
        bus.set_muted(self.random.u8(..6) == 0);
        bus.set_paused(self.random.u8(..6) == 0);
        bus.set_speed(self.random.choice([1.0, 1.0, 0.7, 2.0]).unwrap());
    }

    /// One stem goes quiet, or its file is exported again. It must come back in step.
    fn work_the_music(&mut self) {
        audio_event!(SUCCESS);
        let danger = self.random.choice([0.0, 0.5, 1.0, 1.0, 1.0]).unwrap();
        self.audio.set_param("danger", danger);
        self.audio.bus("up").set_muted(self.random.u8(..6) == 0);
        if self.random.u8(..4) == 0 {
            stems::write_files(&self.content.catalog());
        }
    }

    fn change_the_options(&mut self) {
        use Layout::{Device, Headphones, Mono, Quad, Stereo, Surround51, Surround71};
        let layouts = [
            Stereo, Mono, Headphones, Quad, Surround51, Surround71, Device,
        ];
        self.audio.set_layout(self.random.choice(layouts).unwrap());
        let seats = [-60.0, 20.0, 90.0, 200.0].map(|x| Pose::at([x, 2.0, 0.0]).focus([x; 3]));
        self.audio.set_listeners(&seats[..self.random.usize(1..=4)]);

        let locales = ["en", "fr", "fr-CA", "xx"];
        let locale = self.random.choice(locales).unwrap();
        self.loads.push(self.audio.set_locale(locale));
        let subtitles = self.random.choice(locales).filter(|_| self.random.bool());
        self.audio.set_subtitle_locale(subtitles);
        self.audio.set_param("health", self.random.f32());
        if self.random.u8(..4) == 0 {
            self.audio.bus("dialogue").stop();
            self.audio.set_suspended(true);
            self.is_suspended = true;
        }
    }

    fn supply_sounds(&mut self) {
        let samples = (0..self.random.usize(..20_000)).map(|n| (n as f32 / 9.0).sin() / 4.0);
        self.audio.set_clip("blip", 22_050, 1, samples.collect());
        let (path, _) = self.random.choice(&self.content.fragile).unwrap();
        self.audio.set_file("radio", path);
    }

    fn resume(&mut self) {
        if std::mem::take(&mut self.is_suspended) {
            self.audio.set_suspended(false);
        }
    }

    fn swap_the_service(&mut self) {
        match self.random.bool() {
            true => tagtone::install(self.audio.clone()),
            false => tagtone::install(Fanout::new().and(Null).and(self.audio.clone())),
        }
    }

    /// A paused sound cannot end.
    pub fn unpause(&mut self) {
        self.resume();
        for bus in ["game", "music"] {
            self.audio.bus(bus).set_paused(false);
            self.audio.bus(bus).set_speed(1.0);
        }
    }

    pub fn has_loaded_all(&mut self) -> bool {
        self.loads.retain(|load| !load.is_done());
        self.loads.is_empty()
    }

    /// Leaves all as it was at the start.
    pub fn undo(&mut self) {
        for index in std::mem::take(&mut self.broken) {
            self.mend(index);
        }
        self.audio.unload_level();
        self.audio.set_context(&[]);
        self.audio.geometry("gate").remove();
        self.audio.clear_packs();
    }
}
