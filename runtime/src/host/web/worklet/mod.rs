//! The worklet's side: it waits for the catalog, and then plays. On the browser's audio thread, which
//! here also runs the engine, and so allocates.

mod budget;
mod exports;
mod hush;
mod playing;
mod post;
mod proxies;

use std::collections::VecDeque;

use log::Level;
use playing::Playing;

use super::protocol::{self, News, Order, Plan};
use crate::assets::files::fetched;
use crate::catalog::{CatalogSource, Recipe};
use crate::diagnostic::Error;
use crate::sys::browser::Parcel;
use crate::units::{Rate, Seconds};

/// A message with a large clip or mesh takes longer to read than a buffer lasts.
const LONG_MESSAGE: usize = 4 << 20;

#[derive(Default)]
enum Stage {
    #[default]
    New,
    Fetching(Box<Plan>, Recipe, Rate),
    Playing(Box<Playing>),
    Closed,
}

#[derive(Default)]
struct Worklet {
    stage: Stage,
    /// Orders, each with the file that came beside it.
    messages: VecDeque<(Parcel, Option<Parcel>)>,
}

impl Worklet {
    fn receive(&mut self, orders: Parcel, file: Option<Parcel>) {
        self.messages.push_back((orders, file));
        self.read_messages();
        if !self.messages.is_empty() {
            post::tell(News::Busy);
        }
    }

    fn read_messages(&mut self) {
        while let Some((orders, _)) = self.messages.front() {
            if let Stage::Playing(playing) = &self.stage
                && orders.len() >= LONG_MESSAGE
                && !playing.hush().ask()
            {
                return;
            }
            if let Some((orders, file)) = self.messages.pop_front() {
                self.obey(&orders.to_vec(), file);
            }
        }
    }

    fn obey(&mut self, orders: &[u8], mut file: Option<Parcel>) {
        let mut orders = protocol::read(orders);
        while let Some(order) = orders.next() {
            match (order, &mut self.stage) {
                (Order::Start(plan, rate), _) => {
                    let source = CatalogSource(plan.catalog.clone());
                    match Recipe::new(source, plan.weights.iter().copied().collect()) {
                        Ok(mut recipe) => {
                            recipe.packs.clone_from(&plan.packs);
                            self.stage = Stage::Fetching(plan, recipe, rate);
                        }
                        Err(error) => self.give_up(&error),
                    }
                }
                (Order::Fetched(address, failure), _) => {
                    let fetched = failure.map_or_else(|| Ok(file.take().unwrap_or_default()), Err);
                    fetched::deliver(address, fetched);
                }
                (order, Stage::Playing(playing)) => playing.take(order, &mut orders),
                _ => {}
            }
        }
        if let Stage::Fetching(plan, recipe, rate) = &self.stage
            && recipe.request()
        {
            match Playing::start(plan, recipe, *rate) {
                Ok(playing) => {
                    self.stage = Stage::Playing(Box::new(playing));
                    post::tell(News::Ready);
                }
                Err(error) => self.give_up(&error),
            }
        }
    }

    fn give_up(&mut self, error: &Error) {
        let message = format!("the catalog did not load, so the game runs silent\n{error}");
        post::tell(News::Log(Level::Warn, message));
        self.close();
    }

    fn close(&mut self) {
        self.stage = Stage::Closed;
        post::tell(News::Closed);
    }

    /// Gives the channels one after another, or none for silence. `time` is the browser's.
    fn render(&mut self, frames: usize, time: Seconds) -> Option<&[f32]> {
        self.read_messages();
        if matches!(&self.stage, Stage::Playing(playing) if playing.has_finished()) {
            self.close();
        }
        match &mut self.stage {
            Stage::Playing(playing) => Some(playing.render(frames, time)),
            _ => None,
        }
    }
}
