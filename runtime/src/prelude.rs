//! The standard tags, and the macros that fire and register events.
//!
//! This list never grows, because a new name in a glob import can break a program. Later standard
//! tags are in [`tags`](mod@crate::tags) only.

pub use crate::tags::{
    ALARM, AMBIENCE, BACK, BEAM, BLOCK, BUTTON, CANCEL, CANNON, CHARACTER, CLOSE, COMBAT, CONSUME,
    DEATH, DOOR, DROP, ENEMY, ENGINE, ERROR, EXPLOSION, FIRE, FOOTSTEP, GLASS, GRASS, GUI, HIT,
    HOVER, HURT, IMPACT, INVENTORY, ITEM, JUMP, LAND, LOCKED, MELEE, MENU, METAL, MUSIC, OK, OPEN,
    PICKUP, PLAYER, PRESS, RELOAD, SAND, SHIP, SLIDER, SNOW, STONE, SUCCESS, UNDERWATER, VEHICLE,
    VOICE, WATER, WEAPON, WOOD, WORLD,
};
pub use crate::{audio_event, audio_site, fires};
// From the root, this name would bring the module `tags` too.
pub use crate::fire::macros::tags;
