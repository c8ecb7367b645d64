// Covers the viewport, at the far plane, with a strip of two triangles.
out vec2 uv;

void main() {
    uv = vec2(ivec2(gl_VertexID, gl_VertexID >> 1) & 1);
    gl_Position = vec4(2.0 * uv - 1.0, 1.0, 1.0);
#ifdef FLIPPED
    gl_Position.y = -gl_Position.y;
#endif
}
