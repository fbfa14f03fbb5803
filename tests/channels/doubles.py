"""Stand-ins for the platforms. Each signs what it sends, and refuses what is past the platform's limits."""

import hashlib
import hmac
import itertools
import json
import re
import threading
import time
from collections import namedtuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlencode
from xml.etree import ElementTree

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm
from slack_sdk.errors import SlackObjectFormationError
from slack_sdk.models.blocks import Block
from slack_sdk.signature import SignatureVerifier

TOKEN, SECRET = "4242:token-of-the-bot", "secret-of-the-app"
ENVIRONMENT = {"THE_BOT": TOKEN, "THE_APP": SECRET}

Shown = namedtuple("Shown", "room text buttons body id time")
"""A message on a user's screen. `buttons` maps each label to what pressing it sends."""

ids = itertools.count(1000)


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Double:
    def __init__(self, bot="shop"):
        self.path = f"/channels/{bot}/{type(self).__name__.lower()}"
        self.shown, self.refused, self.tries = [], [], []
        self.failures = {}
        """By room: the (status, body, headers) to answer its next calls with. None lets one through."""
        double = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

            def answer(self):
                raw = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, body, headers = (*double.serve(self.path, self.headers, raw), {})[:3]
                if status is None:
                    self.close_connection = True
                    return
                data = body.encode() if isinstance(body, str) else json.dumps(body).encode()
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(data)}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = answer  # noqa: N815

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 512

            def handle_error(self, *_):  # The bot's server was killed in mid-call.
                pass

        self.server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def deliver(self, client, event, forged=False):
        """Not as the server would write the JSON, so that only a signature over the raw bytes holds."""
        body = json.dumps(event, indent=3).encode()
        return client.post(self.path, content=body, headers=self.signed(body, "wrong" if forged else SECRET))

    def say(self, client, user, text):
        self.deliver(client, self.text(user, text)).raise_for_status()

    def to(self, user):
        return [message for message in self.shown if message.room == str(user)]

    def take(self, room, body, accepted, refused):
        self.tries.append((room, time.time()))
        if self.failures.get(room) and (failure := self.failures[room].pop(0)):
            return failure
        try:
            text, buttons = self.read(body)
        except (AssertionError, KeyError, SlackObjectFormationError, ElementTree.ParseError) as error:
            self.refused.append((body, error))
            return refused
        self.shown.append(Shown(room, text, buttons, body, number := next(ids), time.time()))
        return 200, accepted(number)


class Telegram(Double):
    throttled = 429, {"ok": False, "error_code": 429, "parameters": {"retry_after": 1}}

    def __init__(self, bot="shop"):
        super().__init__(bot)
        self.settings = {"token": "${THE_BOT}", "secret": "${THE_APP}", "api": self.url}
        self.calls, self.updates, self.polling, self.most_polling = [], [], 0, 0

    def signed(self, body, secret):
        return {"X-Telegram-Bot-Api-Secret-Token": secret}

    def text(self, user, text):
        message = {"from": {"id": user}, "chat": {"id": user, "type": "private"}, "text": text}
        return {"update_id": next(ids), "message": message}

    def press(self, user, value):
        press = {
            "id": f"press {user}",
            "from": {"id": user},
            "message": {"chat": {"id": user}},
            "data": value,
        }
        return {"update_id": next(ids), "callback_query": press}

    def dislike(self, user, message):
        felt = {"chat": {"id": user}, "user": {"id": user}, "message_id": message}
        felt["new_reaction"] = [{"type": "emoji", "emoji": "👎"}]
        return {"update_id": next(ids), "message_reaction": felt}

    def serve(self, path, headers, raw):
        method, body = path.removeprefix(f"/bot{TOKEN}/"), json.loads(raw)
        self.calls.append((method, body))
        if method == "getUpdates":
            return 200, {"ok": True, "result": self.poll(body.get("offset", 0))}
        if method in ("setWebhook", "answerCallbackQuery"):
            return 200, {"ok": True, "result": True}
        if method not in ("sendMessage", "sendPhoto"):
            return 401, {"ok": False, "error_code": 401, "description": "Unauthorized"}
        refused = 400, {"ok": False, "error_code": 400, "description": "Bad Request"}
        return self.take(
            str(body["chat_id"]), body, lambda n: {"ok": True, "result": {"message_id": n}}, refused
        )

    def poll(self, offset):
        self.polling += 1
        self.most_polling = max(self.most_polling, self.polling)
        while self.updates and self.updates[0]["update_id"] < offset:
            del self.updates[0]
        time.sleep(0.1)
        self.polling -= 1
        return self.updates[:100]

    def read(self, body):
        if "photo" in body:
            return "", {}
        assert body["text"].strip()
        assert units(body["text"]) <= 4096
        assert all(
            each["offset"] + each["length"] <= units(body["text"]) for each in body.get("entities", ())
        )
        keys = [key for row in body.get("reply_markup", {}).get("inline_keyboard", ()) for key in row]
        assert len(keys) <= 100
        assert all(
            key["url"].startswith("http") if "url" in key else 1 <= len(key["callback_data"].encode()) <= 64
            for key in keys
        )
        return body["text"], {key["text"]: key.get("callback_data") for key in keys}


class Slack(Double):
    throttled = 429, {"ok": False, "error": "ratelimited"}, {"Retry-After": 1}

    def __init__(self, bot="shop"):
        super().__init__(bot)
        self.settings = {"token": "${THE_BOT}", "signing_secret": "${THE_APP}", "api": self.url}

    def signed(self, body, secret, age=0):
        sent = str(int(time.time() - age))
        signature = SignatureVerifier(secret).generate_signature(timestamp=sent, body=body)
        return {"X-Slack-Request-Timestamp": sent, "X-Slack-Signature": signature}

    def deliver(self, client, event, forged=False):
        if event.get("type") != "block_actions":
            return super().deliver(client, event, forged)
        form = urlencode({"payload": json.dumps(event)}).encode()
        headers = self.signed(form, SECRET) | {"Content-Type": "application/x-www-form-urlencoded"}
        return client.post(self.path, content=form, headers=headers)

    def text(self, user, text):
        text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        event = {
            "type": "message",
            "channel_type": "im",
            "user": f"U{user}",
            "channel": str(user),
            "text": text,
        }
        return {
            "type": "event_callback",
            "event_id": f"Ev{next(ids)}",
            "event": event | {"ts": f"{next(ids)}.000100"},
        }

    def press(self, user, value):
        action = {"action_id": "choice-0", "value": value, "action_ts": f"{next(ids)}.000200"}
        where = {"user": {"id": f"U{user}"}, "channel": {"id": str(user)}, "container": {}}
        return {"type": "block_actions", "actions": [action], **where}

    def dislike(self, user, message):
        event = {
            "type": "reaction_added",
            "user": f"U{user}",
            "reaction": "-1::skin-tone-3",
            "event_ts": f"{next(ids)}.1",
        }
        return {
            "type": "event_callback",
            "event": event | {"item": {"channel": str(user), "ts": f"{message}.5"}},
        }

    def serve(self, path, headers, raw):
        if (path, headers["authorization"]) != ("/chat.postMessage", f"Bearer {TOKEN}"):
            return 200, {"ok": False, "error": "invalid_auth"}
        body, refused = json.loads(raw), (200, {"ok": False, "error": "invalid_blocks"})
        return self.take(body["channel"], body, lambda n: {"ok": True, "ts": f"{n}.5"}, refused)

    def read(self, body):
        assert not re.search("[<>]", body["text"])
        for block in body["blocks"]:
            Block.parse(block).to_dict()  # The SDK checks the limits.
        inside = {block["type"]: block.get("elements") for block in body["blocks"]}
        words = [each["text"] for section in inside.get("rich_text", ()) for each in section["elements"]]
        buttons = inside.get("actions", [])
        assert all(words)
        assert units("".join(words)) <= 3000
        assert len({each["action_id"] for each in buttons}) == len(buttons)
        return "".join(words), {each["text"]["text"]: each.get("value") for each in buttons}


class Meta(Double):
    throttled = (
        400,
        {"error": {"code": 4, "message": "Application request limit reached"}},
        {"Retry-After": 1},
    )

    def __init__(self, bot="shop"):
        super().__init__(bot)
        self.settings = {
            "token": "${THE_BOT}",
            "app_secret": "${THE_APP}",
            "verify_token": "${THE_APP}",
            "api": self.url,
        }

    def signed(self, body, secret):
        return {
            "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
        }

    def serve(self, path, headers, raw):
        if not re.fullmatch(r"/\d+/messages", path) or headers["authorization"] != f"Bearer {TOKEN}":
            return 400, {"error": {"code": 190, "message": "Invalid OAuth access token"}}
        body, refused = json.loads(raw), (400, {"error": {"code": 100, "message": "Invalid parameter"}})
        return self.take(self.room(body), body, self.accepted, refused)


class Messenger(Meta):
    def event(self, user, age=0, **content):
        event = {
            "sender": {"id": str(user)},
            "recipient": {"id": "77"},
            "timestamp": int((time.time() - age) * 1000),
        }
        return {"object": "page", "entry": [{"id": "77", "messaging": [event | content]}]}

    def text(self, user, text, age=0):
        return self.event(user, age, message={"mid": f"m_{next(ids)}", "text": text})

    def press(self, user, value):
        return self.event(user, postback={"mid": f"m_{next(ids)}", "payload": value})

    def dislike(self, user, message):
        return self.event(user, reaction={"action": "react", "emoji": "👎", "mid": f"m_{message}"})

    def room(self, body):
        return body["recipient"]["id"]

    def accepted(self, number):
        return {"message_id": f"m_{number}"}

    def read(self, body):
        assert body["messaging_type"] in ("RESPONSE", "UPDATE")
        message = body["message"]
        text, buttons = message.get("text", ""), message.get("quick_replies", [])
        assert units(text) < 2000
        assert len(buttons) <= 13
        assert all(each["content_type"] == "text" for each in buttons)
        assert bool(text) != ("attachment" in message)
        if "template_type" in (template := message.get("attachment", {}).get("payload", {})):
            cards, text = template.get("elements", [template]), template.get("text", "")
            assert units(text) <= 640
            assert len(cards) <= 10
            assert all(1 <= len(card["buttons"]) <= 3 for card in cards)
            buttons = [button for card in cards for button in card["buttons"]]
        assert all(units(each["title"]) <= 20 and len(each.get("payload", "")) <= 1000 for each in buttons)
        return text, {each["title"]: each.get("payload") for each in buttons}


class WhatsApp(Meta):
    def event(self, user, age=0, **content):
        message = {"from": str(user), "id": f"wamid.{next(ids)}", "timestamp": str(int(time.time() - age))}
        value = {
            "metadata": {"phone_number_id": "77"},
            "messages": [message | {"type": next(iter(content))} | content],
        }
        return {
            "object": "whatsapp_business_account",
            "entry": [{"changes": [{"field": "messages", "value": value}]}],
        }

    def text(self, user, text, age=0):
        return self.event(user, age, text={"body": text})

    def press(self, user, value):
        return self.event(user, interactive={"type": "list_reply", "list_reply": {"id": value}})

    def dislike(self, user, message):
        return self.event(user, reaction={"message_id": f"wamid.{message}", "emoji": "👎🏽"})

    def room(self, body):
        return body.get("to") or body["recipient"]

    def accepted(self, number):
        return {"messages": [{"id": f"wamid.{number}"}]}

    def read(self, body):
        assert body["messaging_product"] == "whatsapp"
        held = body[body["type"]]
        if body["type"] == "text":
            assert 0 < units(held["body"]) <= 4096
        if body["type"] != "interactive":
            return held.get("body", ""), {}
        action, (most, label, value) = (
            held["action"],
            (3, 20, 256) if held["type"] == "button" else (10, 24, 200),
        )
        rows = [each["reply"] for each in action.get("buttons", ())]
        rows += [row for section in action.get("sections", ()) for row in section["rows"]]
        assert 0 < units(held["body"]["text"]) <= 1024
        assert len({row["id"] for row in rows}) == len({row["title"] for row in rows}) == len(rows) <= most
        assert all(units(row["title"]) <= label and len(row["id"]) <= value for row in rows)
        return held["body"]["text"], {row["title"]: row["id"] for row in rows}


class Teams(Double):
    throttled = 429, {"error": {"code": "Throttled"}}, {"Retry-After": 1}
    pairs = (rsa.generate_private_key(65537, 2048), rsa.generate_private_key(65537, 2048))
    key, other_key = (jwt.PyJWK(RSAAlgorithm.to_jwk(pair, as_dict=True), "RS256") for pair in pairs)

    def __init__(self, bot="shop"):
        super().__init__(bot)
        self.settings = {"app_id": "app", "tenant": "tenant", "password": "${THE_APP}"}
        self.settings |= {"login": self.url, "openid": f"{self.url}/openid"}
        self.tokens = []

    def signed(self, body, secret, kid="one", **claims):
        right = {"iss": "https://api.botframework.com", "aud": "app", "exp": time.time() + 60}
        claims = right | {"serviceurl": f"{self.url}/emea/"} | claims
        token = jwt.encode(claims, self.key if secret == SECRET else self.other_key, "RS256", {"kid": kid})
        return {"Authorization": f"Bearer {token}"}

    def event(self, user, **content):
        who = {
            "from": {"id": f"29:{user}"},
            "recipient": {"id": "28:app"},
            "conversation": {"id": f"a:{user};x=@/"},
        }
        return {
            "type": "message",
            "id": str(next(ids)),
            "channelId": "msteams",
            "serviceUrl": f"{self.url}/emea/",
            **who,
            **content,
        }

    def text(self, user, text):
        return self.event(user, text=text)

    def press(self, user, value):
        return self.event(user, value=value)

    def dislike(self, user, message):
        return self.event(
            user, type="messageReaction", replyToId=str(message), reactionsAdded=[{"type": "angry"}]
        )

    def serve(self, path, headers, raw):
        if path == "/openid":
            return 200, {"jwks_uri": f"{self.url}/keys"}
        if path == "/keys":
            key = RSAAlgorithm.to_jwk(self.pairs[0].public_key(), as_dict=True)
            return 200, {"keys": [key | {"kid": "one", "endorsements": ["msteams"]}]}
        if path == "/tenant/oauth2/v2.0/token":
            form = {"grant_type": ["client_credentials"], "scope": ["https://api.botframework.com/.default"]}
            if parse_qs(raw.decode()) != form | {"client_id": ["app"], "client_secret": [SECRET]}:
                return 401, {"error": "invalid_client"}
            self.tokens.append(f"issued-{next(ids)}")
            return 200, {"access_token": self.tokens[-1], "expires_in": 3600}
        if headers["authorization"].removeprefix("Bearer ") not in self.tokens:
            return 401, {}
        room = unquote(re.fullmatch(r"/emea/v3/conversations/([\w%.-]+)/activities", path)[1])
        refused = 400, {"error": {"code": "BadArgument"}}
        return self.take(
            room.removeprefix("a:").removesuffix(";x=@/"), json.loads(raw), lambda n: {"id": str(n)}, refused
        )

    def read(self, body):
        assert units(json.dumps(body, ensure_ascii=False)) <= 20_000
        sets = [each for card in body.get("attachments", ()) for each in card["content"]["body"]]
        assert all(len(each.get("actions", ())) <= 6 for each in sets)
        markup = ElementTree.fromstring(f"<p>{body.get('text', '').replace('<br>', chr(10))}</p>")
        buttons = {action["title"]: action.get("data") for each in sets for action in each.get("actions", ())}
        return "".join(markup.itertext()), buttons


DOUBLES = {kind.__name__.lower(): kind for kind in (Telegram, Slack, Messenger, WhatsApp, Teams)}
