//! `embed!`: an `include_bytes!` for each file of a folder, which also makes Cargo watch it.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Error, LitStr, Result, Token};

/// Deeper than any catalog, and a bound on links that lead in a circle.
const MAX_DEPTH: usize = 32;

pub fn expand(root: &TokenStream, input: ParseStream) -> Result<TokenStream> {
    let expected = input.error("`embed!` takes a folder's path as a string literal");
    let name: LitStr = input.parse().map_err(|_| expected)?;
    input.parse::<Option<Token![,]>>()?;

    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default())
        .join(name.value());
    let mut files = Vec::new();
    collect(&folder, "", &mut files).map_err(|error| {
        let message = format!(
            "cannot embed `{}`, which is looked for beside Cargo.toml: {error}",
            name.value()
        );
        Error::new(name.span(), message)
    })?;
    files.sort();
    keep_playable(&mut files);
    let files = files
        .iter()
        .map(|(inside, path)| quote!((#inside, ::core::include_bytes!(#path))));
    Ok(quote!({
        static FILES: &[(&str, &[u8])] = &[#(#files),*];
        #root::Embedded::new(#name, FILES)
    }))
}

/// Leaves out notes, schemas, pictures and the like. A sound plays whatever its name, so a file of
/// another kind stays if some path in the rules ends as it does.
fn keep_playable(files: &mut Vec<(String, String)>) {
    const PLAYABLE: &[&str] = &[
        "aif", "aifc", "aiff", "bin", "csv", "flac", "glb", "gltf", "mp2", "mp3", "mpa", "obj",
        "oga", "ogg", "opus", "toml", "tsv", "wav", "wave", "zip",
    ];
    let ending = |path: &str| {
        path.rsplit(['.', '/'])
            .next()
            .unwrap_or_default()
            .to_lowercase()
    };
    let mut written = String::new();
    for (_, path) in files
        .iter()
        .filter(|file| matches!(&*ending(&file.0), "toml" | "gltf"))
    {
        // Endings are ASCII, so this reads them from UTF-16 too.
        let bytes = std::fs::read(path)
            .unwrap_or_default()
            .into_iter()
            .filter(|&byte| byte != 0);
        written.extend(bytes.map(|byte| char::from(byte.to_ascii_lowercase())));
    }
    let mut is_named = HashMap::new();
    files.retain(|(inside, _)| {
        *is_named.entry(ending(inside)).or_insert_with_key(|ending| {
            let is_quoted = |quote| written.contains(&format!("{ending}{quote}"));
            PLAYABLE.contains(&&**ending)
                || !ending.is_ascii()
                || ['"', '\''].into_iter().any(is_quoted)
        })
    });
}

/// Adds each file's path within the catalog, and on disk.
fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    if prefix.matches('/').count() > MAX_DEPTH {
        return Err(io::Error::other(format!("`{prefix}` is nested too deeply")));
    }
    for entry in folder.read_dir()? {
        let entry = entry?;
        let (inside, path) = (
            format!("{prefix}{}", entry.file_name().to_string_lossy()),
            entry.path(),
        );
        // The game never reads `events.toml`, and each `tagtone dump` would cause a rebuild.
        if inside[prefix.len()..].starts_with('.')
            || inside.ends_with("__MACOSX")
            || inside == "events.toml"
        {
            continue;
        }
        match (path.is_dir(), path.to_str()) {
            (true, _) => collect(&path, &format!("{inside}/"), files)?,
            (false, Some(path)) => files.push((inside, path.to_owned())),
            (false, None) => {
                return Err(io::Error::other(format!(
                    "the name `{inside}` is not Unicode"
                )));
            }
        }
    }
    Ok(())
}
