"""Makes the font that stands in for a game's: stand_in.dat and textures/studio/font.jpg.

Run it from the repository's root, with the path of DejaVuSansCondensed-Bold.ttf. It needs Pillow.
"""

import struct
import sys

from PIL import Image, ImageDraw, ImageFont

POINTS, SIDE, GAP = 48, 512, 4
# The game's fonts are narrower than DejaVu, and text that wraps is lost.
PIXELS = 42

font = ImageFont.truetype(sys.argv[1], PIXELS)
page = Image.new("L", (SIDE, SIDE))
pen = ImageDraw.Draw(page)
boxes = {code: font.getbbox(chr(code), anchor="ls") for code in [*range(32, 127), *range(160, 256)]}
records = [bytes(80)] * 256
x, y, row = GAP, GAP, 0
for code, (left, top, right, bottom) in sorted(boxes.items(), key=lambda it: it[1][1] - it[1][3]):
    # A glyph's quad starts at the pen, and has a texel to spare for filtering.
    left = min(left, 0)
    width, height = right - left + 1, bottom - top + 2
    if x + width + GAP > SIDE:
        x, y, row = GAP, y + row + GAP, 0
    row = max(row, height)
    assert y + height <= SIDE
    pen.text((x - left, y + 1 - top), chr(code), fill=255, font=font, anchor="ls")
    st = [value / SIDE for value in (x, y, x + width, y + height)]
    advance = round(font.getlength(chr(code)))
    size = (0, 0) if chr(code).isspace() else (width, height)
    records[code] = struct.pack("<7i4fi32s", bottom - top, 1 - top, 0, 0, advance, *size, *st, 0, b"fonts/font")
    x += width + GAP - 2

with open("fonts/stand_in.dat", "wb") as file:
    file.write(b"".join(records) + struct.pack("<f64x", 48 / POINTS))
page.convert("RGB").save("textures/studio/font.jpg", quality=93, optimize=True)
