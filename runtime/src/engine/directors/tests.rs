use tagtone_registry::{Mode, Tag};

use super::*;
use crate::command::BlocksChange;
use crate::dsp::{Fader, Fading};
use crate::engine::fixture::catalog;
use crate::engine::ids::SoundId;
use crate::engine::request::{Request, Track};
use crate::engine::rng::Rng;
use crate::engine::world::Space;
use crate::fire::firing::Firing;
use crate::units::Seconds;

const MUSIC: &str = "music.A = { play = ['builtin:click', 'builtin:impact'], gap = 2 }\nmusic.B.play = 'builtin:click'";
const TRACK: SoundId = SoundId {
    serial: 1,
    index: 0,
};

fn track(remaining: Option<f64>) -> impl Fn(SoundId) -> Option<Track> {
    move |_| {
        Some(Track {
            pace: 1.0,
            has_begun: true,
            remaining: remaining.map(Seconds),
            fader: Fader::FULL,
        })
    }
}

#[test]
fn the_next_track_is_asked_for_once_the_end_of_this_one_is_near_and_known() {
    let (catalog, mut music) = (catalog(MUSIC, ""), Directors::default().music);
    let playlist = catalog
        .playlists
        .iter()
        .find(|list| list.tracks() == 2)
        .unwrap();
    let delay = |music: &mut music::Music, remaining| {
        assert!(music.follow(Some(playlist), &track(remaining)).is_empty());
        match music.next_track(playlist, &track(remaining), &mut Rng::new(0))? {
            Request::PlayTrack(_, launch) => launch.delay,
            _ => panic!(),
        }
    };
    assert_eq!(delay(&mut music, None), Some(Seconds::ZERO));
    music.track_queued(TRACK);
    let delays = [None, Some(9.0), Some(1.0)].map(|remaining| delay(&mut music, remaining));
    assert_eq!(delays, [None, None, Some(Seconds(3.0))]);
}

#[test]
fn going_back_to_a_playlist_turns_its_fade_round() {
    let (catalog, mut music) = (catalog(MUSIC, ""), Directors::default().music);
    let follow = |music: &mut music::Music, index| {
        music.follow(catalog.playlists.get(index), &track(Some(9.0)))
    };
    follow(&mut music, 0);
    music.track_queued(TRACK);
    assert!(matches!(
        follow(&mut music, 1)[..],
        [Request::StopTrack(TRACK, _), ..]
    ));
    assert!(matches!(
        follow(&mut music, 0)[..],
        [Request::TurnFade(TRACK, Fading::In(_))]
    ));
}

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
