//! The pointer and the keys, on the plan.

use playground::{Action, Point, Steering};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, PointerEvent};

use super::dom::{by_id, listen};
use super::{SharedInput, map};

/// By their places on the keyboard, so they lie alike on every layout: a walk, and a turn.
const KEYS: [(&str, Point, f32); 10] = [
    ("ArrowUp", Point::new(0.0, -1.0), 0.0),
    ("KeyW", Point::new(0.0, -1.0), 0.0),
    ("ArrowDown", Point::new(0.0, 1.0), 0.0),
    ("KeyS", Point::new(0.0, 1.0), 0.0),
    ("ArrowLeft", Point::new(-1.0, 0.0), 0.0),
    ("KeyA", Point::new(-1.0, 0.0), 0.0),
    ("ArrowRight", Point::new(1.0, 0.0), 0.0),
    ("KeyD", Point::new(1.0, 0.0), 0.0),
    ("KeyQ", Point::new(0.0, 0.0), -1.0),
    ("KeyE", Point::new(0.0, 0.0), 1.0),
];

/// One flag for each of `KEYS`.
#[derive(Default)]
pub struct Keys {
    held: [bool; KEYS.len()],
    /// A tap may begin and end between two frames.
    tapped: [bool; KEYS.len()],
}

impl Keys {
    pub fn take(&mut self) -> Steering {
        let tapped = std::mem::take(&mut self.tapped);
        let mut steering = Steering::default();
        for (index, (_, walk, turn)) in KEYS.into_iter().enumerate() {
            if self.held[index] || tapped[index] {
                steering = Steering {
                    walk: steering.walk + walk,
                    turn: steering.turn + turn,
                };
            }
        }
        steering
    }
}

pub fn listen_to(input: &SharedInput) {
    let plan = by_id("plan");
    listen(&plan, "pointerdown", with(input, press));
    listen(&plan, "pointermove", with(input, drag));
    listen(&plan, "keydown", with(input, key_down));
    listen(&plan, "keyup", with(input, key_up));
    // A key that is let go elsewhere is never heard of.
    listen(
        &plan,
        "blur",
        with(input, |input, _: Event| {
            input.borrow_mut().keys = Keys::default()
        }),
    );
}

fn with<E>(input: &SharedInput, handle: fn(&SharedInput, E)) -> impl FnMut(E) + use<E> {
    let input = input.clone();
    move |event| handle(&input, event)
}

/// The door and the caretaker stand for their controls. Anywhere else, a drag begins.
fn press(input: &SharedInput, event: PointerEvent) {
    if event.button() != 0 {
        return;
    }
    let target = event
        .target()
        .and_then(|target| target.dyn_into::<Element>().ok());
    let thing = target.and_then(|target| target.closest("[data-control]").ok()?);
    if let Some(control) = thing.and_then(|thing| thing.get_attribute("data-control")) {
        by_id(&control).click();
    } else if by_id("plan")
        .set_pointer_capture(event.pointer_id())
        .is_ok()
    {
        drag(input, event);
    }
}

fn drag(input: &SharedInput, event: PointerEvent) {
    if by_id("plan").has_pointer_capture(event.pointer_id()) {
        let place = map::place_at(event.client_x().into(), event.client_y().into());
        input.borrow_mut().actions.push(Action::DragTo(place));
    }
}

fn key_down(input: &SharedInput, event: KeyboardEvent) {
    if event.ctrl_key() || event.alt_key() || event.meta_key() {
        return;
    }
    let mut input = input.borrow_mut();
    match index_of(&event) {
        Some(index) => (input.keys.held[index], input.keys.tapped[index]) = (true, true),
        None if event.code() == "Space" => input
            .actions
            .extend((!event.repeat()).then_some(Action::Clap)),
        None => return,
    }
    event.prevent_default();
}

fn key_up(input: &SharedInput, event: KeyboardEvent) {
    if let Some(index) = index_of(&event) {
        input.borrow_mut().keys.held[index] = false;
    }
}

fn index_of(event: &KeyboardEvent) -> Option<usize> {
    let code = event.code();
    KEYS.iter().position(|(key, ..)| *key == code)
}
