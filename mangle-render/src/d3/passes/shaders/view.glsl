// The camera or light that a pass is drawn from, filled by `ViewBlock`, and common helpers.
layout(std140) uniform View {
    mat4 world_to_clip;
    mat4 clip_to_world;
    // Maps a clip-space position (x, y, 1, 0) to the direction of the sky that is seen there.
    mat4 clip_to_sky;
    // The camera's position, with w = 1. If it is orthographic, the direction towards it, with w = 0.
    vec4 camera;
    // The size of one pixel, as a fraction of the target.
    vec2 pixel_size;
    float time;
};

// The most light that a pixel holds: well under the greatest half float.
const float MAX_LIGHT = 16384.0;

// Returns `fallback` if `vector` is too short to normalise.
vec3 normalize_or(vec3 vector, vec3 fallback) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : fallback;
}

vec3 direction_to_camera(vec3 position) {
    return normalize_or(camera.xyz - position * camera.w, vec3(0.0, 1.0, 0.0));
}

// Clamps each channel to 0..MAX_LIGHT. A NaN fails the comparison, and so becomes 0.
vec3 sanitize(vec3 light) {
    return mix(vec3(0.0), min(light, MAX_LIGHT), greaterThan(light, vec3(0.0)));
}
