use std::fs;

use camshaft_save::{ErrorKind, Format, Metadata, show};

use crate::{FORMATS, scratch};

#[test]
fn every_truncation_and_flipped_byte_falls_back_to_the_previous_save() {
    for format in FORMATS {
        let (_folder, saves) = scratch(format);
        let metadata = Metadata::default().field("a", 1).thumbnail(vec![1, 2]);
        saves.save("slot", "previous").unwrap();
        saves.save_with("slot", "latest", metadata).unwrap();
        let path = saves.path("slot");
        let good = fs::read(&path).unwrap();

        let truncated = (0..good.len()).map(|length| good[..length].to_vec());
        let flipped = (0..good.len()).flat_map(|index| {
            [0x01, 0x07, 0x20, 0xff].map(|mask| {
                let mut bytes = good.clone();
                bytes[index] ^= mask;
                bytes
            })
        });
        // The checks are the same on every system, and opening a file under Wine is very slow.
        let stride = if cfg!(windows) { 23 } else { 1 };
        for bytes in truncated.chain(flipped).step_by(stride) {
            fs::write(&path, &bytes).unwrap();
            let loaded = saves.load::<String>("slot").unwrap();
            assert_eq!(loaded.data, "previous");
            let cause = loaded.recovered_from.unwrap().kind;
            assert!(matches!(cause, ErrorKind::Damaged(_)), "{cause}");
            assert!(show(&path).is_err());
            assert_eq!(saves.list().unwrap().len(), 1);
        }
    }
}

#[test]
fn saving_over_a_damaged_file_keeps_it_and_the_good_one() {
    let (_folder, saves) = scratch(Format::Binary);
    saves.save("slot", &1).unwrap();
    saves.save("slot", &2).unwrap();
    let path = saves.path("slot");
    fs::write(&path, "rubbish").unwrap();
    saves.save("slot", &3).unwrap();
    let kept = fs::read(path.with_added_extension("damaged")).unwrap();
    assert_eq!(kept, b"rubbish");

    let loaded = saves.load::<u8>("slot").unwrap();
    assert!(loaded.data == 3 && loaded.recovered_from.is_none());
    fs::remove_file(&path).unwrap();
    assert_eq!(saves.load::<u8>("slot").unwrap().data, 1);
}

#[test]
fn a_slot_with_nothing_good_is_listed_with_its_error() {
    let (_folder, saves) = scratch(Format::Binary);
    saves.save("Only One", &1).unwrap();
    fs::write(saves.path("Only One"), "rubbish").unwrap();
    let error = saves.load::<u8>("Only One").unwrap_err();
    assert!(matches!(error.kind, ErrorKind::Damaged(_)));

    let slot = saves.list().unwrap().remove(0);
    assert!(slot.info.is_err());
    saves.delete(&slot.name).unwrap();
    assert!(!saves.exists("Only One"));
}

#[test]
fn a_json_save_survives_windows_line_ends_and_a_byte_order_mark() {
    let (_folder, saves) = scratch(Format::Json);
    saves.save("slot", "two\r\nlines").unwrap();
    let text = fs::read_to_string(saves.path("slot")).unwrap();
    let resaved = format!("\u{feff}{text}\n").replace('\n', "\r\n");
    let to_utf16 = |order: fn(u16) -> [u8; 2]| resaved.encode_utf16().flat_map(order).collect();
    for bytes in [
        resaved.as_bytes().to_vec(),
        to_utf16(u16::to_le_bytes),
        to_utf16(u16::to_be_bytes),
    ] {
        fs::write(saves.path("slot"), bytes).unwrap();
        assert_eq!(saves.load::<String>("slot").unwrap().data, "two\r\nlines");
        assert!(saves.list().unwrap()[0].info.is_ok());
    }
}
