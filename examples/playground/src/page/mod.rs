//! The page: on each frame it gives the scene what the visitor did, and shows what came of it.

mod catalog;
mod controls;
mod dom;
mod map;
mod readouts;
mod sources;
mod steering;

use std::cell::RefCell;
use std::rc::Rc;

use playground::{Action, Scene, Steering, Tour};
use tagtone::Audio;
use web_sys::{Event, UrlSearchParams};

use catalog::Catalog;
use dom::{by_id, document, listen, set, set_text, window};
use map::Map;
use sources::Sources;

/// After a stall, the scene does not catch up in one leap.
const LONGEST_FRAME: f32 = 0.25;

/// What the visitor did since the last frame.
#[derive(Default)]
struct Input {
    actions: Vec<Action>,
    keys: steering::Keys,
    is_tour_toggled: bool,
}

type SharedInput = Rc<RefCell<Input>>;

struct Page {
    scene: Scene,
    tour: Option<Tour>,
    input: SharedInput,
    map: Map,
    sources: Sources,
    catalog: Catalog,
}

pub fn open() {
    std::panic::set_hook(Box::new(|panic| fail(&panic.to_string())));
    match tagtone::init(playground::catalog()) {
        Ok(audio) => {
            rest_while_hidden(audio.clone());
            let mut page = Page::new(audio);
            dom::each_frame(move |seconds| page.frame(seconds.min(LONGEST_FRAME)));
        }
        Err(error) => fail(&error.to_string()),
    }
}

impl Page {
    fn new(audio: Audio) -> Self {
        let input = SharedInput::default();
        controls::listen_to(&input);
        steering::listen_to(&input);
        Self {
            scene: Scene::new(audio),
            tour: has_in_address("auto").then(Tour::default),
            input,
            map: Map::draw(),
            sources: Sources::draw(),
            catalog: Catalog::draw(),
        }
    }

    fn frame(&mut self, seconds: f32) {
        let (actions, steering) = self.take_input(seconds);
        actions
            .into_iter()
            .for_each(|action| self.scene.act(action));
        let notices = self.scene.advance(seconds, steering);

        self.map.show(&self.scene);
        self.sources.show(&self.scene, &notices, seconds);
        readouts::show(&self.scene);
        self.catalog.show(&self.scene, &notices, seconds);
        controls::show(self.scene.settings(), self.tour.is_some());
    }

    /// A visitor who does more than set the volume takes over from the tour.
    fn take_input(&mut self, seconds: f32) -> (Vec<Action>, Steering) {
        let mut input = self.input.borrow_mut();
        let (mut actions, steering) = (std::mem::take(&mut input.actions), input.keys.take());
        let is_toggled = std::mem::take(&mut input.is_tour_toggled);
        let takes_over = steering != Steering::default()
            || actions
                .iter()
                .any(|action| !matches!(action, Action::Volume(_)));
        match &mut self.tour {
            Some(_) if is_toggled || takes_over => {
                self.tour = None;
                actions.insert(0, Action::Halt);
            }
            Some(tour) => actions.extend(tour.advance(seconds)),
            None => self.tour = is_toggled.then(Tour::default),
        }
        (actions, steering)
    }
}

fn has_in_address(name: &str) -> bool {
    let query = window().location().search();
    query
        .and_then(|query| UrlSearchParams::new_with_str(&query))
        .is_ok_and(|query| query.has(name))
}

/// A hidden page gets no frames, while its loops would play on.
fn rest_while_hidden(audio: Audio) {
    listen(&document(), "visibilitychange", move |_: Event| {
        audio.set_suspended(document().hidden())
    });
}

fn fail(why: &str) {
    set_text(
        &by_id("failure"),
        &format!("The playground has stopped: {why}"),
    );
    set(&by_id("stage"), "data-state", "failed");
}
