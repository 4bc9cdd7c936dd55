//Maya ASCII 6.0 scene
requires maya "6.0";
createNode transform -n "triangle";
createNode mesh -n "triangleShape" -p "triangle";
	setAttr -k off ".v";
	setAttr -s 3 ".uvst[0].uvsp[0:2]" -type "float2" 0 0 1 0 0 1;
	setAttr -s 3 ".vt[0:2]" 0 0 0 8 0 0 0 8 0;
	setAttr -s 3 ".ed[0:2]" 0 1 0 1 2 0 0 2 0;
	setAttr -s 3 ".n[0:2]" -type "float3" 0 0 1 0 0 1 0 0 1;
	setAttr ".fc[0]" -type "polyFaces"
		f 3 0 1 -3
		mu 0 3 0 1 2;
createNode shadingEngine -n "group";
createNode lambert -n "shader";
createNode file -n "picture";
	setAttr ".ftn" -type "string" "C:/doom3/base/red.tga";
connectAttr "picture.oc" "shader.c";
connectAttr "shader.oc" "group.ss";
connectAttr "triangleShape.iog" "group.dsm" -na;
