use std::{collections::BTreeMap, fs};

use camshaft_save::{ErrorKind, SettingsFile};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use crate::read_originals;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Settings {
    volume: f32,
    name: String,
    keys: BTreeMap<String, Vec<String>>,
}

fn file_with(bytes: impl AsRef<[u8]>) -> (TempDir, SettingsFile<Settings>) {
    let folder = TempDir::new().unwrap();
    let file = SettingsFile::at(folder.path().join("settings.json"));
    fs::write(file.path(), bytes).unwrap();
    (folder, file)
}

fn with_volume(volume: f32) -> Settings {
    Settings {
        volume,
        ..Settings::default()
    }
}

#[test]
fn an_invalid_file_gives_the_last_saved_settings() {
    for contents in [&[0; 24][..], br#"{"volume": 0"#, br#"{"volume": []}"#] {
        let (_directory, file) = file_with(contents);
        assert_eq!(file.load().unwrap(), None);
        file.save(&with_volume(0.1)).unwrap();
        file.save(&with_volume(0.2)).unwrap();
        fs::write(file.path(), contents).unwrap();
        let loaded = file.load_with_report().unwrap();
        assert_eq!(loaded.data, Some(with_volume(0.2)));
        assert!(loaded.recovered_from.is_some());

        // Release 0.1.0 wrote only the `.bak`.
        fs::remove_file(file.path().with_added_extension("last-good")).unwrap();
        assert_eq!(file.load().unwrap(), Some(with_volume(0.1)));
    }
}

#[test]
fn an_unknown_key_leaves_the_other_edits_in_force() {
    let (_directory, file) = file_with("");
    file.save(&with_volume(0.2)).unwrap();
    let edited = r#"{"volume": 0.7, "hdr": true}"#;
    fs::write(file.path(), edited).unwrap();
    let settings = file.load().unwrap().unwrap();
    assert_eq!(settings, with_volume(0.7));
    file.save(&settings).unwrap();
    assert_eq!(fs::read_to_string(file.path()).unwrap(), edited);
}

#[test]
fn a_misspelt_setting_keeps_its_last_saved_value() {
    let (_directory, file) = file_with("");
    let file = SettingsFile::at(file.path());
    file.save(&BTreeMap::from([(
        "a/b".to_owned(),
        vec![with_volume(0.2)],
    )]))
    .unwrap();
    fs::write(file.path(), r#"{"a/b": [{"volme": 0.9, "name": "Ada"}]}"#).unwrap();
    let settings = &file.load().unwrap().unwrap()["a/b"][0];
    assert_eq!((settings.volume, &*settings.name), (0.2, "Ada"));
}

#[test]
fn a_128_bit_setting_comes_back() {
    let (_directory, file) = file_with("");
    let file = SettingsFile::at(file.path());
    file.save(&u128::MAX).unwrap();
    assert_eq!(file.load().unwrap(), Some(u128::MAX));
}

#[test]
fn settings_come_back_and_the_previous_ones_are_kept() {
    let folder = TempDir::new().unwrap();
    let file = SettingsFile::at(folder.path().join("new/settings.json"));
    assert_eq!(file.load().unwrap(), None);
    let mut settings = Settings::default();
    file.save(&settings).unwrap();
    settings.keys.insert("jump".into(), vec!["Space".into()]);
    file.save(&settings).unwrap();

    assert_eq!(file.load().unwrap(), Some(settings));
    let previous = SettingsFile::at(file.path().with_added_extension("bak"));
    assert_eq!(previous.load().unwrap(), Some(Settings::default()));
}

#[test]
fn every_unicode_encoding_of_notepad_reads_the_same() {
    let text = "\u{feff}{\r\n\t\"name\": \"玩家\"\r\n}\r\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    for bytes in [
        text.as_bytes().to_vec(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        let (_folder, file) = file_with(&bytes);
        let settings = file.load().unwrap().unwrap();
        assert_eq!(settings.name, "玩家");
        file.save(&settings).unwrap();
        assert_eq!(fs::read(file.path()).unwrap(), bytes);
    }
    assert_eq!(file_with("\u{feff}\r\n").1.load().unwrap(), None);
}

#[test]
fn a_mistake_is_reported_by_line_and_its_file_is_preserved() {
    for (mistake, expected) in [
        (&b"\"volume\": \"loud\""[..], "expected f32"),
        (b"\"volume\": true", "expected f32"),
        (b"\"volume\": 0,5", "key must be a string"),
        (b"\"volme\": 0.5", "no setting `volme`"),
        (b"\"name\": \"b\"", "`name` is given twice"),
        (b"\"volume\": NaN", "expected value, at `NaN`"),
        (b"\"keys\": 5", "expected a map"),
        (
            b"\"keys\": {\"a\": [\"caf\xe9\"]}",
            "save the file as UTF-8",
        ),
        (b"\"keys\": {\"unclosed: []}", "control character"),
    ] {
        for end in [&b"\n"[..], b"\r\n"] {
            let bytes = [&b"{"[..], b"\"name\": \"a\",", mistake, b"}"].join(end);
            let (directory, file) = file_with(&bytes);
            let cause = file.load_with_report().unwrap().recovered_from;
            let message = cause.unwrap().to_string();
            assert!(message.contains("settings.json: line 3: "), "{message}");
            assert!(message.contains(expected), "{message}");
            assert_eq!(fs::read(file.path()).unwrap(), bytes);

            for volume in [0.1, 0.2, 0.3] {
                file.save(&with_volume(volume)).unwrap();
                assert_eq!(file.load().unwrap(), Some(with_volume(volume)));
            }
            assert_eq!(read_originals(directory.path()), [bytes]);
        }
    }
}

#[test]
fn a_value_that_its_type_refuses_has_its_own_line() {
    #[derive(Debug, Serialize, Deserialize)]
    #[serde(try_from = "i32")]
    struct Level(u8);
    impl TryFrom<i32> for Level {
        type Error = std::num::TryFromIntError;
        fn try_from(level: i32) -> Result<Self, Self::Error> {
            level.try_into().map(Self)
        }
    }
    for (text, expected) in [("[\n-1,\n\n2\n]", 2), ("[\n1,\n-2\n\n]", 3)] {
        let (_folder, file) = file_with(text);
        let error = SettingsFile::<Vec<Level>>::at(file.path())
            .load_with_report()
            .unwrap()
            .recovered_from
            .unwrap();
        assert!(matches!(error.kind, ErrorKind::Mistake { line, .. } if line == expected));
    }
}

#[test]
fn a_value_that_json_cannot_hold_is_refused() {
    let (_folder, file) = file_with("{}");
    let settings = Settings {
        volume: f32::INFINITY,
        ..Settings::default()
    };
    let kind = file.save(&settings).unwrap_err().kind;
    assert!(matches!(kind, ErrorKind::Unsupported { field, .. } if field == "volume"));
}

#[cfg(unix)]
#[test]
fn a_linked_file_stays_linked() {
    let (folder, real) = file_with("{\"volume\": 1}");
    let link = SettingsFile::at(folder.path().join("link.json"));
    std::os::unix::fs::symlink(real.path(), link.path()).unwrap();
    link.save(&Settings::default()).unwrap();
    assert_eq!(real.load().unwrap(), Some(Settings::default()));
}
