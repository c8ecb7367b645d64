// Places a vertex of one instance. Each instance is read from a table, so a pass lists only numbers.
#include "view.glsl"

uniform highp usampler2D instance_table;
uniform highp usampler2D index_table;
uniform highp usampler2D joint_table;
uniform int first_index;
uniform mat3x2 uv_transform;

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

uvec4 entry(highp usampler2D table, int index) {
    ivec2 place = ivec2(uint(index) % uint(TABLE_WIDTH), uint(index) / uint(TABLE_WIDTH));
    return texelFetch(table, min(place, textureSize(table, 0) - 1), 0);
}

vec4 floats(highp usampler2D table, int index) {
    return uintBitsToFloat(entry(table, index));
}

// An affine map, whose rows are this matrix's columns: `point * map` applies it.
mat3x4 affine(highp usampler2D table, int first) {
    return mat3x4(floats(table, first), floats(table, first + 1), floats(table, first + 2));
}

// What turns normals as `map` turns a surface. Unlike the inverse, it exists for a flattened one.
mat3 cofactors(mat3 map) {
    return mat3(cross(map[1], map[2]), cross(map[2], map[0]), cross(map[0], map[1]));
}

void main() {
    int instance = int(entry(index_table, first_index + gl_InstanceID).x) * TEXELS_IN_INSTANCE;
    mat3x4 to_world = affine(instance_table, instance);
    vec4 glow_and_metallic = floats(instance_table, instance + 4);
    vec4 rest = floats(instance_table, instance + 5);
    vec4 local = vec4(vertex_position, 1.0);
    mat3 turn = mat3(to_world);

#ifdef SKINNED
    ivec4 joints = 3 * (max(int(rest.y), 0) + ivec4(vertex_joints));
    mat3x4 skin = vertex_weights.x * affine(joint_table, joints.x)
        + vertex_weights.y * affine(joint_table, joints.y)
        + vertex_weights.z * affine(joint_table, joints.z)
        + vertex_weights.w * affine(joint_table, joints.w);
    if (rest.y < 0.0) skin = mat3x4(1.0);
    local.xyz = local * skin;
    turn = mat3(skin) * turn;
#endif

    position = local * to_world;
    gl_Position = world_to_clip * vec4(position, 1.0);
    tint = floats(instance_table, instance + 3);
    glow = glow_and_metallic.rgb;
    finish = vec2(glow_and_metallic.a, rest.x);
    uvs = vec4(uv_transform * vec3(vertex_uv, 1.0), vertex_second_uv);
    float handedness = determinant(turn) < 0.0 ? -1.0 : 1.0;

#ifdef COLORS
    tint *= vertex_color;
#endif
#ifdef NORMALS
    smooth_normal = unit_or(vertex_normal * cofactors(turn) * handedness, vec3(0.0));
#endif
#ifdef TANGENTS
    tangent = vec4(unit_or(vertex_tangent.xyz * turn, vec3(0.0)), vertex_tangent.w * handedness);
#endif
}
