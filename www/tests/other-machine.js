// Lets a test reach its own bridge as a student's computer would. Nothing leaves this machine.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { pipeline } from "node:stream";

/** An address of this machine that is not loopback, so that a browser counts a page from it as plain http. */
export const ownAddress = Object.values(networkInterfaces())
  .flat()
  .find(({ family, internal }) => family === "IPv4" && !internal)?.address;

/** Forwards to the port of `url` on loopback. The bridge takes a peer with another address than its own for another machine. */
export async function forwardAsOtherMachine(url) {
  const [address, sockets] = [new URL(url), []];
  const port = Number(address.port);
  const server = createServer((socket) => {
    sockets.push(socket);
    pipeline(socket, connect({ host: "127.0.0.1", port, localAddress: ownAddress }), socket, () => {});
  }).listen(0, ownAddress);
  await once(server, "listening");
  address.host = `${ownAddress}:${server.address().port}`;
  return { address: address.href, stop: () => (server.close(), sockets.forEach((socket) => socket.destroy())) };
}
