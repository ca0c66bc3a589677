//! What a visitor hears.

use std::f32::consts::PI;

use playground::plan::{BOX, SOURCES, STUDY};
use playground::{Action, Language, Path, Piece, Tour};
use tagtone::{Ending, Notice};

use crate::visit::{FRAME, RATE, Visit, added, decibels};

/// Four beats at 96 to the minute.
const BAR: f32 = 2.5;
const ALL_BUT_THE_BOX: [&str; 3] = ["music", "ambience", "voice"];

#[test]
fn the_door_lets_the_music_box_in() {
    let mut visit = Visit::without(&ALL_BUT_THE_BOX);
    visit.listen(BAR + 4.0);
    // Each is one round of its tune.
    let shut = decibels(&visit.listen(4.0 * BAR));
    visit.scene.act(Action::Door(true));
    visit.listen(2.0);
    let open = decibels(&visit.listen(4.0 * BAR));

    // Oak passes 0.12, which is -18.4 dB, and dulls what it passes.
    assert!(
        (18.0..26.0).contains(&(open - shut)),
        "{shut} dB shut, {open} dB open"
    );
    let doorway = STUDY.doorway.unwrap().at;
    assert_eq!(
        visit.scene.hearing().of(&BOX).unwrap().path,
        Path::Portals(vec![doorway])
    );
}

#[test]
fn each_room_rings_for_its_own_time() {
    let ring = |x, z| {
        let [without, with] = [Action::Halt, Action::Clap].map(|action| {
            let mut visit = Visit::without(&ALL_BUT_THE_BOX);
            visit.scene.act(Action::Door(true));
            visit.go(x, z);
            visit.scene.act(action);
            visit.listen(1.0)
        });
        let clap = added(&without, &with);
        decibels(&clap[RATE..]) - decibels(&clap[..RATE])
    };
    let [garden, study, hall, cistern] = [
        ring(3.0, 8.0),
        ring(17.5, 4.0),
        ring(10.0, 9.0),
        ring(17.5, 10.0),
    ];
    let all = format!("{garden} {study} {hall} {cistern}");
    // In half a second, a decay of 0.35 s falls 86 dB, one of 3.2 s 9 dB, and one of 8 s 4 dB.
    assert!(garden < -70.0 && study < -70.0, "{all}");
    assert!(hall > -25.0 && cistern > hall + 3.0, "{all}");
}

#[test]
fn the_music_changes_on_the_bar() {
    let [calm, tense] = [0.49, 0.5].map(|danger| {
        let mut visit = Visit::without(&["ambience", "voice"]);
        visit.scene.act(Action::Danger(0.49));
        visit.listen(BAR + 0.7);
        visit.scene.act(Action::Danger(danger));
        visit.listen(BAR)
    });
    let first = added(&calm, &tense)
        .iter()
        .position(|sample| sample.abs() > 1e-3)
        .unwrap();
    let heard_at = BAR + 0.7 + (first / 2) as f32 / RATE as f32;
    assert!((heard_at - 2.0 * BAR).abs() < 0.01, "at {heard_at} s");
}

#[test]
fn the_score_counts_down_to_the_change() {
    let mut visit = Visit::new();
    visit.listen(BAR + 0.8);
    visit.scene.act(Action::Danger(1.0));
    let score = visit.scene.score();
    assert_eq!(
        (score.playing(), score.waiting()),
        (Piece::Calm, Some(Piece::Tense))
    );
    assert_eq!((score.beat(), score.beats_to_bar()), (Some((2, 2)), 3));

    visit.listen(BAR - 0.7);
    let score = visit.scene.score();
    assert_eq!(
        (score.playing(), score.waiting(), score.beat()),
        (Piece::Tense, None, Some((1, 1)))
    );
}

#[test]
fn a_line_is_heard_and_subtitled_in_each_language() {
    let greetings = ["Welcome!", "Bienvenue", "Willkommen!"];
    for (language, greeting) in Language::ALL.into_iter().zip(greetings) {
        let mut visit = Visit::without(&["music", "ambience"]);
        visit.scene.act(Action::Language(language));
        visit.scene.act(Action::Talk);
        assert!(decibels(&visit.listen(1.0)) > -30.0);

        let subtitle = visit.scene.subtitle().unwrap();
        assert!(subtitle.text.starts_with(greeting) && subtitle.language == language);
        let recording = format!("vo/{}/welcome.ogg", language.locale());
        assert!(
            visit
                .audio
                .voices()
                .iter()
                .any(|voice| voice.file == recording)
        );
        visit.listen(2.0);
        assert_eq!(visit.scene.subtitle(), None);
    }
}

#[test]
fn the_caretaker_remarks_on_the_tense_music_once() {
    let mut visit = Visit::new();
    visit.scene.act(Action::Danger(1.0));
    visit.listen(BAR - 0.1);
    assert_eq!(visit.scene.subtitle(), None);
    visit.listen(0.5);
    assert!(visit.scene.subtitle().unwrap().text.starts_with("Oh dear."));
    visit.listen(4.0 * BAR);
    assert_eq!(visit.scene.subtitle(), None);
}

#[test]
fn only_headphones_tell_behind_from_ahead() {
    let difference = |has_headphones| {
        let [ahead, behind] = [0.0, PI].map(|turn| {
            let mut visit = Visit::without(&["music", "ambience"]);
            visit.scene.act(Action::Headphones(has_headphones));
            // Straight up the plan, towards the caretaker.
            visit.go(8.4, 12.4);
            visit.go(8.4, 11.6);
            visit.scene.act(Action::Turn(turn));
            // The music box is off to one side.
            visit.audio.bus("master").stop();
            visit.listen(1.0);
            visit.scene.act(Action::Talk);
            visit.listen(1.0)
        });
        decibels(&added(&ahead, &behind)) - decibels(&ahead)
    };
    let (speakers, headphones) = (difference(false), difference(true));
    assert!(
        headphones > -25.0 && speakers < -35.0,
        "{speakers} and {headphones} dB"
    );
}

#[test]
fn half_the_volume_is_12_decibels_less() {
    let [full, half] = [1.0, 0.5].map(|volume| {
        let mut visit = Visit::new();
        visit.scene.act(Action::Volume(volume));
        visit.listen(0.2);
        decibels(&visit.listen(1.0))
    });
    assert!((full - half - 12.04).abs() < 0.1, "{full} and {half} dB");
}

#[test]
fn the_tour_hears_all_there_is_and_ends_where_it_began() {
    let (mut visit, mut tour) = (Visit::new(), Tour::default());
    let start = (visit.scene.settings(), visit.scene.walker().at());
    let (mut samples, mut rooms) = (Vec::new(), Vec::new());
    for _ in 0..(Tour::LENGTH / FRAME) as usize {
        tour.advance(FRAME)
            .for_each(|action| visit.scene.act(action));
        samples.extend(visit.listen(FRAME));
        rooms.push(visit.scene.walker().room().name);
    }

    rooms.dedup();
    assert_eq!(
        rooms,
        ["hall", "study", "hall", "cistern", "hall", "garden", "hall"]
    );
    assert_eq!(visit.scene.settings(), start.0);
    assert!((visit.scene.walker().at() - start.1).length() < 0.02);
    assert!(samples.iter().all(|sample| sample.abs() < 0.9));
    assert!(
        samples
            .chunks(2 * RATE)
            .all(|second| (-42.0..-14.0).contains(&decibels(second)))
    );

    for notice in &visit.notices {
        match notice {
            Notice::Fired { is_bound, .. } => assert!(is_bound, "{notice:?}"),
            Notice::Ended { why, .. } => assert_ne!(*why, Ending::Failed, "{notice:?}"),
            _ => {}
        }
    }
    for source in SOURCES {
        let mut causes = visit.notices.iter().map(Notice::cause);
        let cause = causes
            .find(|cause| cause.tags().contains(&source.tag))
            .expect(source.name);
        assert_eq!(
            cause.position().map(Into::into),
            Some(source.at),
            "{}",
            source.name
        );
    }
    let mut sites = tagtone::registry().sites();
    assert!(sites.all(|site| {
        visit
            .notices
            .iter()
            .any(|notice| notice.cause().id() == Some(site.id()))
    }));
}
