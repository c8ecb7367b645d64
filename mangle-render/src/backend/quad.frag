#version 330 core

flat in vec4 tint;
flat in vec2 extent;
in vec2 offset;

out vec4 pixel;

void main() {
    // A quad thinner than a pixel covers no more of it than its own thickness.
    vec2 cover = clamp(0.5 * extent + 0.5 - abs(offset), vec2(0.0), clamp(extent, 0.0, 1.0));
    pixel = tint * (extent.x < 0.0 ? 1.0 : cover.x * cover.y);
}
