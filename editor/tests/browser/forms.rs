//! The Catalog view, whose forms come from the schema.

use serde_json::Value;
use tagtone_tests::write;

use crate::browser::{Browser, ENTER};
use crate::game::Studio;
use crate::in_browser;

const CATALOG: &str = r#"[bus.a]
[bus.b]
[bus.c]
[effect.echo]
type = "delay"
time = 0.1
[param.fear]
[material.oak]
[music.default]
play = "low.wav"
[music.COMBAT]
play = []
[on.OK]
play = "low.wav"
"#;

const LEVEL: &str = r#"[zone.hall]
box = [[0, 0, 0], [9, 9, 9]]
[portal.door]
between = "hall"
at = [0, 1, 0]
[speaker.drip]
play = "low.wav"
"#;

/// What a user would type for a key that takes a text, or needs a name.
fn text_for(key: &str) -> Option<&'static str> {
    Some(match key {
        "play_on_stop" | "intro" | "outro" | "response" => "high.wav",
        "subtitle" | "piece" => "words",
        "tags" | "preload" | "when…" | "from…" => "COMBAT",
        "lines" => "lines.csv",
        "geometry" => "house.obj",
        "duck…" => "c",
        _ => return None,
    })
}

/// Adds each key of the schema that the table lacks, and takes it out again where it would bar the next.
fn add_every_key(page: &Browser, studio: &Studio, header: &str, file: &str, shape: &Value) {
    page.click(".tables .row", header);
    let card = format!("[aria-label='{header}']");
    let menu = format!("{card} > header .add");
    page.sees(&menu, "");
    let keys = shape["properties"].as_object().unwrap().keys();
    let offered = format!(
        "return [...document.querySelector({menu:?})?.options ?? []].map((each) => each.text)"
    );
    let mut keys = Vec::from_iter(
        keys.filter(|key| !shape["properties"][key]["x-group"].is_string() || header == "[on.OK]"),
    );
    // A zone's other keys need its decay.
    keys.sort_by_key(|key| *key != "decay");
    for key in keys {
        let row = format!(
            "{card} :is([data-key='{key}'], [data-key^='{key}.']):not(.unset), {card} .layer h4[title]"
        );
        let is_shown = || {
            page.texts(&row)
                .iter()
                .any(|text| text.starts_with(key.as_str()))
        };
        if is_shown() {
            continue;
        }
        let options: Vec<String> = serde_json::from_value(page.run(&offered)).unwrap();
        let is_its = |option: &&String| option.split(['.', '…']).next() == Some(key);
        let option = options.iter().rfind(|option| {
            is_its(option)
                && !option.contains("….")
                && !option.contains(".send")
                && !option.contains(".set")
        });
        let option = option.unwrap_or_else(|| panic!("{header} offers no {key}: {options:?}"));
        let before = studio.read(file);
        page.pick(&menu, option);
        if option == "layer…" {
            page.keys(&["thud", ENTER]);
            page.sees("[data-key='layer.thud.play'] :focus", "");
            page.keys(&["low.wav", ENTER]);
        } else if option == "effects" {
            page.pick("[data-key=effects] select", "echo");
        } else if let Some(text) = text_for(option) {
            page.sees(
                &format!("dialog :focus, {card} [data-key='{key}'] :focus"),
                "",
            );
            page.keys(&[text, ENTER]);
        }
        page.until(&format!("{key} in {header}"), || {
            (studio.read(file) != before && is_shown()).then_some(())
        });
        if ["every", "response"].contains(&key.as_str()) {
            page.control("z");
            page.until("the undo", || (!is_shown()).then_some(()));
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_key_of_the_schema_can_be_added_also_one_that_the_page_has_never_heard_of() {
    in_browser(|page| {
        let studio = Studio::new(CATALOG);
        write(studio.path("audio/levels/house.toml"), LEVEL);
        write(
            studio.path("audio/levels/house.obj"),
            "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        );
        write(studio.path("audio/lines.csv"), "line,en\n");
        page.inject(
            "const real = fetch;
            window.fetch = async (url, options) => {
                const answer = await real(url, options);
                if (url !== 'api/schema?level=false') return answer;
                const schema = await answer.json();
                const wobble = {type: 'number', minimum: 2, maximum: 9};
                schema.properties.param.additionalProperties.properties.wobble = wobble;
                return Response.json(schema);
            };",
        );
        let game = studio.booth();
        page.open(&game.address);
        page.keys(&["7"]);
        let [catalog, level] = [tagtone::tools::schema(), tagtone::tools::level_schema()]
            .map(|schema| serde_json::from_str::<Value>(&schema).unwrap());
        for (header, schema, file) in [
            (
                "[on.OK] [bus.a] [param.fear] [material.oak] [music.default] [world]",
                &catalog,
                "catalog.toml",
            ),
            (
                "[zone.hall] [portal.door] [speaker.drip]",
                &level,
                "levels/house.toml",
            ),
        ] {
            for header in header.split(' ') {
                let shape = &schema["properties"][header[1..].split(['.', ']']).next().unwrap()];
                let shape = Some(&shape["additionalProperties"])
                    .filter(|each| each.is_object())
                    .unwrap_or(shape);
                add_every_key(page, &studio, header, file, shape);
            }
        }
        let own = ["format", "preload", "geometry"]
            .map(|key| (key.into(), level["properties"][key].clone()));
        let own = serde_json::json!({"properties": serde_json::Map::from_iter(own)});
        add_every_key(
            page,
            &studio,
            "levels/house.toml",
            "levels/house.toml",
            &own,
        );
        assert_eq!(page.texts(".refusal"), [""; 0]);

        page.click(".tables .row", "[music.default]");
        page.pick("[aria-label='Add a key to [music.default]']", "intro.bars");
        studio.saves("intro = { bars = 4, play = \"high.wav\" }");
        page.click(".tables .row", "[param.fear]");
        page.pick("[aria-label='Add a key to [param.fear]']", "wobble");
        page.sees(".refusal", "`wobble`");
    });
}

#[test]
#[ignore = "slow"]
fn tables_are_made_and_deleted_and_an_effect_of_each_type_joins_a_chain() {
    in_browser(|page| {
        let studio = Studio::new("# Mine.\n");
        let editor = studio.alone();
        page.open(&editor.address);
        page.keys(&["7"]);
        let new = |kind: &str, name: &str| {
            page.pick("[aria-label='A new table']", kind);
            page.keys(&[name, ENTER]);
            page.sees(".details h2", name);
        };
        new("level…", "cave");
        new("zone…", "pit");
        studio.saves_in(
            "levels/cave.toml",
            "format = 1\n\n[zone.pit]\nbox = [[-5, -5, -5], [5, 5, 5]]\n",
        );
        page.loses(".tables .row", "pit", || {
            page.click("[aria-label='Delete [zone.pit]']", "")
        });
        page.click(".tables .row", "[tags]");
        page.pick("[aria-label='Add a key to [tags]']", "…");
        page.keys(&["LAVA", ENTER]);
        studio.saves("[tags]\nLAVA = 0\n");

        new("bus…", "radio");
        page.pick("[aria-label='Add an effect']", "convolution");
        page.keys(&["high.wav", ENTER]);
        page.sees(
            "[aria-label='[effect.radio_convolution]'] [aria-label=response]",
            "high.wav",
        );
        page.pick("[aria-label='Add an effect']", "peak");
        page.click("[aria-label='Move radio_peak earlier']", "");
        studio.saves("effects = [\"radio_peak\", \"radio_convolution\"]");
        let card = "[aria-label='[effect.radio_peak]']";
        let schema: Value = serde_json::from_str(&tagtone::tools::schema()).unwrap();
        let keys = schema["properties"]["effect"]["additionalProperties"]["properties"]
            .as_object()
            .unwrap();
        for kind in keys["type"]["anyOf"][0]["enum"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|kind| *kind != "convolution")
        {
            page.pick(&format!("{card} [aria-label=type]"), kind.as_str().unwrap());
            studio.saves(&format!("[effect.radio_peak]\ntype = {kind}"));
            let takes = |key: &Value| {
                key["type"] == "number"
                    && key["x-types"]
                        .as_array()
                        .is_none_or(|types| types.contains(kind))
            };
            let knobs = keys
                .iter()
                .filter(|(_, key)| takes(key))
                .map(|(name, _)| name.as_str());
            let mut knobs = Vec::from_iter(knobs.chain(["type"]));
            knobs.sort();
            page.until(&format!("the knobs of a {kind}"), || {
                let mut shown = page.attributes(&format!("{card} .setting"), "data-key");
                shown.sort();
                (shown == knobs).then_some(())
            });
        }
        page.click(&format!("{card} [aria-label=mix]"), "");
        page.retype("0.5");
        studio.saves("type = \"chorus\"\nmix = 0.5\n");

        page.until("all to be undone", || {
            page.control("z");
            page.texts("[aria-label=Undo]:disabled").pop()
        });
        assert_eq!(studio.catalog(), "# Mine.\n");
        assert!(!studio.path("audio/levels/cave.toml").exists());
    });
}
