//! Writes the code for a site: its registration, and the call that fires it.

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;

use crate::call::{Argument, Call};
use crate::locate::locate;

/// An expression that evaluates the arguments in order, and then fires.
pub fn event(root: &TokenStream, call: &Call) -> TokenStream {
    let site = site(root, call);
    let arguments = call.arguments.iter().map(|argument| step(root, argument));
    let last = if call.has_handle {
        quote!(play)
    } else {
        quote!(fire)
    };
    quote!(#root::__private::Draft::new(#site) #(#arguments)* .#last())
}

/// The call that hands one argument to the draft. Each value is checked before it gets there, so
/// that a wrong type is reported in the user's terms, with no note about the draft's methods.
fn step(root: &TokenStream, argument: &Argument) -> TokenStream {
    let (Argument::Keyed(key, value) | Argument::Param(key, value)) = argument;
    let typed = |name| quote!({ let __number: ::core::primitive::#name = #value; __number });
    // Only this name has the value's span: errors point at it, and lints pass over the rest.
    let local = Ident::new("__tagtone_value", value.span());
    // A `Vec` of tags or a service is not moved. Unlike `let`, `match` keeps temporaries alive.
    let borrowed = |check| quote!(match &(#value) { #local => #check(#local) });
    let traits = quote!(#root::__private);
    let (method, value) = match (argument, &*key.to_string()) {
        (Argument::Param(..), _) => (quote!(param), typed(quote!(f32))),
        (_, "sub") => (quote!(sub), typed(quote!(u32))),
        (_, "at") => (quote!(at), quote!(#traits::At::at(#value))),
        (_, "on") => (quote!(on), quote!(#root::IntoEmitter::into_emitter(#value))),
        (_, "with") => (quote!(with), borrowed(quote!(#root::AsTags::as_tags))),
        (_, "line") => (quote!(line), borrowed(quote!(#traits::AsLine::as_line))),
        _ => (quote!(to), borrowed(quote!(#traits::To::to))),
    };
    quote!(.#method(#value))
}

/// An expression that registers the site and is a `&'static Site`.
pub fn site(root: &TokenStream, call: &Call) -> TokenStream {
    let place = locate(call.tag_names());
    let Call {
        remote, mode, tags, ..
    } = call;
    let params = call.param_names();
    let (key, ordinal) = match &call.name {
        Some(name) => (name, ""),
        None => (&place.item, &*place.ordinal),
    };

    let given = |key: &&str| {
        let mut arguments = call.arguments.iter();
        arguments.any(|argument| matches!(argument, Argument::Keyed(word, _) if word == key))
    };
    // In hexadecimal, since a line may have any of the record's separators.
    let says = call.says().map(|line| {
        (line.bytes()).fold(String::from("says="), |text, byte| {
            text + &format!("{byte:02x}")
        })
    });
    let arguments: Vec<_> = ["at", "on", "sub", "with", "line"]
        .into_iter()
        .filter(given)
        .chain(says.as_deref())
        .chain(call.has_handle.then_some("handle"))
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
            site __TAGTONE_SITE = #root::Site::new(
                (::core::module_path!(), #key, #ordinal),
                (#root::Mode::#variant, #remote),
                &[#(#tags),*],
                &[#(#params),*],
                (#serial, ::core::concat!(
                    "\u{1d}tagtone-site-1\u{1f}",
                    ::core::module_path!(), "\u{1f}", ::core::module_path!(), #rest
                )),
            )
        }
        &__TAGTONE_SITE
    })
}
