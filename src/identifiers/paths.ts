import { isIPv4 } from 'node:net';

const EXTENSIONS = new Set(
  `7z astro avif bak bash bat bdf bin bz2 c cc cfg cjs clj cmake cmd conf cpp crt cs csproj css csv cts cxx dart db deb
  diff dll dmg doc docx dylib erl ex exe exs gif go gradle graphql gz h hcl hpp hs htm html ico ini ipynb jar java jpeg
  jpg js json json5 jsonc jsonl jsx kt kts lock log lua md mdx mjs mk mod mov mp3 mp4 mts ndjson nix npy onnx otf
  parquet patch pdf pem php pid pkl pl plist png pptx properties proto ps1 pt py pyc pyi rb rpm rs rst safetensors sass
  scala scss sh snap so sock sql sqlite sum svelte svg swift tar tex tf tgz tmp toml ts tsv tsx ttf txt vue wasm wav
  webp whl woff woff2 xls xlsx xml xz yaml yml zig zip zsh zst`.split(/\s+/),
);
const DOMAINS = new Set(
  `ai app au biz br ca ch cloud cn co com corp de dev edu es eu example fm fr gov internal invalid io jp kr lan local
  localdomain localhost me mil net nl nz org ru se svc tech tv uk us xyz`.split(/\s+/),
);

/** `console.log` and `this.db` are code, though they end like a file or a host. */
const MEMBER_ACCESS = /^(?:console|this|self|Math|process|res|req|response|request|ctx|logger)\.\w+$|^(?:this|self)\./;
const NAME_CHARACTERS = /^[\p{L}\p{M}\p{N}\p{Cf}_.+~*-]+$/u;
const PATH_CHARACTERS = /^(?:[A-Za-z]:)?[\p{L}\p{M}\p{N}\p{So}_.+~*@%$#={}()[\]/\\\p{Cf}-]+$/u;
const USUAL_FOLDER = /^(?:src|lib|app|bin|dist|docs|tests?|packages|scripts|node_modules)[\\/]+\w/;
const PATH_ROOT = /^(?:[A-Za-z]:[\\/]|\\\\[\p{L}\p{N}]|(?:~|\.\.?|%\w+%|\$\{?\w+\}?)[\\/])/u;

function extension(word: string): string {
  const dot = word.lastIndexOf('.');
  return dot < 0 ? '' : word.slice(dot + 1);
}

export function isFile(word: string): boolean {
  if (!word.includes('.') && !word.endsWith('file')) return false;
  if (!NAME_CHARACTERS.test(word) || MEMBER_ACCESS.test(word) || word.includes('..')) return false;
  if (/^\.(?:env(?:\.[a-z]+)*|[a-z]+(?:rc|ignore|config|attributes)|git|github)$/.test(word)) return true;
  if (/^(?:Docker|Make|Gem|Proc|Jenkins)file(?:\.\w+)?$/.test(word)) return true;
  return word.lastIndexOf('.') > 0 && EXTENSIONS.has(extension(word.replace(/(?:\.(?:map|\d+))$/, '')).toLowerCase());
}

export function isHost(word: string): boolean {
  const [, name = word, port] = /^(.+):(\d{2,5})$/.exec(word) ?? [];
  if (name === 'localhost' || isIPv4(name)) return true;
  if (!/^(?:\*\.)?[a-z\d-]+(?:\.[a-z\d-]+)*$/i.test(name) || MEMBER_ACCESS.test(name)) return false;
  if (DOMAINS.has(extension(name))) return true;
  return port !== undefined && port.length >= 4 && /^[a-z][a-z\d.-]+$/.test(name) && /[.-]/.test(name) && !isFile(name);
}

export function isPath(word: string): boolean {
  if (!/[\\/]/.test(word) || !PATH_CHARACTERS.test(word.replace(/T\d\d:\d\d(?::\d\d)?/, ''))) return false;
  if (hasEscape(word) || /\.[a-z]\w{0,4}[\u3040-\u9fff\uac00-\ud7af]/.test(word)) return false;
  if (PATH_ROOT.test(word)) return /[\p{L}\p{N}]/u.test(word);
  if (!/\p{L}.*\p{L}/u.test(word)) return false;
  const segments = word.split(/[\\/]+/);
  if (isFile(segments.at(-1) ?? '') || USUAL_FOLDER.test(word)) return true;
  // Without a root or a file name, backslashes are likelier to belong to a regular expression.
  if (word.includes('\\')) return /^[\p{L}\d_.-]{2,}(?:\\+[\p{L}\d_.-]{2,}){2,}$/u.test(word);
  if (word.startsWith('//')) return segments.length > 2;
  return segments.length > 2 || /^\/|\/$|[-_.\d]/.test(word);
}

/** Whether a backslash in the word starts an escape of a JSON string, and is no Windows separator. */
function hasEscape(word: string): boolean {
  if (!/(?<!\\)\\[nrt]/.test(word)) return false;
  if (/.\\\\/.test(word)) return true;
  if (/^[A-Za-z]:/.test(word)) return false;
  if (word.includes('/')) return true;
  if (PATH_ROOT.test(word) || USUAL_FOLDER.test(word) || /\\[^nrt]/.test(word)) return false;
  // `out\new.ts` can be read both ways. Taken whole, it at least holds the true value.
  const segments = word.split('\\');
  return word.startsWith('\\') || segments.findIndex(isFile) !== segments.length - 1;
}

export function isLocation(word: string): boolean {
  const [, file = ''] = /^(.+?)(?::\d+(?:[:-]\d+)?|#L\d+(?:-L?\d+)?)$/.exec(word) ?? [];
  return isFile(file) || isPath(file);
}
