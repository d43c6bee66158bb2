use std::fs;

use camshaft_save::{Format, Result, Value, json, pack, show};

use crate::{FORMATS, scratch};

fn pack_and_show(json: impl AsRef<[u8]>) -> Result<Value> {
    let folder = tempfile::tempdir().unwrap();
    let (input, file) = (folder.path().join("in.json"), folder.path().join("out"));
    fs::write(&input, json).unwrap();
    pack(&input, &file).inspect_err(|_| assert!(!file.exists()))?;
    Ok(serde_json::from_str(&show(&file)?).unwrap())
}

#[test]
fn both_formats_show_the_same_version_and_data() {
    let data = json!({"name": "Ada", "at": [1.5, -2], "bag": [{"id": u64::MAX}], "pet": null});
    for format in FORMATS {
        let (_folder, saves) = scratch(format);
        let saves = saves.version(7);
        saves.save("slot", &data).unwrap();
        let shown: Value = serde_json::from_str(&show(saves.path("slot")).unwrap()).unwrap();
        assert_eq!((&shown["version"], &shown["data"]), (&json!(7), &data));
    }
}

#[test]
fn version_and_data_are_enough_to_pack() {
    let shown = pack_and_show("\u{feff}{\"data\": null,\r\n\"version\": 0}\r\n").unwrap();
    assert_eq!(
        (&shown["version"], &shown["data"]),
        (&json!(0), &json!(null))
    );
    let shown = pack_and_show(r#"{"version": 1, "data": 18446744073709551616.0}"#).unwrap();
    assert_eq!(shown["data"], 2_f64.powi(64));
    let digits = "123456789012345678901234567890";
    let shown = pack_and_show(format!(r#"{{"version": 1, "data": "\" {digits} "}}"#)).unwrap();
    assert_eq!(shown["data"], format!("\" {digits} "));
}

#[test]
fn an_edited_json_save_can_be_packed() {
    let (_folder, saves) = scratch(Format::Json);
    saves.save("slot", "poor").unwrap();
    let text = fs::read_to_string(saves.path("slot")).unwrap();
    let shown = pack_and_show(text.replace("poor", "rich")).unwrap();
    assert_eq!(shown["data"], "rich");
}

#[test]
fn packing_refuses_what_it_would_lose() {
    for (rest, expected) in [
        ("\"version\": 1}", "missing field `data`"),
        ("\"data\": 1}", "missing field `version`"),
        ("\"version\": -1, \"data\": 1}", "expected u32"),
        ("\"version\": 1, \"data\": 1, \"dta\": 2}", "`dta`"),
        ("\"data\": {\"a\": 1, \"a\": 2}}", "`a` is given twice"),
        ("\"data\": 18446744073709551616}", "does not fit in 64 bits"),
        (
            "\"data\": [{\"a\": -9223372036854775809}]}",
            "does not fit in 64 bits",
        ),
        ("\"data\": {\"$map\": [1]}}", "[key, value] pairs"),
    ] {
        let message = pack_and_show(format!("{{\n{rest}"))
            .unwrap_err()
            .to_string();
        assert!(message.contains("in.json: line 2: "), "{message}");
        assert!(message.contains(expected), "{message}");
    }
}
