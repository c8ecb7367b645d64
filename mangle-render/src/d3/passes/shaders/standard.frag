// glTF's metallic-roughness material.
#include "surface.glsl"
#include "lighting.glsl"
#include "fog.glsl"
#include "shaded.glsl"

uniform sampler2D metallic_roughness_map;
uniform sampler2D normal_map;
uniform sampler2D occlusion_map;
uniform sampler2D emissive_map;
// The specular colour and a w of 1, if the material is specular-glossiness.
uniform vec4 specular_color;
uniform float normal_scale;
uniform float occlusion_strength;

out vec4 pixel;

vec3 mapped_normal(vec3 normal) {
    vec2 uv = uv_of(2);
    vec3 bump = texture(normal_map, uv).xyz * (255.0 / 127.0) - 128.0 / 127.0;
#ifdef TANGENTS
    vec3 front = gl_FrontFacing ? normal : -normal;
    vec3 right = normalize_or(tangent.xyz - front * dot(front, tangent.xyz), vec3(0.0));
    vec3 up = cross(front, right) * (tangent.w < 0.0 ? -1.0 : 1.0);
#else
    // With no tangents, finds the directions in which u grows and v shrinks. A normal map's green
    // channel points to the top of the image, where v is 0.
    vec2 dx = dFdx(uv), dy = dFdy(uv);
    float handedness = dx.x * dy.y < dx.y * dy.x ? -1.0 : 1.0;
    vec3 right = (dFdx(position) * dy.y - dFdy(position) * dx.y) * handedness;
    vec3 up = (dFdx(position) * dy.x - dFdy(position) * dx.x) * handedness;
    right = normalize_or(right - normal * dot(normal, right), vec3(0.0));
    up = normalize_or(up - normal * dot(normal, up), vec3(0.0));
#endif
    // Seen from the back face, a bump is a dent.
    bump.xy *= gl_FrontFacing ? normal_scale : -normal_scale;
    return normalize_or(mat3(right, up, normal) * bump, normal);
}

// A game's shader may change both arguments.
vec3 shaded(inout vec4 base, inout vec3 emitted) {
    SurfacePoint surface;
    surface.position = position;
    surface.to_camera = direction_to_camera(position);
    surface.geometric_normal = surface.normal = geometric_normal(surface.to_camera);
    surface.occlusion = 1.0;
    vec4 texel = vec4(1.0);
#ifdef METALLIC_ROUGHNESS_MAP
    texel = texture(metallic_roughness_map, uv_of(1));
#endif
#ifdef NORMAL_MAP
    surface.normal = mapped_normal(surface.normal);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(occlusion_map, uv_of(3)).r, occlusion_strength);
#endif
    vec2 factors = specular_color.w > 0.0
        ? vec2(0.0, 1.0 - (1.0 - metallic_roughness.y) * texel.a)
        : clamp(metallic_roughness * texel.bg, 0.0, 1.0);
#ifdef MANGLE_SHADED
    run_game_shader(base, emitted, factors, surface.normal);
#endif
    vec3 color = base.rgb;
    surface.roughness = factors.y;
    if (specular_color.w > 0.0) {
        vec3 specular = surface.reflectance = specular_color.rgb * texel.rgb;
        surface.diffuse = color * (1.0 - max(specular.r, max(specular.g, specular.b)));
        surface.color = surface.diffuse + specular;
    } else {
        surface.reflectance = mix(vec3(0.04), color, factors.x);
        surface.diffuse = color * (1.0 - factors.x);
        surface.color = color;
    }
#if defined(NORMALS) && !defined(LINES)
    // A highlight smaller than a pixel would flicker, so high curvature adds roughness.
    vec3 dx = dFdx(surface.geometric_normal), dy = dFdy(surface.geometric_normal);
    float curvature = min(0.25 * (dot(dx, dx) + dot(dy, dy)), 0.1);
    float alpha = surface.roughness * surface.roughness;
    surface.roughness = sqrt(sqrt(min(alpha * alpha + curvature, 1.0)));
#endif
    return reflected_light(surface);
}

void main() {
    vec4 color = base_color();
    vec3 emitted = emissive;
#ifdef EMISSIVE_MAP
    emitted *= texture(emissive_map, uv_of(4)).rgb;
#endif
#ifndef UNLIT
    vec3 reflected = shaded(color, emitted);
    color.rgb = reflected;
#elif defined(MANGLE_SHADED)
    run_game_shader_unlit(color, emitted);
#endif
    pixel = vec4(sanitize(color.rgb + emitted), 1.0);
#ifdef FOG
    vec3 away = -direction_to_camera(position);
    pixel = mix(pixel, fog_light(away), fog_amount(position, away));
#endif
#ifdef BLENDED
    pixel *= color.a > 0.0 ? min(color.a, 1.0) : 0.0;
#endif
    alpha_test(color.a);
}
