use super::*;

#[test]
fn a_file_is_written_as_utf8_and_keeps_its_line_ends() {
    let text =
        |size: u8| format!("\u{FEFF}// é\r\n(version: 1, objects: [\r\nRock(size: {size}),\r\n])");
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        |text| text.into_bytes(),
        |text| text.trim_start_matches('\u{FEFF}').into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new folder/my level.ron");
    let [with_bom, plain, ..] = encodings;
    for (encode, expected) in encodings.into_iter().zip([with_bom, plain, plain, plain]) {
        let mut bench = Bench::of_file(encode(text(1)));
        bench.set(0, "size", 2).unwrap();
        bench.draft.write(&file).unwrap();
        assert_eq!(std::fs::read(&file).unwrap(), expected(text(2)));
    }
    let error = SceneDraft::new("a.ron").write(folder.path()).unwrap_err();
    assert_eq!(error.message(), "this is not a file");
}

#[test]
fn includes_follow_a_change_of_folder() {
    let mut bench = Bench::new(r#"(include: "parts/fort.ron")"#);
    for (path, written) in
        [("levels/deep/b.ron", "../../parts/fort.ron"), ("parts/b.ron", "fort.ron")]
    {
        bench.draft.set_path(path).unwrap();
        assert_eq!(bench.objects(), format!("(include: \"{written}\")"));
    }
    assert!(bench.draft.set_path("parts/fort.ron").unwrap_err().message().contains("cycle"));
    assert_eq!(bench.draft.path(), "parts/b.ron");
}

#[test]
fn an_edit_of_another_text_is_not_undone() {
    let mut bench = Bench::new("Rock(size: 1)");
    let change = bench.set(0, "size", 2).unwrap();
    assert!(bench.draft.redo(&change).is_err());
    assert!(SceneDraft::new("b.ron").undo(&change).is_err());
    assert_eq!(bench.objects(), "Rock(size: 2)");
    let copying = bench.edit(SceneEdit::Duplicate(&[0])).unwrap();
    assert!(bench.draft.redo(&copying).is_err());
}
