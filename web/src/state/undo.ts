// Taking back this tab's own edits.
import { ErrorCode } from "@livelink/client";
import { messageOf } from "../lib/text";
import { author, client } from "./connection";
import { refreshStacks } from "./history";
import { hasCode, notify, reportRead } from "./notices";
import { replaying } from "./timeline";

/** The conflict that the last undo met. Meeting it again means that the user wants to go past. */
let shown: string | null = null;

export async function takeBack(verb: "undo" | "redo"): Promise<void> {
  const before = shown;
  shown = null;
  try {
    await client.call(`scene.${verb}`, { author });
  } catch (error) {
    const cause = messageOf(error).replace(/^cannot \w+: | at revision \d+/g, "");
    if (hasCode(error, ErrorCode.invalidParams)) {
      notify("info", `Nothing to ${verb}`);
    } else if (verb === "redo" || replaying.peek() || !hasCode(error, ErrorCode.conflict)) {
      notify("error", `Could not ${verb}: ${cause}`);
    } else if (cause === before) {
      await client.call("scene.skipUndo", { author });
      refreshStacks().catch(reportRead);
      notify("info", "Left that edit as it is");
    } else {
      shown = cause;
      notify("error", `Could not undo: ${cause}. Undo again to pass over this edit.`);
    }
  }
}
