//! The requests about the catalog as its files have it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value, json};
use tagtone::Severity;
use tagtone::tools::{SiteState, editor};

use super::{Nothing, rounded};
use crate::failure::{Answer, Kind};
use crate::session::Session;
use crate::subject::{Subject, find_site, names, rule_tags, site_id};

const MOST_FINDINGS: usize = 2_000;
const MOST_POINTS: usize = 1 << 15;

/// The page knows a site by its ID alone.
fn table_json(table: &[String]) -> Value {
    match table {
        [section, name] if section == "site" => json!([section, site_id(name).to_string()]),
        _ => table.into(),
    }
}

fn site_json(site: &SiteState) -> Value {
    json!({
        "id": site.id.to_string(),
        "name": site.name,
        "tags": names(site.retag.as_ref().unwrap_or(&site.tags)),
        "written": site.retag.as_ref().map(|_| names(&site.tags)),
        "mode": site.mode.as_str(),
        "item": site.item,
        "file": site.file,
        "line": site.line,
        "params": site.params,
        "covered": site.is_covered,
        "source": site.source.as_deref().map(table_json),
        "overridden": site.is_overridden,
        "flag": site.flag,
    })
}

pub fn sites(session: &Session, _: Nothing) -> Answer {
    let sheet = session.sheet()?;
    let weights = sheet.survey.weights();
    let weights: Map<_, _> = weights
        .map(|(tag, weight)| (tag.name().into(), weight.into()))
        .collect();
    let mut sites = json!({"revision": sheet.revision, "weights": weights});
    sites["sites"] = sheet.survey.sites().iter().map(site_json).collect();
    Ok(sites)
}

pub fn check(session: &Session, _: Nothing) -> Answer {
    let sheet = session.sheet()?;
    let report = sheet.report();
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.severity(), finding.code() == "unbound"));
    let findings = findings.into_iter().take(MOST_FINDINGS).map(|finding| {
        json!({
            "severity": if finding.severity() == Severity::Error { "error" } else { "warning" },
            "code": finding.code(),
            "message": finding.message(),
            "file": finding.file().map(|file| session.shown(file)),
            "line": finding.line(),
        })
    });
    Ok(json!({
        "revision": sheet.revision,
        "findings": findings.collect::<Value>(),
        "total": report.findings.len(),
        "notes": report.notes,
    }))
}

pub fn catalog(session: &Session, _: Nothing) -> Answer {
    let sheet = session.sheet()?;
    let files = session.desk().project().map(|project| project.rule_files());
    let mut names = BTreeMap::<_, Vec<_>>::new();
    for table in sheet.written().all() {
        match &table.table[..] {
            [section, name] if section != "on" && section != "site" => {
                names.entry(section).or_default().push(name)
            }
            _ => {}
        }
    }
    Ok(json!({
        "revision": sheet.revision,
        "names": names,
        "speakers": editor::speakers(&sheet.survey),
        "soundsVersion": editor::sounds_version(&sheet.survey).to_string(),
        "files": files.unwrap_or_default(),
        "sounds": sheet.survey.sounds(),
    }))
}

#[derive(Deserialize)]
pub struct Sound {
    sound: String,
    points: Option<usize>,
}

pub fn waveform(session: &Session, asked: Sound) -> Answer {
    let points = asked.points.unwrap_or(120).clamp(1, MOST_POINTS);
    let waveform = session.sheet()?.survey.waveform(&asked.sound, points)?;
    let peaks = waveform.peaks.iter().map(|peak| rounded(peak.min(1.0)));
    Ok(json!({
        "seconds": waveform.seconds,
        "rate": waveform.rate,
        "channels": 1 + u8::from(waveform.is_stereo),
        "loop": editor::loop_points(&waveform),
        "peaks": peaks.collect::<Value>(),
    }))
}

pub fn explain(session: &Session, subject: Subject) -> Answer {
    let sheet = session.sheet()?;
    let question = subject.question(&sheet.survey)?;
    let cascade = sheet.survey.explain(&question)?;
    let rules = cascade.rules().iter().map(|rule| {
        let settings = rule.keys.iter().map(
            |setting| json!({"key": setting.path, "value": setting.value, "loses": setting.loses}),
        );
        let (file, line) = rule.place();
        json!({
            "table": table_json(&rule.table),
            "header": rule.header,
            "file": session.shown(file),
            "line": line,
            "settings": settings.collect::<Value>(),
            "written": sheet.written().get(&rule.table),
        })
    });
    let total = |key: &str| Some((key.to_owned(), json!(cascade.total(key)?)));
    let totals = ["volume_db", "pitch_semitones"]
        .into_iter()
        .filter_map(total);
    let (site, mut notes) = (subject.site(&sheet.survey), cascade.notes().to_vec());
    if site.is_none() && cascade.tags().contains(&tagtone::tags::MUSIC) {
        notes.push(
            "a playlist's tracks are in its `[music]` table, and no rule applies to them".into(),
        );
    }
    Ok(json!({
        "revision": sheet.revision,
        "site": site.map(site_json),
        "line": question.line,
        "packs": !session.monitor.packs().is_empty(),
        "tags": names(cascade.tags()),
        "bound": cascade.is_bound(),
        "sounds": cascade.files(),
        "source": cascade.source().map(table_json),
        "totals": totals.collect::<Map<_, _>>(),
        "rules": rules.collect::<Value>(),
        "notes": notes,
    }))
}

#[derive(Deserialize)]
pub struct Proposal {
    subject: Subject,
    table: (String, String),
}

pub fn reach(session: &Session, Proposal { subject, table }: Proposal) -> Answer {
    let sheet = session.sheet()?;
    let (question, mut tags) = (subject.question(&sheet.survey)?, Vec::new());
    let (sites, unbound, loses_to) = match (&*table.0, find_site(&sheet.survey, &table.1)) {
        ("on", _) => {
            tags = rule_tags(&table.1)?;
            let reach = sheet.survey.reach(&question, &tags)?;
            (reach.sites, reach.unbound, reach.loses_to)
        }
        ("site", Some(site)) => (vec![site.id], usize::from(!site.is_covered), None),
        _ => {
            let (section, name) = table;
            let message = format!("`{section}.{name}` is neither a rule nor a site of the game.");
            return Err(Kind::Invalid.because(message));
        }
    };
    let examples: Value = sites.iter().take(20).map(ToString::to_string).collect();
    Ok(json!({
        "sites": sites.len(),
        "unbound": unbound,
        "examples": examples,
        "losesTo": loses_to,
        "rivals": editor::rivals(&sheet.survey, &question, &tags)?,
    }))
}
