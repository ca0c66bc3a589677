//! The requests that play something: auditions and, with no game, its music and its levels.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::json;
use tagtone::Pose;
use tagtone::tools::editor::{Excerpt, Trial, play_excerpt};

use crate::failure::{Answer, Kind};
use crate::holds::Held;
use crate::lock;
use crate::session::Session;
use crate::subject::{Subject, rule_tags};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Audition {
    sound: Option<String>,
    excerpt: Excerpt,
    subject: Option<Subject>,
    params: BTreeMap<String, f32>,
    distance: Option<f32>,
    speed: Option<f32>,
    count: Option<f32>,
    joins: bool,
    page: Option<String>,
}

pub fn audition(session: &Session, asked: Audition) -> Answer {
    let monitor = &session.monitor;
    let loops = asked.sound.is_some() && asked.excerpt.loop_from.is_some();
    {
        let mut holds = lock(&session.holds);
        if !asked.joins || holds.has(&Held::Loop) {
            monitor.end_audition();
        }
        holds.set(Held::Loop, asked.page, loops);
    }
    let mut silence = None;
    if let Some(sound) = &asked.sound {
        play_excerpt(&session.sheet()?.survey, monitor, sound, asked.excerpt)?;
    } else if let Some(subject) = &asked.subject {
        let sheet = session.sheet()?;
        let trial = Trial {
            distance: asked.distance,
            speed: asked.speed,
            count: asked.count,
            params: asked.params,
            joins: asked.joins,
        };
        silence = trial.play(&sheet.survey, monitor, &subject.question(&sheet.survey)?)?;
    }
    Ok(silence.map_or(json!({}), |silence| json!({"silence": silence})))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rehearsal {
    context: Option<Vec<String>>,
    silent: bool,
    params: BTreeMap<String, f32>,
    level: Option<String>,
    listener: Option<[f32; 3]>,
    page: Option<String>,
}

pub fn rehearse(session: &Session, asked: Rehearsal) -> Answer {
    let audio = session.monitor.audio().filter(|_| !session.has_game);
    let refusal =
        "The game sets the context, the params and the level. Without it, `tagtone edit` does.";
    let audio = audio.ok_or_else(|| Kind::Invalid.because(refusal))?;
    let mut holds = lock(&session.holds);
    for (name, value) in &asked.params {
        audio.set_param(name, *value);
    }
    if asked.silent {
        Held::Music.release(&session.monitor);
        holds.set(Held::Music, None, false);
    } else if let Some(context) = &asked.context {
        audio.set_context(&rule_tags(&context.join(" "))?);
        holds.set(Held::Music, asked.page.clone(), true);
    }
    (asked.listener).inspect(|&at| audio.set_listener(Pose::at(at)));
    if let Some(level) = &asked.level {
        drop(audio.load_level(level));
        holds.set(Held::Level, asked.page, !level.is_empty());
    }
    Ok(json!({}))
}
