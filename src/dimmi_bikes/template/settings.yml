# As it stands, the bot answers from a small sample of Turin and contacts no server.

# This one setting makes it live: cities, addresses of GBFS feeds, or `anywhere`.
# feeds: [Milan]

# Warnings of rain. Open-Meteo's own server is free for non-commercial use only.
# weather: https://api.open-meteo.com

# Addresses, landmarks and the streets on maps, from an OpenStreetMap extract of your city.
# extract: milan.osm.pbf

# Map servers of your own. If you name a public one, you are shown its policy and asked to accept it.
# geocoder: {kind: nominatim, url: "http://localhost:8080"}
# router: {kind: valhalla, url: "http://localhost:8002"}
# overpass: http://localhost:12345/api/interpreter

# No suggestions of places or questions about taste, unless a user asks.
# suggestions: false
