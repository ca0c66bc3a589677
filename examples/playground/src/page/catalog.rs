//! The catalog beside the plan. It marks the tables that are heard, and scrolls to the latest news.

use playground::Scene;
use playground::listing::{FILES, Kind, Table, tokens};
use playground::plan::{HALL, Room};
use playground::tags::MUSIC_BOX;
use tagtone::Notice;
use tagtone::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

use super::dom::{add, add_text, by_id, field, listen, set, set_class, set_text};

/// Seconds between two looks at all the tables. The shortest sound lasts longer.
const PERIOD: f32 = 0.06;

pub struct Catalog {
    tables: Vec<(Table, Element)>,
    room: &'static Room,
    /// The file of the music that began last.
    track: String,
    since_marked: f32,
}

impl Catalog {
    pub fn draw() -> Self {
        let mut tables = Vec::new();
        for (path, text) in FILES {
            let file = add(&by_id("listing"), "section", &[]);
            add_text(&file, "h3", "path", &format!("audio/{path}"));
            tables.extend(Table::all_in(text).map(|table| (table, draw_table(&file, table))));

            let name = path.rsplit('/').next().unwrap_or(path);
            let button = add_text(
                &by_id("files"),
                "button",
                "file",
                name.trim_end_matches(".toml"),
            );
            set(&button, "aria-label", format_args!("Show {name}"));
            listen(&button, "click", move |_: Event| scroll_to(&file, 0));
        }
        Self {
            tables,
            room: &HALL,
            track: String::new(),
            since_marked: 0.0,
        }
    }

    pub fn show(&mut self, scene: &Scene, notices: &[Notice], seconds: f32) {
        self.since_marked += seconds;
        if self.since_marked >= PERIOD {
            self.since_marked = 0.0;
            for (table, element) in &self.tables {
                set_class(element, "heard", table.is_heard(scene));
            }
        }

        let room = scene.walker().room();
        if std::mem::replace(&mut self.room, room) != room {
            self.point_at(|table| table.header.strip_prefix("zone.") == Some(room.name));
        }
        for notice in notices {
            let Notice::Started { cause, file, .. } = notice else {
                continue;
            };
            let tags = cause.tags();
            // A piece that only goes round is no news.
            if tags.contains(&MUSIC) && std::mem::replace(&mut self.track, file.clone()) == *file {
                continue;
            }
            // These sound all the time, and would never let the text stand still.
            if ![AMBIENCE, FOOTSTEP, MUSIC_BOX]
                .iter()
                .any(|tag| tags.contains(tag))
            {
                let names: Vec<_> = tags.iter().map(|tag| tag.name()).collect();
                set_text(&by_id("event-tags"), &names.join(" "));
                set_text(&by_id("event-file"), file);
                self.point_at(|table| table.applies_to(tags, file));
            }
        }
    }

    /// Of several, the last is the narrowest, as the files are ordered.
    fn point_at(&self, is_it: impl Fn(&Table) -> bool) {
        let found = self.tables.iter().rposition(|(table, _)| is_it(table));
        for (index, (_, element)) in self.tables.iter().enumerate() {
            set_class(element, "latest", found == Some(index));
            if found == Some(index) && field("follow").checked() {
                scroll_to(element, by_id("listing").client_height() / 4);
            }
        }
    }
}

fn draw_table(file: &Element, table: Table) -> Element {
    let block = add(file, "pre", &[]);
    for line in table.text.lines() {
        for (kind, token) in tokens(line).chain([(Kind::Plain, "\n")]) {
            let class = match kind {
                Kind::Comment => "comment",
                Kind::Header => "header",
                Kind::Key => "key",
                Kind::Text => "text",
                Kind::Value => "value",
                Kind::Plain => "plain",
            };
            add_text(&block, "span", class, token);
        }
    }
    block
}

/// Moves the listing alone: `scrollIntoView` would also take a phone's page away from the plan.
fn scroll_to(element: &Element, above: i32) {
    let top = element.unchecked_ref::<HtmlElement>().offset_top() - above;
    by_id("listing").scroll_to_with_x_and_y(0.0, top.into());
}
