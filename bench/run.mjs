// npm run bench [-- NAME…] runs every benchmark, or those whose file name contains a NAME.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';

const [folder, wanted] = ['.build/bench/bench', process.argv.slice(2)];
// Given this, every Node process first parses a file of certificates, which can take longer than the job being timed.
delete process.env.NODE_EXTRA_CA_CERTS;
console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const file of readdirSync(folder).sort()) {
  if (wanted.length > 0 && !wanted.some((name) => file.includes(name))) continue;
  execFileSync(process.execPath, [`${folder}/${file}`], { stdio: 'inherit' });
}
