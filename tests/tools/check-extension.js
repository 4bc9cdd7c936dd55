// Starts the extension against stand-ins for VS Code and its language client.
// The argument is the idmtr program.
const assert = require("assert");
const Module = require("module");
const path = require("path");

const program = process.argv[2];
let setting = path.join(__dirname, "no such program");
let onConfigurationChange;
const errors = [];
const commands = [];
const clients = [];

const vscode = {
  env: {},
  commands: {
    registerTextEditorCommand() {},
    executeCommand: (...command) => commands.push(command),
  },
  window: {
    onDidChangeTextEditorSelection() {},
    async showErrorMessage(message, button) {
      errors.push(message);
      return button;
    },
  },
  workspace: {
    getConfiguration: () => ({ get: () => setting }),
    onDidChangeConfiguration: (listener) => (onConfigurationChange = listener),
  },
};

class LanguageClient {
  constructor(name, { command }) {
    this.command = command;
    clients.push(this);
  }
  async start() {
    this.running = true;
  }
  async stop() {
    this.running = false;
  }
  isRunning() {
    return this.running;
  }
}

const standIns = { vscode, "vscode-languageclient/node": { LanguageClient } };
const load = Module._load;
Module._load = (name, ...rest) => standIns[name] ?? load(name, ...rest);
const extension = require("../../editors/vscode/extension.js");

const change = (key) => onConfigurationChange({ affectsConfiguration: (asked) => asked === key });
const running = () => clients.filter((client) => client.running).map((client) => client.command);

async function main() {
  await extension.activate({ subscriptions: [] });
  await new Promise(setImmediate);
  assert.equal(errors.length, 1);
  assert(errors[0].includes(setting), errors[0]);
  assert.deepEqual(commands, [["workbench.action.openSettings", { query: "idmtr.path" }]]);
  assert.deepEqual(clients, []);

  setting = program;
  await change("editor.fontSize");
  assert.deepEqual(running(), []);
  // Changes in quick succession leave one server.
  await Promise.all([change("idmtr.path"), change("idmtr.path")]);
  assert.deepEqual(running(), [program]);
  assert.equal(errors.length, 1);

  await extension.deactivate();
  assert.deepEqual(running(), []);
}

main();
