# As it stands, the bot answers from a small sample of Turin and contacts no server.

# This one setting makes it live: cities, addresses of GBFS feeds, or `anywhere`.
# feeds: [Milan]
