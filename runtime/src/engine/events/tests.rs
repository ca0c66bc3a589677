use tagtone_registry::Tag;

use super::*;
use crate::engine::fixture::{Fixture, catalog};

struct Rig(Events, Voices, Fixture);

impl Rig {
    fn new(rules: &'static str) -> Self {
        Self(Events::default(), Voices::default(), Fixture::new(rules))
    }

    /// Returns how many sounds are alive after it.
    fn fire(&mut self, mode: Mode, now: f64) -> usize {
        self.2.timing.now = Seconds(now);
        self.0.fire(
            Firing::bare(mode, &[Tag::named("A")]),
            &mut self.1,
            &mut self.2.tick(),
        );
        self.1.len()
    }
}

#[test]
fn a_kind_of_event_is_matched_once_and_its_cooldown_runs_on_the_clock() {
    let mut rig = Rig::new("on.A = { play = 'builtin:click', cooldown = 1 }");
    assert_eq!(
        [0.0, 0.9, 1.0].map(|now| rig.fire(Mode::Once, now)),
        [1, 1, 2]
    );
    assert_eq!((rig.0.resolutions(), rig.2.report.stats.refused), (1, 1));
}

#[test]
fn a_stalled_output_gets_loops_and_no_one_shots() {
    let mut rig = Rig::new("on.A.play = 'builtin:click'");
    rig.2.timing.is_stalled = true;
    assert_eq!(
        [Mode::Once, Mode::Start].map(|mode| rig.fire(mode, 0.0)),
        [0, 1]
    );
    assert_eq!(rig.2.report.stats.late, 1);
}

#[test]
fn an_unbound_start_plays_after_a_reload_unless_it_was_stopped() {
    for (last, alive) in [(Mode::Update, 1), (Mode::Stop, 0)] {
        let mut rig = Rig::new("");
        assert_eq!([Mode::Start, last].map(|mode| rig.fire(mode, 0.0)), [0, 0]);
        let Rig(mut events, mut voices, mut fixture) = rig;
        fixture.catalog = catalog("on.A.play = 'builtin:click'", "");
        events.follow_catalog(&mut voices, &mut fixture.tick());
        events.wake_dormant(&mut voices, &mut fixture.tick());
        assert_eq!(voices.len(), alive);
    }
}
