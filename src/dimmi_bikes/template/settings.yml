# As it stands, the bot answers from a small sample of Turin and contacts no server.

# This one setting makes it live: cities, addresses of GBFS feeds, or `anywhere`.
# feeds: [Milan]

# Warnings of rain. Open-Meteo's own server is free for non-commercial use only.
# weather: https://api.open-meteo.com
