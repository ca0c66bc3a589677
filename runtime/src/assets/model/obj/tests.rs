//! OBJ files as exporters write them, and broken ones.

use crate::assets::model::Model;
use crate::assets::model::tests::{area, outline, read_first};
use crate::diagnostic::Diagnostic;

const SQUARE: &str = "v 0 0 0\nv 2 0 0\nv 2 2 0\nv 0 2 0\n";

fn read(text: impl AsRef<[u8]>) -> Result<Model, Diagnostic> {
    read_first(&[("levels/cave.obj", text.as_ref())])
}

fn after_square(faces: &str) -> Result<Model, Diagnostic> {
    read(format!("{SQUARE}{faces}"))
}

#[test]
fn each_pair_of_mesh_and_material_is_one_part() {
    let model = after_square(
        "f 1 2 3\no front door # the big one\nusemtl Material #25\nf 1 2 3\nusemtl glass\nf 1 2 3 4\n\
         g knob\nf 1 2 3\ng\nusemtl Material #25\nf 1 3 4\no empty\n",
    )
    .unwrap();
    let expected = [
        ("cave", "none", 2.0),
        ("front door", "Material #25", 4.0),
        ("front door", "glass", 4.0),
        ("knob", "glass", 2.0),
    ];
    assert_eq!(outline(&model), expected);
    assert!(model.warnings.is_empty());
}

#[test]
fn every_spelling_of_a_face_gives_the_same_triangle() {
    for face in [
        "f 1 2 3",
        "f 1/1 2/2 3/3 # a comment in C:\\\n",
        "f 1//1 2//1 3//1\n",
        "\tf\t1/1/1  2/2/1 3/3/1 \n",
        "f -4 -3 -2\nv 9 9 9\n",
        "f 1 \\\n 2\\\r\n3\n",
        "f 5 2 3\nv 0 0 0 1 0.5 0.5\n",
    ] {
        let model = after_square(face).unwrap();
        assert_eq!(
            model.parts[0].vertices,
            [[0., 0., 0.], [2., 0., 0.], [2., 2., 0.]],
            "{face}"
        );
        assert_eq!(model.parts[0].triangles, [[0, 1, 2]]);
    }
}

#[test]
fn every_encoding_gives_the_same_model() {
    let text = format!("o tür\n{SQUARE}f 1 2 3 4\n");
    let marked = format!("\u{feff}{text}");
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [b"# cr\xe9\xe9 en Latin-1\n", text.as_bytes()].concat(),
    ] {
        assert_eq!(outline(&read(bytes).unwrap()), [("tür", "none", 4.0)]);
    }
}

#[test]
fn a_concave_face_keeps_its_area_from_any_corner_in_either_direction() {
    // A 3 by 3 square less a notch of 1 by 2, and a 4 by 4 one less a hole of 2 by 2.
    let notched = vec![
        (0, 0),
        (1, 0),
        (3, 0),
        (3, 3),
        (2, 3),
        (2, 1),
        (1, 1),
        (1, 3),
        (0, 3),
    ];
    let holed = vec![
        (0, 0),
        (4, 0),
        (4, 4),
        (0, 4),
        (0, 0),
        (1, 1),
        (1, 3),
        (3, 3),
        (3, 1),
        (1, 1),
    ];
    for (mut corners, expected) in [(notched, 7.0), (holed, 12.0)] {
        for turn in 0..2 * corners.len() {
            corners.rotate_left(1);
            if turn == corners.len() {
                corners.reverse();
            }
            let mut text: String = corners
                .iter()
                .map(|(x, z)| format!("v {x} 5 {z}\n"))
                .collect();
            text.push('f');
            text.extend((1..=corners.len()).map(|index| format!(" {index}")));
            let model = read(&text).unwrap();
            assert_eq!(area(&model.parts[0]), expected, "{text}");
            assert!(model.warnings.is_empty());
        }
    }
}

#[test]
fn a_broken_statement_is_an_error_on_its_line() {
    for (statement, cause) in [
        ("f 1 2 5", "vertex 5 is out of range: there are 4"),
        ("f 1 2 -5", "vertex -5 is out of range"),
        ("f 0 1 2", "count from 1"),
        ("f 1 2 99999999999999999999", "not the number of a vertex"),
        ("f 1 2", "cut off"),
        ("f 1 2 \\", "continued line"),
        ("v 1 2", "cut off"),
        ("v 1 nan 2", "`nan` is not a finite number"),
        ("v 1 1e39 2", "not a finite number"),
        ("v 1,5 2,5 0", "not a finite number"),
        ("v 1 2 3", "without any face"),
    ] {
        let error = after_square(statement).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
        assert_eq!(error.line(), Some(5));
    }
}

#[test]
fn faces_without_area_are_skipped_with_one_warning() {
    let model = after_square("v 1 0 0\nf 1 2 3\nf 1 1 2\nf 1 5 2\no flat\nf 1 1 1 1\n").unwrap();
    assert_eq!(outline(&model), [("cave", "none", 2.0)]);
    let [warning] = &model.warnings[..] else {
        panic!("{:?}", model.warnings)
    };
    assert_eq!(warning.line(), Some(7));
    assert!(warning.message().contains("first of 3"));
}

#[test]
fn a_curved_surface_is_skipped_with_a_warning() {
    let model = after_square("f 1 2 3\nsurf 0 1 0 1 1 2 3 4\n").unwrap();
    assert_eq!(model.warnings[0].line(), Some(6));
}

#[test]
fn a_file_cut_anywhere_is_read_or_refused_with_a_line() {
    let text = format!("o tür\n{SQUARE}usemtl a\nf 1/1/1 -3 \\\n3 4\n");
    for end in 0..text.len() {
        if let Err(error) = read(&text.as_bytes()[..end]) {
            assert!(error.line().is_some(), "{error}");
        }
    }
}
