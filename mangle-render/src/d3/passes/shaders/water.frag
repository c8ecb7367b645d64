// Water: what is under it, dimmed by depth, and what it mirrors, shared out by Fresnel's law.
#include "surface.glsl"
#include "lighting.glsl"

// What had been drawn when the water's turn came.
uniform sampler2D source;
uniform highp sampler2D source_depth;
// The view from under the surface, with left and right swapped. Its alpha is 0 where it is empty.
uniform sampler2D mirror_map;
// Only water that is within `mirror_slack` of this plane shows it.
uniform vec4 mirror_plane;
uniform float mirror_slack;
// Each has its radians to the metre along x and z, its phase, and its steepness.
uniform vec4 waves[WAVES];
// The clarity, the depth of the shore, and the longest wave's length.
uniform vec3 lengths;

out vec4 pixel;

// How much water mirrors when it is seen straight on.
const float HEAD_ON = 0.02;

// The slope along x and z, and the variance of the waves that are too small for this pixel.
vec3 slope_at(vec2 place) {
    vec2 across = dFdx(place), along = dFdy(place), slope = vec2(0.0);
    float lost = 0.0;
    for (int index = 0; index < WAVES; index++) {
        vec4 wave = waves[index];
        float shown = 1.0 - smoothstep(0.8, 2.6, length(vec2(dot(wave.xy, across), dot(wave.xy, along))));
        float angle = dot(wave.xy, place) + wave.z, swing = cos(angle);
        vec2 way = normalize(wave.xy);
        slope += way * (wave.w * shown * swing * (1.0 + 0.5 * sin(angle)));
        lost += wave.w * wave.w * (1.0 - shown);
        // Each wave carries the next, which hides that they are regular.
        place -= way * (swing * 0.7 * inversesqrt(dot(wave.xy, wave.xy)));
    }
    return vec3(slope, lost);
}

vec2 on_screen(vec3 point) {
    vec4 clip = world_to_clip * vec4(point, 1.0);
    return clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5;
}

// How far under the surface the thing is that shows at a place on the screen.
float depth_at(vec2 uv, vec3 up) {
    float stored = textureLod(source_depth, uv, 0.0).r;
    if (stored >= 1.0) return 1e9;
    vec4 bed = clip_to_world * vec4(vec3(uv, stored) * 2.0 - 1.0, 1.0);
    return dot(position - bed.xyz / bed.w, up);
}

// What the sky and the lights give a matt white face, and how much of them glints off the waves.
void gather(Spot spot, out vec3 falling, out vec3 glints) {
    falling = ambient.rgb;
    glints = vec3(0.0);
#ifdef SKY
    falling += sky_diffuse(spot.shape_normal);
#endif
#ifdef DIRECTIONAL_LIGHTS
    int directional = 0;
    do {
        Directional light = directionals[directional];
        vec3 reaching = light.color.rgb * unshadowed(light, spot.position, spot.shape_normal);
        falling += reaching * max(dot(spot.shape_normal, light.to_light.xyz), 0.0);
        glints += reaching * response(spot, light.to_light.xyz);
    } while (++directional < light_counts.x);
#endif
#ifdef POINT_LIGHTS
    int point = 0;
    do {
        Point light = points[point];
        vec3 way = light.position.xyz - spot.position;
        float square = max(dot(way, way), 1e-4), reach = square * light.position.w;
        float window = max(1.0 - reach * reach, 0.0);
        vec3 reaching = light.color.rgb * (window * window / square);
        way *= inversesqrt(square);
        falling += reaching * max(dot(spot.shape_normal, way), 0.0);
        glints += reaching * response(spot, way);
    } while (++point < light_counts.y);
#endif
}

void main() {
    float clarity = lengths.x, shore = lengths.y, wavelength = lengths.z;
    vec3 to_eye = towards_eye(position);
    vec3 up = unit_or(gl_FrontFacing ? smooth_normal : -smooth_normal, to_eye);
    vec3 slope = slope_at(position.xz);
    vec3 tilt = vec3(slope.x, 0.0, slope.y);
    tilt -= up * dot(up, tilt);
    vec3 normal = normalize(up - tilt);

    vec2 uv = gl_FragCoord.xy * pixel_size;
    float depth = depth_at(uv, up);
    float wet = smoothstep(0.0, shore, depth);
    // Waves bend the view of the bed, but never so far as to show what stands in front.
    vec2 bent = uv + on_screen(position + tilt * min(depth, wavelength * 0.5)) - on_screen(position);
    bent = (floor(bent / pixel_size) + 0.5) * pixel_size;
    float bent_depth = depth_at(bent, up);
    if (bent_depth > 0.0) {
        uv = bent;
        depth = bent_depth;
    }
    // From below, what lies beyond is air.
    depth = gl_FrontFacing ? max(depth, 0.0) : 0.15 * clarity;

    float roughness = sqrt(sqrt(2e-4 + 0.1 * slope.z));
    vec3 falling, glints;
    gather(Spot(position, to_eye, normal, up, vec3(0.0), 0.0, roughness, 1.0), falling, glints);
    vec3 body = tint.rgb * falling;
    // Light of the water's own hue gets twice as far as the rest.
    vec3 hue = tint.rgb / max(max(tint.r, tint.g), max(tint.b, 1e-4));
    vec3 passing = exp(-3.0 * depth / clarity * (2.0 - hue));
    vec3 under = mix(body, textureLod(source, uv, 0.0).rgb, passing);

    vec3 bounce = reflect(-to_eye, normal);
    bounce += up * max(-2.0 * dot(bounce, up), 0.0);
    vec3 mirrored = ambient.rgb;
#ifdef SKY
    mirrored = sky_seen(bounce, 0.0);
#endif
    // How far off the mirrored thing is isn't known, so waves move it as if it were a few away.
    vec2 seen = on_screen(position + reflect(bounce, up) * (2.0 * wavelength * wet));
    vec4 image = textureLod(mirror_map, vec2(1.0 - seen.x, seen.y), 0.0);
    if (abs(dot(mirror_plane, vec4(position, 1.0))) < mirror_slack) {
        mirrored = image.rgb + mirrored * (1.0 - min(image.a, 1.0));
    }

    float grazing = 1.0 - clamp(dot(normal, to_eye), 0.0, 1.0);
    float fresnel = mix(HEAD_ON, 1.0, grazing * grazing * grazing * grazing * grazing);
    vec3 light = mix(under, gl_FrontFacing ? mirrored : body, fresnel) + glints * (HEAD_ON / 0.04);
    pixel = vec4(storable(light), 1.0) * (wet * clamp(tint.a, 0.0, 1.0));
    discard_unseen(1.0);
}
