!!ARBfp1.0
# A blend light or fog: a projected image, times a second one, times a colour.

PARAM color = program.local[0];

TEMP first, second;

TXP first, fragment.texcoord[0], texture[0], 2D;
TEX second, fragment.texcoord[1], texture[1], 2D;
MUL first, first, second;
MUL result.color, first, color;
END
