//! The page's side, on the browser's main thread. The game's commands wait in the usual queue, and go to
//! the worklet together when the game's code returns to the browser.

mod api;
mod device;
mod fetch;
mod holdings;
mod mirror;
mod permit;
mod readings;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use api::{AudioWorkletNode, Timer};
use device::Device;
use holdings::Holdings;
use js_sys::{Array, Uint8Array};
use mirror::Mirror;
use permit::{Permit, STARTING};
pub(crate) use readings::Readings;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

use super::protocol::{self, Latency, News, Order, Plan};
use super::wire::Wire;
use crate::assets::files::fetched::Address;
use crate::command::{Command, Queue};
use crate::engine::Views;
use crate::sys::lock::lock;
use crate::sys::log;
use crate::sys::time::Instant;

/// One-shots that were fired during a start-up which took longer are dropped, or all would sound at once.
const STALE: Duration = Duration::from_secs(1);

thread_local! {
    /// Those that are open. Nothing else owns one.
    static PAGES: RefCell<Vec<Rc<RefCell<Page>>>> = const { RefCell::new(Vec::new()) };
    static FLUSH_ALL: JsValue = Closure::<dyn Fn()>::new(|| {
        for page in PAGES.with_borrow(Vec::clone) {
            Link(Rc::downgrade(&page)).call(Page::flush);
        }
    })
    .into_js_value();
}

/// A page, as the browser's callbacks hold it.
#[derive(Clone)]
struct Link(std::rc::Weak<RefCell<Page>>);

impl Link {
    fn call(&self, call: impl FnOnce(&mut Page)) {
        let Some(page) = self.0.upgrade() else { return };
        call(&mut page.borrow_mut());
        if page.borrow().stage == Stage::Closed {
            PAGES.with_borrow_mut(|pages| pages.retain(|open| !Rc::ptr_eq(open, &page)));
        }
    }

    fn listener(&self, call: fn(&mut Page, JsValue)) -> JsValue {
        let link = self.clone();
        Closure::<dyn Fn(JsValue)>::new(move |event| link.call(|page| call(page, event)))
            .into_js_value()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting(Instant),
    Playing,
    Closed,
}

/// What the worklet was last told.
#[derive(Default, PartialEq)]
struct Told {
    is_suspended: bool,
    is_monitored: bool,
    latency: Latency,
}

struct Page {
    link: Link,
    stage: Stage,
    queue: Arc<Queue>,
    device: Device,
    node: Option<AudioWorkletNode>,
    permit: Permit,
    /// Looks again once a device that was to start has had its time.
    check: Option<Timer>,
    told: Told,
    /// The next message.
    orders: Vec<u8>,
    holdings: Holdings,
    readings: Readings,
    mirror: Arc<Mutex<Mirror>>,
    has_slow_file: Rc<Cell<bool>>,
    life: Arc<()>,
}

/// Returns at once, with the debug views and what tells whether the engine is still there. If there can be
/// no sound, that is a warning, and the engine is closed.
pub(crate) fn start(
    plan: Plan,
    buffer: Duration,
    queue: Arc<Queue>,
    readings: Readings,
) -> (Weak<Mutex<dyn Views>>, Weak<()>) {
    let device = match Device::open(buffer) {
        Ok(device) => device,
        Err(cause) => {
            warn_of_silence(&cause);
            queue.close_with(Command::Close);
            return (Weak::<Mutex<Mirror>>::new(), Weak::new());
        }
    };
    readings.gauges.go_live();
    let page = Rc::new_cyclic(|link| {
        RefCell::new(Page {
            link: Link(link.clone()),
            stage: Stage::Starting(Instant::now()),
            mirror: Arc::new(Mutex::new(Mirror::new(queue.clone()))),
            queue,
            device,
            node: None,
            permit: Permit::default(),
            check: None,
            told: Told::default(),
            orders: Vec::new(),
            holdings: Holdings::default(),
            readings,
            has_slow_file: Rc::default(),
            life: Arc::default(),
        })
    });
    PAGES.with_borrow_mut(|pages| pages.push(page.clone()));
    let mut page = page.borrow_mut();
    page.begin(plan);
    (
        Arc::downgrade(&page.mirror) as _,
        Arc::downgrade(&page.life),
    )
}

fn warn_of_silence(cause: &str) {
    log::warn(format_args!("the game runs silent, because {cause}"));
}

impl Page {
    fn begin(&mut self, plan: Plan) {
        self.permit.try_for(&self.device, false);
        let on_gesture = self.link.listener(|page, _| {
            page.permit.try_for(&page.device, true);
            page.flush();
        });
        (self.device).listen(on_gesture, &self.link.listener(|page, _| page.flush()));
        let (link, node) = (self.link.clone(), self.device.start_worklet());
        spawn_local(async move {
            let node = node.await;
            link.call(|page| match node {
                Ok(node) => page.connect(node, plan),
                Err(cause) => page.fail(&cause),
            });
        });
    }

    fn connect(&mut self, node: AudioWorkletNode, plan: Plan) {
        node.port()
            .set_onmessage(&self.link.listener(|page, event| {
                let message = Uint8Array::from(api::property(&event, &["data"])).to_vec();
                protocol::read(&message).for_each(|news| page.take(news));
            }));
        node.set_onprocessorerror(&self.link.listener(|page, event| {
            let message = api::text_of(&api::property(&event, &["message"]));
            page.fail(&format!("its AudioWorklet has failed: {message}"));
        }));
        self.node = Some(node);
        Order::Start(Box::new(plan), self.device.rate()).put(&mut self.orders);
        self.post(None);
    }

    fn fail(&mut self, cause: &str) {
        warn_of_silence(cause);
        self.stage = Stage::Closed;
    }

    fn take(&mut self, news: News) {
        match news {
            News::Log(level, message) => log::report(level, message),
            News::Fetch(address) => self.fetch(address),
            News::Ready => {
                let is_stale = matches!(self.stage, Stage::Starting(at) if at.elapsed() > STALE);
                self.stage = Stage::Playing;
                self.take_commands(is_stale);
                self.flush();
            }
            News::Busy => self.flush(),
            News::Closed => self.stage = Stage::Closed,
            News::State(state) => {
                self.readings.take(&state, &self.device);
                self.device.set_speakers(state.speakers);
                self.permit.note_mixer(state.is_standing, &self.device);
            }
            News::Voices(voices) => lock(&self.mirror).voices = voices,
            News::Shapes(shapes) => lock(&self.mirror).shapes = shapes,
            News::Buses(buses) => lock(&self.mirror).buses = buses,
            News::Geometry(version, triangles) => {
                lock(&self.mirror).geometry = (version, triangles)
            }
            news => _ = self.holdings.take(news),
        }
    }

    fn fetch(&self, address: Address) {
        let (link, has_warned) = (self.link.clone(), self.has_slow_file.clone());
        spawn_local(async move {
            let (file, failure) = match fetch::fetch(&address, has_warned).await {
                Ok(file) => (Some(file), None),
                Err(failure) => (None, Some(failure)),
            };
            link.call(|page| {
                Order::Fetched(address, failure).put(&mut page.orders);
                page.post(file);
            });
        });
    }

    /// Sends all that has changed.
    fn flush(&mut self) {
        if self.stage != Stage::Playing {
            return;
        }
        self.queue
            .wake_with(|| FLUSH_ALL.with(api::queue_microtask));
        self.permit.try_for(&self.device, false);
        self.take_commands(false);
        self.holdings.changes(|order| order.put(&mut self.orders));
        let (latency, is_monitored) = (self.device.latency(), self.readings.gauges.is_monitored());
        if std::mem::replace(&mut self.told.latency, latency) != latency {
            Order::Latency(latency).put(&mut self.orders);
        }
        if std::mem::replace(&mut self.told.is_monitored, is_monitored) != is_monitored {
            Order::Monitored(is_monitored).put(&mut self.orders);
        }
        for view in lock(&self.mirror).wanted.drain(..) {
            Order::Show(view).put(&mut self.orders);
        }
        self.post(None);

        let (is_running, is_given) = (self.device.is_running(), self.permit.is_given(&self.device));
        if self.queue.is_closed() && !is_given {
            // Nothing could ring out.
            self.stage = Stage::Closed;
        } else if is_given && !is_running {
            let link = self.link.clone();
            self.check = Some(Timer::new(STARTING.as_millis() as u32, move || {
                link.call(Page::flush)
            }));
        }
    }

    /// With `is_stale`, they are applied as if suspended, which drops the one-shots.
    fn take_commands(&mut self, is_stale: bool) {
        self.tell_suspension(is_stale);
        let mut open_group = None;
        self.queue.clone().drain(|command, group| {
            if std::mem::replace(&mut open_group, group) != group && group.is_some() {
                Order::Together.put(&mut self.orders);
            }
            match command {
                Command::Suspend(is_suspended) => {
                    self.permit.set_suspended(is_suspended, &self.device);
                    return self.tell_suspension(is_stale);
                }
                Command::Layout(layout) => {
                    Order::Speakers(self.device.speakers_for(layout)).put(&mut self.orders);
                }
                _ => {}
            }
            if let Some(order) = self.holdings.order(command) {
                order.put(&mut self.orders);
            }
        });
    }

    fn tell_suspension(&mut self, is_forced: bool) {
        let is_suspended = is_forced || self.permit.is_suspended(&self.device);
        if std::mem::replace(&mut self.told.is_suspended, is_suspended) != is_suspended {
            Order::Command(Command::Suspend(is_suspended)).put(&mut self.orders);
        }
    }

    /// `file` is an `ArrayBuffer`, which moves to the worklet with no copy.
    fn post(&mut self, file: Option<JsValue>) {
        if !self.device.is_running() {
            Order::Work.put(&mut self.orders);
        }
        if let Some(node) = self.node.as_ref().filter(|_| !self.orders.is_empty()) {
            let message = Array::of1(&Uint8Array::from(&self.orders[..]).buffer());
            file.iter().for_each(|file| _ = message.push(file));
            node.port().post_message(&message, &message);
            self.orders.clear();
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.queue.close_with(Command::Close);
        self.queue.drain(|command, _| self.queue.discard(command));
        self.readings.close();
    }
}
