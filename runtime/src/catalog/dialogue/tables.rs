//! Reads the tables that `world.lines` names.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashMap;

use super::sheet::{Flaw, Sheet};
use super::texts::{Row, Texts};
use crate::assets::files::{File, Index, Template, decode_text, is_sound};
use crate::catalog::Catalog;
use crate::catalog::read::Reading;
use crate::catalog::recordings::line_key;
use crate::catalog::tables::{Locale, WorldKeys};
use crate::diagnostic::{Diagnostic, code, escaped};
use crate::limits;

/// The texts of a catalog's or a pack's own `files`. A pack has its tables where its own `lines` says,
/// or any of those `below` it: the game's `[world]`, and that after each earlier pack.
pub(in crate::catalog) fn read_texts(
    files: &Index,
    own: &WorldKeys,
    below: &[WorldKeys],
    reading: &mut Reading,
) -> Texts {
    let tables = find(files, own, below, reading);
    let mut texts = Texts::default();
    if tables.values().map(|file| file.bytes).sum::<u64>() > limits::LINES_BYTES {
        let message = format!(
            "the tables of lines are larger than {} MiB",
            limits::LINES_BYTES >> 20
        );
        reading.refuse(Diagnostic::invalid(message).in_file(files.shown(), None));
        return texts;
    }
    let default = [own]
        .into_iter()
        .chain(below.last())
        .find_map(|world| world.locale.get());
    let is_locale = |column: &Locale| column.is_code() || Some(column) == default;
    let mut room = limits::TEXTS;
    for file in tables.values() {
        match read_table(file, &is_locale, &mut room, reading) {
            // Each locale may have a file of its own, with the original beside it.
            Ok(table) => match texts.clash(&table, is_locale) {
                Some(rows) => reading.refuse(twice(rows)),
                None => texts.overlay(table),
            },
            Err(error) => reading.refuse(error),
        }
        if reading.has_had_enough() {
            break;
        }
    }
    texts
}

/// By path.
fn find(
    files: &Index,
    own: &WorldKeys,
    below: &[WorldKeys],
    reading: &mut Reading,
) -> BTreeMap<String, Arc<File>> {
    let mut tables = BTreeMap::new();
    let lists = [(own, true)]
        .into_iter()
        .chain(below.iter().map(|world| (world, false)));
    for (given, is_own) in lists.filter_map(|(world, is_own)| Some((world.lines.given()?, is_own)))
    {
        for (index, path) in given.value.0.iter().enumerate() {
            let place = given.written.item_place(index);
            if Template::is_one(path) {
                let error =
                    Diagnostic::invalid("`lines` takes no `{locale}` or `{line}`").at(place);
                reading.refuse(error.help("write `*`: a table's header names its locales"));
                continue;
            }
            let mut found = files.find(path).files;
            // While Excel has a file open, it keeps another beside it.
            found.retain(|file| {
                !is_sound(&file.path)
                    && !file
                        .path
                        .rsplit('/')
                        .take(1)
                        .any(|name| name.starts_with("~$"))
            });
            if found.is_empty() && is_own {
                let error = Diagnostic::error(
                    code::MISSING_FILE,
                    format!("no table of lines matches `{path}`"),
                );
                reading.warnings.push(
                    error
                        .at(place)
                        .help("name it with its extension, as in `vo/*.csv`"),
                );
            }
            tables.extend(found.into_iter().map(|file| (file.path.clone(), file)));
        }
    }
    tables
}

fn read_table(
    file: &File,
    is_locale: &dyn Fn(&Locale) -> bool,
    room: &mut usize,
    reading: &mut Reading,
) -> Result<Texts, Diagnostic> {
    const SAVE_AS: &str = "in a spreadsheet, save it as \"CSV UTF-8\"";
    let name: Arc<str> = file.shown().into();
    let refuse = |cause: String| Diagnostic::invalid(cause).in_file(&*name, None);
    let bytes = (file.read(limits::LINES_BYTES))
        .map_err(|error| refuse(format!("cannot read this file: {error}")))?;
    if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(refuse("this is a workbook, and not a CSV file".into()).help(SAVE_AS));
    }
    let text = decode_text(&name, bytes)
        .map_err(|error| error.help(SAVE_AS))?
        .replace('\r', "");
    if text.trim().is_empty() {
        return Ok(Texts::default());
    }
    let placed = |flaw: Flaw| {
        Diagnostic::invalid(flaw.cause)
            .in_file(&*name, Some(flaw.line))
            .help(flaw.mend)
    };
    let (mut sheet, key) = Sheet::open(&text).map_err(placed)?;
    let header = sheet.cells.clone();
    let mut columns = columns(&sheet, key, is_locale).map_err(placed)?;
    let mut take_room = |texts| {
        let too_many = || {
            refuse(format!(
                "the tables of lines have more than {} texts",
                limits::TEXTS
            ))
        };
        room.checked_sub(texts)
            .map(|left| *room = left)
            .ok_or_else(too_many)
    };
    // A column takes memory even when it is empty.
    take_room(header.len())?;
    let (mut rows, mut has_warned) = (HashMap::<u64, Row>::default(), false);
    while sheet.next_row().map_err(placed)? {
        let cells = sheet
            .cells
            .iter()
            .map(str::trim)
            .enumerate()
            .filter(|&(at, cell)| at != key && !cell.is_empty());
        let line = sheet.cells.get(key).unwrap_or_default().trim();
        let is_named = |&(at, _): &(usize, &str)| columns.get(at).is_some_and(Option::is_some);
        if line.is_empty() {
            let is_text = |(at, _): (usize, &str)| {
                columns
                    .get(at)
                    .into_iter()
                    .flatten()
                    .any(|column| is_locale(&column.0))
            };
            if cells.clone().any(is_text) && !std::mem::replace(&mut has_warned, true) {
                let flaw = sheet.flaw(
                    "has text and no `line`, so it is left out",
                    "give the line its name",
                );
                reading.warnings.push(placed(flaw).into_warning());
            }
            continue;
        } else if cells.clone().any(|(at, _)| at >= header.len()) {
            return Err(placed(sheet.flaw(
                "has more cells than the header",
                "put a text that has the separator in quotes",
            )));
        } else if !cells.clone().any(|cell| is_named(&cell)) || sheet.cells == header {
            // A heading, or the header again on a new page.
            continue;
        }
        let row = Row {
            name: line.into(),
            file: name.clone(),
            number: sheet.number,
            line: sheet.line,
        };
        let id = line_key(Some(line));
        if let Some(first) = rows.get(&id) {
            reading.refuse(twice([first, &row]));
            match reading.has_had_enough() {
                true => break,
                false => continue,
            }
        }
        rows.insert(id, row);
        for (column, cell) in cells {
            if let Some((_, texts)) = &mut columns[column] {
                take_room(1)?;
                texts.insert(id, cell.into());
            }
        }
    }
    Ok(Texts::from_parts(
        rows,
        columns.into_iter().flatten().collect(),
    ))
}

type Column = (Locale, HashMap<u64, Arc<str>>);

/// Empty ones for the header that the sheet has just read. None for each that is not to be kept.
fn columns(
    sheet: &Sheet,
    key: usize,
    is_locale: &dyn Fn(&Locale) -> bool,
) -> Result<Vec<Option<Column>>, Flaw> {
    let mut seen = foldhash::HashSet::default();
    let column = |(at, cell)| match Locale::new(cell).filter(|_| at != key) {
        Some(locale) if seen.insert(locale.clone()) => Ok(Some((locale, HashMap::default()))),
        Some(locale) if is_locale(&locale) => Err(sheet.flaw(
            &format!("has the column `{locale}` twice"),
            "rename or delete one",
        )),
        _ => Ok(None),
    };
    sheet.cells.iter().enumerate().map(column).collect()
}

fn twice([first, second]: [&Row; 2]) -> Diagnostic {
    let (name, number) = (escaped(&second.name), second.number);
    let message = match first.file == second.file {
        true => format!(
            "the line `{name}` stands twice: in row {} and in row {number}",
            first.number
        ),
        false => format!(
            "the line `{name}` has two texts in one locale: in row {} of {} and in row {number}",
            first.number, first.file
        ),
    };
    Diagnostic::invalid(message)
        .in_file(&*second.file, Some(second.line))
        .help("rename or delete one")
}

/// For tables whose header says `English` where the catalog says `en`.
pub(in crate::catalog) fn without_default_column(catalog: &Catalog) -> Option<Diagnostic> {
    let (texts, default) = (&catalog.texts, &catalog.locale);
    let row = texts.rows().min_by_key(|row| &row.file)?;
    let mut columns = Vec::from_iter(texts.locales());
    columns.sort();
    if columns
        .iter()
        .any(|column| default.and_broader().any(|name| name == column.name()))
    {
        return None;
    }
    let columns =
        Vec::from_iter(columns.iter().take(8).map(|column| format!("`{column}`"))).join(", ");
    let message = format!(
        "no table of lines has a column `{default}`, which is `world.locale`; they have {columns}"
    );
    let warning = Diagnostic::warning(code::MISSING_LINE, message).in_file(&*row.file, None);
    Some(warning.help("head each column with its locale, such as `en` or `fr-CA`"))
}
