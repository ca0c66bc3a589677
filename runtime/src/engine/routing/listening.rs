//! What the player listens on, and what the mixer needs for that.

use std::sync::Arc;

use crate::effect::Setup;
use crate::effect::stage::downmix::LAYOUT;
use crate::limits;
use crate::mixer::{Binaural, Change, Message, NodeId, Outbox};
use crate::spatial::{Head, Layout};
use crate::sys::{feature, log};
use crate::units::Rate;

#[derive(Default)]
pub(super) struct Listening {
    pub chosen: Layout,
    /// What that comes to on this output.
    pub layout: Layout,
    head: Option<Arc<Head>>,
    /// The rate for which the mixer has the head's filters.
    filtered: Option<Rate>,
    has_warned: bool,
}

impl Listening {
    pub fn new(head: Option<Arc<Head>>) -> Self {
        Self {
            head,
            ..Self::default()
        }
    }

    /// After a change of the choice, or of the output.
    pub fn follow(&mut self, setup: &Setup, outbox: &mut Outbox) {
        let lacks_head =
            self.chosen == Layout::Headphones && !self.prepare_head(setup.rate, outbox);
        self.layout = match self.chosen {
            Layout::Device => Layout::of(setup.speakers),
            _ if lacks_head => Layout::Stereo,
            chosen => chosen,
        };
        let change = Change::Stage {
            param: LAYOUT,
            value: (self.layout as u8).into(),
        };
        outbox.push(Message::Node(NodeId::OUTPUT, change));
    }

    /// Returns whether it can play.
    fn prepare_head(&mut self, rate: Rate, outbox: &mut Outbox) -> bool {
        let cause = match &self.head {
            None => feature::needs("hrtf"),
            Some(_) if rate.get() > limits::HRTF_RATE => {
                format!("works up to {} frames a second", limits::HRTF_RATE)
            }
            Some(head) => {
                if self.filtered.replace(rate) != Some(rate) {
                    outbox.push(Message::Binaural(Binaural::new(head, rate)));
                }
                return true;
            }
        };
        if !std::mem::replace(&mut self.has_warned, true) {
            log::warn(format_args!(
                "headphones get plain stereo, because the HRTF {cause}"
            ));
        }
        false
    }
}
