#!/usr/bin/env python3
"""Draws the icon, a lit ball of bricks, into window.png and idmtr.ico beside this file."""
import math
import pathlib
import struct
import zlib

RADIUS = 0.96
ROW_HEIGHT = 0.56
BRICK_LENGTH = 0.95
MORTAR = 0.04
BEVEL = 0.07
LIGHT = (-0.48, -0.58, 0.66)
BRICK_COLOR = (250, 150, 60)
MORTAR_COLOR = (44, 32, 34)
SAMPLES = 4


def edge(place, period):
    """The distance to the nearest joint, and the side that it lies on."""
    within = place % period
    return (within, -1) if within < period / 2 else (period - within, 1)


def shade(x, y):
    """The colour at a point of the ball, or None outside it."""
    x, y = x / RADIUS, y / RADIUS
    if x * x + y * y >= 1:
        return None
    z = math.sqrt(1 - x * x - y * y)
    latitude = math.asin(y) + ROW_HEIGHT / 2
    longitude = math.atan2(x, z) + (latitude // ROW_HEIGHT + 1) * BRICK_LENGTH / 2
    across, side_x = edge(longitude, BRICK_LENGTH)
    down, side_y = edge(latitude, ROW_HEIGHT)
    if min(across, down) < MORTAR:
        return MORTAR_COLOR
    x += 0.5 * side_x * max(0, 1 - (across - MORTAR) / BEVEL)
    y += 0.5 * side_y * max(0, 1 - (down - MORTAR) / BEVEL)
    facing = max(0, (x * LIGHT[0] + y * LIGHT[1] + z * LIGHT[2]) / math.hypot(x, y, z))
    return [min(255, c * (0.34 + 0.7 * facing) + 70 * facing**24) for c in BRICK_COLOR]


def pixel(column, row, side):
    steps = [(step + 0.5) / SAMPLES for step in range(SAMPLES)]
    points = [((column + u) / side, (row + v) / side) for u in steps for v in steps]
    colors = [color for x, y in points if (color := shade(2 * x - 1, 2 * y - 1))]
    if not colors:
        return bytes(4)
    mean = [round(sum(channel) / len(colors)) for channel in zip(*colors)]
    return bytes(mean + [255 * len(colors) // len(points)])


def png(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = [b"\0" + b"".join(pixel(x, y, side) for x in range(side)) for y in range(side)]
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    data = b"IDAT" + zlib.compress(b"".join(rows), 9)
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(data) + chunk(b"IEND")


def ico(images):
    listing = struct.pack("<HHH", 0, 1, len(images))
    offset = len(listing) + 16 * len(images)
    for side, image in images.items():
        listing += struct.pack("<BBBBHHII", side, side, 0, 0, 1, 32, len(image), offset)
        offset += len(image)
    return listing + b"".join(images.values())


images = {side: png(side) for side in (16, 24, 32, 48, 64, 128)}
folder = pathlib.Path(__file__).parent
(folder / "window.png").write_bytes(images[64])
(folder / "idmtr.ico").write_bytes(ico(images))
