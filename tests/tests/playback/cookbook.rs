//! The manual's catalogs load, and play what their recipes fire. Its Rust snippets are doctests.

use tagtone::Tag;
use tagtone::prelude::*;
use tagtone_tests::rig::Folder;

/// The content of each code block in this language.
fn blocks<'a>(text: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language))
}

fn page(name: &str) -> String {
    std::fs::read_to_string(tagtone_tests::root().join("docs").join(name)).unwrap()
}

#[test]
fn each_recipes_catalog_loads_without_a_warning_and_plays_its_events() {
    let page = page("cookbook.md");
    let recipes: Vec<_> = page.split("\n## ").skip(1).collect();
    assert!(recipes.len() >= 7);
    for recipe in recipes {
        let catalog = blocks(recipe, "toml").next().unwrap();
        let fired = recipe
            .split("audio_event!(")
            .skip(1)
            .map(|call| call.split([';', ')']).next().unwrap());
        let ruled = catalog
            .split("[on.")
            .skip(1)
            .map(|rule| rule.split(['.', ']']).next().unwrap());
        for words in fired.chain(ruled) {
            let words = words
                .split([' ', ',', '"'])
                .filter(|word| word.starts_with(char::is_uppercase));
            let tags: Vec<_> = words.map(Tag::named).collect();
            let folder = Folder::new(catalog);
            folder.tone("spaces/church.wav", 500.0, 0.001);
            let mut rig = folder.rig();
            rig.folder.tone("own.wav", 500.0, 1.0);
            for name in ["radio", "blip", "chat", "motor"] {
                rig.audio.set_file(name, rig.folder.join("own.wav"));
            }
            let notices = rig.audio.subscribe(&tags);
            audio_event!(WORLD; with = tags, to = &rig);
            assert!(
                !rig.render(0.2).is_silent() && crate::started(&notices).len() == 1,
                "{tags:?}"
            );
            assert_eq!(rig.folder.warnings(), [""; 0]);
        }
    }
}

#[test]
fn the_worlds_level_loads_and_its_speakers_play() {
    let page = page("world.md");
    let (levels, rules): (Vec<_>, Vec<_>) =
        blocks(&page, "toml").partition(|block| block.contains("[zone."));
    let folder = Folder::new(&rules.concat());
    folder.write("levels/cave.toml", levels.concat());
    folder.write("levels/cave.obj", "v 0 -9 0\nv 1 -9 0\nv 0 -9 1\nf 1 2 3");
    let mut rig = folder.rig();
    let notices = rig.audio.subscribe(&[]);
    rig.audio.load_level("cave");
    rig.audio.trigger("siren");
    rig.render(4.1);
    assert_eq!(
        crate::started(&notices)[..2],
        ["builtin:alarm", "builtin:splash"]
    );
    assert_eq!(rig.folder.warnings(), [""; 0]);
}
