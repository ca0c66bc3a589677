//! `tags!`: a constant and a registered weight for each declaration.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU32, Ordering};

use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::ParseStream;
use syn::{Attribute, Error, Ident, LitInt, Result, Token, Visibility};

use crate::scan::is_tag_name;

pub fn expand(root: &TokenStream, input: ParseStream) -> Result<TokenStream> {
    let mut constants = TokenStream::new();
    while !input.is_empty() {
        constants.extend(declaration(root, input)?);
        if !input.is_empty() {
            input.parse::<Token![;]>()?;
        }
    }
    Ok(constants)
}

fn declaration(root: &TokenStream, input: ParseStream) -> Result<TokenStream> {
    let attributes = input.call(Attribute::parse_outer)?;
    let visibility: Visibility = input.parse()?;
    let constant: Ident = input.parse()?;
    let name = constant.to_string();
    let fail = |message: String| Error::new(constant.span(), message);
    if !is_tag_name(&name) {
        return Err(fail(format!(
            "`{name}` is not a tag's name: use A to Z, then A to Z, digits and `_`"
        )));
    }
    if name == "DEFAULT" {
        return Err(fail("`DEFAULT` is reserved, for `[music.default]`".into()));
    }
    input
        .parse::<Token![=]>()
        .map_err(|_| fail(format!("a tag needs a weight: `{name} = 50;`")))?;
    let expected = input.error("a weight is a whole number that is not negative, such as `50`");
    let weight = input
        .parse::<LitInt>()
        .and_then(|weight| weight.base10_parse::<u32>());
    let weight = weight.map_err(|_| expected)?;

    let summary = format!(" A tag of weight {weight}.");
    // `tagtone_registry::record` reads this text, and in wasm the name of the export.
    let rest = format!("\u{1f}{name}\u{1f}{weight}\u{1e}");
    let export = format!("__tagtone_tag_{:x}_{weight}_{name}", unique_number());
    Ok(quote! {
        #(#attributes)*
        #[doc = ""]
        #[doc = #summary]
        #visibility const #constant: #root::Tag = {
            #root::__private::register! {
                tag __TAGTONE_TAG as #export =
                    ::core::concat!("\u{1d}tagtone-tag-1\u{1f}", ::core::module_path!(), #rest)
            }
            #root::__private::TagName::tag(&#root::__private::TagName::new(#name))
        };
    })
}

/// Any number of modules and crates may declare one tag, and the linker wants each export once.
fn unique_number() -> u64 {
    static DECLARED: AtomicU32 = AtomicU32::new(0);
    let mut hasher = DefaultHasher::new();
    DECLARED.fetch_add(1, Ordering::Relaxed).hash(&mut hasher);
    for key in ["PKG_NAME", "PKG_VERSION", "CRATE_NAME", "BIN_NAME"] {
        std::env::var_os(format!("CARGO_{key}")).hash(&mut hasher);
    }
    hasher.finish()
}
