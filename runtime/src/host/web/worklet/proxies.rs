//! The worklet's stand-ins for what the game holds on the page: handles, progresses, subscriptions
//! and inputs. They give the engine its commands, and the page its news.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Weak};

use super::post::tell;
use crate::assets::files::fetched::{self, Address};
use crate::assets::media::{Clip, Depth, InputRing, Supply};
use crate::command::{Backlog, Command, Handle, Progress, Received, Whereabouts};
use crate::host::web::protocol::{News, Number, Order};
use crate::notice::Subscription;
use crate::sys::lock::lock;
use crate::units::Seconds;

pub(super) struct Proxies {
    life: Weak<()>,
    sounds: BTreeMap<u64, Arc<Whereabouts>>,
    /// Each with the fraction that was told.
    progresses: Vec<(Number, Progress, f32)>,
    /// Each with the count of dropped notices that was told.
    subscriptions: Vec<(Number, Subscription, u64)>,
    inputs: BTreeMap<Number, Arc<InputRing>>,
}

impl Proxies {
    pub fn new(life: Weak<()>) -> Self {
        Self {
            life,
            sounds: BTreeMap::new(),
            progresses: Vec::new(),
            subscriptions: Vec::new(),
            inputs: BTreeMap::new(),
        }
    }

    fn progress(&mut self, number: Number) -> Progress {
        let progress = Progress::of(&self.life);
        self.progresses.push((number, progress.clone(), 0.0));
        progress
    }

    pub fn command(&mut self, order: Order, now: Seconds) -> Option<Command> {
        Some(match order {
            Order::Command(command) => command,
            Order::Play(event, number) => {
                let whereabouts = Some(self.sounds.entry(number).or_default().clone());
                Command::Play(
                    event,
                    Handle {
                        number,
                        whereabouts,
                    },
                )
            }
            Order::Sound(number, change) => {
                Command::Sound(number, change, self.sounds.get(&number).cloned())
            }
            Order::Packet(bytes, is_essential) => {
                Command::Packet(Received::new(&bytes, is_essential, &Backlog::default()))
            }
            Order::Level(name, number) => Command::Level(name, self.progress(number)),
            Order::Locale(change, number) => Command::Locale(change, self.progress(number)),
            Order::Preload(tags, number) => Command::Preload(tags, self.progress(number)),
            Order::Subscribe(tags, number) => {
                let subscription = Subscription::new(&tags);
                let inbox = subscription.0.clone();
                self.subscriptions.push((number, subscription, 0));
                Command::Subscribe(inbox)
            }
            Order::Clip(name, rate, planes) => {
                let clip = Arc::new(Clip::new(rate, planes, Depth::Float));
                Command::Supply(name, Ok(Supply::Clip(clip)))
            }
            Order::File(name, path) => {
                // What is at that address may have changed.
                fetched::forget(&Address::lone(&path.to_string_lossy()));
                Command::Supply(name.clone(), Ok(Supply::file(&name, &path)))
            }
            Order::Unsupplied(name, cause) => Command::Supply(name, Err(cause)),
            Order::Input {
                name,
                on,
                rate,
                is_stereo,
                number,
            } => {
                let ring = Arc::new(InputRing::new(rate, is_stereo));
                self.inputs.insert(number, ring.clone());
                Command::Supply(name, Ok(Supply::Input(on, ring)))
            }
            Order::CloseInput(number) => {
                self.inputs.remove(&number)?.close();
                Command::InputClosed
            }
            other => {
                self.follow(other, now);
                return None;
            }
        })
    }

    /// Takes an order that the engine need not hear of.
    fn follow(&mut self, order: Order, now: Seconds) {
        match order {
            Order::Abandon(number) => drop(self.sounds.remove(&number)),
            Order::Unsubscribe(number) => self.subscriptions.retain(|own| own.0 != number),
            Order::Push(number, frames, was_full) => {
                let Some(ring) = self.inputs.get(&number) else {
                    return;
                };
                // The page has kept to the room. Asking lets the frames pass while no voice reads them.
                ring.room(now);
                frames.into_iter().for_each(|frame| ring.write(frame));
                if was_full {
                    ring.note_refusal();
                }
            }
            _ => {}
        }
    }

    /// Whether the game may be waiting for news.
    pub fn is_followed(&self) -> bool {
        !(self.sounds.is_empty() && self.progresses.is_empty() && self.inputs.is_empty())
    }

    pub fn tell_notices(&mut self) {
        for (number, subscription, told) in &mut self.subscriptions {
            (subscription.drain()).for_each(|notice| tell(News::Notice(*number, notice)));
            let dropped = subscription.dropped();
            if dropped > *told {
                tell(News::NoticesDropped(
                    *number,
                    dropped - std::mem::replace(told, dropped),
                ));
            }
        }
    }

    pub fn tell_states(&mut self) {
        self.sounds.retain(|&number, whereabouts| {
            let is_done = whereabouts.is_done.load(Ordering::Acquire);
            tell(News::Sound(number, *lock(&whereabouts.timeline)));
            if is_done {
                tell(News::SoundDone(number));
            }
            !is_done
        });
        self.progresses.retain_mut(|(number, progress, told)| {
            if std::mem::replace(told, progress.fraction()) != *told {
                tell(News::Progress(*number, *told));
            }
            !progress.is_done()
        });
        self.inputs.retain(|&number, ring| {
            tell(match ring.is_closed() {
                true => News::InputClosed(number),
                false => News::Input(number, ring.played()),
            });
            !ring.is_closed()
        });
    }
}
