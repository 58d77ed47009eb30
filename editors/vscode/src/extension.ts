// Starts `rebuke lsp`, and starts it afresh when the path of the program is changed.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const SETTING = "rebuke.path";

let client: LanguageClient | undefined;
/** The latest start, which the next one waits for. */
let starting = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const restart = async (): Promise<void> => {
    await stop();
    const command = workspace.getConfiguration().get<string>(SETTING)?.trim() || "rebuke";
    // Windows looks for a program in the current folder first, so that is not the user's project.
    const options = { cwd: homedir() };
    try {
      await promisify(execFile)(command, ["--version"], { ...options, timeout: 10_000 });
    } catch {
      void offerSetting(command);
      return;
    }
    client = new LanguageClient(
      "rebuke",
      "Rebuke",
      { command, args: ["lsp"], options },
      {
        documentSelector: ["file", "untitled"].map((scheme) => ({ language: "turn", scheme })),
      },
    );
    await client.start();
  };
  const queue = (): void => {
    starting = starting.then(restart).catch(console.error);
  };
  const onChange = workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration(SETTING)) queue();
  });
  context.subscriptions.push(onChange);
  queue();
}

export function deactivate(): Promise<void> {
  return starting.then(stop);
}

async function stop(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

async function offerSetting(command: string): Promise<void> {
  const message = `Cannot run "${command}", so mistakes will not be shown. Install rebuke, or say where it is.`;
  if (await window.showErrorMessage(message, "Set its path")) {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}
