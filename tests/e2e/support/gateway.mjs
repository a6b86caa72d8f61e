// Stands between a client and the test's server, as a network or a reverse proxy would: it can be
// cut, led to another server, speak TLS, and ask for a token.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import tls from "node:tls";
import { makeProject } from "./project.mjs";

/** A self-signed `{key, cert}` for 127.0.0.1. */
export function makeCertificate() {
  const cwd = makeProject();
  const command =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert " +
    "-subj /CN=livelink -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", command.split(" "), { cwd, stdio: "pipe" });
  return { key: readFileSync(join(cwd, "key")), cert: readFileSync(join(cwd, "cert")) };
}

export async function openGateway(t, server, { certificate, token } = {}) {
  const sockets = new Set();
  let target = server;
  const track = (socket) => {
    sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  };
  const forward = (near, head) => {
    if (!target) return near.destroy();
    if (token && !head.includes(`\r\nAuthorization: Bearer ${token}\r\n`)) {
      return near.end("HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n");
    }
    const far = track(net.connect(target.port, "127.0.0.1"));
    far.write(head.replace(/^Host: .*/m, `Host: 127.0.0.1:${target.port}`));
    near.pipe(far).pipe(near);
    far.on("error", () => near.destroy());
  };
  const accept = (near) => track(near).once("data", (head) => forward(near, `${head}`));
  const listener = certificate ? tls.createServer(certificate, accept) : net.createServer(accept);
  await once(listener.listen(0, "127.0.0.1"), "listening");

  const cut = () => {
    target = undefined;
    for (const socket of sockets) socket.destroy();
  };
  t.after(() => {
    cut();
    listener.close();
  });
  return {
    url: `${certificate ? "https" : "http"}://127.0.0.1:${listener.address().port}/`,
    /** Drops every connection, and each new one until `mend`. */
    cut,
    mend: (other = server) => {
      target = other;
    },
  };
}
