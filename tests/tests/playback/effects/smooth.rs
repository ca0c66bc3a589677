//! Nothing that changes while sound plays clicks.

use fastrand::Rng;

use super::*;

/// A steady tone of 100 Hz has a roughness of 0.00002 here, and a step of a hundredth of it 0.001.
const CLICK: f64 = 0.001;

fn playing(rules: &str) -> Rig {
    let folder = folder("");
    folder.write("catalog.toml", rules);
    write_wav(folder.join("in.wav"), RATE, &[&sine(100.0, 0.1, 1.0, RATE)]);
    let mut rig = folder.rig();
    audio_event!(start ALARM; to = &rig);
    rig.render(0.6);
    rig
}

/// Each number of a type, with a range.
fn numbers(keys: &str) -> &'static [(&'static str, f32, f32)] {
    const FILTER: [(&str, f32, f32); 4] = [
        ("mix", 0.0, 1.0),
        ("hz", 10.0, 96_000.0),
        ("q", 0.1, 30.0),
        ("gain_db", -40.0, 12.0),
    ];
    match keys.split('\'').nth(1).unwrap() {
        "peak" | "low_shelf" | "high_shelf" => &FILTER,
        "compressor" => &[
            ("threshold_db", -80.0, 0.0),
            ("ratio", 1.0, 100.0),
            ("attack", 0.001, 1.0),
            ("release", 0.01, 1.0),
            ("makeup_db", -30.0, 12.0),
        ],
        "limiter" => &[("ceiling_db", -60.0, 0.0), ("release", 0.0, 1.0)],
        "delay" => &[("time", 0.0, 0.1), ("feedback", 0.0, 0.7)],
        "reverb" => &[("decay", 0.05, 9.0), ("damping", 0.0, 1.0)],
        "distortion" => &[("drive_db", -24.0, 18.0)],
        "chorus" => &[("rate_hz", 0.0, 10.0), ("depth", 0.0, 0.02)],
        "convolution" => &FILTER[..1],
        _ => &FILTER[..3],
    }
}

fn draw(random: &mut Rng, low: f32, high: f32) -> f32 {
    match (random.u8(..4), random.f32()) {
        (0, _) => low,
        (1, _) => high,
        (_, share) if low > 0.0 => (low * (high / low).powf(share)).clamp(low, high),
        (_, share) => low + (high - low) * share,
    }
}

/// Against the loudest that it gets: a resonance is no click.
fn assert_smooth(heard: &[f32], what: &str) {
    let (found, loudest) = (roughness(heard), peak(heard));
    assert!(
        found < CLICK * (loudest / 0.1).max(1.0) && loudest > 0.01,
        "{found} at a peak of {loudest}: {what}"
    );
}

#[test]
fn no_jump_of_any_key_clicks_by_a_curve_a_when_or_a_save() {
    for (seed, keys) in (0..).zip(EACH.repeat(3)) {
        let random = &mut Rng::with_seed(seed);
        let catalog = |random: &mut Rng| {
            let mut text = keys
                .lines()
                .filter(|line| line.contains('\''))
                .collect::<Vec<_>>()
                .join("\n");
            for &(key, low, high) in numbers(keys) {
                text += &format!(
                    "\nby.param.{key}.{key} = [[{low}, {low}], [{high}, {high}]]\nwhen.COMBAT.{key} = {}",
                    draw(random, low, high)
                );
            }
            rules(&text)
        };
        let mut rig = playing(&catalog(random));
        let mut heard = Vec::new();
        for _ in 0..40 {
            let (key, low, high) = numbers(keys)[random.usize(..numbers(keys).len())];
            match random.u8(..6) {
                0 => save(&rig, &catalog(random)),
                1 => rig.audio.set_context_tag(COMBAT, random.bool()),
                _ => rig.audio.set_param(key, draw(random, low, high)),
            }
            heard.extend(rig.render(0.1 * random.f64().powi(2)).left);
        }
        assert_smooth(&heard, &format!("{keys}, with seed {seed}"));
    }
}

#[test]
fn effects_and_sends_come_go_and_change_places_with_no_click() {
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let catalog = |random: &mut Rng| {
            let mut text = format!(
                "on.ALARM = {{ play = 'in.wav', bus = 'b0', send.b{} = -6 }}\n",
                random.u8(..3)
            );
            // Sound goes from each to those after it, so what one save sends one way, the next may send back.
            let mut buses = [0, 1, 2];
            random.shuffle(&mut buses);
            for (at, bus) in buses.into_iter().enumerate() {
                let names = Vec::from_iter(
                    (0..random.usize(..4)).map(|_| format!("e{}", random.usize(..5))),
                );
                text += &format!("[bus.b{bus}]\neffects = {names:?}\n");
                if let Some(later) = buses.get(at + 1 + random.usize(..2)) {
                    text += &[
                        format!("send.b{later} = -6\n"),
                        format!("parent = 'b{later}'\n"),
                    ][usize::from(random.u8(..5) == 0)];
                }
            }
            (0..5).fold(text, |text, at| {
                text + &format!(
                    "[effect.e{at}]\n{}\n",
                    EACH[(seed as usize * 5 + at + usize::from(random.u8(..9) == 0)) % EACH.len()]
                )
            })
        };
        let (mut rig, mut heard) = (playing(&catalog(random)), Vec::new());
        for _ in 0..20 {
            save(&rig, &catalog(random));
            heard.extend(rig.render(0.3 * random.f64().powi(3)).left);
        }
        assert_smooth(&heard, &format!("seed {seed}"));
        // Whatever came before, it ends up as a fresh start would.
        let last =
            catalog(random).replace("type = 'chorus'\nrate_hz = 2", "type = 'chorus'\ndepth = 0");
        save(&rig, &last);
        let levels =
            [rig, playing(&last)].map(|mut rig| (rig.render(2.0), rms(&rig.render(0.1).left)).1);
        assert_level(levels[0], levels[1], 0.05);
    }
}

#[test]
fn an_effect_keeps_its_tail_through_a_save_that_changes_all_around_it() {
    let echo = "type = 'delay'\ntime = 0.5\nfeedback = 0.5\n[effect.same]\ntype = 'peak'\nhz = 99";
    let folder = folder(echo);
    write_wav(folder.join("in.wav"), RATE, &[&[0.5]]);
    let mut rig = folder.rig();
    audio_event!(ALARM; to = &rig);
    rig.render(0.25);
    for (order, expected) in [
        (
            "['same', 'it']\nbus.fx.send.other = -200\nbus.other = {}",
            0.5,
        ),
        ("['it', 'same']", 0.25),
        ("['same', 'it']", 0.125),
        ("[]", 0.0),
    ] {
        save(&rig, &rules(echo).replace("['it']", order));
        assert!(
            (peak(&rig.render(0.5).left) - expected).abs() < 1e-5,
            "{order}"
        );
    }
    assert!(rig.renderer.is_silent());
}

#[test]
fn a_tail_ends_with_its_bus() {
    let mut rig = playing(&rules("type = 'delay'\ntime = 0.1\nfeedback = 0.999"));
    audio_event!(stop ALARM; to = &rig);
    save(&rig, "");
    let heard = rig.render(0.5);
    assert!(rig.renderer.is_silent() && roughness(&heard.left) < 10.0 * CLICK);
}

#[test]
fn effects_find_their_places_behind_those_that_the_game_lacks() {
    let chain = |order| {
        rules("type = 'peak'\nhz = 100\ngain_db = -6\n[effect.lacked]\ntype = 'game:lacked'\n[effect.new]\ntype = 'notch'\nhz = 9000")
            .replace("['it']", &format!("['lacked', 'lacked', {order}]"))
    };
    let mut rig = playing(&chain("'it'"));
    save(&rig, &chain("'it', 'new'"));
    assert_level(amplitude(&rig.settled().left, 100.0), 0.0501, 0.1);
}
