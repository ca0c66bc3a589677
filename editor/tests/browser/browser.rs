//! The page as its user has it: what it shows, a mouse and a keyboard.
//!
//! An element is named by a CSS selector and a part of its text. Only elements in view count.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use tagtone_tests::driver::Driver;

pub const BACKSPACE: &str = "\u{e003}";
pub const TAB: &str = "\u{e004}";
pub const ENTER: &str = "\u{e007}";
pub const ESCAPE: &str = "\u{e00c}";
pub const END: &str = "\u{e010}";
pub const LEFT: &str = "\u{e012}";
pub const UP: &str = "\u{e013}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";
pub const DELETE: &str = "\u{e017}";
const CONTROL: &str = "\u{e009}";

/// Leaves the elements in `found`. Text nodes are parted by spaces.
const FIND: &str = "
    const textOf = (node) => node.nodeType === Node.TEXT_NODE ? node.data
        : node.matches('input, select') ? node.value
        : [...node.childNodes].map(textOf).join(' ').replace(/\\s+/g, ' ').trim();
    const found = [...document.querySelectorAll(arguments[0])]
        .filter((each) => each.checkVisibility() && textOf(each).includes(arguments[1]));";

/// The middle of the first, once it is enabled, uncovered and at rest.
const LOCATE: &str = "
    const [element] = found;
    if (!element || element.disabled) return null;
    element.scrollIntoView({block: 'nearest'});
    const middle = () => {
        const box = element.getBoundingClientRect();
        return [Math.round(box.x + box.width / 2), Math.round(box.y + box.height / 2)];
    };
    const before = middle();
    return new Promise((done) => setTimeout(done, 50)).then(() =>
        `${before}` === `${middle()}` && element.contains(document.elementFromPoint(...before))
            ? before : null);";

/// Delays each change, so that a test which does not wait for one fails every time, not now and then.
const SLOW_SAVES: &str = "{
    const real = fetch;
    window.fetch = async (url, options) => {
        if (/^api.(edit|undo|redo|upload)/.test(url)) await new Promise((done) => setTimeout(done, 100));
        return real(url, options);
    };
}";

/// A save may move an element after it was located. A press beside `window.aim` reaches nothing.
const MISSES: &str = "
    for (const name of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'dblclick']) {
        addEventListener(name, (event) => {
            if (name === 'pointerdown' && window.aim) window.missed = !aim(event.target);
            if (!window.missed) return;
            event.stopImmediatePropagation();
            if (name !== 'pointerdown') event.preventDefault();
        }, true);
    }";

pub struct Browser(Driver);

impl Browser {
    pub fn start() -> Self {
        let browser = Self(Driver::start());
        browser.inject(SLOW_SAVES);
        browser.inject(MISSES);
        browser
    }

    /// Opens the editor, and waits until it has the catalog.
    pub fn open(&self, address: &str) {
        self.0.post("/url", json!({"url": address}));
        self.sees(".top .coverage", " of ");
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size = json!({"width": width, "height": height});
        self.0.post("/window/rect", size);
    }

    #[track_caller]
    pub fn run(&self, script: &str) -> Value {
        let call = json!({"script": script, "args": []});
        self.0.post("/execute/sync", call)
    }

    #[track_caller]
    fn with_found(&self, selector: &str, text: &str, script: &str) -> Value {
        let call = json!({"script": format!("{FIND}{script}"), "args": [selector, text]});
        self.0.post("/execute/sync", call)
    }

    /// The limit is against hangs, and is no measure of speed.
    #[track_caller]
    pub fn until<T>(&self, what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
        let since = Instant::now();
        loop {
            if let Some(result) = attempt() {
                return result;
            }
            if since.elapsed() > Duration::from_secs(60) {
                let (page, errors) = (self.texts("body > *").join("\n"), self.errors());
                panic!("gave up waiting for {what}. The page has:\n{page}\n{errors:#?}");
            }
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// The texts of the elements, from the top of the page down.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let script = "const top = (each) => each.getBoundingClientRect().top;
            return found.sort((a, b) => top(a) - top(b)).map(textOf)";
        serde_json::from_value(self.with_found(selector, "", script)).unwrap()
    }

    /// Waits for an element, and gives its whole text.
    #[track_caller]
    pub fn sees(&self, selector: &str, text: &str) -> String {
        self.until(&format!("{selector} with {text:?}"), || {
            let texts = self.with_found(selector, text, "return found.map(textOf)");
            texts[0].as_str().map(str::to_owned)
        })
    }

    /// Waits for an element, and after `action` until it is gone. Waiting only for its absence
    /// would pass at once with a wrong selector or text.
    #[track_caller]
    pub fn loses<T>(&self, selector: &str, text: &str, action: impl FnOnce() -> T) -> T {
        self.sees(selector, text);
        let result = action();
        self.until(&format!("no {selector} with {text:?}"), || {
            (self.with_found(selector, text, "return found.length") == 0).then_some(())
        });
        result
    }

    #[track_caller]
    pub fn locate(&self, selector: &str, text: &str) -> [i64; 2] {
        self.until(&format!("{selector} with {text:?} to point at"), || {
            serde_json::from_value(self.with_found(selector, text, LOCATE)).unwrap()
        })
    }

    /// Presses the button at the first place of each stroke, and releases it at the last.
    pub fn strokes(&self, strokes: &[&[[i64; 2]]]) {
        self.paced_strokes(strokes, 0);
    }

    /// With time at each place for the page to save.
    pub fn slow_stroke(&self, stroke: &[[i64; 2]]) {
        self.paced_strokes(&[stroke], 250);
    }

    fn paced_strokes(&self, strokes: &[&[[i64; 2]]], milliseconds: u32) {
        let to = |[x, y]: &[i64; 2]| json!({"type": "pointerMove", "x": x, "y": y, "duration": milliseconds});
        let mut actions = Vec::new();
        for stroke in strokes {
            actions.extend([to(&stroke[0]), json!({"type": "pointerDown", "button": 0})]);
            actions.extend(stroke[1..].iter().map(to));
            actions.push(json!({"type": "pointerUp", "button": 0}));
        }
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": actions});
        self.0.post("/actions", json!({"actions": [mouse]}));
    }

    #[track_caller]
    pub fn click(&self, selector: &str, text: &str) {
        let aim = format!(
            "window.aim = (target) => {{ {FIND} return found.some((each) => each.contains(target)); }}"
        );
        self.until(&format!("a click on {selector} with {text:?}"), || {
            self.with_found(selector, text, &aim);
            self.strokes(&[&[self.locate(selector, text)]]);
            let missed =
                "const { missed } = window; window.aim = window.missed = null; return missed";
            (self.run(missed) != true).then_some(())
        });
    }

    fn press(&self, held: &[&str], keys: &str) {
        let act = |kind: &str, key: &str| json!({"type": kind, "value": key});
        let mut actions: Vec<_> = held.iter().map(|key| act("keyDown", key)).collect();
        for key in keys.chars().map(String::from) {
            actions.extend([act("keyDown", &key), act("keyUp", &key)]);
        }
        actions.extend(held.iter().map(|key| act("keyUp", key)));
        let keyboard = json!({"type": "key", "id": "keyboard", "actions": actions});
        self.0.post("/actions", json!({"actions": [keyboard]}));
    }

    /// Types wherever the focus is.
    pub fn keys(&self, keys: &[&str]) {
        self.press(&[], &keys.concat());
    }

    pub fn control(&self, key: &str) {
        self.press(&[CONTROL], key);
    }

    /// Types over what the focused field has, and presses Enter.
    pub fn retype(&self, text: &str) {
        self.control("a");
        self.keys(&[BACKSPACE, text, ENTER]);
    }

    /// Picks from a menu, whose open list a headless browser does not draw.
    #[track_caller]
    pub fn pick(&self, selector: &str, option: &str) {
        let script = format!(
            "const option = [...found[0]?.options ?? []].find((each) => each.text === {option:?});
            if (!option) return false;
            option.selected = true;
            return found[0].dispatchEvent(new Event('change'));"
        );
        self.until(&format!("{option} in {selector}"), || {
            (self.with_found(selector, "", &script) == true).then_some(())
        });
    }

    /// The values of an attribute.
    pub fn attributes(&self, selector: &str, name: &str) -> Vec<String> {
        let script = format!("return found.map((each) => each.getAttribute({name:?}))");
        serde_json::from_value(self.with_found(selector, "", &script)).unwrap()
    }

    /// Runs a script in each page that is opened from now on, before the page's own.
    pub fn inject(&self, script: &str) {
        let call =
            json!({"cmd": "Page.addScriptToEvaluateOnNewDocument", "params": {"source": script}});
        self.0.post("/goog/cdp/execute", call);
    }

    /// Holds back the requests to a route that the page makes `meanwhile`, as a busy game would.
    pub fn holding(&self, route: &str, meanwhile: impl FnOnce()) {
        self.run(&format!(
            "const [real, gate] = [fetch, new Promise((open) => (window.release = open))];
            window.fetch = async (url, options) => (url === 'api/{route}' && (await gate), real(url, options));",
        ));
        meanwhile();
        self.run("release()");
    }

    /// Opens the editor in another tab, and closes that after `meanwhile`.
    pub fn in_another_tab(&self, address: &str, meanwhile: impl FnOnce()) {
        let first = self.0.ask("GET", "/window");
        let other = self.0.post("/window/new", json!({"type": "tab"}));
        self.0.post("/window", json!({"handle": other["handle"]}));
        self.open(address);
        meanwhile();
        self.0.ask("DELETE", "/window");
        self.0.post("/window", json!({"handle": first}));
    }

    /// Drags files and folders in from outside the browser.
    pub fn drop_files(&self, files: &[PathBuf]) {
        let [x, y] = self.locate(".views", "");
        let data = json!({"items": [], "files": files, "dragOperationsMask": 1});
        for kind in ["dragEnter", "dragOver", "drop"] {
            let params = json!({"type": kind, "x": x, "y": y, "data": data});
            let call = json!({"cmd": "Input.dispatchDragEvent", "params": params});
            self.0.post("/goog/cdp/execute", call);
        }
    }

    /// Keeps the page's scripts from running, with an alert, while `meanwhile` does.
    pub fn stalled(&self, meanwhile: impl FnOnce()) {
        self.run("alert()");
        meanwhile();
        self.0.post("/alert/accept", json!({}));
    }

    /// Exceptions and breaches of the content policy. A refused request is no fault of the page.
    pub fn errors(&self) -> Vec<String> {
        let log = self.0.post("/se/log", json!({"type": "browser"}));
        let entries = log.as_array().unwrap().iter();
        entries
            .filter(|entry| entry["source"] != "network")
            .map(|entry| entry["message"].to_string())
            .collect()
    }
}
