//! Loads that ignore or cannot read stored data.

use std::{collections::BTreeMap, fs};

use camshaft_save::{ErrorKind, Format, Saves, json};
use serde::{Deserialize, Serialize};

use crate::{FORMATS, read_originals, scratch};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Purse {
    gold: u64,
}

/// Saves often enough to replace the backup too.
fn save_repeatedly(saves: &Saves) {
    let saves = Saves::in_folder(saves.folder()).version(9);
    (0..3).for_each(|gold| saves.save("slot", &Purse { gold }).unwrap());
}

#[test]
fn an_ignored_field_is_reported_and_its_file_is_preserved() {
    for format in FORMATS {
        let (_directory, saves) = scratch(format);
        saves.save("slot", &json!({"coins": 9999})).unwrap();
        let original = fs::read(saves.path("slot")).unwrap();
        let loaded = saves.load::<Purse>("slot").unwrap();
        assert_eq!(loaded.ignored_fields, ["coins"]);
        assert!(read_originals(saves.folder()).is_empty(), "load wrote");

        save_repeatedly(&saves);
        assert_eq!(saves.list().unwrap().len(), 1);
        saves.delete("slot").unwrap();
        assert_eq!(read_originals(saves.folder()), [original]);
    }
}

#[test]
fn ignored_fields_are_found_in_every_kind_of_container() {
    #[derive(Serialize, Deserialize)]
    enum Item<T> {
        Newtype(T),
        Tuple(u8, T),
        Struct { inner: T },
    }
    #[derive(Serialize, Deserialize)]
    struct World<T> {
        party: Vec<Option<T>>,
        chunks: BTreeMap<(i32, i32), T>,
        banks: BTreeMap<String, T>,
        items: (Item<T>, Item<T>, Item<T>),
    }
    let purse = |name: &str| json!({"gold": 1, name: [2]});
    let world = World {
        party: vec![Some(purse("a")), None, Some(purse("a"))],
        chunks: [((1, -2), purse("b"))].into(),
        banks: [("north".into(), purse("c"))].into(),
        items: (
            Item::Newtype(purse("d")),
            Item::Tuple(0, purse("e")),
            Item::Struct { inner: purse("f") },
        ),
    };
    for format in FORMATS {
        let (_directory, saves) = scratch(format);
        saves.save("slot", &world).unwrap();
        let loaded = saves.load::<World<Purse>>("slot").unwrap();
        let expected = "banks.north.c chunks.b items.d items.e items.inner.f party.a";
        assert_eq!(loaded.ignored_fields.join(" "), expected);
    }
}

#[test]
fn a_complete_load_preserves_nothing() {
    let (_directory, saves) = scratch(Format::Binary);
    saves.save("slot", &json!({"coins": 41})).unwrap();
    let saves = saves.version(2).migration(1, |data| {
        data["gold"] = data["coins"].take();
        Ok(())
    });
    let loaded = saves.load::<Purse>("slot").unwrap();
    assert_eq!((loaded.data.gold, loaded.ignored_fields.len()), (41, 0));
    save_repeatedly(&saves);
    assert!(read_originals(saves.folder()).is_empty());
}

#[test]
fn a_file_that_failed_to_load_is_preserved() {
    for (data, version) in [(json!({"gold": "many"}), 1), (json!({"gold": 77}), 2)] {
        let (_directory, saves) = scratch(Format::Binary);
        saves.save("slot", &data).unwrap();
        let original = fs::read(saves.path("slot")).unwrap();
        let saves = saves.version(version);
        saves.load::<Purse>("slot").unwrap_err();
        save_repeatedly(&saves);
        assert_eq!(read_originals(saves.folder()), [original]);
    }
}

#[test]
fn a_backup_that_loaded_incompletely_is_preserved() {
    let (_directory, saves) = scratch(Format::Binary);
    saves.save("slot", &json!({"gems": 5})).unwrap();
    let original = fs::read(saves.path("slot")).unwrap();
    saves.save("slot", &json!({"gems": 6})).unwrap();
    fs::write(saves.path("slot"), "damaged").unwrap();
    assert_eq!(
        saves.load::<Purse>("slot").unwrap().ignored_fields,
        ["gems"]
    );
    save_repeatedly(&saves);
    assert_eq!(read_originals(saves.folder()), [original]);
}

#[test]
fn a_second_damaged_file_does_not_replace_the_first() {
    let (_directory, saves) = scratch(Format::Binary);
    saves.save("slot", &0).unwrap();
    for contents in ["first", "second"] {
        fs::write(saves.path("slot"), contents).unwrap();
        save_repeatedly(&saves);
    }
    let damaged_path = saves.path("slot").with_added_extension("damaged");
    assert_eq!(fs::read(damaged_path).unwrap(), b"first");
    assert_eq!(read_originals(saves.folder()), [b"second"]);
}

#[test]
fn a_file_that_was_temporarily_unreadable_is_preserved() {
    let (_directory, saves) = scratch(Format::Binary);
    saves.save("slot", &Purse { gold: 12345 }).unwrap();
    let path = saves.path("slot");
    let original = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    let error = saves.load::<Purse>("slot").unwrap_err();
    assert!(matches!(error.kind, ErrorKind::Io(_)), "{error}");

    fs::remove_dir(&path).unwrap();
    fs::write(&path, &original).unwrap();
    save_repeatedly(&saves);
    assert_eq!(read_originals(saves.folder()), [original]);
}

#[cfg(windows)]
#[test]
fn a_locked_save_is_awaited_and_never_taken_for_damaged() {
    use std::{os::windows::fs::OpenOptionsExt, thread, time::Duration};

    let (_directory, saves) = scratch(Format::Binary);
    saves.save("slot", "older").unwrap();
    saves.save("slot", "newer").unwrap();
    let mut options = fs::File::options();
    let lock = options.read(true).share_mode(0).open(saves.path("slot"));
    let error = saves.load::<String>("slot").unwrap_err();
    assert!(matches!(error.kind, ErrorKind::Io(_)), "{error}");

    thread::spawn(move || {
        thread::sleep(Duration::from_millis(50));
        drop(lock.unwrap());
    });
    let loaded = saves.load::<String>("slot").unwrap();
    assert!(loaded.data == "newer" && loaded.recovered_from.is_none());
}
