"""Writes the games' effects and music, as Ogg Vorbis, into the folder of assets named."""

import array
import math
import random
import subprocess
import sys

RATE = 32_000
random.seed(1)


def sine(phase):
    return math.sin(math.tau * phase)


def saw(phase):
    return 2 * (phase % 1) - 1


def square(phase):
    return math.tanh(5 * sine(phase))


def noise(_):
    return random.uniform(-1, 1)


def tone(wave, seconds, pitch=(1, 1), cutoff=(9000, 9000), fall=2.0, attack=0.003):
    """One fading note. Its pitch and its low-pass filter each glide between two frequencies."""
    count, phase, soft, softer, samples = int(seconds * RATE), 0.0, 0.0, 0.0, []
    for index in range(count):
        age = index / count
        glide = lambda ends: ends[0] * (ends[1] / ends[0]) ** age / RATE
        phase += glide(pitch)
        follow = 1 - math.exp(-math.tau * glide(cutoff))
        soft += follow * (wave(phase) - soft)
        softer += follow * (soft - softer)
        samples.append(softer * min(index / RATE / attack, 1) * (1 - age) ** fall)
    return samples


def mix(*parts, seconds=None):
    """Adds up (start, volume, samples). Given a length, the tails wrap round to make a loop."""
    ends = [int(start * RATE) + len(samples) for start, _, samples in parts]
    total = [0.0] * (round(seconds * RATE) if seconds else max(ends))
    for start, volume, samples in parts:
        for index, sample in enumerate(samples, int(start * RATE)):
            total[index % len(total)] += volume * sample
    return total


def note(number):
    """A steady pitch, by its MIDI number."""
    return (440 * 2 ** ((number - 69) / 12),) * 2


def jingle(numbers, gap, seconds):
    return mix(*((gap * at, 1, tone(square, seconds, note(it), (5000, 900))) for at, it in enumerate(numbers)))


def music():
    """Eight bars in A minor, at 128 beats a minute."""
    step, parts = 60 / 128 / 4, []
    kick, hat = tone(sine, 0.2, (150, 35)), tone(noise, 0.04, cutoff=(15_000, 15_000))
    snare = mix((0, 1, tone(noise, 0.2, cutoff=(7000, 2500))), (0, 0.5, tone(sine, 0.1, (220, 150))))
    chords = [(45, 3), (45, 3), (41, 4), (41, 4), (38, 3), (38, 3), (43, 4), (40, 4)]
    tune = [76, 0, 72, 74, 76, 0, 81, 79, 77, 0, 76, 72, 69, 0, 72, 76]
    tune += [77, 0, 74, 76, 77, 0, 81, 77, 79, 0, 74, 71, 76, 0, 80, 83]
    for bar, (root, third) in enumerate(chords):
        chord = [root + 12 + it for it in (0, third, 7, 12)]
        for it in chord:
            for detune in (-0.08, 0.08):
                pad = tone(saw, 20 * step, note(it + detune), (700, 1300), fall=0.6, attack=0.4)
                parts.append((16 * bar * step, 0.05, pad))
        for tick in range(16):
            time = (16 * bar + tick) * step
            parts.append((time, 0.16 if tick % 4 == 2 else 0.05, hat))
            parts.append((time, 0.08, tone(square, 1.6 * step, note(chord[tick * 3 % 4] + 12), (3000, 500))))
            if tick % 8 == 4:
                parts.append((time, 0.45, snare))
            if tick % 4:
                parts.append((time, 0.42, tone(saw, step, note(root - 12 * (tick % 4 != 2)), (1500, 250), 0.7)))
                continue
            parts.append((time, 0.9, kick))
            if number := tune[4 * bar + tick // 4]:
                lead = tone(saw, 6 * step, note(number), (3500, 1000), fall=1.3, attack=0.02)
                parts += [(time + 3 * step * echo, 0.2 * 0.4**echo, lead) for echo in range(3)]
    return mix(*parts, seconds=128 * step)


def ditty(step: float, roots: list[int], third: int, tune: list[int], echo: float) -> list[float]:
    """A bar of eight steps for each root: a bass, a broken chord and the tune, where 0 is a rest."""
    parts = []
    for tick, number in enumerate(tune):
        root, time = roots[tick // 8], tick * step
        broken = root + 12 + (0, 7, 12 + third, 7)[tick % 4]
        parts.append((time, 0.12, tone(square, 1.5 * step, note(broken), (1500, 400))))
        if tick % 2 == 0:
            parts.append((time, 0.5, tone(sine, 2 * step, note(root + 7 * (tick % 4 // 2)), fall=1)))
        if number:
            lead = tone(square, 2.5 * step, note(number), (3000, 900), fall=1.5, attack=0.01)
            parts += [(time + 3 * step * at, 0.24 * echo**at, lead) for at in range(4)]
    return mix(*parts, seconds=len(tune) * step)


MEADOW = [76, 0, 79, 76, 72, 0, 74, 76, 77, 0, 81, 77, 72, 0, 0, 0, 76, 0, 79, 84, 83, 79, 76, 0, 74, 0, 71, 74, 79, 0, 0, 0]
MEADOW += [76, 0, 79, 76, 72, 0, 74, 76, 77, 81, 84, 0, 81, 0, 77, 0, 79, 0, 74, 0, 71, 74, 77, 74, 72, 0, 67, 0, 72, 0, 0, 0]
CAVE = [69, 0, 0, 72, 76, 0, 0, 0, 74, 0, 0, 77, 0, 0, 74, 0, 71, 0, 0, 67, 76, 0, 0, 0, 72, 0, 71, 0, 69, 0, 0, 0]

ARENA = {
    "shot": tone(square, 0.11, (1500, 260), (6000, 1200)),
    "hit": mix((0, 1, tone(noise, 0.06, cutoff=(5000, 900))), (0, 0.4, tone(square, 0.05, (420, 200)))),
    "boom": mix((0, 2.5, tone(noise, 0.9, cutoff=(2600, 70))), (0, 0.7, tone(sine, 0.45, (120, 28)))),
    "whoosh": tone(noise, 0.4, cutoff=(500, 5000), attack=0.06),
    "pickup": jingle([76, 81, 85, 88], 0.055, 0.2),
    "blip": jingle([81], 0, 0.08),
    "music": music(),
}
PLATFORMER = {
    "jump": tone(square, 0.13, (260, 620), (2500, 2500), fall=1),
    "coin": jingle([83, 88], 0.06, 0.22),
    "stomp": tone(square, 0.14, (380, 90), (2000, 600)),
    "hurt": mix((0, 1, tone(saw, 0.4, (520, 70), (3000, 500))), (0, 0.6, tone(noise, 0.15))),
    "splash": tone(noise, 0.35, cutoff=(3500, 400), attack=0.02),
    "crackle": mix(
        *((at / 4, 1, tone(noise, 0.9, cutoff=(260, 260), fall=1, attack=0.3)) for at in range(8)),
        *((random.uniform(0, 2), random.random() ** 2, tone(noise, 0.012, cutoff=(4000, 2000))) for _ in range(18)),
        seconds=2,
    ),
    "meadow": ditty(0.23, [48, 41, 48, 43, 48, 41, 43, 48], 4, MEADOW, 0.2),
    "cave": ditty(0.42, [45, 38, 40, 45], 3, CAVE, 0.5),
}
SOUNDS = {f"sounds/{name}": it for name, it in ARENA.items()}
SOUNDS |= {f"platformer/sounds/{name}": it for name, it in PLATFORMER.items()}

for name, samples in SOUNDS.items():
    scale = 0.85 * 32767 / max(map(abs, samples))
    pcm = array.array("h", (round(scale * it) for it in samples)).tobytes()
    flags = f"--quiet --raw --raw-chan 1 --raw-rate {RATE} --quality 2 --serial 1 - --output"
    subprocess.run(["oggenc", *flags.split(), f"{sys.argv[1]}/{name}.ogg"], input=pcm, check=True)
