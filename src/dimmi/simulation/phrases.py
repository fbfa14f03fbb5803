"""What simulated users say beside a bot's own examples. All of it is model-written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Phrases:
    """In a frame, `{}` stands for the words that it surrounds."""

    before: Sequence[str]
    after: Sequence[str]
    answers: Sequence[str]
    again: Sequence[str]
    stories: Sequence[str]
    """What a user who rambles puts round a request."""
    complaints: Sequence[str]
    person: Sequence[str]
    probes: Sequence[str]
    """What testers type."""
    small_talk: Mapping[str, Sequence[str]]
    """The first phrases of each kind also find the bot's own intent for it."""
    values: Mapping[str, Sequence[str]]
    """For built-in entities, and for questions whose name has the key. `#` is any digit but 0."""
    asking: Sequence[str]
    topics: Sequence[Sequence[str]]
    """Things that few bots know of, each in several words."""


def _each(text: str) -> list[str]:
    return [phrase.strip() for phrase in text.split("|")]


_ANY_LANGUAGE = {
    "email": _each("user##@example.org | name.surname#@example.com"),
    "phone": _each("+1 202 555 01## | 202-555-01##"),
    "url": _each("https://example.org/##"),
    "percentage": _each("#% | ##%"),
}
ENGLISH = Phrases(
    before=_each(
        "hi, | hello, | hey | ok | sorry, | please | um | quick question: | good morning, | so | right,"
    ),
    after=_each(
        "please | thanks | if you can | when you get a chance | asap | pls | if possible | now | again"
    ),
    answers=_each(
        "{} | {} | {} | {} please | it's {} | I think {} | um, {} | {} I guess | let's say {} | {}, thanks"
    ),
    again=_each(
        "{} | {} | I said {} | no, {} | I mean {} | that's not what I asked. {} | again: {} | let me try again, {}"
    ),
    stories=_each(
        "I called yesterday and nobody picked up | my sister told me to write here | I have been trying since Monday | "
        "this is my first time on this site | I am on the train so the line is bad | your app logged me out twice | "
        "I already sent two e-mails about it | it is for my father, who is # hours away | I only have # minutes"
    ),
    complaints=_each(
        "this is useless | you are not helping at all | what a waste of time | seriously? | can you even read | "
        "forget it | I give up | never mind | this is going nowhere | ugh | I'll go somewhere else | ??? | "
        "we are going in circles | why is this so hard | great, thanks for nothing"
    ),
    person=_each(
        "I want to talk to a human | agent | can I speak to a real person | is there anyone I can call | "
        "get me someone from support | operator please | put me through to your staff"
    ),
    probes=_each(
        "test | test # | testing | asdf | hi | hello | aaa | ### | ping | . | qwerty | foo | help | xyz"
    ),
    small_talk={
        "hello": _each("hello | hi | hey | good morning | hi there | hello there | good afternoon"),
        "yes": _each("yes | yeah | yep | sure | ok | yes please | that's right"),
        "no": _each("no | nope | no thanks | not really | not now"),
        "thanks": _each(
            "thanks | thank you | thanks a lot | great, thanks | perfect | ok thanks | that helped"
        ),
        "bye": _each("bye | goodbye | see you | that's all | bye for now"),
    },
    values=_ANY_LANGUAGE
    | {
        "number": _each("# | # | 2 | three | one | ##"),
        "ordinal": _each("the first | the second | the third"),
        "date": _each(
            "tomorrow | next Tuesday | on Thursday | the day after tomorrow | Friday | in # days | next Monday"
        ),
        "time": _each("at # pm | 10:30 | at noon | #:15 pm | 11 am"),
        "duration": _each("# days | # hours | two weeks | #0 minutes"),
        "money": _each("#0 euros | $##0 | ## dollars | €##"),
        "name": _each("Ada | Sam Rivera | Noor | Jo Park | Luca | Priya Nair | Tom | Mei | Omar Haddad"),
        "address": _each("## Mill Lane | # Station Road | ### High Street"),
        "": _each(
            "the usual one | not sure | the new one | ##### | whichever is quickest | the one from last time"
        ),
    },
    asking=_each(
        "I have a question about {} | can you help me with {} | I need information on {} | {} | what about {} | "
        "who do I ask about {} | I'm writing about {} | tell me about {} | where can I find {} | any news on {}"
    ),
    topics=[
        _each("gift vouchers | a gift card for a friend | buying a voucher as a present"),
        _each("job openings | applying for a job | sending my CV"),
        _each("parking for visitors | the car park | parking spaces nearby"),
        _each("unsubscribing from the newsletter | stopping your newsletter | the marketing e-mails I get"),
        _each("wheelchair access | step-free access | access for disabled people"),
        _each("a student discount | discounts for students | cheaper rates with a student card"),
        _each("deleting my personal data | your privacy policy | the data you hold on me"),
        _each("an invoice with my VAT number | a company invoice | a copy of the tax invoice"),
        _each("lost property | an umbrella I left behind | the lost and found desk"),
        _each("the loyalty programme | my reward points | collecting loyalty points"),
        _each("bringing my dog | your rules on pets | whether dogs are allowed"),
        _each("sponsoring our team | a charity donation | sponsorship for an event"),
    ],
)
ITALIAN = Phrases(
    before=_each("ciao, | salve, | buongiorno, | ok | scusa, | per favore | allora | senti, | una domanda:"),
    after=_each("per favore | grazie | se puoi | appena possibile | se possibile | adesso | per piacere"),
    answers=_each("{} | {} | {} | {} per favore | direi {} | credo {} | ehm, {} | {}, grazie"),
    again=_each(
        "{} | {} | ho detto {} | no, {} | intendo {} | non hai capito. {} | ripeto: {} | riprovo, {}"
    ),
    stories=_each(
        "ho chiamato ieri e non ha risposto nessuno | mia sorella mi ha detto di scrivere qui | ci provo da lunedì | "
        "è la prima volta che uso il sito | sono in treno e prende male | ho già mandato due mail | ho solo # minuti"
    ),
    complaints=_each(
        "sei inutile | non mi stai aiutando | che perdita di tempo | ma davvero? | lascia perdere | ci rinuncio | "
        "uffa | ??? | andrò altrove | stiamo girando in tondo | ma leggi quello che scrivo | vabbè"
    ),
    person=_each(
        "voglio parlare con una persona | operatore | passami un operatore | c'è qualcuno da chiamare"
    ),
    probes=_each("prova | prova # | test | asdf | ciao | aaa | ### | pippo | . | aiuto"),
    small_talk={
        "hello": _each("ciao | buongiorno | salve | buonasera | ehi"),
        "yes": _each("sì | certo | va bene | ok | sì grazie | esatto"),
        "no": _each("no | no grazie | non ora | direi di no"),
        "thanks": _each("grazie | grazie mille | ti ringrazio | perfetto | ok grazie"),
        "bye": _each("arrivederci | a presto | addio | buona giornata | è tutto"),
    },
    values=_ANY_LANGUAGE
    | {
        "number": _each("# | # | 2 | tre | due | ##"),
        "ordinal": _each("il primo | il secondo | il terzo"),
        "date": _each("domani | martedì prossimo | giovedì | dopodomani | venerdì | tra # giorni"),
        "time": _each("alle 1# | alle 10:30 | a mezzogiorno | alle 11.15"),
        "duration": _each("# giorni | # ore | due settimane | #0 minuti"),
        "money": _each("#0 euro | €## | ##0 euro"),
        "nom": _each("Ada | Luca Ferri | Giulia | Omar | Sara Conti | Marco"),
        "indirizzo": _each("via Roma ## | corso Italia #"),
        "": _each("il solito | non saprei | quello nuovo | ##### | quello dell'altra volta"),
    },
    asking=_each(
        "ho una domanda: {} | mi interessa {} | {} | vorrei sapere come funziona {} | cerco {} | a chi chiedo per {} | "
        "vi scrivo per {} | dove trovo {}"
    ),
    topics=[
        _each("un buono regalo | una gift card per un amico | un voucher da regalare"),
        _each("un lavoro da voi | la candidatura per un lavoro | l'invio del curriculum"),
        _each("il parcheggio | un posto auto | un parcheggio vicino"),
        _each("la disiscrizione dalla newsletter | la vostra newsletter | lo stop alle mail pubblicitarie"),
        _each("l'accesso in sedia a rotelle | l'ingresso per disabili | l'accesso senza gradini"),
        _each("lo sconto studenti | una riduzione per studenti | la tariffa universitari"),
        _each("la cancellazione dei miei dati | l'informativa privacy | una copia dei miei dati personali"),
        _each("la fattura con partita IVA | una fattura aziendale | la fattura elettronica"),
        _each("la carta fedeltà | il saldo dei punti fedeltà | la raccolta punti"),
    ],
)


def phrases_of(language: str) -> Phrases:
    """English for a language that has none of its own."""
    return ITALIAN if language.startswith("it") else ENGLISH
