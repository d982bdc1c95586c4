"""Fails unless a picture of `live` shows these things: `python3 shows.py FILE.png water foam`."""

import struct
import sys
import zlib

# Whether a colour is the thing's, and the fewest pixels that must have one.
THINGS = {
    "water": (lambda red, green, blue: blue > red + 100, 20_000),
    "foam": (lambda red, green, blue: red > 240, 50),
}


def pixels(path):
    """Yields the colours of a PNG file of 8-bit RGB or RGBA."""
    with open(path, "rb") as file:
        png = file.read()
    width, height, _, kind = struct.unpack_from(">IIBB", png, 16)
    step, packed, at = {2: 3, 6: 4}[kind], b"", 8
    while at < len(png):
        size, name = struct.unpack_from(">I4s", png, at)
        packed += png[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    rows, size = zlib.decompress(packed), width * step + 1
    above = bytearray(size + step)
    for start in range(0, height * size, size):
        method, row = rows[start], bytearray(step) + rows[start + 1 : start + size]
        for i in range(step, len(row)):
            left, up, corner = row[i - step], above[i], above[i - step]
            guesses = [0, left, up, (left + up) // 2]
            guess = guesses[method] if method < 4 else min(left, up, corner, key=lambda x: abs(left + up - corner - x))
            row[i] = (row[i] + guess) % 256
        yield from zip(row[step::step], row[step + 1 :: step], row[step + 2 :: step])
        above = row


path, *names = sys.argv[1:]
colours = list(pixels(path))
for name in names:
    matches, fewest = THINGS[name]
    count = sum(matches(*colour) for colour in colours)
    print(f"{path}: {count} pixels of {name}")
    if count < fewest:
        sys.exit(f"that is fewer than {fewest}")
