//! A menu, and the volume sliders in it.

use tagtone::prelude::*;
use tagtone::{Audio, Bus};

use crate::input::Input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Board,
    Resume,
    /// An index into the sliders.
    Slider(usize),
    Language,
    Headphones,
    Quit,
}

/// The player's volume for one bus.
pub struct Slider {
    pub label: &'static str,
    pub level: u8,
    bus: Bus,
}

impl Slider {
    pub const TOP: u8 = 10;

    pub fn all(audio: &Audio) -> [Self; 2] {
        [("Music", "music"), ("Effects", "game")].map(|(label, bus)| Self {
            label,
            level: Self::TOP,
            bus: audio.bus(bus),
        })
    }

    fn nudge(&mut self, by: i8) {
        let level = self.level.checked_add_signed(by);
        let Some(level) = level.filter(|&level| level <= Self::TOP) else {
            return audio_event!(GUI, SLIDER, ERROR);
        };
        self.level = level;
        let fraction = f32::from(level) / f32::from(Self::TOP);
        self.bus.set_slider(fraction);
        audio_event!(GUI, SLIDER; params(level = fraction));
    }
}

pub struct Menu {
    pub title: &'static str,
    pub items: [Item; 6],
    cursor: usize,
}

impl Menu {
    #[fires(GUI, MENU, OPEN)]
    pub fn open(title: &'static str, first: Item) -> Self {
        Self {
            title,
            items: [
                first,
                Item::Slider(0),
                Item::Slider(1),
                Item::Language,
                Item::Headphones,
                Item::Quit,
            ],
            cursor: 0,
        }
    }

    pub fn selected(&self) -> Item {
        self.items[self.cursor]
    }

    /// Gives the item that was chosen, if one was.
    pub fn handle(&mut self, input: Input, sliders: &mut [Slider]) -> Option<Item> {
        match (input, self.selected()) {
            (Input::Up, _) => self.move_down(self.items.len() - 1),
            (Input::Down, _) => self.move_down(1),
            (Input::Left, Item::Slider(index)) => sliders[index].nudge(-1),
            (Input::Right, Item::Slider(index)) => sliders[index].nudge(1),
            (Input::Confirm, Item::Slider(_)) => {}
            (Input::Confirm, item) => {
                // Pinned, so that `[site."menu.confirm"]` finds it wherever this line moves.
                audio_event!(GUI, MENU, OK; name = "menu.confirm");
                return Some(item);
            }
            _ => {}
        }
        None
    }

    #[fires(GUI, MENU, HOVER)]
    fn move_down(&mut self, rows: usize) {
        self.cursor = (self.cursor + rows) % self.items.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sliders() -> [Slider; 2] {
        Slider::all(&Audio::builder().offline(48_000).unwrap().0)
    }

    #[test]
    fn up_from_the_top_leads_to_quit() {
        let (mut menu, mut sliders) = (Menu::open("", Item::Board), sliders());
        let fired = tagtone::record(|| {
            assert_eq!(menu.handle(Input::Up, &mut sliders), None);
            assert_eq!(menu.handle(Input::Confirm, &mut sliders), Some(Item::Quit));
        });
        assert!(fired[0].has(&[GUI, HOVER]));
        assert_eq!(fired[1].site().name(), Some("menu.confirm"));
    }

    #[test]
    fn a_slider_tells_its_level_and_stops_at_its_ends() {
        let [mut slider, _] = sliders();
        let fired = tagtone::record(|| {
            slider.nudge(1);
            (0..11).for_each(|_| slider.nudge(-1));
        });
        assert_eq!(fired[1].param("level"), Some(0.9));
        assert_eq!((fired.count(&[ERROR]), slider.level), (2, 0));
    }
}
