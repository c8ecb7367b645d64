// Exponential fog, whose density is constant up to a height and falls exponentially above it.
#include "view.glsl"
#include "sky.glsl"

#ifdef FOG
// Fog with no top would hide the whole sky, so it covers only a band up to this sine of elevation.
const float HORIZON_BAND = 0.3;

// Premultiplied. With no colour and no sky the fog is clear, so the camera's background shows.
vec4 fog_light(vec3 direction) {
    // Fog over the ground has the colour of the horizon.
    direction = normalize_or(vec3(direction.x, max(direction.y, 0.0), direction.z), vec3(1.0, 0.0, 0.0));
    if (fog_color.a > 0.0) return fog_color;
#ifdef PANORAMA
    if (environment.z > 0.0) return vec4(sanitize(blurred_panorama(panorama_uv(direction), float(BLUR_LAYERS))), 1.0);
#endif
#ifdef SKY
    return vec4(sanitize(gradient_radiance(direction, 0.0)), 1.0);
#else
    return vec4(0.0);
#endif
}

// Where this pixel's ray enters the fog. In a reflection the near plane is the water, whose own
// pixels get the fog that lies before it.
vec3 fog_entry(vec3 direction) {
    vec4 near = clip_to_world * vec4(2.0 * gl_FragCoord.xy * pixel_size - 1.0, -1.0, 1.0);
    near.xyz /= near.w;
    return near.xyz + direction * max(fog.start - camera.w * distance(camera.xyz, near.xyz), 0.0);
}

// The average density between two heights, as a fraction of the density below the top.
float mean_density(vec2 heights) {
    heights = (heights - fog.top) * fog.thinning;
    float low = min(heights.x, heights.y), high = max(heights.x, heights.y);
    float share_below = high <= 0.0 ? 1.0 : clamp(-low / max(high - low, 1e-9), 0.0, 1.0);
    float rise = max(high, 0.0) - max(low, 0.0);
    float above = exp(-max(low, 0.0)) * (rise < 0.01 ? 1.0 - 0.5 * rise : (1.0 - exp(-rise)) / rise);
    return mix(above, 1.0, share_below);
}

// The fraction of this pixel's `position` that fog hides. `direction` is away from the camera.
float fog_amount(vec3 position, vec3 direction) {
    vec3 entry = fog_entry(direction);
    float path = max(dot(position - entry, direction), 0.0);
    return 1.0 - exp(-fog.density * path * mean_density(vec2(entry.y, position.y)));
}

// Adds the fog along an endless ray from `height` to the sky's premultiplied light.
vec4 fogged_sky(vec4 sky, float height, vec3 direction) {
    float clear = 0.0;
    if (fog.thinning > 0.0) {
        float above = (height - fog.top) * fog.thinning;
        float column = (exp(-max(above, 0.0)) - min(above, 0.0)) / fog.thinning;
        if (direction.y > 0.0) clear = exp(-fog.density * column / max(direction.y, 1e-6));
    } else if (sky.a > 0.0) {
        clear = smoothstep(0.0, HORIZON_BAND, direction.y);
    }
    return mix(fog_light(direction), sky, clear);
}
#endif
