import { Redis } from 'ioredis';
import { InputError, messageOf } from '../../engine/errors.ts';

const CONNECT_MILLISECONDS = 3000;
const RETRY_MILLISECONDS = 250;

export interface Server {
  /** Its address with no password, for messages. */
  readonly name: string;
  /** It reconnects by itself, and holds commands meanwhile. */
  readonly redis: Redis;
}

function addressOf(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The text is not repeated, since it may hold a password.
  if (
    !url?.hostname ||
    !/^rediss?:$/.test(url.protocol) ||
    !/^\/?\d*$/.test(url.pathname) ||
    url.search ||
    url.hash ||
    /%(?![\da-f]{2})/i.test(text)
  )
    throw new InputError(
      'The queue must be given as redis://[:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. Percent-encode signs such as @, / and # in the password, or put it in TICKWIRE_QUEUE_PASSWORD.',
    );
  return url;
}

/** Connects, or says at once why it cannot. */
export async function connect(address: string): Promise<Server> {
  const url = addressOf(address);
  const name = `${url.protocol}//${url.host}${url.pathname}`;
  const redis = new Redis({
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decodeURIComponent(url.username) || undefined,
    password: decodeURIComponent(url.password) || process.env.TICKWIRE_QUEUE_PASSWORD,
    tls: url.protocol === 'rediss:' ? {} : undefined,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MILLISECONDS,
    disconnectTimeout: 100,
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error('it did not answer')), CONNECT_MILLISECONDS);
      redis.on('error', reject).ping().then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    const cause = (error as NodeJS.ErrnoException).code ?? messageOf(error);
    if (/WRONGPASS|NOAUTH/.test(cause))
      throw new InputError(
        `The queue at ${name} did not accept the password. Give it in the address or in TICKWIRE_QUEUE_PASSWORD.`,
      );
    const cure = /CERT|VERIFY/.test(cause)
      ? 'Its certificate is not trusted for that name. For an authority of your own, set NODE_EXTRA_CA_CERTS.'
      : 'Is its Redis or Valkey server running?';
    throw new InputError(`Cannot reach the queue at ${name} (${cause}). ${cure}`);
  } finally {
    clearTimeout(timer);
  }
  return { name, redis };
}

/** Waits for tidying up, but not for a server that has gone. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  await Promise.race([work.catch(() => {}), new Promise((resolve) => (timer = setTimeout(resolve, 1000)))]);
  clearTimeout(timer);
}
