//! What a designer is told of effects and sends that cannot work.

use super::*;

#[test]
fn each_mistake_is_refused_with_its_cause_and_its_line() {
    let many = format!(
        "bus.b.effects = [{}]\neffect.e.type = 'chorus'",
        "'e',".repeat(17)
    );
    for (rules, cause) in [
        ("effect.e.type = 'lowpas'", "did you mean `lowpass`?"),
        ("effect.e.hz = 300", "has no `type`"),
        (
            "effect.e = { type = 'lowpass', when.HIT.hz = 300 }",
            "has no `hz`",
        ),
        ("effect.e.type = 'delay'", "has no `time` or `beats`"),
        ("effect.e.type = 'convolution'", "has no `response`"),
        (
            "effect.e = { type = 'convolution', response = '*.wav' }",
            "must be one file",
        ),
        (
            "effect.e = { type = 'delay', time = 1, feedback = 1 }",
            "from 0 to 0.999",
        ),
        (
            "effect.e = { type = 'notch', by.param.x.hz = [[0, 0]] }",
            "from 10 to 96000",
        ),
        (
            "effect.e = { type = 'notch', hz = 300, when.HIT.ratio = 2 }",
            "a `notch` has no `ratio`",
        ),
        (
            "effect.e = { type = 'chorus', set.depth = 0 }",
            "a `chorus` has no `set`",
        ),
        (
            "effect.e = { type = 'game:x', hz = 300 }",
            "it takes `set`, `mix`",
        ),
        (
            "effect.e = { type = 'game:x', when.HIT.set.bits = 3 }",
            "no value outside `when`",
        ),
        (
            "bus.b.effects = ['hal']\neffect.hall.type = 'reverb'",
            "did you mean `hall`?",
        ),
        ("bus.b.send.hall = 0", "the bus `hall` is not declared"),
        (
            "on.HIT.by.speed.send.hall = [[0, 0]]",
            "the bus `hall` is not declared",
        ),
        (
            "effect.e = { type = 'compressor', sidechain = 'voice' }",
            "the bus `voice` is not declared",
        ),
        ("bus.a.send.a = 0", "cycle: `a` sends to `a`"),
        ("bus.master.send.a = 0\nbus.a = {}", "`master` sends to `a`"),
        (
            "effect.e = { type = 'compressor', sidechain = 'b' }\nbus.a = { effects = 'e', send.b = 0 }\nbus.b = {}",
            "`b` is the sidechain of `a`",
        ),
        (&many, "at most 16 effects"),
    ] {
        let error = Folder::new(&format!("\n{rules}"))
            .builder()
            .offline(RATE)
            .map(drop)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
        assert!(
            matches!(error.diagnostics()[0].line(), Some(2 | 3)),
            "{error}"
        );
    }
}

#[test]
fn a_pack_merges_with_an_effect_or_changes_its_type_and_adds_only_so_many() {
    let crowd = (0..3).map(|bus| format!("bus.b{bus}.effects = [{}]\n", "'it',".repeat(11)));
    for (rules, level, cause) in [
        ("effect.it.gain_db = -12".to_owned(), -12.0, None),
        (
            "effect.it = { type = 'compressor', ratio = 1, makeup_db = 3 }".into(),
            3.0,
            None,
        ),
        (
            crowd.collect(),
            -6.0,
            Some("a pack adds at most 32 effects"),
        ),
        (
            format!(
                "bus.b.effects = [{}]\neffect.c = {{ type = 'convolution', response = 'room.wav' }}",
                "'c',".repeat(5)
            ),
            -6.0,
            Some("a pack adds at most 4 convolutions"),
        ),
        (
            "effect.it = { type = 'convolution', response = '../x.wav' }".into(),
            -6.0,
            Some("leads out of the pack"),
        ),
    ] {
        let (game, pack) = (
            folder("type = 'peak'\nhz = 300\ngain_db = -6"),
            Folder::new(&rules),
        );
        let heard = render(
            &game,
            game.builder().packs([pack.path()]),
            &[&sine(300.0, 0.25, 0.3, RATE)],
            (RATE, 512),
            9_600,
        );
        assert_eq!(
            db(amplitude(&heard.left[4_800..], 300.0) / 0.25).round(),
            level
        );
        let warnings = pack.warnings();
        assert!(
            warnings.len() == usize::from(cause.is_some())
                && warnings.concat().contains(cause.unwrap_or("")),
            "{warnings:?}"
        );
    }
}
