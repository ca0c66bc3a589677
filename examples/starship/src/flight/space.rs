//! The field, in the terminal's cells, and where those lie in the space that is heard.

pub const COLUMNS: f32 = 60.0;
pub const ROWS: f32 = 17.0;

/// A cell is twice as high as it is wide.
const METRES_PER_COLUMN: f32 = 4.0;
const METRES_PER_ROW: f32 = 8.0;

/// A place in cells from the top left, or a velocity in cells a second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

impl Point {
    pub fn advance(&mut self, velocity: Point, seconds: f32) {
        self.x += velocity.x * seconds;
        self.y += velocity.y * seconds;
    }

    /// Whether this is on a craft, which is three cells wide, with its middle at `craft`.
    pub fn touches(self, craft: Point) -> bool {
        (self.x - craft.x).abs() <= 2.0 && (self.y - craft.y).abs() <= 0.8
    }
}

/// Lets a `Point` stand wherever Tagtone takes a vector. Up the screen is ahead, which is −Z.
impl From<Point> for [f32; 3] {
    fn from(point: Point) -> Self {
        [point.x * METRES_PER_COLUMN, 0.0, point.y * METRES_PER_ROW]
    }
}
