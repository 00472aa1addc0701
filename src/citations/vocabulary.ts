// The words that the check gives a meaning to. Most are English and Chinese; in another language every word must match.

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

export const NEGATIONS = setOf('not no never without non un neither nor');

/** The same characters begin words that negate nothing, such as 不仅 (not only), 非常 (very) and 未来 (future). */
export const HAN_NEGATION =
  /不(?![仅僅但过過管论論同少错錯断斷久])|未(?![来來])|[没沒勿]|[无無](?![论論线線锡])|(?<![除南])非(?![常洲])/y;

/** After a negation these add nothing, as in "not yet been paid". */
export const PART_OF_NEGATION = setOf('yet be been longer any 有');

/** They deny their clause, though not the very next word. The negations of some other languages are treated alike. */
export const DENIALS = setOf(
  `no nobody none nothing nowhere hardly rarely seldom barely scarcely lack lacks lacking exclude excludes excluded excluding
  prohibit prohibits prohibited forbid forbids forbidden ban bans banned impossible unavailable exclusions avoid discontinued denied declined rejected 禁 nicht kein keine keinen nie ohne ne pas jamais aucun
  aucune sans nunca sin não sem senza niet geen inte ikke не нет без değil không لا ليس غير नहीं 안 못`,
);

/** Japanese and Korean negate at the end of a clause. */
export const LATE_NEGATION = /^[^、。,.]{0,12}(?:ない|ません|なかっ|않|없|아니|아닙|불가)/;

/** These start a new clause. */
export const CONJUNCTIONS = setOf('and but while whereas because 但 而');

/** These join the items of a list. */
export const COORDINATORS = setOf('and or 和 与 及 或');

/** A sentence that holds one of these may not assert its other words. */
export const RESERVATIONS =
  /\b(?:if|unless|except|only (?:for|to|in|on|with|when|after)|whether|until|provided|false(?:ly)?|untrue|incorrect(?:ly)?|wrong(?:ly)?|mistaken(?:ly)?|myth|a lie|not (?:true|the case)|only(?=\W*$)|(?:stopped|ceased) \w+ing|rumou?r\w*|alleg\w+|suppos\w+|den(?:y|ies|ied)|doubt\w*|unlikely|unclear|unable|fail\w*|refus\w+|claim(?:s|ed) that|used to|formerly|previously)\b|如果|仅限|只有|假如|若|除非|是否|否认|[谣传]言|据传|误[以认]为|失败|请别|\?/g;

/** These say that something is only expected or planned. */
export const FORECASTS =
  /\b(?:expect(?:s|ed|ing)?|forecast\w*|projected|estimates|propos\w+|plan(?:s|ned|ning) to|likely|probabl[ey])\b|预计/;

/** These say that something is only possible or allowed. "May" is also a month. */
export const POSSIBILITIES = /\b(?:(?<!(?:\bin|\bof|\d) )may(?= [a-z])|might|could|possibl[ey])\b|可能/;

/** An answer with one of these keeps the sense of a forecast or a possibility. */
export const NOT_YET_FACT = /\b(?:can|allowed|permitted|should|would|estimat\w+|due(?! to))\b|可以/;

/** These say that something holds for every one of several. 都 is also a part of place names. */
export const UNIVERSALS =
  /\b(?:both|(?<!in |at )all|always|every(?:one|body|where))\b|^(?:every|each)\b|(?<![成首京])都(?!市)|所有|全部|总是/;

/** These say that something holds for nothing else. */
export const EXCLUSIVES = /\b(?:only|solely|exclusively)\b|只[能有限]|仅/;

/** These set one thing against the others of its kind. */
export const RANKINGS =
  /\b(?:(?:cheap|dear|high|low|larg|bigg|small|long|short|fast|slow|quick|earli|lat|new|old|near|clos|few|b)est|(?<!at )(?:most|least)|worst|none|than(?! \W?\d))\b|最|比/;

/** A sentence that opens like this takes back a part of the one before it. */
export const OPENS_EXCEPTION = /^(?:(?:however|but|except\w*|unless|correction|update)\b|但|不过|然而|除非|更正)/;

/**
 * Words that make a figure a limit. `passed` ones say that the value is not the figure itself, `reached` ones that it may
 * be, and `named` ones say so from anywhere in a sentence or a key. A `#` stands for the figure.
 */
export const BOUNDS = {
  lower: {
    passed:
      /\b(?:(?:more|greater|longer|higher|later) than|over|above|exceed\w*|after) #|(?:超过|[多高大]于)#|#(?:以上|多(?!少)|\+)/,
    reached: /\bat least #|(?:至少|最少)[^#]{0,2}#|# or more/,
    named: /\b(?:min|minimum|least|threshold|from|over|above|more)\b|[满起]|[至最]少|最低|以上|超过/,
  },
  upper: {
    passed: /\b(?:(?:less|fewer|shorter|lower|earlier) than|under|below|before) #|(?:不[到足满]|[少低小]于)#|#以下/,
    reached: /\b(?:up to|at most) #|(?:至多|最多)[^#]{0,2}#|# or (?:less|fewer)/,
    named:
      /\b(?:max|maximum|most|limit\w*|cap|capped|within|up to|by|until|under|below|less)\b|[至最]多|最高|上限|内|以下/,
  },
};

/** An answer that holds one of these may quote its source only to deny it. */
export const REBUTTALS = /\b(?:(?:false|untrue|wrong|a myth|a lie) that|is (?:false|untrue|wrong|incorrect)\W*$)/;

/** A sentence with one of these may rightly give a value that no longer holds. */
export const THE_PAST =
  /\b(?:was|were|old|previous\w*|former\w*|original\w*|from|before|earlier|used)\b|[原曾从]|[之以]前/;

/** Words that exclude one another. In each list, a side gives its English words and then its Chinese ones. */
const OPPOSITES = [
  [
    ['ris(?:e[sn]?|ing)|rose|gr[eo]w[ns]?|increase[sd]?|gain(?:s|ed)?', '增[长加]|上[涨升]|提高'],
    ['fall(?:s|en|ing)?|fell|drop(?:s|ped)?|(?:decrease|decline|reduce)[sd]?', '下[降跌]|减少|降低'],
  ],
  [
    ['at least|(?<!\\d ?)min(?:imum)?|(?<!no )more than|over|above', '至少|最[少低]'],
    ['at most|up to|max(?:imum)?|(?<!no )(?:less|fewer) than|no more than|under|below', '至多|最[多高]'],
  ],
  [
    ['hourly|(?:per|an|each|every) hour', '每小时'],
    ['daily|(?:per|a|each|every) day', '每[天日]'],
    ['weekly|(?:per|a|each|every) week', '每周'],
    ['monthly|(?:per|a|each|every) month', '每个?月'],
    ['yearly|annual(?:ly)?|(?:per|a|each|every) year', '每年'],
  ],
  [
    ['depart\\w{0,3}|leaves?|takes? off', '出发|起飞'],
    ['arriv\\w+|lands?', '到达|抵达'],
  ],
  [
    ['opens?(?! from| until)|opening|starts?|begins?', '开[门始]'],
    ['close[sd]?|closing|ends?', '关门|结束'],
  ],
  [
    ['sender|payer|buyer', '[发寄]件人|付款人|买[家方]'],
    ['recipient|payee|seller', '收[件款]人|卖[家方]'],
  ],
  [
    ['first|earliest|next', '首班|第一班|最早'],
    ['last|latest', '末班|最后一班|最晚'],
  ],
  [
    ['eta|estimated|expected', '预计'],
    ['(?:was|were|been) delivered|arrived', '已送达'],
  ],
  [
    ['before', '之前'],
    ['after', '之后'],
  ],
  [
    ['approved|accepted|granted', '批准'],
    ['rejected|denied|refused', '拒绝'],
  ],
];

/** A pattern for each set of words that exclude one another: those opposites, years, and the days of the week. */
export const CONTRASTS = [
  /\b(?:19|20)\d\d\b/g,
  /\b(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?<=周|星期)[一二三四五六日]/g,
  ...OPPOSITES.map(
    (sides) => new RegExp(sides.map(([english, chinese]) => `(\\b(?:${english})\\b|${chinese})`).join('|'), 'g'),
  ),
];

/** Just before a word such as "paid", these take back a part of it. */
export const QUALIFIERS =
  /\b(?:partially|partly|half|almost|nearly|(?:to|will|must|should|would|may) be|out of|former|ex)[ -]$|(?:部分|[待将])$/;

/** A sentence that compares may rightly name one thing beside another's value. */
export const COMPARISONS = /\b(?:than|unlike|versus|vs|compared|instead|under|over|below|above|before|after)\b|[比于]/;

/** A sentence that opens with one of these depends on the one before it. */
export const PRONOUNS = setOf('it its they their he his she her this that these those 它 他 她 其 这 该');

/** The prepositions that say where, when or for whom something holds. Those with the same value mean the same. */
export const PREPOSITIONS = new Map([
  ...['for', 'on', 'in', 'at', 'by'].map((word) => [word, word] as const),
  ...['from', 'after', 'since'].map((word) => [word, 'from'] as const),
  ...['per', 'each', 'every'].map((word) => [word, 'per'] as const),
]);

/** These stand between a preposition and its noun. Articles are no tokens. */
export const DETERMINERS = setOf('my our your his her its their this that these those all any');

/** These say so little that a sentence can add them, or have them for another word, and still mean the same. */
export const LIGHT_WORDS = setOf(
  `get gets got receive receives need needs make makes made take takes come comes give gives given offer offers include includes
  cost costs each every per up just total item items goods product products thing things now right currently today degrees`,
);

/** In a key, these name the kind of its value and not what it is about. */
export const KINDS_OF_VALUE = setOf('date time day year amount number count cost price value name id');

/** After a span, these begin a remark that adds nothing to it, such as where it was found. */
export const ASIDES = setOf('according based');

/** These add nothing to what is said of a span, but more may follow them, as in "is now sold separately". */
export const FILLERS = setOf('too well now currently today');

/** Words too common to tell one passage from another. */
export const COMMON_WORDS = setOf(
  `the a an is are of and or but to in on at by for from with as into about it its this that these those there was were
  be been being has have had do does did will would can could may might should must i me my we us our you your he him his
  she her they them their who whom which what when where how also so then than such all any some s not no
  的 了 是 在 和 与 及 或 也 都 就 而 为 有 我 你 您 他 她 它 们 这 那 其 已`,
);
