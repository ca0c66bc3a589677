//! All of the game's audio. It only reads the game's state.

use tagtone::prelude::*;
use tagtone::watch::{Every, OnChange, While};
use tagtone::{Audio, Pose, Tag};

use crate::game::{self, Creature, Game, Ground, HERO, Item};

tagtone::tags! {
    GLIDE = 40;
    GROWL = 40;
    APPLE = 10;
    POTION = 10;
}

const ITEMS: [(Item, Tag); 2] = [(Item::Apple, APPLE), (Item::Potion, POTION)];

pub struct Sounds {
    steps: Every,
    gliding: While,
    growling: While,
    health: OnChange<u32>,
    bags: OnChange<Vec<Item>>,
}

impl Sounds {
    pub fn new() -> Self {
        Self {
            steps: Every::new(1.0, audio_site!(CHARACTER, FOOTSTEP)),
            gliding: While::new(audio_site!(CHARACTER, GLIDE; params(speed))),
            growling: While::new(audio_site!(ENEMY, GROWL)),
            health: OnChange::new(audio_site!(COMBAT)),
            bags: OnChange::new(audio_site!(INVENTORY, CONSUME)),
        }
    }

    /// Call this once a frame.
    pub fn follow(&mut self, game: &Game, audio: &Audio) {
        for creature in &game.creatures {
            if creature.id == HERO {
                audio.set_listener(Pose::at(creature.at));
            }
            audio.set_emitter(creature.id, Pose::at(creature.at));
            self.watch(creature);
        }
        self.steps.sweep();
        self.gliding.sweep();
        self.growling.sweep();
        self.health.sweep();
        self.bags.sweep();
    }

    fn watch(&mut self, creature: &Creature) {
        let Creature { id, at, .. } = *creature;
        if !creature.is_gliding {
            self.steps.watch_with(id, at, |cue| match game::ground(at) {
                Ground::Grass => cue.with(GRASS),
                Ground::Stone => cue.with(STONE),
            });
        }
        self.gliding.watch_with(id, creature.is_gliding, |cue| {
            cue.param("speed", creature.speed)
        });
        self.growling.watch(id, creature.is_growling);
        self.health
            .watch_with(id, &creature.health, |old, new, cue| {
                (new < old).then(|| cue.with(if *new == 0 { DEATH } else { HURT }))
            });
        self.bags.watch_with(id, &creature.bag, |old, new, cue| {
            let count = |bag: &[Item], item: &Item| bag.iter().filter(|held| *held == item).count();
            let fewer = ITEMS
                .iter()
                .filter(|(item, _)| count(new, item) < count(old, item));
            fewer
                .map(|(_, tag)| cue.clone().with(tag))
                .collect::<Vec<_>>()
        });
    }
}
