//! A catalog's files with one of them, or one more, as it is only in memory.

use std::io::{self, Cursor};
use std::sync::Arc;

use crate::files::{Files, Listed, Reader};

struct Preview {
    below: Arc<dyn Files>,
    path: String,
    text: String,
}

pub(in crate::tools) fn with(below: Arc<dyn Files>, path: &str, text: &str) -> Arc<dyn Files> {
    Arc::new(Preview {
        below,
        path: path.to_owned(),
        text: text.to_owned(),
    })
}

impl Files for Preview {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let mut listed = self.below.list()?;
        listed.retain(|file| file.path != self.path);
        listed.push(Listed {
            path: self.path.clone(),
            bytes: self.text.len() as u64,
            version: 0,
        });
        Ok(listed)
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        match path == self.path {
            true => Ok(Box::new(Cursor::new(self.text.clone()))),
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
