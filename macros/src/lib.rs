//! The procedural macros of Tagtone. Use them through the `tagtone` crate, which documents them.

mod call;
mod embed;
mod expand;
mod fires;
mod locate;
mod scan;
mod tags;

use proc_macro::TokenStream;
use syn::parse::{ParseStream, Parser};

use call::{Call, Form};

/// Behind `audio_event!`, which puts `[$crate]` before the user's tokens.
#[doc(hidden)]
#[proc_macro]
pub fn event(input: TokenStream) -> TokenStream {
    with_root(input, |root, input| {
        Ok(expand::event(root, &Call::parse(input, Form::Event)?))
    })
}

/// Behind `audio_play!`.
#[doc(hidden)]
#[proc_macro]
pub fn play(input: TokenStream) -> TokenStream {
    with_root(input, |root, input| {
        Ok(expand::event(root, &Call::parse(input, Form::Play)?))
    })
}

/// Behind `audio_site!`.
#[doc(hidden)]
#[proc_macro]
pub fn site(input: TokenStream) -> TokenStream {
    with_root(input, |root, input| {
        Ok(expand::site(root, &Call::parse(input, Form::Site)?))
    })
}

/// Behind `tags!`.
#[doc(hidden)]
#[proc_macro]
pub fn tags(input: TokenStream) -> TokenStream {
    with_root(input, tags::expand)
}

/// Behind `embed!`.
#[doc(hidden)]
#[proc_macro]
pub fn embed(input: TokenStream) -> TokenStream {
    with_root(input, embed::expand)
}

/// The macro itself is defined in `tagtone-macros`.
#[proc_macro_attribute]
pub fn fires(arguments: TokenStream, item: TokenStream) -> TokenStream {
    fires::expand(arguments.into(), item.into()).into()
}

fn with_root(
    input: TokenStream,
    expand: fn(&proc_macro2::TokenStream, ParseStream) -> syn::Result<proc_macro2::TokenStream>,
) -> TokenStream {
    let parser = |input: ParseStream| {
        let root;
        syn::bracketed!(root in input);
        expand(&root.parse()?, input)
    };
    let expanded = parser.parse(input);
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
