//! The editor's server, asked over loopback HTTP as its page asks it.

mod address;
mod client;
mod conflicts;
mod edits;
mod feed;
mod guards;
mod listening;
mod load;
mod mixing;
mod questions;
mod tables;
mod trials;
mod uploads;

use std::sync::Once;

use client::Client;
use tagtone::Audio;
use tagtone_editor::Editor;
use tagtone_tests::rig::Rig;
use tagtone_tests::wait_until;

const STATE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/editor-state");

/// Keeps the tests out of the user's home, and off the sound card.
#[allow(unsafe_code)]
fn isolate() {
    static ONCE: Once = Once::new();
    // SAFETY: with no sound card, only `std` reads the environment here, and it takes a lock.
    ONCE.call_once(|| unsafe {
        std::env::set_var("TAGTONE_EDITOR_STATE", STATE);
        std::env::set_var("TAGTONE_OUTPUT", "none");
    });
}

fn serve(audio: &Audio) -> (Editor, Client) {
    isolate();
    let editor = tagtone_editor::serve(audio).unwrap();
    let page = Client::new(editor.address());
    (editor, page)
}

/// An offline game that has no hot reload of its own, with an editor and its page.
struct Game {
    editor: Editor,
    page: Client,
    rig: Rig,
}

impl Game {
    fn new(catalog: &str) -> Self {
        let rig = Rig::new(catalog);
        let (editor, page) = serve(&rig.audio);
        Self { editor, page, rig }
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.rig.folder.join(name)).unwrap()
    }

    /// Writes a file by hand, and waits until the page is told.
    fn write(&self, name: &str, text: &str) {
        let before = self.page.revision();
        self.rig.folder.write(name, text);
        wait_until("the editor sees it", || self.page.revision() > before);
    }

    /// Fires again and again, until the game plays a tone for it.
    fn hears(&mut self, hertz: f64, fire: impl Fn(&Rig)) {
        wait_until("the game plays the tone", || {
            fire(&self.rig);
            self.rig.render(1.1).between(0.1, 0.9).amplitude(hertz) > 0.1
        });
    }
}

impl tagtone::Service for Game {
    fn fire(&self, event: &tagtone::Event) {
        self.rig.fire(event);
    }
}
