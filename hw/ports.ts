import { existsSync, readdirSync } from 'node:fs';

export interface PortList {
  readonly ports: readonly { path: string; manufacturer?: string; serialNumber?: string; usbId?: string }[];
  /** Why the list says less than it might. */
  readonly note?: string;
}

/** The serial ports of this computer. */
export async function listPorts(): Promise<PortList> {
  const { SerialPort } = await import('serialport');
  try {
    const ports = (await SerialPort.list()).map(({ path, manufacturer, serialNumber, vendorId, productId }) => ({
      path,
      manufacturer,
      serialNumber,
      usbId: vendorId && `${vendorId}:${productId}`,
    }));
    return { ports };
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    const names = existsSync('/dev') ? readdirSync('/dev') : [];
    return {
      ports: names
        .filter((name) => /^(tty(USB|ACM|AMA)|rfcomm)\d+$/.test(name))
        .map((name) => ({ path: `/dev/${name}` })),
      note:
        'udev (udevadm) is missing, as in most containers, so ports were looked for by name in /dev, without their makers. ' +
        'A rig needs no udev: give any path to --port. A container sees a port only if it is passed in, as with docker run --device.',
    };
  }
}
