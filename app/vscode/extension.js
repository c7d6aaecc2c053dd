// Starts the language server and reports cursor moves and pastes to it.
const vscode = require("vscode");
const { LanguageClient, RevealOutputChannelOn } = require("vscode-languageclient/node");
const { applyEdit } = require("./edits");
const { showHints } = require("./hint");

// Excludes the read-only views of a file, such as its last commit.
const SELECTOR = ["file", "untitled", "vscode-notebook-cell"].map((scheme) => ({ language: "python", scheme }));
const RESTART_SETTINGS = ["adaptivepaste", "editor.pasteAs.enabled"];

/** @type {LanguageClient | undefined} */
let client;
let restartQueue = Promise.resolve();

function activate(context) {
  const restartClient = () => (restartQueue = restartQueue.then(deactivate).then(() => startClient(context)));
  context.subscriptions.push(
    showHints(),
    vscode.window.onDidChangeTextEditorSelection(reportCursor),
    vscode.window.onDidChangeActiveTextEditor(reportCursor),
    vscode.window.onDidChangeWindowState(reportCursor),
    vscode.languages.registerDocumentPasteEditProvider(
      SELECTOR,
      { provideDocumentPasteEdits: announcePaste },
      { providedPasteEditKinds: [vscode.DocumentDropOrPasteEditKind.Text], pasteMimeTypes: ["text/plain"] },
    ),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (RESTART_SETTINGS.some((setting) => change.affectsConfiguration(setting))) restartClient();
    }),
  );
  return restartClient();
}

async function deactivate() {
  const previous = client;
  client = undefined;
  await previous?.dispose().catch(() => {}); // Rejects if the client never started.
}

async function startClient(context) {
  const settings = vscode.workspace.getConfiguration();
  const [command, ...args] = settings.get("adaptivepaste.command");
  client = new LanguageClient(
    "adaptivepaste",
    "AdaptivePaste",
    // Not the workspace directory, where Windows and `python -m` would look for the program first.
    { command, args, options: { cwd: context.extensionPath } },
    {
      documentSelector: SELECTOR,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationOptions: {
        announcesPastes: settings.get("editor.pasteAs.enabled") && !settings.get("adaptivepaste.recognisePastes"),
      },
      middleware: {
        // The client registers the server's commands. From a key binding or the palette they have no arguments.
        executeCommand: (name, commandArgs, next) =>
          next(name, commandArgs.length ? commandArgs : [vscode.window.activeTextEditor?.document.uri.toString() ?? ""]),
        workspace: { handleApplyEdit: applyEdit },
      },
    },
  );
  await client.start().then(reportCursor, () => showStartError(command));
}

function showStartError(command) {
  vscode.window
    .showErrorMessage(`AdaptivePaste could not run "${command}". Install it or set its path.`, "Open Setting")
    .then((open) => open && vscode.commands.executeCommand("workbench.action.openSettings", "adaptivepaste.command"));
}

function sendNotification(method, document, fields) {
  if (client?.isRunning() && vscode.languages.match(SELECTOR, document)) {
    client.sendNotification(method, { textDocument: { uri: document.uri.toString() }, ...fields });
  }
}

function reportCursor() {
  const editor = vscode.window.activeTextEditor;
  if (editor && vscode.window.state.focused) {
    const { line, character } = editor.selection.start;
    sendNotification("adaptivepaste/cursor", editor.document, { position: { line, character } });
  }
}

/** Returns no edit and does not wait, so the paste is neither changed nor delayed. */
function announcePaste(document, ranges) {
  if (ranges.length === 1) sendNotification("adaptivepaste/willPaste", document);
}

module.exports = { activate, deactivate };
