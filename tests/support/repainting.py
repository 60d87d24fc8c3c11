"""A texture like a photograph, before and after an artist has painted on it."""

import random

from PIL import Image


def photograph(side: int, seed: int) -> Image.Image:
    """Detail at every scale down to the grain, so that hardly two of its blocks are alike."""
    chance = random.Random(seed)

    def noise(size: int) -> Image.Image:
        grains = Image.frombytes("RGB", (size, size), chance.randbytes(3 * size * size))
        return grains.resize((side, side), Image.Resampling.BICUBIC)

    image, size = noise(4), 8
    while size < side:
        image, size = Image.blend(image, noise(size), 0.8 / size**0.4), size * 2
    return Image.blend(image, noise(side), 0.05)


def repainted(image: Image.Image) -> Image.Image:
    """With another photograph on a square of 1% of it, whose edges are not those of blocks."""
    side = -(-image.width // 10)
    corner = (image.width // 3 // 4 * 4 + 1, image.height // 2 // 4 * 4 + 2)
    painted = image.copy()
    painted.paste(photograph(side, seed=99), corner)
    return painted
