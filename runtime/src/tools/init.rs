//! Writes a catalog to start from.

use std::fs::{self, File};
use std::io::{self, Write};

use super::{Outcome, Project, level_schema, schema};
use crate::catalog::STARTER;
use crate::diagnostic::{Diagnostic, Error};

const SCHEMA: &str = "catalog.schema.json";

impl Project {
    /// Writes the starter catalog, unless the folder has rules, and the schemas for editors.
    /// Overwrites nothing.
    ///
    /// # Errors
    /// If the folder or a file cannot be created.
    pub fn init(&self) -> Result<Outcome, Error> {
        let mut outcome = Outcome::default();
        let rule_files = self.rule_files();
        for name in &rule_files {
            let path = self.folder.join(name);
            outcome.done.push(format!("kept {}", path.display()));
        }
        // Beside other rules, the starter's would be defined twice.
        let starter = rule_files
            .is_empty()
            .then(|| ("catalog.toml", format!("#:schema ./{SCHEMA}\n\n{STARTER}")));
        let schemas = [(SCHEMA, schema()), ("level.schema.json", level_schema())];
        for (name, text) in starter.into_iter().chain(schemas) {
            let path = self.folder.join(name);
            let refusal =
                |error| Diagnostic::invalid(format!("cannot write `{}`: {error}", path.display()));
            fs::create_dir_all(&self.folder).map_err(refusal)?;
            let verb = match File::create_new(&path) {
                Ok(mut file) => file
                    .write_all(text.as_bytes())
                    .map(|()| "wrote")
                    .inspect_err(|_| {
                        let _ = fs::remove_file(&path);
                    }),
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok("kept"),
                Err(error) => Err(error),
            };
            outcome
                .done
                .push(format!("{} {}", verb.map_err(refusal)?, path.display()));
        }
        Ok(outcome)
    }
}
