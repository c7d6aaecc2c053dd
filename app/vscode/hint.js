// Shows the server's offer beside the paste, and enables the key bindings while there is one.
const vscode = require("vscode");

const KEY = process.platform === "darwin" ? "⌥↩" : "Alt+Enter";

function showHints() {
  const style = vscode.window.createTextEditorDecorationType({
    after: {
      margin: "0 0 0 3ch",
      color: new vscode.ThemeColor("editorInlayHint.foreground"),
      backgroundColor: new vscode.ThemeColor("editorInlayHint.background"),
    },
  });
  // Visible even if the hint is scrolled out of view.
  const button = vscode.window.createStatusBarItem(vscode.StatusBarAlignment.Left);
  Object.assign(button, { text: `$(wand) Adapt paste (${KEY})`, command: "adaptivepaste.accept" });
  const updateHints = () => {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(style, getOffers(editor).map((offer) => createHint(editor.document, offer)));
    }
    const active = vscode.window.activeTextEditor;
    const [offer] = active ? getOffers(active) : [];
    vscode.commands.executeCommand("setContext", "adaptivepaste.offered", offer !== undefined);
    button.tooltip = offer?.message;
    if (offer) button.show();
    else button.hide();
  };
  return vscode.Disposable.from(
    style,
    button,
    vscode.languages.onDidChangeDiagnostics(updateHints),
    vscode.window.onDidChangeActiveTextEditor(updateHints),
    vscode.window.onDidChangeVisibleTextEditors(updateHints),
  );
}

function getOffers(editor) {
  return vscode.languages.getDiagnostics(editor.document.uri).filter(({ source }) => source === "AdaptivePaste");
}

/** Decorates the paste's last line, which is next to the cursor and therefore visible. */
function createHint(document, offer) {
  const { end } = document.lineAt(document.validatePosition(offer.range.end)).range;
  return {
    range: new vscode.Range(end, end),
    renderOptions: { after: { contentText: offer.message.replace(/^Adapt paste/, KEY) } },
  };
}

module.exports = { showHints };
