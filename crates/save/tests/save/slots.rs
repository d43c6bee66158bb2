use std::{
    collections::HashSet,
    fs,
    sync::mpsc,
    time::{Duration, SystemTime},
};

use camshaft_save::{ErrorKind, Format, Metadata, Saves};
use serde::{Serialize, Serializer};

use crate::{FORMATS, scratch};

#[test]
fn any_name_is_its_own_slot_inside_the_folder() {
    let long = "存".repeat(300);
    let longer = format!("{long}!");
    #[rustfmt::skip]
    let names = [
        "", ".", "..", "../up", "..\\up", "/root", "C:\\x", "con", "CON", "nul.txt", "com1", "a",
        "A", "a.", "a ", "a.save", "a:b", "a?b", "<\"|*>", "\0\n", "存档 1", "🚗", &long, &longer,
    ];
    let (folder, saves) = scratch(Format::Binary);
    let mut files = HashSet::new();
    for name in names {
        saves.save(name, name).unwrap();
        let path = saves.path(name);
        assert_eq!(path.parent(), Some(saves.folder()));
        let file = path.file_name().unwrap().to_str().unwrap().to_lowercase();
        assert!(!file.contains(|c: char| c < ' ' || "<>:\"/\\|?*".contains(c)));
        assert!(!["con", "nul", "com1"].contains(&file.split('.').next().unwrap()));
        assert!(file.len() < 200 && files.insert(file));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);

    let listed: HashSet<_> = saves.list().unwrap().into_iter().map(|s| s.name).collect();
    assert_eq!(listed, names.map(String::from).into());
    for name in names {
        assert_eq!(saves.load::<String>(name).unwrap().data, name);
    }
}

#[test]
fn listing_gives_metadata_from_the_header_alone() {
    for format in FORMATS {
        let (_folder, saves) = scratch(format);
        assert!(saves.list().unwrap().is_empty());
        let metadata = Metadata::default().field("data", "Harbour");
        let metadata = metadata.thumbnail((0..=255).collect());
        let before = SystemTime::now() - Duration::from_millis(1);
        saves.save("older", &0).unwrap();
        std::thread::sleep(Duration::from_millis(20));
        let data = "x".repeat(1000);
        saves.save_with("newer", &data, metadata.clone()).unwrap();
        // With most of the data gone, only a reader that stops at the header succeeds.
        let bytes = fs::read(saves.path("newer")).unwrap();
        fs::write(saves.path("newer"), &bytes[..bytes.len() - 900]).unwrap();

        let slots = saves.list().unwrap();
        assert_eq!([&slots[0].name, &slots[1].name], ["newer", "older"]);
        let info = slots[0].info.as_ref().unwrap();
        assert_eq!((info.format, info.version), (format, 1));
        assert_eq!(info.metadata, metadata);
        assert!((before..SystemTime::now()).contains(&info.saved_at));
    }
}

#[test]
fn a_copy_that_a_player_made_is_a_slot() {
    let (_folder, saves) = scratch(Format::Binary);
    saves.save("one", &1).unwrap();
    fs::copy(saves.path("one"), saves.folder().join("one - Copy.save")).unwrap();
    saves.delete("one").unwrap();
    let name = saves.list().unwrap().remove(0).name;
    assert_eq!(name, "one - Copy");
    assert_eq!(saves.load::<u8>(&name).unwrap().data, 1);
}

#[test]
fn a_deleted_slot_does_not_come_back_as_its_previous_save() {
    let (_folder, saves) = scratch(Format::Binary);
    saves.save("slot", &1).unwrap();
    saves.save("slot", &2).unwrap();
    saves.delete("slot").unwrap();
    let error = saves.load::<u8>("slot").unwrap_err();
    assert!(matches!(error.kind, ErrorKind::NotFound));
}

/// Cannot be serialised until its sender is dropped.
struct Gated(mpsc::Receiver<()>);

impl Serialize for Gated {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let _ = self.0.recv();
        serializer.serialize_u8(0)
    }
}

#[test]
fn background_saves_keep_their_order_and_dropping_waits() {
    let (_folder, saves) = scratch(Format::Binary);
    let (gate, gated) = mpsc::channel();
    let first = saves.save_in_background("slot", Gated(gated), Metadata::default());
    for number in 1..=5 {
        saves.save_in_background("slot", number, Metadata::default());
    }
    assert!(!first.is_finished() && !saves.path("slot").exists());

    let path = saves.path("slot");
    drop((gate, saves));
    assert!(camshaft_save::show(path).unwrap().contains("\"data\": 5"));
    first.wait().unwrap();
}

#[test]
fn a_failed_background_save_is_reported_and_the_next_one_runs() {
    struct Panics;
    impl Serialize for Panics {
        fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
            panic!("on purpose")
        }
    }
    let (_folder, saves) = scratch(Format::Json);
    let panics = saves.save_in_background("slot", Panics, Metadata::default());
    let refused = saves.save_in_background("slot", f32::NAN, Metadata::default());
    saves.save_in_background("slot", 1, Metadata::default());
    assert_eq!(saves.load::<u8>("slot").unwrap().data, 1);
    assert!(panics.wait().is_err() && refused.wait().is_err());
}

#[test]
fn a_failure_that_nobody_waits_for_is_kept_until_the_slot_is_saved() {
    let (_directory, saves) = scratch(Format::Json);
    let save = |slot, value: f32| saves.save_in_background(slot, value, Metadata::default());
    save("awaited", f32::NAN).wait().unwrap_err();
    for slot in ["failed", "retried", "retried_directly"] {
        save(slot, f32::NAN);
    }
    save("retried", 1.0);
    saves.save("retried_directly", &1.0).unwrap();
    let held_failure = save("held", f32::NAN);
    saves.save("held", &1.0).unwrap();
    drop(held_failure);
    let errors = camshaft_save::take_background_errors();
    let paths: Vec<_> = errors.into_iter().map(|error| error.path).collect();
    assert_eq!(paths, [saves.path("failed")]);
    assert!(camshaft_save::take_background_errors().is_empty());
}

#[test]
fn a_copied_file_is_found_only_by_its_exact_name() {
    let (_directory, saves) = scratch(Format::Binary);
    saves.save("one", &1).unwrap();
    fs::copy(saves.path("one"), saves.folder().join("Copy.save.bak")).unwrap();
    assert_eq!(saves.load::<u8>("Copy").unwrap().data, 1);
    assert!(!saves.exists("COPY") && !saves.exists("One") && !saves.exists("../saves/one"));
}

#[test]
fn the_usual_folder_is_named_after_the_game() {
    let saves = Saves::new("Night Drive").unwrap();
    assert!(saves.folder().ends_with("Night Drive/saves"));
    let hostile = Saves::new("../x").unwrap();
    assert_eq!(
        hostile.folder().ancestors().nth(2),
        saves.folder().ancestors().nth(2)
    );
}
