//! glTF files in each of their forms, and broken ones.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::assets::model::Model;
use crate::assets::model::tests::{outline, read_first};
use crate::diagnostic::Diagnostic;

/// The corners of a 2 by 2 square, then the indices of its two triangles.
fn buffer() -> Vec<u8> {
    let corners = [0f32, 0., 0., 2., 0., 0., 2., 2., 0., 0., 2., 0.];
    corners
        .into_iter()
        .flat_map(f32::to_le_bytes)
        .chain([0, 1, 2, 0, 2, 3, 0, 0])
        .collect()
}

fn square() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}, {}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"name": "wall", "primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
        "materials": [{"name": "stone"}],
        "accessors": [
            {"bufferView": 0, "count": 4, "componentType": 5126, "type": "VEC3"},
            {"bufferView": 1, "count": 6, "componentType": 5121, "type": "SCALAR"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 6}],
        "buffers": [{"byteLength": 56}]
    })
}

fn glb(document: &Value, buffer: &[u8]) -> Vec<u8> {
    let mut json = document.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let length = word(28 + json.len() + buffer.len());
    let header = [*b"glTF", word(2), length, word(json.len()), *b"JSON"];
    [
        header.as_flattened(),
        &json,
        &word(buffer.len()),
        b"BIN\0",
        buffer,
    ]
    .concat()
}

fn read(document: &Value, buffer: &[u8]) -> Result<Model, Diagnostic> {
    read_first(&[("cave.glb", &glb(document, buffer))])
}

fn with_uri(uri: &str) -> Result<Model, Diagnostic> {
    let mut document = square();
    document["buffers"][0]["uri"] = uri.into();
    let text = format!("\u{feff}{document:#}");
    read_first(&[
        ("levels/cave.gltf", text.as_bytes()),
        ("levels/my cave.bin", &buffer()),
        ("short.bin", &buffer()[..9]),
    ])
}

#[test]
fn a_buffer_is_embedded_or_a_data_uri_or_beside_the_file() {
    let data = format!(
        "data:application/octet-stream;base64,{}",
        BASE64_STANDARD.encode(buffer())
    );
    for model in [
        read(&square(), &buffer()),
        with_uri(&data),
        with_uri("my%20cave.bin"),
        with_uri("./my cave.bin"),
    ] {
        assert_eq!(outline(&model.unwrap()), [("wall", "stone", 4.0)]);
    }
}

#[test]
fn a_buffer_that_is_missing_or_short_or_outside_is_refused() {
    for (uri, cause) in [
        ("gone.bin", "no file `gone.bin`"),
        ("../short.bin", "cut off at byte 9 of 56"),
        ("../../a.bin", "within the catalog"),
        ("%2e%2e/..%2fa.bin", "within the catalog"),
        ("/a.bin", "within the catalog"),
        ("*.bin", "within the catalog"),
        ("data:;base64,!", "base64 is broken"),
    ] {
        let error = with_uri(uri).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn nodes_name_and_place_their_meshes() {
    let mut document = square();
    document["nodes"] = json!([
        {"children": [1, 2], "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 10, 20, 30, 1]},
        {"mesh": 0, "name": "door", "scale": [3, 1, 1], "rotation": [0, 0, 1, 0], "translation": [1, 0, 0]},
        {"mesh": 0},
        {"mesh": 0, "name": "in no scene"}
    ]);
    let model = read(&document, &buffer()).unwrap();
    assert_eq!(
        outline(&model),
        [("door", "stone", 12.0), ("wall", "stone", 4.0)]
    );
    // (2, 2, 0) is scaled to (6, 2, 0), turned half round Z, and moved twice.
    assert_eq!(model.parts[0].vertices[2], [5.0, 18.0, 30.0]);
}

#[test]
fn strips_and_fans_are_triangles() {
    let mut document = square();
    document["meshes"][0]["primitives"] = json!([
        {"attributes": {"POSITION": 0}, "mode": 5, "material": 0},
        {"attributes": {"POSITION": 0}, "mode": 6},
        {"attributes": {"POSITION": 0}, "mode": 1}
    ]);
    let model = read(&document, &buffer()).unwrap();
    assert_eq!(model.parts[0].triangles, [[0, 1, 2], [1, 3, 2]]);
    assert_eq!(model.parts[1].triangles, [[0, 1, 2], [0, 2, 3]]);
    assert_eq!(model.parts[1].material, "none");
}

#[test]
fn quantised_strided_and_sparse_positions_are_read() {
    let mut document = square();
    document["bufferViews"][0]["byteStride"] = 4.into();
    document["accessors"][0] = json!({
        "bufferView": 0, "count": 4, "componentType": 5121, "type": "VEC3", "normalized": true,
        "sparse": {
            "count": 1,
            "indices": {"bufferView": 1, "byteOffset": 2, "componentType": 5121},
            "values": {"bufferView": 0, "byteOffset": 16}
        }
    });
    let mut bytes = buffer();
    let corners = [
        [0, 0, 0, 9],
        [255, 0, 0, 9],
        [7, 7, 7, 9],
        [0, 255, 0, 9],
        [255, 255, 0, 9],
    ];
    bytes[..20].copy_from_slice(corners.as_flattened());
    assert_eq!(
        outline(&read(&document, &bytes).unwrap()),
        [("wall", "stone", 1.0)]
    );
}

#[test]
fn a_bad_vertex_is_named_by_mesh_and_triangle() {
    let changed = |at: usize, new: &[u8]| {
        let mut bytes = buffer();
        bytes[at..at + new.len()].copy_from_slice(new);
        read(&square(), &bytes)
    };
    let place = "mesh `wall`, primitive 0, triangle 1";
    assert_eq!(
        changed(53, &[4]).unwrap_err().message(),
        format!("{place}: vertex 4 is out of range: there are 4")
    );
    assert_eq!(
        changed(36, &f32::NAN.to_le_bytes()).unwrap_err().message(),
        format!("{place}: vertex 3 is NaN or infinite")
    );
    let model = changed(53, &[2]).unwrap();
    assert_eq!(outline(&model), [("wall", "stone", 2.0)]);
    assert_eq!(
        model.warnings[0].message(),
        format!("{place} has no area, and is skipped")
    );
}

#[test]
fn draco_and_cycles_and_too_many_instances_are_refused() {
    let mut draco = square();
    draco["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let mut cycle = square();
    cycle["nodes"] = json!([{"children": [1]}, {"children": [0], "mesh": 0}]);
    let mut many = square();
    many["nodes"] = vec![json!({"mesh": 0}); 81].into();
    many["scenes"] = json!([]);
    many["accessors"][1]["count"] = 300_000.into();
    for (document, cause) in [
        (draco, "Draco"),
        (cycle, "node 0 is in a cycle"),
        (many, "8 million"),
    ] {
        let error = read(&document, &buffer()).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let bytes = glb(&square(), &buffer());
    for end in 4..bytes.len() {
        let error = read_first(&[("cave.glb", &bytes[..end])]).unwrap_err();
        assert!(
            error.message().contains(&format!("cut off at byte {end}")),
            "{error}"
        );
    }
    let text = format!("{:#}", square());
    for end in 0..text.len() {
        let error = read_first(&[("cave.gltf", &text.as_bytes()[..end])]).unwrap_err();
        assert_eq!(error.line(), Some(text[..end].matches('\n').count() + 1));
    }
}

#[test]
fn no_changed_number_gives_a_panic_or_an_unsound_model() {
    let text = square().to_string();
    let mut refused = 0;
    for (at, _) in text.match_indices(|c: char| c.is_ascii_digit()) {
        for number in ["1", "3", "9", "4294967295", "18446744073709551615"] {
            let changed = format!("{}{number}{}", &text[..at], &text[at + 1..]);
            if let Ok(document) = serde_json::from_str(&changed) {
                refused += usize::from(read(&document, &buffer()).is_err());
            }
        }
    }
    assert!(refused > 0);
    for at in 4..20 {
        for byte in [0, 1, 255] {
            let mut bytes = glb(&square(), &buffer());
            bytes[at] = byte;
            if let Ok(model) = read_first(&[("cave.glb", &bytes)]) {
                assert_eq!(outline(&model), [("wall", "stone", 4.0)]);
            }
        }
    }
}
