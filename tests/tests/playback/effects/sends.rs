//! Sends, from rules and from buses.

use tagtone::Pose;

use super::*;

/// The bus `hall` delays by 100 frames, so a click and its send lie apart.
fn desk(rules: &str) -> Rig {
    let folder = Folder::new(&format!(
        "effect.late = {{ type = 'delay', time = 0.0020833 }}\nbus.world = {{}}
        bus.hall = {{ parent = 'world', effects = ['late'] }}\nbus.game.parent = 'world'
        bus.guns.parent = 'game'\non.WEAPON = {{ play = 'click.wav', bus = 'guns' }}\n{rules}"
    ));
    write_wav(folder.join("click.wav"), RATE, &[&[0.25]]);
    folder.rig()
}

/// The decibels of a shot on the right, and of its send.
fn shot(rig: &mut Rig) -> [f64; 2] {
    audio_event!(WEAPON, FIRE; to = rig);
    let heard = rig.render(0.1).right;
    [0, 100].map(|at| db(f64::from(heard[at]) / 0.25).round().max(-99.0))
}

#[test]
fn a_send_obeys_the_buses_above_it_up_to_where_the_ways_join() {
    for rules in ["on.FIRE.send.hall = -6", "bus.guns.send.hall = -6"] {
        let mut rig = desk(&format!("{rules}\nbus.game.when.MENU.volume_db = -10\nbus.game.duck.voice = {{ attack = 0, volume_db = -20 }}
            bus.voice = {{}}\non.VOICE = {{ play = \"300.wav\", bus = 'voice', pan = -1 }}"));
        assert_eq!(shot(&mut rig), [0.0, -6.0]);
        rig.audio.set_context(&[MENU]);
        assert_eq!(shot(&mut rig), [-10.0, -16.0]);
        for (bus, volume) in [
            ("guns", -1.0),
            ("game", -2.0),
            ("world", -4.0),
            ("hall", -8.0),
        ] {
            rig.audio.bus(bus).set_volume_db(volume);
        }
        assert_eq!(shot(&mut rig), [-17.0, -31.0]);
        audio_event!(start VOICE; to = &rig);
        rig.render(0.1);
        assert_eq!(shot(&mut rig), [-37.0, -51.0]);
        rig.audio.bus("game").set_muted(true);
        assert_eq!(shot(&mut rig), [-99.0; 2]);
    }
}

#[test]
fn a_rules_send_cascades_bus_by_bus_and_may_have_a_curve() {
    for (rules, expected) in [
        (
            "defaults.send.hall = -6\non.FIRE.send.guns = 0",
            [6.0, -6.0],
        ),
        (
            "defaults.send.hall = -6\non.FIRE.send.hall = -9",
            [0.0, -9.0],
        ),
        ("defaults.by.distance.send.hall = [[0, -3]]", [0.0, -3.0]),
        (
            "defaults.by.distance.send.hall = [[0, -3]]\non.FIRE.send.hall = false",
            [0.0, -99.0],
        ),
        (
            "param.far.default = 0.5\non.FIRE = { send.hall = -6, by.param.far.send.hall = [[0, 0], [1, -8]], volume_db = -1 }",
            [-1.0, -11.0],
        ),
        ("bus.guns.send.game = 0", [6.0, -99.0]),
    ] {
        assert_eq!(shot(&mut desk(rules)), expected, "{rules}");
    }
}

#[test]
fn a_buss_send_leaves_after_its_effects_and_a_rules_before_them() {
    for (rules, expected) in [
        ("bus.guns.send.hall = 0", -20.0),
        ("on.FIRE.send.hall = 0", 0.0),
    ] {
        let cut = "bus.guns.effects = 'cut'\neffect.cut = { type = 'compressor', ratio = 1, makeup_db = -20 }";
        assert_eq!(
            shot(&mut desk(&format!("{rules}\n{cut}"))),
            [-20.0, expected]
        );
    }
}

#[test]
fn a_send_is_the_voice_as_it_is_panned_on_every_path_of_the_mixer() {
    let sends = ["send.a = -6.0206", "send = { a = -12.0412, b = -12.0412 }"];
    for keys in [
        "pan = 0.5",
        "pitch_semitones = 1",
        "lowpass_hz = 400",
        "fade_in = 0.2",
        "play = 'both.wav', spread = 90",
    ] {
        for (send, speed) in sends
            .into_iter()
            .flat_map(|send| [(send, 0.0), (send, 30.0)])
        {
            let [alone, sent] = ["priority = 50", send].map(|send| {
                let folder = Folder::new(&format!("bus = {{ a = {{}}, b = {{}}, own = {{}} }}\non.ALARM = {{ play = \"300.wav\", bus = 'own', {send} }}\non.'ALARM HIT' = {{ {keys} }}"));
                write_wav(folder.join("both.wav"), RATE, &[&sine(300.0, 0.2, 1.0, RATE), &sine(500.0, 0.2, 1.0, RATE)]);
                let (mut rig, mut heard) = (folder.rig(), Stereo::default());
                audio_event!(start ALARM, HIT; on = 1, to = &rig);
                for step in 0..20 {
                    if speed > 0.0 {
                        rig.audio.set_emitter(1, Pose::at([step as f32 / 5.0 - 2.0, 0.0, -1.0]).velocity([speed, 0.0, 0.0]));
                    }
                    heard.append(rig.render(0.016));
                }
                [heard.left, heard.right].concat()
            });
            assert!(
                distance(&sent, alone.iter().map(|x| 1.5 * x)) < 1e-5 && peak(&alone) > 0.05,
                "{keys}, {send}"
            );
        }
    }
}

#[test]
fn a_loops_send_follows_a_slider_and_a_pause() {
    let mut rig = Rig::new(
        "bus = { game = {}, hall = {} }\non.ALARM = { play = \"300.wav\", bus = 'game', send.hall = 0 }",
    );
    audio_event!(start ALARM; to = &rig);
    assert_level(amplitude(&rig.settled().left, 300.0), 0.5, 0.01);
    rig.audio.bus("game").set_slider(0.5);
    assert!(roughness(&rig.render(0.1).left) < 0.002);
    assert_level(amplitude(&rig.settled().left, 300.0), 0.125, 0.01);
    rig.audio.bus("game").set_paused(true);
    assert!(rig.settled().is_silent());
}
