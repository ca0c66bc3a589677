//! What the page says in words: the subtitle, the room, and the bar.

use playground::{Piece, Scene, Score};

use super::dom::{by_id, set, set_text};

pub fn show(scene: &Scene) {
    // The engine's clock stands until the first click or key, so a beat means that there is sound.
    let state = if scene.score().beat().is_some() {
        "playing"
    } else {
        "waiting"
    };
    set(&by_id("stage"), "data-state", state);

    let (line, subtitle) = (by_id("subtitle"), scene.subtitle());
    if let Some(subtitle) = subtitle {
        set(&line, "lang", subtitle.language.locale());
    }
    set_text(&line, subtitle.map_or("", |subtitle| &subtitle.text));

    let room = scene.walker().room();
    set_text(
        &by_id("room"),
        &format!("{}: {}", room.title, room.character),
    );
    show_score(scene.score());
}

fn show_score(score: &Score) {
    let name = |piece| match piece {
        Piece::Calm => "Calm",
        Piece::Tense => "Tense",
    };
    let (element, (bar, beat)) = (by_id("score"), score.beat().unwrap_or((1, 0)));
    set(&element, "data-piece", name(score.playing()));
    set(&element, "data-next", score.waiting().map_or("", name));
    set(&element, "data-beat", beat);
    set_text(&by_id("piece"), name(score.playing()));
    set_text(&by_id("bar"), &format!("bar {bar}"));
    let next = match (score.waiting(), score.beats_to_bar()) {
        (None, _) => String::new(),
        (Some(piece), 0) => name(piece).into(),
        (Some(piece), beats) => format!("{} in {beats}", name(piece)),
    };
    set_text(&by_id("next"), &next);
}
