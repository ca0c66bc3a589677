//! The keys of `[world]` and of the materials, with their defaults.

use super::Catalog;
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

    /// What a closed piece of this material blocks. What it leaves out is as for `none`.
    pub fn material(&self, name: &str) -> Shares {
        // Blender names the copies of a material `wood.001`.
        let is_number =
            |text: &str| text.len() == 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        let original = name
            .rsplit_once('.')
            .filter(|(_, copy)| is_number(copy))
            .map_or(name, |(original, _)| original);
        let listed = [name, original, "none"].map(|name| {
            let exact = self.tables.material.get(&name.to_owned());
            exact.or_else(|| {
                self.tables
                    .material
                    .iter()
                    .find(|(known, ..)| known.eq_ignore_ascii_case(name))
                    .map(|(.., keys)| keys)
            })
        });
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
        self.tables
            .world
            .voices
            .get()
            .map_or(256, |voices| voices.0 as usize)
    }
}
