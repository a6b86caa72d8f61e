// Stands between a client and the test's server, as a network would: it can be cut, and led to
// another server.
import { once } from "node:events";
import net from "node:net";

export async function openGateway(t, server) {
  const sockets = new Set();
  let target = server;
  const track = (socket) => {
    sockets.add(socket);
    return socket.on("error", () => {}).on("close", () => sockets.delete(socket));
  };
  const forward = (near, head) => {
    if (!target) return near.destroy();
    const far = track(net.connect(target.port, "127.0.0.1"));
    far.write(head.replace(/^Host: .*/m, `Host: 127.0.0.1:${target.port}`));
    near.pipe(far).pipe(near);
    far.on("error", () => near.destroy());
  };
  const accept = (near) => track(near).once("data", (head) => forward(near, `${head}`));
  const listener = net.createServer(accept);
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
    url: `http://127.0.0.1:${listener.address().port}/`,
    /** Drops every connection, and each new one until `mend`. */
    cut,
    mend: (other = server) => {
      target = other;
    },
  };
}
