//! Declared tags, their names and their weights.

use tagtone::prelude::*;
use tagtone::{Tag, registry};

mod light {
    tagtone::tags! { pub DISPUTED = 5; }
}

mod heavy {
    tagtone::tags! {
        /// Documented.
        pub(super) DISPUTED = 90;
        #[cfg(not(test))]
        pub LEFT_OUT = 1
    }
}

#[test]
fn declarations_of_one_name_are_one_tag_of_the_heaviest_weight() {
    assert_eq!(light::DISPUTED, heavy::DISPUTED);
    assert_eq!(registry().weight(light::DISPUTED), Some(90));
    assert_eq!(
        audio_site!(MENU, light::DISPUTED, GUI).tags(),
        [GUI, heavy::DISPUTED, MENU]
    );
    assert_eq!(registry().weight(Tag::named("left_out")), None);
}

#[test]
fn a_tag_imported_under_another_name_keeps_its_own() {
    use tagtone::tags::CANCEL as NO;
    const SURFACE: Tag = GRASS;
    let site = audio_site!(NO, SURFACE);
    assert_eq!(site.tags(), [CANCEL, GRASS]);
    let dump: toml::Table = registry().to_toml().parse().unwrap();
    assert_eq!(
        dump["site"][site.id().to_string()]["tags"],
        vec!["CANCEL", "GRASS"].into()
    );
}

#[test]
fn tags_are_patterns() {
    let softness = |name| match Tag::named(name) {
        GRASS | SNOW => 2,
        light::DISPUTED => 1,
        _ => 0,
    };
    assert_eq!(["snow", "Disputed", "stone"].map(softness), [2, 1, 0]);
}

#[test]
fn the_prelude_has_the_standard_tags_at_their_weights() {
    let standard: [(u32, &[Tag]); 6] = [
        (
            100,
            &[
                GUI, WEAPON, CHARACTER, WORLD, VEHICLE, ITEM, AMBIENCE, MUSIC, VOICE,
            ],
        ),
        (
            80,
            &[MENU, PLAYER, ENEMY, SHIP, COMBAT, INVENTORY, UNDERWATER],
        ),
        (
            60,
            &[
                BUTTON, SLIDER, DOOR, BEAM, CANNON, MELEE, ENGINE, FOOTSTEP, EXPLOSION, IMPACT,
                ALARM,
            ],
        ),
        (
            40,
            &[
                FIRE, RELOAD, HIT, BLOCK, JUMP, LAND, HURT, DEATH, PICKUP, DROP, CONSUME, OPEN,
                CLOSE, LOCKED,
            ],
        ),
        (20, &[OK, CANCEL, BACK, HOVER, PRESS, ERROR, SUCCESS]),
        (10, &[GRASS, STONE, WOOD, METAL, WATER, SAND, SNOW, GLASS]),
    ];
    for (weight, tags) in standard {
        for &tag in tags {
            assert_eq!(registry().weight(tag), Some(weight), "{tag}");
        }
    }
}

#[test]
fn the_prelude_leaves_the_name_of_a_games_own_module_of_tags_free() {
    mod game {
        pub mod tags {
            use tagtone::prelude::*;
            tags! { pub HATCH = 60; }
        }
    }
    use game::*;
    use tagtone::prelude::*;
    assert!(tagtone::record(|| audio_event!(tags::HATCH, OPEN)).contains(&[tags::HATCH]));
}
