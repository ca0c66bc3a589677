//! The keys of `[world]` and of the materials, with their defaults.

use std::collections::BTreeSet;

use super::Catalog;
use super::tables::MaterialKeys;
use crate::diagnostic::{Diagnostic, code, did_you_mean};
use crate::geometry::Shares;

impl Catalog {
    pub fn units_per_metre(&self) -> f32 {
        self.tables.units_per_metre()
    }

    pub fn has_echoes(&self) -> bool {
        self.tables.world.echoes.or(false)
    }

    pub fn cluster_distance(&self) -> f32 {
        self.tables
            .world
            .cluster_distance
            .get()
            .map_or(2.0 * self.units_per_metre(), |distance| distance.0)
    }

    /// The tables for a material, the most fitting first.
    fn material_tables(&self, name: &str) -> [Option<&MaterialKeys>; 3] {
        // Blender names the copies of a material `wood.001`.
        let is_number =
            |text: &str| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let original = name
            .rsplit_once('.')
            .filter(|(_, copy)| is_number(copy))
            .map_or(name, |(original, _)| original);
        [name, original, "none"].map(|name| {
            let exact = self.tables.material.get(&name.to_owned());
            exact.or_else(|| {
                self.tables
                    .material
                    .iter()
                    .find(|(known, ..)| known.eq_ignore_ascii_case(name))
                    .map(|(.., keys)| keys)
            })
        })
    }

    /// One warning for those of these materials that no table lists.
    pub fn unlisted_materials<'a>(
        &self,
        names: impl Iterator<Item = &'a str>,
    ) -> Option<Diagnostic> {
        const SHOWN: usize = 5;
        let mut names = BTreeSet::from_iter(names);
        names.retain(|&name| {
            name != "none" && matches!(self.material_tables(name), [None, None, _])
        });
        let first = names.first()?;
        let shown =
            Vec::from_iter(names.iter().take(SHOWN).map(|name| format!("`{name}`"))).join(", ");
        let message = match names.len() {
            1 => format!("no table lists the material {shown}, so it blocks as `none` does"),
            ..=SHOWN => {
                format!("no table lists the materials {shown}, so they block as `none` does")
            }
            count => format!(
                "no table lists the materials {shown} and {} more, so they block as `none` does",
                count - SHOWN
            ),
        };
        let known = self.tables.material.iter().map(|(name, ..)| &**name);
        let warning =
            Diagnostic::warning(code::INVALID, message).maybe_help(did_you_mean(first, known));
        Some(warning.help(format!("to list one, add `[material.{first:?}]`")))
    }

    /// What a closed piece of this material blocks. What it leaves out is as for `none`.
    pub fn material(&self, name: &str) -> Shares {
        let listed = self.material_tables(name);
        let listed = listed.iter().flatten();
        Shares {
            direct: listed
                .clone()
                .find_map(|keys| keys.direct.get())
                .map_or(0.5, |share| share.0),
            reverb: listed
                .clone()
                .find_map(|keys| keys.reverb.get())
                .map_or(0.5, |share| share.0),
        }
    }

    /// How many sounds are mixed at once.
    pub fn voice_budget(&self) -> usize {
        self.tables.voice_budget()
    }
}
