//! The buttons and sliders of `index.html`. They show the scene's settings, so the tour moves them too.

use std::f32::consts::FRAC_PI_4;

use playground::{Action, Language, Settings};
use web_sys::{Event, HtmlInputElement};

use super::SharedInput;
use super::dom::{by_id, field, listen, set, set_text};

pub fn listen_to(input: &SharedInput) {
    for (id, action) in [
        ("clap", Action::Clap),
        ("talk", Action::Talk),
        ("turn-left", Action::Turn(-FRAC_PI_4)),
        ("turn-right", Action::Turn(FRAC_PI_4)),
        ("speakers", Action::Headphones(false)),
        ("headphones", Action::Headphones(true)),
    ] {
        on(input, id, "click", move || action);
    }
    for language in Language::ALL {
        on(input, language.locale(), "click", move || {
            Action::Language(language)
        });
    }
    on(input, "door", "click", || {
        Action::Door(field("door").checked())
    });
    on(input, "danger", "input", || {
        Action::Danger(share(&field("danger")))
    });
    on(input, "volume", "input", || {
        Action::Volume(share(&field("volume")))
    });

    let input = input.clone();
    listen(&by_id("tour"), "click", move |_: Event| {
        input.borrow_mut().is_tour_toggled ^= true
    });
    // Any click starts the sound. This button then goes away, so it hands the focus on.
    listen(&by_id("start"), "click", |_: Event| {
        drop(by_id("plan").focus())
    });
}

pub fn show(settings: Settings, is_touring: bool) {
    field("door").set_checked(settings.is_door_open);
    field(if settings.has_headphones {
        "headphones"
    } else {
        "speakers"
    })
    .set_checked(true);
    field(settings.language.locale()).set_checked(true);
    show_slider("danger", settings.danger);
    show_slider("volume", settings.volume);
    set_text(
        &by_id("tour"),
        if is_touring {
            "Stop the tour"
        } else {
            "Take the tour"
        },
    );
}

fn on(input: &SharedInput, id: &str, event: &str, action: impl Fn() -> Action + 'static) {
    let input = input.clone();
    listen(&by_id(id), event, move |_: Event| {
        input.borrow_mut().actions.push(action())
    });
}

fn share(slider: &HtmlInputElement) -> f32 {
    slider.value_as_number() as f32 / 100.0
}

fn show_slider(id: &str, value: f32) {
    let (slider, percent) = (field(id), (value * 100.0).round());
    if share(&slider) != value {
        slider.set_value_as_number(percent.into());
    }
    set(&slider, "style", format_args!("--filled: {percent}%"));
}
