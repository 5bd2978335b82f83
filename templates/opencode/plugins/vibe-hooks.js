// Written by `vibe-hooks install --agent opencode`. It passes the events of opencode 1 or 2 to
// `vibe-hooks hook opencode`, and does nothing for someone who lacks vibe-hooks.
import { execFile, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const CHANGING = /^(bash|shell|edit|multiedit|write|apply_patch|patch)$/;
const READING = /^(read|grep|glob)$/;
const TIMEOUT_MS = 30000;
const TOAST_MS = 30000;

// The copy that `install` ran from, or else the one on PATH.
function findCommand(cwd) {
  const asked = ["rev-parse", "--path-format=absolute", "--git-common-dir"];
  const gitDir = spawnSync("git", asked, { cwd, encoding: "utf8" }).stdout?.trim();
  const launcher = `${gitDir}/vibe-hooks/bin/vibe-hooks`;
  if (!gitDir || !existsSync(launcher)) return ["vibe-hooks"];
  // The launcher is a shell script, and on Windows only git knows where a shell is.
  if (process.platform === "win32") return ["git", "-c", "alias.vibe-sh=!sh", "vibe-sh", launcher];
  return [launcher];
}

// Returns a function that sends one event. Its reply is `{text, refuses, notice}`, or empty.
function connect(cwd) {
  const [program, ...words] = findCommand(cwd);
  return (event) =>
    new Promise((resolve) => {
      const options = { cwd, timeout: TIMEOUT_MS, windowsHide: true };
      const child = execFile(program, [...words, "hook", "opencode"], options, (_error, out) =>
        resolve(out),
      );
      child.stdin?.on("error", () => {}).end(JSON.stringify({ ...event, cwd }));
    })
      .then(JSON.parse)
      .catch(() => ({}));
}

// opencode 1.
async function server({ directory, client }) {
  const send = connect(directory);
  const parents = new Map(); // of subagents' sessions
  const waiting = new Map(); // replies to events that carry nothing to the model

  async function ask(hook, input, output) {
    const parent = parents.get(input.sessionID ?? input.properties?.sessionID);
    const reply = await send({ hook, input, output, parent });
    if (reply.notice) {
      const body = { message: reply.notice, variant: "warning", duration: TOAST_MS };
      await client.tui.showToast({ body }).catch(() => {});
    }
    return reply;
  }

  async function textForModel(hook, input, output) {
    const earlier = waiting.get(input.sessionID) ?? [];
    waiting.delete(input.sessionID);
    const replies = [...(await Promise.all(earlier)), await ask(hook, input, output)];
    const texts = replies.map((reply) => reply.text);
    return texts.filter(Boolean).join("\n\n");
  }

  return {
    event: async ({ event }) => {
      if (!["session.created", "session.idle", "session.compacted"].includes(event.type)) return;
      const { sessionID, info } = event.properties;
      if (info?.parentID) parents.set(sessionID, info.parentID);
      const reply = ask("event", event);
      waiting.set(sessionID, [...(waiting.get(sessionID) ?? []), reply]);
      await reply;
    },
    "chat.message": async (input, output) => {
      const text = await textForModel("chat.message", input, output);
      const last = output.parts.at(-1);
      if (!text || !last?.id) return;
      const { id, sessionID, messageID } = last;
      output.parts.push({ id: `${id}v`, sessionID, messageID, type: "text", text, synthetic: true });
    },
    "tool.execute.before": async (input, output) => {
      if (!CHANGING.test(input.tool) && !READING.test(input.tool)) return;
      const reply = await ask("tool.execute.before", input, output);
      if (reply.refuses) throw new Error(reply.text);
    },
    "tool.execute.after": async (input, output) => {
      if (!CHANGING.test(input.tool)) return;
      const text = await textForModel("tool.execute.after", input, output);
      if (text) output.output += `\n\n${text}`;
    },
    "experimental.session.compacting": async (input) => {
      await ask("experimental.session.compacting", input);
    },
  };
}

// opencode 2. Its events are sent under the names that opencode 1 has for them.
async function setup(context) {
  if (!context.tool?.hook) return; // opencode 1 calls this too, with less
  const { session, tool } = context;
  const send = connect(context.location.directory);
  const parents = new Map(); // of every session seen; undefined for a main one
  const noticesAtStop = new Map();

  async function ask(hook, input, output) {
    const { sessionID } = input;
    if (!parents.has(sessionID)) {
      parents.set(sessionID, (await session.get({ sessionID }).catch(() => {}))?.parentID);
    }
    return send({ hook, input, output, parent: parents.get(sessionID) });
  }

  // The model reads `text`, and the person sees `description`. Neither starts a turn.
  async function post(sessionID, text, description) {
    if (!text) return;
    await session.synthetic({ sessionID, text, description, resume: false }).catch(() => {});
  }

  async function showNotice(sessionID, notice) {
    if (!notice) return;
    const shownIn = parents.get(sessionID) ?? sessionID;
    await post(shownIn, "vibe-hooks: the user was shown a notice.", notice);
  }

  async function pass(hook, sessionID, output) {
    const reply = await ask(hook, { sessionID }, output);
    await post(sessionID, reply.text);
    await showNotice(sessionID, reply.notice);
  }

  await session.hook("prompt", async ({ sessionID, prompt }) => {
    if (!parents.has(sessionID)) await pass("session.created", sessionID);
    await pass("chat.message", sessionID, { parts: [{ text: prompt.text }] });
  });
  await session.hook("compaction", async ({ sessionID }) => {
    await ask("experimental.session.compacting", { sessionID });
  });
  await session.hook("experimental.idle", async ({ sessionID }) => {
    const reply = await ask("session.idle", { sessionID });
    await post(sessionID, reply.text);
    noticesAtStop.set(sessionID, reply.notice); // posted now, it would keep the agent working
  });
  await tool.hook("execute.before", async (call) => {
    if (!CHANGING.test(call.tool) && !READING.test(call.tool)) return;
    const input = { tool: call.tool, sessionID: call.sessionID, args: call.input };
    const reply = await ask("tool.execute.before", input);
    if (reply.refuses) throw new Error(reply.text);
  });
  await tool.hook("execute.after", async (call) => {
    if (!CHANGING.test(call.tool) || call.status !== "completed") return;
    const { content, metadata, output } = call.result;
    const input = { tool: call.tool, sessionID: call.sessionID, args: call.input };
    const reply = await ask("tool.execute.after", input, { output: output?.output, metadata });
    if (reply.text && Array.isArray(content)) {
      call.result = { ...call.result, content: [...content, { type: "text", text: reply.text }] };
    }
    await showNotice(call.sessionID, reply.notice);
  });

  const stopper = new AbortController();
  async function listen() {
    for await (const { type, data } of context.event.subscribe({ signal: stopper.signal })) {
      if (!parents.has(data?.sessionID)) continue;
      if (type === "session.compaction.ended") await pass("session.compacted", data.sessionID);
      if (type === "session.execution.succeeded") {
        await showNotice(data.sessionID, noticesAtStop.get(data.sessionID));
        noticesAtStop.delete(data.sessionID);
      }
    }
  }
  listen().catch(() => {});
  return () => stopper.abort();
}

export default { id: "vibe-hooks", server, setup };
