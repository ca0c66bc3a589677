//! Sound shaders: named lists of files with their settings, in `.sndshd` files.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use super::tokens::Tokens;
use crate::import::limits::{SHADER_BYTES, SHADER_WORDS};
use crate::import::plan::Plan;
use crate::import::source::Source;
use crate::import::spelling;

#[derive(Default)]
pub struct Shader {
    pub files: Vec<String>,
    pub min_distance: Option<f64>,
    pub max_distance: Option<f64>,
    pub volume: Option<f64>,
    pub shakes: Option<f64>,
    pub is_looping: bool,
    pub is_global: bool,
    pub is_omni: bool,
    pub is_unoccluded: bool,
    pub never_repeats: bool,
    /// The keywords that have no counterpart, with their lines.
    others: Vec<(String, usize)>,
}

#[derive(Default)]
pub struct Shaders {
    sources: Vec<Source>,
    /// By name in lower case, each with the index of its source.
    by_name: BTreeMap<String, (Shader, usize)>,
}

impl Shaders {
    pub fn read(folder: &Path, plan: &mut Plan) -> Result<Self, String> {
        let (mut shaders, mut bytes) = (Self::default(), 0);
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| {
            entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
        }) {
            let path = entry
                .map_err(|error| format!("error: cannot read the shaders: {error}"))?
                .into_path();
            if path
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("sndshd"))
            {
                let source = Source::read_lossily(&path, SHADER_BYTES)?;
                bytes += source.text.len() as u64;
                if bytes > SHADER_BYTES {
                    let (folder, most) = (folder.display(), SHADER_BYTES >> 20);
                    return Err(format!(
                        "error: the shaders in `{folder}` are together larger than {most} MiB"
                    ));
                }
                shaders.add(source, plan)?;
            }
        }
        if shaders.sources.is_empty() {
            plan.warn(format!(
                "warning: there is no .sndshd file in `{}`",
                folder.display()
            ));
        }
        Ok(shaders)
    }

    fn add(&mut self, source: Source, plan: &mut Plan) -> Result<(), String> {
        let mut tokens = Tokens::new(&source);
        while !tokens.is_at_end()? {
            let mut name = tokens.take("a shader's name")?;
            if name.is("sound") && !tokens.peek("a shader's name")?.is("{") {
                name = tokens.take("a shader's name")?;
            }
            tokens.expect("`{`")?;
            let shader = shader(&mut tokens)?;
            if let Some((_, first)) = self.by_name.get(&folded(name.text)) {
                let first = &self.sources.get(*first).unwrap_or(&source).name;
                plan.warn(source.warning(
                    name.line,
                    format!(
                        "`{}` is defined twice; the first, in {first}, counts",
                        name.text
                    ),
                ));
            } else {
                self.by_name
                    .insert(folded(name.text), (shader, self.sources.len()));
            }
        }
        self.sources.push(source);
        Ok(())
    }

    /// The shader that a speaker uses. What it says in vain is listed.
    pub fn get(&self, name: &str, plan: &mut Plan) -> Option<&Shader> {
        let (shader, source) = self.by_name.get(&folded(name))?;
        for (word, line) in &shader.others {
            plan.leave_out(
                format!("`{word}` in a speaker's shader"),
                &self.sources[*source],
                *line,
            );
        }
        Some(shader)
    }
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace('\\', "/")
}

pub fn is_sound_file(name: &str) -> bool {
    let extension = name
        .rsplit_once('.')
        .map(|(_, extension)| extension.to_lowercase());
    matches!(
        extension.as_deref(),
        Some("wav" | "ogg" | "oga" | "flac" | "mp3" | "aif" | "aiff" | "opus")
    )
}

/// Also `0,5`, which must be refused and not passed over.
fn is_meant_as_number(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) && !is_sound_file(word)
}

/// After its `{`.
fn shader(tokens: &mut Tokens) -> Result<Shader, String> {
    let mut shader = Shader::default();
    loop {
        let token = tokens.take("`}`")?;
        if shader.files.len() + shader.others.len() > SHADER_WORDS {
            let cause = format!("this shader has more than {SHADER_WORDS} files and keywords");
            return Err(tokens.source.error(token.line, cause));
        }
        let word = token.text.to_lowercase();
        match &*word {
            "}" => return Ok(shader),
            "{" => return Err(tokens.unexpected(token, "the `}` of the shader before")),
            "mindistance" => shader.min_distance = Some(tokens.number()?),
            "maxdistance" => shader.max_distance = Some(tokens.number()?),
            "volume" => shader.volume = Some(tokens.number()?),
            "shakes" if is_meant_as_number(tokens.peek("`}`")?.text) => {
                shader.shakes = Some(tokens.number()?)
            }
            "shakes" => shader.shakes = Some(1.0),
            "looping" => shader.is_looping = true,
            "global" => shader.is_global = true,
            "omnidirectional" => shader.is_omni = true,
            "no_occlusion" => shader.is_unoccluded = true,
            "no_dups" => shader.never_repeats = true,
            // These take a value, which may look like a file or a keyword.
            "description" | "editor_displayfolder" | "leadin" | "altsound" => {
                tokens.take("a value")?;
                if matches!(&*word, "leadin" | "altsound") {
                    shader.others.push((word, token.line));
                }
            }
            _ if is_sound_file(&word) => {
                let path = spelling::path(tokens.source.legible(token.line, token.text)?)
                    .map_err(|cause| tokens.source.error(token.line, cause))?;
                shader.files.push(path);
            }
            _ if word.starts_with(char::is_alphabetic) => shader.others.push((word, token.line)),
            // The numbers of such a keyword.
            _ => {}
        }
    }
}
