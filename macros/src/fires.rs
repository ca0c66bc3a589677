//! `#[fires]`: puts an event at the start of a function's body. The body is not parsed, so a
//! mistake in it gets rustc's own message.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Error, Result, Signature, Visibility};

use crate::call::{Call, Form};
use crate::expand;

pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    // With the item kept beside an error, its callers do not fail too.
    rewrite(arguments, item.clone()).unwrap_or_else(|error| {
        let error = error.into_compile_error();
        quote!(#error #item)
    })
}

fn rewrite(arguments: TokenStream, item: TokenStream) -> Result<TokenStream> {
    let call = (|input: ParseStream| Call::parse(input, Form::Attribute)).parse2(arguments)?;
    let root = call
        .root
        .as_ref()
        .map_or(quote!(::tagtone), ToTokens::to_token_stream);
    let (head, body) = split_function.parse2(item)?;

    let inner_attributes = |input: ParseStream| {
        Ok((
            input.call(Attribute::parse_inner)?,
            input.parse::<TokenStream>()?,
        ))
    };
    let (attributes, statements) = inner_attributes.parse2(body.stream())?;
    let event = expand::event(&root, &call);
    let statements = prepend(&event, statements);
    let mut fired = Group::new(Delimiter::Brace, quote!(#(#attributes)* #statements));
    fired.set_span(body.span());
    Ok(quote!(#head #fired))
}

/// The body gets a block of its own, so that its items neither shadow what the arguments name nor
/// follow a statement, which clippy dislikes.
fn prepend(event: &TokenStream, statements: TokenStream) -> TokenStream {
    let tokens: Vec<_> = statements.into_iter().collect();
    let has = |name: &str| {
        let mut tokens = tokens.iter();
        tokens.any(|token| matches!(token, TokenTree::Ident(word) if word == name))
    };
    match tokens.split_last() {
        // An earlier `#[fires]` has been here, and its event comes first.
        Some((TokenTree::Group(body), events))
            if body.delimiter() == Delimiter::Brace && has("__private") && has("Draft") =>
        {
            quote!(#(#events)* #event; #body)
        }
        _ => quote!(#event; { #(#tokens)* }),
    }
}

fn split_function(input: ParseStream) -> Result<(TokenStream, Group)> {
    let attributes = input.call(Attribute::parse_outer)?;
    let visibility: Visibility = input.parse()?;
    let misplaced = input.error("`#[fires]` goes on a function");
    let signature: Signature = input.parse().map_err(|_| misplaced)?;
    if let Some(constness) = signature.constness {
        return Err(Error::new_spanned(
            constness,
            "a `const fn` cannot fire an event",
        ));
    }
    let no_body = input.error("`#[fires]` needs a function with a body");
    match input.cursor().group(Delimiter::Brace) {
        // A `$body:block` from another macro arrives inside an invisible group.
        Some((inside, span, _)) => {
            input.parse::<TokenTree>()?;
            let mut body = Group::new(Delimiter::Brace, inside.token_stream());
            body.set_span(span.join());
            Ok((quote!(#(#attributes)* #visibility #signature), body))
        }
        None => Err(no_body),
    }
}
