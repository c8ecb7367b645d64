// glTF's metallic-roughness material.
#include "surface.glsl"
#include "lighting.glsl"

uniform sampler2D metallic_roughness_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;
uniform float normal_scale;
uniform float occlusion_strength;

out vec4 pixel;

// The normal of the side that is seen, before any map.
vec3 shape_normal(vec3 to_eye) {
#if defined(NORMALS)
    return unit_or(gl_FrontFacing ? smooth_normal : -smooth_normal, to_eye);
#elif defined(LINES)
    return to_eye;
#else
    vec3 normal = unit_or(cross(dFdx(position), dFdy(position)), to_eye);
    return dot(normal, to_eye) < 0.0 ? -normal : normal;
#endif
}

vec3 mapped_normal(vec3 normal) {
    vec2 uv = uv_of(2);
    vec3 bump = texture(normal_map, uv).xyz * (255.0 / 127.0) - 128.0 / 127.0;
#ifdef TANGENTS
    vec3 front = gl_FrontFacing ? normal : -normal;
    vec3 right = unit_or(tangent.xyz - front * dot(front, tangent.xyz), vec3(0.0));
    vec3 up = cross(front, right) * (tangent.w < 0.0 ? -1.0 : 1.0);
#else
    // The ways in which u grows and v shrinks, since a map's green points to its top.
    vec2 across = dFdx(uv), along = dFdy(uv);
    float mirror = across.x * along.y < across.y * along.x ? -1.0 : 1.0;
    vec3 right = (dFdx(position) * along.y - dFdy(position) * across.y) * mirror;
    vec3 up = (dFdx(position) * along.x - dFdy(position) * across.x) * mirror;
    right = unit_or(right - normal * dot(normal, right), vec3(0.0));
    up = unit_or(up - normal * dot(normal, up), vec3(0.0));
#endif
    // From behind, a bump is a dent.
    bump.xy *= gl_FrontFacing ? normal_scale : -normal_scale;
    return unit_or(mat3(right, up, normal) * bump, normal);
}

vec3 shaded(vec3 color) {
    Spot spot;
    spot.position = position;
    spot.to_eye = towards_eye(position);
    spot.shape_normal = spot.normal = shape_normal(spot.to_eye);
    spot.color = color;
    spot.occlusion = 1.0;
    vec2 factors = finish;
#ifdef METALLIC_ROUGHNESS_MAP
    factors *= texture(metallic_roughness_map, uv_of(1)).bg;
#endif
#ifdef NORMAL_MAP
    spot.normal = mapped_normal(spot.normal);
#endif
#ifdef OCCLUSION_MAP
    spot.occlusion = mix(1.0, texture(occlusion_map, uv_of(3)).r, occlusion_strength);
#endif
    spot.metallic = clamp(factors.x, 0.0, 1.0);
    spot.roughness = clamp(factors.y, 0.0, 1.0);
#if defined(NORMALS) && !defined(LINES)
    // A highlight smaller than a pixel would flicker, so a tight curve counts as roughness.
    vec3 across = dFdx(spot.shape_normal), along = dFdy(spot.shape_normal);
    float curve = min(0.25 * (dot(across, across) + dot(along, along)), 0.1);
    float alpha = spot.roughness * spot.roughness;
    spot.roughness = sqrt(sqrt(min(alpha * alpha + curve, 1.0)));
#endif
    return light_from(spot);
}

void main() {
    vec4 color = base_color();
    vec3 emitted = glow;
#ifdef EMISSIVE_MAP
    emitted *= texture(emissive_map, uv_of(4)).rgb;
#endif
#ifndef UNLIT
    color.rgb = shaded(color.rgb);
#endif
    pixel = vec4(storable(color.rgb + emitted), 1.0);
#ifdef BLENDED
    pixel *= color.a > 0.0 ? min(color.a, 1.0) : 0.0;
#endif
    discard_unseen(color.a);
}
