//! The mixer alone, at a rate at which a frame is a millisecond.

use super::*;
use crate::assets::media::{Clip, Depth, Region, Trim};
use crate::dsp::Fader;
use crate::effect::stage::Param;
use crate::effect::stage::echoes::{self, Echoes};
use crate::spatial::Pan;
use crate::spatial::Speakers::{Stereo, Surround51};
use crate::units::vector::Vector;
use crate::units::{Gain, Hertz, Speed};

/// As far from linear as can be, and the limiter's forecast does not know of it.
struct Square;

impl Stage for Square {
    fn set(&mut self, _: Param, _: f32) {}

    fn settle(&mut self) {}

    fn is_active(&self) -> bool {
        true
    }

    fn is_ringing(&self) -> bool {
        false
    }

    fn process(&mut self, channels: &mut [&mut [f32]], _: usize) {
        channels
            .iter_mut()
            .flat_map(|channel| &mut **channel)
            .for_each(|x| *x = 4.0 * x.powi(2));
    }
}

const BUS: NodeId = NodeId(1);

pub fn setup(rate: u32, speakers: Speakers) -> Setup {
    Setup {
        rate: Rate::new(rate).unwrap(),
        speakers,
    }
}

pub struct Desk {
    pub mixer: Box<Mixer>,
    pub link: Link,
    pub outbox: Outbox,
    voices: u32,
}

impl Desk {
    pub fn new(setup: Setup, effects: Vec<Box<dyn Stage>>) -> Self {
        let (mixer, link) = Mixer::new(setup);
        let schedule = Schedule {
            nodes: vec![
                None,
                Some(Node::new(setup.channels(), effects, &[NodeId::OUTPUT])),
            ],
            order: vec![BUS, NodeId::OUTPUT],
            returns: Vec::new(),
        };
        let outbox = [
            Message::Grow(Slots::new(8)),
            Message::Graph(Box::new(schedule)),
        ]
        .into();
        Self {
            mixer,
            link,
            outbox,
            voices: 0,
        }
    }

    /// A second of a steady level, from this frame on.
    fn start(&mut self, level: f32, frame: u32, leader: u32) {
        self.play(
            Clip::new(
                self.mixer.rate(),
                [vec![level; 1_000], Vec::new()],
                Depth::Float,
            ),
            frame,
            leader,
        );
    }

    pub fn play(&mut self, clip: Clip, frame: u32, leader: u32) {
        let clip = Arc::new(clip);
        let region = Region::new(Trim::default(), clip.format, false, Seconds::ZERO);
        let [at, leader] = [frame, leader].map(|frame| self.mixer.rate().time_of(frame.into()));
        let start = Start {
            source: Box::new(ClipSource::new(clip, region)),
            entry: Entry::Onset {
                at,
                leader: Some(leader),
            },
            placement: Placement {
                pan: Pan::default(),
                pace: 1.0,
                highpass: Hertz::LOWEST,
                gain: Gain(1.0),
                send: Gain(0.0),
                speed: Speed(1.0),
                lowpass: Hertz::OPEN,
                occlusion: Hertz::OPEN,
                inputs: Inputs {
                    bus: BUS,
                    send: BUS,
                },
            },
            sends: Default::default(),
            fader: Fader::FULL,
            may_use_stored_knots: true,
        };
        self.outbox
            .push(Message::Start(Slot(self.voices), Box::new(Some(start))));
        self.voices += 1;
    }

    fn render(&mut self, frames: usize) -> Vec<f32> {
        self.link.send([&mut self.outbox, &mut Outbox::new()]);
        self.mixer.receive();
        let mut samples = vec![f32::NAN; frames * self.mixer.channels];
        self.mixer.fill(&mut samples);
        samples
    }
}

#[test]
fn a_new_voice_goes_through_an_effect_together_with_the_others_from_its_first_frame() {
    let mut desk = Desk::new(setup(1_000, Stereo), vec![Box::new(Square)]);
    desk.start(0.125, 0, 0);
    assert_eq!(desk.render(100), [0.0625; 200]);
    desk.start(0.25, 100, 100);
    assert_eq!(desk.render(500), [0.5625; 1_000]);
}

#[test]
fn a_peak_that_no_forecast_showed_stays_within_full_scale() {
    let mut desk = Desk::new(setup(1_000, Stereo), vec![Box::new(Square)]);
    desk.start(0.9, 10, 10);
    assert!(
        desk.render(500)[20..]
            .iter()
            .all(|x| (0.97..1.0).contains(x))
    );
}

#[test]
fn a_voice_and_a_bus_have_any_number_of_channels() {
    let mut desk = Desk::new(setup(1_000, Surround51), Vec::new());
    desk.outbox.push(Message::Node(
        BUS,
        Change::Gain {
            to: NodeId::OUTPUT,
            gain: Gain(0.5),
        },
    ));
    desk.start(1.0, 0, 0);
    assert_eq!(desk.render(900), [0.5, 0.5, 0.0, 0.0, 0.0, 0.0].repeat(900));
}

#[test]
fn voices_that_come_late_slip_together_and_the_engine_is_told() {
    let mut desk = Desk::new(setup(1_000, Stereo), Vec::new());
    desk.render(40);
    desk.start(0.25, 30, 30);
    desk.start(0.5, 330, 30);
    let sound = desk.render(400);
    assert_eq!(sound, [&[0.25; 600][..], &[0.75; 200]].concat());
    let slips = std::iter::from_fn(|| desk.link.next_reply()).filter_map(|reply| match reply {
        Reply::Started(_, slip, _) => Some(slip),
        _ => None,
    });
    assert_eq!(slips.collect::<Vec<_>>(), [Seconds(0.01); 2]);
}

#[test]
fn the_limiter_eases_down_before_an_echo() {
    let setup = setup(48_000, Stereo);
    let mut echoes = Echoes::new(&setup);
    let tap = echoes::tap(Seconds(0.02), Gain(1.0), Vector([0.0, 0.0, -1.0]));
    (0..)
        .zip(tap)
        .for_each(|(param, value)| echoes.set(Param(param), value));
    let mut desk = Desk::new(setup, vec![Box::new(echoes)]);
    let mut samples = vec![0.5; 2_000];
    samples[1_000] = 4.0;
    desk.play(
        Clip::new(setup.rate, [samples, Vec::new()], Depth::Float),
        0,
        0,
    );
    let left = Vec::from_iter(desk.render(2_100).into_iter().step_by(2));
    let before = &left[1_800..1_960];
    assert!(left[1_960] > 0.97 && before[159] < 0.4 * before[0]);
    assert!(
        before
            .windows(2)
            .all(|pair| (pair[0] - pair[1]).abs() < 0.01)
    );
}

#[test]
fn messages_that_do_not_all_fit_wait_together() {
    let mut desk = Desk::new(setup(1_000, Stereo), Vec::new());
    desk.outbox
        .resize_with(RING - 1, || Message::Remove(Slot(7)));
    assert!(desk.link.send([&mut desk.outbox, &mut Outbox::new()]));
    desk.start(0.25, 0, 0);
    desk.start(0.5, 0, 0);
    assert_eq!([desk.render(1), desk.render(1)], [[0.0; 2], [0.75; 2]]);
}

#[test]
#[cfg(feature = "card")]
fn a_voice_plays_on_through_any_change_of_rate() {
    let rate = |hertz| crate::units::Rate::new(hertz).unwrap();
    for (file, to) in [
        (48_000, 16_000),
        (22_050, 8_000),
        (96_000, 8_000),
        (96_000, 192_000),
    ] {
        let mut desk = Desk::new(setup(48_000, Stereo), Vec::new());
        desk.play(
            Clip::new(rate(file), [vec![0.5; 96_000], Vec::new()], Depth::Float),
            0,
            0,
        );
        desk.render(1_000);
        desk.mixer.set_output(rate(to), Stereo);
        let samples = desk.render(1_000);
        assert!(
            samples.iter().all(|sample| (sample - 0.5).abs() < 1e-3),
            "{file} at {to}"
        );
    }
}
