// Tokens and certificates for tests.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { makeProject } from "./project.mjs";

/** With characters that must be encoded in a link or a subprotocol. */
export const TOKEN = "edit/0123456789+(abc)=%;,";
export const READ_TOKEN = "read-0123456789-abcdef";
export const TOKENS = { LIVELINK_TOKEN: TOKEN, LIVELINK_READ_TOKEN: READ_TOKEN };

export const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** The files of an authority, and of a certificate and key that it has issued for `names`. */
export function issueCertificate(names = "IP:127.0.0.1", kind = "ec") {
  const cwd = makeProject();
  const curve = "-newkey ec -pkeyopt ec_paramgen_curve:P-256";
  for (const command of [
    `req -x509 ${curve} -nodes -keyout ca.key -out ca -subj /CN=authority`,
    `req -x509 ${kind === "ec" ? curve : "-newkey rsa:2048"} -nodes -keyout key -out cert ` +
      "-CA ca -CAkey ca.key -subj /CN=livelink -addext basicConstraints=CA:FALSE " +
      `-addext subjectAltName=${names}`,
  ]) {
    execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
  }
  const [ca, cert, key] = ["ca", "cert", "key"].map((name) => join(cwd, name));
  return { ca, cert, key, args: ["--tls-cert", cert, "--tls-key", key] };
}
