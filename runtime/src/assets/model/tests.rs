//! What the tests of both formats stand on, and the choice between the formats.

use std::io::{self, Cursor};
use std::sync::Arc;

use super::*;
use crate::assets::files::{Files, Listed, Reader};

struct Memory(Vec<(String, Vec<u8>)>);

impl Files for Memory {
    fn list(&self) -> Result<Vec<Listed>, String> {
        let listed = self.0.iter().map(|(path, bytes)| Listed {
            path: path.clone(),
            bytes: bytes.len() as u64,
            version: 0,
        });
        Ok(listed.collect())
    }

    fn open(&self, path: &str) -> io::Result<Box<dyn Reader>> {
        let file = self.0.iter().find(|file| file.0 == path).unwrap();
        Ok(Box::new(Cursor::new(file.1.clone())))
    }

    fn show(&self, path: &str) -> String {
        path.into()
    }
}

fn index(files: &[(&str, &[u8])]) -> Index {
    let files = files
        .iter()
        .map(|&(path, bytes)| (path.into(), bytes.into()));
    let tree: Arc<dyn Files> = Arc::new(Memory(files.collect()));
    Index::new(&tree, tree.list().unwrap())
}

/// Reads the first of the files, and holds the result to what [`read`] promises.
pub(super) fn read_first(files: &[(&str, &[u8])]) -> Result<Model, Diagnostic> {
    let index = index(files);
    let result = read(&index.find(files[0].0).files[0], &index);
    match &result {
        Err(error) => assert_eq!((error.code(), error.file()), ("bad-file", Some(files[0].0))),
        Ok(model) => {
            for part in &model.parts {
                assert!(part.vertices.as_flattened().iter().all(|x| x.is_finite()));
                assert!(area(part) > 0.0);
            }
        }
    }
    result
}

pub(super) fn area(part: &Part) -> f64 {
    let doubled = part.triangles.iter().map(|triangle| {
        let [x, y, z] = builder::normal(triangle.map(|index| part.vertices[index as usize]));
        x.hypot(y).hypot(z)
    });
    doubled.sum::<f64>() / 2.0
}

/// Each part's name, material and area.
pub(super) fn outline(model: &Model) -> Vec<(&str, &str, f64)> {
    model
        .parts
        .iter()
        .map(|part| (&*part.name, &*part.material, area(part)))
        .collect()
}

#[test]
fn another_format_is_refused_with_those_that_are_read() {
    let error = read_first(&[("cave.fbx", b"")]).unwrap_err();
    assert!(error.message().contains(".obj, .gltf or .glb"));
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let index = index(&[("a.obj", b"12345")]);
    let file = index.iter().next().unwrap();
    assert_eq!(content(file, 5).unwrap(), b"12345");
    assert!(content(file, 4).unwrap_err().message().contains("256 MiB"));
}

#[cfg(not(feature = "gltf"))]
#[test]
fn gltf_without_its_feature_names_the_feature() {
    let error = read_first(&[("cave.GLB", b"glTF")]).unwrap_err();
    assert!(error.to_string().contains("`gltf` feature"));
}

#[cfg(feature = "tools")]
#[test]
fn the_buffers_of_a_model_are_the_files_that_it_names_and_that_are_there() {
    let uris = [
        "a%20b.bin",
        "data:;base64,AA",
        "gone.bin",
        "../c.bin",
        "a b.bin",
        "../../c.bin",
    ];
    let listed = uris.map(|uri| serde_json::json!({"byteLength": 1, "uri": uri}));
    let json = serde_json::json!({"asset": {"version": "2.0"}, "buffers": listed}).to_string();
    let index = index(&[
        ("levels/cave.gltf", json.as_bytes()),
        ("levels/cave.obj", json.as_bytes()),
        ("levels/cut.gltf", &json.as_bytes()[..50]),
        ("levels/a b.bin", b"1"),
        ("levels/other.bin", b"1"),
        ("c.bin", b"1"),
    ]);
    let paths = |model| {
        let found = buffers(index.file(model).unwrap(), &index);
        Vec::from_iter(found.iter().map(|file| file.path.clone()))
    };
    let expected: &[&str] = match cfg!(feature = "gltf") {
        true => &["levels/a b.bin", "c.bin"],
        false => &[],
    };
    assert_eq!(paths("levels/cave.gltf"), expected);
    assert_eq!(paths("levels/cave.obj"), [""; 0]);
    assert_eq!(paths("levels/cut.gltf"), [""; 0]);
}
