!!ARBfp1.0
PARAM color = program.local[0];

MOV result.color, color;
END
