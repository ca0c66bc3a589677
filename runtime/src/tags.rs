//! The standard tags.

crate::tags! {
    pub GUI = 100;
    pub WEAPON = 100;
    pub CHARACTER = 100;
    pub WORLD = 100;
    pub VEHICLE = 100;
    pub ITEM = 100;
    pub AMBIENCE = 100;
    pub MUSIC = 100;
    pub VOICE = 100;

    pub MENU = 80;
    pub PLAYER = 80;
    pub ENEMY = 80;
    pub SHIP = 80;
    pub COMBAT = 80;
    pub INVENTORY = 80;
    pub UNDERWATER = 80;

    pub BUTTON = 60;
    pub SLIDER = 60;
    pub DOOR = 60;
    pub BEAM = 60;
    pub CANNON = 60;
    pub MELEE = 60;
    pub ENGINE = 60;
    pub FOOTSTEP = 60;
    pub EXPLOSION = 60;
    pub IMPACT = 60;
    pub ALARM = 60;

    pub FIRE = 40;
    pub RELOAD = 40;
    pub HIT = 40;
    pub BLOCK = 40;
    pub JUMP = 40;
    pub LAND = 40;
    pub HURT = 40;
    pub DEATH = 40;
    pub PICKUP = 40;
    pub DROP = 40;
    pub CONSUME = 40;
    pub OPEN = 40;
    pub CLOSE = 40;
    pub LOCKED = 40;

    pub OK = 20;
    pub CANCEL = 20;
    pub BACK = 20;
    pub HOVER = 20;
    pub PRESS = 20;
    pub ERROR = 20;
    pub SUCCESS = 20;

    pub GRASS = 10;
    pub STONE = 10;
    pub WOOD = 10;
    pub METAL = 10;
    pub WATER = 10;
    pub SAND = 10;
    pub SNOW = 10;
    pub GLASS = 10;
}
