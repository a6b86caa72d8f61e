// A network of the test's own, so that nothing listens on the machine's real interfaces.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

/** The one address beyond loopback that the namespace has. */
export const ADDRESS = "192.0.2.1";

const UNSHARE = ["--map-root-user", "--net"];
const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin:/sbin`, IN_NAMESPACE: "1" };

function makeInterfaces() {
  assert.deepEqual(networkInterfaces(), {}, "this is not a new namespace");
  const input = `link set lo up
    link add name eth0 type veth peer name eth1
    address add ${ADDRESS}/24 dev eth0
    link set eth0 up
    link set eth1 up\n`;
  execFileSync("ip", ["-batch", "-"], { input, env });
}

/**
 * Runs the test file again in a new network namespace, and returns only there. If the system does
 * not allow one, it returns at once, with options that skip a test.
 */
export function enterNamespace() {
  if (process.env.IN_NAMESPACE) {
    makeInterfaces();
    return {};
  }
  if (
    spawnSync("unshare", [...UNSHARE, "ip", "link", "add", "type", "veth"], { env }).status !== 0
  ) {
    return { skip: "a network namespace cannot be made here" };
  }
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync("unshare", [...UNSHARE, ...again], { env, stdio: "inherit" }).status ?? 1);
}
