// Replies are read as English. In other languages only these plain forms are known, and anything else is no pass.

/** A list of patterns, with a comma after each, as one group. */
function oneOf(list: string): string {
  return `(?:${list.split(/,\s+/).join('|')})`;
}

const CJK_LINK = oneOf('是, 为, 為, 位于, 位於, 在, 使用, は, 는, 은');
const CJK_ENDING = oneOf('です, でした, にあります, 입니다, 이다, 中(?=。|$)');
const SPACED_LINK = oneOf(`это, равен, равно, є, в, είναι, هو, هي, הוא, là, ist, lautet, war, est, était, es, era, é, è,
  jest, är, er, je, adalah`);

/** The edges of a value in a sentence that has no spaces: 文件是|src/io.ts|です. */
export const UNSPACED_EDGE = new RegExp(`(?<=${CJK_LINK})(?=[!-~])|(?<=[!-~])(?=${CJK_ENDING})`, 'gu');

/** How a sentence ends just before the value that it states, and what may follow the value. */
export const BEFORE_VALUE = new RegExp(String.raw`(?:${CJK_LINK}|(?:^|\s)${SPACED_LINK}|คือ|[:：—])$`, 'iu');
export const AFTER_VALUE = new RegExp(`^${CJK_ENDING}?$`, 'u');

const UNSPACED_DENIAL = '[不没沒未无無非否别別另他或错錯旧舊]|ない|ません|아니|않|없|못|다른|ไม่';
const SPACED_DENIAL = oneOf(String.raw`не, нет, ни, ні, или, друг\p{L}+, інш\p{L}+, δεν, όχι, لا, ليس, غير, לא, אין,
  नहीं, không, khác, nicht, nein, kein\p{L}*, ander\p{L}*, oder, falsch, pas, ne, non, jamais, autre, ou, faux, nunca,
  otr[oa], não, outr[oa], altr[oa], niet, geen, nie, inn[ya], inte, ikke, ei, nem, není, değil, bukan, tidak`);

/** "Not", "another" and "or". */
export const FOREIGN_DENIAL = new RegExp(String.raw`${UNSPACED_DENIAL}|(?<!\S)${SPACED_DENIAL}(?![\p{L}-])`, 'iu');

const DECLINES =
  oneOf(`(?:(?:文本|文中|记录|記錄|对话|對話|原文)[中里]?)?(?:未|没有|沒有)(?:提及|提到|说明|說明|提供|给出|找到),
  未知, 不知道, [无無]法(?:读取|讀取|辨认|辨認|确定|確定), 記載(?:なし|がありません|されていません), 不明(?:です)?, 読めません, 判読不能,
  (?:언급|명시)되지 (?:않음|않았습니다), 알 수 없(?:음|습니다), не (?:указан|упомянут)[оа]?, не упоминается, неизвестно,
  неразборчиво, не вказано, nicht (?:angegeben|genannt|erwähnt|lesbar), keine angabe, unbekannt, unleserlich,
  non (?:indiqu|précis|mentionn|spécifi)ée?, inconnue?, illisible, no (?:se (?:indica|menciona|especifica)|consta),
  no (?:indic|especific|mencion)ad[oa], desconocid[oa], ilegible, não (?:inform|indic|mencion|especific)ad[oa], ilegível,
  non (?:indic|specific|menzion)at[oa], illeggibile, niet vermeld, onbekend, nie podano, belirtilmemiş, غير مذكور`);

/** A whole clause that says "not stated" or "unreadable". */
export const FOREIGN_DECLINE = new RegExp(`^${DECLINES}$`, 'iu');
