//! A `.map` as a level: its speakers in TOML, and its brushes in an OBJ beside that.

mod brushes;
mod declarations;
mod dialect;
mod entities;
mod geometry;
mod materials;
mod names;
mod shaders;
mod solid;
mod speaker;
mod tokens;

use std::path::Path;

use super::limits::{LEVEL_ITEMS, MAP_BYTES};
use super::plan::{Plan, fits};
use super::source::Source;
use super::spelling::{self, counted};
pub use dialect::Dialect;
use geometry::Geometry;
use names::Names;
use shaders::Shaders;
use speaker::Setting;

pub fn import(
    file: &Path,
    dialect: Dialect,
    shaders: Option<&Path>,
    folder: &Path,
) -> Result<Plan, String> {
    let source = Source::read_lossily(file, MAP_BYTES)?;
    let level = level_name(file)?;
    let mut plan = Plan::default();
    let entities = entities::read(&source, &mut plan)?;
    let shaders = shaders
        .map(|folder| Shaders::read(folder, &mut plan))
        .transpose()?
        .unwrap_or_default();

    let setting = Setting {
        dialect,
        shaders: &shaders,
        folder,
    };
    let levels = folder.join("levels");
    let path = levels.join(format!("{level}.toml"));
    let mut names = Names::new("speaker", []);
    let (mut speakers, mut tables) = (Vec::new(), String::new());
    for entity in &entities {
        if let Some(sound) = entity.get("s_shader") {
            entity.check_legible(&["name", "s_shader", "soundgroup"])?;
            let speaker = speaker::convert(entity, sound, &setting, &mut plan)?;
            let name = names.unique(entity.name(), entity, &mut plan);
            tables += &format!("\n[speaker.{}]\n{}", spelling::key(&name), speaker.keys);
            speakers.push(speaker);
            if speakers.len() > LEVEL_ITEMS {
                let cause = format!("a level has at most {LEVEL_ITEMS} speakers");
                return Err(source.error(entity.line, cause));
            }
            // Each speaker gets a copy of its shader's files.
            fits(&path, &tables)?;
        } else if entity.keys.contains_key("s_shader")
            || entity.class().eq_ignore_ascii_case("speaker")
        {
            plan.leave_out("speakers that name no sound", &source, entity.line);
        }
        for (key, value) in entity
            .keys
            .iter()
            .filter(|(key, _)| key.starts_with("snd_"))
        {
            plan.leave_out(
                format!("`{key}`, a sound that the game's code plays"),
                &source,
                value.line,
            );
        }
    }
    let geometry = Geometry::new(&entities, dialect, &mut plan)?;

    plan.expect_sounds(folder, speakers.iter().flat_map(|speaker| &speaker.files));
    declarations::declare(level, &speakers, folder, &mut plan)?;
    let mut text = String::from("# Imported from a map. Importing it again replaces this file.\n");
    if !geometry.is_empty() {
        let obj = format!("{level}.obj");
        text += &format!("\ngeometry = {}\n", spelling::text(&obj));
        plan.add(levels.join(obj), geometry.to_obj(), geometry.summary());
    }
    plan.add(
        path,
        text + &tables,
        counted(speakers.len(), "speaker", "speakers"),
    );
    Ok(plan)
}

fn level_name(file: &Path) -> Result<&str, String> {
    let stem = file.file_stem().and_then(|stem| stem.to_str());
    // A catalog passes over hidden files, and takes these marks for a glob.
    let is_usable =
        |stem: &&str| !stem.starts_with(['.', ' ']) && !stem.contains(['*', '?', '{', '}', '\\']);
    stem.filter(is_usable).ok_or_else(|| {
        format!(
            "error: a level cannot be named after `{}`: rename the map",
            file.display()
        )
    })
}
