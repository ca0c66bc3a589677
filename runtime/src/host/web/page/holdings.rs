//! What the game holds on the page: handles, progresses, subscriptions and inputs. Each has a number, by
//! which the worklet's news find it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::media::{InputRing, Supply};
use crate::command::{Command, Handle, Progress};
use crate::host::web::protocol::{News, Number, Order};
use crate::notice::Inbox;
use crate::sys::lock::lock;

struct Input {
    ring: Arc<InputRing>,
    /// How many of its frames, and of its refusals, the worklet has been told of.
    sent: u64,
    refusals: u64,
}

#[derive(Default)]
pub(super) struct Holdings {
    last_number: Number,
    sounds: BTreeMap<u64, Handle>,
    progresses: BTreeMap<Number, Progress>,
    inboxes: BTreeMap<Number, Arc<Inbox>>,
    inputs: BTreeMap<Number, Input>,
}

impl Holdings {
    fn number(&mut self) -> Number {
        self.last_number = self.last_number.wrapping_add(1);
        self.last_number
    }

    fn keep(&mut self, progress: Progress) -> Number {
        let number = self.number();
        self.progresses.insert(number, progress);
        number
    }

    pub fn order(&mut self, command: Command) -> Option<Order> {
        Some(match command {
            Command::Play(event, handle) => {
                let number = handle.number;
                self.sounds.insert(number, handle);
                Order::Play(event, number)
            }
            Command::Sound(number, change, _) => Order::Sound(number, change),
            Command::Packet(packet) => Order::Packet(packet.bytes().into(), packet.is_essential),
            Command::Level(name, progress) => Order::Level(name, self.keep(progress)),
            Command::Locale(change, progress) => Order::Locale(change, self.keep(progress)),
            Command::Preload(tags, progress) => Order::Preload(tags, self.keep(progress)),
            Command::Subscribe(inbox) => {
                let (number, tags) = (self.number(), inbox.tags.to_vec());
                self.inboxes.insert(number, inbox);
                Order::Subscribe(tags, number)
            }
            Command::Supply(name, supply) => self.supply(name, supply),
            Command::Release(_) => Order::Release,
            // `changes` finds a closed input, after its last frames.
            Command::InputClosed | Command::Reloaded(_) => return None,
            command => Order::Command(command),
        })
    }

    fn supply(&mut self, name: Arc<str>, supply: Result<Supply, String>) -> Order {
        match supply {
            Ok(Supply::Clip(clip)) => {
                let plane = |channel| {
                    let is_there = channel == 0 || clip.format.is_stereo;
                    let mut plane = vec![0.0; clip.format.frames as usize * usize::from(is_there)];
                    clip.copy(channel, 0, &mut plane);
                    plane
                };
                Order::Clip(name, clip.format.rate, [0, 1].map(plane))
            }
            Ok(Supply::File(file)) => Order::File(name, file.path.clone().into()),
            Ok(Supply::Input(on, ring)) => {
                // Its room follows the worklet's ring, and not the clock.
                ring.add_reader();
                let (number, format) = (self.number(), ring.format);
                self.inputs.insert(
                    number,
                    Input {
                        ring,
                        sent: 0,
                        refusals: 0,
                    },
                );
                Order::Input {
                    name,
                    on,
                    rate: format.rate,
                    is_stereo: format.is_stereo,
                    number,
                }
            }
            Err(cause) => Order::Unsupplied(name, cause),
        }
    }

    /// Gives the orders for what the game has pushed or dropped since the last call.
    pub fn changes(&mut self, mut give: impl FnMut(Order)) {
        for (number, _) in self
            .sounds
            .extract_if(.., |_, handle| handle.is_abandoned())
        {
            give(Order::Abandon(number));
        }
        for (number, _) in self
            .inboxes
            .extract_if(.., |_, inbox| Arc::strong_count(inbox) == 1)
        {
            give(Order::Unsubscribe(number));
        }
        self.inputs.retain(
            |&number,
             Input {
                 ring,
                 sent,
                 refusals,
             }| {
                let frames = std::mem::replace(sent, ring.written())..*sent;
                let was_full = std::mem::replace(refusals, ring.refusals()) != *refusals;
                if was_full || !frames.is_empty() {
                    give(Order::Push(
                        number,
                        frames.map(|frame| ring.read(frame)).collect(),
                        was_full,
                    ));
                }
                if ring.is_closed() {
                    give(Order::CloseInput(number));
                }
                !ring.is_closed()
            },
        );
    }

    /// None if it is of nothing that the game still holds.
    pub fn take(&mut self, news: News) -> Option<()> {
        match news {
            News::Sound(number, timeline) => {
                *lock(&self.sounds.get(&number)?.whereabouts.as_ref()?.timeline) = timeline;
            }
            News::SoundDone(number) => drop(self.sounds.remove(&number)),
            News::Progress(number, fraction) => {
                self.progresses.get(&number)?.raise(fraction);
                if fraction == 1.0 {
                    self.progresses.remove(&number);
                }
            }
            News::Notice(number, notice) => self.inboxes.get(&number)?.offer(|| notice),
            News::NoticesDropped(number, count) => self.inboxes.get(&number)?.note_dropped(count),
            News::Input(number, played) => self.inputs.get(&number)?.ring.note_played(played),
            News::InputClosed(number) => self.inputs.remove(&number)?.ring.close(),
            _ => return None,
        }
        Some(())
    }
}
