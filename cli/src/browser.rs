//! Opens an address in the user's browser.

use std::process::{Command, Stdio};

/// Uses the program in `BROWSER`, or else the system's choice. Returns whether that went well,
/// which may be only when the browser closes.
pub fn open(address: &str) -> bool {
    let system = match std::env::consts::OS {
        "windows" => &["rundll32", "url.dll,FileProtocolHandler"][..],
        "macos" => &["open"],
        _ => &["xdg-open"],
    };
    let run = |command: &mut Command| {
        let quiet = command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        quiet
            .arg(address)
            .status()
            .is_ok_and(|status| status.success())
    };
    std::env::var_os("BROWSER").is_some_and(|chosen| run(&mut Command::new(chosen)))
        || run(Command::new(system[0]).args(&system[1..]))
}
