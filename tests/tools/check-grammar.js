// Runs the extension's grammars over the gallery, in the engine that VS Code uses.
const assert = require("assert");
const fs = require("fs");
const path = require("path");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const root = path.join(__dirname, "../..");
const read = (...parts) => fs.readFileSync(path.join(root, ...parts), "utf8");
const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async (scope) => JSON.parse(read("editors/vscode", `${scope.split(".")[1]}.tmLanguage.json`)),
});

async function check(language, folder, extension, expected) {
  const grammar = await registry.loadGrammar(`source.${language}`);
  const seen = new Set();
  for (const file of fs.readdirSync(path.join(root, folder)).filter((name) => name.endsWith(extension))) {
    let stack = textmate.INITIAL;
    for (const line of read(folder, file).split("\n")) {
      const { tokens, ruleStack } = grammar.tokenizeLine(line, stack);
      tokens.forEach((token) => seen.add(`${line.slice(token.startIndex, token.endIndex)} ${token.scopes.at(-1)}`));
      stack = ruleStack;
    }
    assert.equal(stack.depth, 1, `${file} ends inside a block`);
  }
  expected.forEach((token) => assert(seen.has(`${token}.${language}`), token));
}

check("mtr", "materials", ".mtr", [
  "gallery/lava entity.name.type",
  "table storage.type",
  "diffusemap keyword.control",
  "heightmap entity.name.function",
  "textures/gallery/panel_d string.unquoted.path",
  "time variable.language",
  "gl_dst_alpha support.constant",
  "0.5 constant.numeric",
]).then(() => check("arb", "glprogs", ".vfp", ["TEMP storage.type", "DP3 entity.name.function", "2D support.constant"]));
