use super::*;

/// `item#ordinal` for each tag `T` that can be located, in the order of the source.
fn sites(source: &str) -> Vec<String> {
    let outline = Outline::of(source);
    let tokens = lexer::tokens(source);
    let calls = tokens
        .iter()
        .filter_map(|token| outline.find(token.start, "T"));
    calls
        .map(|call| format!("{}#{}", call.item, call.ordinal))
        .collect()
}

#[test]
fn an_item_is_named_by_all_that_encloses_it_but_modules() {
    let source = "
        mod m { impl A { fn f(x: impl Fn() -> u8) -> impl Sized { || { audio_event!(T) } } } }
        trait B: Sized { fn none(); fn f() { fn inner() { audio_event!(T) } audio_event!(T) } }
        static S: &Site = audio_site!(T);
        struct P<const N: usize> { a: *const u8 }
        fn r#loop<const N: usize>() -> Q<{ N }> where [u8; N]: Sized { audio_event![T] }
        const fn g() { const C: [&Site; 1] = [audio_site!(T)]; audio_site! { T } }
    ";
    let expected = [
        "A::f#0",
        "B::f::inner#0",
        "B::f#0",
        "S#0",
        "loop#0",
        "g::C#0",
        "g#0",
    ];
    assert_eq!(sites(source), expected);
}

#[test]
fn impls_that_differ_have_different_names() {
    for (head, name) in [
        (
            "impl<'a, X: Into<u8>, const N: usize> Stack<'a, X, N> where X: Copy",
            "Stack",
        ),
        ("impl Stack<u8>", "Stack<u8>"),
        ("impl<'a> Stack<'a, u8,>", "Stack<u8>"),
        (
            "unsafe impl<X> From<Vec<X>> for &'static mut Menu",
            "<&mut Menu as From<Vec>>",
        ),
        (
            "impl fmt::Display for dyn Widget",
            "<dyn Widget as fmt::Display>",
        ),
        ("impl<F: for<'a> Fn(&'a u8) -> u8> Run for F", "<F as Run>"),
        ("impl dyn for<'a> Run<'a>", "dyn for Run"),
    ] {
        let source = format!("{head} {{ fn f() {{ audio_event!(T) }} }}");
        assert_eq!(sites(&source), [format!("{name}::f#0")]);
    }
}

#[test]
fn twins_share_item_mode_and_tags_and_are_not_pinned() {
    let source = r#"
        use tagtone::audio_event as sound;
        #[cfg_attr(all(), tagtone::fires(T, U, crate = audio))]
        pub fn f() {
            audio_event!(T, U; name = "pinned");
            audio_event!(start T, U);
            audio_site!(T, U);
            audio_event!(T);
            tagtone::audio_event!(remote U, tags::T; at = { let name = 1; V });
            if !(a) { sound!(T, U,) }
        }
        mod other { fn f() { audio_event!(T, U) } }
    "#;
    assert_eq!(
        sites(source),
        ["f#0", "f#0", "f#0", "f#0", "f#0", "f#1", "f#2", "f#0"]
    );
}

#[test]
fn comments_and_literals_hide_what_is_in_them() {
    let source = r####"
        fn f<'a>(x: &'a str) {
            // audio_event!(T) }
            /* } /* audio_event!(T) */ fn g() { */
            let _ = ('}', '\'', b'{', "\" } audio_event!(T)", r##""# }"##, br"\", 'é');
            'outer: loop { audio_event!(T) }
        }
    "####;
    assert_eq!(sites(source), ["f#0"]);
}

#[test]
fn other_macros_do_not_disturb_ordinals() {
    let source = "
        macro_rules! beep { () => { audio_event!(T) } }
        fn f() { vec![T]; beep!(T); beep!(T); select! { a => audio_event!(T) } }
    ";
    assert_eq!(sites(source), ["f#0", "f#0", "f#1", "f#0"]);
}

#[test]
fn columns_count_characters_after_a_byte_order_mark() {
    let outline = Outline::of("\u{feff}fn é() { audio_event!(T) }\r\n");
    let call = outline
        .find(
            Position {
                line: 1,
                column: 23,
            },
            "T",
        )
        .unwrap();
    assert_eq!((&*call.item, call.start.column), ("é", 10));
}

#[test]
fn a_file_cut_off_anywhere_keeps_the_sites_before_the_cut() {
    let source = "impl<'é> A for B<'é> { #[fires(T)] fn f() { /* é */ r#\"é\"#; '\\é'; x!(T) } } }";
    let whole_head = source.find("fn f()").unwrap() + 5;
    for (cut, _) in source.char_indices() {
        let found = sites(&source[..cut]);
        assert!(
            cut < whole_head || found[0] == "<B as A>::f#0",
            "{cut}: {found:?}"
        );
    }
}
