//! A catalog's files with one of them, or one more, as it is only in memory.

use std::io::{self, Cursor};
use std::sync::Arc;

use crate::assets::files::{Files, Listed, Reader};

struct Preview {
    below: Arc<dyn Files>,
    path: String,
    content: Arc<[u8]>,
}

pub(in crate::tools) fn with(
    below: Arc<dyn Files>,
    path: &str,
    content: impl AsRef<[u8]>,
) -> Arc<dyn Files> {
    Arc::new(Preview {
        below,
        path: path.to_owned(),
        content: content.as_ref().into(),
    })
}

impl Files for Preview {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let mut listed = self.below.list()?;
        listed.retain(|file| file.path != self.path);
        listed.push(Listed {
            path: self.path.clone(),
            bytes: self.content.len() as u64,
            version: 0,
        });
        Ok(listed)
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        match path == self.path {
            true => Ok(Box::new(Cursor::new(self.content.clone()))),
            false => self.below.open(path),
        }
    }

    fn show(&self, path: &str) -> String {
        self.below.show(path)
    }

    fn outside(&self, folder: &str, depth: usize) -> Option<Arc<dyn Files>> {
        self.below.outside(folder, depth)
    }
}
