/** Keywords of C and of C++, which includes the header too, and the macros in lower case that compilers define. */
const RESERVED = new Set(
  `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class co_await
  co_return co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default
  delete do double dynamic_cast else enum errno explicit export extern false far float for friend goto i386 if
  imaginary inline int interface linux long math_errhandling mutable namespace near new noexcept noreturn not not_eq
  nullptr operator or or_eq private protected public register reinterpret_cast requires restrict return short signed
  sizeof small static static_assert static_cast stderr stdin stdout struct switch template this thread_local throw true
  try typedef typeid typename typeof typeof_unqual uint32_t union unix unsigned using virtual void volatile wchar_t while
  xor xor_eq I`.split(/\s+/),
);

/** Headers define thousands of macros in capitals, such as NAN, PI, SP and M_PIl. */
const mayBeMacro = (name: string): boolean => /^([A-Z][A-Z\d_]+$|M_|PRI|SCN)/.test(name);

/** Text as ASCII letters, digits and single underscores, starting with a letter. */
export function plainWord(text: string): string {
  const word = text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^A-Za-z\d]+/g, '_')
    .replace(/^_|_$/g, '');
  return /^[A-Za-z]/.test(word) ? word : `x${word}`;
}

/** Hands out names that differ from each other and from those that are taken already. */
export class Namer {
  private readonly taken: Set<string>;
  private readonly counts = new Map<string, number>();

  constructor(taken: Iterable<string> = []) {
    this.taken = new Set(taken);
  }

  /** `wanted` if it is free, else `fallback`, numbered if need be. */
  take(wanted: string, fallback = wanted): string {
    let name = this.taken.has(wanted) ? fallback : wanted;
    while (this.taken.has(name)) {
      this.counts.set(fallback, (this.counts.get(fallback) ?? 1) + 1);
      name = `${fallback}_${this.counts.get(fallback)}`;
    }
    this.taken.add(name);
    return name;
  }
}

/** Distinct names for a struct's members. A name that is valid as it stands never gives way to one that is not. */
export function memberNames(names: readonly string[]): string[] {
  const words = names.map(plainWord).map((word) => (RESERVED.has(word) || mayBeMacro(word) ? `${word}_` : word));
  const namer = new Namer(words.filter((word, index) => word === names[index]));
  const kept = new Set<string>();
  return words.map((word, index) =>
    word === names[index] && kept.size < kept.add(word).size ? word : namer.take(word),
  );
}

/** Spells out the characters that could break a line or a file, or hide what follows them. */
export const visible = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/gu, (each) => `<U+${hexadecimal(each)}>`);

const hexadecimal = (character: string): string =>
  (character.codePointAt(0) as number).toString(16).toUpperCase().padStart(4, '0');

/** A C comment that its text can neither close nor nest, and that holds no trigraph. */
export const comment = (text: string): string => `/* ${visible(text).replace(/\*(?=\/)|\/(?=\*)|\?(?=\?)/g, '$& ')} */`;

/** A C string literal with this text in UTF-8. */
export function cString(text: string): string {
  const escaped = (character: string): string =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');
  return `"${text.replace(/[^ -~]|["\\?]/gu, escaped)}"`;
}
