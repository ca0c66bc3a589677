//! Renders a capture to a WAV file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::edit::{Staged, is_same_file};
use super::loudness::Loudness;
use super::map::Map;

use super::{Outcome, Project};
use crate::assets::files::{has_extension, is_geometry, is_sound, is_table};
use crate::audio::builder::checked_rate;
use crate::audio::{Audio, Renderer};
use crate::capture::Script;
use crate::catalog::Recipe;
use crate::command::Command;
use crate::diagnostic::{Diagnostic, Error, code};
use crate::dsp::BLOCK;
use crate::host::output::WavFile;
use crate::limits;
use crate::spatial::Layout;
use crate::sys::lock::lock;
use crate::units::{Frames, Seconds};

/// How to render a capture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rendering {
    /// Frames a second: 48,000 by default.
    pub rate: u32,
    /// Fixes the random choices: 0 by default.
    pub seed: u64,
    /// How many threads load and stream. The result does not depend on it.
    pub workers: Option<usize>,
    /// A file for the engine's decisions, as JSON Lines.
    pub log: Option<PathBuf>,
    /// An SVG file for the world from above: geometry, zones, the listener's path and every
    /// positioned voice.
    pub map: Option<PathBuf>,
    /// The language to start with, in place of the catalog's or of one that the capture sets at its start.
    pub locale: Option<String>,
    /// The file's channels, and the layout in place of any that the capture sets. Without it, the file is
    /// stereo, and the capture's layouts are mixed down to that.
    pub layout: Option<Layout>,
    /// A SOFA file with the head for headphones.
    #[cfg(feature = "sofa")]
    pub hrtf: Option<PathBuf>,
}

impl Default for Rendering {
    fn default() -> Self {
        Self {
            rate: 48_000,
            seed: 0,
            workers: None,
            log: None,
            map: None,
            locale: None,
            layout: None,
            #[cfg(feature = "sofa")]
            hrtf: None,
        }
    }
}

/// Takes the renderer's frames and decisions to their files.
struct Take<'a> {
    renderer: Renderer,
    frames: Frames,
    wav: WavFile,
    loudness: Loudness,
    log: Option<(BufWriter<File>, &'a Staged)>,
    map: Option<(Map, &'a Audio)>,
}

impl Project {
    /// Plays a capture against the catalog, into a WAV file of 32-bit floats.
    ///
    /// # Errors
    /// If the capture or the catalog is wrong, or a file cannot be written. Files that were there
    /// are then left as they were.
    pub fn render(
        &self,
        capture: &Path,
        wav: &Path,
        options: &Rendering,
    ) -> Result<Outcome, Error> {
        let rate = checked_rate(options.rate)?;
        let events = self.events()?;
        let recipe = self.recipe(events.as_ref())?;
        self.refuse_overwriting(capture, wav, options, &recipe)?;
        let units_per_metre = match options.map {
            Some(_) => recipe.load()?.units_per_metre(),
            None => 1.0,
        };
        let sites = events.as_ref().map(|events| &events.dump);
        let layout = options.layout.unwrap_or_default();
        let most = WavFile::MAX_SAMPLES / layout.speakers().unwrap_or_default().channels() as u64;
        let script = Script::read(capture, sites, rate.time_of(most))?;

        let mut builder = Audio::builder()
            .seed(options.seed)
            .hot_reload(false)
            .layout(layout);
        #[cfg(feature = "sofa")]
        if let Some(hrtf) = &options.hrtf {
            builder = builder.hrtf(hrtf);
        }
        builder.capture = None;
        if let Some(workers) = options.workers {
            builder = builder.workers(workers);
        }
        if let Some(locale) = &options.locale {
            builder = builder.locale(locale);
        }
        let (audio, renderer) = Renderer::new(builder.assemble_offline(recipe, rate)?);
        let staged_wav = Staged::new(wav)?;
        let staged_log = options.log.as_deref().map(Staged::new).transpose()?;
        let staged_map = options.map.as_deref().map(Staged::new).transpose()?;
        let mut take = Take {
            wav: WavFile::create(staged_wav.path(), wav, rate, renderer.channels())?,
            loudness: Loudness::new(rate, renderer.channels()),
            renderer,
            frames: 0,
            log: None,
            map: staged_map.as_ref().map(|_| (Map::new(), &audio)),
        };
        // Sounds that begin and end within one step are kept only once shapes have been asked for.
        if take.map.is_some() {
            audio.debug_shapes();
        }
        if let Some(staged) = &staged_log {
            let file = File::create(staged.path()).map_err(|error| staged.refusal(error))?;
            take.log = Some((BufWriter::new(file), staged));
            take.write_log()?;
        }

        let last = script.last_time.frames(rate);
        let advance = |take: &mut Take, time: Seconds| {
            while take.frames < time.frames(rate) {
                take.render(time.frames(rate) - take.frames)?;
                (self.progress)(take.frames, last);
            }
            Ok::<(), Diagnostic>(())
        };
        for (count, step) in script.commands().enumerate() {
            let (time, mut command) = step?;
            advance(&mut take, time)?;
            match &mut command {
                Command::Packs(packs) => packs.extend_from_slice(&self.packs),
                Command::Locale(change, _) if time == Seconds::ZERO && options.locale.is_some() => {
                    change.voices = None
                }
                Command::Layout(own) => *own = options.layout.unwrap_or(*own),
                _ => {}
            }
            take.map
                .iter_mut()
                .for_each(|(map, _)| map.expect(&command));
            audio.send(command);
            // However many commands come at one time, the queue must drop none.
            if (count + 1).is_multiple_of(limits::QUEUED_COMMANDS / 2) {
                take.render(0)?;
            }
        }
        advance(&mut take, script.last_time)?;
        take.render(0)?;
        let mut warnings = script.warnings;
        if !script.has_end {
            audio.finish();
            take.render(0)?;
            let minutes = limits::RING_OUT_MINUTES;
            let latest = last + Seconds(60.0 * minutes as f64).frames(rate);
            while !take.renderer.is_silent() && take.frames < latest {
                take.render((latest - take.frames).min(64))?;
            }
            if !take.renderer.is_silent() {
                let message = format!("a sound is cut off, {minutes} minutes after the last line");
                let warning = Diagnostic::warning(code::INVALID, message);
                warnings.push(
                    warning.help("for more or less of it, add a line with `\"do\": \"end\"`"),
                );
            }
        }

        if let Some((staged, (map, _))) = staged_map.as_ref().zip(take.map.take()) {
            std::fs::write(staged.path(), map.finish(&audio, units_per_metre))
                .map_err(|error| staged.refusal(error))?;
        }
        let notes = vec![take.loudness.to_string()];
        let length = rate.time_of(take.close()?).0;
        staged_wav.commit()?;
        staged_log.map(Staged::commit).transpose()?;
        staged_map.map(Staged::commit).transpose()?;
        Ok(Outcome {
            done: vec![format!("wrote {}: {length:.2} s", wav.display())],
            warnings,
            notes,
        })
    }

    fn refuse_overwriting(
        &self,
        capture: &Path,
        wav: &Path,
        options: &Rendering,
        recipe: &Recipe,
    ) -> Result<(), Error> {
        let outputs = [
            ("sound", Some(wav)),
            ("log", options.log.as_deref()),
            ("map", options.map.as_deref()),
        ];
        let outputs = outputs
            .into_iter()
            .filter_map(|(role, path)| Some((role, path?)));
        for (role, output) in outputs.clone() {
            let twin = outputs
                .clone()
                .find(|&(other, path)| other != role && is_same_file(path, output));
            let name = output.to_string_lossy();
            let is_in_catalog = match self.path_within(output) {
                Some(inner) if is_sound(&inner) => {
                    recipe.load()?.assets().any(|asset| asset.name() == inner)
                }
                inner => inner.is_some_and(|inner| {
                    has_extension(&inner, "toml") || is_table(&inner) || is_geometry(&inner)
                }),
            };
            let cause = if has_extension(&name, "sofa") {
                "that is a name for an HRTF"
            } else if is_same_file(output, capture) {
                "it is the capture"
            } else if is_in_catalog || self.packs.iter().any(|pack| is_same_file(output, pack)) {
                "it is a part of the catalog"
            } else if let Some((other, _)) = twin {
                &format!("it is named for both the {role} and the {other}")
            } else if is_sound(&name) && !has_extension(&name, "wav") {
                "the only format is WAV"
            } else {
                continue;
            };
            let error = Diagnostic::invalid(format!("will not write `{name}`: {cause}"));
            return Err(error.help("choose another name").into());
        }
        Ok(())
    }
}

impl Take<'_> {
    /// Renders up to so many frames. With none, it only steps the engine.
    fn render(&mut self, most: Frames) -> Result<(), Diagnostic> {
        let channels = self.renderer.channels();
        let frames = &mut vec![0.0; most.min(1024) as usize * channels][..];
        let mut rest = &mut *frames;
        loop {
            // The engine steps once a block, and the map must see the world after each step.
            let room = BLOCK - (self.frames % BLOCK as Frames) as usize;
            let (part, later) = rest.split_at_mut((room * channels).min(rest.len()));
            self.renderer.render(part);
            self.frames += (part.len() / channels) as Frames;
            self.map.iter_mut().for_each(|(map, audio)| map.look(audio));
            rest = later;
            if rest.is_empty() {
                break;
            }
        }
        self.wav.write(frames)?;
        self.loudness.add(frames);
        self.write_log()
    }

    fn write_log(&mut self) -> Result<(), Diagnostic> {
        let Some((log, staged)) = &mut self.log else {
            return Ok(());
        };
        let decisions = lock(&self.renderer.engine()).take_decisions();
        let written: io::Result<()> = decisions.iter().try_for_each(|decision| {
            serde_json::to_writer(&mut *log, decision)?;
            writeln!(log)
        });
        written.map_err(|error| staged.refusal(error))
    }

    fn close(mut self) -> Result<Frames, Diagnostic> {
        self.wav.flush()?;
        if let Some((log, staged)) = &mut self.log {
            log.flush().map_err(|error| staged.refusal(error))?;
        }
        Ok(self.frames)
    }
}
