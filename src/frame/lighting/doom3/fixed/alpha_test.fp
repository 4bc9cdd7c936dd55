!!ARBfp1.0
# Black with the image's alpha, where that is within bounds and the point is before the clip plane.
# One of the two units is always white.

PARAM stageColor = program.local[0];
# The least and the greatest alpha that pass, times 255.
PARAM bounds     = program.local[1];

TEMP flat, cube, alpha, margins;

TXP flat, fragment.texcoord[0], texture[0], 2D;
TEX cube, fragment.texcoord[0], texture[1], CUBE;
MUL alpha.w, flat, cube;
MUL alpha.w, alpha, stageColor;
MOV result.color.w, alpha;

# The MAX keeps a compiler from fusing the product into the subtractions, which would move the
# rounding that the engine's test depends on.
MUL alpha.x, alpha.w, 255;
MAX alpha.x, alpha.x, 0;
SUB margins.x, alpha.x, bounds.x;
SUB margins.y, bounds.y, alpha.x;
MOV margins.z, fragment.texcoord[1].x;
KIL margins.xyzz;
END
