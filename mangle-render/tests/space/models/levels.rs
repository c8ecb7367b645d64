//! Models with levels of detail.

use super::*;

#[derive(Mangle)]
struct Statue(Transform3d, Model, Lod);

#[derive(Schema)]
#[mangle(types(Statue, Eye, Sun), plugins(Render3dPlugin))]
struct Park;

#[test]
fn a_level_keeps_the_models_tint_and_lights() {
    let full = lights::lit(json!({"type": "point", "intensity": 10}));
    let simple = square().with("nodes/0/scale", json!([0.5, 0.5, 0.5]));
    let simple = simple.with("materials/0", json!({"pbrMetallicRoughness": {"metallicFactor": 0}}));
    let folder = Folder::new(full.glb()).with("simple.glb", simple.glb());
    let seen = |file: &'static str, distance: f32| {
        let mut registry = Registry::<Park>::default();
        let assets = registry.extra_of::<Assets>().unwrap();
        assets.set_source(Source::folder(folder.0.path()));
        assets.set_blocking(true);
        let camera = Camera3d::default().with_tone_mapping(ToneMapping::None);
        registry.add(Eye(Transform3d::at(Vec3::Z * distance), camera));
        registry.add(Sun(Transform3d::IDENTITY, DirectionalLight::new(Color::BLACK, 0.0)));
        let (model, lod) =
            (Model::new(FILE).with_color(Color::RED), Lod::default().with_model(6.0, file));
        let statue = registry.add(Statue(Transform3d::IDENTITY, model, lod));
        let mut runner = crate::support::start(&mut registry);
        let middle = crate::support::frame(&mut runner).pixel(32, 32);
        (crate::support::canvas(&mut runner).bounds_3d(statue).unwrap().size(), middle)
    };
    let ((near, _), (far, [red, green, ..])) = (seen("simple.glb", 5.0), seen("simple.glb", 7.0));
    assert_eq!(far, near / 2.0);
    assert!(red > 200 && green < 60, "{red}, {green}");
    assert_eq!(seen("missing.glb", 7.0).0, Vec3::ONE, "a broken level shows the placeholder");
}
