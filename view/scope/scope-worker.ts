// The scope's web server. It has a thread to itself, so that no request can delay a tick.
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { base64 } from '../markup.ts';
import type { ScopeStatus, ScopeUpdate } from '../page-data.ts';
import { Ring } from './ring.ts';

export type ToServer =
  | { status: ScopeStatus; page?: string; ring?: ConstructorParameters<typeof Ring> }
  /** The answer to the oldest open command: nothing, or why it was refused. */
  | { refusal: string };
export type FromServer = { url: string } | { command: string };

const LONGEST_COMMAND = 4096;
const HEADERS = {
  'Cache-Control': 'no-store',
  'Content-Security-Policy': "frame-ancestors 'none'",
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

const owner = parentPort as MessagePort;
const tell = (message: FromServer): void => owner.postMessage(message);
const secret = Buffer.from(randomBytes(16).toString('hex'));
const waiting: ((refusal: string) => void)[] = [];
let [page, status, ring]: [string, ScopeStatus | undefined, Ring | undefined] = ['', undefined, undefined];

owner.on('message', (message: ToServer) => {
  if ('refusal' in message) return waiting.shift()?.(message.refusal);
  [status, page] = [message.status, message.page ?? page];
  if (message.ring) ring = new Ring(...message.ring);
});

/**
 * Only the holder of the address gets in. The host check defeats DNS rebinding, and the origin checks another page
 * that has somehow learnt the address. Any port will do, for a scope that is reached through an SSH tunnel.
 */
function isOurs({ headers: { host = '', origin, 'sec-fetch-site': site } }: IncomingMessage, key: string): boolean {
  const given = Buffer.from(key);
  return (
    given.length === secret.length &&
    timingSafeEqual(given, secret) &&
    /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) &&
    (origin === undefined || origin === `http://${host}`) &&
    (site === undefined || site === 'same-origin' || site === 'none')
  );
}

async function answer(request: IncomingMessage): Promise<[code: number, body: string, type?: string]> {
  const [, key = '', resource, query] = /^\/(\w+)\/(\w*)(?:\?(.*))?$/.exec(request.url ?? '') ?? [];
  if (!isOurs(request, key)) return [403, 'Paste the whole address that tickwire printed into the address bar.'];
  if (!status || !ring) return [503, 'The run is starting. Reload in a moment.'];
  const { method, headers } = request;
  if (method === 'GET' && resource === '') return [200, page, 'text/html'];
  if (method === 'GET' && resource === 'rows') {
    const asked = new URLSearchParams(query);
    const { firstTick, rows } = ring.read(
      (asked.get('run') === `${status.run}` && Math.floor(Number(asked.get('from')))) || 0,
    );
    const update: ScopeUpdate = { ...status, firstTick, rows: base64(rows) };
    return [200, JSON.stringify(update), 'application/json'];
  }
  if (method !== 'POST' || resource !== 'command') return [404, 'There is nothing here.'];
  if (headers['content-type'] !== 'application/json' || !(Number(headers['content-length']) <= LONGEST_COMMAND))
    return [400, `A command is JSON of at most ${LONGEST_COMMAND} bytes.`];
  tell({ command: await text(request) });
  const refusal = await new Promise<string>((resolve) => waiting.push(resolve));
  return [refusal ? 400 : 200, refusal];
}

const server = createServer((request, response) => {
  answer(request).then(
    ([code, body, type = 'text/plain']) =>
      response.writeHead(code, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` }).end(body),
    // The browser went away in mid-request.
    () => response.destroy(),
  );
});
server.listen(workerData.port, '127.0.0.1', () =>
  tell({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}/` }),
);
