import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import { listen } from '../provider.js';

/** A proxy that records each tunnel it is asked for, and opens it only to `target`, a loopback URL. */
export async function startProxy(target: string) {
  const tunnels: { to?: string; authorization?: string }[] = [];
  const sockets = new Set<Duplex>();
  const { server, url, close } = await listen((_request, response) => response.writeHead(405).end());
  server.on('connect', (request, socket) => {
    tunnels.push({ to: request.url, authorization: request.headers['proxy-authorization'] });
    const upstream = connect(Number(new URL(target).port), '127.0.0.1', () => {
      socket.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      socket.pipe(upstream).pipe(socket);
    });
    for (const end of [socket, upstream]) {
      sockets.add(end);
      end.on('error', () => [socket, upstream].map((each) => each.destroy()));
    }
  });
  return {
    url,
    tunnels,
    async close() {
      for (const socket of sockets) socket.destroy();
      await close();
    },
  };
}
