// Starts `idmtr lsp` and tells it where the cursor is. All logic is in the server.
const { execFile } = require("node:child_process");
const { promisify } = require("node:util");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const PATH_SETTING = "idmtr.path";

let client;

function program() {
  return vscode.workspace.getConfiguration().get(PATH_SETTING);
}

function cursor(editor) {
  return {
    textDocument: { uri: client.code2ProtocolConverter.asUri(editor.document.uri) },
    position: client.code2ProtocolConverter.asPosition(editor.selection.active),
  };
}

// An error with a button stays until it is closed; one without goes after a few seconds.
async function reportNotRunning() {
  const message = `idmtr could not be started as "${program()}". Put it on the PATH, or set ${PATH_SETTING}.`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    // In a remote window, the local settings do not list it.
    const page = vscode.env.remoteName ? "openRemoteSettings" : "openSettings";
    vscode.commands.executeCommand(`workbench.action.${page}`, { query: PATH_SETTING });
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function restart() {
  const command = program();
  const documentSelector = ["mtr", "idgui", "arb"].map((language) => ({ scheme: "file", language }));
  // Other GLSL is left to other extensions.
  documentSelector.push({ scheme: "file", pattern: "**/glprogs/**/*.{vs,fs,gs,glsl}" });
  documentSelector.push({ scheme: "file", pattern: "**/*.{glslvp,glslfp}" });
  try {
    await stop();
    // For a missing program the client would add an error of its own, which gives no reason.
    await promisify(execFile)(command, ["--version"]);
    client = new LanguageClient("idmtr", { command, args: ["lsp"] }, { documentSelector });
    await client.start();
  } catch {
    reportNotRunning();
  }
}

exports.activate = (context) => {
  let starting = restart();
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand("idmtr.previewAtCursor", (editor) => {
      if (!client?.isRunning()) return void reportNotRunning();
      const { textDocument, position } = cursor(editor);
      vscode.commands.executeCommand("idmtr.preview", textDocument.uri, position);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      const isFollowed = client?.isRunning() && textEditor.document.languageId === "mtr";
      if (isFollowed) client.sendNotification("idmtr/cursor", cursor(textEditor));
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) starting = starting.then(restart);
      return starting;
    }),
  );
  return starting;
};

exports.deactivate = stop;
