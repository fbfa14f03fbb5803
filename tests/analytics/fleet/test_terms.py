import polars as pl

from dimmi.analytics.fleet.terms import fit_terms, split


def terms(text, *names):
    return split(pl.Series([text]), names)["term"].to_list()


def test_names_addresses_and_markup_are_not_terms():
    text = "<b>Hi</b>, I'm Eva of Acme Bank: see [this](/help), http://a.example or acme.com &amp; jo.smith@x.de 你好"
    assert terms(text, "acme_bank") == ["hi", "of", "see", "this", "or", "你", "好"]


def test_a_name_is_hidden_only_as_whole_words_and_however_often_it_comes():
    assert terms("Ada ada AdaBot, Canada", "ada", "ada-bot") == ["canada"]


def test_case_accents_and_numbers_do_not_count():
    assert terms("PERCHÉ perche' 555 0100 привет") == ["perche", "perche", "привет"]


def test_the_commonest_terms_are_counted_for_each_side():
    turns = pl.DataFrame(
        {"bot": "b", "text": ["tea tea milk", "rare tea", ""], "reply": ["milk", "tea", "!"]}
    )
    fitted = fit_terms(turns, 2)
    assert fitted.vocabulary == ("tea", "milk")
    assert fitted.counts(turns)[:].toarray().tolist() == [[2, 1, 0, 1], [1, 0, 1, 0], [0, 0, 0, 0]]
