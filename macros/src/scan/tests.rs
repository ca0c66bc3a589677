use super::*;

/// `item#ordinal` for each tag `T` that can be located, in the order of the source. A `U` just
/// before or after it is the site's second tag.
fn sites(source: &str) -> Vec<String> {
    let outline = Outline::of(source);
    let tokens = lexer::tokens(source);
    let anchors = (0..tokens.len()).filter(|&at| tokens[at].text == "T");
    let found = anchors.filter_map(|at| {
        let mut beside = [at.wrapping_sub(2), at + 2]
            .into_iter()
            .filter_map(|at| tokens.get(at));
        let tags = [Some(&tokens[at]), beside.find(|token| token.text == "U")];
        let tags = tags
            .iter()
            .flatten()
            .map(|tag| (tag.start, tag.text.to_owned()));
        outline.locate(&tags.collect::<Vec<_>>())
    });
    found
        .map(|site| format!("{}#{}", site.item, site.ordinal))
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
            "<&mut Menu as From<Vec<X>>>",
        ),
        (
            "impl fmt::Display for dyn Widget",
            "<dyn Widget as fmt::Display>",
        ),
        ("impl<F: for<'a> Fn(&'a u8) -> u8> Run for F", "<F as Run>"),
        ("impl dyn for<'a> Run<'a>", "dyn for Run"),
        ("impl<X> Mul<X> for Pair<X>", "<Pair as Mul<X>>"),
        ("impl<X> Mul for Pair<X>", "<Pair as Mul>"),
        ("impl<#[cfg(a)] X> r#Stack<X>", "Stack"),
        ("impl Run for !", "<! as Run>"),
        ("impl Run for kind! { a }", "<kind!{a} as Run>"),
    ] {
        let source = format!("{head} {{ fn f() {{ audio_event!(T) }} }}");
        assert_eq!(sites(&source), [format!("{name}::f#0")]);
    }
}

#[test]
fn what_rustfmt_changes_in_an_impl_is_no_part_of_its_name() {
    for (before, after) in [
        ("Stack::<u8>", "Stack<u8>"),
        ("Stack<>", "Stack"),
        ("extern fn(u8,)", "extern \"C\" fn(u8)"),
        ("Box<dyn Run +>", "Box<dyn Run>"),
        ("Stack<u8> where", "Stack < u8 /* byte */ >"),
    ] {
        let [before, after] = [before, after].map(|name| {
            sites(&format!(
                "impl A for {name} {{ fn f() {{ audio_event!(T) }} }}"
            ))
        });
        assert_eq!((before.len(), &before), (1, &after));
    }
}

#[test]
fn words_that_only_look_like_items_name_nothing() {
    let source = "
        struct A<#[cfg(a)] const N: usize>([u8; N]);
        enum B<#[cfg(a)] const N: usize = 1> { C }
        fn f(g: impl Fn(), h: fn(u8)) -> kind! { a } {
            let p = (&raw const a::b, 0 as *const a::B, const { 1 }, audio_event!(T));
            for union in all { audio_event!(T) }
            if a == union as u8 { audio_event!(T) }
        }
    ";
    assert_eq!(sites(source), ["f#0", "f#1", "f#2"]);
}

#[test]
fn items_inside_other_macros_are_named() {
    let source = "
        lazy_static! { static ref A: S = audio_site!(T); static ref B: S = audio_site!(T); }
        export!(impl C { fn f() { audio_event!(T) } }, impl D { fn f() { audio_event!(T) } });
    ";
    assert_eq!(sites(source), ["A#0", "B#0", "C::f#0", "D::f#0"]);
}

#[test]
fn items_that_cfg_chooses_between_count_their_own_twins() {
    let source = "
        #[cfg(unix)] #[fires(T)] fn f() { audio_event!(T) }
        #[fires(T)] #[cfg(windows)] pub(crate) fn f() { audio_event!(T) }
        #[cfg(unix)] impl A { fn g() { audio_event!(T) } }
        #[cfg(windows)] impl A { fn g() { audio_event!(T) } }
    ";
    assert_eq!(
        sites(source),
        ["f#0", "f#1", "f#0", "f#1", "A::g#0", "A::g#0"]
    );
}

#[test]
fn items_of_one_path_that_are_all_compiled_share_one_count() {
    let source = "
        fn f() { { #[cfg(a)] fn g() { audio_event!(T) } } { #[cfg(a)] fn g() { audio_event!(T) } } }
        #[cfg(a)] const _: S = audio_site!(T);
        #[cfg(a)] const _: S = audio_site!(T);
        fn h() { mod m { fn i() { audio_event!(T) } } }
        mod m { fn h() { fn i() { audio_event!(T) } } }
    ";
    assert_eq!(
        sites(source),
        ["f::g#0", "f::g#1", "_#0", "_#1", "h::i#0", "h::i#1"]
    );
}

#[test]
fn a_tag_under_another_name_is_still_a_twin() {
    let source = "
        use tags::{OK as T, GUI};
        fn f() { let _ = GUI as T; audio_event!(GUI); audio_event!(OK); audio_event!(T) }
    ";
    assert_eq!(sites(source), ["f#1"]);
}

#[test]
fn a_wrappers_other_words_do_not_hide_a_twin() {
    let source = "fn f() { beep!(T, LEFT); beep!(T, RIGHT); beep!(V); boop!(T); }";
    assert_eq!(sites(source), ["f#beep(T)0", "f#beep(T)1", "f#boop(T)0"]);
}

#[test]
fn each_row_of_a_wrapper_is_a_site_of_its_own() {
    let source = "table! { a => T, V; b => T, U; c => U, T; d => [T, U], e => (T, U) }";
    let expected = [
        "#table(T)0",
        "#table(T,U)0",
        "#table(T,U)1",
        "#table(T,U)2",
        "#table(T,U)3",
    ];
    assert_eq!(sites(source), expected);
    assert_eq!(sites("list!(a = T, b = T);"), ["#list(T)0", "#list(T)1"]);
}

#[test]
fn an_attribute_of_any_name_belongs_to_its_own_item() {
    let source = "
        #[sound(T)] struct A;
        impl B { #[sound(T)] fn f() {} }
        impl C { #[sound(T)] #[inline(always)] fn f() {} }
    ";
    assert_eq!(
        sites(source),
        ["A#sound(T)0", "B::f#sound(T)0", "C::f#sound(T)0"]
    );
}

#[test]
fn a_shebang_and_marks_of_direction_are_skipped() {
    let source = "#!/bin/run \"it's {\nfn\u{200e}f() { audio_event!(T) }";
    assert_eq!(sites(source), ["f#0"]);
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
    assert_eq!(
        sites(source),
        ["f#vec(T)0", "f#beep(T)0", "f#beep(T)1", "f#0"]
    );
}

#[test]
fn columns_count_characters_after_a_byte_order_mark() {
    let outline = Outline::of("\u{feff}fn é() { audio_event!(T) }\r\n");
    let position = Position {
        line: 1,
        column: 23,
    };
    let call = outline.locate(&[(position, "T".into())]).unwrap();
    assert_eq!((&*call.item, call.start.column), ("é", 10));
}

#[test]
fn a_file_cut_off_anywhere_keeps_the_sites_before_the_cut() {
    let source = "impl<'é> A for B<'é> { #[fires(T)] fn f() { /* é */ r#\"é\"#; '\\é'; x!(T) } } }";
    let whole_head = source.find("fn f() {").unwrap() + 8;
    for (cut, _) in source.char_indices() {
        let found = sites(&source[..cut]);
        assert!(
            cut < whole_head || found[0] == "<B as A>::f#0",
            "{cut}: {found:?}"
        );
    }
}
