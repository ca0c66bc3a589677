//! Lines in several locales, with their subtitles.

mod lines;
mod locales;
mod queueing;

use tagtone::prelude::*;
use tagtone::{Notice, Subscription};
use tagtone_tests::rig::{Folder, Rig};

/// Each lasts half a second.
const RECORDINGS: [(&str, u32); 6] = [
    ("en/halt", 300),
    ("en/go", 400),
    ("en/bye", 500),
    ("fr/halt", 600),
    ("fr/go", 700),
    ("fr_CA/halt", 800),
];

const TABLE: &str = "line,en,fr,de
halt,Halt!,Halte !,Stehen bleiben!
go,Go.,,Geh.
unrecorded,This has thirty characters now,Court,
";

/// `rules` go on from the table `[on.VOICE]`.
fn folder(rules: &str) -> Folder {
    let folder = Folder::new(&format!(
        "world.lines = 'vo/*.csv'\n[on.VOICE]\nplay = 'vo/{{locale}}/{{line}}.wav'\n{rules}"
    ));
    folder.write("vo/lines.csv", TABLE);
    for (name, hertz) in RECORDINGS {
        folder.tone(&format!("vo/{name}.wav"), hertz.into(), 0.5);
    }
    folder
}

fn say(rig: &Rig, line: &str) {
    audio_event!(VOICE; line = line, to = rig);
}

/// The tones of the next quarter of a second, after as long a wait.
fn heard(rig: &mut Rig) -> Vec<u32> {
    let sound = rig.render(0.25).between(0.1, 0.2);
    crate::tones(&sound, &[300, 400, 500, 600, 700, 800, 900, 1000])
}

/// `FILE: SUBTITLE` of each sound that has started since the last look.
fn spoken(notices: &Subscription) -> Vec<String> {
    let all = notices.drain().filter_map(|notice| match notice {
        Notice::Started { file, subtitle, .. } => {
            Some(format!("{file}: {}", subtitle.unwrap_or_default()))
        }
        _ => None,
    });
    all.collect()
}

/// The file and the subtitle that a line comes to.
fn result(rig: &mut Rig, line: &str) -> String {
    let notices = rig.audio.subscribe(&[]);
    say(rig, line);
    rig.render(0.05);
    spoken(&notices).join(" | ")
}
