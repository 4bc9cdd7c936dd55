!!ARBfp1.0
# The image times the stage's colour and the tint. One of the two units is always white.

PARAM stageColor = program.local[0];

TEMP flat, cube, color;

TXP flat, fragment.texcoord[0], texture[0], 2D;
TEX cube, fragment.texcoord[0], texture[1], CUBE;
MUL color, flat, cube;
MUL color, color, stageColor;
MUL result.color, color, fragment.color;
END
