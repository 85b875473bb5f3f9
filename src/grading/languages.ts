// Replies are read as English. In other languages only two plain forms are known, and anything else is no pass.

/** A list of patterns, with a comma after each, as one group. */
function oneOf(list: string): string {
  return `(?:${list.split(/,\s+/).join('|')})`;
}

const IS = oneOf(String.raw`是, 为, 為, 位于, 位於, 在, 使用, は, 는, 은, คือ, (?<=\P{ASCII})[:：], (?<=\P{ASCII} )—`);
const SPACED_IS = oneOf(`это, равен, равно, є, в, είναι, هو, هي, הוא, là, ist, lautet, war, est, était, es, era, é, è,
  jest, är, er, je, adalah`);
const ENDING = oneOf('です, でした, にあります, 입니다, 이다, 中');
const PLAIN_SENTENCE = new RegExp(
  String.raw`^([\p{L}\p{M}' -]{1,60}?)(?:${IS} ?| ${SPACED_IS} )(\S{1,300}?) ?${ENDING}?[.。]?$`,
  'u',
);

/** "Not" and "another". */
const DENIAL = new RegExp(
  oneOf(String.raw`[不没沒未无無非否别別另他或错錯旧舊않없못], 아니, 다른, ไม่, (?<!\S)(?:не|ні|δεν|لا|ليس|לא)(?!\S), друг, інш,
    không, khác, \b(?:nicht|kein|ander|falsch|autre|otr[oa]|outr[oa]|altr[oa]|inn[ya]), \b(?:no|non|não|nie|ne|bukan)\b`),
  'iu',
);

const NOT_STATED =
  oneOf(`(?:(?:文本|文中|记录|記錄|对话|對話|原文)[中里]?)?(?:未|没有|沒有)(?:提及|提到|说明|說明|提供|给出|找到),
  未知, 不知道, [无無]法(?:读取|讀取|辨认|辨認|确定|確定), 記載(?:なし|がありません|されていません), 不明(?:です)?, 読めません, 判読不能,
  (?:언급|명시)되지 (?:않음|않았습니다), 알 수 없(?:음|습니다), не (?:указан|упомянут)[оа]?, не упоминается, неизвестно,
  неразборчиво, не вказано, nicht (?:angegeben|genannt|erwähnt|lesbar), keine angabe, unbekannt, unleserlich,
  non (?:indiqu|précis|mentionn|spécifi)ée?, inconnue?, illisible, no (?:se (?:indica|menciona|especifica)|consta),
  no (?:indic|especific|mencion)ad[oa], desconocid[oa], ilegible, não (?:inform|indic|mencion|especific)ad[oa], ilegível,
  non (?:indic|specific|menzion)at[oa], illeggibile, niet vermeld, onbekend, nie podano, belirtilmemiş, غير مذكور`);
const DECLINE = new RegExp(String.raw`(?<![\p{L}\p{N}/_-])${NOT_STATED}(?![\p{L}\p{N}/_-]|\.\w)`, 'giu');

/** The text with "not stated" in English, or the value alone of a sentence such as "the port is 52117". */
export function inEnglish(text: string): string {
  const translated = text.replace(DECLINE, 'not stated');
  const [, subject, value = ''] = PLAIN_SENTENCE.exec(translated) ?? [];
  return subject === undefined || DENIAL.test(subject) || !/[!-~]/.test(value) ? translated : value;
}
