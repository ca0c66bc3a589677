//! Joins the segments of one Ogg stream into packets.

use std::collections::VecDeque;

use super::pages::{Page, Pages};
use crate::assets::media::decode::bytes::Bytes;

/// No more of a packet is kept. Only comments with pictures are this long.
const LONGEST: usize = 1 << 24;

pub(super) struct RawPacket {
    pub data: Vec<u8>,
    /// The page that it ends on, if no later packet does.
    pub closes: Option<Page>,
    /// Whether pages are missing before it.
    pub follows_loss: bool,
}

pub(super) struct RawPackets {
    pages: Pages,
    serial: u32,
    /// Of the page before.
    sequence: Option<u32>,
    /// Whether a page with sound has come.
    has_started: bool,
    has_lost: bool,
    /// The start of a packet that goes on on the next page.
    partial: Option<Vec<u8>>,
    ready: VecDeque<RawPacket>,
}

impl RawPackets {
    /// The packets that start on the page at `at`, or after it.
    pub fn new(bytes: Bytes, at: u64, serial: u32) -> Self {
        Self {
            pages: Pages::new(bytes, at),
            serial,
            sequence: None,
            has_started: false,
            has_lost: false,
            partial: None,
            ready: VecDeque::new(),
        }
    }

    fn read_page(&mut self) -> Option<()> {
        let page = std::iter::from_fn(|| self.pages.next_intact())
            .find(|page| page.serial == self.serial)?;
        let before = self.sequence.replace(page.sequence);
        if before.is_some_and(|before| before.wrapping_add(1) != page.sequence) {
            self.partial = None;
            // A recording of a broadcast has the headers, and then the pages from when it began.
            self.has_lost |= self.has_started || self.pages.has_skipped;
        }
        self.has_started |= page.granule.is_some();
        let (sizes, mut rest) = page.content(&mut self.pages.bytes)?;
        // None while a packet goes by whose start was not read.
        let mut packet = match page.is_continued {
            true => self.partial.take(),
            false => Some(Vec::new()),
        };
        for &size in sizes {
            let segment = rest.split_off(..usize::from(size))?;
            if let Some(packet) = packet.as_mut().filter(|packet| packet.len() < LONGEST) {
                packet.extend_from_slice(segment);
            }
            if size < 255
                && let Some(data) = packet.replace(Vec::new())
            {
                self.ready.push_back(RawPacket {
                    data,
                    closes: None,
                    follows_loss: std::mem::take(&mut self.has_lost),
                });
            }
        }
        self.partial = packet;
        if let Some(last) = self.ready.back_mut() {
            last.closes = Some(page);
        }
        Some(())
    }
}

impl Iterator for RawPackets {
    type Item = RawPacket;

    fn next(&mut self) -> Option<RawPacket> {
        while self.ready.is_empty() {
            self.read_page()?;
        }
        self.ready.pop_front()
    }
}
