// node docs.mjs           writes docs/blocks.md from the comments on what blocks/index.ts exports
// node docs.mjs --check   fails if that page is out of date
import { readFileSync, writeFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';

process.chdir(fileURLToPath(new URL('.', import.meta.url)));
const PAGE = 'docs/blocks.md';
const read = (file) => readFileSync(file, 'utf8');

/** Each section takes the files whose path matches. The last takes the rest. */
const SECTIONS = {
  Sources: /sources|noise|logs\//,
  Arithmetic: /arithmetic|expression/,
  'Elementary functions': /elementary/,
  'Logic and routing': /logic|routing/,
  'Discrete dynamics': /calculus|delays|\/linear|discretize|pid/,
  'Nonlinear blocks and tables': /nonlinear|lookup/,
  Statistics: /statistics/,
  Structure: /subsystem|feedback|marks|state-machine/,
  Networks: /neural|network/,
  'Robots and devices': /./,
};
const FROM_ENGINE = [
  ['engine/graph/subsystem.ts', ['subsystem']],
  ['engine/graph/feedback.ts', ['feedback']],
  ['engine/graph/marks.ts', ['sensor', 'actuator', 'stopWhen', 'failWhen']],
];
const SHAPES = { unary: 'u', binary: 'a, b', reducing: 'a, b, …', combining: 'a, b, …' };

const prose = (comment = '') =>
  comment
    .split('@example')[0]
    .replace(/^\s*\* ?/gm, '')
    .replace(/\s+/g, ' ')
    .trim();
const cell = (text) => text.replaceAll('|', '\\|');

/** A file's top-level declarations, each with the comment above it. */
const declarationsIn = (file) =>
  [
    ...read(file).matchAll(
      /^(?:\/\*\*((?:(?!\*\/)[\s\S])*)\*\/\n)?(export )?(const|function|interface) (\w+).*\n(?:(?:[ )}\]>].*)?\n)*/gm,
    ),
  ].map(([whole, comment, exported, kind, name]) => ({
    file,
    name,
    kind,
    exported,
    comment: prose(comment),
    code: comment ? whole.slice(comment.length + 6) : whole,
  }));

/** What a file exports, through any number of index files. */
function exportsOf(file, names) {
  const passedOn = [...read(file).matchAll(/^export (?:\*|\{([^}]*)\}) from '(.+)';/gm)].flatMap(([, list, path]) =>
    exportsOf(posix.join(posix.dirname(file), path), list?.match(/\w+/g)),
  );
  return [...declarationsIn(file).filter(({ exported }) => exported), ...passedOn].filter(
    ({ name }) => !names || names.includes(name),
  );
}

/** The fields of the settings interface that a block's parameters name. */
function settingsOf({ file, code }, everything) {
  const types = code.split(/(?<!\(\)) => | \{\n {2}(?:const|return|check|if)/)[0].match(/(?<=: |\| )[A-Z]\w+/g) ?? [];
  const candidates = [...declarationsIn(file), ...everything].filter(({ kind }) => kind === 'interface');
  const found = types
    .filter((type) => /Options$|Spec$|^(Execution|StateSpace)$/.test(type))
    .map((type) => candidates.find(({ name }) => name === type))[0];
  return [
    ...(found?.code ?? '').matchAll(/^ {2}(?:\/\*\*((?:(?!\*\/)[\s\S])*)\*\/\n {2})?(?:readonly )?(\w+)\??: (.+);/gm),
  ].map(([, comment, name, type]) => ({ name, type, comment: prose(comment) }));
}

/** How a block is called, without types or defaults. */
function parametersOf({ file, code }, settings) {
  const script = transformSync(code.replace(/^export /, ''), { loader: 'ts' }).code;
  const keys = /(?:checkSettings|withDefaults)\(.*?"([a-zA-Z ]+)"(?:,\s+\(|\s*\))/s.exec(script)?.[1].split(' ');
  const record = `{ ${(keys ?? settings.map(({ name }) => name)).join(', ')} }`;
  const maker = /^const \w+ = (\w+)\(/m.exec(script)?.[1];
  if (maker) {
    const made = declarationsIn(file).find(({ name }) => name === maker)?.code ?? code;
    if (Object.hasOwn(SHAPES, maker))
      return /Signal = /.test(code) ? /: \((.*?)\) =>/.exec(code)[1].replace(/: \w+/g, '') : SHAPES[maker];
    const names = /withDefaults\(.*?, ['"]([a-z ]+)['"]/s.exec(made)?.[1];
    return names
      ? `{ ${names.replaceAll(' ', ', ')} }`
      : (/\) =>\s+\((.*?)\)/s.exec(made)?.[1].replace(/(: | = )\w+/g, '') ?? '…');
  }
  return (/\((.*?)\)(?: =>| \{)/s.exec(script)?.[1] ?? '…')
    .replace(/ = (\{\}|"[^"]*"|[^,}\n]*[^,}\s])/g, '')
    .replace(/\s+/g, ' ')
    .replace(/\boptions\b/, (word) => (record === '{  }' ? word : record));
}

function section(title, blocks, everything) {
  const described = blocks.map((block) => ({ ...block, settings: settingsOf(block, everything) }));
  const rows = described.map(
    (block) => `| \`${block.name}(${parametersOf(block, block.settings)})\` | ${cell(block.comment)} |`,
  );
  const details = described
    .filter(({ settings }) => settings.some(({ comment }) => comment))
    .flatMap(({ name, settings }) => [
      `\n### Settings of \`${name}\`\n\n| Setting | Type | Meaning |\n|---|---|---|`,
      ...settings
        .filter(({ comment }) => comment)
        .map((each) => `| \`${each.name}\` | \`${cell(each.type)}\` | ${cell(each.comment)} |`),
    ]);
  return [`\n## ${title}\n\n| Block | What it does |\n|---|---|`, ...rows, ...details].join('\n');
}

const everything = [...exportsOf('blocks/index.ts'), ...FROM_ENGINE.flatMap(([file, names]) => exportsOf(file, names))];
const blocks = everything.filter(({ name }) => /^[a-z]/.test(name));
const bare = blocks.find(({ comment }) => !comment);
if (bare) throw new Error(`${bare.name} in ${bare.file} needs a /** comment */ that gives its equations.`);
const titleOf = ({ file }) => Object.keys(SECTIONS).find((title) => SECTIONS[title].test(file));

const page = `# Block reference

<!-- Made from the blocks' own comments by \`npm run docs\`. Edit those, not this page. -->

Import blocks from \`tickwire/blocks\`, and \`subsystem\`, \`feedback\` and the marks from \`tickwire\`.

- T is a block's sample time, u its input, y its output, x its state and x⁺ the next state.
- A block with one input goes in a pipe: \`speed.pipe(gain(2), abs, rms())\`. One with two inputs is a function, or goes
  in a pipe with its second input: \`subtract(a, b)\` or \`a.pipe(subtract(b))\`.
- Blocks work on vectors element by element, and repeat scalars. Any number but 0 counts as true.
- A setting of type \`Input\` is a number, a vector or a signal. A \`Level\` or a \`Time\` may also be text with a unit, such
  as \`'2 A'\` or \`'260 ms'\`.

See also [Coming from Simulink](coming-from-simulink.md) and [Writing a block](writing-a-block.md).
${Object.keys(SECTIONS)
  .map((title) =>
    section(
      title,
      blocks.filter((block) => titleOf(block) === title),
      everything,
    ),
  )
  .join('\n')}
`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (read(PAGE) !== page) throw new Error(`${PAGE} is out of date. Run: npm run docs`);
