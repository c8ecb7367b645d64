//! Compiles and links shaders, for OpenGL or OpenGL ES.

use glow::HasContext;

use crate::base::error::Error;
use crate::renderer::Gl;

/// Makes a program of two sources that have no `#version`, each after the same `header`. It becomes
/// the current one.
pub(crate) fn link(
    gl: Gl<'_>,
    header: &str,
    vertex: &str,
    fragment: &str,
) -> Result<glow::Program, Error> {
    let version = if gl.version().is_embedded { "300 es" } else { "330 core" };
    let start = format!("#version {version}\nprecision highp float;\nprecision highp int;\n");
    // SAFETY: the context is current, and glow passes each source with its length.
    unsafe {
        let program = gl.create_program().map_err(Error::open_gl)?;
        for (stage, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            let shader = gl.create_shader(stage).map_err(Error::open_gl)?;
            gl.shader_source(shader, &format!("{start}{header}#line 1\n{source}"));
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                return Err(Error::open_gl(gl.get_shader_info_log(shader)));
            }
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(Error::open_gl(gl.get_program_info_log(program)));
        }
        gl.use_program(Some(program));
        Ok(program)
    }
}
