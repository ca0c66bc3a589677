//! The deck's floor plan, in tiles of one metre. `audio/levels/deck.obj` has the same walls.

const PLAN: [&[u8; 30]; 17] = [
    b"##############################",
    b"#          #   #             #",
    b"# .......  #   :             #",
    b"# .......  #   :             #",
    b"# .......  #   :             #",
    b"# .......  #   #             #",
    b"# .......  +   #   !         #",
    b"#          #   #             #",
    b"############   +        A    #",
    b"#          #   #             #",
    b"#          +   #             #",
    b"#          #   #             #",
    b"#          #   #             #",
    b"#          #   #             #",
    b"#          #   #             #",
    b"#          #   #             #",
    b"##############################",
];

/// Each with the name of its mesh in the level.
pub const DOORS: [(&str, Tile); 3] = [
    ("reactor_door", Tile::new(11, 6)),
    ("cabin_door", Tile::new(11, 10)),
    ("hangar_door", Tile::new(15, 8)),
];
pub const START: Tile = Tile::new(13, 8);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    Floor,
    Wall,
    Window,
    Doorway,
    /// Takes a block of the reactor.
    Socket,
    /// Starts and stops the siren.
    Switch,
    Ship,
}

/// Counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let row = |y| (0..PLAN[0].len() as i32).map(move |x| Self::new(x, y));
        (0..PLAN.len() as i32).flat_map(row)
    }

    pub fn ground(self) -> Ground {
        let row = PLAN.get(self.y as usize);
        match row.and_then(|row| row.get(self.x as usize)) {
            Some(b' ') => Ground::Floor,
            Some(b':') => Ground::Window,
            Some(b'+') => Ground::Doorway,
            Some(b'.') => Ground::Socket,
            Some(b'!') => Ground::Switch,
            Some(b'A') => Ground::Ship,
            _ => Ground::Wall,
        }
    }

    pub fn is_beside(self, other: Self) -> bool {
        (self.x - other.x).abs() + (self.y - other.y).abs() == 1
    }

    /// The point so many metres above its middle. Up the screen is ahead, which is −Z.
    pub fn above(self, metres: f32) -> [f32; 3] {
        [self.x as f32, metres, self.y as f32]
    }
}
