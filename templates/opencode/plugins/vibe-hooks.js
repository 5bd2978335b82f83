// Written by `vibe-hooks install --agent opencode`. It passes opencode's events to
// `vibe-hooks hook opencode`, and does nothing for someone who lacks vibe-hooks.
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const SESSION_EVENTS = ["session.created", "session.idle", "session.compacted"];
const TOOLS = /^(bash|edit|multiedit|write|apply_patch|patch|read|grep|glob)$/;
const READING = /^(read|grep|glob)$/;

// The copy that `install` ran from, or else the one on PATH.
function command(cwd) {
  const asked = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
  const gitDir = spawnSync("git", asked, { cwd, encoding: "utf8" }).stdout?.trim();
  const launcher = `${gitDir}/vibe-hooks/bin/vibe-hooks`;
  const works = gitDir && process.platform !== "win32" && existsSync(launcher);
  return works ? launcher : "vibe-hooks";
}

export const VibeHooks = async ({ directory: cwd }) => {
  const program = command(cwd);
  const parents = new Map(); // of subagents' sessions
  const waiting = new Map(); // replies to events that carry nothing to the model

  function ask(hook, input, output) {
    const parent = parents.get(input.sessionID ?? input.properties?.sessionID);
    return new Promise((resolve) => {
      const child = execFile(program, ["hook", "opencode"], { cwd, timeout: 30000 }, (error, out) =>
        resolve(error ? "" : out),
      );
      child.stdin?.on("error", () => {}).end(JSON.stringify({ hook, input, output, cwd, parent }));
    })
      .then(JSON.parse)
      .catch(() => ({}));
  }

  async function toTell(hook, input, output) {
    const earlier = waiting.get(input.sessionID) ?? [];
    waiting.delete(input.sessionID);
    const replies = [...(await Promise.all(earlier)), await ask(hook, input, output)];
    return replies.flatMap((reply) => reply.text ?? []).join("\n\n");
  }

  return {
    event: async ({ event }) => {
      if (!SESSION_EVENTS.includes(event.type)) return;
      const { sessionID, info } = event.properties;
      if (info?.parentID) parents.set(sessionID, info.parentID);
      const reply = ask("event", event);
      waiting.set(sessionID, [...(waiting.get(sessionID) ?? []), reply]);
      await reply;
    },
    "chat.message": async (input, output) => {
      const text = await toTell("chat.message", input, output);
      const last = output.parts.at(-1);
      if (!text || !last?.id) return;
      const { id, sessionID, messageID } = last;
      output.parts.push({ id: `${id}v`, sessionID, messageID, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async (input, output) => {
      const reply = TOOLS.test(input.tool) ? await ask("tool.execute.before", input, output) : {};
      if (reply.refuses) throw new Error(reply.text);
    },
    "tool.execute.after": async (input, output) => {
      if (!TOOLS.test(input.tool) || READING.test(input.tool)) return;
      const text = await toTell("tool.execute.after", input, output);
      if (text) output.output += `\n\n${text}`;
    },
    "experimental.session.compacting": async (input) => {
      await ask("experimental.session.compacting", input);
    },
  };
};
