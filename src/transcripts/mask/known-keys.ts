import { isWordy } from '../../identifiers/words.js';
import { anyOf, matching, type Rule } from './rule.js';

/** How the keys of each issuer start. The rest of the word is masked with it. */
const PREFIXED_KEYS = anyOf(
  // Model providers
  /sk-[\w-]{20}|(?:xai|csk|nvapi)-[\w-]{20}|(?:gsk|hf|r8|pcsk|api_org)_[A-Za-z0-9]{30}|lsv2_(?:pt|sk)_\w{20}/,
  /(?:pplx|tvly)-?[\w-]{20}|sk_[a-f0-9]{40}|fw_[A-Za-z0-9]{22}|ABSK[A-Za-z0-9+/]{100,300}={0,2}/,
  // Code hosts and package registries
  /(?:gh[pousr]|npm|rubygems|CLOJARS)_[A-Za-z0-9]{30}|(?:github_pat|dckr_[po]at|sgp|sq[apu])_[\w-]{20}/,
  /(?:glpat|pypi-AgE)-?[\w-]{20}|gl(?:dt|rt|ptt|cbt|oas|soat|agent|ft)-[\w-]{20}|AKCp[A-Za-z0-9]{60}|ATBB\w{28}/,
  // Clouds
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|LTAI[A-Za-z0-9]{20}\b|AIza[\w-]{30}|GOCSPX-?[\w-]{20}|ya29\.[\w-]{20}|1\/\/0[\w-]{40}/,
  /[\w~.]{3}\dQ~[\w~.-]{31}|do[opr]_v1_\w{20}|(?:sbp|nfp|fo1|rnd)_[A-Za-z0-9]{28}|(?:sb_secret|pscale_(?:tkn|pw|oauth))_[\w-]{20}/,
  /dapi[a-f0-9]{32}|HRKU-[\w-]{30}|pul-[a-f0-9]{40}|tskey-[\w-]{20}|[A-Za-z0-9]{14}\.atlasv1\.[\w-]{40}/,
  // Secret stores
  /hv[sbr]\.[\w-]{20}|dp\.(?:pt|st|ct|sa)\.(?:\w{1,20}\.)?\w{40}|ops_eyJ[\w+/=]{100,2000}|AGE-SECRET-KEY-1[A-Z0-9]{20}/,
  // Payments, messages and other services
  /[sr]k_(?:live|test|prod)_[A-Za-z0-9]{16}|(?:whsec|shp(?:at|ss|ca|pa)|lin_api|ntn)_[A-Za-z0-9]{30}|sq0(?:atp|csp)-[\w-]{22}/,
  /(?:xapp|xox[abcdeoprs])-?[\w-]{20}|SG\.[\w-]{22}\.[\w-]{20}|key-[a-f0-9]{32}\b|xkeysib-[a-f0-9]{64}|[a-f0-9]{32}-us\d\d?\b/,
  /(?:glsa|glc|sntry[su]|figd|phx)_[\w+/=-]{30}|(?:PMAK|NRAK)-[\w-]{24}|ATATT3[\w=-]{100,400}|pat\w{14}\.[a-f0-9]{64}/,
  /pat-(?:na|eu)\d-[a-f0-9-]{36}|(?:bot)?\d{8,10}:AA[\w-]{33}|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27}/,
);

/** Addresses whose path is the key. */
const WEBHOOKS = anyOf(
  /hooks\.slack\.com\/(?:services|workflows|triggers)\/|discord(?:app)?\.com\/api\/webhooks\/|hooks\.zapier\.com\/hooks\/catch\//,
  /webhook\.office\.com\/webhookb2\/|infura\.io\/v3\/|alchemy\.com\/v2\//,
);

/** A branch such as `sk-1234-fix-login` and a class such as `sk-spinner-double-bounce` are made of short, plain parts. */
function isKey(key: string): boolean {
  const isPlain = (part: string): boolean =>
    /^(?:[a-z]{0,15}\d{0,2}|\d{1,8})$/.test(part) || (/^[A-Za-z]+$/.test(part) && isWordy(part));
  return !key.split(/[-_.]/).every(isPlain);
}

export const KNOWN_KEYS: readonly Rule[] = [
  matching(
    // The second form is a key that was cut off before its closing line.
    /-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,16000}-{5,6}END [A-Z ]{0,50}-----|(?:(?:\\[nr]|[^A-Za-z]){1,16}[A-Za-z0-9+/=]{20,4096}){1,300})/g,
    (key) => /[A-Za-z0-9+/]{16}/.test(key),
  ),
  // A private key that was encoded again in base64, as Kubernetes keeps it.
  matching(/LS0tLS1CRUdJTi[A-Za-z0-9+/]+=*/g, (key) => Buffer.from(key.slice(0, 64), 'base64').includes('PRIVATE KEY')),
  matching(/Private-Lines: \d{1,3}\s{1,2}(?<secret>(?:[A-Za-z0-9+/=]{4,64}\r?\n){1,100})/dg),
  // In quoted JSON, a word can follow the `n` of an escaped line break.
  matching(
    new RegExp(String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%3D|%20)(?=[\w./~:+=-]{20})${PREFIXED_KEYS}[\w-]*`, 'g'),
    isKey,
  ),
  matching(/eyJ(?<=(?:^|[^\w-]|\\[nrt]|%3D|%20)eyJ)[\w-]{8}[\w-]*\.[\w-]{8}[\w-]*\.[\w-]*/g),
  matching(new RegExp(String.raw`${WEBHOOKS}(?<secret>[\w/@-]{16,256})`, 'dg'), (path) => !isWordy(path)),
];
