//! How the engine's own types go between the page and the worklet.

use log::Level;
use tagtone_registry::{Mode, SiteId, Tag};

use super::wire::{Wire, put_list, put_text, take_text, wire_as, wire_enum, wire_struct};
use crate::assets::files::fetched::{Address, Failure};
use crate::catalog::data::Data;
use crate::catalog::tables::TagSet;
use crate::catalog::{BusId, Location, Meter, Tempo};
use crate::command::{
    BlocksChange, BusChange, Command, GeometryChange, LocaleChange, Monitoring, ParamChange, Pose,
    Switch, Timeline,
};
use crate::engine::{BusState, Passage, Shape, Stats, Voice};
use crate::fire::event::{BareEvent, EmitterId, Event, Line};
use crate::fire::firing::{Anchor, Firing};
use crate::fire::sound::SoundChange;
use crate::notice::{Cause, Ending, Facts, Notice};
use crate::spatial::{Layout, Speakers};
use crate::units::vector::Vector;
use crate::units::{Decibels, Rate, Seconds};

// A command that is left out holds something that the page shares with the game, and has an `Order` of its own;
// or only a tool or a watcher sends it.
wire_enum! {
    Command {
        Event(event), Line(ticket, line, mode), StopRemote, Suspend(is_on),
        Listener(index, pose), Listeners(count), Layout(layout),
        Emitter(emitter, pose), EmitterTags(emitter, tags), Despawn(emitter),
        Context(tags), ContextTag(tag, is_on), Param(change), Bus(name, change),
        Geometry(name, change), Blocks(ship, site, change), Trigger(name),
        Packs(packs), Unload(tags), Monitor(command), Finish, Close,
    } - [
        Self::Play(..) | Self::Sound(..) | Self::Packet(_) | Self::Subscribe(_) | Self::Release(_),
        Self::Level(..) | Self::Locale(..) | Self::Preload(..),
        Self::Supply(..) | Self::InputClosed,
        Self::Firing(_) | Self::Dismiss(_) | Self::BlocksAs(..) | Self::Reloaded(_)
    ]
    Monitoring { Switch(monitor, switch, bus, is_on), Leave(monitor), EndAudition }
        - [#[cfg(feature = "tools")] Self::Audition(_)]
    Switch { Mute, Solo }
    SoundChange { Seek(seconds), Paused(is_on), Param(name, value), Stop }
    Mode { Once, Start, Update, Stop, Held } - [_]
    Layout { Stereo, Mono, Headphones, Quad, Surround51, Surround71, Device }
    Level { Error, Warn, Info, Debug, Trace }
    Location { Folder(path), Embedded(files) }
    Data { Bool(value), Integer(value), Float(value), Text(text), List(list), Table(table) }
    Ending { Finished, Stopped, Stolen, Cooldown, Limit, Paused, Late, Failed }
    Notice {
        Fired { cause, is_bound, is_silent, is_control, data },
        Started { cause, file, subtitle, data, is_in_earshot },
        Beat { cause, bar, beat },
        Ended { cause, why },
    }
    Shape {
        Listener { index, at, facing },
        Voice { serial, file, at, min, max, occlusion, colour },
        Zone { name, low, high },
        Triangle { corners, occlusion },
        Portal { name, at, occlusion },
        Path { serial, points },
    }
}

wire_struct! {
    Pose { at, facing, up, velocity, focus }
    BusChange { volume, muted, paused, speed, stop }
    ParamChange { on, name, value }
    LocaleChange { voices, subtitles }
    GeometryChange { material, vertices, triangles, transform, open, remove }
    BlocksChange { add, remove }
    Address { root, path, version }
    Failure { cause, is_missing }
    Anchor { offset, count }
    Firing { site, id, mode, tags, unknown_tags, with, line, at, on, sub, owner, anchor, params, handle }
    Facts { serial, firing, tags, surrounding, position }
    Timeline { as_of, played, speed, is_paused, start, end, loop_from, duration, has_onset, jumps }
    Tempo { bpm, beats_per_bar }
    Meter { first_beat, end, tempo }
    Passage { line, meter, from, until, least }
    Voice { cause, file, bus, gain, time, is_virtual, is_paused, is_looping }
    BusState { name, parent, volume_db, player_db, is_muted, is_paused, is_muted_by_monitor, is_solo, peak }
    Stats {
        fired, dropped, dropped_tags, invalid_numbers, unbound, started, refused, stolen, late, failed,
        real_voices, virtual_voices, emitters, clip_bytes, underruns, latency, stream_underruns,
        reloads, failed_reloads, resolutions, rays, ticks,
    }
}

wire_as! {
    Seconds: |time| time.0, |time: f64| Self(time);
    Decibels: |level| level.0, |level: f32| Self(level);
    Vector: |vector| vector.0, |vector: [f32; 3]| Self(vector);
    Rate: |rate| rate.get(), |rate: u32| Self::new(rate).unwrap_or(Self::STANDARD);
    Speakers: |speakers| speakers.channels(), |channels: usize| Self::within(channels);
    EmitterId: |id| id.as_u64(), |id: u64| Self::new(id);
    SiteId: |id| id.as_u64(), |id: u64| Self::from_u64(id);
    BusId: |id| id.0, |id: u64| Self(id);
    TagSet: |tags| tags.to_vec(), |tags: Vec<Tag>| Self::from_iter(tags);
    Cause: |cause| cause.0, |facts: std::sync::Arc<Facts>| Self(facts);
    Event: |event| (event.bare.clone(), event.line), |(bare, line): (BareEvent, Option<Line>)| Self { bare, line };
}

/// By name, since one that was made at run time is in one memory alone.
impl Wire for Tag {
    fn put(&self, out: &mut Vec<u8>) {
        put_text(self.name(), out);
    }

    fn take(from: &mut &[u8]) -> Self {
        let name = take_text(from);
        Self::existing(name).unwrap_or_else(|| Self::named(name))
    }
}

impl Wire for Line {
    fn put(&self, out: &mut Vec<u8>) {
        put_text(self.as_str(), out);
        self.is_cut.put(out);
    }

    fn take(from: &mut &[u8]) -> Self {
        let mut line = Self::new(take_text(from)).expect("a line is never empty");
        line.is_cut = Wire::take(from);
        line
    }
}

impl Wire for BareEvent {
    fn put(&self, out: &mut Vec<u8>) {
        let event = Event {
            bare: self.clone(),
            line: None,
        };
        event.site().put(out);
        put_list(event.with(), out);
        ((self.mode, self.at), (self.on, self.sub)).put(out);
        (
            (self.params, self.given_params),
            (self.line_ticket, self.dropped_tags),
        )
            .put(out);
    }

    fn take(from: &mut &[u8]) -> Self {
        let mut event = Event::new(Wire::take(from));
        event.set_with(&Vec::take(from));
        let mut bare = event.bare;
        ((bare.mode, bare.at), (bare.on, bare.sub)) = Wire::take(from);
        (
            (bare.params, bare.given_params),
            (bare.line_ticket, bare.dropped_tags),
        ) = Wire::take(from);
        bare
    }
}
