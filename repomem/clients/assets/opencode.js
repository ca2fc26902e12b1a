// Written by `repomem setup`. Pushes team memory into OpenCode, and does nothing without repomem.
import { execFile } from "node:child_process"

const FILE_TOOLS = ["read", "edit", "write", "patch", "apply_patch"]

export const Repomem = async ({ directory }) => {
  const hook = (event, payload) =>
    new Promise((resolve) => {
      const command = ["hook", event, "--agent", "opencode"]
      const child = execFile("repomem", command, { cwd: directory, timeout: 10000 }, (error, text) =>
        resolve(error ? "" : text.trim()),
      )
      child.stdin?.on("error", () => {})
      child.stdin?.end(JSON.stringify({ cwd: directory, ...payload }))
    })
  const briefings = new Map()

  return {
    // The system prompt is built anew for every request, so the briefing is kept and added to each.
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      if (!briefings.has(sessionID)) briefings.set(sessionID, hook("session-start", { sessionID }))
      const briefing = await briefings.get(sessionID)
      if (briefing) output.system.push(briefing)
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      briefings.delete(sessionID)
      await hook("pre-compact", { sessionID })
    },
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const context = FILE_TOOLS.includes(tool) && (await hook("file", { sessionID, args }))
      if (context) output.output += `\n\n${context}`
    },
  }
}
