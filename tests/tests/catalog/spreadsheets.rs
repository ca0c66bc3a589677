//! Tables of lines, as spreadsheets and people save them.

use tagtone::Notice;
use tagtone::prelude::*;
use tagtone_tests::rig::Folder;

fn folder(tables: &[&[u8]]) -> Folder {
    let folder = Folder::new("world.lines = 'vo/*.csv'\non.VOICE.play = 'vo/{locale}/{line}.wav'");
    for (number, table) in tables.iter().enumerate() {
        folder.write(&format!("vo/{number}.csv"), table);
    }
    folder.write("vo/~$0.csv", [0xff; 9]);
    folder
}

/// The French of the lines `a` and `b`.
fn texts(tables: &[&[u8]]) -> Vec<String> {
    let mut rig = folder(tables).rig_with(|builder| builder.locale("fr-CA"));
    let notices = rig.audio.subscribe(&[]);
    for line in ["a", "b"] {
        audio_event!(VOICE; line = line, to = &rig);
    }
    rig.render(0.05);
    assert_eq!(rig.folder.warnings(), [""; 0]);
    let texts = notices.drain().filter_map(|notice| match notice {
        Notice::Started { subtitle, .. } => Some(subtitle?.to_string()),
        _ => None,
    });
    texts.collect()
}

/// The message, and its line.
fn refusal(tables: &[&[u8]]) -> (String, Option<usize>) {
    let error = folder(tables)
        .builder()
        .offline(48_000)
        .map(drop)
        .unwrap_err();
    let first = &error.diagnostics()[0];
    assert!(
        first.file().unwrap().ends_with(".csv") && !first.mends().is_empty(),
        "{error}"
    );
    (first.message().to_owned(), first.line())
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() {
    const EXPECTED: [&str; 2] = ["Ça va, \"chef\" ;\noui ?", "=1+1 <b>"];
    let rows = [
        "line|en|fr~a|x|A~b|y|B~",
        "\u{feff}LINE | En |FR_ca~ A |x|A~b|| B ",
        "Script, \"act\" 1; draft~Line~||~~line|en|fr~~Chapter 1~||~a|x|A~line|en|fr~b|y|B~||~~",
        "sep=|~line|en|fr~a|x|A~b|y|B~",
        "|speaker|fr|notes|line||notes|en|~1|Eve|A|shout|a|?|!|x|~|Chapter 2~2||B||b~",
        "\"line\"|\"en\"|\"fr\"~\"a\"|\"\"|A~\"b\"|\"y\"|\"B\"~",
    ];
    for (rows, separator, end) in rows
        .iter()
        .flat_map(|rows| [(rows, ",", "\n"), (rows, ";", "\r\n"), (rows, "\t", "\r")])
    {
        let text = rows.replace("|A", "|\"Ça va, \"\"chef\"\" ;~oui ?\"");
        let text = text
            .replace('B', EXPECTED[1])
            .replace('|', separator)
            .replace('~', end);
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        let wide = |unit: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(unit));
        for bytes in [
            text.clone().into_bytes(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert_eq!(texts(&[&bytes]), EXPECTED, "{text:?}");
        }
    }
}

#[test]
fn with_tabs_a_quote_may_be_part_of_a_text() {
    let table = b"line\ten\tfr\na\tx\t\"Halte\", dit-il.\nb\ty\t\"Va";
    assert_eq!(texts(&[table]), ["\"Halte\", dit-il.", "\"Va"]);
}

#[test]
fn each_locale_may_have_a_file_of_its_own() {
    let tables: [&[u8]; 3] = [
        b"line,en,notes\na,x,1\nb,y,2",
        b"line;en;fr;notes\na;x;un;3",
        b"",
    ];
    assert_eq!(texts(&tables), ["un", "y"]);
    let (message, line) = refusal(&[tables[0], b"line,en\n\nb,z"]);
    assert!(
        message.contains("`b`") && message.contains("row 3 of") && message.contains("0.csv"),
        "{message}"
    );
    assert_eq!(line, Some(3));
}

#[test]
fn what_could_be_misread_is_refused_with_its_row_and_its_cause() {
    for (table, cause, line) in [
        (
            &b"Title\r\n\r\nline,en\r\na,\"x\ny\"\r\n\r\nb,y\r\nA,z\r\n"[..],
            "`A` stands twice: in row 4 and in row 7",
            Some(8),
        ),
        (b"line,en\na,x\na,x", "in row 2 and in row 3", Some(3)),
        (
            b"line,en\na,Halt, you",
            "row 2 has more cells than the header",
            Some(2),
        ),
        (
            b"line,en\na,\"Halt\nb,Go",
            "row 2 has a quote that is not closed",
            Some(2),
        ),
        (
            b"line,en\na,\"Halt\nb,\"Go\"\n",
            "row 2 has a quote that is not closed",
            Some(2),
        ),
        (
            b"line,en\na,\"Halt\" he said",
            "row 2 has a quote that is not closed",
            Some(2),
        ),
        (
            b"line,en,fr\na, \"Halt, you\"",
            "row 2 has a space before a quote",
            Some(2),
        ),
        (
            b"line,fr-CA,fr_ca\na,x,y",
            "the column `fr-ca` twice",
            Some(1),
        ),
        (b"key,en\na,x", "no header with a column `line`", Some(1)),
        (b"line|en\na|x", "no header", Some(1)),
        (b"line,fr\na,\xc7a va", "not UTF-8", Some(2)),
        (b"PK\x03\x04\x14\0", "a workbook", None),
    ] {
        let found = refusal(&[table]);
        assert!(
            found.0.contains(cause) && found.1 == line,
            "{found:?} for {}",
            table.escape_ascii()
        );
    }
}

#[test]
fn what_would_never_be_shown_warns() {
    for (tables, cause) in [
        (
            &[&b"line,English,French\na,x,y"[..]][..],
            "no table of lines has a column `en`",
        ),
        (&[b"line,en\na,x\n,y\n,z"], "row 3 has text and no `line`"),
        (&[], "no table of lines matches `vo/*.csv`"),
    ] {
        let warnings = folder(tables).rig().folder.warnings();
        assert!(
            warnings.len() == 1 && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_pack_with_a_wrong_table_or_one_outside_it_is_left_out() {
    for (rules, cause) in [
        ("", "stands twice"),
        ("world.lines = '../x.csv'", "leads out of the pack"),
    ] {
        let pack = Folder::new(rules);
        pack.write("vo/de.csv", "line,de\na,x\na,y");
        let _rig = folder(&[b"line,en\na,x"]).rig_with(|builder| builder.packs([pack.path()]));
        let warnings = pack.warnings();
        assert!(
            warnings.len() == 1 && warnings[0].contains(cause),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_saved_table_is_shown_at_once() {
    let mut rig = folder(&[b"line,en\na,old"]).rig_with(|builder| builder.hot_reload(true));
    let notices = rig.audio.subscribe(&[]);
    rig.folder.write("vo/0.csv", "line,en\na,new");
    tagtone_tests::wait_until("the new text is shown", || {
        audio_event!(VOICE; line = "a", to = &rig);
        rig.render(0.02);
        (notices.drain()).any(|notice| matches!(notice, Notice::Started { subtitle: Some(text), .. } if &*text == "new"))
    });
}

#[test]
fn a_placeholder_where_it_has_no_meaning_is_refused() {
    for (rules, cause) in [
        ("on.VOICE.play = '{lang}/a.wav'", "`{locale}` and `{line}`"),
        ("on.VOICE.play = '{line/a.wav'", "braces"),
        (
            "music.default.play = '{line}.wav'",
            "a playlist has no `{line}`",
        ),
        ("world.lines = '{locale}.csv'", "`lines` takes no"),
    ] {
        let error = Folder::new(rules)
            .builder()
            .offline(48_000)
            .map(drop)
            .unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn an_endless_row_and_endless_columns_are_refused() {
    let endless = format!("line,en\n{}a{}", "\n".repeat(2 << 20), ",".repeat(2 << 20));
    let (message, line) = refusal(&[endless.as_bytes()]);
    assert_eq!(
        (&*message, line),
        ("row 2097154 is longer than 1 MiB", Some(2_097_154))
    );
    let longest = "x".repeat((1 << 20) - 4);
    let table = format!("line,en,fr\na,,{longest}\nb,,y");
    assert!(texts(&[table.as_bytes()]) == [&*longest, "y"]);
}

#[test]
#[ignore = "slow"]
fn too_many_texts_are_refused() {
    let header = String::from_iter((0..16_000).map(|column| format!(",{column}")));
    let table = format!("line{header}");
    let error = folder(&[table.as_bytes(); 126]).builder().offline(48_000);
    let error = error.map(drop).unwrap_err().to_string();
    assert!(error.contains("more than 2000000 texts"), "{error}");
}
