//! Tests named `installed_fonts` need the fonts that `scripts/install-packages` lists.

use camshaft::assets::AssetSettings;

use super::*;

const BODY: TextStyle = TextStyle::new(20.0);
const CORNER: Vec2 = vec2(20.0, 20.0);

impl Easel {
    fn write(&mut self, text: &str, style: TextStyle) -> Picture {
        self.draw(|canvas| canvas.text(text, CORNER, style))
    }
}

#[test]
fn text_lies_in_its_measured_box_by_its_anchor_and_alignment() {
    let mut easel = Easel::new();
    let size = easel.0.canvas.measure("HIGH", BODY);
    let drawn = ink(&easel.write("HIGH", BODY));
    assert_near(drawn.min.x, CORNER.x + 1.5, 1.5);
    assert_near(drawn.max.x, CORNER.x + size.x - 1.5, 1.5);
    assert_near(drawn.center().y, CORNER.y + size.y / 2.0, 1.0);
    let centered =
        ink(&easel.draw(|canvas| canvas.text("HIGH", vec2(160.0, 90.0), BODY.centered())));
    assert!(centered.center().abs_diff_eq(vec2(160.0, 90.0), 1.0));
    for (align, share) in [
        (Align::Start, 0.0),
        (Align::Center, 0.5),
        (Align::Right, 1.0),
    ] {
        let aligned = ink(&easel.write("HIGH", BODY.wrap(200.0).align(align)));
        assert_near(aligned.min.x - drawn.min.x, share * (200.0 - size.x), 1.0);
    }
    let turn = Affine2::from_angle_translation(std::f32::consts::FRAC_PI_2, vec2(160.0, 90.0));
    let turned = ink(&easel.draw(|canvas| {
        canvas.transformed(turn, |canvas| {
            canvas.text("HIGH", Vec2::ZERO, BODY.centered())
        })
    }));
    assert!(
        turned
            .size()
            .abs_diff_eq(vec2(drawn.size().y, drawn.size().x), 2.0)
    );
}

#[test]
fn lines_break_at_spaces_and_line_ends_however_they_were_saved() {
    let mut canvas = Canvas::new();
    let line = canvas.measure("three three", BODY);
    let two_lines = canvas.measure("three three\nthree", BODY);
    assert!(two_lines.abs_diff_eq(line * vec2(1.0, 2.0), 0.01));
    assert_eq!(
        canvas.measure("\u{FEFF}three three\r\nthree", BODY),
        two_lines
    );
    assert!(
        canvas
            .measure("three three three", BODY.wrap(line.x + 20.0))
            .abs_diff_eq(two_lines, 0.01)
    );
    assert_near(
        canvas.measure("a\nb", BODY.line_height(1.5)).y,
        3.0 * line.y,
        0.01,
    );
    assert!(canvas.measure("unbreakableword", BODY.wrap(50.0)).x <= 50.0);
    assert!(
        canvas.measure("AV", BODY).x
            < canvas.measure("A", BODY).x + canvas.measure("V", BODY).x - 0.5
    );
    assert_eq!(canvas.measure("111", BODY), canvas.measure("808", BODY));
}

#[test]
fn short_labels_match_the_full_shaper() {
    let mut easel = Easel::new();
    let mut random = fastrand::Rng::with_seed(9);
    for round in 0..200 {
        let label: String = (0..random.usize(1..20))
            .map(|_| random.char(' '..='~'))
            .collect();
        let style = TextStyle::new(random.f32() * 10.0 + 9.0).weight(random.u16(300..800));
        // Naming a language rules the short cut out.
        let (quick, full) = (
            easel.0.canvas.measure(&label, style),
            easel.0.canvas.measure(&label, style.language("en")),
        );
        assert!(
            quick.abs_diff_eq(full, 0.01),
            "{label:?} is {quick} or {full}"
        );
        if round < 5 {
            assert!(
                easel
                    .write(&label, style)
                    .difference(&easel.write(&label, style.language("en")))
                    < 0.001
            );
        }
    }
}

#[test]
fn text_is_crisp_at_every_scale_and_place() {
    let mut easel = Easel::new();
    for scale in [1.0, 1.25, 1.5, 2.0, 3.0] {
        easel.0.set_scale_factor(scale).step(1).unwrap();
        let picture = easel.draw(|canvas| canvas.text("E", vec2(10.3, 10.4), TextStyle::new(15.0)));
        let letter = ink(&picture);
        assert_near(letter.size().y, 15.0 * 0.727 * scale, 1.0);
        // Unhinted, the outer edges of the top and bottom bars would fall part way through a pixel.
        for y in [letter.min.y, letter.max.y - 1.0] {
            assert_near(
                light(&picture, letter.center().x as u32, y as u32),
                1.0,
                0.05,
            );
        }
    }
}

#[test]
fn weight_slant_and_size_change_the_ink() {
    let mut easel = Easel::new();
    let style = TextStyle::new(60.0);
    let regular = easel.write("I", style);
    assert!(area(&easel.write("I", style.bold())) > 1.4 * area(&regular));
    let italic = easel.write("I", style.italic());
    let lean: f32 = lit(&italic)
        .map(|(at, _)| (at - ink(&italic).center()).element_product())
        .sum();
    assert!(ink(&italic).size().x > ink(&regular).size().x + 6.0 && lean < 0.0);
    // Too large for the atlas, this one is drawn as a path.
    assert_near(
        area(&easel.write("I", TextStyle::new(150.0))) / area(&regular),
        2.5 * 2.5,
        0.4,
    );
}

#[test]
fn a_font_comes_from_a_file_and_a_bad_file_is_named() -> Result {
    let folder = tempfile::tempdir()?;
    let assets = AssetSettings {
        root: folder.path().into(),
        ..AssetSettings::default()
    };
    let mut easel = Easel(Harness::with(
        App::new("Fonts").size(320, 180).assets(assets),
        |_| Ok(()),
    )?);
    easel.0.allow_errors("not a TrueType or OpenType font");
    let mut load = |name: &str, bytes: &[u8]| {
        std::fs::write(folder.path().join(name), bytes).unwrap();
        let font = easel.0.assets.load::<Font>(name);
        easel.0.step(1).unwrap();
        font
    };
    let good = load("bold.otf", BOLD_FILE);
    let bad = [
        load("cut.otf", &BOLD_FILE[..9000]),
        load("notes.ttf", b"hello"),
    ];
    assert_eq!(
        easel.write("Aé", BODY.font(&good)),
        easel.write("Aé", BODY.bold())
    );
    for (font, name) in bad.iter().zip(["cut.otf", "notes.ttf"]) {
        let error = font.error().expect("it is no font").to_string();
        assert!(
            error.contains(name) && error.contains("not a TrueType or OpenType font"),
            "{error}"
        );
        assert_eq!(easel.write("Aé", BODY.font(font)), easel.write("Aé", BODY));
    }
    good.set(Font::from_bytes(
        include_bytes!("../../../../canvas/fonts/Inter-Regular.otf").to_vec(),
    )?);
    assert_eq!(easel.write("Aé", BODY.font(&good)), easel.write("Aé", BODY));
    assert_eq!(
        easel.write("Aé", BODY.family("No Such Family")),
        easel.write("Aé", BODY)
    );
    Ok(())
}

#[test]
fn glyphs_come_back_after_the_atlas_has_overflowed() {
    let mut easel = Easel::new();
    let before = easel.write("Still here", BODY);
    // Over 32 MiB of glyphs, a size to a frame, in frames that are never painted.
    let mut unused = camshaft::canvas::Drawing::default();
    for step in 0..120 {
        for letter in ["W", "M", "@", "Q", "%", "Œ"] {
            for shift in 0..4 {
                easel.0.canvas.text(
                    letter,
                    vec2(shift as f32 / 4.0, 0.0),
                    TextStyle::new(128.0 - step as f32 / 4.0).bold(),
                );
            }
        }
        easel.0.canvas.finish(&mut unused);
    }
    assert_eq!(easel.write("Still here", BODY), before);
}

#[test]
fn installed_fonts_supply_other_scripts_families_and_emoji() {
    let mut easel = Easel::new();
    // Characters with no glyph would all be the same box.
    for pair in [
        ["中", "文"],
        ["あ", "カ"],
        ["한", "글"],
        ["ع", "ب"],
        ["א", "ש"],
        ["♞", "☂"],
    ] {
        let [first, second] = pair.map(|text| easel.write(text, BODY));
        assert!(
            first != second && area(&first) > 10.0 && area(&second) > 10.0,
            "{pair:?}"
        );
    }
    let apple = easel.write("🍎", TextStyle::new(40.0).color(Color::BLUE));
    assert!(
        apple
            .pixels()
            .iter()
            .filter(|[red, _, blue, _]| *red > 180 && *blue < 120)
            .count()
            > 300
    );
    let [narrow, wide] =
        ["iiii", "WWWW"].map(|text| easel.0.canvas.measure(text, BODY.family("monospace")));
    assert_eq!(narrow, wide);
}

#[test]
fn installed_fonts_break_and_order_their_scripts_correctly() {
    let mut easel = Easel::new();
    // Four characters fit, but a full stop may not start a line, so the fourth goes down with it.
    let four_wide = BODY.wrap(85.0);
    assert_eq!(
        easel.write("一二三四五", four_wide),
        easel.write("一二三四\n五", BODY)
    );
    assert_eq!(
        easel.write("一二三四。", four_wide),
        easel.write("一二三\n四。", BODY)
    );

    let wide = BODY.wrap(200.0);
    let (one, two) = (easel.write("ש", wide), easel.write("ש ל", wide));
    assert_near(ink(&one).max.x, CORNER.x + 200.0, 3.0);
    assert!(
        lit(&one)
            .all(|(at, expected)| (light(&two, at.x as u32, at.y as u32) - expected).abs() < 0.3)
    );
    let (joined, alone) = (
        easel.0.canvas.measure("ببب", BODY),
        easel.0.canvas.measure("ب", BODY),
    );
    assert!(joined.x < 2.5 * alone.x);
}
