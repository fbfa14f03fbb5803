import logging

from dimmi.environment import secret


def test_a_secret_from_a_file_is_blanked_also_inside_a_url_and_a_traceback(tmp_path, monkeypatch, caplog):
    (tmp_path / "key").write_text("s3cr/et:42\n")
    monkeypatch.setenv("SHOP_FILE", str(tmp_path / "key"))
    assert (secret("SHOP"), secret("NO_SUCH_SECRET")) == ("s3cr/et:42", None)
    logging.getLogger("library").error("GET %s", "/x?key=s3cr%2Fet%3A42", exc_info=OSError(secret("SHOP")))
    assert caplog.text.endswith("GET /x?key=[hidden]\nOSError: [hidden]\n")
