// Where a pass is seen from. `EyeBlock` fills it.
layout(std140) uniform Eye {
    mat4 world_to_clip;
    mat4 clip_to_world;
    // From a place on the screen, as (x, y, 1, 0), to the way in which the sky is seen there.
    mat4 clip_to_sky;
    // A position, with a w of 1. For a parallel projection, the way back to it, with a w of 0.
    vec4 eye;
    // The size of one pixel, as a part of the target.
    vec2 pixel_size;
    float time;
};

// The most light that a pixel holds: well under the greatest half float.
const float BRIGHTEST = 16384.0;

// A unit vector, or `otherwise` if `vector` has no direction.
vec3 unit_or(vec3 vector, vec3 otherwise) {
    float square = dot(vector, vector);
    return square > 1e-36 ? vector * inversesqrt(square) : otherwise;
}

vec3 towards_eye(vec3 position) {
    return unit_or(eye.xyz - position * eye.w, vec3(0.0, 1.0, 0.0));
}

// With no NaN, infinity or negative part. A NaN fails the comparison.
vec3 storable(vec3 light) {
    return mix(vec3(0.0), min(light, BRIGHTEST), greaterThan(light, vec3(0.0)));
}
