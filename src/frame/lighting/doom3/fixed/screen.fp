!!ARBfp1.0
# The pixel of a picture that lies in this pixel's place.

PARAM inverseSize = program.local[0];

TEMP place;

MUL place, fragment.position, inverseSize;
TEX result.color, place, texture[0], 2D;
END
