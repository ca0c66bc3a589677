use tagtone_registry::{Mode, Tag};

use super::*;
use crate::command::BlocksChange;
use crate::engine::fixture::catalog;
use crate::engine::request::Request;
use crate::engine::rng::Rng;
use crate::engine::world::Space;
use crate::fire::firing::Firing;
use crate::units::Seconds;

#[test]
fn a_speaker_asks_for_each_play_ahead_of_its_time_and_makes_up_for_none() {
    let catalog = catalog("", "speaker.drip = { tags = ['A'], every = 0.25 }");
    let (mut speakers, mut rng) = (Directors::default().speakers, Rng::new(0));
    speakers.follow(&catalog.levels["cave"].speakers, Seconds::ZERO, &mut rng);
    let mut waits = |now| {
        let requests =
            std::iter::from_fn(|| speakers.next_request(Seconds(now), Seconds(0.6), &mut rng));
        let waits = requests.map(|request| match request {
            Request::Play(_, launch) => launch.wait.0,
            _ => panic!(),
        });
        waits.collect::<Vec<_>>()
    };
    assert_eq!(waits(0.0), [0.0, 0.25, 0.5]);
    assert_eq!(waits(0.125), [0.0; 0]);
    assert_eq!(waits(0.25), [0.5]);
    assert_eq!(waits(100.0), [0.0, 0.25, 0.5]);
}

#[test]
fn a_block_that_joins_two_clusters_hands_one_loop_over_to_the_other() {
    let mut blocks = Directors::default().blocks;
    let mut add = |places: &[f32]| {
        let firing = Firing {
            on: Some(7.into()),
            ..Firing::bare(Mode::Start, &[Tag::named("A")])
        };
        let change = BlocksChange {
            add: places.iter().map(|&x| [x, 0.0, 0.0]).collect(),
            ..BlocksChange::default()
        };
        blocks.change(firing, &change, 1.0);
        blocks.requests(&Space::default())
    };
    assert!(matches!(
        add(&[0.5, 2.5])[..],
        [Request::Play(..), Request::Play(..)]
    ));
    assert!(matches!(
        add(&[1.5])[..],
        [Request::HandOver(..), Request::Stop(_), Request::Move(_)]
    ));
}
