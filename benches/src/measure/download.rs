//! What the light build adds to a page's download.

use std::process::Command;

use crate::outside::{numbers, root};
use crate::targets::Bound;
use crate::web_game::{self, Build, WebGame};
use crate::{Result, Run};

pub fn with_and_without(run: &mut Run) -> Result {
    println!("\n## Kilobytes of a download\n");
    println!("| program      |  plain |   gzip | brotli |");
    println!("|--------------|-------:|-------:|-------:|");
    let bare = kilobytes("web_bare", "")?;
    let whole = kilobytes("web_tagtone", &web_game::light_tagtone())?;
    let added = [0, 1, 2].map(|at| whole[at] - bare[at]);
    for (name, [plain, gzip, brotli]) in [("bare", bare), ("with Tagtone", whole), ("added", added)]
    {
        println!("| {name:12} | {plain:6.0} | {gzip:6.0} | {brotli:6.0} |");
    }
    for (name, size) in [("gzip", added[1]), ("brotli", added[2])] {
        let what = format!("kilobytes added to a download, with {name}");
        run.targets.figure(&what, size, Bound::AtMost(500.0));
    }
    Ok(())
}

/// Of the module and its scripts: as they are, with gzip, and with brotli.
fn kilobytes(name: &'static str, dependencies: &str) -> Result<[f64; 3]> {
    let folder = WebGame::new(name, dependencies)?.build(Build::SMALL, "web")?;
    let script = root().join("benches/programs/compressed_sizes.cjs");
    match numbers(Command::new("node").arg(script).arg(folder))?[..] {
        [plain, gzip, brotli] => Ok([plain, gzip, brotli].map(|bytes| bytes / 1e3)),
        ref other => Err(format!("{other:?} are not three sizes").into()),
    }
}
