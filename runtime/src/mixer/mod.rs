//! The mixer. It runs on the audio thread, where nothing allocates, frees, locks, logs or panics,
//! and knows voices and nodes, not tags or files.
//!
//! Voices are mixed in whole blocks, a little ahead of the output, into the inputs of the graph. The
//! graph runs on just the frames that are read. The output does not depend on the sizes of the reads.

mod clock;
mod gate;
mod gauges;
mod graph;
mod link;
mod message;
mod source;
#[cfg(test)]
pub(crate) mod tests;
mod voice;

use std::sync::Arc;
use std::sync::atomic::Ordering;

use clock::Clock;
use gate::Gate;
pub(crate) use gauges::Gauges;
#[cfg(feature = "tools")]
pub(crate) use graph::Tap;
pub(crate) use graph::{
    Binaural, ChainEdit, Change, Insert, InsertState, Meter, Node, NodeId, Rewiring, Schedule, Send,
};
use graph::{Graph, WINDOW};
pub(crate) use link::{Link, Outbox};
pub(crate) use message::{Message, Reply};
use rtrb::{Consumer, Producer, RingBuffer};
pub use source::Generator;
pub(crate) use source::{
    ClipSource, Edge, End, Home, InputReader, LiveSource, Resting, Running, Source, StreamSource,
    TrackSource,
};
pub(crate) use voice::{Entry, Inputs, Placement, SendGains, Slot, Slots, Start};
use voice::{MixerVoice, Pool};

use crate::dsp::BLOCK;
use crate::effect::Setup;
use crate::effect::stage::Stage;
use crate::effect::stage::limiter::{CEILING, Limiter};
use crate::spatial::Speakers;
use crate::units::{Frames, Rate, Seconds};

/// Messages, or replies, on their way.
const RING: usize = 4096;

pub(crate) struct Mixer {
    messages: Consumer<Message>,
    replies: Producer<Reply>,
    gauges: Arc<Gauges>,
    clock: Clock,
    speakers: Speakers,
    /// Of the output. With one, that gets the mean of the mix's two.
    channels: usize,
    voices: Pool,
    graph: Graph,
    limiter: Limiter,
    gate: Gate,
    /// The place in the graph's window of the next frame that is output.
    cursor: usize,
}

impl Mixer {
    /// The mixer, and the engine's end of it.
    pub fn new(setup: Setup) -> (Box<Self>, Link) {
        let ((to_mixer, messages), (replies, from_mixer)) =
            (RingBuffer::new(RING), RingBuffer::new(RING));
        let mixer = Self {
            messages,
            replies,
            gauges: Arc::default(),
            clock: Clock::new(setup.rate),
            speakers: setup.speakers,
            channels: setup.channels(),
            voices: Pool::new(setup),
            graph: Graph::new(&setup),
            limiter: Limiter::new(setup.rate),
            gate: Gate::OPEN,
            cursor: WINDOW,
        };
        mixer.publish();
        let link = Link {
            messages: to_mixer,
            replies: from_mixer,
            gauges: mixer.gauges.clone(),
            is_behind: false,
        };
        (Box::new(mixer), link)
    }

    pub fn rate(&self) -> Rate {
        self.clock.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    /// Has a stereo mix give one channel.
    pub fn make_mono(&mut self) {
        self.channels = 1;
    }

    /// The time of the next frame that is output.
    pub fn now(&self) -> Seconds {
        self.clock.now()
    }

    pub fn gauges(&self) -> &Arc<Gauges> {
        &self.gauges
    }

    /// How many frames the voices have mixed that are not yet output.
    fn ahead(&self) -> usize {
        WINDOW - self.cursor
    }

    /// For a change of device, off the audio thread. The engine then makes the graph anew.
    #[cfg(feature = "card")]
    pub fn set_output(&mut self, rate: Rate, speakers: Speakers) {
        if (rate, speakers, speakers.channels()) == (self.clock.rate, self.speakers, self.channels)
        {
            return;
        }
        // What was mixed for the old one is dropped.
        while self.ahead() > 0 {
            self.output(&mut vec![0.0; self.ahead() * self.channels]);
        }
        self.clock.resume(Seconds::ZERO, rate);
        let setup = Setup { rate, speakers };
        self.voices.set_output(setup);
        if speakers != self.speakers {
            self.graph.set_output(&setup);
        }
        (self.speakers, self.channels) = (speakers, speakers.channels());
        self.limiter = Limiter::new(rate);
        self.publish();
    }

    /// Moves the clock on with nothing output. Only while it [is idle](Self::is_idle).
    pub fn skip(&mut self, time: Seconds) {
        self.clock.resume(time, self.clock.rate);
        self.limiter.settle();
        self.publish();
    }

    pub fn set_suspended(&mut self, is_suspended: bool) {
        (self.gate).set_suspended(is_suspended, self.holds_sound(), self.clock.rate);
        self.publish();
    }

    /// Fades all out for good, tails too, once the engine has gone.
    pub fn end_if_abandoned(&mut self) {
        if self.messages.is_abandoned() && self.messages.is_empty() && !self.is_standing() {
            self.set_suspended(true);
        }
    }

    /// Whether it is suspended and has faded out. It then outputs silence, and its clock stands.
    pub fn is_standing(&self) -> bool {
        self.gate.room() == 0
    }

    /// Whether nothing plays, and no message waits.
    pub fn is_idle(&self) -> bool {
        self.messages.is_empty() && !self.is_sounding()
    }

    fn is_sounding(&self) -> bool {
        !self.is_standing() && self.holds_sound()
    }

    /// Whether a voice or a tail is there, even if the clock stands.
    fn holds_sound(&self) -> bool {
        self.voices.playing() > 0 || !self.graph.is_drained(self.cursor)
    }

    /// Whether no tail rings, and the frames that are mixed but not yet output are silent.
    pub fn is_drained(&self) -> bool {
        self.is_standing() || self.graph.is_drained(self.cursor)
    }

    /// Takes the messages that have arrived, and returns whether it could take all.
    pub fn receive(&mut self) -> bool {
        let mut has_started = false;
        for _ in 0..self.messages.slots() {
            // Most are these, and moving one out of the ring would take longer than following it.
            if let Ok(Message::Place(slot, placement)) = self.messages.peek() {
                self.voices.place(*slot, placement);
                self.messages
                    .read_chunk(1)
                    .into_iter()
                    .for_each(|chunk| chunk.commit_all());
                continue;
            }
            // Any other message may have memory to hand back.
            let Some(Ok(message)) = (!self.replies.is_full()).then(|| self.messages.pop()) else {
                break;
            };
            has_started |= matches!(message, Message::Start(..));
            if let Some(reply) = self.handle(message) {
                let _ = self.replies.push(reply);
            }
        }
        if has_started {
            // A short sound may end, and the engine hear of it, before this is next published.
            self.gauges.is_sounding.store(true, Ordering::Relaxed);
            self.foresee();
        }
        // With the engine gone, nobody would ever stop a loop.
        if self.messages.is_abandoned() {
            self.voices.remove_all();
        }
        self.messages.is_empty()
    }

    fn handle(&mut self, message: Message) -> Option<Reply> {
        let ahead = self.ahead();
        match message {
            Message::Start(slot, mut start) => {
                let begin = |start| {
                    self.voices
                        .start(slot, start, &self.clock, ahead, &mut self.graph)
                };
                let slip = start.take().map(begin).unwrap_or_default();
                return Some(Reply::Started(slot, slip, start));
            }
            Message::Place(slot, placement) => self.voices.place(slot, &placement),
            Message::Sends(slot, gains) => self.voices.send(slot, &gains),
            Message::Fade(slot, fading) => self.voices.get(slot)?.fade(fading),
            Message::Move(slot, at) => self.voices.get(slot)?.move_onset(at, &self.clock, ahead),
            Message::Cut(slot, fall) => self.voices.get(slot)?.cut(fall),
            Message::Set(slot, param, value) => {
                if let Some(voice) = self.voices.get(slot) {
                    voice.set(&param, value);
                }
                return Some(Reply::Name(param));
            }
            Message::Remove(slot) => self.voices.get(slot).map(MixerVoice::remove)?,
            Message::Suspend(is_suspended) => self.set_suspended(is_suspended),
            Message::Grow(slots) => return Some(Reply::Slots(self.voices.grow(slots))),
            Message::Graph(schedule) => return Some(Reply::Graph(self.graph.replace(schedule))),
            Message::Binaural(binaural) => {
                self.graph.gather();
                return self.graph.binaural.replace(binaural).map(Reply::Binaural);
            }
            Message::Rewire(id, mut rewiring) => {
                self.graph.rewire(id, &mut rewiring);
                return Some(Reply::Rewired(rewiring));
            }
            Message::Node(id, change) => {
                let frame = self.clock.frame + ahead as Frames;
                self.graph.change(id, change, frame, self.clock.rate);
            }
        }
        None
    }

    /// Fills `out` with whole frames, their channels interleaved. It takes no messages.
    pub fn fill(&mut self, mut out: &mut [f32]) {
        while out.len() >= self.channels {
            if self.is_standing() {
                out.fill(0.0);
                break;
            }
            if self.needs_block() {
                self.mix_block();
            }
            let count = self.read(out);
            out = &mut out[count..];
        }
        self.publish();
    }

    /// Whether no frame can be read before the voices have mixed their next block.
    pub fn needs_block(&self) -> bool {
        self.ahead() <= self.limiter.look_ahead()
    }

    /// Only when [`Self::needs_block`].
    pub fn mix_block(&mut self) {
        self.graph.slide(self.cursor);
        self.cursor -= BLOCK;
        self.voices
            .mix_block(&mut self.graph, &mut self.replies, &self.gauges);
        let until = self.clock.now() + self.clock.rate.time_of(self.ahead() as Frames);
        let replies = &mut self.replies;
        (self.voices)
            .locate(|slot, played| replies.push(Reply::Located(slot, until, played)).is_ok());
        self.foresee();
    }

    /// After voices have been mixed.
    fn foresee(&mut self) {
        self.graph.gather();
        self.limiter
            .foresee(&self.graph.forecast(self.cursor, CEILING));
    }

    /// Outputs some of the frames that are ready and fit. Returns how many samples that is.
    pub fn read(&mut self, out: &mut [f32]) -> usize {
        let ready = self.ahead().saturating_sub(self.limiter.look_ahead());
        let count = (ready.min(self.gate.room()) * self.channels).min(out.len());
        self.output(&mut out[..count])
    }

    /// Runs the graph into `out`, up to the end of the present block.
    fn output(&mut self, out: &mut [f32]) -> usize {
        let count = (out.len() / self.channels).min(BLOCK - self.cursor % BLOCK);
        if count == 0 {
            return 0;
        }
        let (frames, is_metered) = (self.cursor..self.cursor + count, self.gauges.is_monitored());
        let mut channels = self
            .graph
            .run(frames, self.clock.frame, self.clock.rate, is_metered);
        self.limiter.process(&mut channels, self.cursor % BLOCK);
        self.gate.process(&mut channels, self.clock.rate);
        interleave(&channels, self.channels == 1, out);
        self.cursor += count;
        self.clock.frame += count as Frames;
        count * self.channels
    }

    pub fn publish(&self) {
        self.gauges
            .is_sounding
            .store(self.is_sounding(), Ordering::Relaxed);
        (self.gauges.is_standing).store(self.is_standing(), Ordering::Relaxed);
        self.gauges.set_speakers(self.speakers);
        self.gauges.set_clock(self.clock.now(), self.clock.rate);
    }
}

fn interleave(channels: &[&mut [f32]], is_mono: bool, out: &mut [f32]) {
    if is_mono && let [left, right] = channels {
        let means = left
            .iter()
            .zip(&**right)
            .map(|(left, right)| 0.5 * (left + right));
        return (out.iter_mut().zip(means)).for_each(|(out, mean)| *out = mean);
    }
    // With a count that it knows, the compiler vectorises this.
    if let [left, right] = channels {
        for ((out, left), right) in out.as_chunks_mut().0.iter_mut().zip(&**left).zip(&**right) {
            *out = [*left, *right];
        }
        return;
    }
    for (index, channel) in channels.iter().enumerate() {
        let places = out[index..].iter_mut().step_by(channels.len());
        places
            .zip(&**channel)
            .for_each(|(out, sample)| *out = *sample);
    }
}
