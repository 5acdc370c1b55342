// The licences of other people's work that the build copies into dist/.
import { readdirSync, readFileSync } from 'node:fs';

const section = (title, text) => `${'='.repeat(80)}\n${title}\n${'='.repeat(80)}\n\n${text.trim()}\n`;

function packageNotice(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file to go with it.`);
  return section(`${name} ${version}`, files.map((file) => readFileSync(`${folder}/${file}`, 'utf8')).join('\n'));
}

/** One text, with the licence of every package that one of these files belongs to. */
export function noticesFor(files) {
  const folders = new Set(files.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  return [
    'Tickwire includes parts of the following works.\n',
    ...[...folders].sort().map(packageNotice),
    section("Joe and Kuo's Sobol direction numbers", readFileSync('batch/joe-kuo-licence.txt', 'utf8')),
  ].join('\n');
}
