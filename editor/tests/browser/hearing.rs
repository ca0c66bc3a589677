//! Auditions, and the waveforms that they are tried on.

use tagtone_tests::signal::{sine, write_wav};

use crate::browser::{Browser, LEFT};
use crate::game::Studio;
use crate::in_browser;
use crate::inspecting::inspect;

fn try_at(page: &Browser, input: &str, value: &str) {
    page.click(&format!("[aria-label='Play at {input}']"), "");
    page.retype(value);
}

#[test]
#[ignore = "slow"]
fn play_says_why_nothing_is_heard_and_auto_plays_once_for_a_drag() {
    in_browser(|page| {
        let studio = Studio::new(
            "[bus.menus]\n[on.OK]\nplay = \"long.wav\"\nbus = \"menus\"\ndistance = [1, 50]\nvolume_db = 0\n\
             limit = 1\nsteal = \"none\"\nby.speed.fade = [[0, 0], [9, 1]]\nby.count.volume_db = [[1, 0], [3, -20]]\n",
        );
        write_wav(
            studio.path("audio/long.wav"),
            48_000,
            &[&sine(500.0, 0.5, 100.0, 48_000)],
        );
        let game = inspect(page, &studio, "confirm");
        page.click(".details .toolbar button", "Play");
        page.sees(".caution", "Its curve over speed is silent at 0.");
        try_at(page, "speed", "9");
        game.settles_at(500.0, 0.5);
        try_at(page, "count", "3");
        game.settles_at(500.0, 0.05);
        page.click(".details .toolbar button", "Play");
        page.sees(".caution", "Its limit of 1 is reached");
        try_at(page, "distance", "60");
        page.sees(
            ".caution",
            "At 60 it is out of range: its distance ends at 50.",
        );
        try_at(page, "distance", "");
        page.click("[role=tab]", "Mixer");
        page.click("[aria-label='Mute menus']", "");
        page.sees(".top .held", "menus muted");
        page.click(".details .toolbar button", "Play");
        page.sees(".caution", "The bus menus is muted in the Mixer.");
        page.click(".top .held", "");

        page.click(".details .toolbar button", "Auto");
        page.run(
            "performance.setResourceTimingBufferSize(1e5); performance.clearResourceTimings()",
        );
        let asked = |route: &str| {
            let entries =
                format!("performance.getEntriesByName(new URL('api/{route}', location).href)");
            page.run(&format!("return {entries}.length"))
                .as_u64()
                .unwrap()
        };
        for slider in [
            "[aria-label='Fader of menus']",
            "[aria-label='volume_db slider']",
        ] {
            let (edits, auditions) = (asked("edit"), asked("audition"));
            let [x, y] = page.locate(slider, "");
            page.slow_stroke(&[[x, y], [x - 10, y], [x - 20, y], [x - 30, y]]);
            page.until("Auto to play", || {
                (asked("audition") > auditions).then_some(())
            });
            assert!(asked("edit") > edits + 1);
            assert_eq!(asked("audition"), auditions + 1);
        }
        page.click(".details .toolbar button", "Auto");
        page.control("z");
        studio.saves("distance = [1, 50]\nvolume_db = 0\n");
    });
}

#[test]
#[ignore = "slow"]
fn the_part_and_the_loop_are_dragged_on_the_waveform_and_the_seam_is_heard() {
    in_browser(|page| {
        let original = "[on.OK]\nplay = \"steps.wav\" # four tones\n";
        let studio = Studio::new(original);
        let tones = [300.0, 500.0, 700.0, 900.0].map(|hertz| sine(hertz, 0.5, 0.5, 48_000));
        write_wav(studio.path("audio/steps.wav"), 48_000, &[&tones.concat()]);
        let game = inspect(page, &studio, "confirm");
        let mark = |name: &str| page.locate(&format!(".timeline [aria-label='{name}']"), "");
        let ([left, _], [right, _]) = (mark("start"), mark("end"));
        let drag = |name: &str, seconds: f64| {
            let ([x, y], to) = (
                mark(name),
                left + ((right - left) as f64 * seconds / 2.0).round() as i64,
            );
            page.strokes(&[&[[x, y - 5], [to, y - 5]]]);
        };
        let saved = |key: &str, wanted: &[f64]| {
            page.until(&format!("{key} = {wanted:?}"), || {
                let fields = page.texts(&format!("[data-key={key}] .number"));
                let is_near = |(field, wanted): (&String, &f64)| {
                    (field.parse::<f64>().unwrap() - wanted).abs() < 0.01
                };
                (fields.len() == wanted.len() && fields.iter().zip(wanted).all(is_near))
                    .then_some(())
            });
        };
        drag("end", 1.8);
        saved("length", &[1.8]);
        drag("start", 0.2);
        saved("offset", &[0.2]);
        saved("length", &[1.6]);
        page.click(".trim button", "Loop");
        saved("loop_region", &[0.6, 1.4]);
        drag("loop end", 1.3);
        saved("loop_region", &[0.6, 1.3]);
        page.keys(&[&LEFT.repeat(5)]);
        saved("loop_region", &[0.6, 1.25]);

        // Only the two tones in the loop, and they come round again.
        game.plays(900.0, 0);
        game.settles_at(900.0, 0.0);
        let from = game.recorded().len();
        page.click(".trim button", "Seam");
        game.plays(700.0, from);
        game.plays(500.0, game.recorded().len());
        game.plays(700.0, game.recorded().len());
        assert!(game.loudest(300.0, from).max(game.loudest(900.0, from)) < 0.05);
        page.loses(".timeline .playhead", "", || {
            page.click(".top .held", "looping")
        });

        page.click("[aria-label='Remove loop_region']", "");
        page.sees(".trim button", "Loop");
        drag("start", -0.02);
        saved("offset", &[]);
        drag("end", 2.02);
        saved("length", &[]);
        assert_eq!(studio.catalog(), original);
    });
}
