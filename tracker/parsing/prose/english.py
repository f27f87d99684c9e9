"""How people ask for a task in English, and how they talk about one without asking.

The patterns are for a ``Sentence``'s text, where ``§`` is a task and ``@`` is a person.
"""

import re


def any_of(phrases: str) -> str:
    """Returns a pattern for any of these phrases, which are separated by ", ". The longest comes first."""
    one_line = " ".join(re.sub(r"\n *\|", "|", phrases).split())
    return "(?:" + "|".join(sorted(one_line.split(", "), key=len, reverse=True)) + ")"


def whole(phrases: str) -> str:
    """Returns the same as ``any_of``, for whole words."""
    return rf"(?<![a-z]){any_of(phrases)}(?![a-z])"


_SHORT_FORMS = {
    "i'm": "i am", "im": "i am", "iam": "i am", "ill": "i will", "id like": "i would like",
    "can't": "can not", "cant": "can not", "cannot": "can not", "won't": "will not", "wont": "will not",
    "dont": "do not", "wanna": "want to", "gonna": "going to", "lemme": "let me", "pls": "please",
    "plz": "please", "it's": "it is", "that's": "that is", "who's": "who is",
}  # fmt: skip
_ENDINGS = {"n't": " not", "'ll": " will", "'d": " would", "'ve": " have", "'re": " are"}
_SHORT_FORM = re.compile(rf"\b(?:{'|'.join(_SHORT_FORMS)})\b|(?:{'|'.join(_ENDINGS)})\b")


def spelt_out(text: str) -> str:
    """Returns the text with single spaces, and with "i will" for "i'll"."""
    text = re.sub(r"§'(?!s\b)", "§", text)
    return " ".join(_SHORT_FORM.sub(lambda match: (_SHORT_FORMS | _ENDINGS)[match[0]], text).split())


# Words that may stand next to a name without making it another name.
FILLER = frozenset(
    """the on up over of for to with in at from and plus both also too as well then next now today
    tomorrow tonight first please pls thanks thank cheers if unless since because so but instead
    again soon asap this these those all whole entire following called named model models card
    cards page pages doc docs documentation docstring docstrings example examples file files
    section sections chapter article guide tutorial task tasks method methods function functions
    class api module translation part one ones two three it i myself me here right away a by
    under estimator estimators classes entry item items lesson post blog reference hook topic
    readme during within later meanwhile though provided assuming unless somebody shortly
    immediately sir anymore which that or after while when once is are will""".split()
)
COMMON_WORDS = FILLER | frozenset(
    """an am was were be been being has have had do does did done doing can could may might would
    should must not no yes you your yours he she they we us our my mine his her their them its
    there what who how why where any some more most other another each every only just still
    already yet very much many than about into out off down back before between like want need
    take taking taken work working works get give go going make let try start started starting
    add update help pick claim assign drop keep use see look looks find know think say ask open
    close new good great nice hi hello hey ok okay sure sorry last time name list issue issues
    pr link links fix write translate happy free available unclaimed left same contribute
    contributing anyone seems sounds appears appeals interests noticed saw""".split()
)
# Between a verb and its task, any other word may be the real object: "I'm doing research on §".
WORK_WORDS = FILLER | frozenset(
    """an my new next another more some any few work working translating translations link links
    linking adding updating writing rewriting fixing standardizing standardising improving
    documenting converting docstring's user readme script scripts notebook error code codes
    explanation explanations long missing validation contribution pr last remaining available
    free open unclaimed unassigned second third four five chapters parts lessons articles guides
    tutorials modules folder directory localization version assigned namely like issue out
    errors references cross batch hooks advanced main concepts learn faq into arabic bengali chinese
    dutch english farsi french german greek hebrew hindi indonesian italian japanese korean persian
    polish portuguese russian spanish thai turkish ukrainian vietnamese""".split()
)
# After a weak verb, the words that follow the task must not change the meaning either.
CLOSING_WORDS = WORK_WORDS | frozenset(
    """week weekend evening morning day days template format standard style time try go shot very
    much you your for beginning start begin according possible""".split()
)
AFTER_A_NUMBER = frozenset(
    "and too please then next now if unless instead since as thanks for today is are".split()
)

_ADVERB = any_of(
    """also, now, just, really, currently, then, gladly, happily, definitely, certainly, please,
    instead, first, actually, very much, very, totally, go ahead and, kindly, next, too,
    absolutely, quickly, therefore, rather"""
)
_ADVERBS = rf"(?:{_ADVERB} ){{0,3}}"
_WISH = any_of(
    """would (?:also |really )?(?:like|love|prefer|link) to, like to, love to, want to, wish to,
    (?:want|would like)(?= (?:translate|take|work on)\\b), plan to, intend to, hope to,
    would (?:really )?(?:enjoy|love|not mind)(?= [a-z]+ing\\b), would appreciate(?= being),
    (?:am |would be |will be )?(?:more than |very |really )?(?:happy|glad|delighted|pleased|thrilled
    |willing|keen|ready|eager|excited|interested|able|available) to,
    (?:am )?(?:going|planning|about|hoping|looking) to, was hoping to, volunteer to, (?:have )?decided to"""
)
_ASKING = any_of(
    """(?:can|could|may|might|shall) i(?: possibly)?, let me, allow me to,
    (?:ok|okay|alright|all right|fine|mind|cool) (?:with you )?if i, objections? (?:to me|if i),
    (?:ok|okay|alright|fine|possible) for me to, is it (?:ok|okay|possible) to"""
)
# "I'll start by working on", "I'd like to help translate"
_LEADING_VERB = any_of(
    """(?:start|begin)(?: off)?(?: by)?, (?:help|contribute)(?: out)?(?: by| to| with| in)?,
    try(?: to| and)?, be, (?:get|be) started"""
)
_TAKE = any_of(
    """take (?:a )?(?:stab|crack|shot|swing) at, have a (?:go|crack|shot|stab)(?: at| with)?,
    try my (?:hand|luck) (?:at|with|on), make a start on, give a (?:try|shot|go) to,
    take(?: care of| on| up| over)?, work (?:on|in|with), took,
    look after, pick(?: up)?, claim, grab, tackle, handle, translate, do, reserve, choose,
    sign up for, go (?:ahead )?(?:with|for),
    (?:continue|proceed|start|begin|get started) (?:with|on), move on to, switch to,
    (?:be|get) assigned(?: to)?, volunteer for, help(?: out)? (?:with|on), contribute (?:to|on),
    call dibs on, did, own, deal with, (?:jump|hop) on(?:to)?, dive into, get (?:going|cracking) on,
    be put (?:down )?(?:for|on), finish off, adopt, snag, (?:sort|knock) out, see to, be given,
    (?:carry on|go on|go next|kick off|press on) with, get to work on, focus on,
    be responsible for, take (?:charge|ownership) of, put (?:myself|my name) (?:down )?(?:for|on),
    sign myself up for, assign myself(?: to)?, (?:have|take) a (?:try|turn) (?:at|with|on),
    (?:step|put my hand) (?:up|in) for, get on(?: with)?, move (?:onto|to), be on"""
)
# These verbs have many other uses: "I'll add context".
_CHANGE = any_of(
    """have, get, try(?: out)?, start, begin, give, contribute, write, rewrite, update, document,
    add, link, fix, cover, convert, improve, standardi[sz]e, make, address, sync, migrate, port,
    redo, rework, refactor, solve, resolve, attempt, locali[sz]e, refresh, prepare, create,
    draft, revise, polish, tidy(?: up)?, clean up, write up, overhaul, supply, provide,
    revamp, moderni[sz]e, reformat, edit, request,
    (?:submit|open|send|make|raise|create) a (?:pr|pull request)"""
)
_TAKING = any_of(
    """taking(?: care of| on| up| over)?, working? (?:on|in), picking(?: up)?, claiming,
    grabbing, tackling, handling, translating, doing,
    (?:starting|beginning|continuing|getting started) (?:with|on), going (?:with|for), reserving,
    signing up for, moving (?:on )?to, (?:taking|having) a (?:go|stab|crack|shot) at,
    switching (?:from § )?to, volunteering for, calling dibs on, (?:jumping|hopping) on(?:to)?, diving into,
    choosing, requesting, making a start on, sorting out, looking after, busy with,
    being (?:assigned(?: to)?|given), carrying on with,
    assigning myself(?: to)?, putting (?:myself|my name) down for, trying my (?:hand|luck) (?:at|with)"""
)
_CHANGING = any_of(
    """starting, writing, rewriting, updating, documenting, adding, linking, fixing, converting,
    contributing to"""
)
_VERB = rf"{_ADVERBS}(?:{_LEADING_VERB} ){{0,2}}(?:{_TAKE}|{_TAKING}|(?P<weak>{_CHANGE}|{_CHANGING}))"
VERB_AT_END = re.compile(
    rf"^(?:{_TAKE}|{_TAKING}|{_CHANGE}|{_CHANGING}|un\w+|releas\w+|drop\w*|abandon\w*|love"
    r"|finish|complete|continue|picked|claimed|chosen?|grabbed|reserved|begun|beginning|mark|book|consider"
    r"|leave|save|put|onto|given|putting)$"
)
# The start of a clause. Without a subject, "working on" is about the author only here.
START = (
    rf"(?:^|(?<=[,:(@!-]) ?|(?<=\band )|(?<=\bso )|(?<=\bbut ))[^\w§]{{0,4}}"
    rf"(?:(?:hi|hello|hey|ok|okay|sure|yes|{_ADVERB})\b[ @,]{{1,6}}){{0,3}}"
)

_MY_CHOICE = (
    r"my (?:(?:first|next|second) )?(?:picks?|choices?)"
    r"|my (?:first|next) (?:one|page|task|card|attempt|try|contribution)"
)
_HOW_MANY = any_of("this, these, one, ones, two, three, a few, more, another, next, up, batch, here, is, are")
# "I'll zap §" may be a claim, and "I'll read §" is none.
UNKNOWN_VERB = (
    rf"(?:\b(?P<subject>i) {_ADVERBS}(?:{_WISH}|will)|(?P<asking>\b{_ASKING})) (?P<unknown>)"
    r"(?!(?:re)?(?:view|read|check|test|run|open)|proofread|see|use|look|merge|close|skip|leave|keep|remove"
    r"|tick|mark|install|load|follow|copy|ask|know|learn|study|watch|avoid|ignore|recommend|suggest|thank"
    r"|assign|wait|not\b)[a-z]+(?: (?:out|up|on|with|through))?(?= (?:the )?§(?: card| page| next)?\W*$)"
)

CLAIMS = [
    rf"(?:\b(?P<subject>i|we) {_ADVERBS}(?:am {_ADVERBS})?(?:{_WISH}|will|shall|would(?! have)|can"
    r"|could(?! have))"
    rf"|(?P<asking>\b{_ASKING})|{START}(?:{_WISH}|will)) {_VERB}\b",
    rf"\b(?P<subject>i|we) {_ADVERBS}(?:(?:am |are |(?:have )?started |have begun ){_ADVERBS}"
    rf"(?:(?:starting|beginning) (?:to work on|work on)|{_TAKING}|(?P<weak>{_CHANGING})|on|work on)"
    r"|(?:have )?(?:just )?(?:picked(?: up)?|chosen|chose|grabbed|(?:started|begun) (?:work )?(?:on|with))"
    r"|have (?:just )?(?:started|begun|taken|claimed)|take|claim|pick|choose|work on|call dibs on"
    r"|have got(?= (?:this one|these):)|volunteer for)\b",
    rf"(?:\bi {_ADVERBS}|{START})(?:am |would be )?{_ADVERBS}"
    r"(?:interested in|planning on|(?:up|down|in|ready|available) for)\b"
    rf"(?: {_TAKING}\b| {_CHANGING}\b|(?P<weak>))",
    rf"\bi {_ADVERBS}(?:would {_ADVERBS}(?:like|love)|(?P<weak>want))(?! to\b| you\b| it if\b)\b",
    rf"{START}(?:(?:started|starting|start) )?{_ADVERBS}(?:{_TAKING}|(?:started"
    r"|starting) (?:work )?(?:on|with)|dibs on)\b",
    rf"{START}(?:starting|started|beginning|on to|onto)(?=:$|:? (?:the )?§)",
    rf"{START}on it(?=: ?§|:$)",
    rf"{START}on(?=(?: §| these| this one| the following)(?: two| now| next| too)?\W*$)",
    r"^(?:take(?=:?$|:? §$)|work on(?=:?$|:? §)|next(?: up| one)?(?=[:,])|(?:mine|dibs)\W*$)",
    rf"{START}(?:{_MY_CHOICE}|claim|(?:{_HOW_MANY} ){{0,4}}(?:for me|mine))(?:,? please)?"
    r"(?: ?:| is\b| are\b| (?:will|would) be\b)",
    r"(?P<asking>\b(?:assign(?:ing)?(?: to)? me(?: to)?|add me (?:to|for|on)|(?:add|put) my name"
    r"|(?:put|putting|sign|signing|count|mark|pencil|write|note|list|book|register) me (?:down|up|in|on|for)"
    r"|count on me for|my name can go (?:next to|on|against)"
    rf"|(?:{START}|(?:can|could) you (?:please )?)give me(?= (?:the )?§))\b)",
]
# The task comes first: "Chapter 1 for me, please".
CLAIMS_AFTER = (
    r"(?:is|are|will be|would be) (?:mine|my (?:pick|choice))\b|(?:it is|next)\W*$|,? ?if (?:nobody|no one"
    r"|(?:it is |still ){1,2}(?:free|available|open))\b"
    rf"|(?:is|are) (?:what|the ones?) i (?:want|would like|am {_TAKING}|(?:{_WISH}|will|would) {_TAKE})\W*$"
    r"|,? ?please,? (?:if|unless)\b"
    r"|(?:is|seems|looks) (?:still )?(?:free|available|unclaimed|open), (?:may|can) i(?: please)?\W*$"
    r"|for me(?:,? (?:please|then|too|next|thanks))*(?:\W*$|,? (?:if|unless)\b)"
    r"|(?:looks|seems|sounds) like a (?:good|great|nice|fun) "
    r"(?:place|one|task|page|way|first \w+) (?:for me )?to (?:begin|start)\b|(?:is"
    r"|will be) (?:my next|next for me)"
    r"|[,:-]? ?(?:i am )?on it\b"
)
# The task stands in the middle: "Please assign § to me".
CLAIMS_AROUND = (
    r"\b(?:assign|give|reserve|allocate|leave|save|put|book|keep)(?: (?:the|both))? {task} (?:to|for"
    r"|under) (?:me|my name)\b|{task} be (?:assigned to me|mine)\b"
    r"|\b(?:mark|consider) (?:the )?{task} (?:as )?mine\b"
    r"|\b(?:can|could|may) i (?:have|get) (?:the )?{task} assigned(?: to me\b|\W*$)"
    r"|\bi am giving (?:the )?{task} a (?:try|go|shot)\b"
)

_CANNOT = any_of(
    """can not, can no longer, will not(?: be able to)?, will no longer(?: be able to)?,
    am (?:unable|not able) to, am no longer able to,
    (?:do not|no longer|will not) have (?:the |enough |any )?(?:time|bandwidth) (?:to|for),
    have no (?:more )?time (?:to|for), no longer want to"""
)
_GIVE_UP = any_of(
    """give up(?: on)?, giving up(?: on)?, drop(?: out of| out)?, dropping(?: out of| out)?, release,
    releasing, unclaim, unclaiming, abandon, abandoning,
    withdraw(?:ing)?(?: from| my claim (?:on|for|to))?, (?:give|hand|giving|handing) back,
    hand(?:ing)? over,
    step(?:ping)? (?:back|down|away)(?: from)?, let(?:ting)? go of, back(?:ing)? out(?: of)?,
    pass on, free(?:ing)? up, unassign(?:ing)? myself(?: from)?, stop working on, bow out(?: of)?"""
)
_MUST = any_of(
    "(?:will )?(?:have|need) to, must, will, am(?: going to)?, would like to, want to, (?:have )?decided to"
)
_SADLY = r"(?:(?:sadly|unfortunately|sorry|really|now|also|just) )?"
RELEASES = [
    rf"(?:\bi |{START}(?=[a-z]+ing\b|{_MUST} )){_SADLY}(?:{_MUST} {_SADLY}){{0,2}}{_GIVE_UP}\b",
    rf"(?:\bi |{START}){_SADLY}{_CANNOT} (?:continue(?: working)?(?: with| on)?"
    r"|(?:keep )?work(?:ing)? on|finish|complete"
    r"|(?P<weak>do|take|translate)|carry on(?: with)?|go on(?: with)?|(?=§|this\b|it\b))",
    r"\bi am (?:no longer|not) (?:working on|doing|translating)\b|\bi (?:gave up(?: on)?"
    r"|have given up(?: on)?)\b",
    r"(?P<asking>\b(?:unassign me|un-assign me|(?:remove|release) (?:me|my name)"
    r"|take (?:me|my name) off)(?: from)?\b)",
]
RELEASES_AROUND = (
    rf"\bi (?:{_MUST} ){{0,2}}(?:give|giving|hand|handing|let|letting) (?:the )?{{task}} (?:up|back"
    r"|go|over)\b"
    r"|\b(?:unassign|remove) {task} from me\b|\b(?:please|feel free to) (?:reassign {task}"
    r"|give {task} to someone else)|(?:^|, )giving {task} (?:up|back)\b"
    r"|\b(?:someone|somebody|anyone) else (?:can|may) (?:have|take) {task}(?=.*\bi (?:can not|have no))"
)
REPLACED = r"\b(?:instead of|in place of|(?:switch|switching|swap|swapping) from) (?:the )?$"

# What a maintainer writes for someone else.
ASSIGNS = any_of(
    r"""{task} (?:is|are) (?:now |all )*yours, {task} (?:goes|go) to @,
    (?:assigned|assigning|(?:i|will) (?:assign|give)|giving|gave|reserved|(?:i|will) reserve) (?:the )?{task}
    (?:to|for) (?:@|you\b), {task} (?:is|are|has been|have been) now assigned to (?:@|you\b),
    {task} (?:is|are) assigned to you\b, (?:assigned|assigning|(?:i|will) assign|added|put|signed)
    (?:you|@|your name) (?:down |up )?(?:to |for |on )?(?:the )?{task},
    go ahead (?:with|and take) (?:the )?{task}, ^assign {task} to @"""
)
ASSIGNS_OWN_ISSUE = (
    r"^\W*(?:@\W*)?(?:(?:i have |i )?assign(?:ed|ing)(?: to)?(?: you| @)?|all yours|go ahead"
    r"|go for it)[\W@]*$"
)
UNASSIGNS = any_of(
    """(?:unassign|unassigned|unassigning|removed|removing) (?:@|you|your name) from (?:the )?{task},
    (?:unassigned|unassigning|released|releasing|freeing|freed|taking|took) (?:up )?{task} (?:back
    |away )?from (?:@|you), (?:releasing|released|freeing up|freed up|open up|opening up) (?:@
    ?'?s|your) (?:claim on |pages? )?{task},
    @[ ,:]*i (?:am releasing|have released|am freeing up) {task},
    (?:taking|took) (?:@|you) off {task}"""
)
UNASSIGNS_OWN_ISSUE = r"\b(?:unassigning|unassigned) (?:@|you\b)"

# Between a verb and a name, these words show that the verb is not about the task.
NOT_THE_OBJECT = whole(
    """look, looks, peek, glance, review, reviews, reviewing, proofreading, like, as, similar, than,
    based, using, use, see, because, after, before, since, while, when, until, once, if, unless,
    whether, but, so, instead, except, besides, apart, other, without, not, no, that(?! one),
    which, what, how, why, who, is, are, was, were, has, have, had, will, would, can, could,
    should, does, did, (?<!-)i, you, your, he, she, they, we, his, her, their, my(?! first),
    about, regarding, error(?! code), errors? (?:in|with|on|when), bugs?, crash, typos?,
    problems?, trouble, questions?, issues? (?:with|in), feedback, advice, help, guidance, hint,
    info, information, details, clarification, update, status, access, break, time, inspiration,
    note, notes, same, thing, something, anything, run, running, load, loading, install,
    installing, testing, tests?, training, reading, learning, understanding, checking, rid, back,
    off, away, out, list, project, app, depends, needs, uses, related, unrelated, different,
    against, comments?, credit, merge, merging"""
)
PART_OF = whole(
    """any, some, either, one of, few, part, parts, half, rest, remaining, bit, most,
    sections?(?= [0-9]| of| in)"""
)
# After a name, these show that it is not what the author takes.
NOT_TAKEN = (
    r"'s\b|(?:is|are|was|were|has|have|had|does|did|seems?|looks?|needs?|takes|took|requires?"
    r"|fails?|gives|raises"
    r"|throws|crashes|works|can|could|should|would|will|made|makes|working|running|installed|reviewed|merged"
    r"|removed|added|marked|ticked|checked|off|already|prs?|pull requests?|branch|bugs?|locally|review)\b"
    r"|on (?:my|a|the) (?:machine|laptop|computer|[cg]pu|side|end)"
    r"|to (?:load|run|work|build|compile|install|pass|be|see|check|reproduce|someone|@|you)"
    r"|as (?:an?|the|my) (?:\w+ )?(?:example|template|reference|model|guide|base|basis|starting|inspiration)"
    r"|as in\b|at (?:work|my)\b|out of\b|(?:goes|belongs) to\b"
    r"|(?:for|on behalf of) (?:@|you\b|reference|inspiration|example)|to the list|into account|a (?:look"
    r"|read|review)"
    r"|,? ?(?:and )?i (?:found|noticed|saw|got|get|ran|hit|see|realized|keep)\b"
)
HEDGE = whole(
    """maybe, perhaps, might, possibly, probably, eventually, someday, some day, sometime, hopefully,
    not sure, no promises?, later(?! today| this| tonight), at some point, in the future,
    in theory, thinking (?:about|of), considering, (?:if|when) i (?:ever
    )?(?:have|had|get|find|can find) (?:the |some |more |enough |a )?(?:time|chance), if time,
    if (?:needed|necessary),
    if (?:you|anyone|someone) (?:get|gets|need|needs|have|has|run|are stuck),
    (?:once|when) i (?:finish|am done|have finished), next (?:month|year)"""
)
# Just before a verb, these take away its force: "how can I take", "he said I can take".
NOT_MEANT = whole(
    """how, where, when, what, which, why, while, before, after, whether, doubt, wish, not think,
    not know if, said, says, say, saying, wrote, write, type, comment, commenting, reply, e.g.,
    like, such as, thought, suppose, unless, until, not, never, not sure(?: if| that)?,
    (?:did|have) you, no need to, (?:thanks|thank you)(?: \\w+| @){0,3} for"""
)
OTHERS = whole(
    "he, she, they, you, someone, somebody, anyone, anybody, who, friend, colleague, people, whoever"
)
BUT_NO = (
    r"\b(?:but|however|though)\b.{0,60}?\b(?:can not|no time|not have|busy|taken|claimed|already"
    r"|beat me|too late|too hard"
    r"|(?:someone|somebody)(?! (?:should|will need to|has to|must) review)"
    r"|has it|is on it|not now|not able|unable)"
    r"|\b(?:no,? wait|wait,? no)\b"
)
TAKEN_BACK = whole(
    """never ?mind, nvm, scratch that, just kidding, ignore (?:this|that|me),
    (?:edit|update|oops|wait)\\b.{0,60}(?:taken|already|done)"""
)
NOT_FOR_GOOD = whole(
    """until, till, unless, without, yet, today, tonight, tomorrow, (?:this|next) week(?:end)?,
    before, by \\w+day, in time, right now, errors?, fails?, failing, broken, blocked, stuck, if,
    will (?:resume|continue|finish|be back)"""
)
IT = (
    r"(?:(?:this|that|the) (?:one|issue|task|ticket|file|page|tutorial|translation|work)"
    r"|my (?:task|page|claim|assignment)|it|this|them|these|those|both)"
)
LIST_FOLLOWS = whole("these, those, following, this one, below, this, two, three")
PLEASANTRIES = whole(
    """hi, hello, hey, there, all, everyone, folks, team, good (?:morning|afternoon|evening), please,
    thanks?(?: you)?, thx, cheers, regards, in advance, ok, okay, and, also, too, next, then, now,
    for me, the, page, card, model, wip, in progress"""
)
AGAINST = whole(
    """done, finished, completed?, merged, fixed, ready, pr, prs, pull, free, available, left,
    remaining, remain, open, taken, claimed, assigned, already, not, no, errors?, bugs?, broken,
    fails?, typos?, missing, todo, review, reviewed, duplicate, skip, removed, deprecated,
    example, stale, closed, by"""
)
# Near these words, "it" is often not the task: "§ has a typo. I'll do it."
OTHER_MATTER = whole(
    """done, finished, merged, pr, typos?, bugs?, errors?, broken, review, (?:is|was) taken,
    taken by, already, thanks for, rebase, conflicts?, examples?, template, copy, reference,
    follow"""
)
ADVICE = whole(
    """if i were you, if you are (?:new|a beginner), for (?:beginners|newcomers|you),
    (?:it|that) is an easy one,
    i would (?:go|start|begin|pick|choose)\\b.{0,60}[,:-] (?:it|that|which) is"""
)
# The author tries something out, and does not take it.
TRYING_OUT = whole("report back, and see, to see, see (?:if|whether), and let you know")
TROUBLE = whole(
    """(?<!never )fails?, failed, failing, crash(?:es|ed)?, exception, traceback, stuck, not work,
    an error, this error, breaks, found a (?:typo|bug)"""
)
