//! Veloren's `sfx.ron` as rules.

mod events;
mod ron;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use tagtone::Tag;

use super::plan::Plan;
use super::source::Source;
use super::spelling::{self, counted};
use super::{Catalog, limits};
use events::Event;

const OUTPUT: &str = "veloren.toml";

pub fn import(file: &Path, folder: &Path) -> Result<Plan, String> {
    let source = Source::read(file, limits::RON_BYTES)?;
    let mut plan = Plan::default();
    let events = events::read(&source, &mut plan)?;
    let catalog = Catalog::read(folder, Some(OUTPUT))?;

    let mut text = format!(
        "# Imported from Veloren's sound events.\n\n{}",
        declarations(&events, &catalog)
    );
    let captioned: Vec<_> = events
        .iter()
        .filter(|event| event.subtitle.is_some())
        .collect();
    let mut lines = BTreeMap::new();
    let mut written = Vec::new();
    for event in &events {
        let tags: BTreeSet<_> = event.tags.iter().copied().collect();
        let name = event
            .tags
            .iter()
            .map(|tag| tag.name())
            .collect::<Vec<_>>()
            .join(" ");
        if let Some(first) = lines.insert(tags.clone(), event.line) {
            let cause = format!(
                "this key and the one at {}:{first} have the same tags, {name}; rename one",
                source.name
            );
            return Err(source.error(event.line, cause));
        }
        let inherits_subtitle = || {
            captioned
                .iter()
                .any(|other| other.tags.iter().all(|tag| tags.contains(tag)))
        };
        let rule = rule(&name, event, inherits_subtitle);
        text.push('\n');
        // The same rule twice would keep the whole catalog from loading.
        if let Some(file) = catalog.rules.get(&tags) {
            let cause = format!(
                "{file} has a rule for {name} already, so this one is written as a comment"
            );
            plan.warn(source.warning(event.line, cause));
            text.extend(rule.lines().map(|line| format!("# {line}\n")));
        } else {
            text += &rule;
            written.push(event);
        }
    }
    let files = || written.iter().flat_map(|event| &event.files);
    plan.expect_sounds(folder, files());
    let rules = counted(written.len(), "rule", "rules");
    let summary = format!(
        "{rules} with {}",
        counted(files().count(), "file reference", "file references")
    );
    plan.add(folder.join(OUTPUT), text, summary);
    Ok(plan)
}

/// The `[tags]` table. The nearer to the start of a key a tag ever stands, the broader it is.
fn declarations(events: &[Event], catalog: &Catalog) -> String {
    let mut weights = BTreeMap::<Tag, i64>::new();
    for (&tag, place) in events.iter().flat_map(|event| event.tags.iter().zip(0..)) {
        let weight = weights.entry(tag).or_default();
        *weight = (80 - 10 * place).max(*weight);
    }
    weights.retain(|tag, _| !catalog.tags.contains(tag));
    let lines = weights
        .into_iter()
        .map(|(tag, weight)| format!("{tag} = {}\n", catalog.weight(tag, weight)));
    format!("[tags]\n{}", lines.collect::<String>())
}

fn rule(name: &str, event: &Event, inherits_subtitle: impl Fn() -> bool) -> String {
    let mut rule = format!(
        "[on.{}]\nplay = {}\npick = \"random\"\n",
        spelling::key(name),
        spelling::files(&event.files)
    );
    match &event.subtitle {
        Some(subtitle) => rule += &format!("subtitle = {}\n", spelling::text(subtitle)),
        // Rules cascade, and Veloren's events do not.
        None if inherits_subtitle() => rule += "subtitle = false\n",
        None => {}
    }
    rule.extend(
        event
            .threshold
            .map(|threshold| format!("data.threshold = {threshold:?}\n")),
    );
    rule
}
