"""The whole loop on the bots that come with dimmi."""
