import { loadLibrary, NativeUnavailable, toolchain } from '../../engine/backends/toolchain.ts';

/**
 * c[i][j] += sign · Σₖ a[i][k] · b[k][j], for i < m, j < n and k < depth. Each matrix is an array, the index of its
 * first element, and its strides. With `upper` set to 1, most elements below the diagonal are left out.
 */
export type Product = (
  c: Float64Array,
  cAt: number,
  cRow: number,
  a: Float64Array,
  aAt: number,
  aRow: number,
  aColumn: number,
  b: Float64Array,
  bAt: number,
  bRow: number,
  m: number,
  n: number,
  depth: number,
  sign: number,
  upper: number,
) => void;

const PARAMETERS = 'c cAt cRow a aAt aRow aColumn b bAt bRow m n depth sign upper'.split(' ');
const TILE_ROWS = 4;

/** `count` registers of `lanes` doubles side by side. */
interface Tile {
  readonly count: number;
  readonly lanes: number;
}

interface Dialect {
  readonly integer: string;
  real(lanes: number): string;
  element(array: string, index: string, lanes: number): string;
}

const each = (count: number, line: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');

/**
 * Nearly all of the training's arithmetic is this one product, so it is unrolled into tiles that stay in registers.
 * Every element is summed in order of k whatever the tile, so JavaScript and C give the same bits.
 */
function tiledLoops({ integer, real, element }: Dialect, tiles: readonly Tile[]): string {
  const rowLoop = (rows: number, { count, lanes }: Tile): string => {
    const cells = (line: (row: number, column: number) => string) =>
      each(rows, (row) => each(count, (column) => line(row, column)));
    return `for (; i + ${rows} <= end; i += ${rows}) {
      ${cells((row, column) => `${real(lanes)} s${row}${column} = ${lanes > 1 ? '{0}' : 0};`)}
      for (${integer} k = 0, p = (aAt + i * aRow) | 0, q = (bAt + j) | 0; k < depth; k++, p = (p + aColumn) | 0, q = (q + bRow) | 0) {
        ${each(count, (column) => `${real(lanes)} b${column} = ${element('b', `(q + ${column * lanes}) | 0`, lanes)};`)}
        ${each(rows, (row) => `${real(1)} a${row} = a[(p + ${row} * aRow) | 0];`)}
        ${cells((row, column) => `s${row}${column} += a${row} * b${column};`)}
      }
      ${cells((row, column) => `${element('c', `cAt + (i + ${row}) * cRow + j + ${column * lanes}`, lanes)} += sign * s${row}${column};`)}
    }`;
  };
  const columnLoop = (
    tile: Tile,
    width = tile.count * tile.lanes,
  ): string => `for (; j + ${width} <= n; j += ${width}) {
    ${integer} i = 0, diagonal = (j + ${width + TILE_ROWS - 1}) & -${TILE_ROWS}, end = upper && diagonal < m ? diagonal : m;
    ${rowLoop(TILE_ROWS, tile)}
    ${rowLoop(1, tile)}
  }`;
  return `${integer} j = 0;\n${tiles.map((tile) => columnLoop(tile)).join('\n')}`;
}

function inJavaScript(): Product {
  const dialect: Dialect = { integer: 'let', real: () => 'let', element: (array, index) => `${array}[${index}]` };
  const tiles = [2, 1].map((count) => ({ count, lanes: 1 }));
  return new Function(...PARAMETERS, tiledLoops(dialect, tiles)) as Product;
}

function inC(): Product {
  const { width } = toolchain();
  const dialect: Dialect = {
    integer: 'int',
    real: (lanes) => (lanes > 1 ? 'lanes' : 'double'),
    element: (array, index, lanes) => (lanes > 1 ? `*(lanes *)&${array}[${index}]` : `${array}[${index}]`),
  };
  const tiles = [
    { count: width === 8 ? 3 : 2, lanes: width },
    { count: 1, lanes: width },
    { count: 1, lanes: 1 },
  ];
  const typed = PARAMETERS.map(
    (name) => `${/^[abc]$/.test(name) ? 'double *' : name === 'sign' ? 'double' : 'int'} ${name}`,
  );
  const prototype = `void product(${typed.join(', ')})`;
  const source = `typedef double lanes __attribute__((vector_size(${8 * width}), aligned(8)));
    ${prototype} { ${tiledLoops(dialect, tiles)} }`;
  return loadLibrary(source).func(prototype);
}

const built: { js?: Product; native?: Product } = {};

/** Below this many multiplications in all, finding the compiler takes longer than it saves. */
const WORTH_A_COMPILER = 1e8;

/** The product for a job of about `multiplications`. `auto` takes C if there is a compiler and the job repays it. */
export function productFor(backend: 'auto' | 'js' | 'native', multiplications: number): Product {
  if (backend === 'native' || (backend === 'auto' && (built.native || multiplications > WORTH_A_COMPILER))) {
    try {
      return (built.native ??= inC());
    } catch (error) {
      if (backend === 'native' || !(error instanceof NativeUnavailable)) throw error;
    }
  }
  return (built.js ??= inJavaScript());
}
