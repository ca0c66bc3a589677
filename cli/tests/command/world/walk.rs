//! A walk through a real map.

use serde_json::json;
use tagtone_tests::signal::{Stereo, rms};

use crate::desk::{Desk, command, run};

/// From the player's start to a pipe in the cellar, in the map's inches with Z up.
fn on_the_way(share: f64) -> [f64; 3] {
    let ends = [(2398.0, 736.0), (-1192.0, 462.0), (-120.0, -912.0)];
    let [x, y, z] = ends.map(|(from, to)| 0.0254 * (from + share * (to - from)));
    [x, z, -y]
}

#[test]
#[ignore = "needs TAGTONE_TEST_DATA"]
fn with_outside_data_a_walk_among_256_occluded_voices_is_the_same_with_any_number_of_workers() {
    let data = tagtone_tests::outside_data("lt4");
    // With the map's own speakers, there are a few more than 256.
    let desk = Desk::with_catalog(
        "material.none = { direct = 0.05, reverb = 0.05 }
        world.voices = 300
        on.BEAM = { play = 'tone.wav', distance = [5, 500], volume_db = -24, pitch_semitones = [-12, 12] }",
    );
    desk.tone("audio/tone.wav", 200.0);
    let mut import = command(desk.0.path(), "import map --dialect doom3");
    run(import.arg(data.join("lt4.map"))).exits(0);

    let mut lines = vec![
        json!({"t": 0, "do": "level", "name": "lt4"}),
        json!({"t": 0, "do": "listener", "at": on_the_way(0.75)}),
    ];
    lines.extend((0..256).map(|index| {
        let at = [
            f64::from(index % 16) * 4.0,
            -10.0,
            f64::from(index / 16) * 3.0 - 12.0,
        ];
        json!({"t": 0, "do": "start", "tags": "BEAM", "sub": index, "at": at})
    }));
    lines.extend((1..=90).map(|step| {
        let t = f64::from(step) / 30.0;
        json!({"t": t, "do": "listener", "at": on_the_way(0.75 + t / 12.0)})
    }));
    lines.push(json!({"t": 3, "do": "end"}));
    desk.write(
        "run.jsonl",
        lines
            .iter()
            .map(|line| format!("{line}\n"))
            .collect::<String>(),
    );

    desk.ok("render run.jsonl -o 0.wav --workers 0 --log log.jsonl --map map.svg");
    for workers in [1, 4] {
        desk.ok(&format!("render run.jsonl -o more.wav --workers {workers}"));
        assert!(
            desk.bytes("more.wav") == desk.bytes("0.wav"),
            "{workers} workers"
        );
    }

    // All began, and none ever left the mix.
    let log = desk.read("log.jsonl");
    let decisions: Vec<_> = log.lines().filter(|line| line.contains("BEAM")).collect();
    assert_eq!(decisions.len(), 256);
    assert!(
        decisions
            .iter()
            .all(|line| line.contains(r#""what":"play""#))
    );
    let svg = desk.read("map.svg");
    let titles = svg.split("<title>tone.wav: ").skip(1);
    let blocked: Vec<u32> = titles
        .map(|rest| rest.split('%').next().unwrap().parse().unwrap())
        .collect();
    assert_eq!(blocked.len(), 256);
    assert!(
        blocked.iter().filter(|&&share| share >= 5).count() > 200,
        "{blocked:?}"
    );
    assert!(blocked.iter().all(|&share| share < 95), "{blocked:?}");
    assert!(rms(&Stereo::read(desk.path("0.wav")).between(2.5, 3.0).left) > 0.005);
    assert!(svg.len() < 1 << 20, "{} bytes", svg.len());
}
