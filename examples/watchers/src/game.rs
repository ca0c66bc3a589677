//! The gameplay, which knows nothing of sound: a hero crosses a meadow, fights a wolf, eats an
//! apple and glides off a cliff.

pub const FRAMES_A_SECOND: u32 = 32;
pub const HERO: u32 = 1;
pub const WOLF: u32 = 2;

#[derive(Clone, Copy)]
pub enum Ground {
    Grass,
    Stone,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Item {
    Apple,
    Potion,
}

#[derive(Default)]
pub struct Creature {
    pub id: u32,
    pub at: [f32; 3],
    pub speed: f32,
    pub health: u32,
    pub is_gliding: bool,
    pub is_growling: bool,
    pub bag: Vec<Item>,
}

pub struct Game {
    pub creatures: Vec<Creature>,
    frame: u32,
}

pub fn ground([x, _, _]: [f32; 3]) -> Ground {
    if x < 3.5 {
        Ground::Grass
    } else {
        Ground::Stone
    }
}

impl Game {
    pub fn new() -> Self {
        let hero = Creature {
            id: HERO,
            speed: 3.0,
            health: 10,
            bag: vec![Item::Apple, Item::Apple, Item::Potion],
            ..Creature::default()
        };
        let wolf = Creature {
            id: WOLF,
            at: [7.0, 0.0, -1.0],
            health: 6,
            ..Creature::default()
        };
        Self {
            creatures: vec![hero, wolf],
            frame: 0,
        }
    }

    /// Plays one frame, and returns whether the story goes on.
    pub fn step(&mut self) -> bool {
        self.frame += 1;
        match (self.frame, &mut self.creatures[..]) {
            (48, [_, wolf]) => wolf.is_growling = true,
            (64, [hero, _]) => hero.speed = 0.0,
            (72, [hero, _]) => hero.health -= 3,
            (88 | 104, [_, wolf]) => wolf.health -= 3,
            (112, _) => self.creatures.retain(|creature| creature.health > 0),
            (128, [hero]) => (hero.bag, hero.health) = (vec![Item::Apple, Item::Potion], 10),
            (144, [hero]) => hero.is_gliding = true,
            (208, [hero]) => (hero.is_gliding, hero.speed) = (false, 0.0),
            _ => {}
        }
        for creature in &mut self.creatures {
            if creature.is_gliding {
                creature.speed += 0.25;
            }
            creature.at[0] += creature.speed / FRAMES_A_SECOND as f32;
        }
        self.frame <= 224
    }
}
