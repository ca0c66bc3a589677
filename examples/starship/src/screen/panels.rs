//! Lays out the screen: the gauges, the field, a menu over it, and the lines of text below.

use crossterm::style::Color;

use super::canvas::Canvas;
use super::{deck, field};
use crate::app::App;
use crate::flight::{Beam, COLUMNS, Flight, ROWS, Ship};
use crate::menu::{Item, Menu, Slider};
use crate::messages;

/// Of the field with its frame.
const WIDTH: i32 = COLUMNS as i32 + 2;
const HEIGHT: i32 = ROWS as i32 + 2;

pub fn draw(app: &App) -> Canvas {
    let mut canvas = Canvas::new(80, HEIGHT + 5);
    match (&app.flight, &app.deck) {
        (Some(flight), _) => gauges(&mut canvas, flight),
        (_, Some(aboard)) => drop(canvas.write(1, 0, deck::hint(aboard), Color::Reset)),
        _ => drop(canvas.write(1, 0, &format!("Best {}", app.best_score()), Color::Reset)),
    }
    canvas.paste(0, 1, &window(app));

    let keys = match app.menu {
        Some(_) => "↑↓ choose   ←→ volume   Enter confirm   Q quit",
        None if app.deck.is_some() => "←→↑↓ walk  Space use  P pause  Q quit",
        None => "←→ steer  ↑↓ throttle  Z X beams  Space cannon  P pause  Q quit",
    };
    let stats = app.audio.stats();
    let status = format!(
        "voices {} + {} virtual  started {}  refused {}  stolen {}  clips {} KiB",
        stats.real_voices,
        stats.virtual_voices,
        stats.started,
        stats.refused,
        stats.stolen,
        stats.clip_bytes / 1024,
    );
    let message = messages::latest().unwrap_or_default();
    let lines = [
        (app.captions.text().unwrap_or_default(), Color::Yellow),
        (keys, Color::Reset),
        (&status, Color::DarkGrey),
        (&message, Color::DarkYellow),
    ];
    for (row, (text, colour)) in (HEIGHT + 1..).zip(lines) {
        canvas.write(1, row, text, colour);
    }
    canvas
}

fn window(app: &App) -> Canvas {
    let mut canvas = Canvas::new(WIDTH, HEIGHT);
    let view = match &app.deck {
        Some(aboard) => deck::draw(aboard),
        None => field::draw(app.flight.as_ref()),
    };
    canvas.paste(1 + shake(app), 1, &view);
    canvas.frame(Color::DarkGrey);
    if let Some(loading) = &app.loading {
        let text = format!("Loading {}", bar(loading.fraction(), 20));
        canvas.centre(HEIGHT / 2, &text, Color::Reset);
    }
    if let Some(menu) = &app.menu {
        canvas.paste(WIDTH / 2 - 15, HEIGHT / 2 - 5, &dialogue(menu, app));
    }
    canvas
}

/// Columns to the right. The catalog says which sounds shake the view, and how much.
fn shake(app: &App) -> i32 {
    let Some(flight) = app.flight.as_ref().filter(|_| !app.is_paused()) else {
        return 0;
    };
    let swing = fastrand::Rng::with_seed(flight.travelled.to_bits().into()).f32() * 2.0 - 1.0;
    (app.audio.shake().min(3.0) * swing).round() as i32
}

fn dialogue(menu: &Menu, app: &App) -> Canvas {
    let mut canvas = Canvas::new(30, 11);
    canvas.frame(Color::Cyan);
    canvas.centre(2, menu.title, Color::Cyan);
    for (row, item) in (4..).zip(menu.items) {
        let label = match item {
            Item::Board => "Go aboard".to_owned(),
            Item::Resume => "Resume".to_owned(),
            Item::Language => "English / Français".to_owned(),
            Item::Headphones if app.has_headphones => "Headphones: on".to_owned(),
            Item::Headphones => "Headphones: off".to_owned(),
            Item::Quit => "Quit".to_owned(),
            Item::Slider(index) => {
                let Slider { label, level, .. } = app.sliders[index];
                let fraction = f32::from(level) / f32::from(Slider::TOP);
                format!("{label:8} {}", bar(fraction, Slider::TOP.into()))
            }
        };
        let (mark, colour) = match item == menu.selected() {
            true => ('>', Color::Yellow),
            false => (' ', Color::Reset),
        };
        canvas.write(4, row, &format!("{mark} {label}"), colour);
    }
    canvas
}

fn gauges(canvas: &mut Canvas, flight: &Flight) {
    let ship = &flight.ship;
    let hull = f32::from(ship.hull) / f32::from(Ship::FULL_HULL);
    let heat = |beam: &Beam| {
        let colour = if beam.is_overheated() {
            Color::Red
        } else {
            Color::Blue
        };
        (bar(beam.heat, 4), colour)
    };
    let gauges = [
        ("Hull ", (bar(hull, Ship::FULL_HULL.into()), Color::Green)),
        ("  Speed ", (bar(ship.throttle, 4), Color::Cyan)),
        ("  Z ", heat(&ship.beams[0])),
        (" X ", heat(&ship.beams[1])),
        ("  Wave ", (flight.waves.number.to_string(), Color::Reset)),
        ("  Score ", (flight.score.to_string(), Color::Reset)),
    ];
    let mut column = 1;
    for (label, (value, colour)) in gauges {
        column = canvas.write(column, 0, label, Color::Reset);
        column = canvas.write(column, 0, &value, colour);
    }
}

fn bar(fraction: f32, cells: usize) -> String {
    let full = ((fraction * cells as f32).round() as usize).min(cells);
    "█".repeat(full) + &"░".repeat(cells - full)
}
