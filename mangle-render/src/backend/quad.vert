#version 330 core

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 size;
layout(location = 2) in float rotation;
layout(location = 3) in vec4 color;

uniform vec2 canvas_size;
uniform float pixels_per_unit;

flat out vec4 tint;
// In pixels, along the quad's own axes. Negative for an upright quad, whose edges stay hard.
flat out vec2 extent;
out vec2 offset;

void main() {
    float smoothed = rotation == 0.0 ? 0.0 : 1.0;
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) - 0.5;
    // A smoothed edge fades across one pixel, half of which lies outside the quad.
    vec2 local = corner * (size + smoothed / pixels_per_unit);
    float c = cos(rotation), s = sin(rotation);
    vec2 point = position + mat2(c, s, -s, c) * local;

    gl_Position = vec4(2.0 * point / canvas_size, 0.0, 1.0);
    tint = color;
    extent = smoothed == 0.0 ? vec2(-1.0) : size * pixels_per_unit;
    offset = local * pixels_per_unit;
}
