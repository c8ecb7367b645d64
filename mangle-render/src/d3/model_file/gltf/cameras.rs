//! Reads the cameras on a file's nodes.

use gltf::json::Camera;

use super::{Builder, File, ModelError, Result, Within, find};
use crate::d3::camera::Camera3d;

pub(super) fn read(file: &File<'_>, builder: &mut Builder) -> Result {
    for (node, json) in file.root.nodes.iter().enumerate() {
        let Some(index) = json.camera else { continue };
        let camera = find(&file.root.cameras, index, "camera")
            .and_then(|json| read_camera(json).within("camera", index.value()));
        if let Some(camera) = file.flaws.keep(camera.within("node", node))? {
            builder.add_camera(node, camera);
        }
    }
    Ok(())
}

fn read_camera(json: &Camera) -> Result<Camera3d> {
    /// Stands for an endless view, as a multiple of the near plane's distance.
    const FAR: f32 = 1e5;
    let (camera, size, near, far) = match (&json.perspective, &json.orthographic) {
        (Some(it), _) => {
            (Camera3d::perspective(it.yfov), it.yfov, it.znear, it.zfar.unwrap_or(it.znear * FAR))
        }
        (_, Some(it)) => (Camera3d::orthographic(2.0 * it.ymag.abs()), it.ymag, it.znear, it.zfar),
        _ => return Err(ModelError::Missing("projection")),
    };
    if ![size, near, far].iter().all(|it| it.is_finite()) {
        return Err(ModelError::NotFinite("one of its values"));
    }
    Ok(camera.with_near(near).with_far(far))
}
