//! A grid of coloured characters.

use crossterm::style::Color;

pub type Cell = (char, Color);

pub struct Canvas {
    pub rows: Vec<Vec<Cell>>,
}

impl Canvas {
    pub fn new(columns: i32, rows: i32) -> Self {
        Self {
            rows: vec![vec![(' ', Color::Reset); columns as usize]; rows as usize],
        }
    }

    /// Writes text, and gives the column after it. What falls outside is left out.
    pub fn write(&mut self, mut column: i32, row: i32, text: &str, colour: Color) -> i32 {
        for character in text.chars().filter(|character| !character.is_control()) {
            self.set(column, row, (character, colour));
            column += 1;
        }
        column
    }

    pub fn centre(&mut self, row: i32, text: &str, colour: Color) {
        let spare = self.rows[0].len().saturating_sub(text.chars().count());
        self.write(spare as i32 / 2, row, text, colour);
    }

    pub fn paste(&mut self, left: i32, top: i32, other: &Canvas) {
        for (row, cells) in (top..).zip(&other.rows) {
            for (column, &cell) in (left..).zip(cells) {
                self.set(column, row, cell);
            }
        }
    }

    /// Draws a line around the edge.
    pub fn frame(&mut self, colour: Color) {
        let (right, bottom) = (self.rows[0].len() - 1, self.rows.len() as i32 - 1);
        for row in 1..bottom {
            self.write(0, row, "│", colour);
            self.write(right as i32, row, "│", colour);
        }
        let line = "─".repeat(right - 1);
        self.write(0, 0, &format!("┌{line}┐"), colour);
        self.write(0, bottom, &format!("└{line}┘"), colour);
    }

    fn set(&mut self, column: i32, row: i32, cell: Cell) {
        if let (Ok(column), Ok(row)) = (usize::try_from(column), usize::try_from(row))
            && let Some(place) = self.rows.get_mut(row).and_then(|row| row.get_mut(column))
        {
            *place = cell;
        }
    }
}
