import dimmi

BOT = """
    language: [en, it]
    disclose: false
    dialog:
      - {name: got, when: false, say: "{{ slots.file | length }}: {{ slots.file | part(0, 5) }}"}
      - {do: offer, say: "{{ page }}"}
"""
ACTIONS = {"actions.py": "def offer(call):\n    return {'page': call.upload('got')}"}


def test_an_upload_page_gives_one_text_file_to_a_node(write_bot, serving, eventually, tmp_path):
    database = f"sqlite:///{tmp_path}/log.db"
    with serving([write_bot(BOT, ACTIONS)], database, "--public-url", "https://bot.example") as client:
        message = {"conversation": "c", "text": "ecco", "language": "it"}
        address = client.post("/api/bots/bot/messages", json=message).json()["replies"][0]["text"]
        page = address.removeprefix("https://bot.example")
        assert "Invia un file" in client.get(page).text

        def send(content):
            return client.post(page, files={"file": ("gusti.txt", content)}).status_code

        assert [send(b""), send(b"PK\3\4\0\0"), send("caffè".encode("cp1252"))] == [422] * 3
        assert send(b"x" * 300_000) == 413
        assert client.post(page, json={"file": "text"}).status_code == 422
        assert send(("caffè" + "\r\nsecret" * 15_000).encode("utf-16")) == 200
        assert (send(b"again"), client.get(page).status_code) == (404, 404)
        log = eventually(lambda: [c for c in dimmi.export(database) if "120005: caffè" in str(c)])
    assert "secret" not in str(log)
