//! The few things that the page asks of the browser. Text only ever enters it as text.

use std::cell::RefCell;
use std::fmt::Display;
use std::rc::Rc;

use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Document, Element, Event, EventTarget, HtmlElement, HtmlInputElement, Window};

pub fn window() -> Window {
    web_sys::window().expect("a window")
}

pub fn document() -> Document {
    window().document().expect("a document")
}

pub fn by_id(id: &str) -> HtmlElement {
    let element = document().get_element_by_id(id);
    element
        .unwrap_or_else(|| panic!("index.html lacks #{id}"))
        .unchecked_into()
}

pub fn field(id: &str) -> HtmlInputElement {
    by_id(id).unchecked_into()
}

/// Adds a child that is HTML or SVG, as its parent is.
pub fn add(parent: &Element, name: &str, attributes: &[(&str, &dyn Display)]) -> Element {
    let child = document()
        .create_element_ns(parent.namespace_uri().as_deref(), name)
        .expect("a valid name");
    attributes
        .iter()
        .for_each(|(name, value)| set(&child, name, value));
    parent
        .append_child(&child)
        .expect("a parent that takes children");
    child
}

pub fn add_text(parent: &Element, name: &str, class: &str, text: &str) -> Element {
    let child = add(parent, name, &[("class", &class)]);
    set_text(&child, text);
    child
}

/// Writes only what has changed, so that a still frame costs the browser no layout.
pub fn set(element: &Element, name: &str, value: impl Display) {
    let value = value.to_string();
    if element.get_attribute(name).as_ref() != Some(&value) {
        element.set_attribute(name, &value).expect("a valid name");
    }
}

/// Writes only what has changed, so that a live region is read out once.
pub fn set_text(element: &Element, text: &str) {
    if element.text_content().as_deref() != Some(text) {
        element.set_text_content(Some(text));
    }
}

pub fn set_class(element: &Element, class: &str, is_on: bool) {
    element
        .class_list()
        .toggle_with_force(class, is_on)
        .expect("a valid class");
}

/// For as long as the page lives.
pub fn listen<E: JsCast>(target: &EventTarget, name: &str, mut handle: impl FnMut(E) + 'static) {
    let closure =
        Closure::<dyn FnMut(Event)>::new(move |event: Event| handle(event.unchecked_into()));
    target
        .add_event_listener_with_callback(name, closure.as_ref().unchecked_ref())
        .expect("a listener");
    closure.forget();
}

/// Calls `frame` with the seconds since its last call, for as long as the page lives.
pub fn each_frame(mut frame: impl FnMut(f32) + 'static) {
    type Slot = RefCell<Option<Closure<dyn FnMut(f64)>>>;

    fn request(slot: &Slot) {
        if let Some(closure) = &*slot.borrow() {
            window()
                .request_animation_frame(closure.as_ref().unchecked_ref())
                .expect("a frame");
        }
    }

    let (slot, mut last) = (Rc::new(Slot::default()), None);
    let own = slot.clone();
    slot.replace(Some(Closure::new(move |milliseconds: f64| {
        let before = last.replace(milliseconds).unwrap_or(milliseconds);
        frame(((milliseconds - before) / 1000.0) as f32);
        request(&own);
    })));
    request(&slot);
}
