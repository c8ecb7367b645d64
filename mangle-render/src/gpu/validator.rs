//! Checks shaders with Khronos's reference compiler, which refuses what Mesa lets pass.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use super::program::header;

/// Gathers shader variants, and then checks each as GLSL 3.30 and as GLSL ES 3.00.
#[derive(Default)]
pub(crate) struct Validator(BTreeSet<(&'static str, String)>);

impl Validator {
    pub(crate) fn add(&mut self, sources: [&str; 2], defines: &[(&'static str, usize)]) {
        for (stage, source) in ["vert", "frag"].into_iter().zip(sources) {
            // Variants that differ only in a name that the stage never mentions are one shader.
            let used = defines.iter().copied().filter(|(name, _)| source.contains(name));
            self.0.extend([false, true].map(|is_es| (stage, header(is_es, used.clone()) + source)));
        }
    }

    /// Returns the validator's complaints, if it has any.
    pub(crate) fn run(self) -> Result<(), String> {
        assert!(!self.0.is_empty());
        let folder = tempfile::tempdir().unwrap();
        let mut names = Vec::new();
        for (number, (stage, text)) in self.0.iter().enumerate() {
            // The reference compiler passes these too, and AMD's driver has refused them.
            let has_precision = ["lowp", "mediump", "highp"].iter().any(|it| text.contains(it));
            if has_precision && text.starts_with("#version 330") {
                return Err(format!("GLSL 3.30 allows no precision on most types:\n{text}"));
            }
            let name = names.push_mut(format!("{number}.{stage}"));
            fs::write(folder.path().join(name), text).unwrap();
        }
        for names in names.chunks(2000) {
            let output = Command::new("glslangValidator").args(names).current_dir(&folder).output();
            let output = output.expect("can't run glslangValidator; install glslang-tools");
            let report = String::from_utf8_lossy(&output.stdout);
            let complaints =
                report.lines().filter(|it| it.contains("ERROR") || it.contains("WARN"));
            let complaints: Vec<_> = complaints.take(10).collect();
            if !output.status.success() || !complaints.is_empty() {
                return Err(complaints.join("\n"));
            }
        }
        Ok(())
    }
}

#[test]
fn a_shader_that_only_one_language_accepts_is_refused() {
    let check = |fragment| {
        let mut validator = Validator::default();
        validator.add(["void main() {}", fragment], &[]);
        validator.run()
    };
    assert_eq!(check("out vec4 pixel; void main() { pixel = vec4(1.0); }"), Ok(()));
    assert!(check("out vec4 pixel; void main() { pixel = vec4(1.0) * 2; }").is_err());
    assert!(check("precision highp sampler2D; void main() {}").is_err());
}
