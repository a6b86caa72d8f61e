// A reporter for Node's test runner. It prints one line for each test in the form that cmocka's
// TAP output has, so that run-tests.mjs reads both alike, and the cause of each failure.
import { inspect } from "node:util";

/** @param {AsyncIterable<{type: string, data: any}>} events */
export default async function* report(events) {
  let count = 0;
  for await (const { type, data } of events) {
    const error = data?.details?.error;
    if (type === "test:pass" && data.details.type !== "suite") {
      yield `\nok ${++count} - ${data.name}${data.skip || data.todo ? " # SKIP" : ""}\n`;
    } else if (type === "test:fail" && error?.failureType !== "subtestsFailed") {
      yield `\nnot ok ${++count} - ${data.name}\n${inspect(error?.cause ?? error, { depth: 6 })}\n`;
    } else if (type === "test:diagnostic" && /^(Error|Warning)/.test(data.message)) {
      yield `${data.message}\n`;
    }
  }
  yield `1..${count}\n`;
}
