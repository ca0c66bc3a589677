//! Files that are built into the program.

use std::io::{self, Cursor};

use super::{Files, Listed, Reader};

/// A catalog that [`embed!`](crate::embed) built into the program.
#[derive(Clone, Copy)]
pub struct Embedded {
    pub(crate) name: &'static str,
    pub(crate) files: &'static [(&'static str, &'static [u8])],
}

impl Embedded {
    #[doc(hidden)]
    pub const fn new(name: &'static str, files: &'static [(&'static str, &'static [u8])]) -> Self {
        Self { name, files }
    }
}

impl std::fmt::Debug for Embedded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Embedded").field(&self.name).finish()
    }
}

impl Files for Embedded {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let listed = self.files.iter().map(|&(path, content)| Listed {
            path: path.to_owned(),
            bytes: content.len() as u64,
            version: 0,
        });
        Ok(listed.collect())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        let file = self.files.iter().find(|file| file.0 == path);
        Ok(Box::new(Cursor::new(
            file.ok_or(io::ErrorKind::NotFound)?.1,
        )))
    }

    fn show(&self, path: &str) -> String {
        format!("{}/{path}", self.name)
    }
}
