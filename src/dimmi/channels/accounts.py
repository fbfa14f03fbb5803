"""Read the file that says which bot is on which channel."""

from collections.abc import Collection
from pathlib import Path
from urllib.parse import quote

from pydantic import ValidationError

from dimmi.bot.yaml_file import place_of, read_yaml
from dimmi.channels.messenger import Messenger
from dimmi.channels.platform import Account
from dimmi.channels.slack import Slack
from dimmi.channels.teams import Teams
from dimmi.channels.telegram import Telegram
from dimmi.channels.web import Web
from dimmi.channels.whatsapp import WhatsApp
from dimmi.errors import DimmiError, suggest

CHANNELS: dict[str, type[Account]] = {
    kind.__name__.lower(): kind for kind in (Web, Telegram, Slack, Messenger, WhatsApp, Teams)
}

Accounts = dict[str, dict[str, Account]]
"""By bot and channel."""


def read_accounts(path: str | Path, bots: Collection[str] | None = None) -> Accounts:
    """With `bots`, the file may name no others."""
    tree = read_yaml(Path(path))

    def mistake(what: str, *where: str | int) -> DimmiError:
        return DimmiError(f"{place_of(tree, where) or path}: {what}")

    example = "Write a bot's name, and under it a channel, such as `web:`."
    if not tree:
        raise mistake(f"the file is empty. {example}")
    accounts: Accounts = {}
    for bot, channels in tree.items():
        if bots is not None and bot not in bots:
            raise mistake(f'there is no bot "{bot}". {suggest(bot, bots)}', bot)
        if not isinstance(channels, dict):
            raise mistake(f'"{bot}" has no channels. {example}', bot)
        for channel, settings in channels.items():
            if not (kind := CHANNELS.get(channel)):
                raise mistake(f'there is no channel "{channel}". {suggest(channel, CHANNELS)}', bot, channel)
            try:
                accounts.setdefault(bot, {})[channel] = kind.model_validate(settings or {})
            except ValidationError as error:
                where, what = _explained(channel, error)
                raise mistake(what, bot, channel, *where) from None
    return accounts


def addresses(accounts: Accounts, server: str) -> list[str]:
    """A line for each account, with the address to open or to give to the platform."""
    return [
        f"{bot} on {channel}: {'polling' if _polls(account) else server + path_of(bot, channel)}"
        for bot, channels in accounts.items()
        for channel, account in channels.items()
    ]


def path_of(bot: str, channel: str) -> str:
    return f"/channels/{quote(bot)}/{channel}"


def _polls(account: Account) -> bool:
    return isinstance(account, Telegram) and not account.secret


def _explained(channel: str, error: ValidationError) -> tuple[tuple[str | int, ...], str]:
    # A misspelt key is also a missing one, and the spelling is what to mend.
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    where, key = first["loc"], "".join(map(str, first["loc"][:1]))
    match first["type"]:
        case "extra_forbidden":
            return where, f'{channel} has no setting "{key}". {suggest(key, CHANNELS[channel].model_fields)}'
        case "missing":
            return where, f"{channel} needs `{key}`."
        case "model_type":
            return where, f"write the settings of {channel} under it, each as `key: value`."
    return where, f"{channel}{key and f' `{key}`'}: {first['msg'].removeprefix('Value error, ')}."
