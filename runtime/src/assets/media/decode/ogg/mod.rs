//! Splits an Ogg into parts: of each link in its chain, the first stream that plays. Links may share
//! a serial number, so only a look at every page's header finds them all.
//!
//! symphonia 0.6 drops pages that state no granule position, takes the last one for the length, and
//! never returns from a seek among several streams.

mod headers;
mod packets;
mod pages;
mod stream;

use std::collections::BTreeSet;

use self::headers::Sound;
use self::pages::Pages;
use self::stream::Index;
use super::bytes::Bytes;
use super::part::{Flaw, Layout};
use super::refusal::{Refusal, undecodable, unsupported};
use crate::limits::OGG_LINKS;

/// Streams that play at the same time.
#[derive(Default)]
struct Link {
    serials: BTreeSet<u32>,
    /// Whether the first pages of all its streams have gone by.
    has_begun: bool,
    played: Option<Index>,
    /// The first sound that does not play.
    unplayed: Option<Sound>,
    /// Whether some bytes after the played stream's latest page are no page.
    ends_in_damage: bool,
    /// Whether pages follow it that belong to a link whose first page is lost.
    has_orphans: bool,
}

pub(super) fn layout(bytes: Bytes, start: u64) -> Result<Layout, Refusal> {
    let (mut parts, mut flaw, mut refusal) = (Vec::new(), None, None);
    let mut loop_points = Default::default();
    let mut links = links(Pages::new(bytes.clone(), start))?
        .into_iter()
        .peekable();
    while let Some(link) = links.next() {
        if link.has_orphans {
            flaw = Some(Flaw::Damaged);
        }
        let Some(index) = link.played else {
            let (lack, cause) = match link.unplayed {
                Some(Sound::Needs(feature)) => (Flaw::Needs(feature), feature.refusal()),
                Some(Sound::Foreign(kind)) => (Flaw::Unsupported(kind), unsupported(kind)),
                Some(Sound::Plays) | None => continue,
            };
            (flaw, refusal) = (Some(lack), refusal.or(Some(cause)));
            continue;
        };
        if !index.is_whole && links.peek().is_none() {
            flaw = Some(Flaw::CutOff);
        } else if !index.is_whole && link.ends_in_damage {
            flaw = Some(Flaw::Damaged);
        }
        if parts.is_empty() {
            loop_points = index.loop_points(&bytes);
        }
        match index.part(&bytes) {
            Ok(part) => parts.push(part),
            Err(cause) => (flaw, refusal) = (Some(Flaw::Damaged), refusal.or(Some(cause))),
        }
    }
    if parts.is_empty() {
        return Err(refusal.unwrap_or_else(|| undecodable("it has no sound in a known encoding")));
    }
    Ok(Layout {
        parts,
        flaw,
        loop_points,
    })
}

fn links(mut pages: Pages) -> Result<Vec<Link>, Refusal> {
    /// Vorbis in a WAV may be padded with pages of this serial number.
    const FILLER: u32 = u32::MAX;
    let (mut links, mut link) = (Vec::new(), Link::default());
    while let Some(page) = pages.next_likely() {
        link.ends_in_damage |= std::mem::take(&mut pages.has_skipped);
        if page.is_first {
            let first = page.content(&mut pages.bytes).unwrap_or_default().1;
            let sound = Sound::of(first);
            if link.has_begun && sound.is_some() {
                links.push(std::mem::take(&mut link));
                if links.len() == OGG_LINKS {
                    return Err(format!("chains more than {OGG_LINKS} streams"));
                }
            }
            link.serials.insert(page.serial);
            match sound {
                Some(Sound::Plays) => _ = link.played.get_or_insert_with(|| Index::new(&page)),
                _ => link.unplayed = link.unplayed.or(sound),
            }
            continue;
        }
        link.has_begun = true;
        let played = (link.played.as_mut()).filter(|played| played.serial == page.serial);
        if let Some(played) = played {
            // Decoded by this link's headers, those would be noise.
            link.has_orphans |= played.is_left_by(&page);
            if !link.has_orphans {
                played.add(&page);
                link.ends_in_damage = false;
            }
        } else if page.serial != FILLER && !link.serials.contains(&page.serial) {
            link.has_orphans |= link.played.as_ref().is_none_or(|played| played.is_whole);
        }
    }
    links.push(link);
    Ok(links)
}
