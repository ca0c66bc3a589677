//! Builds a game for the browser, with the tools of `scripts/with-web`.

use std::path::{Path, PathBuf};

use crate::Result;
use crate::outside::{self, Game, output, root};

const TARGET: &str = "wasm32-unknown-unknown";
const SMALL_PROFILE: &str = "[profile.small]
inherits = 'release'
opt-level = 'z'
lto = true
codegen-units = 1
strip = true";

/// How a game is compiled.
#[derive(Clone, Copy)]
pub struct Build {
    profile: &'static str,
    has_simd: bool,
}

impl Build {
    /// Cargo's own release profile, as the native figures have.
    pub const FAST: Self = Self {
        profile: "release",
        has_simd: true,
    };
    pub const WITHOUT_SIMD: Self = Self {
        has_simd: false,
        ..Self::FAST
    };
    /// The profile of a game that minds its download.
    pub const SMALL: Self = Self {
        profile: "small",
        ..Self::FAST
    };
}

/// A manifest's line for the light build of Tagtone.
pub fn light_tagtone() -> String {
    outside::tagtone("default-features = false, features = ['playback', 'card', 'ogg']")
}

/// A library in `programs/`, as a package of its own.
pub struct WebGame {
    game: Game,
    name: &'static str,
}

impl WebGame {
    /// `dependencies` are lines of its manifest, beside that for wasm-bindgen.
    pub fn new(name: &'static str, dependencies: &str) -> Result<Self> {
        let source = root().join(format!("benches/programs/{name}.rs"));
        let library = format!("[lib]\npath = {source:?}\ncrate-type = ['cdylib']");
        let lines = format!("wasm-bindgen = '0.2'\n{dependencies}\n{library}\n{SMALL_PROFILE}");
        let game = Game::depending_on(name, &lines)?;
        Ok(Self { game, name })
    }

    pub fn folder(&self) -> &Path {
        self.game.folder()
    }

    /// Gives a folder with the module and wasm-bindgen's glue for `host`, which are both named `game`.
    pub fn build(&self, Build { profile, has_simd }: Build, host: &str) -> Result<PathBuf> {
        let (flags, kind) = match has_simd {
            true => ("-C target-feature=+simd128", "simd128"),
            false => ("", "plain"),
        };
        let with_web = || self.game.command(root().join("scripts/with-web"));
        let target = root().join("target/games/web").join(kind);
        output(
            (with_web().args(["cargo", "build", "--target", TARGET, "--profile", profile]))
                .arg("--target-dir")
                .arg(&target)
                .env("RUSTFLAGS", flags),
        )?;
        let module = target.join(format!("{TARGET}/{profile}/{}.wasm", self.name));
        let bound = self.folder().join(format!("{profile}-{kind}"));
        if bound.exists() {
            std::fs::remove_dir_all(&bound)?;
        }
        let options = ["--no-typescript", "--out-name", "game", "--target", host];
        let mut bindgen = with_web();
        bindgen.arg("wasm-bindgen").args(options).arg("--out-dir");
        output(bindgen.arg(&bound).arg(module))?;
        Ok(bound)
    }
}
