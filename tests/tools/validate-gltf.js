// Fails if Khronos's validator finds an error in any of the files that are named.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

for (const file of process.argv.slice(2)) {
  const read = (name) => new Uint8Array(fs.readFileSync(path.resolve(path.dirname(file), name)));
  validator.validateBytes(read(file), { externalResourceFunction: async (uri) => read(uri) }).then(({ issues }) => {
    if (issues.numErrors > 0) {
      console.error(file, issues.messages.filter((message) => message.severity === 0).slice(0, 3));
      process.exitCode = 1;
    }
  });
}
