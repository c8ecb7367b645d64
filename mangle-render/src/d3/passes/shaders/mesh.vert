// Transforms a vertex of one instance. Instances are uploaded once per frame to a data texture, and
// each pass lists only their indices.
#include "view.glsl"

uniform usampler2D instances;
uniform usampler2D instance_indices;
uniform usampler2D joint_matrices;
uniform usampler2D morph_deltas;
uniform usampler2D morph_weights;
uniform int first_index;

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec2 vertex_second_uv;
layout(location = 4) in vec4 vertex_tangent;
layout(location = 5) in vec4 vertex_color;
layout(location = 6) in vec4 vertex_joints;
layout(location = 7) in vec4 vertex_weights;

#define VARYING out
#include "varyings.glsl"

uvec4 fetch(usampler2D data, int index) {
    ivec2 texel = ivec2(uint(index) % uint(DATA_TEXTURE_WIDTH), uint(index) / uint(DATA_TEXTURE_WIDTH));
    return texelFetch(data, min(texel, textureSize(data, 0) - 1), 0);
}

vec4 fetch_floats(usampler2D data, int index) {
    return uintBitsToFloat(fetch(data, index));
}

// Reads an affine matrix in transposed form, so `point * matrix` applies it.
mat3x4 fetch_affine(usampler2D data, int first) {
    return mat3x4(fetch_floats(data, first), fetch_floats(data, first + 1), fetch_floats(data, first + 2));
}

// The matrix that transforms normals. Unlike the inverse transpose, it exists when a scale is zero.
mat3 cofactors(mat3 matrix) {
    return mat3(cross(matrix[1], matrix[2]), cross(matrix[2], matrix[0]), cross(matrix[0], matrix[1]));
}

#ifdef MORPHED
// Reads a texel of `Morphs::texels`.
uvec4 fetch_morph(uint index) {
    uint width = uint(textureSize(morph_deltas, 0).x);
    return texelFetch(morph_deltas, ivec2(index % width, index / width), 0);
}

void morph(int first_weight, inout vec3 point, inout vec3 normal) {
    uvec2 range = fetch_morph(uint(gl_VertexID)).xy;
    for (uint index = range.x; index < range.y; index += 2u) {
        uvec4 delta = fetch_morph(index);
        float weight = fetch_floats(morph_weights, first_weight + int(delta.w)).x;
        point += weight * uintBitsToFloat(delta.xyz);
        normal += weight * uintBitsToFloat(fetch_morph(index + 1u).xyz);
    }
}
#endif

#ifdef MANGLE_MOVES_VERTICES
// Calls the game's `vertex`, in `shaders/glsl/mesh.vert`.
void mangle_vertex(inout vec3 point, inout vec3 normal, inout vec2 uv, vec3 local, vec3 origin);
#endif

void main() {
    int instance = int(fetch(instance_indices, first_index + gl_InstanceID).x) * TEXELS_PER_INSTANCE;
    mat3x4 to_world = fetch_affine(instances, instance);
    vec4 emissive_and_metallic = fetch_floats(instances, instance + 4);
    // The roughness, the first joint and the first morph weight.
    vec4 details = fetch_floats(instances, instance + 5);
    vec4 local = vec4(vertex_position, 1.0);
    vec3 normal = vertex_normal;
    mat3 linear = mat3(to_world);

#ifdef MORPHED
    if (details.z >= 0.0) morph(int(details.z), local.xyz, normal);
#endif
#ifdef SKINNED
    ivec4 joints = 3 * (max(int(details.y), 0) + ivec4(vertex_joints));
    mat3x4 skin = vertex_weights.x * fetch_affine(joint_matrices, joints.x)
        + vertex_weights.y * fetch_affine(joint_matrices, joints.y)
        + vertex_weights.z * fetch_affine(joint_matrices, joints.z)
        + vertex_weights.w * fetch_affine(joint_matrices, joints.w);
    if (details.y < 0.0) skin = mat3x4(1.0);
    local.xyz = local * skin;
    linear = mat3(skin) * linear;
#endif

    position = local * to_world;
    tint = fetch_floats(instances, instance + 3);
    emissive = emissive_and_metallic.rgb;
    metallic_roughness = vec2(emissive_and_metallic.a, details.x);
    uvs = vec4(vertex_uv, vertex_second_uv);
    float handedness = determinant(linear) < 0.0 ? -1.0 : 1.0;

#ifdef POINTS
    gl_PointSize = 1.0;
#endif
#ifdef COLORS
    tint *= vertex_color;
#endif
#ifdef NORMALS
    smooth_normal = normalize_or(normal * cofactors(linear) * handedness, vec3(0.0));
#endif
#ifdef TANGENTS
    tangent = vec4(normalize_or(vertex_tangent.xyz * linear, vec3(0.0)), vertex_tangent.w * handedness);
#endif
#ifdef MANGLE_SHADED
    mangle_first_value = int(fetch(instances, instance + 5).w);
#endif
#ifdef MANGLE_MOVES_VERTICES
#ifndef NORMALS
    vec3 smooth_normal = vec3(0.0);
#endif
    mangle_vertex(position, smooth_normal, uvs.xy, local.xyz, vec4(0.0, 0.0, 0.0, 1.0) * to_world);
#endif
    gl_Position = world_to_clip * vec4(position, 1.0);
}
