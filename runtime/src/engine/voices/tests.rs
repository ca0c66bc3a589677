use tagtone_registry::{Mode, Tag};

use super::*;
use crate::catalog::cascade::Query;
use crate::engine::fixture::Fixture;
use crate::engine::request::Launch;
use crate::mixer::{Entry, Message, Slot};

const RULES: &str = "world.voices = 2
[on]
A = { play = 'builtin:click', volume_db = -20 }
B = { play = 'builtin:impact' }
C = { play = 'builtin:impact', delay = 0.25 }";

struct Rig(Voices, Fixture, u64);

impl Rig {
    fn new() -> Self {
        Self(Voices::default(), Fixture::new(RULES), 0)
    }

    fn start(&mut self, tag: &str) {
        let (tags, catalog) = ([Tag::named(tag)], &self.1.catalog);
        let query = Query {
            site: None,
            written: &tags,
            with: &[],
            surrounding: [&[], &[]],
        };
        let settings = Arc::new(Settings::new(&catalog.cascade(query), 1.0));
        let (source, tick) = (settings.source.clone().unwrap(), &mut self.1.tick());
        self.2 += 1;
        let sound = Sound::new(
            self.2,
            Firing::bare(Mode::Start, &tags),
            settings,
            source,
            Launch::of(Kind::Started),
            tick,
        );
        self.0.admit(sound, Vec::new(), tick);
    }

    fn place(&mut self, now: f64) -> Vec<Message> {
        self.1.timing.now = Seconds(now);
        self.0.place(&mut self.1.tick());
        self.0.outbox().drain(..).collect()
    }

    /// The onsets that go to the mixer, in milliseconds.
    fn onsets(&mut self, now: f64) -> Vec<f64> {
        let onsets = self
            .place(now)
            .into_iter()
            .filter_map(|message| match message {
                Message::Start(_, start) => match (*start)?.entry {
                    Entry::Onset { at, .. } => Some((at.0 * 1e3).round()),
                    Entry::Midway { .. } => panic!(),
                },
                _ => None,
            });
        onsets.collect()
    }

    fn load(&mut self) {
        self.0.touch(self.1.load());
    }
}

#[test]
fn a_cohort_keeps_its_delays_through_a_slow_load_and_a_slip() {
    let mut rig = Rig::new();
    rig.0.open_cohort();
    ["A", "C"].into_iter().for_each(|tag| rig.start(tag));
    rig.0.close_cohort();
    assert!(rig.onsets(0.0).is_empty());
    rig.load();
    assert_eq!(rig.onsets(0.1), [100.0]);
    // The second is due by now, but the mixer has not said when the first began.
    assert!(rig.onsets(0.33).is_empty());
    rig.0.take_reply(
        Reply::Started(Slot(0), Seconds(0.01), Box::new(None)),
        &mut rig.1.tick(),
    );
    assert_eq!(rig.onsets(0.34), [360.0]);
}

#[test]
fn the_quietest_leaves_the_mix_and_stays_alive() {
    let mut rig = Rig::new();
    ["A", "B"].into_iter().for_each(|tag| rig.start(tag));
    rig.place(0.0);
    rig.load();
    assert_eq!(rig.onsets(0.0), [0.0; 2]);
    assert!(rig.place(0.1).is_empty());
    rig.start("B");
    assert!(matches!(
        rig.place(0.2)[..],
        [Message::Remove(Slot(0)), Message::Start(Slot(2), _)]
    ));
    assert_eq!((rig.0.mixed(), rig.0.len()), (2, 3));
}
