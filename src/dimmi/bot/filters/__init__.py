"""The expression language's filters. None changes its argument, and an unset value gives unset or false."""

from dimmi.bot.filters import lists, moments, numbers, texts

FILTERS = texts.FILTERS | lists.FILTERS | numbers.FILTERS | moments.FILTERS
