"""BotCycle, the bike-sharing bot of Mensio 2018, built on dimmi's public names."""
