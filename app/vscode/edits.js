// Applies the server's edits when they contain tab stops.
const vscode = require("vscode");

/**
 * The client library's own conversion lets VS Code reindent snippets, which changes multi-line strings.
 * @param {import("vscode-languageclient").ApplyWorkspaceEditParams} params
 * @param {Function} next The library's handler, for edits without tab stops.
 */
async function applyEdit(params, next) {
  const [{ textDocument, edits }] = params.edit.documentChanges;
  if (!edits.some((edit) => edit.snippet)) return next(params);

  const document = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === textDocument.uri);
  if (document?.version !== textDocument.version) return { applied: false };
  const workspaceEdit = new vscode.WorkspaceEdit();
  workspaceEdit.set(document.uri, edits.map(convertEdit));
  return { applied: await vscode.workspace.applyEdit(workspaceEdit) };
}

function convertEdit({ range: { start, end }, snippet, newText }) {
  const range = new vscode.Range(start.line, start.character, end.line, end.character);
  const text = snippet ? new vscode.SnippetString(snippet.value) : new vscode.SnippetString().appendText(newText);
  return Object.assign(new vscode.SnippetTextEdit(range, text), { keepWhitespace: true });
}

module.exports = { applyEdit };
