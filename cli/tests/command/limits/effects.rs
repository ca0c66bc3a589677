//! Effects and sends.

use super::{LITTLE, numbered, within};
use crate::desk::Desk;

const KINDS: &str = "effect.low = { type = 'lowpass', hz = 900 }
    effect.hall = { type = 'convolution', response = 'hall.wav' }\n";

fn on_buses(effect: &str, count: usize) -> String {
    let effects = vec![effect; count];
    let chains = effects.chunks(16).enumerate();
    let chains = chains.map(|(bus, chain)| format!("bus.b{bus}.effects = {chain:?}\n"));
    chains.collect()
}

fn desk(rules: &str) -> Desk {
    let desk = Desk::with_catalog(&format!("{KINDS}{rules}"));
    desk.tone("audio/hall.wav", 500.0);
    desk
}

#[test]
fn as_many_as_the_limit_load_and_one_more_is_refused() {
    type Rules = fn(usize) -> String;
    let limits: [(Rules, usize, &str); 8] = [
        (
            |n| format!("bus.a.effects = {:?}", vec!["low"; n]),
            16,
            "a bus has at most 16",
        ),
        (|n| on_buses("low", n), 256, "together have at most 256"),
        (|n| on_buses("hall", n), 16, "together are at most 16"),
        (
            |n| numbered("effect.own.set.k# = 1\n", n) + "effect.own.type = 'game:own'",
            64,
            "at most 64 numbers",
        ),
        (
            |n| numbered("effect.e.when.T#.mix = 0\n", n) + "effect.e.type = 'chorus'",
            64,
            "at most 64 numbers",
        ),
        (
            |n| numbered("bus.b# = {}\nbus.a.send.b# = 0\n", n),
            8,
            "at most 8 buses",
        ),
        (
            |n| numbered("bus.b# = {}\non.A.send.b# = 0\n", n),
            8,
            "at most 8 buses",
        ),
        (
            |n| format!("effect.e = {{ type = 'delay', time = {n} }}"),
            10,
            "to 10",
        ),
    ];
    for (rules, most, cause) in limits {
        let [at_most, one_more] =
            [most, most + 1].map(|count| within(LITTLE, &desk(&rules(count)), "explain GUI"));
        at_most.exits(0);
        one_more.exits(1).says(cause).says("catalog.toml:");
    }
}

#[test]
fn a_pack_that_adds_too_many_is_left_out() {
    for (effect, most, cause) in [
        ("low", 32, "at most 32 effects"),
        ("hall", 4, "at most 4 convolutions"),
    ] {
        let desk = desk("");
        let [at_most, one_more] = [most, most + 1].map(|count| {
            desk.write("pack/more.toml", on_buses(effect, count));
            within(2 * LITTLE, &desk, "check --pack pack")
        });
        at_most.exits(0);
        one_more.exits(1).prints("`pack` is left out").prints(cause);
    }
}
