"""The most usual ways to ask for a task in other languages, and the signs against a claim."""

from tracker.parsing.prose.english import any_of


def _words(phrases: str) -> str:
    return rf"(?<!\w){any_of(phrases)}(?!\w)"


_SPANISH = (
    r"(?:(?:comenzar|empezar|ayudar) a |poder )?"
    r"(?:tomar|hacer|traducir|trabajar (?:en|con)|encargarme|agarrar|coger|ocuparme|hacerme cargo|reservar"
    r"|quedarme con|probar con|llevarme"
    r"|(?:ayudar|apoyar|aportar|colaborar|contribuir) (?:con|en|traduciendo)"
    r"|(?:empezar|comenzar|seguir|continuar) (?:con|por))(?:l[oa]s?)?"
)
_PORTUGUESE = r"(?:pegar|fazer|traduzir|trabalhar (?:em|n[oa]|niss[oa])|ficar com|assumir)"
# Without "I am" before it, "translating" is about the author only at the start of a clause.
_START = r"(?:^|(?<=[,!:] )|(?<=^@ ))"
# The task may come before or after these.
_CLAIMS_BY_LANGUAGE = {
    "Spanish": rf"""(?:quisiera|quiero|deseo|me encantar[ií]a|me gustar[ií]a|voy a|puedo|podr[ií]a
        |me har[ií]a (?:mucha )?ilusi[oó]n) (?:también )?{_SPANISH}, (?:quisiera|quiero)(?= §),
        me encargo, me encargaré, me ocupo, me ocuparé, me hago cargo, me interesa, voy (?:con|por),
        (?:empiezo|comienzo) con, trabajaré (?:en|con), tomo, tomaré, haré, (?:yo (?:l[oa] )?|l[oa] )hago,
        traduciré, traduzco, me quedo con, me pido, me apunto, me animo con, me (?:l[oa] )?asigno,
        (?:estoy |estaré |{_START})(?:trabajando en|traduciendo), (?<=§ )para m[ií](?=\W*(?:por favor)?\W*$),
        me (?:l[oa]s? )?(?:(?:puedes?|pueden|podés|podr[ií]as?|podr[ií]an) asignar|asignan|asignas),
        as[ií]gn[ae]n?me(?:l[oa])?, asignarme(?:l[oa])?""",
    "Portuguese": rf"""(?:vou|quero|posso|gostaria de|irei) {_PORTUGUESE}, fico com, pego,
        pode(?:ria)? me atribuir, assumo, eu faço,
        (?:estou |{_START})(?:traduzindo|trabalhando (?:em|n[oa]))""",
    "French": """je (?:prends|m'occupe|me charge|traduis|travaille sur),
        (?:je (?:vais|veux|peux|voudrais|souhaite)|j'aimerais|puis-je) (?:bien
        )?(?:prendre|traduire|faire|m'occuper|travailler sur)""",
    "German": """ich (?:übernehme|nehme(?! an)|mache|übersetze|arbeite an), (?:übernehme|nehme|mache) ich,
        ich (?:würde|möchte|kann|werde)(?=.{0,60}(?:übernehmen|übersetzen|machen))""",
    "Italian": "prendo, mi occupo, (?:vorrei|posso) (?:tradurre|prendere|occuparmi|lavorare)",
    "Dutch": "ik (?:neem|pak|doe|vertaal)",
    "Swedish, Danish and Norwegian": "(?:jag|jeg) (?:tar|tager|översätter|oversetter)",
    "Russian": """беру, возьму, берусь, возьмусь, займусь, переведу, перевожу, забираю, можно мне(?= §),
        (?:хочу|могу|можно|хотела? бы) (?:взять|перевести), я бы (?:взяла?|перев[её]л|перевела)""",
    "Ukrainian": "візьму, візьмусь, перекладу, перекладаю, (?:хочу|можу|можна) (?:взяти|перекласти)",
    "Polish": "biorę, wezmę, zajmę się, przetłumaczę",
    "Greek": "θα (?:πάρω|κάνω|μεταφράσω|αναλάβω), αναλαμβάνω, παίρνω",
    "Turkish": """alıyorum, alabilir miyim, alabilirim, çeviriyorum, çevirebilirim, üstleniyorum,
        (?:almak|çevirmek) istiyorum""",
    "Indonesian": """(?:saya|aku) (?:(?:akan|mau|ingin)
        )?(?:ambil|mengambil|kerjakan|mengerjakan|menerjemahkan|terjemahkan)""",
    "Vietnamese": "(?:mình|tôi|em) (?:sẽ |xin |muốn )?(?:nhận|dịch)",
    "Persian": r"(?:ترجمه|انجام|بر) ?(?:می\W?)?(?:کنم|دهم|دم|دارم)",
    "Arabic": "سأترجم, سآخذ, سأعمل على, سأقوم بترجمة, (?:أريد|أود) ترجمة",
    "Hebrew": "אני (?:אקח|לוקח|לוקחת|אתרגם), אתרגם",
}
# In these scripts, no space or word boundary marks the end of a verb.
_CLAIMS_IN_WORDS = {
    "Japanese": "(?:担当|翻訳|対応|着手)(?:します|したい(?![人方])|させて|いたします)|やります|やらせて"
    "|やってみます|取り組みます",
    "Korean": r"(?:번역|작업|진행|담당)\s?(?:하겠(?!다고)|할게|해\s?보겠|하고 싶(?![은으]))|맡겠(?!다고)"
    "|제가 (?:하겠|할게)|맡을게|맡고 싶(?![은으])",
    "Hindi": "(?:करू|लू)[ँं]ग[ाी]|करना चाह(?:ता|ती) हू[ँं]",
    "Thai": "ขอ(?:แปล|รับ|จอง)",
}
CLAIMS = "|".join([*map(_words, _CLAIMS_BY_LANGUAGE.values()), *_CLAIMS_IN_WORDS.values()])
# Between a verb and its task, any other word may be the real object: "vou fazer a revisão de §".
WORK_WORDS = frozenset(
    """el la lo los las le les l un una uno de del d du des a o os as do da dos das en em no na con com
    avec sur su di il der die das den dem het este esta esto estos estas ese esa esse essa isso ce
    cette ça questa questo diese página pagina páginas page seite sección seccion seção section
    sezione artículo articulo artigo article archivo arquivo fichier file capítulo guía
    avanzada avanzadas tutorial
    traducción traduccion tradução traduction traduzione übersetzung traducir siguiente siguientes
    también tambien também aussi auch anche gern gerne yo eu ahora agora entonces por favor gracias
    issue tarea hook api documentación parte halaman bagian untuk trang bài phần stronę się
    страницу статью раздел перевод переводом сторінку статтю за на себя себе тогда я το τη την
    σελίδα صفحة את ya nhé""".split()
)
# In the same clause as a verb, these show that the author speaks of another matter or another person.
OTHER_MATTER = (
    _words("errore?s?, erros?, erreurs?, fehler, ошибк\\w+, pregunta, pergunta, saber, revis\\w+, relecture")
    + "|さん[がは]|님[이은]"
)
PLEASANTRIES = _words(
    """hola, buenas, por favor, gracias, y, olá, oi, obrigad[oa], e, bonjour, salut, merci, et,
    hallo, bitte, danke, und, ciao, grazie, привет, пожалуйста, спасибо, и, merhaba, halo, سلام,
    こんにちは, (?:よろしく)?を?お願いします, 안녕하세요, 부탁드립니다, 부탁해요,
    lütfen, proszę, cześć, привіт,
    будь ласка, لطفا, مرحبا, s'il vous plaît, svp, per favore"""
)
NEGATION = (
    _words(
        """no, não, nao, ne, pas, nicht, kein\\w*, non, niet, не, нет, nie, değil, tidak, không, nunca,
        quizás?, tal vez, talvez, peut-être, vielleicht, forse, возможно, может быть, cómo, como,
        comment, wie, как, qué, cuál, dónde, (?<=§ )o, ou, oder, или, sigo, está, están, alguien, alguém,
        quién, dejar, dejo, desist\\w+, abandon\\w+, отказ\\w+"""
    )
    + r"|ません|ない|かも|辞退|포기|않|못|نمی|לא|नहीं|ไม่"
)
AGAINST = (
    _words(
        """ya, listo, lista, hech[oa], termin\\w+, traducid[oa]s?, disponibles?, libres?, falta\\w*,
        sigo, sigue, alguien, gracias, error, revis\\w+, já, pront[oa], feit[oa], traduzid[oa],
        dispon[ií]ve\\w+, alguém, obrigad[oa], erro, déjà, fini, traduite?, merci, erreur, schon,
        bereits, fertig, frei, danke, fehler, jemand, già, fatto, grazie, errore, уже, готов\\w*,
        сделал\\w*, перев[её]л\\w*, переведен\\w*, свобод\\w+, занят\\w*, спасибо, дякую, ошибк\\w+,
        кто, już, gotowe, dzięk\\w+, błąd, bitti, tamam\\w+, teşekkür\\w*, hata\\w*, sudah, selesai,
        terima kasih, xong, rồi, lỗi, cảm ơn, está, están, es, tiene, tem, é, est, ist, hat, è"""
    )
    + r"|ました|完了|済|ありがとう|エラー|誤|さん|ですか|ますか|완료|했|감사|오류|오타|님|나요|ممنون"
    r"|مرسی|تمام|شد|خطا|مشکل|شكر|تم |תודה|סיימתי" + r"|धन्यवाद|गया|ขอบคุณ|เสร็จ|ευχαριστ"
)
