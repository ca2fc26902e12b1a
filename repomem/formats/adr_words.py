"""The words of decision records, as patterns for lower-case text.

They cover English, German, Dutch, the Scandinavian languages, French, Spanish, Portuguese, Italian,
Polish, Russian, Turkish, Japanese, Chinese and Korean. A word that is missing here leads to a
warning, and never to a guess.
"""

STATUS = (
    r"(?:(?:adr|decision|current|document) )?(?:status|state)|stage|statut|[ée]tat|estado|estatus"
    r"|situa[çc][ãa]o|stato|stan|zustand|durum|статус|ステータス|状態|状态|狀態|상태"
)
DATE = (
    r"(?:(?:decision|start|creation|accepted|proposed|ms)[ .])?date|created|decided(?: on)?"
    r"|date (?:decided|accepted|created|proposed|started)|(?:entscheidungs)?datum"
    r"|dato|data|fecha|tarih|дата|日付|決定日|作成日|日期|날짜|일자|작성일"
)
TITLE = r"title|titel|titre|t[íi]tulo|titolo|タイトル|标题|제목"
DECISION = r"d[eé]cisi[oó]ne?(?: outcome)?|decisão|entscheidung|решение|決定|决策|결정"
LINKS = r"links|related (?:adrs|decisions)"
SECTION = (
    r"summary|abstract|overview|introduction|background|motivation|purpose|problem(?: statement)?"
    r"|context(?: and problem statement)?|decision|description|change ?log|(?:table of )?contents"
    r"|kontext|zusammenfassung|contexte|contexto|contesto|résumé|resumen|resumo|контекст"
    r"|背景|概要|コンテキスト|배경|개요"
)
"""Headings that any record might have, so that none of them is its title."""

ACCEPTED = (
    r"accepted|approved|adopted|implemented|decided|agreed|ratified|active|final(?:i[sz]ed)?|done"
    r"|completed?|released|ready[ -]for[ -]release|recommended|in (?:force|effect)|implementable"
    r"|akzeptiert|angenommen|beschlossen|entschieden|genehmigt|umgesetzt|implementiert|aktiv"
    r"|geaccepteerd|aanvaard|goedgekeurd|accepterad|godkänd|godkjent|godkendt|vedtatt"
    r"|(?:accept|adopt|approuv|valid)ée?|(?:ac|ad)(?:eptad|optad|eit|otad)[oa]|apro[bv]ad[oa]"
    r"|implementad[oa]|vigente|(?:accett|approv)at[oa]|(?:zaakceptowan|przyjęt)[aeoy]"
    r"|kabul edildi|(?:принят|утвержд[её]н)[оа]?"
    r"|(?:承認|採用|採択|受理|決定)(?:済み?)?|已?(?:接受|采纳|採納|批准|通过|完成)|(?:승인|채택|수락)됨?"
)
OPEN = (
    r"propos(?:ed|al)|draft|pending|provisional|open|wip|tbd|on hold|deferred|postponed|exploring"
    r"|(?:(?:in|under)[ -])?(?:review|discussion|consideration)"
    r"|in progress|not (?:yet )?(?:accepted|approved)"
    r"|vorgeschlagen|vorschlag|entwurf|offen|voorgesteld|föreslagen|foreslått|proposée?|brouillon"
    r"|en cours|propuest[oa]|propost[oa]|borrador|rascunho|pendi?ente|bozza|proponowan[aeoy]"
    r"|önerildi|предложен[оа]?|черновик|提案(?:中|済み?)?|検討中|下書き|保留|提议|草案|草稿|제안됨?|초안"
)
REPLACED = (
    r"super[sc]e+ded|replaced|obsoleted|ersetzt|abgelöst|überholt|vervangen|ersatt|erstattet"
    r"|remplacée?|(?:reemplaz|super)ad[oa]|sub?stitu[íi]d[oa]|sustituid[oa]|sostituit[oa]"
    r"|zastąpion[aeoy]|замен[её]н[оа]?|(?:置き?換え?)(?:済み?)?|已被?(?:取代|替代)|대체됨"
)
RETIRED = (
    rf"{REPLACED}|deprecated|rejected|declined|reverted|reversed|withdrawn|obsolete|abandoned"
    r"|discontinued|retired|revoked|cancell?ed|abgelehnt|verworfen|veraltet|zurückgezogen"
    r"|afgewezen|verouderd|avvisad|avvist|afvist|(?:rejet|refus|dépréci|abandonn)ée?|obsolète"
    r"|(?:rechaz|rejeit|deprec|depreci|descart|descontinu)ad[oa]|obsolet[oa]|(?:rifiut|deprec)at[oa]"
    r"|odrzucon[aeoy]|reddedildi|отклон[её]н[оа]?|устарел[оа]?"
    r"|(?:却下|廃止|非推奨|棄却|不採用)(?:済み?)?|已?(?:拒绝|废弃|弃用|废止)|(?:거부|폐기|기각)됨?"
)
BY = r"by|with|in favou?r of|durch|von|door|av|af|par|por|pel[oa]|dall[a'’]?|da|przez"
REPLACES = (
    r"super[sc]e+des|replaces|obsoletes|ersetzt|vervangt|ersätter|erstatter|remplace"
    r"|(?:reemplaza|sustituye)(?: al?)?|substitui|sostituisce|zastępuje|заменяет|取代"
)

PARTLY = (
    r"part(?:ly|ial\w*|iel\w*)|in parts?|mostly|largely|teilweise|teils|gedeeltelijk|delvis"
    r"|en partie|parcial\w*|parzial\w*|e[mn] parte|częściowo|частично|一部|部分|일부|부분"
    r"|still (?:appl|hold|stand|valid|in)\w*|(?:remain|stay)s? (?:valid|active|accepted|unchanged"
    r"|in (?:force|effect|place))|(?:rest|else|otherwise) (?:still )?(?:appl|hold|stand|remain)\w*"
    r"|weiterhin|sigue vigente|reste valable"
)
"""Wherever it stands in a status, this says that some of the record holds."""
LIMITED = (
    r"(?<!reference )(?<!purposes )only(?! for (?:hist|ref))|except|sections?|parts?|portions?"
    r"|aspects?|nur|abschnitt|seulement|sauf|s[oó]lo|salvo|apenas|secci[oó]n|se[çc]ão|только|のみ"
)
"""The same, but only in the sentence that retires it."""
NOTHING = r"n/?a|none|nothing|no|null|nil|tbd|keine?|aucune?|ningun[oa]|nenhuma?|なし|无|없음"

_SPACED_LETTER = r"[a-z\u00c0-\u052f]"


def whole(words: str) -> str:
    """A pattern for whole words, which also works in scripts that are written without spaces."""
    return rf"(?<!{_SPACED_LETTER})(?:{words})(?!{_SPACED_LETTER}|-[a-z])"
