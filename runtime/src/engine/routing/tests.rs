use super::*;
use crate::engine::fixture::{Lazy, catalog};
use crate::mixer::tests::setup;
use crate::mixer::{Change, Inputs, Message};
use crate::spatial::Speakers::Stereo;

const FLAT: &str = "bus.game = {}\nbus.music.duck.game = { volume_db = -20, attack = 1 }";
const NESTED: &str = "bus.top = {}\nbus.game.parent = 'top'\nbus.music = {}";

fn routing(rules: &'static str) -> Routing {
    let mut routing = Routing::new(
        &catalog(rules, ""),
        &setup(48_000, Stereo),
        Vec::new(),
        None,
    );
    steer(&mut routing, rules, 0.0, 1e-4);
    routing
}

/// With one voice on the bus `game`. Returns what the mixer is told.
fn steer(routing: &mut Routing, rules: &'static str, now: f64, loudness: f32) -> Outbox {
    let around = Surroundings {
        now: Seconds(now),
        catalog: &catalog(rules, ""),
        context: &TagSet::default(),
        param: &|_| 0.0,
        room: Room::default(),
    };
    let voices = [(BusId::named("game"), Gain(loudness))].into_iter();
    routing.steer(around, voices, &mut Lazy::default());
    std::mem::take(routing.outbox())
}

fn inputs(routing: &Routing) -> [Inputs; 3] {
    ["master", "game", "music"].map(|name| routing.buses.route(BusId::named(name)).inputs)
}

/// How many nodes the new graph has, and how many of them are new.
fn follow(routing: &mut Routing, rules: &'static str, rate: u32, now: f64) -> [usize; 2] {
    routing.follow(&catalog(rules, ""), &setup(rate, Stereo), Seconds(now));
    let mut told = steer(routing, rules, now, 0.0).into_iter();
    let Some(Message::Graph(schedule)) = told.find(|message| matches!(message, Message::Graph(_)))
    else {
        panic!()
    };
    [
        schedule.order.len(),
        schedule.nodes.iter().flatten().count(),
    ]
}

#[test]
fn only_a_bus_that_has_moved_gets_new_nodes() {
    let mut routing = routing(FLAT);
    let [master, game, music] = inputs(&routing);
    // The output, four of the master, and two of each other bus.
    assert_eq!(follow(&mut routing, FLAT, 48_000, 0.0), [9, 0]);
    assert_eq!(follow(&mut routing, NESTED, 48_000, 0.0), [13, 4]);
    let after = inputs(&routing);
    assert!(after[0] == master && after[1] != game && after[2] == music);
    assert_eq!(follow(&mut routing, NESTED, 48_000, 5.0), [11, 0]);
}

#[test]
fn a_new_rate_makes_every_node_anew_and_old_ones_do_not_pile_up() {
    let mut routing = routing(FLAT);
    for round in 1..50 {
        let counts = follow(&mut routing, FLAT, 8_000 + round, f64::from(2 * round));
        assert_eq!(counts, [17, 8]);
    }
    assert!(inputs(&routing).iter().all(|inputs| inputs.bus.0 <= 24));
}

#[test]
fn only_what_has_changed_is_sent() {
    let mut routing = routing(FLAT);
    let mut gains = |now, loudness| {
        let gains =
            steer(&mut routing, FLAT, now, loudness)
                .into_iter()
                .map(|message| match message {
                    Message::Node(_, Change::Gain { gain, .. }) => Some((gain.0 * 1e3).round()),
                    _ => None,
                });
        gains.collect::<Vec<_>>()
    };
    assert_eq!(gains(1.0, 1.0), []);
    // Half of the attack is 10 dB, for the bus and for its sends.
    assert_eq!(gains(1.5, 1.0), [Some(316.0); 2]);
}
