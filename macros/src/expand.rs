//! Writes the code for a site: its registration, and the call that fires it.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;

use crate::call::{Argument, Call};
use crate::locate::locate;

/// An expression that evaluates the arguments in order, and then fires.
pub fn event(root: &TokenStream, call: &Call) -> TokenStream {
    let site = site(root, call);
    let arguments = call.arguments.iter().map(|argument| match argument {
        // Borrowed, so that a `Vec` of tags is not moved.
        Argument::Keyed(key, value) if key == "with" => quote!(.#key(&(#value))),
        Argument::Keyed(key, value) => quote!(.#key(#value)),
        Argument::Param(_, value) => quote!(.param(#value)),
    });
    quote!(#root::__private::Draft::new(#site) #(#arguments)* .fire())
}

/// An expression that registers the site and is a `&'static Site`.
pub fn site(root: &TokenStream, call: &Call) -> TokenStream {
    let place = locate(call.tag_names());
    let Call {
        remote, mode, tags, ..
    } = call;
    let params: Vec<_> = call.param_names().collect();
    let key = match &call.name {
        Some(name) => name.clone(),
        None => format!("{}\n{mode}\n{}", place.item, place.ordinal),
    };
    let pinned = call.name.is_some();

    let given = |key: &&str| {
        let mut arguments = call.arguments.iter();
        arguments.any(|argument| matches!(argument, Argument::Keyed(word, _) if word == key))
    };
    let arguments: Vec<_> = ["at", "on", "sub", "with"]
        .into_iter()
        .filter(given)
        .collect();
    let fields = [
        mode,
        &*remote.to_string(),
        call.name.as_deref().unwrap_or_default(),
        &place.file,
        &place.line.to_string(),
        &place.column.to_string(),
        &arguments.join(" "),
        &params.join(" "),
    ]
    .join("\u{1f}");

    // Only ties the text to its stamp within one program, so any hash will do.
    let mut serial = DefaultHasher::new();
    (&place.item, &fields).hash(&mut serial);
    let serial = serial.finish();

    let separator = if place.item.is_empty() { "" } else { "::" };
    let rest = format!(
        "{separator}{}\u{1f}{serial}\u{1f}{fields}\u{1e}",
        place.item
    );
    let variant = Ident::new(&(mode[..1].to_uppercase() + &mode[1..]), Span::call_site());
    // `tagtone_registry::record` reads this text.
    quote!({
        #root::__private::register! {
            TAGTONE_SITES,
            static __TAGTONE_SITE: #root::Site = #root::Site::new(
                (::core::module_path!(), #key, #pinned),
                (#root::Mode::#variant, #remote),
                &[#(#tags),*],
                &[#(#params),*],
                (#serial, ::core::concat!(
                    "\u{1d}tagtone-site-1\u{1f}",
                    ::core::module_path!(), "\u{1f}", ::core::module_path!(), #rest
                )),
            );
        }
        &__TAGTONE_SITE
    })
}
