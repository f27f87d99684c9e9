"""The most usual ways to ask for a task in other languages, and the signs against a claim."""

from tracker.parsing.prose.english import any_of


def _words(phrases: str) -> str:
    return rf"(?<!\w){any_of(phrases)}(?!\w)"


_SPANISH = (
    r"(?:tomar|hacer|traducir|trabajar (?:en|con)|encargarme|agarrar|coger|ayudar con"
    r"|colaborar (?:con|en)|contribuir (?:con|en)|(?:empezar|comenzar|seguir|continuar) (?:con"
    r"|por)|ocuparme|hacerme cargo|reservar)(?:l[oa]s?)?"
)
_PORTUGUESE = r"(?:pegar|fazer|traduzir|trabalhar (?:em|n[oa]|niss[oa])|ficar com|assumir)"
# The task may come before or after these.
CLAIMS = (
    _words(
        rf"""(?:quisiera|quiero|deseo|me encantaría|me gustar[ií]a|voy a|puedo|podr[ií]a) (?:también
        )?{_SPANISH}, me encargo, me encargaré, me ocupo, me ocuparé, me hago cargo, me interesa,
        voy con, (?:empiezo|comienzo) con, trabajaré (?:en|con), tomo, tomaré, haré, traduciré,
        me quedo con, me pido, me apunto, (?:estoy )?(?:trabajando en|traduciendo),
        me (?:l[oa]s? )?(?:(?:puedes?|pueden|podés|podrías?|podrían) asignar|asignan|asignas),
        as[ií]gn[ae]n?me(?:l[oa])?, asignarme, (?:vou|quero|posso|gostaria de|irei) {_PORTUGUESE},
        fico com, pego, assumo, (?:estou )?(?:traduzindo|trabalhando (?:em|n[oa])),
        je (?:prends|m'occupe|me charge|traduis|travaille sur), (?:je
        (?:vais|veux|peux|voudrais|souhaite)|j'aimerais|puis-je) (?:bien
        )?(?:prendre|traduire|faire|m'occuper|travailler sur),
        ich (?:übernehme|nehme|mache|übersetze|arbeite an), (?:übernehme|nehme|mache) ich,
        ich (?:würde|möchte|kann|werde)(?=.{{0,60}}(?:übernehmen|übersetzen|machen)), prendo,
        mi occupo, (?:vorrei|posso) (?:tradurre|prendere|occuparmi|lavorare),
        ik (?:neem|pak|doe|vertaal), беру, возьму, берусь, возьмусь, займусь, переведу, перевожу,
        (?:хочу|могу|можно) (?:взять|перевести), візьму, перекладу, biorę, wezmę, zajmę się,
        przetłumaczę, alıyorum, alabilir miyim, çeviriyorum, üstleniyorum,
        (?:almak|çevirmek) istiyorum, (?:saya|aku) (?:(?:akan|mau|ingin)
        )?(?:ambil|mengambil|kerjakan|mengerjakan|menerjemahkan|terjemahkan),
        (?:mình|tôi|em) (?:sẽ |xin |muốn )?(?:nhận|dịch)"""
    )
    + r"|(?:担当|翻訳|対応|着手)(?:します|したい|させて|いたします)|やります|やらせて|やってみます"
    r"|取り組みます" + r"|(?:번역|작업|진행|담당)\s?(?:하겠|할게|해\s?보겠|하고 싶)|맡겠|맡을게|맡고 싶"
)
PLEASANTRIES = _words(
    """hola, buenas, por favor, gracias, y, olá, oi, obrigad[oa], e, bonjour, salut, merci, et,
    hallo, bitte, danke, und, ciao, grazie, привет, пожалуйста, спасибо, и, merhaba, halo, سلام,
    こんにちは, お願いします, 안녕하세요"""
)
NEGATION = (
    _words(
        """no, não, nao, ne, pas, nicht, kein\\w*, non, niet, не, нет, nie, değil, tidak, không, nunca,
        quizás?, tal vez, talvez, peut-être, vielleicht, forse, возможно, может быть, cómo, como,
        comment, wie, как, qué, cuál, dónde, o, ou, oder, или, sigo, está, están, alguien, alguém,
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
