// Adds half of one light to a map, which leaves room for light that is brighter than white.

// For each light, a row of the distances at which its rays end.
uniform usampler2D mangle_reaches;
uniform bool draws_directions;

in vec2 offset;
flat in vec4 reach;
flat in vec3 color;
flat in vec4 cone;
flat in mat2 turn;

out vec4 pixel;

const int RAYS = 1024;
const float RAYS_PER_RADIAN = float(RAYS) / 6.283185;
const int TAPS = 8;

float reach_of(float ray) {
    return uintBitsToFloat(texelFetch(mangle_reaches, ivec2(int(ray) & (RAYS - 1), reach.z + 0.5), 0).x);
}

// How much of the lamp is seen from here. A shadow's edge widens with the distance from the occluder.
float visibility(float away, float noise) {
    float ray = (atan(offset.y, offset.x + 1e-20) + 2.0 * 6.283185) * RAYS_PER_RADIAN;
    float lamp = reach.y * RAYS_PER_RADIAN, widest = 0.5 * RAYS_PER_RADIAN;
    float search = clamp(lamp * (1.0 / reach.w - 1.0 / away), 1.0, widest);
    float nearness = 0.0, blocked = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float end = reach_of(ray + 0.5 + search * (2.0 * (float(tap) + noise) / float(TAPS) - 1.0));
        nearness += end < away ? 1.0 / end : 0.0;
        blocked += float(end < away);
    }
    float spread = blocked > 0.0 ? clamp(lamp * (nearness / blocked - 1.0 / away), 0.0, widest) : 0.0;
    float seen = 0.0;
    for (int tap = 0; tap < TAPS; tap++) {
        float between = ray + spread * (2.0 * (float(tap) + noise) / float(TAPS) - 1.0);
        seen += mix(step(away, reach_of(between)), step(away, reach_of(between + 1.0)), fract(between));
    }
    return seen / float(TAPS);
}

void main() {
    float away = length(offset), left = max(1.0 - away * away / (reach.x * reach.x), 0.0);
    float amount = 0.5 * left * left * smoothstep(cone.z, cone.w, dot(offset, cone.xy) / max(away, 1e-6));
    if (amount <= 0.0) discard;
    // Spreads the taps, and hides the steps of an 8-bit map.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.754878, 0.569840)));
    if (reach.z >= 0.0 && away > reach.w) amount *= visibility(away, noise);

    vec3 light = color * amount;
    if (draws_directions) {
        // The lamp hangs a fifth of its radius above the ground. The channels are three directions.
        vec2 towards = -normalize(turn * offset + 1e-20) * away / length(vec2(away, 0.2 * reach.x));
        light = dot(light, vec3(1.0 / 6.0)) * (1.0 + towards * mat3x2(1.0, 0.0, -0.5, 0.866, -0.5, -0.866));
    }
    pixel = vec4(floor(light * 255.0 + 0.999 * noise) / 255.0, 0.0);
}
