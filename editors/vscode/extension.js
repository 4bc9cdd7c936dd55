// Starts `idmtr lsp` and tells it where the cursor is. All logic is in the server.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

function cursor(editor) {
  return {
    textDocument: { uri: client.code2ProtocolConverter.asUri(editor.document.uri) },
    position: client.code2ProtocolConverter.asPosition(editor.selection.active),
  };
}

exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration("idmtr").get("path");
  const documentSelector = ["mtr", "idgui", "arb"].map((language) => ({ scheme: "file", language }));
  // Other GLSL is left to other extensions.
  documentSelector.push({ scheme: "file", pattern: "**/glprogs/**/*.{vs,fs,gs,glsl}" });
  client = new LanguageClient("idmtr", { command, args: ["lsp"] }, { documentSelector });
  const notRunning = `idmtr could not be started as "${command}". Put it on the PATH, or set idmtr.path.`;
  // These come first, so that the button says what is wrong if the server does not start.
  context.subscriptions.push(
    vscode.commands.registerTextEditorCommand("idmtr.previewAtCursor", (editor) => {
      if (!client.isRunning()) return void vscode.window.showErrorMessage(notRunning);
      const { textDocument, position } = cursor(editor);
      vscode.commands.executeCommand("idmtr.preview", textDocument.uri, position);
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      const isFollowed = client.isRunning() && textEditor.document.languageId === "mtr";
      if (isFollowed) client.sendNotification("idmtr/cursor", cursor(textEditor));
    }),
  );
  await client.start().catch(() => void vscode.window.showErrorMessage(notRunning));
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
