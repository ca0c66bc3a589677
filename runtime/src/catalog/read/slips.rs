//! Names the slips that keep a line from being TOML.

/// The cause and the mend.
type Slip = (&'static str, String);

pub(super) const WRITE_A_POINT: &str =
    "a decimal comma parts values in TOML: write a point, as in `0.5`";

/// What is wrong with a line that does not parse, if it is a known slip.
pub(super) fn slip(line: &str) -> Option<Slip> {
    let code = line.split_once(" #").map_or(line, |(code, _)| code);
    // Within quotes, any character may stand.
    let unquoted: String = code.split('"').step_by(2).collect();
    if let Some(slip) = in_characters(&unquoted) {
        return Some(slip);
    }
    let code = code.trim();
    if code.starts_with("//") || code.starts_with(';') {
        return Some(("this is not a comment", "a comment starts with `#`".into()));
    }
    if code.starts_with("```") {
        return Some((
            "a Markdown fence, pasted with the text",
            "delete both lines of backticks".into(),
        ));
    }
    if let Some(header) = code.strip_prefix('[').filter(|_| !code.contains('=')) {
        return in_header(header.strip_suffix(']')?);
    }
    let Some((key, value)) = code.split_once('=') else {
        let (key, value) = code.split_once(':')?;
        return Some((
            "a colon in place of `=`",
            format!("write `{key} = {}`", value.trim()),
        ));
    };
    let (key, value) = (key.trim(), value.trim());
    if !key.contains(['"', '\'']) && key.contains(' ') {
        return Some((
            "a key with a space",
            format!("write `{}`", key.replace(' ', "_")),
        ));
    }
    match value.starts_with(['"', '\'', '[', '{']) {
        true => in_enclosed_value(value),
        false => in_bare_value(key, value),
    }
}

fn in_characters(code: &str) -> Option<Slip> {
    if code.contains(['“', '”', '„', '‘', '’']) {
        let mend = "curly quotes come from a word processor: write straight ones, `\"`";
        return Some(("curly quotes", mend.into()));
    }
    if code.contains(['−', '–', '—']) {
        return Some((
            "a dash in place of a minus",
            "write the plain hyphen, `-`".into(),
        ));
    }
    let is_invisible = |c: &char| {
        let is_odd = c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}');
        is_odd && !matches!(c, ' ' | '\t')
    };
    let invisible = u32::from(code.chars().find(is_invisible)?);
    Some((
        "an invisible character",
        format!("retype the line without its U+{invisible:04X}"),
    ))
}

fn in_header(header: &str) -> Option<Slip> {
    let (section, name) = match header.find(".when.") {
        Some(at) => header.split_at(at + ".when.".len()),
        None => header.split_at(header.find('.')? + 1),
    };
    let is_bare = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    if name.contains(['"', '\'']) || name.trim().chars().all(is_bare) {
        return None;
    }
    let cause = match section {
        "bus." | "site." | "material." => "this name needs quotes",
        _ => "several tags need quotes",
    };
    Some((cause, format!("write `[{section}\"{}\"]`", name.trim())))
}

/// In a string, a list or a table.
fn in_enclosed_value(value: &str) -> Option<Slip> {
    if value.matches('"').count() % 2 == 1 {
        return Some(("a text with no end", "add the closing `\"`".into()));
    }
    if value.starts_with('"') && value.replace(' ', "").contains("\",\"") {
        return Some(("a list without brackets", format!("write `[{value}]`")));
    }
    if value.starts_with('"') && value.contains('\\') {
        return Some((
            "a lone backslash",
            "in text, write a backslash as `\\\\`".into(),
        ));
    }
    // Within a list, `1,5` is two numbers and no syntax error.
    let values = value.split('=').skip(1);
    let mut bare = values.filter_map(|value| value.split(['[', '"']).next());
    bare.any(has_decimal_comma)
        .then(|| ("a decimal comma", WRITE_A_POINT.into()))
}

fn in_bare_value(key: &str, value: &str) -> Option<Slip> {
    if has_decimal_comma(value) {
        return Some(("a decimal comma", WRITE_A_POINT.into()));
    }
    let digits = value.trim_end_matches(|c: char| c.is_alphabetic() || c == ' ' || c == '%');
    let (unit, word) = (
        value[digits.len()..].trim().to_lowercase(),
        value.to_lowercase(),
    );
    let (cause, value) = match (digits.parse::<f64>(), &*unit, &*word) {
        // The value is right, so the slip is elsewhere.
        (Ok(number), "", _) if number.to_string() == value => return None,
        (Ok(number), "", _) => ("a number that TOML cannot read", number.to_string()),
        (Ok(number), "ms", _) => (
            "times are seconds, with no unit",
            (number / 1e3).to_string(),
        ),
        (Ok(number), "%", _) => ("a number with a unit", (number / 100.0).to_string()),
        (Ok(number), "k" | "khz", _) => ("a number with a unit", (number * 1e3).to_string()),
        (Ok(number), ..) => ("a number with a unit", number.to_string()),
        (_, _, "") => return Some(("a key without a value", format!("`{key}` needs a value"))),
        (_, _, "true" | "yes" | "on") => ("neither `true` nor `false`", "true".into()),
        (_, _, "false" | "no" | "off") => ("neither `true` nor `false`", "false".into()),
        _ if quotient(value).is_some() => ("a fraction", quotient(value)?.to_string()),
        _ => ("a text without quotes", format!("\"{value}\"")),
    };
    Some((cause, format!("write `{key} = {value}`")))
}

/// Of `3/4` or `4:1`.
fn quotient(value: &str) -> Option<f64> {
    let parts = value
        .split_once('/')
        .or(value.strip_suffix(":1").zip(Some("1")))?;
    let [over, under] = [parts.0, parts.1].map(|part| part.trim().parse::<f64>().ok());
    Some(over? / under?).filter(|number| number.is_finite())
}

/// Whether a comma stands between two digits.
pub(super) fn has_decimal_comma(value: &str) -> bool {
    let is_decimal = |w: &[u8]| w[0].is_ascii_digit() && w[1] == b',' && w[2].is_ascii_digit();
    value.as_bytes().windows(3).any(is_decimal)
}
