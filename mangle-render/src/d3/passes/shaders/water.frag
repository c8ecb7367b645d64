// Water: mixes the refracted scene, dimmed by depth, with the reflection, by the Fresnel term.
#include "surface.glsl"
#include "lighting.glsl"
#include "fog.glsl"

// The colour and depth that were drawn before this water.
uniform sampler2D source;
uniform sampler2D source_depth;
// The view mirrored in the surface, with left and right swapped. Alpha is 0 where nothing was drawn.
uniform sampler2D reflection_map;
// Only water within `plane_tolerance` of this plane shows the reflection map.
uniform vec4 reflection_plane;
uniform float plane_tolerance;
// For each wave: radians per metre along x and z, phase, and steepness.
uniform vec4 waves[WAVES];
// The `clarity`, `shore` and `wavelength` of `Water`.
uniform vec3 lengths;

out vec4 pixel;

// Water's reflectance at normal incidence.
const float WATER_F0 = 0.02;

// The slope along x and z, and the variance of the waves that are too small for this pixel.
vec3 slope_at(vec2 point) {
    vec2 dx = dFdx(point), dy = dFdy(point), slope = vec2(0.0);
    float variance = 0.0;
    for (int index = 0; index < WAVES; index++) {
        vec4 wave = waves[index];
        float visibility = 1.0 - smoothstep(0.8, 2.6, length(vec2(dot(wave.xy, dx), dot(wave.xy, dy))));
        float angle = dot(wave.xy, point) + wave.z, cosine = cos(angle);
        vec2 direction = normalize(wave.xy);
        slope += direction * (wave.w * visibility * cosine * (1.0 + 0.5 * sin(angle)));
        variance += wave.w * wave.w * (1.0 - visibility);
        // Each wave displaces the next, which hides their regular pattern.
        point -= direction * (cosine * 0.7 * inversesqrt(dot(wave.xy, wave.xy)));
    }
    return vec3(slope, variance);
}

vec2 screen_uv(vec3 point) {
    vec4 clip = world_to_clip * vec4(point, 1.0);
    return clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5;
}

// How far below the water surface the scene is, at a screen position.
float depth_at(vec2 uv, vec3 up) {
    float stored = textureLod(source_depth, uv, 0.0).r;
    if (stored >= 1.0) return 1e9;
    vec4 bed = clip_to_world * vec4(vec3(uv, stored) * 2.0 - 1.0, 1.0);
    return dot(position - bed.xyz / bed.w, up);
}

// Sums the light that a matt white surface would reflect, and the lights' highlights on the waves.
void gather_light(SurfacePoint surface, out vec3 diffuse, out vec3 specular) {
    diffuse = ambient.rgb;
    specular = vec3(0.0);
#ifdef HAS_SKY
    diffuse += sky_diffuse(surface.geometric_normal);
#endif
#ifdef DIRECTIONAL_LIGHTS
    int directional = 0;
    do {
        Directional light = directionals[directional];
        vec3 incoming = light.color.rgb * shadow_visibility(light, surface.position, surface.geometric_normal);
        diffuse += incoming * max(dot(surface.geometric_normal, light.to_light.xyz), 0.0);
        specular += incoming * brdf(surface, light.to_light.xyz);
    } while (++directional < light_counts.x);
#endif
#ifdef POINT_LIGHTS
    int point = 0;
    do {
        vec3 direction;
        vec3 incoming = point_light(points[point], surface, direction);
        diffuse += incoming * max(dot(surface.geometric_normal, direction), 0.0);
        specular += incoming * brdf(surface, direction);
    } while (++point < light_counts.y);
#endif
}

void main() {
    float clarity = lengths.x, shore = lengths.y, wavelength = lengths.z;
    vec3 to_camera = direction_to_camera(position);
    vec3 up = normalize_or(gl_FrontFacing ? smooth_normal : -smooth_normal, to_camera);
    vec3 slope = slope_at(position.xz);
    vec3 tilt = vec3(slope.x, 0.0, slope.y);
    tilt -= up * dot(up, tilt);
    vec3 normal = normalize(up - tilt);

    vec2 uv = gl_FragCoord.xy * pixel_size;
    float depth = depth_at(uv, up);
    float shore_fade = smoothstep(0.0, shore, depth);
    // Waves refract the view of the bed, unless that would sample an object above the water.
    vec2 refracted_uv = uv + screen_uv(position + tilt * min(depth, wavelength * 0.5)) - screen_uv(position);
    refracted_uv = (floor(refracted_uv / pixel_size) + 0.5) * pixel_size;
    float refracted_depth = depth_at(refracted_uv, up);
    if (refracted_depth > 0.0) {
        uv = refracted_uv;
        depth = refracted_depth;
    }
    // Seen from below, the scene behind the surface is in air, so a small fixed depth is used.
    depth = gl_FrontFacing ? max(depth, 0.0) : 0.15 * clarity;

    float roughness = sqrt(sqrt(2e-4 + 0.1 * slope.z));
    vec3 diffuse, specular;
    SurfacePoint surface = SurfacePoint(position, to_camera, normal, up, vec3(0.0), vec3(0.0), vec3(0.04), roughness, 1.0);
    gather_light(surface, diffuse, specular);
    vec3 body = tint.rgb * diffuse;
    // Light of the water's own hue gets twice as far as the rest.
    vec3 hue = tint.rgb / max(max(tint.r, tint.g), max(tint.b, 1e-4));
    vec3 transmittance = exp(-3.0 * depth / clarity * (2.0 - hue));
    vec3 bed = textureLod(source, uv, 0.0).rgb, refraction = mix(body, bed, transmittance);

    vec3 reflected = reflect(-to_camera, normal);
    reflected += up * max(-2.0 * dot(reflected, up), 0.0);
    vec3 reflection = ambient.rgb;
#ifdef HAS_SKY
    reflection = sky_radiance(reflected, 0.0);
#endif
#ifdef FOG
    vec4 sky = fogged_sky(vec4(reflection, 1.0), position.y, reflected);
    reflection = sky.rgb + reflection * (1.0 - sky.a);
#endif
    // The reflected object's distance is unknown, so waves distort it as if it were two wavelengths away.
    vec2 reflection_uv = screen_uv(position + reflect(reflected, up) * (2.0 * wavelength * shore_fade));
    vec4 image = textureLod(reflection_map, vec2(1.0 - reflection_uv.x, reflection_uv.y), 0.0);
    if (abs(dot(reflection_plane, vec4(position, 1.0))) < plane_tolerance) {
        reflection = image.rgb + reflection * (1.0 - min(image.a, 1.0));
    }

    float grazing = 1.0 - clamp(dot(normal, to_camera), 0.0, 1.0);
    float fresnel = mix(WATER_F0, 1.0, grazing * grazing * grazing * grazing * grazing);
    vec3 light = mix(refraction, gl_FrontFacing ? reflection : body, fresnel) + specular * (WATER_F0 / 0.04);
    pixel = vec4(sanitize(light), 1.0);
#ifdef FOG
    vec4 haze = fog_light(-to_camera);
    float amount = fog_amount(position, -to_camera);
    pixel = mix(pixel, haze, amount);
    // The bed was drawn with this fog already, so its share must not be fogged again.
    pixel.rgb = sanitize(pixel.rgb + (bed - haze.rgb) * transmittance * (amount * (1.0 - fresnel)));
#endif
    pixel *= shore_fade * clamp(tint.a, 0.0, 1.0);
    alpha_test(1.0);
}
