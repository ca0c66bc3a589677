//! The port and the token. They are remembered for each catalog, in a file that only this user can
//! read, so that an open page finds its game again after a restart.

use std::fs::{self, DirBuilder, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TOKEN_BYTES: usize = 16;
/// How many games on one catalog, running at once, each keep their address.
const REMEMBERED: usize = 8;
/// A file that has not been used for so long is deleted.
const FORGOTTEN: Duration = Duration::from_secs(30 * 86_400);
const EXTENSION: &str = "tagtone-address";

#[derive(Clone)]
pub struct Address {
    pub port: u16,
    pub token: String,
}

impl Address {
    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    fn read(line: &str) -> Option<Self> {
        let (port, token) = line.split_once(' ')?;
        let is_hex = token.bytes().all(|byte| byte.is_ascii_hexdigit());
        Some(Self {
            port: port.parse().ok().filter(|&port| port != 0)?,
            token: (is_hex && token.len() == 2 * TOKEN_BYTES).then(|| token.to_owned())?,
        })
    }
}

/// Listens at the first remembered address that is free, or else at a new one. With nowhere to
/// remember it, each start has a new one.
pub fn claim(catalog: Option<&Path>) -> io::Result<(TcpListener, Address)> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let file = state_folder().map(|folder| folder.join(file_name(catalog)));
    let mut known = file.as_deref().and_then(recall).unwrap_or_default();
    let free = (known.iter()).find_map(|address| Some((bind(address.port).ok()?, address.clone())));
    let claimed = match free {
        Some(claimed) => claimed,
        None => {
            let (listener, mut random) = (bind(0)?, [0; TOKEN_BYTES]);
            getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
            let address = Address {
                port: listener.local_addr()?.port(),
                token: random.iter().map(|byte| format!("{byte:02x}")).collect(),
            };
            known.truncate(REMEMBERED - 1);
            known.push(address.clone());
            (listener, address)
        }
    };
    let _ = file.map(|file| remember(&file, &known));
    Ok(claimed)
}

fn state_folder() -> Option<PathBuf> {
    let folder = |name| {
        std::env::var_os(name)
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
    };
    folder("TAGTONE_EDITOR_STATE").or_else(|| {
        let own = folder("XDG_STATE_HOME").or_else(|| folder("LOCALAPPDATA"));
        Some(
            own.or_else(|| Some(folder("HOME")?.join(".local/state")))?
                .join("tagtone"),
        )
    })
}

/// An embedded catalog goes by its program.
fn file_name(catalog: Option<&Path>) -> String {
    let path = catalog
        .map(Path::to_owned)
        .or_else(|| std::env::current_exe().ok());
    let mut hasher = DefaultHasher::new();
    path.map(|path| path.canonicalize().unwrap_or(path))
        .hash(&mut hasher);
    format!("{:016x}.{EXTENSION}", hasher.finish())
}

fn recall(file: &Path) -> Option<Vec<Address>> {
    // What others could read is no secret.
    #[cfg(unix)]
    if file.metadata().ok()?.permissions().mode() & 0o077 != 0 {
        return None;
    }
    let text = fs::read_to_string(file).ok()?;
    Some(text.lines().filter_map(Address::read).collect())
}

fn remember(file: &Path, addresses: &[Address]) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    let (mut folders, mut options) = (DirBuilder::new(), File::options());
    #[cfg(unix)]
    {
        folders.mode(0o700);
        options.mode(0o600);
    }
    folders.recursive(true).create(folder)?;
    let line = |address: &Address| format!("{} {}\n", address.port, address.token);
    let draft = file.with_extension(format!("{}.{EXTENSION}", std::process::id()));
    let mut written = options.write(true).create_new(true).open(&draft)?;
    written.write_all(addresses.iter().map(line).collect::<String>().as_bytes())?;
    drop(written);
    fs::rename(draft, file)?;

    for path in folder.read_dir()?.flatten().map(|entry| entry.path()) {
        let age = || path.metadata().ok()?.modified().ok()?.elapsed().ok();
        if path.extension() == Some(EXTENSION.as_ref()) && age() > Some(FORGOTTEN) {
            fs::remove_file(&path)?;
        }
    }
    Ok(())
}
