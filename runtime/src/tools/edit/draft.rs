//! A file that is being written, beside the place that it is to take.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

/// A draft that nobody has written to for this long was left by a tool that was killed.
const ABANDONED: Duration = Duration::from_secs(3600);

/// Dropping it deletes it. On Linux it has no name until it is whole, so a kill does too.
pub(super) struct Draft {
    pub file: File,
    /// Where it can be opened.
    pub path: PathBuf,
    is_named: bool,
}

impl Draft {
    pub fn beside(target: &Path) -> io::Result<Self> {
        let folder = std::path::absolute(target)?.with_file_name("");
        remove_abandoned(&folder);
        #[cfg(target_os = "linux")]
        if let Some(draft) = Self::unnamed(&folder) {
            return Ok(draft);
        }
        let path = new_name(target);
        Ok(Self {
            file: File::create_new(&path)?,
            path,
            is_named: true,
        })
    }

    /// None on a file system that has no such files.
    #[cfg(target_os = "linux")]
    fn unnamed(folder: &Path) -> Option<Self> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{Mode, OFlags};

        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from(0o666)).ok()?);
        let path = PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd()));
        path.exists().then_some(Self {
            file,
            path,
            is_named: false,
        })
    }

    /// Gives it a hidden name beside `target`, from which it can be renamed or linked.
    pub fn named(&mut self, target: &Path) -> io::Result<&Path> {
        if !self.is_named {
            let name = new_name(target);
            #[cfg(target_os = "linux")]
            {
                use rustix::fs::{AtFlags, CWD, linkat};
                linkat(CWD, &self.path, CWD, &name, AtFlags::SYMLINK_FOLLOW)?;
            }
            (self.path, self.is_named) = (name, true);
        }
        Ok(&self.path)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if self.is_named {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// Hidden, so that a running game does not load it.
fn new_name(target: &Path) -> PathBuf {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let count = COUNT.fetch_add(1, Ordering::Relaxed);
    target.with_file_name(format!(".tagtone-{}-{count}.tmp", std::process::id()))
}

fn remove_abandoned(folder: &Path) {
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let is_abandoned = || {
            let name = entry.file_name();
            let numbers = name
                .to_str()?
                .strip_prefix(".tagtone-")?
                .strip_suffix(".tmp")?;
            let is_ours = numbers.split('-').all(|part| part.parse::<u32>().is_ok());
            Some(is_ours && entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > ABANDONED)
        };
        if is_abandoned() == Some(true) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
